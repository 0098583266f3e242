use super::{Details, DlqSnapshot, Finding, Fix, Kind, Remedy, Severity};
use crate::store::container;
use crate::time;
use crate::words::{clipped, counted, listed};

pub(in crate::ops::audit) fn check(
    &DlqSnapshot {
        key,
        kind,
        groups,
        finished,
        depth,
        capped,
        since,
        thresholds,
    }: &DlqSnapshot,
) -> Option<Finding> {
    let severity = thresholds
        .dlq
        .severity(depth)
        .or((finished > 0).then_some(Severity::Info))?;
    let mut message = format!(
        "{}{}{}{}.",
        if capped { "At least " } else { "" },
        counted(depth, "dead letter"),
        since
            .map(|since| format!(" since {}", time::local(since)))
            .unwrap_or_default(),
        if groups.is_empty() {
            ""
        } else {
            " that its own consumers have not finished"
        },
    );
    if finished > 0 {
        message += &format!(
            " It still holds {} that its group {} has finished.",
            counted(finished, "entry"),
            clipped(&listed(groups), 100)
        );
    }
    let command = container(kind).peek_command(key);
    let remedy = Remedy::new(
        command,
        "See why they failed; then fix the cause and re-drive them, or purge them.",
    );
    let remedy = remedy.by(Fix::Triage);
    Some(
        Finding::new(Kind::DeadLetters, severity, message)
            .on(key)
            .with(Details::figure("total", depth), remedy),
    )
}
