//! Compares a message of a guessed layout with those that its destination holds.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Gate;
use crate::engine::{Decision, Event, Page, Run, Step, Verdict};
use crate::framework::{self, Decoded, Dlq, Edits, Fit, Samples};
use crate::model::{Body, DeadLetter, Doubt, Entry, Name, Result, Skip, StreamId, Warning};

/// Shapes are without number, so the verdicts on them are not all kept.
const REMEMBERED: usize = 10_000;

pub(crate) struct Shapes<'a> {
    dlq: &'a Dlq,
    edits: &'a Edits,
    /// The operator named the destination, which always wins.
    pub only_warns: bool,
    /// The operator allowed a destination that does not exist, and so has nothing to compare with.
    pub may_create: bool,
    /// What each destination held before this run added to it.
    samples: HashMap<Name, Samples>,
    /// For each destination and shape, how it fits, and the names that it lacks.
    fits: HashMap<(Name, u64), (Fit, Vec<Name>)>,
    gaps: BTreeMap<Name, Gaps>,
}

/// The messages that went to one destination without some field that its own all have.
#[derive(Default)]
struct Gaps {
    count: u64,
    first: String,
    names: BTreeSet<Name>,
}

impl<'a> Shapes<'a> {
    pub(crate) fn new(dlq: &'a Dlq, edits: &'a Edits) -> Self {
        Self {
            dlq,
            edits,
            only_warns: false,
            may_create: false,
            samples: HashMap::new(),
            fits: HashMap::new(),
            gaps: BTreeMap::new(),
        }
    }

    /// Samples the page's new destinations side by side.
    fn sample(&mut self, run: &Run, decisions: &[Decision]) -> Result<()> {
        let (mut wanted, mut seen) = (Vec::new(), HashSet::new());
        for decision in decisions {
            if let Some(Step {
                to: Some(to),
                body: Some(_),
                ..
            }) = decision.step()
                && let Some(letter) = decision
                    .letter
                    .as_ref()
                    .filter(|letter| letter.guess.is_some())
                && !to.queue.is_of_jobs
                && !self.samples.contains_key(&to.destination.key)
                && seen.insert(&to.destination.key)
            {
                wanted.push((&to.destination, letter));
            }
        }
        let read = run.reader.side_by_side(&wanted, |(to, letter)| {
            Samples::read(run.reader, &to.key, to.kind(), letter)
        });
        for ((to, _), samples) in wanted.into_iter().zip(read) {
            self.samples.insert(to.key.clone(), samples?);
        }
        Ok(())
    }

    /// Makes the step's message again if the destination has fields of its own that look like
    /// metadata, and then judges it.
    fn check(
        &mut self,
        entry: &Body,
        letter: &DeadLetter,
        step: &mut Step,
        notes: &mut Vec<Event>,
    ) -> Result<(), Skip> {
        let (Some(to), Some(message), Some(guess)) = (&step.to, &mut step.body, &letter.guess)
        else {
            return Ok(());
        };
        let (key, context) = (&to.destination.key, &self.dlq.context);
        let dead = Decoded::new(entry, letter, context);
        let Some(samples) = self.samples.get(key) else {
            return Ok(());
        };
        if !samples.own.is_empty() {
            let edits = Edits {
                own: samples.own.clone(),
                ..self.edits.clone()
            };
            let replay = framework::replay(dead, &edits)?;
            *notes = Event::notes_on(entry, &replay, &edits);
            *message = replay.body;
        }
        if samples.is_empty() {
            if !self.only_warns && !self.may_create {
                let is_drained = to
                    .stream
                    .iter()
                    .any(|it| it.info.last_generated != StreamId::MIN);
                framework::require_plain_message(entry, context, self.edits, key, is_drained)?;
            }
            step.doubt = Some(Doubt::Uncompared);
            notes.push(Event::Uncompared(message.clone()));
            return Ok(());
        }
        let (fit, lacking) = self
            .fits
            .entry((key.clone(), guess.shape))
            .or_insert_with(|| {
                let fit = samples.judge(message, dead);
                (fit, samples.lacking_in(message, letter))
            });
        let mut missing = lacking.clone();
        if !missing.is_empty() && (self.edits.transform.is_some() || !self.edits.strip.is_empty()) {
            // The operator may have taken a field out on purpose, which is only worth a warning.
            let before = samples.lacking_in(entry, letter);
            missing.retain(|name| before.contains(name));
        }
        let key = key.clone();
        let fit = match fit {
            Fit::Reshaped(fit) => Some(fit.clone()),
            Fit::Foreign => None,
            _ if !missing.is_empty() && !self.only_warns => {
                return Err(Skip::Lacking {
                    key,
                    are_times: missing.iter().all(framework::names_a_time),
                    names: missing,
                });
            }
            Fit::AsItIs if lacking.is_empty() => {
                step.doubt = step.doubt.or((message != entry).then_some(Doubt::Edited));
                return Ok(());
            }
            Fit::AsItIs | Fit::Unknown => {
                step.doubt = Some(Doubt::Uncompared);
                return Ok(());
            }
        };
        if !self.only_warns {
            return Err(Skip::Misfit { key, fit });
        }
        step.doubt = Some(Doubt::Unlike);
        notes.push(Event::Warning(Warning::Misfit { key, fit }));
        Ok(())
    }
}

impl Gate for Shapes<'_> {
    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        if self.fits.len() >= REMEMBERED {
            self.fits.clear();
        }
        self.sample(run, decisions)?;
        for (entry, decision) in page.entries.iter().zip(decisions) {
            if let (Verdict::Write(step), Some(letter)) = (&mut decision.verdict, &decision.letter)
                && let Err(skip) = self.check(
                    &self.dlq.message(&entry.body),
                    letter,
                    step,
                    &mut decision.notes,
                )
            {
                decision.verdict = Verdict::Skip(skip);
            }
        }
        Ok(())
    }

    fn passed(&mut self, entry: &Entry, decision: &Decision, _: Option<StreamId>) {
        let letter = decision.letter.as_ref();
        if let Some(guess) = letter.and_then(|letter| letter.guess.as_ref())
            && let Some(to) = decision.step().and_then(Step::destination)
            && let Some((Fit::AsItIs | Fit::Unknown, names)) =
                self.fits.get(&(to.key.clone(), guess.shape))
            && !names.is_empty()
        {
            let gaps = self.gaps.entry(to.key.clone()).or_default();
            if gaps.count == 0 {
                gaps.first = entry.id();
            }
            gaps.count += 1;
            gaps.names.extend(names.iter().cloned());
        }
    }

    fn finish(&mut self, run: &mut Run) -> Result<()> {
        for (key, gaps) in std::mem::take(&mut self.gaps) {
            run.warn(Warning::Lacking {
                key,
                count: gaps.count,
                first: gaps.first,
                names: gaps.names.into_iter().collect(),
            });
        }
        Ok(())
    }
}
