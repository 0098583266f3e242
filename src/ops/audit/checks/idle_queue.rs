//! A backlog that nobody is working on.

use super::{Details, Finding, Fix, Kind, QueueSnapshot, RedisCommand, Remedy, Severity};
use crate::framework::Queue;
use crate::time;
use crate::words::counted;

/// The second of the `severities` holds once the oldest job has waited for the warning delay.
fn finding(
    snapshot: &QueueSnapshot,
    kind: Kind,
    severities: [Severity; 2],
    why: &str,
    advice: &str,
) -> Option<Finding> {
    let QueueSnapshot {
        queue,
        delay,
        thresholds,
    } = snapshot;
    let waiting = Some(queue.waiting? + queue.waiting_elsewhere).filter(|&count| count > 0)?;
    let delay = delay.map(i64::unsigned_abs);
    let is_late = delay.is_some_and(|delay| delay >= thresholds.delay.warn);
    let oldest = snapshot
        .delay
        .map(|delay| format!(", the oldest for {}", time::rough(delay)));
    let message = format!(
        "{} waiting{}, and {why}.",
        counted(waiting, "job"),
        oldest.unwrap_or_default()
    );
    let details = Details::Figures(vec![("total", Some(waiting)), ("delay_ms", delay)]);
    let remedy = Remedy::new(RedisCommand::new("LLEN").arg(&queue.key), advice);
    Some(Finding::new(kind, severities[usize::from(is_late)], message).with(details, remedy))
}

pub(super) fn no_worker(snapshot: &QueueSnapshot) -> Option<Finding> {
    let queue = snapshot.queue;
    if queue.workers != Some(0) || queue.paused.is_some() {
        return None;
    }
    let severities = [Severity::Warning, Severity::Critical];
    finding(
        snapshot,
        Kind::NoWorker,
        severities,
        if queue.shows_no_work {
            "none was taken between two looks, or fetched lately"
        } else {
            "no worker is alive"
        },
        &queue.start_worker,
    )
}

pub(super) fn paused(snapshot: &QueueSnapshot) -> Option<Finding> {
    let advice = format!(
        "If the pause is not meant, end it. {}",
        snapshot.queue.paused?
    );
    let severities = [Severity::Info, Severity::Warning];
    let mut finding = finding(
        snapshot,
        Kind::PausedQueue,
        severities,
        "the queue is paused",
        &advice,
    )?;
    let Queue { framework, id, .. } = &snapshot.queue.queue;
    if framework.is_some_and(|framework| framework.live.switch(id, false).is_ok()) {
        finding.remedy = finding.remedy.map(|remedy| remedy.by(Fix::Resume));
    }
    Some(finding)
}
