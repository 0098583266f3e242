use super::{Details, Finding, Fix, GroupSnapshot, Kind, RedisCommand, Remedy, Severity};
use crate::words::counted;

/// The remedy acks exact ids. The usual `XAUTOCLAIM … 0 0` would take healthy entries from live consumers.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let ids = &group.pel.orphans;
    if ids.total == 0 {
        return None;
    }
    let message = format!(
        "{} can never be delivered again: trimmed or deleted before the ack.",
        counted(ids.total, "pending entry")
    );
    let command = RedisCommand::new("XACK")
        .args([&group.stream.key, &group.group.name])
        .args(ids.words());
    let partial = if ids.total > ids.shown.len() as u64 {
        " Not all are listed here, but redlq's repair acks them all."
    } else {
        ""
    };
    let explanation = format!(
        "The data is gone; ack exactly those ids, and find out what trims the stream too early.{partial}"
    );
    let remedy = Remedy::new(command, explanation).by(Fix::AckOrphans);
    Some(
        Finding::new(Kind::OrphanedPelEntry, Severity::Critical, message)
            .with(Details::Ids(ids.clone()), remedy),
    )
}
