//! Stops a message that keeps coming back. A sorted set beside the DLQ counts each one's redrives.

use super::Gate;
use crate::engine::{Decision, Page, Run, Verdict};
use crate::framework::{self, Context, Detail};
use crate::model::{DeadLetter, Result, Skip};
use crate::store::{Mark, query};
use crate::time;

pub(crate) struct Ledger {
    limit: u64,
    /// This run's time. A run counts once for a message, however many copies of it the DLQ holds.
    stamp: u64,
    /// Reads a guessed layout as release 0.1 did, whose hashes may still be in the ledger.
    former: Context,
}

impl Ledger {
    pub(crate) fn new(limit: u64, now: i64, context: &Context) -> Self {
        Self {
            former: context.of_first_release(),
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
        let (mut verdicts, mut members, mut former_members) = (Vec::new(), Vec::new(), Vec::new());
        let member = |letter: &DeadLetter| format!("{:032x}", letter.fingerprint());
        for (
            Decision {
                verdict, letter, ..
            },
            entry,
        ) in decisions.iter_mut().zip(&page.entries)
        {
            if let (Verdict::Write(_), Some(letter)) = (&verdict, letter) {
                members.push(member(letter));
                former_members.push(match letter.guess {
                    Some(_) => member(&framework::decode(entry, &self.former, Detail::Summary)),
                    None => member(letter),
                });
                verdicts.push(verdict);
            }
        }
        if members.is_empty() {
            return Ok(());
        }
        let look_up = |members| {
            run.reader
                .ask(query::ledger_scores(&page.source.key, members))
        };
        let mut scores = look_up(&members)?;
        if former_members != members {
            for (score, former) in scores.iter_mut().zip(look_up(&former_members)?) {
                *score = score.or(former);
            }
        }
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
        let on_day = |day: i64| Ledger::new(1, day * 86_400_000, &Context::default());
        let first = on_day(100).next_score(None).unwrap();
        assert_eq!(on_day(100).next_score(Some(first)), Ok(first));
        assert_eq!(
            on_day(101).next_score(Some(first)),
            Err(Skip::MaxRedrives(1))
        );
        assert!(on_day(131).next_score(Some(first)).is_ok());
    }
}
