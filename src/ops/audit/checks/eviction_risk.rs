use super::{Check, Details, Finding, Judge, Kind, RedisCommand, Remedy, ServerSnapshot, Severity};

pub(in crate::ops::audit) const KIND: Kind = Kind("eviction-risk");
pub(super) const CHECK: Check = Check {
    kinds: &[KIND],
    judge: Judge::Server(check),
};

fn check(server: &ServerSnapshot) -> Option<Finding> {
    let policy = server.eviction_policy.as_ref()?;
    let message = format!(
        "maxmemory is set with the policy {policy}, so a full server may evict a whole queue."
    );
    let remedy = Remedy::new(
        RedisCommand::new("CONFIG GET maxmemory-policy"),
        "Keep queues on a server whose policy is noeviction or volatile-*.",
    );
    Some(Finding::new(KIND, Severity::Info, message).with(Details::None, remedy))
}
