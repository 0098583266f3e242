//! What became of every entry that a run selected, in bounded memory.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Serialize;

use crate::limits::SHOWN_IDS;
use crate::model::{Body, Name, Skip, StreamId};
use crate::store::Extent;

const FIRST_MOVES: usize = 5;
/// Reasons and warnings quote what publishers wrote, so their number must be bounded.
const MESSAGES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Moved,
    Deduplicated,
    Purged,
    Restored,
    Acked,
    Claimed,
    Deleted,
    GivenBack,
    Redelivered,
    DeadLettered,
    Expired,
    Removed,
    Skipped,
}

/// One kind of thing that a run did.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flow {
    pub from: Name,
    pub group: Option<Name>,
    pub action: Action,
    pub to: Option<Name>,
}

/// What became of one entry.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Record {
    pub outcome: Action,
    pub id: String,
    pub new_id: Option<StreamId>,
    pub message_id: Option<String>,
    pub trace_id: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub destination: Option<Name>,
    /// Why it was skipped.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct SkipTally {
    pub reason: String,
    pub code: &'static str,
    pub count: u64,
    pub ids: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub dry_run: bool,
    /// What the DLQ held at the start.
    pub extent: Option<Extent>,
    pub flows: BTreeMap<Flow, u64>,
    /// The consumer groups of each destination stream.
    pub groups: HashMap<Name, Vec<Name>>,
    pub skips: Vec<SkipTally>,
    pub first_moves: Vec<Record>,
    /// Entries of other runs' reservations that this one finished, or would.
    pub resumed: u64,
    /// Counted as moved, though the reply that would prove it was lost.
    pub unconfirmed: u64,
    pub remaining: Option<u64>,
    /// It moved as many as `--max` asked for.
    pub reached_max: bool,
    /// Why it stopped to protect the queue.
    pub halted: Option<String>,
    pub canary_passed: bool,
    /// One entry before and after its edits.
    pub sample: Option<(Body, Body)>,
    /// What happens to the fields of guessed layouts.
    pub changes: Vec<String>,
    pub archives: Vec<PathBuf>,
    pub signal: Option<u8>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
    /// Those of the errors that lie in what was asked for, not in reaching the server.
    pub misconfigured: Vec<String>,
}

fn add_once(messages: &mut Vec<String>, message: &str) -> bool {
    let new = messages.len() < MESSAGES && !messages.iter().any(|known| known == message);
    messages.extend(new.then(|| message.to_owned()));
    new
}

impl Report {
    pub(crate) fn count(&self, wanted: impl Fn(&Flow) -> bool) -> u64 {
        self.flows.iter().filter(|(flow, _)| wanted(flow)).map(|(_, count)| count).sum()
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
        for (to, count) in self.flows.iter().filter_map(|(flow, count)| Some((flow.to.as_ref()?, count))) {
            *targets.entry(to).or_default() += count;
        }
        targets
    }

    pub(crate) fn exit_code(&self) -> u8 {
        match self.signal {
            Some(signal) => 128 + signal,
            None if !self.errors.is_empty() => 3,
            None if self.halted.is_some() => 2,
            None => u8::from(self.skipped() > 0 && !self.reached_max),
        }
    }

    pub(crate) fn add(&mut self, flow: Flow, count: u64) {
        if count > 0 {
            *self.flows.entry(flow).or_default() += count;
        }
    }

    pub(crate) fn fail(&mut self, error: String) {
        add_once(&mut self.errors, &error);
    }

    pub(super) fn note_warning(&mut self, warning: &str) -> bool {
        add_once(&mut self.warnings, warning)
    }

    pub(super) fn note_changes(&mut self, changes: &str) {
        add_once(&mut self.changes, changes);
    }

    pub(super) fn wants_move(&self) -> bool {
        self.first_moves.len() < FIRST_MOVES
    }

    pub(super) fn note_skip(&mut self, skip: &Skip, id: impl FnOnce() -> String) {
        let tally = self.tally(skip);
        tally.count += 1;
        if tally.ids.len() < SHOWN_IDS {
            tally.ids.push(id());
        }
    }

    /// In a dry run, for entries that do not exist yet and so have no ids.
    pub(crate) fn foresee_skips(&mut self, skip: &Skip, count: u64) {
        if count > 0 {
            self.tally(skip).count += count;
        }
    }

    fn tally(&mut self, skip: &Skip) -> &mut SkipTally {
        let crowded = self.skips.len() >= MESSAGES;
        let overflow = || format!("other reasons of the kind {}; -o jsonl lists each", skip.code);
        let position = |reason: &str| self.skips.iter().position(|tally| tally.reason == reason);
        let at = position(&skip.reason).or_else(|| position(&overflow())).unwrap_or_else(|| {
            let reason = if crowded { overflow() } else { skip.reason.clone() };
            self.skips.push(SkipTally { reason, code: skip.code, count: 0, ids: Vec::new() });
            self.skips.len() - 1
        });
        &mut self.skips[at]
    }
}
