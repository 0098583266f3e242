//! Tells the gates and the front end what became of a page's entries.

use std::collections::{BTreeMap, BTreeSet};

use super::{PageWriter, Placed, Presence};
use crate::archive::ArchiveWriter;
use crate::engine::{Action, CauseTally, Decision, Event, Flow, Record, Run};
use crate::framework;
use crate::model::{Skip, State, Warning};

use crate::store::{Receipt, Take};

impl PageWriter<'_, '_> {
    pub(super) fn account(&mut self, run: &mut Run, steps: &[Placed], receipts: &[Receipt]) {
        let first = steps[0].1;
        let to = first.destination().map(|to| to.key.clone());
        let count = |wanted: Receipt| {
            receipts
                .iter()
                .filter(|&&receipt| receipt == wanted)
                .count() as u64
        };
        let flow = Flow {
            from: self.page.source.key.clone(),
            group: first.take.group().cloned(),
            action: first.action,
            to: to.clone(),
        };
        run.emit(Event::Done(
            flow,
            receipts.len() as u64 - count(Receipt::NotTaken),
        ));
        if let unconfirmed @ 1.. = count(Receipt::Unconfirmed) {
            run.emit(Event::Unconfirmed(unconfirmed));
            run.warn(Warning::Unconfirmed);
        }
        let (mut causes, mut states) = (BTreeMap::new(), BTreeMap::new());
        for (&(at, step), &receipt) in steps.iter().zip(receipts) {
            let new_id = match receipt {
                Receipt::Taken(id) => id,
                Receipt::Unconfirmed => None,
                Receipt::NotTaken => {
                    self.presence[at] = Presence::Overtaken;
                    // What is not taken from a queue has been dealt with. What is not restored has not.
                    if matches!(step.take, Take::Archived { .. }) {
                        self.skips.push((at, Skip::JobExists));
                    }
                    continue;
                }
            };
            if self.writer.is_some() {
                self.presence[at] = Presence::Taken;
            }
            if let Some(standpoint) = step
                .standpoint
                .as_ref()
                .filter(|it| it.state != State::Dead)
            {
                *states.entry(standpoint.state).or_default() += 1;
            }
            if let Decision {
                cause: Some(cause),
                letter: Some(letter),
                ..
            } = &self.decisions[at]
            {
                causes.entry(*cause).or_insert((0, letter)).0 += 1;
                if let Some(follow_up) = framework::of(letter).follow_up
                    && step.action == Action::Moved
                    && !run.is_dry()
                {
                    run.emit(Event::FollowUp(follow_up, self.page.entries[at].id()));
                }
            }
            for gate in self.gates.iter_mut() {
                gate.passed(&self.page.entries[at], &self.decisions[at], new_id);
            }
            if run.wants_record_of_move() {
                let record = Record {
                    new_id,
                    destination: to.clone(),
                    ..self.record(at, step.action)
                };
                run.emit(Event::Record(record.into()));
            }
        }
        for (state, count) in states {
            run.emit(Event::Live(state, count));
        }
        for (id, (count, letter)) in causes {
            run.emit(Event::Cause(id, CauseTally::of(letter, count)));
        }
        if run
            .archive
            .as_ref()
            .is_some_and(ArchiveWriter::is_for_doubts)
        {
            for doubt in BTreeSet::from_iter(steps.iter().filter_map(|(_, step)| step.doubt)) {
                run.emit(Event::Doubted(doubt));
            }
        }
        run.emit(Event::Examined(steps.len() as u64));
    }

    pub(super) fn report_skip(&self, run: &mut Run, at: usize, skip: Skip) {
        if run.sink_wants_records() {
            let record = Record {
                skip: Some(skip.clone()),
                ..self.record(at, Action::Skipped)
            };
            run.emit(Event::Record(record.into()));
        }
        run.skip(skip, self.page.entries[at].id());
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
