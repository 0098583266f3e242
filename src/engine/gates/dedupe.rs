//! Publishes one of each set of identical messages, and drops the rest.

use std::collections::HashSet;

use super::Gate;
use crate::engine::{Action, Decision, Page, Run, Step, Verdict};
use crate::model::{DeadLetter, Doubt, Entry, Result, Skip, StreamId, Warning};
use crate::select::Distinct;
use crate::store::Effect;

#[derive(Default)]
pub(crate) struct Dedupe {
    published: Distinct,
    /// How many were published that have no id by which to know a duplicate.
    nameless: u64,
}

fn identity(decision: &Decision) -> Option<u128> {
    decision.letter.as_ref().and_then(DeadLetter::identity)
}

impl Dedupe {
    fn mark_duplicates(&self, entries: &[Entry], decisions: &mut [Decision]) {
        let mut in_page = HashSet::new();
        for (entry, decision) in entries.iter().zip(decisions) {
            let is_guess = decision
                .letter
                .as_ref()
                .is_some_and(|letter| letter.guess.is_some());
            if let Some(identity) = identity(decision)
                && let Verdict::Write(step) = &mut decision.verdict
                && (self.published.contains(identity) || !in_page.insert(identity))
            {
                let effects = entry.body.job().map(Effect::deleting).unwrap_or_default();
                *step = Step {
                    effects,
                    doubt: is_guess.then_some(Doubt::Dropped),
                    ..Step::new(Action::Deduplicated, step.take.clone())
                };
            }
        }
    }
}

impl Gate for Dedupe {
    fn screen(&mut self, _: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        self.mark_duplicates(&page.entries, decisions);
        Ok(())
    }

    fn veto(&self, decision: &Decision) -> Option<Skip> {
        let is_dropped = decision.step()?.action == Action::Deduplicated;
        (is_dropped && !self.published.contains(identity(decision)?)).then_some(Skip::Duplicate)
    }

    fn passed(&mut self, _: &Entry, decision: &Decision, _: Option<StreamId>) {
        match identity(decision) {
            Some(identity) => drop(self.published.repeats(identity)),
            None => self.nameless += 1,
        }
    }

    fn finish(&mut self, run: &mut Run) -> Result<()> {
        if self.nameless > 1 {
            run.warn(Warning::DedupeBlind(self.nameless));
        }
        if self.published.overflowed {
            run.warn(Warning::DedupeOverflowed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gates::limit::tests::moving;

    #[test]
    fn a_duplicate_is_dropped_only_once_its_first_copy_is_published() {
        let (mut gate, mut page) = (Dedupe::default(), [moving("a"), moving("b"), moving("a")]);
        gate.mark_duplicates(&vec![Entry::gone(StreamId::MIN); 3], &mut page);
        let actions = page
            .each_ref()
            .map(|decision| decision.step().unwrap().action);
        assert_eq!(
            actions,
            [Action::Moved, Action::Moved, Action::Deduplicated]
        );
        assert_eq!(gate.veto(&page[2]), Some(Skip::Duplicate));
        gate.passed(&Entry::gone(StreamId::MIN), &page[0], None);
        assert_eq!(gate.veto(&page[2]), None);
    }
}
