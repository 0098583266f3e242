//! RQ's keys, which are like `rq:queue:QUEUE` and `rq:job:ID`. A queue's base is the prefix, without its colon.

use super::Rq;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Location, Storage};

pub(super) const DEFAULT_BASE: &str = "rq";

// These follow the base, and the last three are followed by the id of a job.
pub(super) const QUEUES: &str = ":queues";
pub(super) const SUSPENDED: &str = ":suspended";
pub(super) const JOBS: &str = ":job:";
pub(super) const RESULTS: &str = ":results:";
/// RQ really does write two colons here.
pub(super) const DEPENDENCIES_OF: &str = ":job::";

// These stand between the base and a queue's name.
pub(super) const QUEUE: &str = "queue";
pub(super) const RUNNING: &str = "wip";
pub(super) const SCHEDULED: &str = "scheduled";
pub(super) const WORKERS: &str = "workers";
pub(super) const SCHEDULER_LOCK: &str = "scheduler-lock";
const REGISTRIES: &str = "failed wip finished deferred scheduled canceled ready";

/// A worker of one queue moves a job to the list with this ending before it registers it as running.
pub(super) const INTERMEDIATE: &str = ":intermediate";
/// A job is in this registry between the end of its last dependency and being queued.
pub(super) const READY: &str = "ready";

// These follow the id of a job.
pub(super) const DEPENDENTS: &str = ":dependents";
pub(super) const DEPENDENCIES: &str = ":dependencies";

pub(super) fn key(queue: &QueueId, word: &str) -> Name {
    queue
        .base
        .with_suffix(format!(":{word}:"))
        .with_suffix(&queue.name)
}

impl Keys for Rq {
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        let split = |word: &str| key.split_once(&format!(":{word}:"));
        let of_queue = |(base, name): (Name, Name)| {
            let name = name.without_suffix(INTERMEDIATE).unwrap_or(name);
            (base, Reach::Queue(name))
        };
        let part = |(base, _)| (base, Reach::Nothing);
        let (base, reach) = match kind {
            "list" => of_queue(split(QUEUE)?),
            "stream" => part(split("results")?),
            "set" => (key.without_suffix(QUEUES)?, Reach::AllQueues),
            _ => match REGISTRIES.split(' ').filter_map(split).min() {
                Some(found) => of_queue(found),
                None => part(split("executions").or_else(|| split("rl"))?),
            },
        };
        Some(KeyMatch::new(base.clone(), reach, &base))
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let (base, name) = key
            .of_kind(ContainerKind::SortedSet)?
            .split_once(":failed:")?;
        Some(QueueId { base, name })
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let ids = |word, kind, states| Location::new(key(queue, word), Storage::Ids(kind), states);
        let set = |word, states| ids(word, ContainerKind::SortedSet, states);
        let taken = key(queue, QUEUE).with_suffix(INTERMEDIATE);
        vec![
            ids(QUEUE, ContainerKind::List, &[State::Waiting]),
            Location::new(taken, Storage::Ids(ContainerKind::List), &[State::Active]),
            set(RUNNING, &[State::Active]),
            set(SCHEDULED, State::DELAYED),
            set("deferred", &[State::Blocked]),
            set("finished", &[State::Done]),
            set("failed", &[State::Dead]),
            set(READY, &[State::Blocked]),
        ]
    }
}
