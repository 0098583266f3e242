//! Watches the first few messages to each destination, and lets the rest go only on evidence that those were finished.
//!
//! An ack alone proves nothing, since consumers ack when they retry or dead-letter too. So each
//! message is also looked for, under whatever new id, wherever a failure would have put it.

mod probes;
mod returns;
mod watched;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::{Gate, Proceed};
use crate::engine::{CanaryFailure, Decision, Event, Halt, Page, Run, Step, Target, Wait};
use crate::framework::{self, Dlq, Places, Queue};
use crate::model::{DeadLetter, Entry, Error, KeyType, Name, Result, StreamId};
use crate::store::{Extent, Reader, container, query};
use crate::time;
use probes::Probes;
use returns::{Look, Returns};
use watched::Watched;

const POLL: Duration = Duration::from_millis(200);
/// A message that is being retried can slip between two looks, but hardly between all of these.
const FINAL_LOOKS: usize = 3;

/// What became of how many of the messages, and in which key.
type Trouble = (CanaryFailure, u64, Name);

pub(crate) struct Canary<'a> {
    dlq: &'a Dlq,
    size: u64,
    watch: Duration,
    /// How many messages have gone ahead to each destination. Once that is `size` and they have been
    /// watched, the destination has passed.
    sent: HashMap<Name, u64>,
    /// The next message must wait until those that went ahead have been watched.
    is_due: bool,
    probes: Probes,
    destinations: HashMap<Name, Watched>,
    returns: Returns,
}

fn extent(reader: &Reader, key: &Name) -> Result<Option<Extent>> {
    match reader.ask(query::key_type(key))? {
        KeyType::Queue(kind) => Ok(Some(Extent::read(reader, key, kind)?)),
        KeyType::Missing | KeyType::Other(_) => Ok(None),
    }
}

impl Gate for Canary<'_> {
    fn before_page(&mut self, run: &mut Run) -> Result<Proceed> {
        if self.is_due {
            self.finish(run)?;
        }
        Ok(if run.report().halted.is_some() { Proceed::No } else { Proceed::Yes })
    }

    fn screen(&mut self, run: &mut Run, _: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        let mut counts = HashMap::new();
        for (at, decision) in decisions.iter().enumerate() {
            let (Some(Step { to: Some(target), .. }), Some(letter)) = (decision.step(), &decision.letter)
            else {
                continue;
            };
            let key = &target.destination.key;
            if self.has_passed(key) {
                continue;
            }
            let count = counts.entry(key).or_insert_with(|| self.sent.get(key).copied().unwrap_or(0));
            if *count == self.size {
                self.is_due = true;
                decisions.truncate(at);
                break;
            }
            *count += 1;
            self.prepare(run, target, letter)?;
        }
        Ok(())
    }

    fn passed(&mut self, entry: &Entry, decision: &Decision, new_id: Option<StreamId>) {
        self.returns.took(&self.dlq.key, entry);
        if let (Some(step), Some(letter)) = (decision.step(), &decision.letter)
            && let Some(to) = step.destination()
            && let Some(watched) = self.destinations.get_mut(&to.key)
        {
            watched.new_ids.extend(new_id);
            self.probes.add(letter, step.body.as_ref(), new_id);
            *self.sent.entry(to.key.clone()).or_default() += 1;
        }
    }

    /// Watches what has gone ahead, and starts afresh for the destinations that have yet to pass.
    fn finish(&mut self, run: &mut Run) -> Result<()> {
        let outcome = self.judge(run);
        *self = Self { sent: std::mem::take(&mut self.sent), ..Self::new(self.dlq, self.size, self.watch) };
        outcome
    }
}

impl<'a> Canary<'a> {
    pub(crate) fn new(dlq: &'a Dlq, size: u64, watch: Duration) -> Self {
        let (probes, returns) = (Probes::new(&dlq.context), Returns::default());
        Self {
            dlq,
            size,
            watch,
            sent: HashMap::new(),
            is_due: false,
            probes,
            destinations: HashMap::new(),
            returns,
        }
    }

