//! Finds all that stands between one entry and its queue, by trying again with each obstacle removed.

use super::{Decider, Redrive};
use crate::engine::gates::{Destinations, Gate, Shapes};
use crate::engine::{Candidate, Decision, Page, Run, Verdict};
use crate::framework::{Decoded, Dlq, Fit, Samples, holds_a_queue};
use crate::model::{Entry, Error, KeyType, Name, Reshape, Result, Skip, Warning};
use crate::policy::Policy;
use crate::select::Selection;
use crate::store::{Claims, Reader, Standing};

/// There are fewer kinds of obstacle than this, and none comes back once it is removed.
const TRIES: usize = 8;

/// The options that an entry needs, and that the evidence settles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    pub to: Option<Name>,
    pub reshape: Reshape,
    pub take_unread: bool,
}

#[derive(Default)]
pub(crate) struct Advice {
    pub needs: Needs,
    /// They are in the order in which one run after another would meet them.
    pub obstacles: Vec<Skip>,
    /// The first of them that only the user can settle.
    pub undecided: Option<Skip>,
}

/// How an obstacle can be removed.
enum Removal {
    Safely,
    ByDecision,
    NotAtAll,
}

impl Redrive {
    pub(crate) fn advise(
        &self,
        reader: &Reader,
        policy: &Policy,
        dlq: &Dlq,
        entry: &Entry,
    ) -> Result<Advice> {
        let mut trial = Self {
            selection: Selection::default(),
            ..self.clone()
        };
        let mut page = Page::new(dlq.source(), vec![entry.clone()], Claims::default());
        if dlq.has_groups() {
            page.claims = Claims::read(reader, &dlq.key, &page.entries)?;
        }
        let (mut advice, mut sink) = (Advice::default(), ());
        let mut run = Run::dry(reader, policy, &mut sink);
        while advice.obstacles.len() < TRIES
            && let Some(skip) = trial.obstacle(&mut run, dlq, &page)?
            && !advice.obstacles.contains(&skip)
        {
            let removal = trial.remove(&skip, reader, dlq, &mut advice.needs);
            if !matches!(removal, Removal::Safely) {
                advice.undecided.get_or_insert_with(|| skip.clone());
            }
            advice.obstacles.push(skip);
            if matches!(removal, Removal::NotAtAll) {
                break;
            }
        }
        Ok(advice)
    }

    /// Why these options would not bring the page's one entry to its queue in a shape that fits.
    fn obstacle(&self, run: &mut Run, dlq: &Dlq, page: &Page) -> Result<Option<Skip>> {
        let entry = &page.entries[0];
        let message = dlq.message(&entry.body);
        let is_waived = self.take_unread && dlq.standing == Standing::Finished;
        let standing = if is_waived {
            Standing::Any
        } else {
            dlq.standing
        };
        let candidate = Candidate {
            entry,
            claims: &page.claims,
            standing,
            from_here: 0,
        };
        let mut decisions = vec![Decider::new(self, run.policy, dlq).decide(candidate)];
        let screened = Destinations::new(run, dlq, &self.rules, self.published_as(dlq))
            .and_then(|mut gate| gate.screen(run, page, &mut decisions));
        if let Err(Error::DestinationType {
            key,
            found: KeyType::Queue(kind),
            ..
        }) = &screened
            && let Some(letter) = &decisions[0].letter
            && let dead = Decoded::new(&message, letter, &dlq.context)
            && let Fit::Reshaped(fit) =
                Samples::read(run.reader, key, *kind, letter)?.judge_entry(dead)
        {
            return Ok(Some(Skip::Misfit {
                key: key.clone(),
                fit: Some(fit),
            }));
        }
        screened?;
        Shapes::new(dlq, &self.edits).screen(run, page, &mut decisions)?;
        Ok(match decisions.pop().map(|decision| decision.verdict) {
            Some(Verdict::Skip(skip)) => Some(skip),
            _ => None,
        })
    }

    /// Changes the options so that the obstacle is gone, and notes what is safe to recommend.
    fn remove(&mut self, skip: &Skip, reader: &Reader, dlq: &Dlq, needs: &mut Needs) -> Removal {
        let exists = |key: &Name| holds_a_queue(reader, key);
        let (to, is_clear) = match skip {
            Skip::Elsewhere {
                candidates,
                is_clear,
                ..
            } if candidates.len() == 1 => (candidates[0].clone(), *is_clear),
            Skip::Ambiguous { by_key, by_entry }
                if !exists(by_key) && exists(&by_entry.as_str().into()) =>
            {
                (by_entry.as_str().into(), true)
            }
            // Few consumers need to know when a message was sent, and the originals are archived.
            Skip::Lacking {
                key,
                are_times: true,
                ..
            } => (key.clone(), true),
            _ => return self.allow(skip, dlq, needs),
        };
        self.rules.to = Some(to.clone());
        needs.to = Some(to);
        if is_clear {
            Removal::Safely
        } else {
            Removal::ByDecision
        }
    }

    fn allow(&mut self, skip: &Skip, dlq: &Dlq, needs: &mut Needs) -> Removal {
        match skip {
            Skip::Misfit { fit: Some(fit), .. } => {
                self.edits.reshape(fit);
                needs.reshape = fit.clone();
                return Removal::Safely;
            }
            Skip::Unread(_) => {
                (self.take_unread, needs.take_unread) = (true, true);
                if dlq.groups().iter().all(|group| group.consumers == 0) {
                    return Removal::Safely;
                }
            }
            Skip::Poison => self.include_poison = true,
            Skip::FanOut { .. } => self.rules.fan_out = true,
            Skip::MissingDestination(_) => self.rules.create = true,
            _ => return Removal::NotAtAll,
        }
        Removal::ByDecision
    }
}

/// At the end of a run, tells what else would stop the entries that were skipped.
pub(super) struct Obstacles<'a> {
    options: &'a Redrive,
    dlq: &'a Dlq,
    /// The first entry that was skipped for each kind of reason.
    skipped: Vec<(&'static str, Entry)>,
}

impl<'a> Obstacles<'a> {
    pub(super) fn new(options: &'a Redrive, dlq: &'a Dlq) -> Self {
        Self {
            options,
            dlq,
            skipped: Vec::new(),
        }
    }
}

impl Gate for Obstacles<'_> {
    fn screen(&mut self, _: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        for (entry, decision) in page.entries.iter().zip(decisions) {
            if let Verdict::Skip(skip) = &decision.verdict
                && !matches!(skip, Skip::Undecodable(_))
                && self.skipped.iter().all(|(code, _)| *code != skip.code())
            {
                self.skipped.push((skip.code(), entry.clone()));
            }
        }
        Ok(())
    }

    fn finish(&mut self, run: &mut Run) -> Result<()> {
        for (_, entry) in &self.skipped {
            // This is only a courtesy, so a failure to look further does not fail the run.
            let Ok(advice) = self.options.advise(run.reader, run.policy, self.dlq, entry) else {
                continue;
            };
            for skip in advice.obstacles.into_iter().skip(1) {
                run.warn(Warning::AlsoInTheWay(skip.into()));
            }
        }
        Ok(())
    }
}
