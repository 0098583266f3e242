//! Has the job frameworks' queues inspected, and the lists that were named as queues.

use super::checks;
use super::report::QueueReport;
use super::scope::Scope;
use super::{Audit, Discovery, second_look};
use crate::framework::Effort;
use crate::framework::inspect::{Checked, Inspector, JobQueue, lists};
use crate::model::{ContainerKind, Error, Finding, KeyType, Name, Warning};
use crate::ops::identify::Installations;
use crate::policy::Thresholds;
use crate::store::query;

impl Audit<'_> {
    /// Each queue brings its DLQ into the scope, and each dead set that was named brings its queues.
    pub(super) fn check_job_queues(&mut self, found: &mut Discovery, scope: &mut Scope) {
        let installations = &mut found.inventory.installations;
        let (reader, thresholds) = (self.reader, Thresholds::new(&self.options.thresholds, None));
        let inspector = Inspector {
            reader,
            now: self.now,
            stale_after: thresholds.stale_after,
            dead_after: thresholds.dead_after,
            delay_warn: thresholds.delay.warn.try_into().unwrap_or(i64::MAX),
        };
        if !self.options.is_brief {
            // A DLQ that is empty has no type, so each is tried as either.
            let mut owned = installations
                .claim_named(reader, &scope.dlqs, "zset")
                .into_iter();
            let mut rest = scope.dlqs.clone();
            rest.retain(|_| owned.next() == Some(false));
            installations.claim_named(reader, &rest, "list");
        }
        installations.claim_named(reader, &scope.delayed, "zset");
        let mut lists = self.named_lists(&scope.lists, installations);
        let mut inspection = installations.inspect(&inspector);
        for queue in &inspection.queues {
            scope.keys.extend(queue.queue.keys());
        }
        lists.extend(found.lists.iter().cloned());
        lists.retain(|key| scope.keys.insert(key.clone()));
        for queue in reader.side_by_side(&lists, |key| lists::inspect(&inspector, key)) {
            for finding in &queue.checked.findings {
                scope.keys.extend(finding.stream.clone());
            }
            scope.keys.extend(queue.queue.keys());
            inspection.queues.push(queue);
        }
        inspection
            .queues
            .retain(|queue| !self.options.excludes(&queue.key));
        second_look::look_again(
            &inspector,
            &mut inspection.queues,
            thresholds.lag.warn,
            self.options.is_brief,
        );
        let mut shared = self.accept(inspection.checked);
        shared.retain(|finding| !self.is_excluded(finding));
        self.report.findings.extend(shared);
        for queue in inspection.queues {
            let thresholds = self.thresholds_of(&queue.queue).unwrap_or(thresholds);
            self.check_job_queue(queue, thresholds, scope);
        }
    }

    /// The lists that were named as queues, and that no framework owns.
    fn named_lists(&mut self, keys: &[Name], installations: &mut Installations) -> Vec<Name> {
        let mut lists = Vec::new();
        for (key, found) in keys
            .iter()
            .zip(self.reader.ask_all(keys.iter().map(query::key_type)))
        {
            match found {
                Ok(KeyType::Missing) => {
                    self.report.remark(Warning::MissingKey(key.clone()));
                    lists.push((key.clone(), "list"));
                }
                Ok(KeyType::Queue(ContainerKind::List)) => lists.push((key.clone(), "list")),
                Ok(found) => self.report.fail(Error::WrongType {
                    key: key.clone(),
                    found,
                    wanted: "a list",
                }),
                Err(error) => self.report.fail(error),
            }
        }
        lists.sort();
        lists.dedup();
        let mut owned = installations
            .claim(self.reader, &lists, Effort::Neighbours)
            .into_iter();
        lists.retain(|_| owned.next() == Some(false));
        lists.into_iter().map(|(key, _)| key).collect()
    }

    fn check_job_queue(&mut self, mut queue: JobQueue, thresholds: Thresholds, scope: &mut Scope) {
        let delay = queue
            .since
            .map(|since| self.now.saturating_sub(since).max(0));
        let mut findings = checks::of_queue(&queue, delay, &thresholds);
        let is_partial = !queue.checked.gaps.is_empty();
        findings.extend(self.accept(std::mem::take(&mut queue.checked)));
        findings.retain(|finding| !self.is_excluded(finding));
        let dlq = queue.dlq.filter(|dlq| !self.options.excludes(dlq));
        if let Some(dlq) = &dlq {
            scope.add_dlq(dlq);
        }
        self.report.queues.push(QueueReport {
            name: queue.key.clone(),
            key: queue.key,
            keep_fewer: queue.keep_fewer,

            framework: queue.queue.framework.map(|framework| framework.name),
            queue: queue.queue,
            dlq,
            length: queue.waiting,
            delay,
            workers: queue.workers,
            is_paused: queue.paused.is_some(),
            is_partial,
            findings,
        });
    }

    fn is_excluded(&self, finding: &Finding) -> bool {
        finding
            .stream
            .as_ref()
            .is_some_and(|key| self.options.excludes(key))
    }

    /// Reports the gaps, and returns the findings.
    pub(super) fn accept(&mut self, checked: Checked) -> Vec<Finding> {
        for (kind, why) in checked.gaps {
            self.report.unchecked(kind, why);
        }
        for doubt in checked.doubts {
            self.report.warn(doubt);
        }
        checked.findings
    }
}
