//! Carries out the decisions for one page, in bounded atomic batches.

use std::collections::BTreeMap;

use super::gates::Gate;
use super::{
    Action, CauseTally, Counting, Decision, Event, Flow, Page, Record, Run, Step, Verdict,
};
use crate::model::{Body, Error, Locator, Result, Skip, StoreError, Warning};
use crate::select::Causes;
use crate::store::{Batch, Fate, Item, Outcome, Write, container};

/// A batch of this size blocks the server for a few milliseconds.
const BATCH_ENTRIES: usize = 250;
const BATCH_BYTES: usize = 512 << 10;
/// A script looks at each entry once for each group of its stream. This bounds those looks.
const BATCH_LOOKS: usize = 5_000;
/// A job has several keys to compare and write, which costs about as much as this many looks.
const LOOKS_AT_A_JOB: usize = 50;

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

pub(super) struct PageWriter<'a, 'g> {
    page: &'a Page,
    decisions: &'a [Decision],
    gates: &'a mut [Box<dyn Gate + 'g>],
    counting: Counting,
    /// The entries that the server would not take, with their positions.
    refused: Vec<(usize, Skip)>,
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

    fn write_lane(&mut self, run: &mut Run, mut steps: &[Placed]) -> Result<PageEnd> {
        let mut most = usize::MAX;
        while let Some(&(at, first)) = steps.first() {
            let mut admitted = self.batch_length(steps).min(most);
            for gate in self.gates.iter_mut() {
                if admitted > 0 {
                    admitted = gate.admit(run, first, admitted)?;
                }
            }
            if admitted == 0 || run.reader.is_cancelled() {
                return Ok(PageEnd::Stopped);
            }
            let (batch, rest) = steps.split_at(admitted);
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
        let looks = if steps[0].1.effects.is_empty() {
            self.page.claims.group_count().max(1)
        } else {
            LOOKS_AT_A_JOB
        };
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

    fn batch<'s>(&'s self, steps: &[Placed<'s>]) -> Batch<'s> {
        let (mut items, mut seen, mut taken) = (Vec::with_capacity(steps.len()), 0, 0);
        for &(at, step) in steps {
            taken += self.presence[seen..at]
                .iter()
                .filter(|&&entry| entry != Presence::Stays)
                .count() as u64;
            seen = at;
            let entry = &self.page.entries[at];
            let locator = match &entry.locator {
                // An index drops by one for each entry before it that has left.
                Locator::Index(index) => Locator::Index(index - taken),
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
        }
    }

    /// Archives and writes one batch. The result is `None` if the page must be read again.
    fn write_batch(
        &self,
        run: &mut Run,
        steps: &[Placed],
    ) -> Result<Option<(Vec<Fate>, Option<StoreError>)>> {
        let batch = self.batch(steps);
        batch.check(run.reader)?;
        let Some(writer) = run.writer else {
            return Ok(Some((vec![Fate::Taken(None); steps.len()], None)));
        };
        run.emit(Event::Writing);
        let entries = batch.items.iter().map(|item| item.entry);
        let archived = run
            .archive
            .as_mut()
            .map(|archive| archive.append(entries))
            .transpose()?;

        let outcome = writer.commit(&Write::Batch(&batch));
        for settled in writer.take_settled() {
            run.note_settled(settled);
        }
        if let (Some(archive), Some(numbers)) = (&mut run.archive, archived) {
            match &outcome {
                Ok(Outcome::Done { fates, .. }) => {
                    let stayed = numbers
                        .zip(fates)
                        .filter(|(_, fate)| **fate == Fate::NotTaken);
                    archive.retract(stayed.map(|(number, _)| number).collect())?;
                }
                Ok(Outcome::Shifted) => archive.withdraw(numbers)?,
                Err(error) if !error.may_have_written() => archive.withdraw(numbers)?,
                Ok(Outcome::Unknown(_)) | Err(_) => {}
            }
        }
        match outcome {
            Ok(Outcome::Done { fates, then }) => Ok(Some((fates, then))),
            Ok(Outcome::Shifted) => Ok(None),
            Ok(Outcome::Unknown(_))
                if self.counting == Counting::Roughly && run.archive.is_none() =>
            {
                run.warn(Warning::CountsInDoubt);
                let stayed = container(batch.source.kind).still_holds(run.reader, &batch)?;
                Ok((!stayed).then(|| (vec![Fate::Unconfirmed; steps.len()], None)))
            }
            Err(error) if !error.may_have_written() => Err(error.into()),
            Ok(Outcome::Unknown(cause)) | Err(cause) => Err(Error::InDoubt {
                cause: cause.into(),
                count: steps.len() as u64,
            }),
        }
    }

    fn account(&mut self, run: &mut Run, steps: &[Placed], fates: &[Fate]) {
        let first = steps[0].1;
        let to = first.destination().map(|to| to.key.clone());
        let count = |wanted: Fate| fates.iter().filter(|&&fate| fate == wanted).count() as u64;
        let flow = Flow {
            from: self.page.source.key.clone(),
            group: first.take.group().cloned(),
            action: first.action,
            to: to.clone(),
        };
        run.emit(Event::Done(
            flow,
            fates.len() as u64 - count(Fate::NotTaken),
        ));
        if let unconfirmed @ 1.. = count(Fate::Unconfirmed) {
            run.emit(Event::Unconfirmed(unconfirmed));
            run.warn(Warning::Unconfirmed);
        }
        let mut causes = BTreeMap::new();
        for (&(at, step), &fate) in steps.iter().zip(fates) {
            let new_id = match fate {
                Fate::Taken(id) => id,
                Fate::Unconfirmed => None,
                Fate::NotTaken => {
                    self.presence[at] = Presence::Overtaken;
                    continue;
                }
            };
            if !run.is_dry() {
                self.presence[at] = Presence::Taken;
            }
            if let Decision {
                cause: Some(cause),
                letter: Some(letter),
                ..
            } = &self.decisions[at]
            {
                causes.entry(*cause).or_insert((0, letter)).0 += 1;
            }
            for gate in self.gates.iter_mut() {
                gate.passed(&self.page.entries[at], &self.decisions[at], new_id);
            }
            if run.sink_wants_records() || run.report().wants_move() {
                let record = Record {
                    new_id,
                    destination: to.clone(),
                    ..self.record(at, step.action)
                };
                run.emit(Event::Record(record.into()));
            }
        }
        for (id, (count, letter)) in causes {
            let error = Causes::headline(letter);
            run.emit(Event::Cause(id, CauseTally { count, error }));
        }
        run.emit(Event::Examined(steps.len() as u64));
    }

    fn report_skip(&self, run: &mut Run, at: usize, skip: Skip) {
        if run.sink_wants_records() {
            let record = Record {
                skip: Some(skip.clone()),
                ..self.record(at, Action::Skipped)
            };
            run.emit(Event::Record(record.into()));
        }
        run.emit(Event::Skipped {
            skip,
            count: 1,
            id: Some(self.page.entries[at].id()),
        });
    }

    fn record(&self, at: usize, outcome: Action) -> Record {
        let letter = self.decisions[at].letter.as_ref();
        Record {
            outcome,
            id: self.page.entries[at].id(),
            new_id: None,
            message_id: letter.and_then(|letter| letter.message_id.clone()),
            trace_id: letter.and_then(|letter| letter.trace_id.clone()),
            kind: letter.and_then(|letter| letter.kind.clone()),
            destination: None,
            skip: None,
        }
    }
}
