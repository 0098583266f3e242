//! Sends no job twice in one run. A job that is run early, or that a scan found, may fail at once, and turn up again
//! further on in its key, or in the next one.

use std::cell::RefCell;
use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::Gate;
use crate::engine::{Decision, Page, Run, Verdict};
use crate::framework::Dlq;
use crate::limits::PLANNED_ENTRIES;
use crate::model::{Entry, Result, StreamId};

pub(crate) struct Once<'a> {
    pub dlq: &'a Dlq,
    /// The hashes of the jobs that the run has sent, from any of its keys.
    pub sent: &'a RefCell<HashSet<u64>>,
}

impl Once<'_> {
    /// A job without an id can't be told from its twin, so it has no hash.
    fn hash(&self, entry: &Entry, decision: &Decision) -> Option<u64> {
        let (letter, framework) = (decision.letter.as_ref()?, self.dlq.context.claimed?);
        let id = letter.message_id.as_ref()?;
        let mark = framework
            .records
            .mark(entry.body.stored())
            .unwrap_or_else(|| id.clone().into());
        let (base, queue) = (
            self.dlq.context.queue.base.as_bytes(),
            letter.queue().unwrap_or_default().as_bytes(),
        );
        Some(xxh3_64(&[base, queue, &mark].join(&0)))
    }
}

impl Gate for Once<'_> {
    fn screen(&mut self, _: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        for (entry, decision) in page.entries.iter().zip(decisions) {
            if self
                .hash(entry, decision)
                .is_some_and(|hash| self.sent.borrow().contains(&hash))
            {
                *decision = Verdict::PASS.into();
            }
        }
        Ok(())
    }

    fn passed(&mut self, entry: &Entry, decision: &Decision, _: Option<StreamId>) {
        let mut sent = self.sent.borrow_mut();
        if sent.len() < PLANNED_ENTRIES {
            sent.extend(self.hash(entry, decision));
        }
    }
}
