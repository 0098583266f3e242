use super::{
    Details, Finding, GroupSnapshot, JobQueue, Kind, RedisCommand, Remedy, Severity, Thresholds,
    groups_of,
};
use crate::framework::inspect::Backlog;
use crate::words::counted;

const ADVICE: &str =
    "Consumers are slower than producers, or stopped; check that they run, then add more.";

pub(super) fn check_queue(queue: &JobQueue, thresholds: &Thresholds) -> Option<Finding> {
    let length = queue
        .waiting
        .filter(|_| queue.backlog == Backlog::Lag && queue.paused.is_none())?;
    let message = format!("{} not taken yet.", counted(length, "job"));
    let remedy = Remedy::new(RedisCommand::new("LLEN").arg(&queue.key), ADVICE);
    let finding = Finding::new(Kind::GroupLag, thresholds.lag.severity(length)?, message);
    Some(finding.with(Details::figure("lag", length), remedy))
}

/// Gives `group-lag`, or `lag-unavailable` where the lag can't be had.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let lag = match &group.lag {
        Ok(lag) => lag,
        Err(why) => {
            let message =
                "The server's figure for lag can't be trusted here, and counting failed: ".into();
            let remedy = Remedy::new(
                groups_of(group),
                "Compare the group's last-delivered-id with the stream's last id, or let this user run XRANGE.",
            );
            let finding = Finding::new(Kind::LagUnavailable, Severity::Info, message)
                .with(Details::None, remedy);
            return Some(Finding {
                cause: Some(why.clone().into()),
                ..finding
            });
        }
    };
    let severity = group.thresholds.lag.severity(lag.count)?;
    let message = format!(
        "{}{} not read yet.",
        if lag.capped { "At least " } else { "" },
        counted(lag.count, "entry")
    );
    let remedy = Remedy::new(groups_of(group), ADVICE);
    Some(
        Finding::new(Kind::GroupLag, severity, message)
            .with(Details::figure("lag", lag.count), remedy),
    )
}
