use super::{Details, Finding, GroupSnapshot, Kind, Remedy, pending_of};
use crate::words::counted;

pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let pending = group.group.pending;
    let severity = group.thresholds.pel.severity(pending)?;
    let remedy = Remedy::new(
        pending_of(group, None),
        "Consumers read faster than they ack; see who holds the oldest entries, and check that they send XACK.",
    );
    let message = format!("{} delivered and not acked.", counted(pending, "entry"));
    Some(
        Finding::new(Kind::PelGrowth, severity, message)
            .with(Details::figure("pending_total", pending), remedy),
    )
}
