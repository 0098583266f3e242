//! A queue, and the keys in which it keeps its jobs.

use super::{FRAMEWORKS, Framework};
use crate::model::{Body, ContainerKind, DeadLetter, Name, State};
use crate::store::{self, Location, Reader, Storage, Stream};

/// All that a job framework needs in order to name the keys of one queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct QueueId {
    /// What all the keys of its installation start with.
    pub base: Name,
    pub name: Name,
}

impl QueueId {
    pub(crate) fn new(base: impl Into<Name>, name: impl Into<Name>) -> Self {
        Self {
            base: base.into(),
            name: name.into(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub framework: Option<&'static Framework>,
    /// For a queue that is one key, the name is that key.
    pub id: QueueId,
    /// Its framework names it, and keeps its jobs in keys of its own.
    pub is_of_jobs: bool,
    pub locations: Vec<Location>,
    /// Its jobs may call it by other names, so a key that queues share can't be searched for them.
    pub has_aliases: bool,
    /// A list that holds one element for each of the queue's, and on which workers wait.
    pub wake_list: Option<Name>,
    /// The queue is itself a retry stream that its framework trims. It should be given no more
    /// than this many unfinished messages.
    pub retry_backlog: Option<u64>,
    /// Why a header can't travel through the queue, if it can't.
    pub drops_headers: Option<&'static str>,
    /// The newest message in the queue, for a framework that has several encodings.
    pub newest: Option<Body>,
}

impl Queue {
    pub(crate) fn of_jobs(framework: &'static Framework, id: &QueueId) -> Self {
        Self {
            framework: Some(framework),
            id: id.clone(),
            is_of_jobs: true,
            locations: framework.keys.locations(id),
            wake_list: framework.keys.wake_list(id),
            ..Self::default()
        }
    }

    /// A queue that is one stream or list, with what all the SDKs know of it.
    pub(crate) fn at(key: &KeyInfo) -> Self {
        let mut queue = Self {
            id: QueueId::new("", key.key.clone()),
            ..Self::default()
        };
        let (storage, states): (_, &[State]) = match key.kind {
            ContainerKind::Stream => (Storage::Unfinished, &[State::Waiting, State::Active]),
            kind => (Storage::Whole(kind), &[State::Waiting]),
        };
        queue.add(key.key.clone(), storage, states);
        for framework in FRAMEWORKS {
            framework.surroundings.locate(key, &mut queue);
        }
        queue
    }

    /// The same, with what the frameworks find out on the server before `letter` is sent to it.
    pub(crate) fn surveyed(
        reader: &Reader,
        key: &KeyInfo,
        letter: &DeadLetter,
    ) -> store::Result<Self> {
        let mut queue = Self::at(key);
        for framework in FRAMEWORKS {
            framework
                .surroundings
                .survey(reader, key, letter, &mut queue)?;
        }
        Ok(queue)
    }

    pub(crate) fn add(&mut self, key: Name, storage: Storage, states: &'static [State]) {
        self.locations.push(Location::new(key, storage, states));
    }

    /// The key that workers take from.
    pub(crate) fn key(&self) -> Option<&Name> {
        Some(&self.locations.first()?.key)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Name> {
        self.locations.iter().map(|location| location.key.clone())
    }

    /// The locations whose jobs are all in this state.
    pub(crate) fn only(&self, state: State) -> impl Iterator<Item = &Location> {
        self.locations
            .iter()
            .filter(move |each| each.states == [state])
    }

    pub(crate) fn dlqs(&self) -> impl Iterator<Item = Name> {
        self.only(State::Dead).map(|location| location.key.clone())
    }
}

/// What is known of one key.
#[derive(Clone, Copy)]
pub(crate) struct KeyInfo<'a> {
    pub key: &'a Name,
    pub kind: ContainerKind,
    pub groups: &'a [Name],
    /// Some of the consumers of those groups.
    pub consumers: &'a [Name],
    /// The field names of a stream's last entry. There are none if the stream is empty.
    pub field_names: &'a [Name],
}

impl<'a> KeyInfo<'a> {
    pub(crate) fn new(key: &'a Name, kind: ContainerKind) -> Self {
        Self {
            key,
            kind,
            groups: &[],
            consumers: &[],
            field_names: &[],
        }
    }

    pub(crate) fn of_stream(stream: &'a Stream, groups: &'a [Name]) -> Self {
        Self {
            groups,
            field_names: &stream.info.field_names,
            ..Self::new(&stream.key, ContainerKind::Stream)
        }
    }

    /// The key, if it is of this kind.
    pub(super) fn of_kind(&self, kind: ContainerKind) -> Option<&'a Name> {
        (self.kind == kind).then_some(self.key)
    }
}

/// Which queues a job framework's key leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Queue(Name),
    /// The key is shared by all the queues that the framework has registered.
    AllQueues,
    /// The key is only a part of some job.
    Nothing,
}

/// What the name of a key suggests to a job framework.
#[derive(Clone, Debug)]
pub(crate) struct KeyMatch {
    /// See [`QueueId::base`].
    pub base: Name,
    pub reach: Reach,
    /// The key to look at for proof. Keys that point to the same one are confirmed together.
    pub proof: Name,
    /// Almost any name would match in this way.
    pub is_guess: bool,
}

impl KeyMatch {
    pub(super) fn new(base: Name, reach: Reach, proof: &Name) -> Self {
        Self {
            base,
            reach,
            proof: proof.clone(),
            is_guess: false,
        }
    }
}

/// Where a dead letter goes back to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub key: Name,
    /// The operator or the DLQ's own key names it. Otherwise only metadata does, which anyone can forge.
    pub is_trusted: bool,
    /// It must be a retry stream that has its handler's group.
    pub needs_retry_group: bool,
    /// The job framework's queue whose key it is. Such a key is missing whenever it is empty.
    pub job_queue: Option<QueueId>,
    /// The key is only a guess, so it is never created, and `Moves::locate` has the last word.
    /// This holds the entry's shape and the queue that it names, on which that word depends.
    pub guess: Option<(u64, Option<String>)>,
}

impl Route {
    pub(crate) fn trusted(key: Name) -> Self {
        Self {
            key,
            is_trusted: true,
            ..Self::default()
        }
    }

    pub(crate) fn untrusted(key: impl AsRef<[u8]>) -> Self {
        Self {
            key: key.as_ref().into(),
            ..Self::default()
        }
    }

    pub(super) fn job_queue(key: Name, queue: &QueueId) -> Self {
        Self {
            job_queue: Some(queue.clone()),
            ..Self::trusted(key)
        }
    }

    /// The route of a job that names its queue, whose key `Moves::locate` has yet to find.
    pub(super) fn unlocated(name: String) -> Self {
        Self {
            guess: Some((0, Some(name))),
            ..Self::default()
        }
    }
}
