//! Dramatiq's keys, which are like `dramatiq:QUEUE`. A queue's name holds no colon.

use super::Dramatiq;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Holder, Location, Nest, Storage};

pub(super) const DEFAULT_BASE: &str = "dramatiq:";
pub(super) const HEARTBEATS: &str = "__heartbeats__";
const ACKS: &str = "__acks__.";

// These follow the name of a queue.
pub(super) const DELAYED: &str = ".DQ";
pub(super) const DEAD: &str = ".XQ";
/// Each key of ids has a hash of their bodies, whose name ends in this.
pub(super) const BODIES: &str = ".msgs";

pub(super) fn key(queue: &QueueId, ending: &str) -> Name {
    queue.base.with_suffix(&queue.name).with_suffix(ending)
}

/// The set of the ids that a process has fetched.
pub(super) fn acks(queue: &QueueId, process: &[u8]) -> Name {
    queue
        .base
        .with_suffix([ACKS.as_bytes(), process, b".", queue.name.as_bytes()].concat())
}

impl Keys for Dramatiq {
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        let (base, last) = key.split_last();
        let queue = |name: Name| Reach::Queue(name.without_suffix(DELAYED).unwrap_or(name));
        let (reach, proof) = match kind {
            _ if base.is_empty() => return None,
            "list" => (queue(last), key.with_suffix(BODIES)),
            "zset" if last == HEARTBEATS.into() => (Reach::Nothing, key.clone()),
            "zset" => (queue(last.without_suffix(DEAD)?), key.with_suffix(BODIES)),
            "set" => (
                queue(last.without_prefix(ACKS)?.split_once(".")?.1),
                key.clone(),
            ),
            _ => return None,
        };
        Some(KeyMatch {
            is_guess: kind == "list" && base != DEFAULT_BASE.into(),
            ..KeyMatch::new(base, reach, &proof)
        })
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let (base, name) = key
            .of_kind(ContainerKind::SortedSet)?
            .without_suffix(DEAD)?
            .split_last();
        Some(QueueId { base, name })
    }

    /// A body stays in its hash until it is acked, so a message is done once it is in none of the three.
    /// Workers take delayed messages into their memory at once, and then only that hash shows them.
    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let ids =
            |ending, kind, states| Location::new(key(queue, ending), Storage::Ids(kind), states);
        let hash = |ending, storage, states| {
            Location::new(key(queue, ending).with_suffix(BODIES), storage, states)
        };
        let acks = Nest {
            index: Holder::SortedSet,
            prefix: queue.base.with_suffix(ACKS),
            suffix: Name::from(".").with_suffix(&queue.name),
            each: Holder::Set,
        };
        vec![
            ids("", ContainerKind::List, &[State::Waiting]),
            Location::new(
                queue.base.with_suffix(HEARTBEATS),
                Storage::Nested(acks),
                &[State::Active],
            ),
            hash("", Storage::Bodies, &[State::Waiting, State::Active]),
            hash(DELAYED, Storage::HashValues, State::DELAYED),
            ids(DEAD, ContainerKind::SortedSet, &[State::Dead]),
            hash(DEAD, Storage::Bodies, &[State::Dead]),
        ]
    }
}
