//! Carries out the decisions for one page, in bounded atomic batches.

mod ahead;
mod archiving;
mod tell;

use super::gates::Gate;
use super::{Action, Counting, Decision, Event, Page, Run, Step, Verdict};
use crate::model::{Body, Error, Locator, Result, Skip, StoreError, Warning};
use crate::store::{self, Batch, Fate, Item, Outcome, Turn, Write, Writer, container};

/// A batch of this size blocks the server for a few milliseconds.
const BATCH_ENTRIES: usize = 250;
const BATCH_BYTES: usize = 512 << 10;
/// A script looks at each entry once for each group of its stream. This bounds those looks.
const BATCH_LOOKS: usize = 5_000;
/// Each key that a job compares or writes costs about as much as this many looks.
const LOOKS_AT_A_KEY: usize = 9;
/// So does making an original entry pending again.
const LOOKS_AT_AN_ORIGINAL: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PageEnd {
    Finished,
    /// The source changed under the page, which must be read again.
    Shifted,
    Stopped,
}

/// Whether an entry of the page is still in its queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Stays,
    Taken,
    /// It was to be taken, but someone else dealt with it first.
    Overtaken,
}

/// A step, with the position of its entry in the page.
type Placed<'a> = (usize, &'a Step);

/// The fate of each step of a batch, and any failure that came after they were settled.
type Written = (Vec<Fate>, Option<StoreError>);

pub(super) struct PageWriter<'a, 'g> {
    page: &'a Page,
    decisions: &'a [Decision],
    gates: &'a mut [Box<dyn Gate + 'g>],
    counting: Counting,
    /// The entries that the server would not take, with their positions.
    refused: Vec<(usize, Skip)>,
    /// The batches that have been admitted, and wait to share a round trip.
    queued: Vec<Vec<Placed<'a>>>,
    pub presence: Vec<Presence>,
}

