//! One file for each kind of finding. A check is a pure function of what was gathered.

mod abandoned_group;
mod dead_consumer;
pub(super) mod dead_letters;
pub(super) mod eviction_risk;
mod group_lag;
mod leaked_consumers;
mod orphaned;
mod pel_growth;
mod poison;
pub(super) mod policy_violation;
mod stale;
pub(super) mod stranded_reservation;
mod unread_lost;

use super::remedy::{Tools, groups_of, pending_of};
use super::snapshot::GroupSnapshot;
use super::{Details, Finding, Kind, Remedy, Severity};

const GROUP_CHECKS: [fn(&GroupSnapshot, &Tools) -> Option<Finding>; 8] = [
    orphaned::check,
    unread_lost::check,
    poison::check,
    pel_growth::check,
    group_lag::check,
    abandoned_group::check,
    stale::check,
    leaked_consumers::check,
];

pub(super) fn of_group(group: &GroupSnapshot, tools: &Tools) -> Vec<Finding> {
    let findings =
        GROUP_CHECKS.iter().filter_map(|check| check(group, tools)).chain(dead_consumer::check(group, tools));
    findings
        .map(|finding| Finding { group: Some(group.group.name.clone()), ..finding.on(&group.stream.key) })
        .collect()
}
