use super::{Details, Finding, Kind, RedisCommand, Remedy, ServerSnapshot, Severity};
use crate::words::{bytes, listed};

pub(super) fn check(server: &ServerSnapshot) -> Option<Finding> {
    if !server.is_at(90) {
        return None;
    }
    // A server that has refused a write drops a little below its limit as its clients' buffers go.
    let is_full = server.is_at(100) || (server.has_refused && server.is_at(95));
    let never_evicts = server.eviction_policy == "noeviction";
    let (severity, consequence) = if server.is_refusing
        || (is_full
            && (never_evicts || server.has_refused)
            && !server.eviction_policy.starts_with("allkeys-"))
    {
        (Severity::Critical, "writes are being refused")
    } else if never_evicts {
        (Severity::Warning, "writes will be refused when it is full")
    } else {
        (Severity::Warning, "keys are evicted when it is full")
    };
    let mut message = format!(
        "The server uses {} of its maxmemory of {}, and {consequence}.",
        bytes(server.used_memory),
        bytes(server.maxmemory)
    );
    let largest = server
        .largest
        .iter()
        .map(|(key, size)| format!("{key} ({})", bytes(*size)));
    if !server.largest.is_empty() {
        message += &format!(
            " The largest audited queues: {}.",
            listed(&Vec::from_iter(largest))
        );
    }
    let details = Details::Figures(vec![
        ("used_memory", Some(server.used_memory)),
        ("maxmemory", Some(server.maxmemory)),
    ]);
    let remedy = Remedy::new(
        RedisCommand::new("INFO memory"),
        "Trim finished entries, purge old dead letters, or raise maxmemory.",
    );
    Some(Finding::new(Kind::MemoryPressure, severity, message).with(details, remedy))
}
