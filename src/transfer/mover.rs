//! Carries out the decisions for one page, in bounded atomic batches.

use std::rc::Rc;

use anyhow::{Result, anyhow};

use super::{Action, Flow, Record, Run};
use crate::model::{Body, DeadLetter, Entry, Locator, Skip, StreamId};
use crate::store::{Batch, Destination, Fate, Guard, Item, Mark, Outcome, Source, StoreError, Take, query};
use crate::words::counted;

/// A batch of this size blocks the server for a few milliseconds.
pub(super) const BATCH_ENTRIES: usize = 250;
pub(super) const BATCH_BYTES: usize = 512 << 10;

pub(crate) struct Move {
    pub action: Action,
    pub take: Take,
    pub to: Option<Rc<Destination>>,
    pub body: Option<Body>,
    pub claim: Option<StreamId>,
    pub guard: Guard,
    pub mark: Option<Mark>,
    pub letter: Option<DeadLetter>,
}

impl Move {
    /// Takes the entry and puts it nowhere.
    pub(crate) fn away(action: Action, take: Take) -> Self {
        Self {
            action,
            take,
            to: None,
            body: None,
            claim: None,
            guard: Guard::default(),
            mark: None,
            letter: None,
        }
    }

    pub(crate) fn to(action: Action, take: Take, to: &Rc<Destination>, body: Body) -> Self {
        Self { to: Some(Rc::clone(to)), body: Some(body), ..Self::away(action, take) }
    }

    fn goes_with(&self, other: &Self) -> bool {
        self.action == other.action && self.take == other.take && self.to == other.to
    }
}

pub(crate) enum Decision {
    /// Not selected.
    Pass,
    Skip(Skip, Option<Box<DeadLetter>>),
    Move(Box<Move>),
}

impl From<Move> for Decision {
    fn from(step: Move) -> Self {
        Self::Move(step.into())
    }
}

impl From<Result<Move, Skip>> for Decision {
    fn from(decided: Result<Move, Skip>) -> Self {
        decided.map_or_else(|skip| Self::Skip(skip, None), Self::from)
    }
}

/// Lets a job hold back, and follow, its own moves.
pub(crate) trait Hooks {
    /// How many of the next `wanted` moves like `first` may go now. It may wait; 0 ends the run.
    fn admit(&mut self, _run: &mut Run, _first: &Move, wanted: usize) -> Result<usize> {
        Ok(wanted)
    }

    /// A last look at a move, once the page's earlier moves are settled.
    fn veto(&mut self, _step: &Move) -> Option<Skip> {
        None
    }

    fn moved(&mut self, _entry: &Entry, _step: &Move, _new_id: Option<StreamId>) {}

    /// Whether the job must stop rather than go on unsure of how many entries it has moved.
    fn needs_exact_count(&self) -> bool {
        true
    }
}

impl Hooks for () {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PageEnd {
    Finished,
    /// A list changed under the page, which must be read again.
    Shifted,
    Stopped,
}

/// One page on its way.
struct Page<'p> {
    source: &'p Source,
    entries: &'p [Entry],
    removed: &'p mut [bool],
}

type Step<'s> = (usize, &'s Move);

impl Page<'_> {
    /// A list element's index drops by one for each element before it that has left.
    fn items<'s>(&'s self, steps: &[Step<'s>]) -> Vec<Item<'s>> {
        let (mut seen, mut gone) = (0, 0);
        let item = |&(at, step): &Step<'s>| {
            gone += self.removed[seen..at].iter().filter(|&&removed| removed).count() as u64;
            seen = at;
            let entry = &self.entries[at];
            let locator = match entry.locator {
                Locator::Index(index) => Locator::Index(index - gone),
                id @ Locator::Id(_) => id,
            };
            Item {
                locator,
                entry,
                body: step.body.as_ref(),
                claim: step.claim,
                guard: step.guard,
                mark: step.mark.as_ref(),
            }
        };
        steps.iter().map(item).collect()
    }

    fn batch_length(&self, steps: &[Step]) -> usize {
        let mut bytes = 0;
        let fits = |&&(at, step): &&Step| {
            bytes += self.entries[at].body.size() + step.body.as_ref().map_or(0, Body::size);
            bytes <= BATCH_BYTES
        };
        steps.iter().take(BATCH_ENTRIES).take_while(fits).count().max(1)
    }
}

