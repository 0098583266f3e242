//! What became of every entry that a run selected: a fold over its events, in bounded memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Deref;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::{Action, CanaryProof, CauseTally, Event, Flow, Halt, Record};
use crate::framework::FollowUp;
use crate::limits::{self, SHOWN_IDS};
use crate::model::{Body, Doubt, Error, Name, RedisCommand, Skip, State, Warning};
use crate::select::CauseId;

const FIRST_MOVES: usize = 5;
const DOUBTFUL_IDS: usize = 1_000;
/// Skips and warnings quote what publishers wrote, so their number must be bounded.
const MESSAGES: usize = 50;
/// How many further errors, or warnings, are told apart so that they can be counted.
const COUNTED_MESSAGES: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct SkipTally {
    /// `None` stands for all further reasons with this code.
    pub skip: Option<Skip>,
    pub code: &'static str,
    pub count: u64,
    pub ids: Vec<String>,
}

/// The first distinct messages of a kind. Of any further ones, only the number is known.
#[derive(Debug)]
pub(crate) struct Messages<T> {
    kept: Vec<T>,
    /// The hashes of those that there was no room for.
    more: HashSet<u64>,
}

impl<T> Default for Messages<T> {
    fn default() -> Self {
        Self {
            kept: Vec::new(),
            more: HashSet::new(),
        }
    }
}

impl<T> Deref for Messages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.kept
    }
}

impl<T: PartialEq + ToString> Messages<T> {
    /// Whether the message is one that would be kept, and has not been seen.
    pub(super) fn is_news(&self, message: &T) -> bool {
        self.kept.len() < MESSAGES && !self.kept.contains(message)
    }

    fn add(&mut self, message: T) {
        if self.is_news(&message) {
            self.kept.push(message);
        } else if !self.kept.contains(&message) && self.more.len() < COUNTED_MESSAGES {
            self.more.insert(xxh3_64(message.to_string().as_bytes()));
        }
    }

    /// Adds messages that must be seen, however many there are already.
    pub(crate) fn extend(&mut self, messages: impl IntoIterator<Item = T>) {
        self.kept.extend(messages);
    }

    pub(crate) fn left_out(&self) -> usize {
        self.more.len()
    }
}

/// Samples of what a run does to its entries, for a person to look over.
#[derive(Debug, Default)]
pub(crate) struct Preview {
    pub first_moves: Vec<Record>,
    pub edited: Option<(Body, Body)>,
    pub rewritten: Option<(Vec<u8>, Vec<u8>)>,
    pub uncompared: Option<Body>,
    pub changes: Messages<String>,
    pub kept: Option<&'static str>,
}

/// Each field is fed by the [`Event`] of like name. Only its [`Run`](super::Run) sees a report
/// before the run is over.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub dry_run: bool,
    pub opened_source: bool,
    pub preview: Preview,

    // What became of the entries.
    pub flows: BTreeMap<Flow, u64>,
    pub readers: HashMap<Name, Vec<Name>>,
    pub causes: HashMap<CauseId, CauseTally>,
    pub live: BTreeMap<State, u64>,
    pub skips: Vec<SkipTally>,
    pub resumed: u64,
    pub unconfirmed: u64,
    pub already_held: u64,
    pub remaining: Option<u64>,
    pub follow_ups: BTreeMap<FollowUp, Vec<String>>,

    // How to get them back.
    pub archives: Vec<PathBuf>,
    pub doubts: BTreeSet<Doubt>,
    pub is_sending: bool,
    pub undo: Vec<RedisCommand>,

    // How the run ended.
    pub reached_max: bool,
    pub halted: Option<Halt>,
    pub canary_passed: Option<CanaryProof>,
    pub cancelled: bool,
    pub warnings: Messages<Warning>,
    pub errors: Messages<Error>,
}

