//! The keys of kombu, and of Celery's result backend. A queue is a list under its bare name.

use crate::framework::QueueId;
use crate::model::{ContainerKind, State};
use crate::store::{Location, Storage};

pub(super) const BINDING: &str = "_kombu.binding.";
/// This comes between a queue's name and a priority.
pub(super) const SEPARATOR: &str = "\x06\x16";
pub(super) const UNACKED_INDEX: &str = "unacked_index";
pub(super) const UNACKED: &str = "unacked";

/// A worker fetches a task with a countdown at once, and holds it like one that it runs.
pub(super) fn locations(queue: &QueueId) -> Vec<Location> {
    let (key, mut locations) = (queue.base.with_suffix(&queue.name), Vec::new());
    let priorities = ["3", "6", "9"].map(|step| key.with_suffix(SEPARATOR).with_suffix(step));
    for key in [key].into_iter().chain(priorities) {
        let list = Location::new(key, Storage::Whole(ContainerKind::List), &[State::Waiting]);
        locations.push(list.oldest_on_the_right());
    }
    let shared = |word, storage, states| {
        Location::new(queue.base.with_suffix(word), storage, states).shared()
    };
    locations.push(shared(
        UNACKED,
        Storage::HashValues,
        &[State::Active, State::Retrying, State::Scheduled],
    ));
    locations.push(shared(
        "celery-task-meta-*",
        Storage::Pattern,
        &[State::Done, State::Dead],
    ));
    locations
}
