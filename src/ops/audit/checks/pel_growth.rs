use super::{Check, Details, Finding, GroupSnapshot, Judge, Kind, Remedy, pending_of};
use crate::words::counted;

const KIND: Kind = Kind("pel-growth");
pub(super) const CHECK: Check = Check {
    kinds: &[KIND],
    judge: Judge::Group(check),
};

fn check(group: &GroupSnapshot) -> Option<Finding> {
    let pending = group.group.pending;
    let severity = group.thresholds.pel.severity(pending)?;
    let remedy = Remedy::new(
        pending_of(group, None),
        "Consumers read faster than they ack; see who holds the oldest entries, and check that they send XACK.",
    );
    let message = format!("{} delivered and not acked.", counted(pending, "entry"));
    Some(
        Finding::new(KIND, severity, message)
            .with(Details::figure("pending_total", pending), remedy),
    )
}
