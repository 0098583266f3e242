use super::{Details, Finding, Fix, GroupSnapshot, Kind, Remedy, Severity, pending_of};
use crate::store::stream::OWN_CONSUMER;
use crate::words::counted;

/// A consumer that reads only new entries never sees those that a redrive made pending for its group.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let ids = &group.pel.unclaimed;
    if ids.total == 0 {
        return None;
    }
    let message = format!(
        "{} made pending by a redrive, and not reclaimed by any consumer.",
        counted(ids.total, "entry")
    );
    let explanation =
        "Start a consumer that reclaims (XAUTOCLAIM), or put them back in a dead-letter queue.";
    let remedy = Remedy::new(pending_of(group, Some(&OWN_CONSUMER.into())), explanation)
        .by(Fix::QuarantineUnclaimed);
    Some(
        Finding::new(Kind::StalePendingEntry, Severity::Warning, message)
            .with(Details::Ids(ids.clone()), remedy),
    )
}
