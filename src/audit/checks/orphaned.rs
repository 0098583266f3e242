use super::{Details, Finding, GroupSnapshot, Kind, Remedy, Severity, Tools};
use crate::words::{CommandLine, counted};

/// The remedy acks exact ids. The usual `XAUTOCLAIM … 0 0` would take healthy entries from live consumers.
pub(super) fn check(group: &GroupSnapshot, tools: &Tools) -> Option<Finding> {
    let ids = Some(&group.pel.orphans).filter(|ids| ids.total > 0)?;
    let message = format!(
        "{} can never be delivered again: trimmed or deleted before the ack.",
        counted(ids.total, "pending entry")
    );
    let command = CommandLine::new("XACK").args([&group.stream.key, &group.group.name]).args(ids.words());
    let partial =
        if ids.total > ids.shown.len() as u64 { " The XACK covers only the ids shown." } else { "" };
    let explanation = format!(
        "The data is gone; ack exactly those ids, and find out what trims the stream too early.{partial}"
    );
    let remedy = Remedy::new(command, explanation).with_shell(tools.repair_orphans(group));
    Some(Finding::new(Kind::Orphaned, Severity::Critical, message).with(Details::Ids(ids.clone()), remedy))
}
