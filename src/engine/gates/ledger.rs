//! Stops a message that keeps coming back. A sorted set beside the DLQ counts each one's redrives.

use super::Gate;
use crate::engine::{Decision, Page, Run, Verdict};
use crate::model::{Result, Skip};
use crate::store::{Mark, query};
use crate::time;

pub(crate) struct Ledger {
    limit: u64,
    /// This run's time. A run counts once for a message, however many copies of it the DLQ holds.
    stamp: u64,
}

impl Ledger {
    pub(crate) fn new(limit: u64, now: i64) -> Self {
        Self {
            limit,
            stamp: now.unsigned_abs(),
        }
    }

    /// The score that a message gets with this redrive, unless it has had its share.
    fn next_score(&self, score: Option<u64>) -> Result<u64, Skip> {
        let (at, count) =
            score.map_or((0, 0), |score| (score / Mark::COUNTS, score % Mark::COUNTS));
        let before = if at == self.stamp {
            count.saturating_sub(1)
        } else if self.stamp.saturating_sub(at) > time::millis(Mark::KEPT).unsigned_abs() {
            0
        } else {
            count
        };
        if before >= self.limit {
            return Err(Skip::MaxRedrives(before));
        }
        Ok(self.stamp * Mark::COUNTS + before + 1)
    }
}

impl Gate for Ledger {
    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        let (mut verdicts, mut members) = (Vec::new(), Vec::new());
        for Decision {
            verdict, letter, ..
        } in decisions
        {
            if let (Verdict::Write(_), Some(letter)) = (&verdict, letter) {
                members.push(format!("{:032x}", letter.fingerprint()));
                verdicts.push(verdict);
            }
        }
        if members.is_empty() {
            return Ok(());
        }
        let scores = run
            .reader
            .ask(query::ledger_scores(&page.source.key, &members))?;
        for ((verdict, member), score) in verdicts.into_iter().zip(members).zip(scores) {
            match (self.next_score(score), verdict) {
                (Ok(score), Verdict::Write(step)) => step.mark = Some(Mark { member, score }),
                (Ok(_), _) => {}
                (Err(skip), verdict) => *verdict = Verdict::Skip(skip),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_counts_once_and_old_redrives_are_forgotten() {
        let day = 86_400_000;
        let first = Ledger::new(1, 100 * day).next_score(None).unwrap();
        assert_eq!(Ledger::new(1, 100 * day).next_score(Some(first)), Ok(first));
        assert_eq!(
            Ledger::new(1, 101 * day).next_score(Some(first)),
            Err(Skip::MaxRedrives(1))
        );
        assert!(Ledger::new(1, 131 * day).next_score(Some(first)).is_ok());
    }
}
