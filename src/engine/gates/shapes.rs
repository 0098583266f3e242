//! Compares a message of a guessed layout with those that its destination holds.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use super::Gate;
use crate::engine::{Decision, Event, Page, Run, Step, Verdict};
use crate::framework::{Dlq, Fit, Samples};
use crate::model::{Name, Result, Skip, Warning};

/// Shapes are without number, so the verdicts on them are not all kept.
const REMEMBERED: usize = 10_000;

pub(crate) struct Shapes<'a> {
    dlq: &'a Dlq,
    /// The operator named the destination, which always wins.
    pub only_warns: bool,
    /// What each destination held before this run added to it.
    samples: HashMap<Name, Samples>,
    fits: HashMap<(Name, u64), Fit>,
}

impl<'a> Shapes<'a> {
    pub(crate) fn new(dlq: &'a Dlq) -> Self {
        Self {
            dlq,
            only_warns: false,
            samples: HashMap::new(),
            fits: HashMap::new(),
        }
    }
}

impl Gate for Shapes<'_> {
    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        if self.fits.len() >= REMEMBERED {
            self.fits.clear();
        }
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
            let samples = match self.samples.entry(key.clone()) {
                Slot::Occupied(known) => known.into_mut(),
                Slot::Vacant(slot) => {
                    let samples = Samples::read(run.reader, key, to.destination.kind(), letter)?;
                    if samples.is_empty() {
                        run.emit(Event::Uncompared(message.clone()));
                    }
                    slot.insert(samples)
                }
            };
            let judge = || samples.judge(message, &entry.body, letter, &self.dlq.context);
            let fit = match self
                .fits
                .entry((key.clone(), guess.shape))
                .or_insert_with(judge)
            {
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
}
