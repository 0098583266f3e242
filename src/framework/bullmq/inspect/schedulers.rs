//! Schedulers that have stopped. Each run adds the next, so one lost job ends a schedule for good.

use crate::framework::QueueId;
use crate::framework::bullmq::keys::key;
use crate::framework::inspect::{self, Inspector, texts};
use crate::model::{Details, Finding, Kind, Name, Remedy, Severity};
use crate::store::{Result, probes, query};
use crate::time;
use crate::words::counted;

/// This scores each scheduler by its next run. It is also the start of the ids of their jobs.
const SCHEDULERS: &str = "repeat";
const SCHEDULERS_CHECKED: u64 = 100;

const ADVICE: &str = "No worker will start it again. Upsert the scheduler, or add the repeatable job, from the application; remove it if it is no longer wanted.";

/// A repeatable job of Bull or of an old BullMQ does not name its next job, and does not count its
/// runs. So it is judged only where the queue `is_drained`, and only for information.
pub(super) fn stopped(
    inspector: &Inspector,
    id: &QueueId,
    is_drained: bool,
) -> Result<Option<Finding>> {
    let (reader, set) = (inspector.reader, key(id, SCHEDULERS));
    let due = inspector.now.saturating_sub(inspector.dead_after) as f64;
    let late = || reader.ask(probes::scores_up_to(&set, due, SCHEDULERS_CHECKED));
    let schedulers = late()?;
    if schedulers.is_empty() {
        return Ok(None);
    }
    let hash = |name: &Name| set.with_suffix(":").with_suffix(name);
    let settings = schedulers
        .iter()
        .map(|(name, _)| query::fields(&hash(name), &["ic", "limit", "endDate"]));
    let settings = reader.ask_all(settings);
    let jobs = schedulers.iter().map(|(name, at)| {
        query::fields(
            &hash(name).with_suffix(format!(":{at}")),
            &["timestamp", "finishedOn"],
        )
    });
    let jobs = reader.ask_all(jobs);
    // One that has run meanwhile has a new score.
    let still_late = late()?;

    let mut stopped = Vec::new();
    for ((scheduler, settings), job) in schedulers.iter().zip(settings).zip(jobs) {
        let [runs, limit, end] = texts(settings?).map(|text| text?.parse::<i64>().ok());
        let [made, ended] = texts(job?);
        let is_over = end
            .or_else(|| end_in_name(&scheduler.0))
            .is_some_and(|end| end < inspector.now)
            || limit.is_some_and(|limit| runs >= Some(limit));
        let is_queued = made.is_some() && ended.is_none();
        if !is_over
            && !is_queued
            && still_late.contains(scheduler)
            && (runs.is_some() || is_drained)
        {
            stopped.push((runs.is_some(), scheduler));
        }
    }
    if stopped.iter().any(|(is_sure, _)| *is_sure) {
        stopped.retain(|(is_sure, _)| *is_sure);
    }
    let Some(&(is_sure, (name, at))) = stopped.first() else {
        return Ok(None);
    };
    let (severity, doubt) = match is_sure {
        true => (Severity::Warning, ""),
        false => (
            Severity::Info,
            " That is fine if it has had all the runs that its limit allows.",
        ),
    };
    let total = stopped.len() as u64;
    let message = format!(
        "{} with no next job: {name} was due {} ago.{doubt}",
        counted(total, "scheduler"),
        time::rough(inspector.now.saturating_sub(*at as i64)),
    );
    let remedy = Remedy::new(inspect::lowest_scores(&set), ADVICE);
    let finding = Finding::new(Kind::OverdueJobs, severity, message).on(&set);
    Ok(Some(finding.with(Details::figure("total", total), remedy)))
}

/// A repeatable job is known by a name like `NAME:ID:END:ZONE:PATTERN`.
fn end_in_name(name: &Name) -> Option<i64> {
    name.to_string().split(':').nth(2)?.parse().ok()
}
