//! The keys in which a queue keeps its jobs, and how to read each of them.

use super::sweep::{Holder, Sweep};
use super::{Extent, Scanner, Span, container, parts};
use crate::model::{ContainerKind, End, KeyType, Name, State, StreamId};
use crate::store::{Reader, Result, query};

/// How a location holds its jobs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Each entry is a whole job.
    Whole(ContainerKind),
    /// Each entry is the id of a job that other keys hold.
    Ids(ContainerKind),
    /// A sorted set of whole jobs that hold their ids as plain text, so that the server can search it.
    Searchable,
    /// The key lists other keys, which hold the jobs.
    Nested(Nest),
    /// The entries of a stream that some consumer group has not finished.
    Unfinished,
    /// A hash of whole jobs, by their ids.
    HashValues,
    /// The same, for ids that other locations hold. It is read only to find a job by its contents.
    Bodies,
    /// The entries of a stream that are in the location's one state. An entry that one group holds
    /// and another has not read is active and waiting at once, unless it is `exclusive`.
    Entries { exclusive: bool },
    /// The key is a prefix and a star, which stands for the id of each record. Only a scan can find those.
    Pattern,
    /// The key is only a guess, and may have any type.
    Unknown,
}

/// Each member of the `index` names a key, by standing between the prefix and the suffix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Nest {
    pub index: Holder,
    pub prefix: Name,
    pub suffix: Name,
    pub each: Holder,
}

impl Nest {
    pub(super) fn key(&self, member: &[u8]) -> Name {
        self.prefix.with_suffix(member).with_suffix(&self.suffix)
    }
}

/// A key in which a queue keeps jobs. It need not exist, and may serve several queues or states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub key: Name,
    pub storage: Storage,
    pub states: &'static [State],
    pub oldest: End,
    /// It holds the jobs of other queues too.
    pub is_shared: bool,
}

impl Location {
    pub(crate) fn new(key: Name, storage: Storage, states: &'static [State]) -> Self {
        Self {
            key,
            storage,
            states,
            oldest: End::Left,
            is_shared: false,
        }
    }

    /// For a list that is written with `LPUSH`, and a sorted set whose scores fall with time.
    pub(crate) fn oldest_on_the_right(self) -> Self {
        Self {
            oldest: End::Right,
            ..self
        }
    }

    pub(crate) fn shared(self) -> Self {
        Self {
            is_shared: true,
            ..self
        }
    }

    pub(crate) fn holds(&self, state: State) -> bool {
        self.states.contains(&state)
    }

    /// The kind of its key, if that holds the jobs or their ids as a container does.
    pub(crate) fn kind(&self) -> Option<ContainerKind> {
        match self.storage {
            Storage::Whole(kind) | Storage::Ids(kind) => Some(kind),
            Storage::Searchable => Some(ContainerKind::SortedSet),
            Storage::Unfinished | Storage::Entries { .. } => Some(ContainerKind::Stream),
            _ => None,
        }
    }

    pub(crate) fn holds_records(&self) -> bool {
        self.storage == Storage::Pattern
    }

    /// Whether it holds only ids, which say nothing of a job's contents.
    pub(crate) fn holds_ids(&self) -> bool {
        match &self.storage {
            Storage::Nested(nest) => matches!(nest.each, Holder::Set | Holder::SortedSet),
            storage => matches!(storage, Storage::Ids(_) | Storage::Pattern),
        }
    }

    /// What the key holds now. A missing key is empty, and so is a guess that is no queue.
    pub(crate) fn extent(&self, reader: &Reader) -> Result<Extent> {
        if self.holds_records() {
            return Ok(Extent::empty(ContainerKind::SortedSet));
        }
        let found = match self.kind() {
            Some(kind) => KeyType::Queue(kind),
            None => reader.ask(query::key_type(&self.key))?,
        };
        let mut extent = Extent::empty(ContainerKind::List);
        match found {
            KeyType::Queue(kind) => {
                extent = container(kind).extent(reader, &self.key, self.oldest)?
            }
            // The length of a hash only guides the size of its pages.
            KeyType::Other(_) if matches!(self.storage, Storage::HashValues | Storage::Bodies) => {
                extent.length = reader.ask(parts::hash_length(&self.key)).unwrap_or(0);
            }
            KeyType::Other(_) | KeyType::Missing => {}
        }
        Ok(extent)
    }

    /// The lists that it names, each as a location of its own, or else itself alone.
    pub(crate) fn unnested(self, reader: &Reader) -> Result<Vec<Self>> {
        let Storage::Nested(
            nest @ Nest {
                index: Holder::SortedSet,
                each: Holder::List,
                ..
            },
        ) = &self.storage
        else {
            return Ok(vec![self]);
        };
        let (extent, mut lists) = (
            Extent::read(reader, &self.key, ContainerKind::SortedSet)?,
            Vec::new(),
        );
        Scanner::new(&self.key, extent, Span::All).each(reader, |member| {
            lists.push(Self {
                key: nest.key(member.body.element()),
                storage: Storage::Whole(ContainerKind::List),
                ..self.clone()
            });
        })?;
        Ok(lists)
    }

    /// Reads the jobs of this extent. A storage that can't keep to the span reads more.
    pub(crate) fn scanner(&self, extent: Extent, span: Span) -> Scanner {
        let key = &self.key;
        let sweep = match &self.storage {
            Storage::HashValues | Storage::Bodies => Sweep::of_hash(key),
            Storage::Nested(nest) => Sweep::of_nest(key, nest.clone()),
            Storage::Pattern => Sweep::of_pattern(key),
            Storage::Entries { exclusive } => {
                Sweep::of_state(key, extent, self.states[0], *exclusive)
            }
            Storage::Unfinished => match span {
                Span::After(earlier) => Sweep::of_unfinished(key, earlier.end, extent),
                _ => Sweep::of_unfinished(key, StreamId::MIN, extent),
            },
            _ => return Scanner::new(key, extent, span),
        };
        Scanner::sweeping(key, extent.length, sweep)
    }
}
