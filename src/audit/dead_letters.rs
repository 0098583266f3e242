//! Reads the depth of DLQs, and what interrupted moves and dead workers have left behind.

use anyhow::Result;

use super::checks::{dead_letters, stranded_reservation};
use super::scope::Scope;
use super::{Audit, DlqReport, Kind};
use crate::format::Detail;
use crate::model::{Container, Name, StreamId};
use crate::policy::Thresholds;
use crate::queue::{Dlq, Reading, Stranded, Unfinished};
use crate::store::{self, Scanner, query};
use crate::words::counted;

/// Where a depth must be counted entry by entry, counting stops here or at the critical level.
const COUNTED: u64 = 100_000;

impl Audit<'_> {
    pub(super) fn thresholds_for(&self, key: &Name) -> Thresholds {
        let policy = self.policy;
        let queue = || {
            let mut queues = policy.queues.values().map(|queue| &queue.declared.settings);
            queues.find(|settings| settings.name(crate::policy::Key::DeadLetter) == Some(key))
        };
        // A DLQ's own settings lie over those of a queue that dead-letters into it.
        let mut settings = policy
            .queues
            .get(key)
            .map(|queue| &queue.declared.settings)
            .or_else(queue)
            .cloned()
            .unwrap_or_default();
        settings.0.extend(policy.dead_letters.get(key).map(|dlq| dlq.settings.0.clone()).unwrap_or_default());
        Thresholds::new(&self.options.thresholds, Some(&settings))
    }

    pub(super) fn check_dlqs(&mut self, keys: &[Name]) {
        let reading = Reading { must_exist: self.options.must_exist, ..Reading::default() };
        for dlq in Dlq::open_all(self.reader, keys, &reading, self.policy) {
            if let Err(error) = dlq.and_then(|dlq| self.check_dlq(&dlq)) {
                self.report.fail(error);
            }
        }
    }

    fn check_dlq(&mut self, dlq: &Dlq) -> Result<()> {
        let thresholds = self.thresholds_for(&dlq.key);
        // A DLQ that the policy declares comes into being with its first dead letter.
        if let Some(warning) = dlq.missing_warning().filter(|_| self.options.dlqs.contains(&dlq.key)) {
            self.report.remark(warning);
        }
        let cap = COUNTED.max(thresholds.dlq.critical);
        let depth = self.depth(dlq, cap)?;
        let capped = depth >= cap && depth < dlq.extent.length;
        self.report.findings.extend(dead_letters::check(
            dlq,
            depth,
            capped,
            self.options.dlq_since,
            &thresholds,
            &self.tools,
        ));
        self.report.dlqs.push(DlqReport { key: dlq.key.clone(), depth });

        let queue = dlq.key.without_suffix(".dlq").filter(|_| dlq.extent.container == Container::List);
        if let Some(queue) = queue.filter(|_| self.options.wants(Kind::Stranded))
            && let Err(error) = self.check_workers(&dlq.key, &queue, thresholds.stale_after)
        {
            self.report.unchecked(Kind::Stranded, &error);
        }
        Ok(())
    }

    fn depth(&mut self, dlq: &Dlq, cap: u64) -> store::Result<u64> {
        let since = self.options.dlq_since;
        let after = since.map_or(StreamId::MIN, StreamId::last_before);
        if dlq.has_groups() {
            let (mut walk, mut depth) = (Unfinished::between(&dlq.key, after, dlq.extent.end), 0);
            while depth < cap
                && let Some((page, _)) = walk.next_page(self.reader)?
            {
                depth += page.len() as u64;
            }
            return Ok(depth);
        }
        let Some(since) = since else { return Ok(dlq.extent.length) };
        match dlq.extent.container {
            Container::Stream => {
                Scanner::between(&dlq.key, after, dlq.extent.end).count(self.reader, cap, |_| true)
            }
            Container::List => {
                let mut scanner = Scanner::new(&dlq.key, dlq.extent);
                // An element with no known time counts, since it may be new.
                let depth = scanner.count(self.reader, cap, |entry| {
                    dlq.decode(entry, Detail::Summary).failed_at.is_none_or(|at| at >= since)
                })?;
                scanner.warning().into_iter().for_each(|warning| self.report.warn(warning));
                Ok(depth)
            }
        }
    }

    fn check_workers(&mut self, dlq: &Name, queue: &Name, stale_after: i64) -> store::Result<()> {
        if let Some(stranded) = Stranded::read(self.reader, dlq, self.now - stale_after)? {
            self.report.findings.extend(stranded_reservation::of_sdk_redrive(dlq, &stranded, &self.tools));
        }
        if let Some(stranded) = Stranded::read(self.reader, queue, self.now - stale_after)? {
            self.report.findings.extend(stranded_reservation::of_workers(queue, &stranded));
            if stranded.undated > 0 {
                let messages = counted(stranded.undated, "message");
                self.report.warn(format!("stranded-reservation could not be judged for {messages} in {}, reserved by an SDK that records no deadline", stranded.key));
            }
        }
        Ok(())
    }

    pub(super) fn check_reservations(&mut self, scope: &Scope) {
        if !self.options.wants(Kind::Stranded) {
            return;
        }
        let streams = scope.streams.iter().map(|stream| &stream.key).filter(|key| !scope.dlqs.contains(key));
        let keys: Vec<_> = streams.chain(&scope.dlqs).collect();
        for (key, open) in
            keys.iter().zip(self.reader.ask_all(keys.iter().map(|key| query::reservation(key))))
        {
            match open {
                Ok(None) => {}
                Ok(Some(open)) => {
                    let age = (self.now - open.at).max(0);
                    if age >= self.thresholds_for(key).stale_after {
                        self.report.findings.push(stranded_reservation::of_move(
                            key,
                            &open,
                            age,
                            &self.tools,
                        ));
                    }
                }
                Err(error) => self.report.unchecked(Kind::Stranded, &error),
            }
        }
    }
}
