//! `purge`: deletes jobs, each only after the archive holds it.

use super::identify::Asked;
use super::{Operation, long_list, sources};
use crate::archive::Place;
use crate::engine::{Action, Decision, Run, Scan, Step, Verdict, drain};
use crate::framework::{Detail, Dlq, Reading};
use crate::model::{Purpose, Result, Skip, Warning};
use crate::select::{Selection, Selector};
use crate::store::Take;

pub(crate) struct Purge {
    pub asked: Asked,
    pub reading: Reading,
    pub selection: Selection,
    pub take_unread: bool,
    /// The jobs that stay in a long list may lose their place to new arrivals.
    pub reorder: bool,
    pub archive: Option<Place>,
}

impl Operation for Purge {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let dlqs = sources::open_to_take(run, &self.asked, &self.reading)?;
        for dlq in &dlqs {
            if dlq.context.view.is_dead()
                && !run.policy.dead_letters.contains_key(&dlq.key)
                && dlq.looks_live(run.reader)?
            {
                run.warn(Warning::LooksLive(dlq.key.clone()));
            }
            self.selection.require_unique_causes(run.reader, dlq)?;
            if !self.reorder {
                long_list::require_short_calls(run.reader, dlq, &self.selection, true)?;
            }
        }
        for dlq in &dlqs {
            if run.is_over() {
                break;
            }
            self.take_from(run, dlq)?;
            run.close_receipt()?;
        }
        Ok(())
    }
}

impl Purge {
    fn take_from(&self, run: &mut Run, dlq: &Dlq) -> Result<()> {
        run.archive_to(self.archive.clone(), dlq);
        let mut selector = Selector::new(&self.selection);
        let mut scan = Scan::new(dlq, self.selection.span(), Purpose::Archive);
        if self.take_unread && dlq.context.view.is_dead() {
            scan.take_unread();
        }
        if self.reorder && long_list::is_long(dlq) {
            scan.rotate();
        }
        let trusts_ids = self.selection.until.is_none() || !dlq.has_copied_ids(run.reader);
        let outcome = drain(run, &mut scan, |candidate| {
            let letter = match selector.select(dlq, candidate.entry, Detail::Summary) {
                Ok(letter) => letter,
                Err(miss) => return Verdict::Pass(miss).into(),
            };
            if let Some(until) = self.selection.until
                && dlq.context.view.live.is_none()
                && !dlq.states_failure_time(candidate.entry)
            {
                match dlq.sure_arrival(candidate.entry, trusts_ids) {
                    Some(arrived) if arrived <= until => {}
                    Some(_) => return Verdict::PASS.into(),
                    None => return Verdict::Skip(Skip::GuessedAge).into(),
                }
            }
            let effects = dlq
                .context
                .view
                .require_own(&dlq.key, &letter)
                .and_then(|()| dlq.removal_of(candidate.entry, &letter))
                .and_then(|effects| candidate.claimed().map_or(Ok(effects), Err));
            let standpoint = dlq.standpoint(letter.state, true);
            let verdict = Verdict::from(effects.map(|effects| Step {
                effects,
                standpoint,
                ..Step::new(Action::Purged, Take::WHOLE)
            }));
            Decision {
                cause: Some(selector.causes.of(&letter)),
                letter: Some(letter),
                ..verdict.into()
            }
        });
        run.count_remaining(dlq);
        outcome
    }
}
