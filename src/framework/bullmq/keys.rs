//! The keys of BullMQ and of Bull, which are like `PREFIX:QUEUE:wait` and `PREFIX:QUEUE:ID`.

use crate::framework::names::among;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Location, Storage};

pub(in crate::framework) const DEFAULT_PREFIX: &str = "bull:";
pub(in crate::framework) const WAIT: &str = "wait";
pub(in crate::framework) const PAUSED: &str = "paused";
pub(in crate::framework) const ACTIVE: &str = "active";
pub(in crate::framework) const DELAYED: &str = "delayed";
pub(in crate::framework) const COMPLETED: &str = "completed";
pub(in crate::framework) const FAILED: &str = "failed";
pub(in crate::framework) const META: &str = "meta";
pub(in crate::framework) const EVENTS: &str = "events";
pub(in crate::framework) const COUNTER: &str = "id";
pub(in crate::framework) const DEDUPLICATION: &str = "de:";
pub(in crate::framework) const STALLED_CHECK: &str = "stalled-check";
/// Bull marks a pause with this key, and announces each new job on this channel.
pub(in crate::framework) const BULL_PAUSE: &str = "meta-paused";
pub(in crate::framework) const BULL_CHANNEL: &str = "waiting@null";

/// Bull keeps the priorities of waiting jobs, and the jobs that a rate limit holds back, in these.
pub(in crate::framework) const BULL_PRIORITIES: &str = "priority";
pub(in crate::framework) const BULL_LIMITED: &str = "limiter:index";
pub(super) const PRIORITIZED: &str = "prioritized";
pub(super) const PRIORITY_COUNTER: &str = "pc";
pub(super) const MARKER: &str = "marker";
/// `requeue.lua` knows these keys by the same words.
pub(super) const FOR_REQUEUE: [&str; 8] = [
    META,
    EVENTS,
    WAIT,
    PAUSED,
    ACTIVE,
    MARKER,
    PRIORITIZED,
    PRIORITY_COUNTER,
];

// These follow the key of a job.
pub(super) const LOCK: &str = ":lock";
pub(super) const LOGS: &str = ":logs";
/// A flow's parent has a key for its children in each state. The first two are of unfinished ones.
pub(super) const CHILDREN: [&str; 4] = [":dependencies", ":unsuccessful", ":processed", ":failed"];

pub(super) const LISTS: &str = "wait active paused";
const SORTED_SETS: &str =
    "failed completed delayed prioritized priority waiting-children marker repeat";

/// `word` is one of the above, or the id of a job.
pub(in crate::framework) fn key(queue: &QueueId, word: impl AsRef<[u8]>) -> Name {
    let (base, name) = (queue.base.as_bytes(), queue.name.as_bytes());
    [base, name, b":", word.as_ref()].concat().into()
}

pub(in crate::framework) enum Variant {
    BullMq,
    Bull,
}

impl Keys for Variant {
    /// The proof is what all the keys of the queue start with.
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        let parent = |prefix: &Name| Some(prefix.without_suffix(":")?.split_last().0);
        let (prefix, last) = key.split_last();
        let (prefix, is_own) = match (kind, last.to_string().as_str()) {
            ("list", name) if among(name, LISTS) => (prefix, true),
            ("zset", name) if among(name, SORTED_SETS) => (prefix, true),
            ("stream", EVENTS) => (prefix, true),
            ("list", "logs") | ("zset", "unsuccessful") => (parent(&prefix)?, false),
            ("list", "data") => (parent(&prefix)?.without_suffix("metrics:")?, false),
            _ => return None,
        };
        let (base, name) = prefix.without_suffix(":")?.split_last();
        let reach = if is_own {
            Reach::Queue(name)
        } else {
            Reach::Nothing
        };
        (!base.is_empty()).then(|| KeyMatch::new(base, reach, &prefix))
    }

    /// Both the prefix and the ids may hold colons, so only the queue's name is split off.
    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let (base, name) = key
            .of_kind(ContainerKind::SortedSet)?
            .without_suffix(":failed")?
            .split_last();
        Some(QueueId { base, name })
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let ids = |word, kind, states| Location::new(key(queue, word), Storage::Ids(kind), states);
        let set = |word, states| ids(word, ContainerKind::SortedSet, states);
        let list = |word, states| ids(word, ContainerKind::List, states).oldest_on_the_right();
        let mut locations = vec![
            list(WAIT, &[State::Waiting]),
            list(PAUSED, &[State::Waiting]),
            set(PRIORITIZED, &[State::Waiting]),
            list(ACTIVE, &[State::Active]),
            set(DELAYED, State::DELAYED),
            set("waiting-children", &[State::Blocked]),
            set(COMPLETED, &[State::Done]),
            set(FAILED, &[State::Dead]),
        ];
        if matches!(self, Self::Bull) {
            locations.retain(|it| !it.holds(State::Blocked) && it.key != key(queue, PRIORITIZED));
        }
        locations
    }

    fn signs(&self, queue: &QueueId) -> Vec<Name> {
        vec![key(queue, META), key(queue, COUNTER)]
    }
}
