//! The keys in which a queue keeps its jobs, and how to read each of them.

use std::collections::VecDeque;

use super::sweep::Sweep;
use super::{Extent, Scanner, Span, container, parts};
use crate::model::{ContainerKind, End, KeyType, Name, State, StreamId};
use crate::store::{Reader, Result, Unfinished, query};

/// How a location holds its jobs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Each entry is a whole job.
    Whole(ContainerKind),
    /// Each entry is the id of a job that other keys hold.
    Ids(ContainerKind),
    /// A sorted set of whole jobs that hold their ids as plain text, so that the server can search it.
    Searchable,
    /// A sorted set of times. Each has a list of jobs, whose key is this prefix and that time.
    Timetable(Name),
    /// The entries of a stream that some consumer group has not finished.
    Unfinished,
    /// A hash of whole jobs, by their ids.
    HashValues,
    /// The key is only a guess, and may have any type.
    Unknown,
}

/// A key in which a queue keeps jobs. It need not exist, and may serve several queues or states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub key: Name,
    pub storage: Storage,
    pub states: &'static [State],
    pub oldest: End,
}

impl Location {
    pub(crate) fn new(key: Name, storage: Storage, states: &'static [State]) -> Self {
        Self {
            key,
            storage,
            states,
            oldest: End::Left,
        }
    }

    /// For a list that is written with `LPUSH`.
    pub(crate) fn oldest_on_the_right(self) -> Self {
        Self {
            oldest: End::Right,
            ..self
        }
    }

    pub(crate) fn holds(&self, state: State) -> bool {
        self.states.contains(&state)
    }

    /// The kind of its key, unless that is a hash or unknown.
    pub(crate) fn kind(&self) -> Option<ContainerKind> {
        match self.storage {
            Storage::Whole(kind) | Storage::Ids(kind) => Some(kind),
            Storage::Searchable | Storage::Timetable(_) => Some(ContainerKind::SortedSet),
            Storage::Unfinished => Some(ContainerKind::Stream),
            Storage::HashValues | Storage::Unknown => None,
        }
    }

    /// What the key holds now. A missing key is empty, and so is a guess that is no queue.
    pub(crate) fn extent(&self, reader: &Reader) -> Result<Extent> {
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
            KeyType::Other(_) if self.storage == Storage::HashValues => {
                extent.length = reader.ask(parts::hash_length(&self.key)).unwrap_or(0);
            }
            KeyType::Other(_) | KeyType::Missing => {}
        }
        Ok(extent)
    }

    /// Reads the jobs of this extent. A storage that can't keep to the span reads more.
    pub(crate) fn scanner(&self, extent: Extent, span: Span) -> Scanner {
        let key = &self.key;
        let sweep = match &self.storage {
            Storage::HashValues => Sweep::of_hash(key),
            Storage::Timetable(prefix) => {
                timetable(Scanner::new(key, extent, Span::All), prefix.clone())
            }
            Storage::Unfinished => {
                let after = match span {
                    Span::After(earlier) => earlier.end,
                    _ => StreamId::MIN,
                };
                let mut walk = Unfinished::after(key, after, extent);
                Sweep::new(move |reader, _| Ok(walk.next_page(reader)?.map(|(page, _)| page)))
            }
            _ => return Scanner::new(key, extent, span),
        };
        Scanner::sweeping(key, extent.length, sweep)
    }
}

/// Reads the list of each time in turn.
fn timetable(mut times: Scanner, prefix: Name) -> Sweep {
    let (mut keys, mut list) = (VecDeque::new(), None::<Scanner>);
    Sweep::new(move |reader, _| {
        if let Some(scanner) = &mut list
            && let Some(page) = scanner.page_unless_stopped(reader)?
        {
            return Ok(Some(page));
        }
        if keys.is_empty() {
            for time in times.next_page(reader)? {
                keys.push_back(prefix.with_suffix(time.body.stored()));
            }
        }
        let Some(key) = keys.pop_front() else {
            return Ok(None);
        };
        let extent = Extent::read(reader, &key, ContainerKind::List)?;
        list = Some(Scanner::new(&key, extent, Span::All));
        Ok(Some(Vec::new()))
    })
}
