//! asynq's keys. Its prefix is fixed, and those of a queue are like `asynq:{QUEUE}:pending`.

use super::Asynq;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Holder, Location, Nest, Storage};

pub(super) const PREFIX: &str = "asynq:";

// These follow the prefix.
pub(super) const QUEUES: &str = "queues";
pub(super) const SERVERS: &str = "servers";

// These follow a queue's name.
pub(super) const PENDING: &str = "pending";
pub(super) const ACTIVE: &str = "active";
pub(super) const SCHEDULED: &str = "scheduled";
pub(super) const RETRY: &str = "retry";
pub(super) const ARCHIVED: &str = "archived";
pub(super) const LEASES: &str = "lease";
/// Before release 0.22 this held the leases.
pub(super) const DEADLINES: &str = "deadlines";
pub(super) const GROUPS: &str = "groups";
/// This is followed by the name of a group.
pub(super) const GROUP: &str = "g:";
/// This lists the keys of the groups that are being joined, by their deadlines.
pub(super) const AGGREGATIONS: &str = "aggregation_sets";
pub(super) const PAUSED: &str = "paused";
pub(super) const TASKS: &str = "t:";
pub(super) const LOCKS: &str = "unique:";

pub(super) fn shared(word: &str) -> Name {
    Name::from(PREFIX).with_suffix(word)
}

pub(super) fn key(queue: &QueueId, word: &str) -> Name {
    shared("{")
        .with_suffix(&queue.name)
        .with_suffix("}:")
        .with_suffix(word)
}

impl Keys for Asynq {
    fn parse(&self, key: &Name, _: &str) -> Option<KeyMatch> {
        let rest = key.without_prefix(PREFIX)?;
        let reach = match rest
            .without_prefix("{")
            .and_then(|rest| rest.split_once("}:"))
        {
            Some((name, _)) => Reach::Queue(name),
            None if rest == QUEUES.into() => Reach::AllQueues,
            None => Reach::Nothing,
        };
        Some(KeyMatch::new(PREFIX.into(), reach, &PREFIX.into()))
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let rest = key
            .of_kind(ContainerKind::SortedSet)?
            .without_prefix("asynq:{")?;
        Some(QueueId::new(PREFIX, rest.without_suffix("}:archived")?))
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let ids = |word, kind, states| Location::new(key(queue, word), Storage::Ids(kind), states);
        let set = |word, states| ids(word, ContainerKind::SortedSet, states);
        // The tasks of a group wait until there are enough of them to be run as one.
        let groups = Nest {
            index: Holder::Set,
            prefix: key(queue, GROUP),
            suffix: Name::default(),
            each: Holder::SortedSet,
        };
        let aggregations = Nest {
            index: Holder::SortedSet,
            prefix: Name::default(),
            ..groups.clone()
        };
        vec![
            ids(PENDING, ContainerKind::List, &[State::Waiting]).oldest_on_the_right(),
            ids(ACTIVE, ContainerKind::List, &[State::Active]).oldest_on_the_right(),
            set(SCHEDULED, &[State::Scheduled]),
            set(RETRY, &[State::Retrying]),
            Location::new(
                key(queue, GROUPS),
                Storage::Nested(groups),
                &[State::Blocked],
            ),
            Location::new(
                key(queue, AGGREGATIONS),
                Storage::Nested(aggregations),
                &[State::Active],
            ),
            set("completed", &[State::Done]),
            set(ARCHIVED, &[State::Dead]),
        ]
    }
}
