//! Symfony's delayed messages. Its streams are audited like any other.

use super::DELAYED;
use crate::framework::inspect::{self, Inspection, Inspector, Installation};
use crate::framework::{Effort, KeyMatch, Queues};
use crate::model::Kind;
use crate::store::{Reader, Result, query};

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        let first = reader.ask(query::members(&found.proof, 0, 1))?;
        Ok(first
            .iter()
            .any(|member| memchr::memmem::find(member, b"uniqid").is_some()))
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let due = inspector.now.saturating_sub(inspector.dead_after) as f64;
        let advice = "Only a worker moves these on to their stream; run messenger:consume for this transport.";
        let mut inspection = Inspection::default();
        for outcome in inspector.reader.side_by_side(installations, |at| {
            inspect::overdue(inspector.reader, &at.base.with_suffix(DELAYED), due, advice)
        }) {
            inspection.checked.check(Kind::OverdueJobs, outcome);
        }
        inspection
    }
}
