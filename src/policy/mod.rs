//! The policy file: plans, queues with their groups, and dead-letter queues.

mod parse;
mod settings;
mod thresholds;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(crate) use settings::{Delivery, Key, Settings, Value};
pub(crate) use thresholds::{Levels, Overrides, Thresholds};

use crate::format::Mapping;
use crate::model::Name;
use crate::words::CommandLine;

/// The default is the empty policy, which declares nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Policy {
    pub path: Option<PathBuf>,
    pub queues: BTreeMap<Name, Queue>,
    pub dead_letters: BTreeMap<Name, Declared>,
}

/// A queue, group or DLQ, with what it inherits filled in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    pub settings: Settings,
    /// References to what the file does not declare. They stop this queue, and no other.
    pub broken: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub declared: Declared,
    pub groups: BTreeMap<Name, Settings>,
}

impl Queue {
    pub(crate) fn settings_for(&self, group: &Name) -> &Settings {
        self.groups.get(group).unwrap_or(&self.declared.settings)
    }

    /// The queue's own settings, then each group's.
    fn all_settings(&self) -> impl Iterator<Item = &Settings> {
        [&self.declared.settings].into_iter().chain(self.groups.values())
    }

    /// Every key that its entries may be dead-lettered or expired into.
    pub(crate) fn dead_letter_targets(&self) -> BTreeSet<&Name> {
        let targets = |settings| [Key::DeadLetter, Key::Expiry].map(|key| Settings::name(settings, key));
        self.all_settings().flat_map(targets).flatten().collect()
    }

    /// Each `retry_to` stream, with the group that it serves.
    pub(crate) fn retry_streams(&self) -> impl Iterator<Item = (&Name, &Name)> {
        self.groups.iter().filter_map(|(group, settings)| Some((settings.name(Key::RetryTo)?, group)))
    }
}

impl Policy {
    pub(crate) fn is_empty(&self) -> bool {
        self.queues.is_empty() && self.dead_letters.is_empty()
    }

    /// The flag that loads this policy again.
    pub(crate) fn flags(&self) -> CommandLine {
        self.path.iter().fold(CommandLine::default(), |line, path| {
            line.flag("--config", path.as_os_str().as_encoded_bytes())
        })
    }

    /// The queue and group that `key` is the retry stream of.
    pub(crate) fn retried_by(&self, key: &Name) -> Option<(&Name, &Name)> {
        self.queues
            .iter()
            .find_map(|(name, queue)| Some((name, queue.retry_streams().find(|(retry, _)| *retry == key)?.1)))
    }

    /// The settings in force for a group of a queue or of a retry stream.
    pub(crate) fn settings_for(&self, key: &Name, group: &Name) -> Option<&Settings> {
        let (key, group) = self.retried_by(key).unwrap_or((key, group));
        self.queues.get(key).map(|queue| queue.settings_for(group))
    }

    /// The `fields` of a DLQ, over those of the queues that dead-letter into it.
    pub(crate) fn mapping_for(&self, dlq: &Name) -> Mapping {
        let queues = self
            .queues
            .values()
            .map(|queue| &queue.declared.settings)
            .filter(|settings| settings.name(Key::DeadLetter) == Some(dlq));
        queues
            .chain(self.dead_letters.get(dlq).map(|dlq| &dlq.settings))
            .filter_map(Settings::mapping)
            .cloned()
            .collect()
    }
}
