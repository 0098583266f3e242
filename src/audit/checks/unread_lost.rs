use super::{Details, Finding, GroupSnapshot, Kind, Remedy, Severity, Tools};
use crate::model::StreamId;
use crate::words::{CommandLine, counted};

/// Only a cursor that lies before the first entry tells of loss. Formulas built on the server's
/// lag raise false alarms.
pub(super) fn check(group: &GroupSnapshot, _: &Tools) -> Option<Finding> {
    let (info, cursor) = (&group.stream.info, group.group.cursor);
    let behind = info.first.map_or(cursor < info.last_generated, |first| cursor < first);
    let gone = info.entries_added.map(|added| added.saturating_sub(info.length));
    if !behind || cursor == StreamId::MIN || gone == Some(0) {
        return None;
    }
    let missed = gone.zip(group.group.entries_read).map(|(gone, read)| gone.saturating_sub(read));
    let (severity, lost, message) = match missed {
        Some(0) => return None,
        Some(lost) if info.max_deleted == Some(StreamId::MIN) => {
            (Severity::Critical, Some(lost), format!("{} trimmed before this group could read that far.", counted(lost, "entry")))
        }
        Some(missed) => (Severity::Info, None, format!("Up to {} left the stream unread, which a deliberate XDEL may explain.", counted(missed, "entry"))),
        None => (Severity::Info, None, "Entries may have been trimmed before this group read them; the server keeps no count to tell by.".into()),
    };
    let command = CommandLine::new("XINFO STREAM").arg(&group.stream.key);
    let remedy = Remedy::new(
        command,
        "Redis can't bring them back; have the producer send them again, and raise the stream's MAXLEN.",
    );
    Some(
        Finding::new(Kind::UnreadLost, severity, message)
            .with(Details::Figures(vec![("lost", lost)]), remedy),
    )
}
