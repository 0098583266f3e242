//! Symfony's delayed messages. Its streams are audited like any other.

use crate::framework::inspect::{self, Clue, Home, Inspection, Inspector, Look, OVERDUE, Reach};
use crate::model::Name;
use crate::store::{Reader, Result, query};

pub(super) const DELAYED: &str = "__queue";

pub(in crate::framework) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "Symfony"
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        let stream = key.without_suffix(DELAYED).filter(|_| kind == "zset")?;
        Some(Clue::new(stream, Reach::AllQueues, key))
    }

    fn confirms(&self, reader: &Reader, clue: &Clue) -> Result<bool> {
        let first = reader.ask(query::members(&clue.witness, 0, 1))?;
        Ok(first
            .iter()
            .any(|member| memchr::memmem::find(member, b"uniqid").is_some()))
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let due = look.now.saturating_sub(look.dead_after) as f64;
        let advice = "Only a worker moves these on to their stream; run messenger:consume for this transport.";
        let mut inspection = Inspection::default();
        for outcome in look.reader.side_by_side(homes, |home| {
            inspect::overdue(look.reader, &home.base.with_suffix(DELAYED), due, advice)
        }) {
            inspection.signs.check(OVERDUE, outcome);
        }
        inspection
    }
}
