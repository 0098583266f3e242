//! Watches the first few messages to each destination, and lets the rest go only on evidence that
//! those were finished.

mod clock;
mod evidence;
mod probes;
mod watched;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::{Gate, Proceed};
use crate::engine::{CanaryProof, Decision, Event, Halt, Page, Run, Step, Wait};
use crate::framework::Dlq;
use crate::model::{Entry, Name, Result, StreamId};
use crate::time;
use clock::Look;
use evidence::Evidence;

pub(crate) struct Canary<'a> {
    dlq: &'a Dlq,
    size: u64,
    watch: Duration,
    /// How many messages have gone ahead to each destination. Once that is `size` and they have been
    /// watched, the destination has passed, for all the keys of the run.
    sent: &'a RefCell<HashMap<Name, u64>>,
    /// The destinations of the messages that have yet to be watched, and how many those are.
    watching: HashSet<Name>,
    unwatched: u64,
    /// The next message must wait until those have been watched.
    is_due: bool,
    evidence: Evidence<'a>,
}

impl Gate for Canary<'_> {
    fn before_page(&mut self, run: &mut Run) -> Result<Proceed> {
        if self.is_due {
            self.finish(run)?;
        }
        Ok(if run.is_halted() {
            Proceed::No
        } else {
            Proceed::Yes
        })
    }

    fn screen(&mut self, run: &mut Run, _: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        let (mut counts, mut end) = (HashMap::new(), decisions.len());
        for (at, decision) in decisions.iter().enumerate() {
            let Some(key) = self.unproven(decision) else {
                continue;
            };
            let count = counts
                .entry(key)
                .or_insert_with(|| self.sent.borrow().get(key).copied().unwrap_or(0));
            if *count == self.size {
                (self.is_due, end) = (true, at);
                break;
            }
            *count += 1;
            if let Some(target) = decision.step().and_then(|step| step.to.as_ref())
                && let Some(letter) = &decision.letter
            {
                self.evidence.prepare(run, target, letter)?;
            }
        }
        decisions.truncate(end);
        Ok(())
    }

    fn passed(&mut self, entry: &Entry, decision: &Decision, new_id: Option<StreamId>) {
        self.evidence.took(entry);
        if let Some(key) = self.unproven(decision) {
            self.evidence.follow(entry, decision, key, new_id);
            *self.sent.borrow_mut().entry(key.clone()).or_default() += 1;
            self.watching.insert(key.clone());
            self.unwatched += 1;
        }
    }

    /// Watches what has gone ahead, and starts afresh for the destinations that have yet to pass.
    fn finish(&mut self, run: &mut Run) -> Result<()> {
        let sent = self.unwatched;
        if sent > 0 && !run.is_dry() && !run.is_halted() {
            let reader = run.reader;
            let ending = clock::watch(reader, self.watch, |look| {
                let seen = self.evidence.look(reader, look)?;
                if let Look::Early(left) = look {
                    let (left, succeeded) = (time::millis(left), seen.succeeded);
                    run.emit(Event::Waiting(Some(Wait::Canary {
                        sent,
                        left,
                        succeeded,
                    })));
                }
                Ok(match seen.trouble {
                    Some((failure, count, key)) => Some(Event::Halted(Halt::Canary {
                        sent,
                        count,
                        key,
                        failure,
                    })),
                    None => (seen.succeeded == Some(sent))
                        .then_some(Event::CanaryPassed(CanaryProof::Seen(sent))),
                })
            });
            run.emit(Event::Waiting(None));
            match ending? {
                Some(ending) => run.emit(ending),
                None if run.reader.is_cancelled() => {}
                None => {
                    run.emit(Event::CanaryPassed(self.evidence.proof()));
                    if let Some(caveat) = self.evidence.caveat(time::millis(self.watch)) {
                        run.warn(caveat);
                    }
                }
            }
        }
        *self = Self::new(self.dlq, self.size, self.watch, self.sent);
        Ok(())
    }
}

impl<'a> Canary<'a> {
    pub(crate) fn new(
        dlq: &'a Dlq,
        size: u64,
        watch: Duration,
        sent: &'a RefCell<HashMap<Name, u64>>,
    ) -> Self {
        Self {
            dlq,
            size,
            watch,
            sent,
            watching: HashSet::new(),
            unwatched: 0,
            is_due: false,
            evidence: Evidence::new(dlq),
        }
    }

    /// The decision's destination, unless that has passed.
    fn unproven<'d>(&self, decision: &'d Decision) -> Option<&'d Name> {
        let key = &decision.step().and_then(Step::destination)?.key;
        (self.sent.borrow().get(key) != Some(&self.size) || self.watching.contains(key))
            .then_some(key)
    }
}
