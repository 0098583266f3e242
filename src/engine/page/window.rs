//! The one write path: the batches of a window are archived, sent, and accounted for.
//!
//! Nearby, a window holds one batch. For a server that is far away it holds many, which share a
//! round trip. Each is still a script of its own, which checks all that it takes for granted. So
//! any of them may fail while others succeed, and every reply must be accounted for.

use super::{PageEnd, PageWriter, Placed, Presence};
use crate::engine::{Counting, Event, Run};
use crate::model::{Error, Locator, Result, StoreError, Warning};
use crate::store::{self, Batch, Item, Outcome, Receipt, Turn, container};

impl<'a> PageWriter<'a, '_> {
    /// Writes the batches that wait in the window, and leaves it empty.
    pub(super) fn flush(&mut self, run: &mut Run) -> Result<PageEnd> {
        let window = std::mem::take(&mut self.window);
        if window.is_empty() {
            return Ok(PageEnd::Finished);
        }
        if run.reader.is_cancelled() {
            return Ok(PageEnd::Stopped);
        }
        let mut batches = self.plan(&window);
        for batch in &batches {
            batch.check(run.reader)?;
        }
        let Some(writer) = self.writer else {
            for steps in &window {
                self.account(run, steps, &vec![Receipt::Taken(None); steps.len()]);
            }
            return run.sink_error.take().map_or(Ok(PageEnd::Finished), Err);
        };
        run.emit(Event::Writing);
        let mut saved = self.save(run, &window.concat())?;
        // A window that is archived for good holds just one batch.
        batches[0].ticket = saved.ticket;
        let (mut end, mut unsent) = (Ok(PageEnd::Finished), &window[..]);
        loop {
            let outcomes = writer.commit_leading(&batches);
            for settled in writer.take_settled() {
                run.note_settled(settled);
            }
            let (sent, rest) = unsent.split_at(outcomes.len());
            for ((steps, batch), outcome) in sent.iter().zip(&batches).zip(outcomes) {
                saved.note(steps.len(), &outcome);
                let is_in_step = end == Ok(PageEnd::Finished);
                end = worse(end, self.take_in(run, steps, batch, outcome, is_in_step));
            }
            if rest.is_empty() || end != Ok(PageEnd::Finished) || run.sink_error.is_some() {
                break;
            }
            if run.reader.is_cancelled() {
                end = Ok(PageEnd::Stopped);
                break;
            }
            (batches, unsent) = (self.plan(rest), rest);
        }
        let end = worse(saved.settle(run).map(|()| PageEnd::Finished), end);
        worse(
            run.sink_error.take().map_or(Ok(PageEnd::Finished), Err),
            end,
        )
    }

    /// Each batch is planned as if all those before it had been taken.
    fn plan(&self, window: &[Vec<Placed<'a>>]) -> Vec<Batch<'a>> {
        let (mut batches, mut presence) = (Vec::new(), self.presence.clone());
        let mut previous: Option<Placed> = None;
        for steps in window {
            let mut batch = self.batch(steps, &presence);
            if let Some((at, step)) = previous {
                batch.turn =
                    Turn::After(step.goes_with(steps[0].1).then(|| &self.page.entries[at]));
            }
            batches.push(batch);
            for &(at, _) in steps {
                presence[at] = Presence::Taken;
            }
            previous = steps.last().copied();
        }
        batches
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
            items.push(Item {
                locator,
                entry,
                body: step.body.as_ref(),
                original: step.original,
                guard: step.guard,
                mark: step.mark.as_ref(),
                effects: &step.effects,
            });
        }
        let first = steps[0].1;
        Batch {
            source: &self.page.source,
            take: &first.take,
            to: first.destination(),
            items,
            turn: Turn::First,
            ticket: None,
        }
    }

    /// Accounts for what came of one batch. It `is_in_step` if all before it went as planned.
    fn take_in(
        &mut self,
        run: &mut Run,
        steps: &[Placed],
        batch: &Batch,
        outcome: store::Result<Outcome>,
        is_in_step: bool,
    ) -> Result<PageEnd> {
        let count = steps.len() as u64;
        match outcome {
            Ok(Outcome::Done { receipts, then }) => {
                self.account(run, steps, &receipts);
                then.map_or(Ok(PageEnd::Finished), |error| Err(error.into()))
            }
            Ok(Outcome::Shifted) => Ok(PageEnd::Shifted),
            Ok(Outcome::Unknown(_))
                if self.counting == Counting::Roughly && !run.has_exact_archive() =>
            {
                run.warn(Warning::CountsInDoubt);
                // Out of step, it is no longer known where the batch would have left a gap.
                if !is_in_step || container(batch.source.kind).still_holds(run.reader, batch)? {
                    return Ok(PageEnd::Shifted);
                }
                self.account(run, steps, &vec![Receipt::Unconfirmed; steps.len()]);
                Ok(PageEnd::Finished)
            }
            // The page is read again, and then goes one batch at a time.
            Err(StoreError::TooLarge(_)) if self.is_pipelined => Ok(PageEnd::Shifted),
            Err(StoreError::TooLarge(said)) => Ok(PageEnd::TooLarge(said)),
            Err(error) if !error.may_have_written() => Err(error.into()),
            Err(cause) if cause.is_from_inside_a_script() => Err(Error::HalfDone {
                cause: cause.into(),
                count,
            }),
            Ok(Outcome::Unknown(cause)) | Err(cause) => Err(Error::InDoubt {
                cause: cause.into(),
                count,
            }),
        }
    }
}

/// The end that decides how the run goes on. No doubt about what has moved may be dropped.
fn worse(earlier: Result<PageEnd>, later: Result<PageEnd>) -> Result<PageEnd> {
    match (earlier, later) {
        (
            Err(Error::HalfDone { cause, count }),
            Err(Error::HalfDone { count: more, .. } | Error::InDoubt { count: more, .. }),
        )
        | (Err(Error::InDoubt { count: more, .. }), Err(Error::HalfDone { cause, count })) => {
            Err(Error::HalfDone {
                cause,
                count: count + more,
            })
        }
        (Err(Error::InDoubt { cause, count }), Err(Error::InDoubt { count: more, .. })) => {
            Err(Error::InDoubt {
                cause,
                count: count + more,
            })
        }
        (_, Err(doubt @ (Error::InDoubt { .. } | Error::HalfDone { .. }))) => Err(doubt),
        (Err(error), _) | (_, Err(error)) => Err(error),
        (Ok(PageEnd::Finished), end) | (end, _) => end,
    }
}
