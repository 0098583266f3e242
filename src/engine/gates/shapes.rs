//! Compares a message of a guessed layout with those that its destination holds.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Gate;
use crate::engine::{Decision, Event, Page, Run, Step, Verdict};
use crate::framework::{Dlq, Fit, Samples};
use crate::model::{Entry, Name, Result, Skip, StreamId, Warning};

/// Shapes are without number, so the verdicts on them are not all kept.
const REMEMBERED: usize = 10_000;

pub(crate) struct Shapes<'a> {
    dlq: &'a Dlq,
    /// The operator named the destination, which always wins.
    pub only_warns: bool,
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
    pub(crate) fn new(dlq: &'a Dlq) -> Self {
        Self {
            dlq,
            only_warns: false,
            samples: HashMap::new(),
            fits: HashMap::new(),
            gaps: BTreeMap::new(),
        }
    }

    /// Samples the page's new destinations side by side. It returns those that turned out to be empty.
    fn sample(&mut self, run: &Run, decisions: &[Decision]) -> Result<HashSet<Name>> {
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
                && !self.samples.contains_key(&to.destination.key)
                && seen.insert(&to.destination.key)
            {
                wanted.push((&to.destination, letter));
            }
        }
        let read = run.reader.side_by_side(&wanted, |(to, letter)| {
            Samples::read(run.reader, &to.key, to.kind(), letter)
        });
        let mut empty = HashSet::new();
        for ((to, _), samples) in wanted.into_iter().zip(read) {
            let samples = samples?;
            if samples.is_empty() {
                empty.insert(to.key.clone());
            }
            self.samples.insert(to.key.clone(), samples);
        }
        Ok(empty)
    }
}

impl Gate for Shapes<'_> {
    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        if self.fits.len() >= REMEMBERED {
            self.fits.clear();
        }
        let mut empty = self.sample(run, decisions)?;
        for (
            entry,
            Decision {
                verdict, letter, ..
            },
        ) in page.entries.iter().zip(decisions)
        {
            let (
                Verdict::Write(Step {
                    to: Some(to),
                    body: Some(message),
                    ..
                }),
                Some(letter),
            ) = (&verdict, letter)
            else {
                continue;
            };
            let Some(guess) = &letter.guess else { continue };
            let key = &to.destination.key;
            let Some(samples) = self.samples.get(key) else {
                continue;
            };
            if empty.remove(key) {
                run.emit(Event::Uncompared(message.clone()));
            }
            let judge = || {
                let fit = samples.judge(message, &entry.body, letter, &self.dlq.context);
                (fit, samples.lacking_in(message, letter))
            };
            let known = self.fits.entry((key.clone(), guess.shape));
            let fit = match &known.or_insert_with(judge).0 {
                Fit::Reshaped(fit) => Some(fit.clone()),
                Fit::Foreign => None,
                Fit::AsItIs | Fit::Unknown => continue,
            };
            let key = key.clone();
            if self.only_warns {
                run.warn(Warning::Misfit { key, fit });
            } else {
                *verdict = Verdict::Skip(Skip::Misfit { key, fit });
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
