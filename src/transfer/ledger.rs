//! `--max-redrives`: a sorted set beside the DLQ counts each message's redrives.

use anyhow::Result;

use super::{Decision, Run};
use crate::model::{Name, Skip};
use crate::store::{Mark, query};
use crate::time;
use crate::words::counted;

pub(super) struct Ledger {
    limit: u64,
    /// This run's time. A run counts once for a message, however many copies of it the DLQ holds.
    stamp: u64,
}

impl Ledger {
    pub(super) fn new(limit: u64, now: i64) -> Self {
        Self { limit, stamp: now.unsigned_abs() }
    }

    /// Marks each move with its new count, or turns it into a skip.
    pub(super) fn review(&self, run: &Run, dlq: &Name, decisions: &mut [Decision]) -> Result<()> {
        let member = |decision: &Decision| match decision {
            Decision::Move(step) => {
                step.letter.as_ref().map(|letter| format!("{:032x}", letter.fingerprint()))
            }
            _ => None,
        };
        let (decisions, members): (Vec<_>, Vec<_>) = decisions
            .iter_mut()
            .filter_map(|decision| member(decision).map(|member| (decision, member)))
            .unzip();
        if members.is_empty() {
            return Ok(());
        }
        let scores = run.reader.ask(query::ledger_scores(dlq, &members))?;
        for ((decision, member), score) in decisions.into_iter().zip(members).zip(scores) {
            let Decision::Move(step) = decision else { continue };
            let (at, count) = score.map_or((0, 0), |score| (score / Mark::COUNTS, score % Mark::COUNTS));
            let before = match self.stamp.saturating_sub(at) {
                _ if at == self.stamp => count.saturating_sub(1),
                age if age > time::millis(Mark::KEPT).unsigned_abs() => 0,
                _ => count,
            };
            if before < self.limit {
                step.mark = Some(Mark { member, score: self.stamp * Mark::COUNTS + before + 1 });
            } else {
                let reason = format!(
                    "it has been re-driven {} already; raise or drop --max-redrives",
                    counted(before, "time")
                );
                *decision =
                    Decision::Skip(Skip::new("max-redrives", reason), step.letter.take().map(Box::new));
            }
        }
        Ok(())
    }
}
