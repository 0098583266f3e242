//! Resque's keys. A queue's base is the namespace with its colon.

use super::Resque;
use crate::framework::names::namespaced_queue;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Holder, Location, Nest, Storage};

pub(super) const DEFAULT_BASE: &str = "resque:";
pub(super) const FAILED: &str = "failed";
pub(super) const QUEUES: &str = "queues";
pub(super) const WORKERS: &str = "workers";
pub(super) const HEARTBEATS: &str = "workers:heartbeat";
pub(super) const FAILURES: &str = "stat:failed";
pub(super) const PAUSE: &str = "pause-all-workers";
/// This is followed by the id of a worker, and holds the job that it runs.
pub(super) const WORKER: &str = "worker:";

pub(super) fn list(queue: &QueueId) -> Name {
    queue.base.with_suffix("queue:").with_suffix(&queue.name)
}

pub(super) fn set_of_queues(queue: &QueueId) -> Name {
    queue.base.with_suffix(QUEUES)
}

/// resque-retry has resque-scheduler keep its retries here.
pub(super) fn timetable(queue: &QueueId) -> Name {
    queue.base.with_suffix("delayed_queue_schedule")
}

/// resque-scheduler keeps the jobs that are due in one second in a list, whose name is this and that second.
pub(super) const DELAYED: &str = "delayed:";

/// The set of the lists that hold this delayed job.
pub(super) fn places_of(queue: &QueueId, job: &[u8]) -> Name {
    queue.base.with_suffix("timestamps:").with_suffix(job)
}

/// An application may give each queue a list of failures of its own.
pub(super) fn own_dlq(queue: &QueueId) -> Name {
    queue.base.with_suffix(&queue.name).with_suffix("_failed")
}

/// The base of a list of failures. `queue` is what one of its records names, since that may hold colons too.
pub(super) fn base_of(dlq: &Name, queue: Option<&str>) -> Option<Name> {
    if let Some(namespace) = queue.and_then(|name| dlq.without_suffix(format!(":{name}_failed"))) {
        return Some(namespace.with_suffix(":"));
    }
    let (base, last) = dlq.split_last();
    let is_dlq = last == FAILED.into() || last.without_suffix("_failed").is_some();
    (is_dlq && !base.is_empty()).then_some(base)
}

impl Keys for Resque {
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        if let Some((namespace, second)) = key.split_once(&format!(":{DELAYED}"))
            && second.as_bytes().iter().all(u8::is_ascii_digit)
        {
            let queue = QueueId::new(namespace.with_suffix(":"), "");
            return Some(KeyMatch::new(
                queue.base.clone(),
                Reach::Nothing,
                &timetable(&queue),
            ));
        }
        let (base, reach) = match (kind, namespaced_queue(key)) {
            ("list", Some((base, name))) => (base, Reach::Queue(name)),
            ("list", None) => (base_of(key, None)?, Reach::AllQueues),
            ("set", _) | ("zset", None) => {
                let (base, last) = key.split_last();
                let is_shared = [QUEUES, WORKERS].map(Name::from).contains(&last)
                    || *key == timetable(&QueueId::new(base.clone(), ""));
                (is_shared.then_some(base)?, Reach::AllQueues)
            }
            _ => return None,
        };
        (!base.is_empty()).then(|| KeyMatch::new(base, reach, key))
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        Some(QueueId::new(
            base_of(key.of_kind(ContainerKind::List)?, None)?,
            "",
        ))
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let whole = |key, states| Location::new(key, Storage::Whole(ContainerKind::List), states);
        let key = |word| queue.base.with_suffix(word);
        let nested = |index, prefix, each| {
            Storage::Nested(Nest {
                index,
                prefix: key(prefix),
                suffix: Name::default(),
                each,
            })
        };
        vec![
            whole(list(queue), &[State::Waiting]),
            Location::new(
                key(WORKERS),
                nested(Holder::Set, WORKER, Holder::String),
                &[State::Active],
            )
            .shared(),
            Location::new(
                timetable(queue),
                nested(Holder::SortedSet, DELAYED, Holder::List),
                State::DELAYED,
            )
            .shared(),
            whole(key(FAILED), &[State::Dead]).shared(),
            whole(own_dlq(queue), &[State::Dead]),
        ]
    }
}
