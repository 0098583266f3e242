//! The one loop: read a page, decide on each entry, let the gates screen that, and write.
//!
//! The next page is read and decided on while the server writes this one. The scripts check every
//! entry again, so it does not matter that those are stale by their turn.

use super::gates::{Gate, Proceed};
use super::page::{PageEnd, PageWriter, Presence};
use super::{Candidate, Decision, Page, Run, Verdict, Walk};
use crate::cancel::Cancel;
use crate::model::{DeadLetter, Result};
use crate::select::Unjudged;
use crate::store::{Commit, Prefetcher, overlap};

/// A compressed entry can be a thousand times larger once it is decoded. So a page ends when its
/// letters hold this much, and the rest of it is read again.
const DECODED_BYTES: usize = 8 << 20;
/// A run that has come this far is long enough to be worth a second connection.
const SECOND_CONNECTION_FROM: u64 = 1_000;

/// What a run does when a lost reply leaves it unsure of how many entries it has moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counting {
    /// It stops.
    Exact,
    /// It warns, and goes on.
    Roughly,
}

pub(crate) struct Drain<'a> {
    /// Each gate sees what the gates before it have left.
    pub gates: Vec<Box<dyn Gate + 'a>>,
    pub counting: Counting,
    /// Some entries that were to be taken were gone by then, or no longer passed their guard.
    pub overtaken: bool,
    unjudged: Unjudged,
}

/// Runs the loop without gates.
pub(crate) fn drain(
    run: &mut Run,
    walk: &mut dyn Walk,
    decide: impl FnMut(Candidate) -> Decision + Send,
) -> Result<()> {
    Drain::new().run(run, walk, decide)
}

impl Drain<'_> {
    pub(crate) fn new() -> Self {
        Self {
            gates: Vec::new(),
            counting: Counting::Exact,
            overtaken: false,
            unjudged: Unjudged::default(),
        }
    }

    /// `decide` must be pure: it runs ahead on another thread, and its decision may be thrown away.
    pub(crate) fn run(
        &mut self,
        run: &mut Run,
        walk: &mut dyn Walk,
        mut decide: impl FnMut(Candidate) -> Decision + Send,
    ) -> Result<()> {
        let mut outcome = self.each_page(run, walk, &mut decide);
        for gate in &mut self.gates {
            outcome = outcome.and_then(|()| gate.finish(run));
        }
        for warning in walk
            .warning()
            .into_iter()
            .chain(std::mem::take(&mut self.unjudged).warnings())
        {
            run.warn(warning);
        }
        outcome
    }

    fn each_page(
        &mut self,
        run: &mut Run,
        walk: &mut dyn Walk,
        decide: &mut (dyn FnMut(Candidate) -> Decision + Send),
    ) -> Result<()> {
        let (mut ahead, cancel) = (None, &run.reader.cancel());
        let (reader, writer) = (run.reader, run.writer.map(|writer| writer as &dyn Commit));
        let mut prefetcher = Prefetcher::worthwhile_from(SECOND_CONNECTION_FROM);
        // Freeing a page takes a while, so that is left to the other thread too.
        let mut spent = None;
        while self.may_proceed(run)? {
            let (page, mut decisions) = match ahead.take() {
                Some((mut page, decisions)) => {
                    walk.catch_up(&mut page);
                    (page, decisions)
                }
                None => {
                    let Some(page) = walk.read(run)? else { break };
                    let decisions = decide_page(&page, cancel, decide);
                    (page, decisions)
                }
            };
            if let Some(error) = decisions.last().and_then(|last| last.verdict.fatal()) {
                return Err(error);
            }
            self.screen(run, &page, &mut decisions)?;
            let is_last = decisions
                .last()
                .is_some_and(|last| matches!(last.verdict, Verdict::End));
            let goes_on = !is_last && decisions.len() == page.entries.len();
            prefetcher.count(reader, page.entries.len() as u64);
            let (mut reading, mut read) = (None, None);
            if goes_on {
                reading = walk.read_ahead(run, &page)?;
            }
            if let Some(reading) = reading.take_if(|_| !prefetcher.is_connected()) {
                read = reading(reader)?;
            }
            let (has_next, previous) = (read.is_some() || reading.is_some(), spent.take());
            let prepare = || {
                drop(previous);
                let next = read.or_else(|| prefetcher.read(reading?)?)?;
                let decisions = decide_page(&next, cancel, decide);
                Some((next, decisions))
            };
            let mut writer =
                PageWriter::new(&page, &decisions, &mut self.gates, self.counting, writer);
            let (next, end) = if has_next {
                overlap(prepare, || writer.write(run))
            } else {
                drop(prepare);
                (None, writer.write(run))
            };
            let (end, presence) = (end?, writer.presence);
            let mut taken = Vec::new();
            for (entry, presence) in page.entries.iter().zip(&presence) {
                if *presence == Presence::Taken {
                    taken.push(entry);
                }
            }
            if let Some(agreed) = &mut run.agreed {
                for entry in &taken {
                    agreed.take(&page.source.key, entry);
                }
            }
            if end == PageEnd::Shifted {
                walk.reread(run, &taken)?;
                continue;
            }
            for decision in &decisions {
                if let Verdict::Pass(miss) = &decision.verdict {
                    self.unjudged.note(miss);
                }
            }
            if end == PageEnd::Stopped {
                break;
            }
            self.overtaken |= presence.contains(&Presence::Overtaken);
            walk.pass(&page.entries[..decisions.len()], &presence);
            if is_last {
                break;
            }
            ahead = next.flatten();
            if ahead.is_some() && !reader.is_far() {
                spent = Some((page, decisions));
            }
        }
        Ok(())
    }

    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        if let Some(agreed) = &run.agreed {
            agreed.pass_newcomers(page, decisions);
        }
        for gate in &mut self.gates {
            gate.screen(run, page, decisions)?;
        }
        if let Some(agreed) = &run.agreed {
            agreed.pass_surplus(page, decisions);
        }
        if let Some(draft) = &mut run.draft {
            draft.count_page(page, decisions);
        }
        Ok(())
    }

    fn may_proceed(&mut self, run: &mut Run) -> Result<bool> {
        for gate in &mut self.gates {
            if gate.before_page(run)? == Proceed::No {
                return Ok(false);
            }
        }
        Ok(!run.reader.is_cancelled())
    }
}

/// Decides on the entries in order, up to the first that ends the walk or fills the page.
fn decide_page(
    page: &Page,
    cancel: &Cancel,
    decide: &mut dyn FnMut(Candidate) -> Decision,
) -> Vec<Decision> {
    let mut decisions = Vec::with_capacity(page.entries.len());
    let (mut from_here, mut decoded) = (page.from_here, 0);
    for entry in &page.entries {
        if cancel.is_requested() || decoded > DECODED_BYTES {
            break;
        }
        if entry
            .stream_id()
            .is_some_and(|id| page.reserved.contains(&id))
        {
            decisions.push(Verdict::PASS.into());
            continue;
        }
        let decision = decide(Candidate {
            entry,
            claims: &page.claims,
            standing: page.source.standing,
            from_here,
        });
        from_here = from_here.saturating_sub(1);
        decoded += decision.letter.as_ref().map_or(0, DeadLetter::size);
        let is_last =
            matches!(decision.verdict, Verdict::End) || decision.verdict.fatal().is_some();
        decisions.push(decision);
        if is_last {
            break;
        }
    }
    decisions
}
