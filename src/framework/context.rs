//! What is known of the queue that an entry sits in.

use std::sync::Arc;

use super::home_made::{Neighbours, Vocabulary};
use super::{Framework, Mapping, Queue, QueueId, View};
use crate::model::{End, Job, Name, Part, Purpose};
use crate::store::parts::Parts;
use crate::store::{Location, Remembered};

/// How to read a DLQ's entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// The framework to read every entry as, instead of detecting it.
    pub format: Option<&'static str>,
    pub mapping: Mapping,
    pub must_exist: bool,
    /// The oldest end of a list or a sorted set, instead of what its entries' times show.
    pub oldest: Option<End>,
}

/// What is known of the queue that an entry sits in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub key: Name,
    /// See [`Reading::format`].
    pub forced: Option<&'static str>,
    pub view: View,
    /// The job framework that the whole DLQ belongs to.
    pub claimed: Option<&'static Framework>,
    /// Which of that framework's queues it belongs to.
    pub queue: QueueId,
    pub mapping: Mapping,
    /// The source and the handler that the DLQ belongs to, where the keys around it say so.
    pub owner: Option<(String, String)>,
    pub vocabulary: Vocabulary,
    /// The other queues on the server. They are looked for at most once, and only if needed.
    pub neighbours: Arc<Remembered<Neighbours>>,
    /// See [`Source::wake_list`].
    pub wake_list: Option<Name>,
}

impl Context {
    pub(crate) fn of_key(key: &Name) -> Self {
        Self {
            key: key.clone(),
            ..Self::default()
        }
    }

    pub(super) fn reading(key: &Name, reading: &Reading) -> Self {
        Self {
            forced: reading.format,
            mapping: reading.mapping.clone(),
            ..Self::of_key(key)
        }
    }

    /// For reading all that one of a queue's locations holds.
    pub(crate) fn of_location(queue: &Queue, location: &Location) -> Self {
        Self {
            view: View {
                live: Some(location.clone()),
                ..View::default()
            },
            claimed: queue.framework.filter(|it| it.queues.is_some()),
            queue: queue.id.clone(),
            ..Self::of_key(&location.key)
        }
    }

    /// The same, but guessing at names as release 0.1 did.
    pub(crate) fn of_first_release(&self) -> Self {
        Self {
            vocabulary: Vocabulary::FirstRelease,
            ..self.clone()
        }
    }
    /// The one format that every entry must be in, if there is one.
    pub(super) fn format(&self) -> Option<&'static str> {
        self.forced.or(self.claimed.map(|framework| framework.name))
    }

    pub(super) fn is_claimed_by(&self, framework: &Framework) -> bool {
        self.claimed
            .is_some_and(|owner| owner.name == framework.name)
    }

    /// The other keys of a job, given the parts that have been read so far.
    pub(crate) fn parts_of(&self, job: &Job) -> Vec<Part> {
        self.claimed
            .map_or(Vec::new(), |framework| framework.records.parts(self, job))
    }

    /// How those keys are read for this purpose.
    pub(crate) fn parts(&self, purpose: Purpose) -> Parts {
        let context = self.clone();
        Parts {
            layout: Box::new(move |job| context.parts_of(job)),
            purpose,
        }
    }
}
