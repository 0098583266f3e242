//! What a scan found, kept for a series of audits. A scan costs the server far more than counting does.

use std::time::{Duration, Instant};

use crate::engine::Sink;
use crate::framework::{self, inspect::lists};
use crate::model::{ContainerKind, Error, Fault, KeyGlob, KeyType, Name};
use crate::ops::identify::{Inventory, SMALL_FAMILY, Wanted, identify};
use crate::policy::Policy;
use crate::store::{Reader, Stream, query};
use crate::time;

/// A scan serves at least this many audits.
const AUDITS: u32 = 4;
/// The pause after a scan is this many times as long as the scan, up to `LONGEST_PAUSE`.
const PAUSE_FACTOR: u32 = 500;
/// The same after a lost connection, which may have left the scan incomplete.
const PAUSE_FACTOR_IN_DOUBT: u32 = 10;
const LONGEST_PAUSE: Duration = Duration::from_secs(30 * 60);
/// How many unknown lists are looked into.
const LISTS_READ: usize = 1_000;

#[derive(Default)]
pub(crate) struct Discovery {
    pub inventory: Inventory,
    /// The lists whose contents showed them to be work queues.
    pub lists: Vec<Name>,
    last: Option<Scan>,
    /// Every stream that the scan found, though it may be missing for a while.
    streams: Vec<Name>,
}

struct Scan {
    ended: Instant,
    /// The same, in epoch milliseconds.
    ended_at: i64,
    took: Duration,
    audits: u32,
    is_in_doubt: bool,
    /// What tells the servers from the same ones after a restart or a failover, if it was needed and they said.
    run_ids: Option<Vec<String>>,
}

impl Scan {
    fn is_due(&self) -> bool {
        if self.is_in_doubt {
            return self.ended.elapsed() >= self.took * PAUSE_FACTOR_IN_DOUBT;
        }
        self.audits >= AUDITS && self.ended.elapsed() >= LONGEST_PAUSE.min(self.took * PAUSE_FACTOR)
    }
}

impl Discovery {
    /// When the last scan ended, in epoch milliseconds.
    pub(crate) fn scanned_at(&self) -> Option<i64> {
        Some(self.last.as_ref()?.ended_at)
    }

    /// Scans if that is due, and otherwise reads again what was found.
    pub(crate) fn refresh(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        wanted: &Wanted,
        sink: &mut dyn Sink,
    ) {
        if let Some(last) = &mut self.last {
            let run_ids = reader.run_ids();
            last.is_in_doubt |= last.run_ids.is_some() && last.run_ids != run_ids;
            last.run_ids = run_ids;
            if !wanted.patterns.is_empty() && !last.is_due() {
                last.audits += 1;
                self.read_streams(reader);
                // A database that has lost all of its streams must not pass for want of anything to judge.
                if self.streams.is_empty()
                    || !self.inventory.streams.is_empty()
                    || !self.inventory.errors.is_empty()
                {
                    return self.look_for_dlqs(reader, wanted);
                }
            }
        }
        let started = Instant::now();
        let run_ids = self.last.take().and_then(|last| last.run_ids);
        // Two inventories are never held at once.
        self.inventory = Inventory::default();
        self.inventory = identify(reader, policy, wanted, sink);
        let streams = self.inventory.streams.iter();
        self.streams = streams.map(|stream| stream.key.clone()).collect();
        self.find_lists(reader);
        self.last = Some(Scan {
            ended: Instant::now(),
            ended_at: time::now(),
            took: started.elapsed(),
            audits: 1,
            is_in_doubt: false,
            run_ids,
        });
    }

    /// Takes note of how an audit went. What failed for a passing reason must not be remembered for long.
    pub(crate) fn note(&mut self, errors: &[Error]) {
        let may_pass = |error: &Error| matches!(error, Error::Store(why) if !matches!(why.fault(), Fault::Denied | Fault::WrongType));
        if let Some(last) = &mut self.last {
            last.is_in_doubt |= errors.iter().any(may_pass);
        }
    }

    /// A queue that has been drained has no key, so the lists of earlier scans are kept.
    fn find_lists(&mut self, reader: &Reader) {
        let mut unknown = self
            .inventory
            .small_families(ContainerKind::List, SMALL_FAMILY);
        unknown.truncate(LISTS_READ);
        let are_queues =
            reader.side_by_side(&unknown, |key| lists::is_queue_of_an_sdk(reader, key));
        for (key, is_queue) in unknown.into_iter().zip(are_queues) {
            if is_queue && !self.lists.contains(&key) {
                self.lists.push(key);
            }
        }
        self.lists
            .drain(..self.lists.len().saturating_sub(LISTS_READ));
    }

    fn read_streams(&mut self, reader: &Reader) {
        self.inventory.streams.clear();
        for stream in Stream::read_all(reader, &self.streams) {
            match stream {
                Ok(stream) => self.inventory.streams.extend(stream),
                Err(error) if error.fault() == Fault::WrongType => {}
                Err(error) => {
                    let error = Error::from(error);
                    if !self.inventory.errors.contains(&error) {
                        self.inventory.errors.push(error);
                    }
                }
            }
        }
    }

    /// A DLQ comes into being with its first dead letter, which must not go unseen until the next scan.
    fn look_for_dlqs(&mut self, reader: &Reader, wanted: &Wanted) {
        let globs: Vec<_> = wanted
            .patterns
            .iter()
            .flat_map(|pattern| KeyGlob::parse(&pattern.to_string()))
            .collect();
        let work_lists = self.inventory.likely_queues();
        let queues = self.streams.iter().chain(&self.lists).chain(&work_lists);
        let mut keys: Vec<_> = queues.flat_map(framework::likely_dlqs).collect();
        keys.retain(|key| {
            !self.inventory.dlqs.contains(key)
                && !wanted.excludes(key)
                && globs.iter().any(|glob| glob.matches(key))
        });
        let types = reader.ask_all(keys.iter().map(query::key_type));
        for (key, found) in keys.into_iter().zip(types) {
            if matches!(
                found,
                Ok(KeyType::Queue(ContainerKind::Stream | ContainerKind::List))
            ) {
                self.inventory.dlqs.insert(key);
            }
        }
    }
}
