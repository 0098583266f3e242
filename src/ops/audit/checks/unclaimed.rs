use super::{
    Check, Details, Finding, Fix, GroupSnapshot, Judge, Remedy, Severity, pending_of, stale,
};
use crate::store::stream::OWN_CONSUMER;
use crate::words::counted;

pub(super) const CHECK: Check = Check {
    kinds: &[stale::KIND],
    judge: Judge::Group(check),
};

/// A consumer that reads only new entries never sees those that a redrive made pending for its group.
fn check(group: &GroupSnapshot) -> Option<Finding> {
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
        Finding::new(stale::KIND, Severity::Warning, message)
            .with(Details::Ids(ids.clone()), remedy),
    )
}
