use super::{Details, Finding, GroupSnapshot, Kind, RedisCommand, Remedy, Severity};
use crate::model::StreamId;
use crate::words::counted;

const UNCOUNTED: &str = "Entries may have been trimmed before this group read them; the server keeps no count to tell by.";

/// Only a cursor that lies before the first entry tells of loss. Formulas built on the server's
/// lag raise false alarms.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let (info, cursor) = (&group.stream.info, group.group.cursor);
    let behind = info
        .first
        .map_or(cursor < info.last_generated, |first| cursor < first);
    let gone = info
        .entries_added
        .map(|added| added.saturating_sub(info.length));
    if !behind || cursor == StreamId::MIN || gone == Some(0) {
        return None;
    }
    let missed = gone
        .zip(group.group.entries_read)
        .map(|(gone, read)| gone.saturating_sub(read));
    let (severity, lost, message) = match missed {
        Some(0) => return None,
        Some(lost) if info.max_deleted == Some(StreamId::MIN) => {
            let entries = counted(lost, "entry");
            (
                Severity::Critical,
                Some(lost),
                format!("{entries} trimmed before this group could read that far."),
            )
        }
        Some(missed) => {
            let entries = counted(missed, "entry");
            let message = format!(
                "Up to {entries} left the stream unread, which a deliberate XDEL may explain."
            );
            (Severity::Info, None, message)
        }
        None => (Severity::Info, None, UNCOUNTED.into()),
    };
    let command = RedisCommand::new("XINFO STREAM").arg(&group.stream.key);
    let mut advice = "Redis can't bring them back; have the producer send them again, and raise the stream's MAXLEN.".to_owned();
    if lost.is_none() {
        advice.insert_str(
            0,
            "If `redlq history` shows a purge of them, nothing was lost. If not, ",
        );
    }
    let remedy = Remedy::new(command, advice);
    Some(
        Finding::new(Kind::UnreadEntriesLost, severity, message)
            .with(Details::Figures(vec![("lost", lost)]), remedy),
    )
}
