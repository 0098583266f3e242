//! The policy file: plans, queues with their groups, and dead-letter queues.
//!
//! `parse` reads the settings as they are written, and resolves them once into the types here.

mod delivery;
mod edit;
mod parse;
mod settings;
#[cfg(test)]
mod tests;
mod thresholds;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(crate) use delivery::Delivery;
pub(crate) use edit::{Change, Edit, Target};
pub(crate) use settings::{Setting, Settings};
pub(crate) use thresholds::{Levels, Overrides, Thresholds};
pub(crate) use values::Value;

use crate::framework::{Mapping, Reading};
use crate::model::{End, Error, Name, Reshape};

/// The policy file that is used if it exists and no other is named.
pub(crate) const IMPLICIT_FILE: &str = "./redlq.toml";

/// The default is the empty policy, which declares nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Policy {
    pub path: Option<PathBuf>,
    /// The stream in which the whole team's runs are recorded.
    pub journal: Option<Name>,
    pub queues: BTreeMap<Name, QueuePolicy>,
    pub dead_letters: BTreeMap<Name, DlqPolicy>,
    /// For each retry stream, the queue and the group that it serves.
    retried: BTreeMap<Name, (Name, Name)>,
    /// For each key that a queue dead-letters into, those queues.
    feeders: BTreeMap<Name, Vec<Name>>,
}

/// What holds for one consumer group. Times are milliseconds, here and below.
#[derive(Clone, Debug)]
pub(crate) struct GroupPolicy {
    pub delivery: Delivery,
    pub retry_to: Option<Name>,
    pub dead_letter: Option<Name>,
    pub thresholds: Overrides,
    /// The same as it was written, for showing.
    pub settings: Settings,
}

#[derive(Clone, Debug)]
pub(crate) struct QueuePolicy {
    pub ttl: Option<i64>,
    pub expiry: Option<Name>,
    pub keep_finished: Option<i64>,
    fields: Mapping,
    /// What holds for a group that has no table of its own.
    pub defaults: GroupPolicy,
    pub groups: BTreeMap<Name, GroupPolicy>,
    /// References to what the file does not declare. They stop this queue, and no other.
    pub broken: Vec<Error>,
}

#[derive(Clone, Debug)]
pub(crate) struct DlqPolicy {
    pub ttl: Option<i64>,
    pub max_len: Option<u64>,
    pub archive: Option<PathBuf>,
    pub drop_unread: bool,
    pub to: Option<Name>,
    pub reshape: Reshape,
    oldest: Option<End>,
    pub push: Option<End>,
    fields: Mapping,
    thresholds: Overrides,
    pub settings: Settings,
    pub broken: Vec<Error>,
}

impl DlqPolicy {
    pub(crate) fn has_limits(&self) -> bool {
        self.ttl.is_some() || self.max_len.is_some()
    }
}

impl QueuePolicy {
    pub(crate) fn group(&self, name: &Name) -> &GroupPolicy {
        self.groups.get(name).unwrap_or(&self.defaults)
    }

    /// Every key that its entries may be dead-lettered or expired into.
    pub(crate) fn dead_letter_targets(&self) -> BTreeSet<&Name> {
        let groups = self.groups.values().chain([&self.defaults]);
        groups
            .filter_map(|group| group.dead_letter.as_ref())
            .chain(&self.expiry)
            .collect()
    }

    pub(crate) fn retry_streams(&self) -> impl Iterator<Item = &Name> {
        self.groups
            .values()
            .filter_map(|group| group.retry_to.as_ref())
    }
}

impl Policy {
    pub(crate) fn is_empty(&self) -> bool {
        self.queues.is_empty() && self.dead_letters.is_empty()
    }

    /// The queue and group that `key` is the retry stream of.
    pub(crate) fn retried_by(&self, key: &Name) -> Option<(&Name, &Name)> {
        self.retried.get(key).map(|(queue, group)| (queue, group))
    }

    /// The policy of a queue, or of the queue that a retry stream serves.
    pub(crate) fn queue(&self, key: &Name) -> Option<&QueuePolicy> {
        self.queues
            .get(self.retried_by(key).map_or(key, |(queue, _)| queue))
    }

    /// What is in force for a group of a queue or of a retry stream.
    pub(crate) fn group(&self, key: &Name, group: &Name) -> Option<&GroupPolicy> {
        Some(
            self.queue(key)?
                .group(self.retried_by(key).map_or(group, |(_, served)| served)),
        )
    }

    /// Whether the file names the group, or has it read a retry stream.
    pub(crate) fn declares_group(&self, key: &Name, group: &Name) -> bool {
        self.retried.contains_key(key)
            || self
                .queues
                .get(key)
                .is_some_and(|queue| queue.groups.contains_key(group))
    }

    pub(crate) fn retry_to(&self, key: &Name, group: &Name) -> Option<&Name> {
        self.group(key, group)?.retry_to.as_ref()
    }

    /// The queues whose entries may be dead-lettered or expired into this DLQ.
    pub(crate) fn users_of<'a>(&'a self, dlq: &'a Name) -> impl Iterator<Item = &'a Name> {
        let queues = self.queues.iter();
        queues
            .filter(move |(_, queue)| queue.dead_letter_targets().contains(dlq))
            .map(|(key, _)| key)
    }

    fn feeders_of(&self, dlq: &Name) -> impl Iterator<Item = &QueuePolicy> {
        self.feeders
            .get(dlq)
            .into_iter()
            .flatten()
            .filter_map(|queue| self.queues.get(queue))
    }

    /// How to read a DLQ. What was `asked` wins over the DLQ's `fields`, and those over its queues'.
    pub(crate) fn reading(&self, dlq: &Name, asked: &Reading) -> Reading {
        let mut mappings: Vec<_> = self.feeders_of(dlq).map(|queue| &queue.fields).collect();
        mappings.extend(self.dead_letters.get(dlq).map(|dlq| &dlq.fields));
        mappings.push(&asked.mapping);
        Reading {
            mapping: mappings.into_iter().cloned().collect(),
            oldest: asked.oldest.or_else(|| self.dead_letters.get(dlq)?.oldest),
            ..*asked
        }
    }

    /// The thresholds for a key as a whole. A DLQ's own win over those of a queue that feeds it.
    pub(crate) fn thresholds(&self, key: &Name, asked: &Overrides) -> Thresholds {
        let own = self
            .dead_letters
            .get(key)
            .map(|dlq| dlq.thresholds)
            .unwrap_or_default();
        let queue = self.queues.get(key).or_else(|| self.feeders_of(key).next());
        Thresholds::new(&asked.or(&own), queue.map(|queue| &queue.defaults))
    }
}
