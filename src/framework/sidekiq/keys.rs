//! Sidekiq's keys. A queue's base is the namespace with its colon, and is most often empty.

use super::Sidekiq;
use crate::framework::names::namespaced_queue;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Location, Storage};

// All the queues share these.
pub(super) const DEAD: &str = "dead";
pub(super) const RETRY: &str = "retry";
pub(super) const SCHEDULE: &str = "schedule";
pub(super) const QUEUES: &str = "queues";
pub(super) const PROCESSES: &str = "processes";
pub(super) const PAUSED: &str = "paused";
pub(super) const PROCESSED: &str = "stat:processed";
pub(super) const FAILED: &str = "stat:failed";

pub(super) fn list(queue: &QueueId) -> Name {
    queue.base.with_suffix("queue:").with_suffix(&queue.name)
}

pub(super) fn set_of_queues(queue: &QueueId) -> Name {
    queue.base.with_suffix(QUEUES)
}

impl Keys for Sidekiq {
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        if kind == "list" {
            let (base, name) = namespaced_queue(key)?;
            return Some(KeyMatch::new(base, Reach::Queue(name), key));
        }
        let (base, last) = key.split_last();
        let is_shared = matches!(
            (kind, last.to_string().as_str()),
            ("zset", DEAD | RETRY | SCHEDULE) | ("set", QUEUES | PROCESSES)
        );
        is_shared.then(|| KeyMatch::new(base, Reach::AllQueues, key))
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let (base, last) = key.of_kind(ContainerKind::SortedSet)?.split_last();
        (last == DEAD.into()).then(|| QueueId::new(base, ""))
    }

    /// A running job is in no key. One that fails lands in `retry`, or in `schedule` under ActiveJob's `retry_on`.
    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let set = |word, states| {
            Location::new(queue.base.with_suffix(word), Storage::Searchable, states).shared()
        };
        let waiting = Location::new(
            list(queue),
            Storage::Whole(ContainerKind::List),
            &[State::Waiting],
        );
        vec![
            waiting.oldest_on_the_right(),
            set(SCHEDULE, State::DELAYED),
            set(RETRY, &[State::Retrying]),
            set(DEAD, &[State::Dead]),
        ]
    }
}
