use super::{Details, Finding, Fix, Kind, RedisCommand, Remedy, Severity, StreamSnapshot};
use crate::words::{bytes, counted};

const MANY: u64 = 10_000;

/// The Redis command only reads: an `XTRIM` that is pasted later may meet a group that has moved back.
pub(super) fn check(snapshot: &StreamSnapshot) -> Option<Finding> {
    let (stream, finished, memory) = (snapshot.stream, snapshot.finished, snapshot.memory);
    let entries = counted(finished, "entry");
    let (severity, message) = match memory {
        Some((size, limit)) if size >= limit / 4 => (
            Severity::Warning,
            format!(
                "{entries} that every group has finished take up about {}, of a maxmemory of {}.",
                bytes(size),
                bytes(limit)
            ),
        ),
        _ if finished >= MANY => (
            Severity::Info,
            format!("{entries} that every group has finished are still in the stream."),
        ),
        _ => return None,
    };
    let remedy = Remedy::new(
        RedisCommand::new("XINFO GROUPS").arg(&stream.key),
        "Unless something reads them again, trim them. The policy's keep_finished does so from then on.",
    );
    let details = Details::Figures(vec![
        ("total", Some(finished)),
        ("bytes", memory.map(|(size, _)| size)),
    ]);
    let finding = Finding::new(Kind::UntrimmedStream, severity, message).on(&stream.key);
    Some(finding.with(details, remedy.by(Fix::Trim)))
}
