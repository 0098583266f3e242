use super::{Details, Finding, Kind, Remedy, Severity};
use crate::words::CommandLine;

pub(in crate::audit) fn check(policy: &str) -> Finding {
    let message =
        format!("maxmemory is set with the policy {policy}, so a full server may evict a whole queue.");
    let remedy = Remedy::new(
        CommandLine::new("CONFIG GET maxmemory-policy"),
        "Keep queues on a server whose policy is noeviction or volatile-*.",
    );
    Finding::new(Kind::EvictionRisk, Severity::Info, message).with(Details::None, remedy)
}