    fn has_passed(&self, key: &Name) -> bool {
        self.sent.get(key) == Some(&self.size) && !self.destinations.contains_key(key)
    }

    fn judge(&self, run: &mut Run) -> Result<()> {
        let sent = self.probes.count();
        if sent == 0 || run.is_dry() || run.report().halted.is_some() {
            return Ok(());
        }
        match self.watch(run)? {
            Some((failure, count, key)) => {
                run.emit(Event::Halted(Halt::Canary { sent, count, key, failure }))
            }
            None if run.reader.is_cancelled() => {}
            None => run.emit(Event::CanaryPassed),
        }
        Ok(())
    }
    /// Notes how things stand around a destination, or refuses one whose consumers can't be seen.
    fn prepare(&mut self, run: &Run, target: &Target, letter: &DeadLetter) -> Result<()> {
        let (reader, key, kind) = (run.reader, &target.destination.key, target.destination.kind());
        let groups = target.stream.as_ref().map_or(&[][..], |stream| &stream.groups);
        // Without groups, only the message's own framework can say where its workers keep it.
        let mut own = Places::default();
        framework::of(letter).places(&Queue::new(key, kind), &mut own);
        if container(kind).traits().has_groups {
            if groups.is_empty() {
                return Err(Error::CanaryBlindToStream(key.clone()));
            }
        } else if own.in_flight.is_empty() {
            return Err(Error::CanaryBlindToList(key.clone()));
        }
        if self.destinations.contains_key(key) {
            return Ok(());
        }
        let mut streams = target.places.retry_streams.clone();
        let mut dlqs = [framework::likely_dlqs(key), target.places.dlqs.clone()].concat();
        dlqs.extend(run.policy.queue(key).and_then(|queue| queue.expiry.clone()));
        for policy in groups.iter().filter_map(|group| run.policy.group(key, &group.name)) {
            streams.extend(policy.retry_to.clone());
            dlqs.extend(policy.dead_letter.clone());
        }
        self.destinations
            .insert(key.clone(), Watched::new(reader, &target.destination, streams, own.in_flight));
        if run.is_dry() {
            return Ok(());
        }
        self.returns.watch(reader, &self.dlq.key, extent(reader, &self.dlq.key)?)?;
        // These names are guesses, and a narrow ACL may not cover them.
        for dlq in dlqs {
            if let Ok(extent) = extent(reader, &dlq) {
                self.returns.watch(reader, &dlq, extent)?;
            }
        }
        Ok(())
    }

    fn watch(&self, run: &mut Run) -> Result<Option<Trouble>> {
        let (reader, started) = (run.reader, Instant::now());
        let mut trouble = None;
        while trouble.is_none() && !reader.is_cancelled() {
            let Some(left) = self.watch.checked_sub(started.elapsed()) else { break };
            run.emit(Event::Waiting(Some(Wait::Canary {
                sent: self.probes.count(),
                left: time::millis(left),
            })));
            reader.sleep(POLL.min(left));
            trouble = self.returns.find(reader, &self.probes, Look::Ends)?;
            for watched in self.destinations.values() {
                trouble = trouble.or(watched.trimmed(reader)?);
            }
        }
        for _ in 0..FINAL_LOOKS {
            if trouble.is_some() || reader.is_cancelled() {
                break;
            }
            for watched in self.destinations.values() {
                trouble = trouble.or(watched.unfinished(reader, &self.probes)?);
            }
            trouble = self.returns.find(reader, &self.probes, Look::Ends)?.or(trouble);
        }
        if trouble.is_none() {
            trouble = self.returns.find(reader, &self.probes, Look::Whole)?;
        }
        run.emit(Event::Waiting(None));
        Ok(trouble)
    }
}
