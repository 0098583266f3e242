//! Sends many batches in one round trip, for a server that is far away.
//!
//! Each batch is still a script of its own, which checks all that it takes for granted. So any of
//! them may fail while others succeed, and every reply must be accounted for.

use super::{PageEnd, PageWriter, Placed, Presence};
use crate::engine::{Action, Counting, Event, Run, Step};
use crate::model::{Error, Result, StoreError, Warning};
use crate::store::{Batch, Outcome, Turn, Write};

impl<'a> PageWriter<'a, '_> {
    pub(super) fn queue(&mut self, mut steps: &[Placed<'a>]) {
        while !steps.is_empty() {
            let (batch, rest) = steps.split_at(self.batch_length(steps));
            self.queued.push(batch.to_vec());
            steps = rest;
        }
    }

    /// Whether a gate must have seen the queued steps pass, before it can judge those like `next`.
    pub(super) fn must_wait_for_queued(&self, next: &Step) -> bool {
        let key = |step: &Step| step.destination().map(|to| to.key.clone());
        next.action == Action::Deduplicated
            || self.gates.iter().any(|gate| gate.counts_all_destinations())
            || self.queued.iter().any(|batch| key(batch[0].1) == key(next))
    }

    /// Each batch is planned as if all those before it had been taken.
    fn in_turn(&self, queued: &[Vec<Placed<'a>>]) -> Vec<Batch<'a>> {
        let (mut batches, mut presence) = (Vec::new(), self.presence.clone());
        let mut previous: Option<Placed> = None;
        for steps in queued {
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

    pub(super) fn write_queued(&mut self, run: &mut Run) -> Result<PageEnd> {
        let queued = std::mem::take(&mut self.queued);
        let Some(writer) = run.writer.filter(|_| !queued.is_empty()) else {
            return Ok(PageEnd::Finished);
        };
        if run.reader.is_cancelled() {
            return Ok(PageEnd::Stopped);
        }
        let mut batches = self.in_turn(&queued);
        for batch in &batches {
            batch.check(run.reader)?;
        }
        run.emit(Event::Writing);
        let mut saved = self.save(run, &queued.concat())?;
        let mut replies = writer.send_ahead(&batches).into_iter();
        let mut end = Ok(PageEnd::Finished);
        for (steps, batch) in queued.iter().zip(&mut batches) {
            let (sent, is_in_step) = (replies.next(), end == Ok(PageEnd::Finished));
            if sent.is_none() {
                if !is_in_step || run.sink_error.is_some() {
                    break;
                }
                if run.reader.is_cancelled() {
                    end = Ok(PageEnd::Stopped);
                    break;
                }
                batch.turn = Turn::First;
            }
            let outcome = writer.complete(&Write::Batch(batch), sent);
            saved.note(steps.len(), &outcome);
            let written = match outcome {
                // Where it would have left a gap is no longer known, so the page is read again.
                Ok(Outcome::Unknown(_)) if !is_in_step && self.counting == Counting::Roughly => {
                    run.warn(Warning::CountsInDoubt);
                    Ok(None)
                }
                // The page is read again, and then goes one batch at a time.
                Err(StoreError::TooLarge(_)) => Ok(None),
                outcome => self.judge(run, batch, outcome),
            };
            let this_end = match written {
                Ok(Some((fates, then))) => {
                    self.account(run, steps, &fates);
                    then.map_or(Ok(PageEnd::Finished), |error| Err(error.into()))
                }
                Ok(None) => Ok(PageEnd::Shifted),
                Err(error) => Err(error),
            };
            end = worse(end, this_end);
        }
        let end = worse(end, saved.settle(run).map(|()| PageEnd::Finished));
        run.sink_error.take().map_or(end, Err)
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
