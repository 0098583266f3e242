use super::{Details, Finding, Kind, RedisCommand, Remedy, ServerSnapshot, Severity};
use crate::words::{bytes, clipped, counted, listed};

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
    let mut families = Vec::new();
    for family in &server.holders {
        if family.bytes < server.used_memory / 100 {
            continue;
        }
        let mut size = bytes(family.bytes);
        if family.keys > 1.0 {
            size += &format!(" in {}", counted(family.keys.round() as u64, "key"));
        }
        let pattern = clipped(&family.pattern.to_string(), 100);
        families.push(format!("{pattern} ({size})"));
    }
    if !families.is_empty() {
        message += &format!(" By a sample, the most is held by {}.", listed(&families));
    }
    let accounted: u64 = server.holders.iter().map(|family| family.bytes).sum();
    if accounted < server.used_memory / 2 {
        message += match server.has_other_databases {
            true => " Much of it is not accounted for, and other databases hold keys too.",
            false => {
                " Much of it is not accounted for: look at the clients' buffers, and for single large keys."
            }
        };
    }
    let details = Details::Figures(vec![
        ("used_memory", Some(server.used_memory)),
        ("maxmemory", Some(server.maxmemory)),
    ]);
    let remedy = Remedy::new(
        RedisCommand::new("INFO memory"),
        "Trim finished entries, purge done jobs and old dead letters, give other keys a TTL, or raise maxmemory.",
    );
    Some(Finding::new(Kind::MemoryPressure, severity, message).with(details, remedy))
}
