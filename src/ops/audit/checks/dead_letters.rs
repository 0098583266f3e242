use super::{Check, Details, DlqSnapshot, Finding, Fix, Judge, Kind, Remedy};
use crate::store::container;
use crate::time;
use crate::words::counted;

pub(crate) const KIND: Kind = Kind("dead-letters");
pub(super) const CHECK: Check = Check {
    kinds: &[KIND],
    judge: Judge::Dlq(check),
};

fn check(
    &DlqSnapshot {
        key,
        kind,
        has_groups,
        depth,
        capped,
        since,
        thresholds,
    }: &DlqSnapshot,
) -> Option<Finding> {
    let severity = thresholds.dlq.severity(depth)?;
    let message = format!(
        "{}{}{}{}.",
        if capped { "At least " } else { "" },
        counted(depth, "dead letter"),
        since
            .map(|since| format!(" since {}", time::local(since)))
            .unwrap_or_default(),
        if has_groups {
            " that its own consumers have not finished"
        } else {
            ""
        },
    );
    let command = container(kind).peek_command(key);
    let remedy = Remedy::new(
        command,
        "See why they failed; then fix the cause and re-drive them, or purge them.",
    );
    let remedy = remedy.by(Fix::Triage);
    Some(
        Finding::new(KIND, severity, message)
            .on(key)
            .with(Details::figure("total", depth), remedy),
    )
}
