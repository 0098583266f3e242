//! The evidence about messages on streams and lists.
//!
//! An ack alone proves nothing, since consumers ack when they retry or dead-letter too. So each
//! message is also looked for, under whatever new id, wherever a failure would have put it.

use std::collections::HashMap;

use super::probes::Probes;
use super::returns::{Look, Returns};
use super::watched::Watched;
use super::{FINAL_LOOKS, Trouble, Witness, extent};
use crate::engine::{Decision, Run, Step, Target};
use crate::framework::{self, Dlq, Places, Queue};
use crate::model::{DeadLetter, Entry, Error, Name, Result, StreamId};
use crate::store::{Reader, container};

pub(super) struct MessageWitness<'a> {
    dlq: &'a Dlq,
    probes: Probes,
    destinations: HashMap<Name, Watched>,
    returns: Returns,
}

impl Witness for MessageWitness<'_> {
    fn prepare(&mut self, run: &Run, ahead: &[&Decision]) -> Result<()> {
        for decision in ahead {
            if let (
                Some(Step {
                    to: Some(target), ..
                }),
                Some(letter),
            ) = (decision.step(), &decision.letter)
            {
                self.prepare_destination(run, target, letter)?;
            }
        }
        Ok(())
    }

    fn took(&mut self, entry: &Entry, _: &Decision) {
        self.returns.took(&self.dlq.key, entry);
    }

    fn follow(&mut self, _: &Entry, decision: &Decision, new_id: Option<StreamId>) {
        let (Some(step), Some(letter)) = (decision.step(), &decision.letter) else {
            return;
        };
        self.probes.add(letter, step.body.as_ref(), new_id);
        if let Some(watched) = step
            .destination()
            .and_then(|to| self.destinations.get_mut(&to.key))
        {
            watched.new_ids.extend(new_id);
        }
    }

    fn failed(&self, reader: &Reader) -> Result<Option<Trouble>> {
        let mut trouble = self.returns.find(reader, &self.probes, Look::Ends)?;
        for watched in self.destinations.values() {
            trouble = trouble.or(watched.trimmed(reader)?);
        }
        Ok(trouble)
    }

    fn unfinished(&self, reader: &Reader) -> Result<Option<Trouble>> {
        for _ in 0..FINAL_LOOKS {
            let mut trouble = None;
            for watched in self.destinations.values() {
                trouble = trouble.or(watched.unfinished(reader, &self.probes)?);
            }
            trouble = self
                .returns
                .find(reader, &self.probes, Look::Ends)?
                .or(trouble);
            if trouble.is_some() {
                return Ok(trouble);
            }
        }
        self.returns.find(reader, &self.probes, Look::Whole)
    }
}

impl<'a> MessageWitness<'a> {
    pub(super) fn new(dlq: &'a Dlq) -> Self {
        Self {
            dlq,
            probes: Probes::new(&dlq.context),
            destinations: HashMap::new(),
            returns: Returns::default(),
        }
    }

    fn prepare_destination(
        &mut self,
        run: &Run,
        target: &Target,
        letter: &DeadLetter,
    ) -> Result<()> {
        let (reader, key, kind) = (
            run.reader,
            &target.destination.key,
            target.destination.kind(),
        );
        let groups = target
            .stream
            .as_ref()
            .map_or(&[][..], |stream| &stream.groups);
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
        if run.is_dry() || self.destinations.contains_key(key) {
            return Ok(());
        }
        let mut streams = target.places.retry_streams.clone();
        let mut dlqs = [framework::likely_dlqs(key), target.places.dlqs.clone()].concat();
        dlqs.extend(run.policy.queue(key).and_then(|queue| queue.expiry.clone()));
        for policy in groups
            .iter()
            .filter_map(|group| run.policy.group(key, &group.name))
        {
            streams.extend(policy.retry_to.clone());
            dlqs.extend(policy.dead_letter.clone());
        }
        self.returns
            .watch(reader, &self.dlq.key, extent(reader, &self.dlq.key)?)?;
        // These names are guesses, and a narrow ACL may not cover them.
        for dlq in dlqs {
            if let Ok(extent) = extent(reader, &dlq) {
                self.returns.watch(reader, &dlq, extent)?;
            }
        }
        self.destinations.insert(
            key.clone(),
            Watched::new(reader, &target.destination, streams, own.in_flight)?,
        );
        Ok(())
    }
}
