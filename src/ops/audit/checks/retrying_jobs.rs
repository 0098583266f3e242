use super::{Details, Finding, Fix, Kind, RedisCommand, Remedy, RetrySnapshot};
use crate::model::State;
use crate::words::counted;

/// Running them now is no remedy: until their cause is mended, that only spends a try of each.
pub(in crate::ops::audit) fn check(snapshot: &RetrySnapshot) -> Option<Finding> {
    let severity = snapshot.levels.severity(snapshot.count)?;
    let message = format!(
        "{}{}{} in back-off after failing.",
        if snapshot.is_estimate { "About " } else { "" },
        counted(snapshot.count, "job"),
        if snapshot.is_of_one_queue {
            ""
        } else {
            " of several queues"
        },
    );
    let advice = "See why they fail, and mend that. They then run by themselves, or sooner if you re-drive them.";
    let remedy = Remedy::new(RedisCommand::new("TYPE").arg(snapshot.key), advice)
        .by(Fix::Show(State::Retrying));
    Some(
        Finding::new(Kind::RetryingJobs, severity, message)
            .with(Details::figure("total", snapshot.count), remedy),
    )
}
