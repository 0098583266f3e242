//! Carries out the decisions for one page, in bounded atomic batches.

mod accounting;
mod archiving;
#[cfg(test)]
mod tests;
mod window;

use super::gates::Gate;
use super::{Action, Counting, Decision, Event, Page, Run, Step, Verdict};
use crate::model::{Body, Result, Skip};
use crate::store::{Commit, Take};

/// A batch of this size blocks the server for a few milliseconds.
const BATCH_ENTRIES: usize = 250;
const BATCH_BYTES: usize = 512 << 10;
/// A script looks at each entry once for each group of its stream. This bounds those looks.
const BATCH_LOOKS: usize = 5_000;
/// Each key that a job compares or writes costs about as much as this many looks.
const LOOKS_AT_A_KEY: usize = 6;
/// So does making an original entry pending again.
const LOOKS_AT_AN_ORIGINAL: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PageEnd {
    Finished,
    /// The source changed under the page, which must be read again.
    Shifted,
    Stopped,
    /// The server refused a lone batch for its size. The page goes on in smaller ones.
    TooLarge(String),
}

/// Whether an entry of the page is still in its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Stays,
    Taken,
    /// It was to be taken, but someone else dealt with it first.
    Overtaken,
}

/// A step, with the position of its entry in the page.
type Placed<'a> = (usize, &'a Step);

pub(super) struct PageWriter<'a, 'g> {
    page: &'a Page,
    decisions: &'a [Decision],
    gates: &'a mut [Box<dyn Gate + 'g>],
    counting: Counting,
    /// A dry run has none.
    writer: Option<&'a dyn Commit>,
    /// Whether the window may hold more than one batch.
    is_pipelined: bool,
    /// The batches that have been admitted, and not yet sent.
    window: Vec<Vec<Placed<'a>>>,
    /// The entries that stay for a reason, with their positions.
    skips: Vec<(usize, Skip)>,
    pub presence: Vec<Presence>,
}

impl<'a, 'g> PageWriter<'a, 'g> {
    pub(super) fn new(
        page: &'a Page,
        decisions: &'a [Decision],
        gates: &'a mut [Box<dyn Gate + 'g>],
        counting: Counting,
        writer: Option<&'a dyn Commit>,
    ) -> Self {
        Self {
            page,
            decisions,
            gates,
            counting,
            writer,
            is_pipelined: false,
            window: Vec::new(),
            skips: Vec::new(),
            presence: vec![Presence::Stays; decisions.len()],
        }
    }

    /// Each destination gets its entries in order.
    pub(super) fn write(&mut self, run: &mut Run) -> Result<PageEnd> {
        let mut lanes: Vec<Vec<Placed>> = Vec::new();
        for (at, decision) in self.decisions.iter().enumerate() {
            match &decision.verdict {
                Verdict::Skip(skip) => {
                    self.skips.push((at, skip.clone()));
                    continue;
                }
                Verdict::Write(step) => {
                    match lanes.iter_mut().find(|lane| lane[0].1.goes_with(step)) {
                        Some(lane) => lane.push((at, step)),
                        None => lanes.push(vec![(at, step)]),
                    }
                }
                Verdict::Pass(_) | Verdict::End => {}
            }
            for note in &decision.notes {
                run.emit(note.clone());
            }
        }
        // A duplicate is dropped only after the message that it repeats has been published.
        lanes.sort_by_key(|lane| lane[0].1.action == Action::Deduplicated);
        // A kill should leave no more than one batch in an archive that a restore may rely on.
        self.is_pipelined = !run.has_exact_archive()
            && self.writer.is_some_and(Commit::pipelines)
            && lanes
                .iter()
                .all(|lane| matches!(lane[0].1.take, Take::Whole { .. }));

        let mut end = PageEnd::Finished;
        let mut unwritten = self.decisions.len();
        for lane in lanes {
            if self.must_flush_before(lane[0].1) {
                end = self.flush(run)?;
                if end != PageEnd::Finished {
                    break;
                }
            }
            let mut steps = Vec::with_capacity(lane.len());
            for (at, step) in lane {
                match self
                    .gates
                    .iter()
                    .find_map(|gate| gate.veto(&self.decisions[at]))
                {
                    Some(skip) => self.skips.push((at, skip)),
                    None => steps.push((at, step)),
                }
            }
            unwritten -= steps.len();
            end = self.write_lane(run, &steps)?;
            if end != PageEnd::Finished {
                break;
            }
        }
        if end == PageEnd::Finished {
            end = self.flush(run)?;
        }
        if end == PageEnd::Finished {
            run.emit(Event::Examined(unwritten as u64));
        }
        // A page that is read again would count its skips twice.
        if end != PageEnd::Shifted {
            for (at, skip) in std::mem::take(&mut self.skips) {
                self.report_skip(run, at, skip);
            }
        }
        run.sink_error.take().map_or(Ok(end), Err)
    }

    /// Whether a gate must have seen the window's steps pass, before it can judge those like `next`.
    fn must_flush_before(&self, next: &Step) -> bool {
        let key = |step: &Step| step.destination().map(|to| to.key.clone());
        next.action == Action::Deduplicated
            || self.gates.iter().any(|gate| gate.counts_all_destinations())
            || self.window.iter().any(|batch| key(batch[0].1) == key(next))
    }

    fn write_lane(&mut self, run: &mut Run, mut steps: &[Placed<'a>]) -> Result<PageEnd> {
        let mut most = usize::MAX;
        while let Some(&(at, first)) = steps.first() {
            let mut admitted = if self.is_pipelined {
                steps.len()
            } else {
                self.batch_length(steps).min(most)
            };
            for gate in self.gates.iter_mut() {
                if admitted > 0 {
                    admitted = gate.admit(run, first, admitted)?;
                }
            }
            if admitted == 0 || run.reader.is_cancelled() {
                return Ok(PageEnd::Stopped);
            }
            let (mut waiting, rest) = steps.split_at(admitted);
            while !waiting.is_empty() {
                let (batch, later) = waiting.split_at(self.batch_length(waiting));
                self.window.push(batch.to_vec());
                waiting = later;
            }
            // The last batches wait for those of the next destination.
            if self.is_pipelined && rest.is_empty() {
                break;
            }
            match self.flush(run)? {
                PageEnd::Finished => steps = rest,
                // One entry that a service refuses must not block those behind it.
                PageEnd::TooLarge(said) if admitted == 1 => {
                    self.skips.push((at, Skip::TooLarge(said)));
                    (steps, most) = (rest, usize::MAX);
                }
                PageEnd::TooLarge(_) => most = admitted.div_ceil(2),
                end => return Ok(end),
            }
        }
        Ok(PageEnd::Finished)
    }

    fn batch_length(&self, steps: &[Placed]) -> usize {
        let (at, first) = steps[0];
        let job = self.page.entries[at].body.job();
        let keys = first.effects.len() + job.map_or(0, |job| job.parts.len());
        let mut looks = self.page.claims.group_count().max(1) + keys * LOOKS_AT_A_KEY;
        if first.original.is_some() {
            looks += LOOKS_AT_AN_ORIGINAL;
        }
        let most = (BATCH_LOOKS / looks).clamp(1, BATCH_ENTRIES);
        let mut bytes = 0;
        for (count, &(at, step)) in steps.iter().enumerate() {
            bytes += self.page.entries[at].body.size() + step.body.as_ref().map_or(0, Body::size);
            if count == most || (count > 0 && bytes > BATCH_BYTES) {
                return count;
            }
        }
        steps.len()
    }
}