impl Run<'_> {
    /// For a stream, which never shifts.
    pub(crate) fn carry_out_on_stream(
        &mut self,
        source: &Source,
        entries: &[Entry],
        decisions: &[Decision],
    ) -> Result<()> {
        self.carry_out(source, entries, decisions, &mut vec![false; entries.len()], &mut ())?;
        Ok(())
    }

    /// Each destination gets its entries in order. `removed` is set for those that left the source.
    pub(super) fn carry_out(
        &mut self,
        source: &Source,
        entries: &[Entry],
        decisions: &[Decision],
        removed: &mut [bool],
        hooks: &mut dyn Hooks,
    ) -> Result<PageEnd> {
        let mut lanes: Vec<Vec<Step>> = Vec::new();
        for (at, decision) in decisions.iter().enumerate() {
            let Decision::Move(step) = decision else { continue };
            match lanes.iter_mut().find(|lane| lane[0].1.goes_with(step)) {
                Some(lane) => lane.push((at, step)),
                None => lanes.push(vec![(at, step)]),
            }
        }
        // A duplicate is dropped only after its twin has been published.
        lanes.sort_by_key(|lane| lane[0].1.action == Action::Deduplicated);

        let mut page = Page { source, entries, removed };
        let mut vetoed = Vec::new();
        let mut end = PageEnd::Finished;
        let mut staying = entries.len();
        for mut lane in lanes {
            lane.retain(|&(at, step)| hooks.veto(step).map(|skip| vetoed.push((at, skip))).is_none());
            staying -= lane.len();
            end = self.run_lane(&mut page, &lane, hooks)?;
            if end != PageEnd::Finished {
                break;
            }
        }
        if end == PageEnd::Finished {
            self.observer.examined(staying as u64);
        }
        // A page that is read again would count its skips twice.
        if end != PageEnd::Shifted {
            for (at, decision) in decisions.iter().enumerate() {
                if let Decision::Skip(skip, letter) = decision {
                    self.skip(&entries[at], skip, letter.as_deref())?;
                }
            }
            vetoed.iter().try_for_each(|(at, skip)| self.skip(&entries[*at], skip, None))?;
        }
        Ok(end)
    }

    fn run_lane(&mut self, page: &mut Page, mut steps: &[Step], hooks: &mut dyn Hooks) -> Result<PageEnd> {
        while let Some(&(_, first)) = steps.first() {
            let admitted = hooks.admit(self, first, page.batch_length(steps))?;
            if admitted == 0 || self.reader.stop().requested() {
                return Ok(PageEnd::Stopped);
            }
            let (batch, rest) = steps.split_at(admitted);
            let Some((fates, then)) = self.write(page, batch, hooks.needs_exact_count())? else {
                return Ok(PageEnd::Shifted);
            };
            self.account(page, batch, &fates, hooks)?;
            self.observer.examined(batch.len() as u64);
            then.map_or(Ok(()), Err)?;
            steps = rest;
        }
        Ok(PageEnd::Finished)
    }

    /// Archives and writes one batch. `None` if the page must be read again.
    fn write(
        &mut self,
        page: &Page,
        steps: &[Step],
        exact: bool,
    ) -> Result<Option<(Vec<Fate>, Option<StoreError>)>> {
        let Some(writer) = self.writer else { return Ok(Some((vec![Fate::Moved(None); steps.len()], None))) };
        let first = steps[0].1;
        let batch = Batch {
            source: page.source,
            take: &first.take,
            to: first.to.as_deref(),
            items: page.items(steps),
        };
        let entries = batch.items.iter().map(|item| item.entry);
        let archived =
            self.archive.as_mut().map(|archive| archive.append(&page.source.key, entries)).transpose()?;

        let outcome = writer.execute(&batch);
        writer.take_adopted().into_iter().for_each(|settled| self.note_settled(settled));
        if let (Some(archive), Some(numbers)) = (&mut self.archive, archived) {
            match &outcome {
                Ok(Outcome::Done { fates, .. }) => archive.retract(
                    numbers.zip(fates).filter(|(_, fate)| **fate == Fate::Left).map(|(n, _)| n).collect(),
                )?,
                Ok(Outcome::Shifted) => archive.withdraw(numbers)?,
                Err(error) if !error.may_have_written() => archive.withdraw(numbers)?,
                Ok(Outcome::Unknown(_)) | Err(_) => {}
            }
        }
        let in_doubt = |error: StoreError| {
            anyhow!(
                "{error}. Up to {} may have moved, each in full or not at all",
                counted(steps.len() as u64, "more entry")
            )
        };
        match outcome {
            Ok(Outcome::Done { fates, then }) => Ok(Some((fates, then))),
            Ok(Outcome::Shifted) => Ok(None),
            Ok(Outcome::Unknown(_)) if !exact && self.archive.is_none() => {
                self.warn("a reply was lost in mid-run; nothing was lost or doubled, but the counts may be off by a batch");
                Ok((!self.still_in_place(&batch)?).then(|| (vec![Fate::Unconfirmed; steps.len()], None)))
            }
            Ok(Outcome::Unknown(error)) => Err(in_doubt(error)),
            Err(error) if error.may_have_written() => Err(in_doubt(error)),
            Err(error) => Err(error.into()),
        }
    }

    /// Whether a list still has the batch's elements where they were.
    fn still_in_place(&self, batch: &Batch) -> Result<bool> {
        let index = |item: &Item| if let Locator::Index(index) = item.locator { index } else { 0 };
        let (first, last) = (batch.items.first().map_or(0, index), batch.items.last().map_or(0, index));
        let window = self.reader.ask(query::elements(&batch.source.key, first, last - first + 1))?;
        let in_place = |item: &Item| matches!(&item.entry.body, Body::Element(bytes) if window.get((index(item) - first) as usize) == Some(bytes));
        Ok(batch.items.iter().all(in_place))
    }

    fn account(
        &mut self,
        page: &mut Page,
        steps: &[Step],
        fates: &[Fate],
        hooks: &mut dyn Hooks,
    ) -> Result<()> {
        let first = steps[0].1;
        let to = first.to.as_ref().map(|to| to.key.clone());
        let group = match &first.take {
            Take::Pending(group) | Take::Orphan(group) => Some(group.clone()),
            Take::Whole { .. } | Take::Expired => None,
        };
        let taken = fates.iter().filter(|&&fate| fate != Fate::Left).count();
        self.report.add(
            Flow { from: page.source.key.clone(), group, action: first.action, to: to.clone() },
            taken as u64,
        );
        let unconfirmed = fates.iter().filter(|&&fate| fate == Fate::Unconfirmed).count();
        if unconfirmed > 0 {
            self.report.unconfirmed += unconfirmed as u64;
            self.warn("a reply was lost in mid-run; the entries that had left by then are counted as moved, though another run may have taken them");
        }

        let mut recorded = Ok(());
        for (&(at, step), &fate) in steps.iter().zip(fates).filter(|(_, fate)| **fate != Fate::Left) {
            let new_id = if let Fate::Moved(id) = fate { id } else { None };
            page.removed[at] = !self.is_dry();
            hooks.moved(&page.entries[at], step, new_id);
            if self.observer.wants_records() || self.report.wants_move() {
                let record = Record {
                    new_id,
                    destination: to.clone(),
                    ..record(step.action, page.entries[at].id(), step.letter.as_ref())
                };
                recorded = recorded.and_then(|()| self.observer.record(&record));
                if self.report.wants_move() {
                    self.report.first_moves.push(record);
                }
            }
        }
        recorded
    }

    /// Accounts for work that is not a move, by the id or name of each thing done.
    pub(super) fn record_each(&mut self, flow: Flow, ids: impl Iterator<Item = String>) -> Result<()> {
        let ids: Vec<_> = ids.collect();
        let action = flow.action;
        self.report.add(flow, ids.len() as u64);
        self.observer.examined(ids.len() as u64);
        ids.into_iter().try_for_each(|id| self.observer.record(&record(action, id, None)))
    }

    fn skip(&mut self, entry: &Entry, skip: &Skip, letter: Option<&DeadLetter>) -> Result<()> {
        self.report.note_skip(skip, || entry.id());
        if self.observer.wants_records() {
            self.observer.record(&Record {
                reason: Some(skip.reason.clone()),
                ..record(Action::Skipped, entry.id(), letter)
            })?;
        }
        Ok(())
    }
}

fn record(outcome: Action, id: String, letter: Option<&DeadLetter>) -> Record {
    Record {
        outcome,
        id,
        new_id: None,
        message_id: letter.and_then(|letter| letter.message_id.clone()),
        trace_id: letter.and_then(|letter| letter.trace_id.clone()),
        kind: letter.and_then(|letter| letter.kind.clone()),
        destination: None,
        reason: None,
    }
}