impl Report {
    pub(super) fn fold(&mut self, event: Event) {
        match event {
            Event::Opened => self.opened_source = true,
            Event::Expected(_)
            | Event::Examined(_)
            | Event::Scanned(_)
            | Event::Writing
            | Event::Waiting(_) => {}
            Event::Done(_, 0) | Event::Skipped { count: 0, .. } => {}
            Event::Readers(key, groups) => drop(self.readers.insert(key, groups)),
            Event::Done(flow, count) => *self.flows.entry(flow).or_default() += count,
            Event::Cause(id, tally) => {
                if let Some(known) = self.causes.get_mut(&id) {
                    known.count += tally.count;
                } else if self.causes.len() < limits::CAUSES {
                    self.causes.insert(id, tally);
                }
            }
            // One that was really changed shows more than one that was not.
            Event::Rewritten(before, after) => {
                let sample = &mut self.preview.rewritten;
                if sample
                    .as_ref()
                    .is_none_or(|(before, after)| before == after)
                {
                    *sample = Some((before, after));
                }
            }
            Event::Skipped { skip, count, id } => {
                // Those in doubt are at most one batch, and a person must look each of them up.
                let most = if skip == Skip::MayHaveStayed {
                    DOUBTFUL_IDS
                } else {
                    SHOWN_IDS
                };
                let tally = self.tally(skip);
                tally.count += count;
                if tally.ids.len() < most {
                    tally.ids.extend(id);
                }
            }
            Event::Record(record) => {
                if self.wants_move() && record.skip.is_none() {
                    self.preview.first_moves.push(*record);
                }
            }
            Event::Resumed(count) => self.resumed += count,
            Event::Unconfirmed(count) => self.unconfirmed += count,
            Event::Edited(before, after) => _ = self.preview.edited.get_or_insert((before, after)),
            Event::Uncompared(message) => _ = self.preview.uncompared.get_or_insert(message),
            Event::Changes(changes) => self.preview.changes.add(changes),
            Event::Archived(path) => self.archives.push(path),
            Event::Doubted(doubt) => drop(self.doubts.insert(doubt)),
            Event::Kept(field) => self.preview.kept = Some(field),
            Event::Sending => self.is_sending = true,
            Event::FollowUp(follow_up, id) => {
                self.follow_ups.entry(follow_up).or_default().push(id)
            }
            Event::Undo(command) => self.undo.push(command),
            Event::CanaryPassed(proof) => {
                self.canary_passed = Some(match (self.canary_passed, proof) {
                    (Some(CanaryProof::Seen(earlier)), CanaryProof::Seen(more)) => {
                        CanaryProof::Seen(earlier + more)
                    }
                    (earlier, _) => earlier.map_or(proof, |earlier| earlier.max(proof)),
                })
            }
            Event::AlreadyHeld(count) => self.already_held += count,
            Event::ReachedMax => self.reached_max = true,
            Event::Halted(halt) => {
                self.canary_passed
                    .take_if(|_| matches!(halt, Halt::Canary { .. }));
                self.halted = Some(halt);
            }
            Event::Remaining(count) => *self.remaining.get_or_insert(0) += count,
            Event::Live(state, count) => *self.live.entry(state).or_default() += count,
            Event::Cancelled => self.cancelled = true,
            Event::Warning(warning) => self.warnings.add(warning),
            Event::Failed(error) => self.errors.add(error),
        }
    }

    pub(super) fn wants_move(&self) -> bool {
        self.preview.first_moves.len() < FIRST_MOVES
    }

    fn tally(&mut self, skip: Skip) -> &mut SkipTally {
        let code = skip.code();
        let same = self
            .skips
            .iter()
            .position(|tally| tally.skip.as_ref() == Some(&skip));
        let rest = || {
            self.skips
                .iter()
                .position(|tally| tally.skip.is_none() && tally.code == code)
        };
        let at = same.or_else(rest).unwrap_or(self.skips.len());
        if at == self.skips.len() {
            self.skips.push(SkipTally {
                skip: (at < MESSAGES).then_some(skip),
                code,
                count: 0,
                ids: Vec::new(),
            });
        }
        &mut self.skips[at]
    }

    pub(crate) fn count(&self, wanted: impl Fn(&Flow) -> bool) -> u64 {
        self.flows
            .iter()
            .filter(|(flow, _)| wanted(flow))
            .map(|(_, count)| count)
            .sum()
    }

    /// Whether the run changed anything, or would.
    pub(crate) fn has_work(&self) -> bool {
        !self.flows.is_empty() || self.resumed > 0
    }

    /// Duplicates that were only acked do not count.
    pub(crate) fn moved(&self) -> u64 {
        self.count(|flow| flow.action != Action::Deduplicated)
    }

    pub(crate) fn skipped(&self) -> u64 {
        self.skips.iter().map(|skip| skip.count).sum()
    }

    pub(crate) fn selected(&self) -> u64 {
        self.count(|_| true) + self.skipped()
    }

    /// How many entries went to each destination.
    pub(crate) fn targets(&self) -> BTreeMap<&Name, u64> {
        let mut targets = BTreeMap::new();
        for (flow, count) in &self.flows {
            if let Some(to) = &flow.to {
                *targets.entry(to).or_default() += count;
            }
        }
        targets
    }
}