impl<'a, 'g> PageWriter<'a, 'g> {
    pub(super) fn new(
        page: &'a Page,
        decisions: &'a [Decision],
        gates: &'a mut [Box<dyn Gate + 'g>],
        counting: Counting,
    ) -> Self {
        Self {
            page,
            decisions,
            gates,
            counting,
            refused: Vec::new(),
            queued: Vec::new(),
            presence: vec![Presence::Stays; decisions.len()],
        }
    }

    /// Each destination gets its entries in order.
    pub(super) fn write(&mut self, run: &mut Run) -> Result<PageEnd> {
        let mut lanes: Vec<Vec<Placed>> = Vec::new();
        let mut skips = Vec::new();
        for (at, decision) in self.decisions.iter().enumerate() {
            match &decision.verdict {
                Verdict::Skip(skip) => {
                    skips.push((at, skip.clone()));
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

        let mut end = PageEnd::Finished;
        let mut unwritten = self.decisions.len();
        for lane in lanes {
            if self.must_wait_for_queued(lane[0].1) {
                end = self.write_queued(run)?;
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
                    Some(skip) => skips.push((at, skip)),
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
            end = self.write_queued(run)?;
        }
        if end == PageEnd::Finished {
            run.emit(Event::Examined(unwritten as u64));
        }
        // A page that is read again would count its skips twice.
        if end != PageEnd::Shifted {
            skips.append(&mut self.refused);
            for (at, skip) in skips {
                self.report_skip(run, at, skip);
            }
        }
        run.sink_error.take().map_or(Ok(end), Err)
    }

    fn write_lane(&mut self, run: &mut Run, mut steps: &[Placed<'a>]) -> Result<PageEnd> {
        let mut most = usize::MAX;
        while let Some(&(at, first)) = steps.first() {
            // A kill should leave no more than one batch in an archive that a restore may rely on.
            let queues = !run.has_exact_archive() && run.writer.is_some_and(Writer::sends_ahead);
            let mut admitted = if queues {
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
            let (batch, rest) = steps.split_at(admitted);
            if queues {
                self.queue(batch);
                steps = rest;
                // The last batches wait for those of the next destination.
                if !rest.is_empty()
                    && let end @ (PageEnd::Shifted | PageEnd::Stopped) = self.write_queued(run)?
                {
                    return Ok(end);
                }
                continue;
            }
            if let end @ (PageEnd::Shifted | PageEnd::Stopped) = self.write_queued(run)? {
                return Ok(end);
            }
            let (fates, then) = match self.write_batch(run, batch) {
                Ok(Some(written)) => written,
                Ok(None) => return Ok(PageEnd::Shifted),
                // One entry that a service refuses must not block those behind it.
                Err(Error::Store(StoreError::TooLarge(said))) => {
                    most = batch.len().div_ceil(2);
                    if batch.len() == 1 {
                        self.refused.push((at, Skip::TooLarge(said)));
                        (steps, most) = (rest, usize::MAX);
                    }
                    continue;
                }
                Err(error) => return Err(error),
            };
            self.account(run, batch, &fates);
            if let Some(error) = run.sink_error.take().or(then.map(Error::from)) {
                return Err(error);
            }
            steps = rest;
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

    /// `presence` is how the page stands when the batch's turn comes.
    fn batch(&self, steps: &[Placed<'a>], presence: &[Presence]) -> Batch<'a> {
        let (mut items, mut seen, mut taken) = (Vec::with_capacity(steps.len()), 0, 0);
        for &(at, step) in steps {
            taken += presence[seen..at]
                .iter()
                .filter(|&&entry| entry != Presence::Stays)
                .count() as u64;
            seen = at;
            let entry = &self.page.entries[at];
            let locator = match &entry.locator {
                // An index drops by one for each entry before it that has left. A sorted set's
                // rank is only a hint, and may be too low already.
                Locator::Index(index) => Locator::Index(index.saturating_sub(taken)),
                other => other.clone(),
            };
            let Step {
                body,
                original,
                guard,
                mark,
                effects,
                ..
            } = step;
            items.push(Item {
                locator,
                entry,
                body: body.as_ref(),
                original: *original,
                guard: *guard,
                mark: mark.as_ref(),
                effects,
            });
        }
        let first = steps[0].1;
        Batch {
            source: &self.page.source,
            take: &first.take,
            to: first.destination(),
            items,
            turn: Turn::First,
        }
    }

    /// Archives and writes one batch. The result is `None` if the page must be read again.
    fn write_batch(&self, run: &mut Run, steps: &[Placed<'a>]) -> Result<Option<Written>> {
        let batch = self.batch(steps, &self.presence);
        batch.check(run.reader)?;
        let Some(writer) = run.writer else {
            return Ok(Some((vec![Fate::Taken(None); steps.len()], None)));
        };
        run.emit(Event::Writing);
        let mut saved = self.save(run, steps)?;
        let outcome = writer.commit(&Write::Batch(&batch));
        saved.note(steps.len(), &outcome);
        saved.settle(run)?;
        self.judge(run, &batch, outcome)
    }

    fn judge(
        &self,
        run: &mut Run,
        batch: &Batch,
        outcome: store::Result<Outcome>,
    ) -> Result<Option<Written>> {
        for settled in run.writer.map(Writer::take_settled).unwrap_or_default() {
            run.note_settled(settled);
        }
        match outcome {
            Ok(Outcome::Done { fates, then }) => Ok(Some((fates, then))),
            Ok(Outcome::Shifted) => Ok(None),
            Ok(Outcome::Unknown(_))
                if self.counting == Counting::Roughly && !run.has_exact_archive() =>
            {
                run.warn(Warning::CountsInDoubt);
                let stayed = container(batch.source.kind).still_holds(run.reader, batch)?;
                Ok((!stayed).then(|| (vec![Fate::Unconfirmed; batch.items.len()], None)))
            }
            Err(error) if !error.may_have_written() => Err(error.into()),
            Err(cause) if cause.is_from_inside_a_script() => Err(Error::HalfDone {
                cause: cause.into(),
                count: batch.items.len() as u64,
            }),
            Ok(Outcome::Unknown(cause)) | Err(cause) => Err(Error::InDoubt {
                cause: cause.into(),
                count: batch.items.len() as u64,
            }),
        }
    }
}
