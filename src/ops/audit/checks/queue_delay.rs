use super::{Details, Finding, GroupSnapshot, JobQueue, Kind, RedisCommand, Remedy, groups_of};
use crate::policy::Thresholds;
use crate::time;

fn finding(delay: i64, thresholds: &Thresholds, what: &str, look: RedisCommand) -> Option<Finding> {
    let severity = thresholds.delay.severity(delay.unsigned_abs())?;
    let message = format!("The oldest {what} has waited {}.", time::rough(delay));
    let remedy = Remedy::new(
        look,
        "Its consumers are too slow, or stuck; see what holds them up, then add more.",
    );
    let details = Details::figure("delay_ms", delay.unsigned_abs());
    Some(Finding::new(Kind::QueueDelay, severity, message).with(details, remedy))
}

pub(super) fn check_group(group: &GroupSnapshot) -> Option<Finding> {
    let look = groups_of(group);
    finding(group.delay()?, &group.thresholds, "unread entry", look)
}

/// A queue that is paused has a finding of its own, since that is often meant.
pub(super) fn check_queue(
    queue: &JobQueue,
    delay: Option<i64>,
    thresholds: &Thresholds,
) -> Option<Finding> {
    let delay = delay.filter(|_| queue.paused.is_none())?;
    let look = RedisCommand::new("LLEN").arg(&queue.key);
    finding(delay, thresholds, "job", look)
}
