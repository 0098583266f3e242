//! One file for each check. A check declares its kinds of finding and its subject, and is a pure
//! function of what was gathered about that subject. A framework's checks are in its own file.

mod abandoned_group;
mod dead_consumer;
mod dead_letters;
mod eviction_risk;
mod group_lag;
mod idle_queue;
mod leaked_consumers;
mod memory_pressure;
mod no_consumer_group;
mod orphaned;
mod pel_growth;
mod poison;
mod policy_violation;
mod queue_delay;
mod stale;
mod stranded_reservation;
#[cfg(test)]
mod tests;
mod unclaimed;
mod unread_lost;
mod untrimmed;

pub(crate) use abandoned_group::KIND as ABANDONED;
pub(crate) use dead_letters::KIND as DEAD_LETTERS;
pub(super) use eviction_risk::KIND as EVICTION_RISK;
pub(crate) use group_lag::KIND as GROUP_LAG;
pub(super) use memory_pressure::KIND as MEMORY_PRESSURE;
pub(super) use no_consumer_group::{KIND as NO_GROUP, nogroup_somewhere};
pub(super) use orphaned::KIND as ORPHANED;
pub(super) use policy_violation::KIND as POLICY_VIOLATION;
pub(super) use stranded_reservation::KIND as STRANDED;
pub(super) use untrimmed::KIND as UNTRIMMED;

use super::remedy::{groups_of, pending_of, rescue};
use super::snapshot::{
    DlqSnapshot, GroupSnapshot, MoveSnapshot, PolicySnapshot, QueueSnapshot, ServerSnapshot,
    StreamSnapshot,
};
use crate::framework::{FRAMEWORKS, inspect};
use crate::model::{Details, Finding, Fix, Kind, RedisCommand, Remedy, Severity};
use crate::store::stream::ConsumerInfo;

/// Findings of equal severity are reported in this order.
const CHECKS: &[Check] = &[
    orphaned::CHECK,
    unread_lost::CHECK,
    poison::CHECK,
    pel_growth::CHECK,
    group_lag::CHECK,
    group_lag::OF_QUEUE,
    abandoned_group::CHECK,
    idle_queue::NO_WORKER,
    idle_queue::PAUSED,
    queue_delay::OF_GROUP,
    queue_delay::OF_QUEUE,
    stale::CHECK,
    unclaimed::CHECK,
    leaked_consumers::CHECK,
    dead_consumer::CHECK,
    dead_letters::CHECK,
    stranded_reservation::CHECK,
    no_consumer_group::CHECK,
    untrimmed::CHECK,
    memory_pressure::CHECK,
    eviction_risk::CHECK,
    policy_violation::CHECK,
];

struct Check {
    kinds: &'static [Kind],
    judge: Judge,
}

enum Judge {
    Group(fn(&GroupSnapshot) -> Option<Finding>),
    Consumer(fn(&GroupSnapshot, &ConsumerInfo) -> Option<Finding>),
    Stream(fn(&StreamSnapshot) -> Vec<Finding>),
    Queue(fn(&QueueSnapshot) -> Option<Finding>),
    Dlq(fn(&DlqSnapshot) -> Option<Finding>),
    Move(fn(&MoveSnapshot) -> Option<Finding>),
    Server(fn(&ServerSnapshot) -> Option<Finding>),
    Policy(fn(&PolicySnapshot) -> Vec<Finding>),
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Group(&'a GroupSnapshot),
    Stream(&'a StreamSnapshot<'a>),
    Queue(&'a QueueSnapshot<'a>),
    Dlq(&'a DlqSnapshot<'a>),
    Move(&'a MoveSnapshot<'a>),
    Server(&'a ServerSnapshot),
    Policy(&'a PolicySnapshot<'a>),
}

/// Every kind of finding that an audit can give.
pub(crate) fn kinds() -> Vec<Kind> {
    let own = CHECKS
        .iter()
        .flat_map(|check| check.kinds)
        .chain(&inspect::KINDS);
    let mut kinds = Vec::new();
    for kind in own.chain(FRAMEWORKS.iter().flat_map(|framework| framework.kinds())) {
        if !kinds.contains(kind) {
            kinds.push(*kind);
        }
    }
    kinds
}

/// Runs every check that is about this kind of subject.
pub(super) fn judge(subject: Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in CHECKS {
        match (&check.judge, subject) {
            (Judge::Group(judge), Subject::Group(group)) => findings.extend(judge(group)),
            (Judge::Consumer(judge), Subject::Group(group)) => {
                for consumer in group.judged_consumers().unwrap_or_default() {
                    findings.extend(judge(group, consumer));
                }
            }
            (Judge::Stream(judge), Subject::Stream(stream)) => findings.extend(judge(stream)),
            (Judge::Queue(judge), Subject::Queue(queue)) => {
                findings.extend(judge(queue).map(|finding| finding.on(&queue.queue.key)));
            }
            (Judge::Dlq(judge), Subject::Dlq(dlq)) => findings.extend(judge(dlq)),
            (Judge::Move(judge), Subject::Move(open)) => findings.extend(judge(open)),
            (Judge::Server(judge), Subject::Server(server)) => findings.extend(judge(server)),
            (Judge::Policy(judge), Subject::Policy(policy)) => findings.extend(judge(policy)),
            _ => {}
        }
    }
    if let Subject::Group(group) = subject {
        for finding in &mut findings {
            finding.stream = Some(group.stream.key.clone());
            finding.group = Some(group.group.name.clone());
        }
    }
    findings
}
