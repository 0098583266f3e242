use super::{Details, Finding, Kind, Remedy, Severity, Tools};
use crate::model::Container;
use crate::policy::Thresholds;
use crate::queue::Dlq;
use crate::time;
use crate::words::{CommandLine, counted};

/// `capped` says that counting stopped before the end.
pub(in crate::audit) fn check(
    dlq: &Dlq,
    depth: u64,
    capped: bool,
    since: Option<i64>,
    thresholds: &Thresholds,
    tools: &Tools,
) -> Option<Finding> {
    let severity = Severity::at(depth, thresholds.dlq)?;
    let message = format!(
        "{}{}{}{}.",
        if capped { "At least " } else { "" },
        counted(depth, "dead letter"),
        since.map(|since| format!(" since {}", time::local(since))).unwrap_or_default(),
        if dlq.has_groups() { " that its own consumers have not finished" } else { "" },
    );
    let command = match dlq.extent.container {
        Container::Stream => CommandLine::new("XREVRANGE").arg(&dlq.key).args(["+", "-", "COUNT", "10"]),
        Container::List => CommandLine::new("LRANGE").arg(&dlq.key).args(["-10", "-1"]),
    };
    let remedy =
        Remedy::new(command, "See why they failed; then fix the cause and re-drive them, or purge them.");
    let remedy = remedy.with_shell(tools.redlq("triage", &[&dlq.key], CommandLine::default()));
    Some(
        Finding::new(Kind::DeadLetters, severity, message)
            .on(&dlq.key)
            .with(Details::figure("total", depth), remedy),
    )
}
