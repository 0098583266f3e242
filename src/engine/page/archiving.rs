//! Saves entries before they leave their queue, and takes back those that are known to have stayed.

use std::ops::Range;

use super::{PageWriter, Placed};
use crate::archive::Custody;
use crate::engine::{Action, Run};
use crate::model::Result;
use crate::store::{self, Outcome, Receipt, Ticket};

/// Entries that have just been added to the archive.
#[derive(Default)]
pub(super) struct Saved {
    numbers: Range<u64>,
    /// For each of the leading entries, whether it may have left. The rest were never sent.
    may_have_left: Vec<bool>,
    /// It is set for live jobs that are taken for good, of which the server keeps a receipt.
    pub ticket: Option<Ticket>,
}

impl PageWriter<'_, '_> {
    pub(super) fn save(&self, run: &mut Run, steps: &[Placed]) -> Result<Saved> {
        let first = steps[0].1;
        let is_taken = first.standpoint.is_some() && first.action == Action::Purged;
        if is_taken {
            run.open_receipt(&self.page.source.key)?;
        }
        let is_in_doubt = steps.iter().any(|(_, step)| step.doubt.is_some());
        let Some(archive) = run
            .archive
            .as_mut()
            .filter(|archive| is_in_doubt || !archive.is_for_doubts())
        else {
            return Ok(Saved::default());
        };
        let batch = archive.next_batch();
        let custody = if is_taken {
            Custody::Taken(batch)
        } else {
            Custody::Copied(run.identities.clone())
        };
        let entries = steps
            .iter()
            .map(|&(at, step)| (&self.page.entries[at], step.standpoint.as_ref()));
        let numbers = archive.append(entries, &custody)?;
        let ticket = is_taken.then(|| Ticket {
            archive: archive.id(),
            batch,
            first: numbers.start,
        });
        Ok(Saved {
            numbers,
            may_have_left: Vec::new(),
            ticket,
        })
    }
}

impl Saved {
    /// Notes what came of writing the next `count` entries.
    pub(super) fn note(&mut self, count: usize, outcome: &store::Result<Outcome>) {
        let all_may_have_left = match outcome {
            Ok(Outcome::Done { receipts, .. }) => {
                let left = receipts.iter().map(|receipt| *receipt != Receipt::NotTaken);
                return self.may_have_left.extend(left);
            }
            Ok(Outcome::Shifted) => false,
            Ok(Outcome::Unknown(_)) => true,
            Err(error) => error.may_have_written(),
        };
        self.may_have_left.extend(vec![all_may_have_left; count]);
    }

    /// An entry about which there is any doubt stays in the archive.
    pub(super) fn settle(self, run: &mut Run) -> Result<()> {
        let Some(archive) = run.archive.as_mut().filter(|_| !self.numbers.is_empty()) else {
            return Ok(());
        };
        if !self.may_have_left.contains(&true) {
            return archive.withdraw(self.numbers);
        }
        let mut left = self.may_have_left.into_iter();
        archive.retract(self.numbers.filter(|_| left.next() != Some(true)).collect())
    }
}
