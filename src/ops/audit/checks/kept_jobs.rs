use super::{Details, Finding, Fix, Kind, RedisCommand, Remedy, Severity};
use crate::model::Name;
use crate::words::{bytes, counted};

const MANY: u64 = 10_000;

/// `key` holds a queue's done jobs. `memory` is the bytes that those take up, and the server's limit.
pub(in crate::ops::audit) fn check(
    key: &Name,
    count: u64,
    memory: Option<(u64, u64)>,
    keep_fewer: &str,
) -> Option<Finding> {
    let kept = format!("{} still kept after succeeding", counted(count, "job"));
    let (severity, message) = match memory {
        Some((size, limit)) if size >= limit / 4 => (
            Severity::Warning,
            format!(
                "{kept}, in about {} of a maxmemory of {}.",
                bytes(size),
                bytes(limit)
            ),
        ),
        _ if count >= MANY => (Severity::Info, format!("{kept}.")),
        _ => return None,
    };
    let advice = format!("Unless something reads their results, purge them. {keep_fewer}");
    let remedy =
        Remedy::new(RedisCommand::new("ZCARD").arg(key), advice.trim_end()).by(Fix::PurgeDone);
    let details = Details::Figures(vec![
        ("total", Some(count)),
        ("bytes", memory.map(|(size, _)| size)),
    ]);
    Some(
        Finding::new(Kind::KeptJobs, severity, message)
            .on(key)
            .with(details, remedy),
    )
}
