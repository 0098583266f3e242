//! The tasks that Celery's workers have fetched. They are the only trace that a worker leaves.

use super::bindings::Bindings;
use crate::framework::celery::keys::{UNACKED, UNACKED_INDEX};
use crate::framework::inspect::{self, Checked, Inspector, JobQueue};
use crate::json::{self, Value};
use crate::model::{Details, Finding, Fix, Kind, Name, Remedy, Severity, State};
use crate::store::{Result, probes, query};
use crate::time;
use crate::words::counted;

/// After this long a worker gives an unacked task back, unless the application has changed it.
const VISIBILITY_TIMEOUT: i64 = 3_600_000;
/// How many of the oldest tasks are read, and how many of those that were fetched lately.
const TASKS_READ: u64 = 500;

struct Fetched {
    at: i64,
    eta: Option<i64>,
    is_redelivered: bool,
    exchange: Name,
    routing_key: Name,
}

/// A task is stored as `[message, exchange, routing key]`.
fn parse(stored: &[u8]) -> Option<Fetched> {
    json::shape(stored)?;
    let [message, exchange, routing_key] = Value(stored).elements().try_into().ok()?;
    let headers = message.object()?.get("headers")?.object()?;
    let name = |value: Value| Name::from(value.text().unwrap_or_default().as_str());
    Some(Fetched {
        at: 0,
        eta: headers
            .text("eta")
            .and_then(|eta| time::parse_timestamp(&eta)),
        is_redelivered: headers
            .get("redelivered")
            .is_some_and(|flag| flag.0 == b"true"),
        exchange: name(exchange),
        routing_key: name(routing_key),
    })
}

/// The oldest tasks, and those of the others that were fetched lately.
fn read(inspector: &Inspector, base: &Name, wants_recent: bool) -> Result<Vec<Fetched>> {
    let (reader, index) = (inspector.reader, base.with_suffix(UNACKED_INDEX));
    let mut tags = reader.ask(probes::scores_up_to(&index, f64::INFINITY, TASKS_READ))?;
    if wants_recent && let Some(&(_, last)) = tags.get(TASKS_READ as usize - 1) {
        let from = last
            .max(inspector.seconds_ago(inspector.dead_after))
            .next_up();
        let recent = reader.ask(query::scored_between(
            &index,
            from,
            f64::INFINITY,
            TASKS_READ,
        ))?;
        tags.extend(recent.into_iter().map(|tag| (tag.into(), from + 1.0)));
    }
    let unacked = base.with_suffix(UNACKED);
    let queries = tags
        .iter()
        .map(|(tag, _)| query::large_field(&unacked, tag.as_bytes()));
    let mut tasks = Vec::new();
    for ((_, score), task) in tags
        .iter()
        .zip(reader.ask_all_into(queries, |stored| parse(&stored?)))
    {
        tasks.extend(task?.map(|task| Fetched {
            at: (score * 1e3) as i64,
            ..task
        }));
    }
    Ok(tasks)
}

/// Adds to each queue what its fetched tasks show. The result is about tasks of no known queue.
pub(super) fn judge(
    inspector: &Inspector,
    base: &Name,
    bindings: &Bindings,
    queues: &mut [JobQueue],
) -> Checked {
    let (index, mut unplaced) = (base.with_suffix(UNACKED_INDEX), Checked::default());
    let has_backlog = queues.iter().any(|queue| queue.waiting > Some(0));
    let tasks = match read(inspector, base, has_backlog) {
        Ok(tasks) => tasks,
        Err(why) => {
            let gaps = [Kind::StalledJobs, Kind::RedeliveredJobs].map(|kind| (kind, why.clone()));
            for queue in queues {
                queue.checked.gaps.extend(gaps.clone());
            }
            unplaced.gaps.extend(gaps);
            return unplaced;
        }
    };
    let recently = inspector.now - inspector.dead_after;
    let long_ago = inspector.now - inspector.dead_after - VISIBILITY_TIMEOUT;
    // Had the timeout not been raised, a live worker would have given such a task back.
    let timeout_is_longer = tasks
        .iter()
        .any(|task| task.at < long_ago && task.eta > Some(inspector.now));
    let findings = |tasks: &[&Fetched], key: &Name| {
        let redelivered = redelivered(tasks, &index).filter(|_| !timeout_is_longer);
        let findings = stalled(tasks, &index, long_ago)
            .into_iter()
            .chain(redelivered);
        Vec::from_iter(findings.map(|finding| finding.on(key)))
    };

    let leads_to = |task: &Fetched, queue: &JobQueue| {
        bindings.lead_to(&queue.queue.id.name, &task.exchange, &task.routing_key)
    };
    for queue in queues.iter_mut() {
        let own: Vec<_> = tasks.iter().filter(|task| leads_to(task, queue)).collect();
        queue.shows_no_work = own.iter().all(|task| task.at < recently);
        queue.checked.findings.extend(findings(&own, &queue.key));
    }
    let others = tasks
        .iter()
        .filter(|task| !queues.iter().any(|queue| leads_to(task, queue)));
    unplaced.findings = findings(&Vec::from_iter(others), &index);
    unplaced
}

/// A task whose `eta` lies ahead waits among the unacked ones, and that is normal.
fn stalled(tasks: &[&Fetched], index: &Name, long_ago: i64) -> Option<Finding> {
    let stalled = tasks
        .iter()
        .filter(|task| task.at < long_ago && task.eta < Some(long_ago));
    let advice = "Start a worker: it queues them again. If visibility_timeout is over an hour, they may still be running.";
    inspect::stalled(
        index,
        stalled.count() as u64,
        inspect::lowest_scores(index),
        advice,
    )
}

/// The timeout is not in Redis, so until a task has come round once, this is only for information.
fn redelivered(tasks: &[&Fetched], index: &Name) -> Option<Finding> {
    let far_off: Vec<_> = tasks
        .iter()
        .filter(|task| task.eta > task.at.checked_add(VISIBILITY_TIMEOUT))
        .collect();
    let total = Some(far_off.len() as u64).filter(|&count| count > 0)?;
    let (severity, consequence) = if far_off.iter().any(|task| task.is_redelivered) {
        (
            Severity::Warning,
            "Some have been delivered again already, and each delivery will run.",
        )
    } else {
        (
            Severity::Info,
            "Unless that was raised, each is delivered again every hour, and each delivery will run.",
        )
    };
    let message = format!(
        "{} with an ETA past the default visibility timeout of an hour. {consequence}",
        counted(total, "task")
    );
    let advice = "Raise visibility_timeout above the longest ETA in every application on this broker, and restart the workers, which drops the extra copies.";
    let remedy = Remedy::new(inspect::lowest_scores(index), advice).by(Fix::Show(State::Scheduled));
    Some(
        Finding::new(Kind::RedeliveredJobs, severity, message)
            .with(Details::figure("total", total), remedy),
    )
}
