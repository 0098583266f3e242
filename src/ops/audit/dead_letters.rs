//! Reads the depth of DLQs, and what interrupted moves and dead workers have left behind.

use super::Audit;
use super::checks::{self, STRANDED, Subject};
use super::report::DlqReport;
use super::scope::Scope;
use super::snapshot::{DlqSnapshot, MoveSnapshot};
use crate::framework::{Dlq, FRAMEWORKS, Reading};
use crate::model::{ContainerKind, Name, Purpose, Result, StreamId};
use crate::store::{self, Span, Stream, Unfinished, query};

/// Where a depth must be counted entry by entry, counting stops here or at the critical level.
const COUNTED: u64 = 100_000;

impl Audit<'_> {
    pub(super) fn check_dlqs(&mut self, keys: &[Name]) {
        let asked = Reading {
            must_exist: self.options.must_exist,
            ..Reading::default()
        };
        for (key, stream) in keys.iter().zip(Stream::read_all(self.reader, keys)) {
            let reading = self.policy.reading(key, &asked);
            let dlq = match Dlq::locate(self.reader, key, stream, &reading) {
                // Only its framework can say that a sorted set is a DLQ.
                Ok(dlq) if dlq.extent.kind == ContainerKind::SortedSet => {
                    Dlq::open(self.reader, key, &reading)
                }
                dlq => dlq,
            };
            if let Err(error) = dlq.and_then(|dlq| self.check_dlq(&dlq)) {
                self.report.fail(error);
            }
        }
    }

    fn check_dlq(&mut self, dlq: &Dlq) -> Result<()> {
        let thresholds = self.thresholds(&dlq.key);
        // A DLQ that the policy declares comes into being with its first dead letter.
        if self.options.dlqs.contains(&dlq.key)
            && let Some(warning) = dlq.missing_warning()
        {
            self.report.remark(warning);
        }
        let cap = COUNTED.max(thresholds.dlq.critical);
        let depth = self.depth(dlq, cap)?;
        let capped = depth >= cap && depth < dlq.extent.length;
        let snapshot = DlqSnapshot {
            dlq,
            depth,
            capped,
            since: self.options.dlq_since,
            thresholds,
        };
        self.report
            .findings
            .extend(checks::judge(Subject::Dlq(&snapshot)));
        self.report.dlqs.push(DlqReport {
            key: dlq.key.clone(),
            depth,
        });

        for framework in FRAMEWORKS {
            let Some(&kind) = framework
                .kinds()
                .iter()
                .find(|&&kind| self.options.wants(kind))
            else {
                continue;
            };
            match framework.check(self.reader, dlq, self.now - thresholds.stale_after) {
                Ok(checked) => {
                    self.report.findings.extend(checked.findings);
                    for gap in checked.gaps {
                        self.report.warn(gap);
                    }
                }
                Err(error) => self.report.unchecked(kind, error),
            }
        }
        Ok(())
    }

    fn depth(&mut self, dlq: &Dlq, cap: u64) -> store::Result<u64> {
        let since = self.options.dlq_since;
        if dlq.has_groups() {
            let after = since.map_or(StreamId::MIN, StreamId::last_before);
            let (mut walk, mut depth) = (Unfinished::after(&dlq.key, after, dlq.extent), 0);
            while depth < cap
                && let Some((page, _)) = walk.next_page(self.reader)?
            {
                depth += page.len() as u64;
            }
            return Ok(depth);
        }
        let Some(since) = since else {
            return Ok(dlq.extent.length);
        };
        let mut scanner = dlq.scanner(
            Span::Recent {
                since,
                count: dlq.extent.length,
            },
            Purpose::Show,
        );
        // An entry with no known time counts, since it may be new.
        let depth = scanner.count(self.reader, cap, |entry| {
            dlq.arrival(entry).is_none_or(|at| at >= since)
        })?;
        if let Some(warning) = scanner.warning() {
            self.report.warn(warning);
        }
        Ok(depth)
    }

    pub(super) fn check_reservations(&mut self, scope: &Scope) {
        if !self.options.wants(STRANDED) {
            return;
        }
        let streams = scope
            .streams
            .iter()
            .map(|stream| &stream.key)
            .filter(|key| !scope.has_dlq(key));
        let keys: Vec<_> = streams.chain(&scope.dlqs).collect();
        for (key, open) in keys.iter().zip(
            self.reader
                .ask_all(keys.iter().map(|key| query::reservation(key))),
        ) {
            match open {
                Ok(None) => {}
                Ok(Some(open)) => {
                    let (age, stale_after) = (
                        (self.now - open.at).max(0),
                        self.thresholds(key).stale_after,
                    );
                    let snapshot = MoveSnapshot {
                        key,
                        open: &open,
                        age,
                        stale_after,
                    };
                    self.report
                        .findings
                        .extend(checks::judge(Subject::Move(&snapshot)));
                }
                Err(error) => self.report.unchecked(STRANDED, error),
            }
        }
    }
}
