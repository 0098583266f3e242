use super::{Details, DlqSnapshot, Finding, Fix, Kind, Remedy, Severity};
use crate::store::container;
use crate::time;
use crate::words::{clipped, counted, listed};

pub(in crate::ops::audit) fn check(dlq: &DlqSnapshot) -> Option<Finding> {
    let for_finished = (dlq.finished > 0).then_some(Severity::Info);
    let severity = dlq.thresholds.dlq.severity(dlq.depth).or(for_finished)?;
    let mut message = counted(dlq.depth, "dead letter");
    if dlq.capped {
        message.insert_str(0, "At least ");
    }
    if let Some(since) = dlq.since {
        message += &format!(" since {}", time::local(since));
    }
    if !dlq.groups.is_empty() {
        message += " that its own consumers have not finished";
    }
    message += ".";
    if dlq.finished > 0 {
        message += &format!(
            " It still holds {} that its group {} has finished.",
            counted(dlq.finished, "entry"),
            clipped(&listed(dlq.groups), 100)
        );
    }
    let command = container(dlq.kind).peek_command(dlq.key);
    let remedy = Remedy::new(
        command,
        "See why they failed; then fix the cause and re-drive them, or purge them.",
    );
    let remedy = remedy.by(Fix::Triage);
    Some(
        Finding::new(Kind::DeadLetters, severity, message)
            .on(dlq.key)
            .with(Details::figure("total", dlq.depth), remedy),
    )
}
