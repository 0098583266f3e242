//! One file for each check. A check is a pure function of what was gathered about its subject. The
//! checks that need a framework's keys are in that framework's folder.
//!
//! Findings of equal severity are reported in the order in which their checks are called here.

mod abandoned_group;
mod dead_consumer;
mod dead_letters;
mod eviction_risk;
mod group_lag;
mod idle_queue;
mod kept_jobs;
mod leaked_consumers;
mod memory_pressure;
mod no_consumer_group;
mod orphaned;
mod pel_growth;
mod poison;
mod policy_violation;
mod queue_delay;
mod retrying_jobs;
mod stale;
mod stranded_reservation;
#[cfg(test)]
mod tests;
mod unclaimed;
mod unread_lost;
mod untrimmed;

pub(super) use dead_letters::check as of_dlq;
pub(super) use kept_jobs::check as of_kept;
pub(super) use leaked_consumers::MANY as MANY_CONSUMERS;
pub(super) use no_consumer_group::nogroup_somewhere;
pub(super) use policy_violation::check as of_policy;
pub(super) use retrying_jobs::check as of_retries;
pub(super) use stranded_reservation::check as of_move;

use super::remedy::{groups_of, pending_of, rescue};
use super::snapshot::{DlqSnapshot, GroupSnapshot, RetrySnapshot, ServerSnapshot, StreamSnapshot};
use crate::framework::inspect::JobQueue;
use crate::policy::Thresholds;

use crate::model::{Details, Finding, Fix, Kind, RedisCommand, Remedy, Severity};

pub(super) fn of_group(group: &GroupSnapshot) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in [
        orphaned::check,
        unread_lost::check,
        poison::check,
        pel_growth::check,
        group_lag::check,
        abandoned_group::check,
        queue_delay::check_group,
        stale::check,
        unclaimed::check,
        leaked_consumers::check,
    ] {
        findings.extend(check(group));
    }
    for consumer in group.judged_consumers().unwrap_or_default() {
        findings.extend(dead_consumer::check(group, consumer));
    }
    for finding in &mut findings {
        finding.stream = Some(group.stream.key.clone());
        finding.group = Some(group.group.name.clone());
    }
    findings
}

/// `delay` is how long its oldest job has waited, if that is known.
pub(super) fn of_queue(
    queue: &JobQueue,
    delay: Option<i64>,
    thresholds: &Thresholds,
) -> Vec<Finding> {
    let findings = [
        group_lag::check_queue(queue, thresholds),
        idle_queue::no_worker(queue, delay, thresholds),
        idle_queue::paused(queue, delay, thresholds),
        queue_delay::check_queue(queue, delay, thresholds),
    ];
    let findings = findings.into_iter().flatten();
    findings.map(|finding| finding.on(&queue.key)).collect()
}

pub(super) fn of_stream(stream: &StreamSnapshot) -> Vec<Finding> {
    let mut findings = no_consumer_group::check(stream);
    findings.extend(untrimmed::check(stream));
    findings
}

pub(super) fn of_server(server: &ServerSnapshot) -> impl Iterator<Item = Finding> {
    memory_pressure::check(server)
        .into_iter()
        .chain(eviction_risk::check(server))
}
