//! The keys of kombu, and of Celery's result backend. A queue is a list under its bare name.

use super::Celery;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Location, Storage};

pub(super) const BINDING: &str = "_kombu.binding.";
/// Unless the application has changed it, this joins the parts of a binding, and a queue's name to a priority.
pub(super) const SEPARATOR: &str = "\x06\x16";
/// The key of a result is this, followed by the id of its task.
pub(super) const RESULT: &str = "celery-task-meta-";
pub(super) const UNACKED_INDEX: &str = "unacked_index";
pub(super) const UNACKED: &str = "unacked";

/// kombu clamps a priority to one digit, whatever its `priority_steps`. The list for 0 has no suffix.
const PRIORITIES: std::ops::RangeInclusive<u8> = 1..=9;

pub(super) fn binding(base: &Name, exchange: &Name) -> Name {
    base.with_suffix(BINDING).with_suffix(exchange)
}

/// The queue whose priority list has this name, if it is one.
pub(super) fn without_priority(list: &Name, separator: &Name) -> Option<Name> {
    PRIORITIES
        .into_iter()
        .find_map(|step| list.without_suffix(separator.with_suffix(step.to_string())))
}

/// The installation whose results this pattern stands for.
pub(super) fn of_results(pattern: &Name) -> Option<QueueId> {
    let base = pattern.without_suffix("*")?.without_suffix(RESULT)?;
    Some(QueueId::new(base, ""))
}

/// A worker fetches a task with a countdown at once, and holds it like one that it runs.
pub(super) fn locations_with(queue: &QueueId, separator: &Name) -> Vec<Location> {
    let (key, mut locations) = (queue.base.with_suffix(&queue.name), Vec::new());
    let priorities =
        PRIORITIES.map(|step| key.with_suffix(separator).with_suffix(step.to_string()));
    for key in [key.clone()].into_iter().chain(priorities) {
        let list = Location::new(key, Storage::Whole(ContainerKind::List), &[State::Waiting]);
        locations.push(list.oldest_on_the_right());
    }
    let shared = |word: &str, storage, states| {
        Location::new(queue.base.with_suffix(word), storage, states).shared()
    };
    locations.push(shared(
        UNACKED,
        Storage::HashValues,
        &[State::Active, State::Retrying, State::Scheduled],
    ));
    locations.push(shared(
        &format!("{RESULT}*"),
        Storage::Pattern,
        &[State::Done, State::Dead],
    ));
    locations
}

/// Whether an exchange carries Celery's own commands and events, and no tasks.
pub(super) fn is_for_control(exchange: &Name) -> bool {
    exchange.without_suffix("pidbox").is_some() || *exchange == "celeryev".into()
}

impl Keys for Celery {
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        match kind {
            "set" => {
                let (base, exchange) = key.split_once(BINDING)?;
                (!is_for_control(&exchange)).then(|| KeyMatch::new(base, Reach::AllQueues, key))
            }
            "string" => {
                let (base, _) = key.split_once(RESULT)?;
                let pattern = base.with_suffix(RESULT).with_suffix("*");
                Some(KeyMatch::new(base, Reach::AllQueues, &pattern))
            }
            "list" => {
                let name = key
                    .split_once(SEPARATOR)
                    .map_or(key.clone(), |(name, _)| name);
                let proof = binding(&Name::default(), &name);
                Some(KeyMatch {
                    is_guess: true,
                    ..KeyMatch::new(Name::default(), Reach::Queue(name), &proof)
                })
            }
            "zset" if key.split_once("_kombu.").is_some() => {
                Some(KeyMatch::new(Name::default(), Reach::Nothing, key))
            }
            "zset" => {
                let base = key.without_suffix(UNACKED_INDEX)?;
                Some(KeyMatch::new(base, Reach::AllQueues, key))
            }
            _ => None,
        }
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        of_results(key.key)
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        locations_with(queue, &SEPARATOR.into())
    }

    fn signs(&self, queue: &QueueId) -> Vec<Name> {
        vec![binding(&queue.base, &queue.name)]
    }
}
