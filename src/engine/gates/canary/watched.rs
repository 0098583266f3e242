//! One location in which the messages that were sent ahead may turn up.

use std::collections::{BTreeSet, HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::clock::Look;
use super::probes::{Match, Probes};
use crate::limits;
use crate::model::{Body, ContainerKind, Entry, Fault, Result, State, StreamId};
use crate::store::{self, Extent, Location, Reader, Span, Storage, sorted_set};

/// A key with more entries than this is read through only once, at the end of the watch.
const SMALL: u64 = 1_000;
/// Each job that the server searches for costs it a pass over the key.
const SEARCHED_BY_SERVER: usize = 20;

pub(super) struct Watched {
    pub location: Location,
    /// What it held before anything was sent, less what we took from it.
    before: Extent,
    /// How often a DLQ held each element, by hash. Position can't tell a return from an older dead
    /// letter of the same message, since other clients shift a list. Past the limit, an older one
    /// passes for a return, which is the safe mistake.
    older: HashMap<u64, u32>,
}

/// A stream entry needs no hash, since its id says whether it is new.
fn hash(entry: &Entry) -> Option<u64> {
    entry
        .stream_id()
        .is_none()
        .then(|| xxh3_64(entry.body.stored()))
}

impl Watched {
    pub(super) fn start(reader: &Reader, location: Location) -> Result<Self> {
        let (before, mut older) = (location.extent(reader)?, HashMap::new());
        if location.holds(State::Dead) && before.kind != ContainerKind::Stream {
            location.scanner(before, Span::All).each(reader, |entry| {
                if older.len() < limits::DISTINCT_MESSAGES
                    && let Some(hash) = hash(entry)
                {
                    let held: &mut u32 = older.entry(hash).or_default();
                    *held = held.saturating_add(1);
                }
            })?;
        }
        Ok(Self {
            location,
            before,
            older,
        })
    }

    /// Notes that we took the entry from this DLQ.
    pub(super) fn took(&mut self, entry: &Entry) {
        self.before.length = self.before.length.saturating_sub(1);
        if let Some(held) = hash(entry).and_then(|hash| self.older.get_mut(&hash)) {
            *held = held.saturating_sub(1);
        }
    }

    /// How many of the messages it holds now, and how many more it may hold. The entries with the
    /// ids that we were given are left out, since their groups say how those stand.
    pub(super) fn count(
        &self,
        reader: &Reader,
        probes: &Probes,
        look: Look,
        own_ids: Option<&BTreeSet<StreamId>>,
    ) -> Result<(u64, u64)> {
        let Location { storage, .. } = &self.location;
        let now = self.location.extent(reader)?;
        let among = |span| {
            let (mut scanner, mut tally) = (self.location.scanner(now, span), Tally::default());
            scanner.each(reader, |entry| {
                if !own_ids
                    .zip(entry.stream_id())
                    .is_some_and(|(own, id)| own.contains(&id))
                {
                    tally.add(self, probes, entry);
                }
            })?;
            Ok((tally.same, tally.perhaps))
        };
        let is_dead_list = self.location.holds(State::Dead)
            && now.kind == ContainerKind::List
            && *storage != Storage::Bodies;
        if now.kind == ContainerKind::Stream {
            return among(Span::After(self.before));
        }
        if look != Look::Thorough && is_dead_list {
            // Each end is read as far as the list has grown. That misses an arrival if another
            // client takes an element too, but can be asked often.
            let growth = now.length.saturating_sub(self.before.length);
            return Ok(among(Span::After(self.before))?.max(among(Span::Oldest(growth))?));
        }
        if now.length > SMALL && look != Look::Thorough {
            return Ok((0, 0));
        }
        if now.length > SMALL
            && *storage == Storage::Searchable
            && probes.marks.len() <= SEARCHED_BY_SERVER
        {
            match self.have_server_search(reader, probes) {
                Err(error) if error.fault() == Fault::Denied => {}
                found => return Ok((found?, 0)),
            }
        }
        among(Span::All)
    }

    fn have_server_search(&self, reader: &Reader, probes: &Probes) -> store::Result<u64> {
        // A scan may give a member twice.
        let (mut seen, mut tally) = (HashSet::new(), Tally::default());
        for mark in &probes.marks {
            sorted_set::each_holding(reader, &self.location.key, mark, |member| {
                if seen.insert(xxh3_64(member)) {
                    tally.add(self, probes, &Entry::loose(Body::Element(member.to_vec())));
                }
            })?;
        }
        Ok(tally.same)
    }
}

/// Counts the entries that were not there before, and are or may be our messages.
#[derive(Default)]
struct Tally {
    same: u64,
    perhaps: u64,
    /// How many of each older element have been met.
    met: HashMap<u64, u32>,
}

impl Tally {
    fn add(&mut self, watched: &Watched, probes: &Probes, entry: &Entry) {
        let count = match probes.compare(entry) {
            Match::Same => &mut self.same,
            Match::Perhaps => &mut self.perhaps,
            Match::Other => return,
        };
        let hash = hash(entry).unwrap_or_default();
        let met = self.met.entry(hash).or_default();
        *met += 1;
        *count += u64::from(*met > watched.older.get(&hash).copied().unwrap_or(0));
    }
}
