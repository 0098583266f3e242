//! A backlog that nobody is working on.

use super::{Details, Finding, Fix, JobQueue, Kind, RedisCommand, Remedy, Severity, Thresholds};
use crate::framework::Queue;
use crate::time;
use crate::words::counted;

/// The message and the figures of a finding about the queue's backlog, if it has one.
fn backlog(queue: &JobQueue, delay: Option<i64>, why: &str) -> Option<(String, Details)> {
    let waiting = Some(queue.waiting? + queue.waiting_elsewhere).filter(|&count| count > 0)?;
    let oldest = delay.map(|delay| format!(", the oldest for {}", time::rough(delay)));
    let (jobs, oldest) = (counted(waiting, "job"), oldest.unwrap_or_default());
    let figures = vec![
        ("total", Some(waiting)),
        ("delay_ms", delay.map(i64::unsigned_abs)),
    ];
    Some((
        format!("{jobs} waiting{oldest}, and {why}."),
        Details::Figures(figures),
    ))
}

/// Either finding is one step worse once the oldest job has waited for the warning delay.
fn is_late(delay: Option<i64>, thresholds: &Thresholds) -> bool {
    delay.is_some_and(|delay| delay.unsigned_abs() >= thresholds.delay.warn)
}

pub(super) fn no_worker(
    queue: &JobQueue,
    delay: Option<i64>,
    thresholds: &Thresholds,
) -> Option<Finding> {
    if queue.workers != Some(0) || queue.paused.is_some() {
        return None;
    }
    let why = if queue.shows_no_work {
        "none was taken between two looks, or fetched lately"
    } else {
        "no worker is alive"
    };
    let (message, details) = backlog(queue, delay, why)?;
    let severity = match is_late(delay, thresholds) {
        true => Severity::Critical,
        false => Severity::Warning,
    };
    let look = RedisCommand::new("LLEN").arg(&queue.key);
    let remedy = Remedy::new(look, &queue.start_worker);
    Some(Finding::new(Kind::NoWorker, severity, message).with(details, remedy))
}

pub(super) fn paused(
    queue: &JobQueue,
    delay: Option<i64>,
    thresholds: &Thresholds,
) -> Option<Finding> {
    let advice = format!("If the pause is not meant, end it. {}", queue.paused?);
    let (message, details) = backlog(queue, delay, "the queue is paused")?;
    let severity = match is_late(delay, thresholds) {
        true => Severity::Warning,
        false => Severity::Info,
    };
    let mut remedy = Remedy::new(RedisCommand::new("LLEN").arg(&queue.key), advice);
    let Queue { framework, id, .. } = &queue.queue;
    if framework.is_some_and(|framework| framework.live.switch(id, false).is_some()) {
        remedy = remedy.by(Fix::Resume);
    }
    Some(Finding::new(Kind::PausedQueue, severity, message).with(details, remedy))
}
