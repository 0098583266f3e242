//! Watches the first few messages to each destination, and lets the rest go only on evidence that
//! those were finished.

mod jobs;
mod messages;
mod probes;
mod returns;
mod watched;

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::{Gate, Proceed};
use crate::engine::{CanaryFailure, CanaryProof, Decision, Event, Halt, Page, Run, Step, Wait};
use crate::framework::Dlq;
use crate::model::{ContainerKind, Entry, KeyType, Name, Result, StreamId, Warning};
use crate::store::{Extent, Reader, query};
use crate::time;

const POLL: Duration = Duration::from_millis(200);
/// A message that is being retried can slip between two looks, but hardly between all of these.
const FINAL_LOOKS: usize = 3;

/// What became of how many of the messages, and in which key.
type Trouble = (CanaryFailure, u64, Name);

/// Gathers the evidence for one watch.
trait Witness {
    /// Notes how things stand before these go ahead, or refuses a destination whose consumers can't be seen.
    fn prepare(&mut self, run: &Run, ahead: &[&Decision]) -> Result<()>;

    /// Notes an entry that left the DLQ, whether or not it is watched.
    fn took(&mut self, entry: &Entry, decision: &Decision);

    fn follow(&mut self, entry: &Entry, decision: &Decision, new_id: Option<StreamId>);

    /// What is already known to have gone wrong.
    fn failed(&self, reader: &Reader) -> Result<Option<Trouble>>;

    /// What has not been finished, now that the watch is over.
    fn unfinished(&self, reader: &Reader) -> Result<Option<Trouble>>;

    /// What it shows if nothing went wrong.
    fn proof(&self) -> CanaryProof {
        CanaryProof::Ack
    }

    /// What a pass leaves unproven.
    fn caveat(&self, _watched: i64) -> Option<Warning> {
        None
    }
}

pub(crate) struct Canary<'a> {
    dlq: &'a Dlq,
    size: u64,
    watch: Duration,
    /// How many messages have gone ahead to each destination. Once that is `size` and they have been
    /// watched, the destination has passed.
    sent: HashMap<Name, u64>,
    /// The destinations of the messages that have yet to be watched, and how many those are.
    watching: HashSet<Name>,
    unwatched: u64,
    /// The next message must wait until those have been watched.
    is_due: bool,
    witness: Box<dyn Witness + 'a>,
}

fn extent(reader: &Reader, key: &Name) -> Result<Option<Extent>> {
    match reader.ask(query::key_type(key))? {
        KeyType::Queue(kind) if kind != ContainerKind::SortedSet => {
            Ok(Some(Extent::read(reader, key, kind)?))
        }
        _ => Ok(None),
    }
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
        let (mut counts, mut ahead, mut end) = (HashMap::new(), Vec::new(), decisions.len());
        for (at, decision) in decisions.iter().enumerate() {
            let Some(key) = self.unproven(decision) else {
                continue;
            };
            let count = counts
                .entry(key)
                .or_insert_with(|| self.sent.get(key).copied().unwrap_or(0));
            if *count == self.size {
                (self.is_due, end) = (true, at);
                break;
            }
            *count += 1;
            ahead.push(decision);
        }
        if !ahead.is_empty() {
            self.witness.prepare(run, &ahead)?;
        }
        decisions.truncate(end);
        Ok(())
    }

    fn passed(&mut self, entry: &Entry, decision: &Decision, new_id: Option<StreamId>) {
        self.witness.took(entry, decision);
        if let Some(key) = self.unproven(decision) {
            self.witness.follow(entry, decision, new_id);
            *self.sent.entry(key.clone()).or_default() += 1;
            self.watching.insert(key.clone());
            self.unwatched += 1;
        }
    }

    /// Watches what has gone ahead, and starts afresh for the destinations that have yet to pass.
    fn finish(&mut self, run: &mut Run) -> Result<()> {
        let sent = self.unwatched;
        if sent > 0 && !run.is_dry() && !run.is_halted() {
            match self.watch(run)? {
                Some((failure, count, key)) => run.emit(Event::Halted(Halt::Canary {
                    sent,
                    count,
                    key,
                    failure,
                })),
                None if run.reader.is_cancelled() => {}
                None => {
                    run.emit(Event::CanaryPassed(self.witness.proof()));
                    if let Some(caveat) = self.witness.caveat(time::millis(self.watch)) {
                        run.warn(caveat);
                    }
                }
            }
        }
        *self = Self {
            sent: std::mem::take(&mut self.sent),
            ..Self::new(self.dlq, self.size, self.watch)
        };
        Ok(())
    }
}

impl<'a> Canary<'a> {
    pub(crate) fn new(dlq: &'a Dlq, size: u64, watch: Duration) -> Self {
        let witness: Box<dyn Witness> = match dlq.context.jobs() {
            Some(framework) => Box::new(jobs::JobWitness::new(dlq, framework)),
            None => Box::new(messages::MessageWitness::new(dlq)),
        };
        Self {
            dlq,
            size,
            watch,
            sent: HashMap::new(),
            watching: HashSet::new(),
            unwatched: 0,
            is_due: false,
            witness,
        }
    }

    /// The decision's destination, unless that has passed.
    fn unproven<'d>(&self, decision: &'d Decision) -> Option<&'d Name> {
        let key = &decision.step().and_then(Step::destination)?.key;
        (self.sent.get(key) != Some(&self.size) || self.watching.contains(key)).then_some(key)
    }

    fn watch(&self, run: &mut Run) -> Result<Option<Trouble>> {
        let (reader, started) = (run.reader, Instant::now());
        let (mut trouble, mut pause) = (None, POLL);
        while trouble.is_none() && !reader.is_cancelled() {
            let Some(left) = self.watch.checked_sub(started.elapsed()) else {
                break;
            };
            run.emit(Event::Waiting(Some(Wait::Canary {
                sent: self.unwatched,
                left: time::millis(left),
            })));
            reader.sleep(pause.min(left));
            let look = Instant::now();
            trouble = self.witness.failed(reader)?;
            // A look through large keys should keep the server busy for only a part of the time.
            pause = POLL.max(look.elapsed() * 3);
        }
        if trouble.is_none() && !reader.is_cancelled() {
            trouble = self.witness.unfinished(reader)?;
        }
        run.emit(Event::Waiting(None));
        Ok(trouble)
    }
}
