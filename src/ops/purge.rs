//! `purge`: deletes dead letters, each only after the archive holds it.

use super::Operation;
use super::identify::open_dead;
use crate::archive::Place;
use crate::engine::{Action, Decision, Run, Scan, Step, Verdict, drain};
use crate::framework::{Detail, Reading};
use crate::model::{Name, Purpose, Result, Skip, Warning};
use crate::select::{Selection, Selector};
use crate::store::Take;

pub(crate) struct Purge {
    pub dlq: Name,
    pub reading: Reading,
    pub selection: Selection,
    pub take_unread: bool,
    pub archive: Option<Place>,
}

impl Operation for Purge {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        run.resume(&self.dlq)?;
        let dlq = open_dead(run.reader, run.policy, &self.dlq, &self.reading)?;
        let dlq = run.begin_on(dlq, &self.reading)?;
        if !run.policy.dead_letters.contains_key(&dlq.key) && dlq.looks_live(run.reader)? {
            run.warn(Warning::LooksLive(dlq.key.clone()));
        }
        self.selection.require_unique_causes(run.reader, &dlq)?;
        run.archive_to(self.archive.clone(), &dlq);
        let mut selector = Selector::new(&self.selection);
        let mut scan = Scan::new(&dlq, self.selection.span(), Purpose::Archive);
        if self.take_unread {
            scan.take_unread();
        }
        let trusts_ids = self.selection.until.is_none() || !dlq.has_copied_ids(run.reader);
        let outcome = drain(run, &mut scan, |candidate| {
            let letter = match selector.select(&dlq, candidate.entry, Detail::Summary) {
                Ok(letter) => letter,
                Err(miss) => return Verdict::Pass(miss).into(),
            };
            if let Some(until) = self.selection.until
                && !dlq.states_failure_time(candidate.entry)
            {
                match dlq.sure_arrival(candidate.entry, trusts_ids) {
                    Some(arrived) if arrived <= until => {}
                    Some(_) => return Verdict::PASS.into(),
                    None => return Verdict::Skip(Skip::GuessedAge).into(),
                }
            }
            let effects = candidate
                .claimed()
                .map_or_else(|| dlq.removal(candidate.entry), Err);
            let verdict = Verdict::from(effects.map(|effects| Step {
                effects,
                ..Step::new(Action::Purged, Take::WHOLE)
            }));
            Decision {
                cause: Some(selector.causes.of(&letter)),
                letter: Some(letter),
                ..verdict.into()
            }
        });
        run.count_remaining(&dlq);
        outcome
    }
}
