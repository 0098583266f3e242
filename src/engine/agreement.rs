//! Holds a run to the plan that the user accepted.
//!
//! Queues change while a person reads a plan, and a list's positions prove nothing. So the plan
//! notes a hash of each entry that it counts, and the run passes over every other entry.

use std::collections::HashMap;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Decision, Page, Verdict};
use crate::limits::PLANNED_ENTRIES;
use crate::model::{Body, ContainerKind, Entry, Job, Locator, Name, Purpose};
use crate::store::Extent;

/// A mark has this bit if the plan skipped its entry.
const SKIPPED: u64 = 1;

/// An id can be used again, so the mark covers the entry's bytes too.
fn mark(key: &Name, entry: &Entry) -> u64 {
    let content = match (&entry.body, &entry.locator) {
        (_, Locator::Archived(_)) => 0,
        (Body::Job(job), _) => job_hash(job),
        (body, Locator::Id(_)) => body.digest().digest(),
        _ => 0,
    };
    let seed = xxh3_64_with_seed(key.as_bytes(), content);
    xxh3_64_with_seed(entry.id().as_bytes(), seed) & !SKIPPED
}

/// It does not depend on the order of the fields of a hash, which the server may change.
fn job_hash(job: &Job) -> u64 {
    let mut hash = xxh3_64(job.score.as_bytes());
    for part in job
        .parts
        .iter()
        .filter(|part| part.needed_for == Purpose::Show)
    {
        for row in &part.rows {
            let of_row = row
                .iter()
                .fold(0, |seed, cell| xxh3_64_with_seed(cell, seed));
            hash = hash.wrapping_add(of_row);
        }
    }
    hash
}

/// What a plan has counted so far.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) extents: HashMap<Name, Extent>,
    marks: Vec<u64>,
    /// There were too many entries to note.
    overflowed: bool,
}

impl Draft {
    fn add(&mut self, mark: u64) {
        self.overflowed |= self.marks.len() == PLANNED_ENTRIES;
        if !self.overflowed {
            self.marks.push(mark);
        }
    }

    pub(super) fn count(&mut self, key: &Name, entry: &Entry) {
        self.add(mark(key, entry));
    }

    pub(super) fn count_page(&mut self, page: &Page, decisions: &[Decision]) {
        for (entry, decision) in page.entries.iter().zip(decisions) {
            match decision.verdict {
                Verdict::Write(_) => self.count(&page.source.key, entry),
                Verdict::Skip(_) => self.add(mark(&page.source.key, entry) | SKIPPED),
                Verdict::Pass(_) | Verdict::End => {}
            }
        }
    }

    pub(super) fn finish(mut self) -> Agreement {
        self.marks.sort_unstable();
        let duplicates = self.marks.chunk_by(|a, b| a == b);
        let left = duplicates
            .map(|duplicates| duplicates.len() as u32)
            .collect();
        self.marks.dedup();
        Agreement {
            extents: self.extents,
            marks: (!self.overflowed).then_some(self.marks),
            left,
        }
    }
}

pub(crate) struct Agreement {
    /// What each key held. That alone bounds the run if there are no marks.
    extents: HashMap<Name, Extent>,
    /// They are sorted, and distinct.
    marks: Option<Vec<u64>>,
    /// For each mark, how many entries that have it may still be taken. Identical elements share a mark.
    left: Vec<u32>,
}

impl Agreement {
    /// The part of a DLQ in which the plan's entries can be.
    pub(super) fn within(&self, key: &Name, extent: Extent) -> Extent {
        let mut bounded = extent.within(
            self.extents
                .get(key)
                .copied()
                .unwrap_or(Extent::empty(extent.kind)),
        );
        // New elements may have been pushed in front of them.
        if self.marks.is_some() && extent.kind == ContainerKind::List {
            bounded.length = extent.length;
        }
        bounded
    }

    /// How many of the entries that the plan would take have not been taken.
    pub(super) fn untaken(&self) -> u64 {
        let marks = self.marks.iter().flatten().zip(&self.left);
        let taken = marks.filter(|(mark, _)| *mark & SKIPPED == 0);
        taken.map(|(_, &left)| u64::from(left)).sum()
    }

    /// How many more entries with this mark may be taken, if the plan counted any.
    fn room(&self, mark: u64) -> Option<u32> {
        match &self.marks {
            Some(marks) => marks.binary_search(&mark).ok().map(|at| self.left[at]),
            None => Some(u32::MAX),
        }
    }

    /// Uses up one of the plan's entries, and says whether there was such a one left.
    pub(super) fn take(&mut self, key: &Name, entry: &Entry) -> bool {
        let Some(marks) = &self.marks else {
            return true;
        };
        match marks.binary_search(&mark(key, entry)) {
            Ok(at) if self.left[at] > 0 => {
                self.left[at] -= 1;
                true
            }
            _ => false,
        }
    }

    /// Passes over the entries that the plan did not see, before any gate counts them.
    pub(super) fn pass_newcomers(&self, page: &Page, decisions: &mut [Decision]) {
        for (entry, decision) in page.entries.iter().zip(decisions) {
            let is_selected = matches!(decision.verdict, Verdict::Write(_) | Verdict::Skip(_));
            let mark = mark(&page.source.key, entry);
            if is_selected && self.room(mark).or(self.room(mark | SKIPPED)).is_none() {
                *decision = Verdict::PASS.into();
            }
        }
    }

    /// Passes over what the plan would have skipped, and the duplicates beyond those that it counted.
    pub(super) fn pass_surplus(&self, page: &Page, decisions: &mut [Decision]) {
        let mut in_page = HashMap::new();
        for (entry, decision) in page.entries.iter().zip(decisions) {
            if decision.step().is_some() {
                let mark = mark(&page.source.key, entry);
                let count = in_page.entry(mark).or_insert(0);
                *count += 1;
                if *count > self.room(mark).unwrap_or(0) {
                    *decision = Verdict::PASS.into();
                }
            }
        }
    }
}
