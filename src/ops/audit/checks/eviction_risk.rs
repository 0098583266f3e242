use super::{Details, Finding, Kind, RedisCommand, Remedy, ServerSnapshot, Severity};
use crate::words::{clipped, listed};

pub(super) fn check(server: &ServerSnapshot) -> Option<Finding> {
    let policy = &server.eviction_policy;
    let (victims, advice) = if server.maxmemory > 0 && policy.starts_with("allkeys-") {
        (
            "a whole queue".to_owned(),
            "Keep queues on a server whose policy is noeviction or volatile-*.",
        )
    } else if !server.expiring.is_empty() {
        let keys = clipped(&listed(&server.expiring), 200);
        (
            format!("the queues that have a TTL: {keys}"),
            "Stop giving queues a TTL, and remove it with PERSIST.",
        )
    } else {
        return None;
    };
    let message =
        format!("maxmemory is set with the policy {policy}, so a full server may evict {victims}.");
    let remedy = Remedy::new(RedisCommand::new("CONFIG GET maxmemory-policy"), advice);
    Some(Finding::new(Kind::EvictionRisk, Severity::Info, message).with(Details::None, remedy))
}
