//! Sends one record of a job whose every try may have left a record.
//!
//! Such a job has no id, so its records can't be told from those of two jobs with the same
//! arguments. The others therefore stay. The ledger notes that the job has gone back, so that the
//! next run does not send one more of them.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::Gate;
use crate::engine::{Action, Decision, Page, Run, Verdict};
use crate::framework::{Dlq, Framework};
use crate::limits::DISTINCT_MESSAGES;
use crate::model::{Body, Entry, Name, Purpose, Result, Skip, StreamId};
use crate::store::{Effect, Helper, Mark, Span, Verb, helper_key, query};
use crate::time;

pub(crate) struct Tries {
    framework: &'static Framework,
    ledger: Name,
    has_ledger: bool,
    now: i64,
    /// The jobs that have several records, and those of them that this run has sent.
    repeated: HashSet<u64>,
    sent: HashSet<u64>,
}

impl Tries {
    /// Reads the DLQ through. `plugin` is a key that shows that jobs are being retried.
    pub(crate) fn new(
        run: &Run,
        dlq: &Dlq,
        framework: &'static Framework,
        plugin: &Name,
    ) -> Result<Self> {
        let (reader, ledger) = (run.reader, helper_key(&dlq.key, Helper::Ledger));
        let exists = |key| reader.ask(query::exists(key)).unwrap_or(false);
        let mut gate = Self {
            framework,
            has_ledger: exists(&ledger),
            ledger: ledger.clone(),
            now: reader.now(),
            repeated: HashSet::new(),
            sent: HashSet::new(),
        };
        // A try comes later than the one before it, so without other signs, equal bytes are two jobs.
        let (is_retrying, mut firsts) = (exists(plugin), HashMap::new());
        dlq.scanner(Span::All, Purpose::Show)
            .each(reader, |entry| {
                let Some(job) = gate.job_of(entry) else {
                    return;
                };
                let record = entry.body.digest().digest();
                match firsts.get(&job) {
                    Some(&first) if is_retrying || first != record => {
                        gate.repeated.insert(job);
                    }
                    None if firsts.len() < DISTINCT_MESSAGES => {
                        firsts.insert(job, record);
                    }
                    _ => {}
                }
            })?;
        Ok(gate)
    }

    fn job_of(&self, entry: &Entry) -> Option<u64> {
        let Body::Element(record) = &entry.body else {
            return None;
        };
        Some(xxh3_64(&self.framework.records.mark(record)?))
    }

    /// When each of the jobs last went back, if an earlier run noted that.
    fn sent_at(&self, run: &Run, page: &Page, members: &[String]) -> Result<Vec<Option<i64>>> {
        if !self.has_ledger || members.is_empty() {
            return Ok(vec![None; members.len()]);
        }
        let scores = run
            .reader
            .ask(query::ledger_scores(&page.source.key, members))?;
        let time = |score: Option<u64>| Some((score? / Mark::COUNTS) as i64);
        Ok(scores.into_iter().map(time).collect())
    }
}

impl Gate for Tries {
    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        let (mut candidates, mut members) = (Vec::new(), Vec::new());
        for (entry, decision) in page.entries.iter().zip(decisions) {
            if decision
                .step()
                .is_some_and(|step| step.action == Action::Moved)
                && let Some(job) = self.job_of(entry)
            {
                candidates.push((job, decision));
                members.push(format!("job:{job:016x}"));
            }
        }
        let (times, mut in_page) = (self.sent_at(run, page, &members)?, HashSet::new());
        for (((job, decision), member), sent_at) in candidates.into_iter().zip(members).zip(times) {
            let failed_at = decision.letter.as_ref().and_then(|letter| letter.failed_at);
            let is_repeated = self.repeated.contains(&job);
            if (sent_at.is_some() && failed_at <= sent_at)
                || (is_repeated && (self.sent.contains(&job) || !in_page.insert(job)))
            {
                decision.verdict = Verdict::Skip(Skip::SameJob);
            } else if is_repeated && let Verdict::Write(step) = &mut decision.verdict {
                let score = self.now.unsigned_abs() * Mark::COUNTS;
                step.effects.extend([
                    Effect::new(Verb::ZAdd, &self.ledger, [score.to_string(), member]),
                    Effect::new(
                        Verb::PExpire,
                        &self.ledger,
                        [time::millis(Mark::KEPT).to_string()],
                    ),
                ]);
            }
        }
        Ok(())
    }

    fn passed(&mut self, entry: &Entry, _: &Decision, _: Option<StreamId>) {
        let job = self.job_of(entry);
        self.sent
            .extend(job.filter(|job| self.repeated.contains(job)));
    }
}
