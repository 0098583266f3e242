//! Reads the depth of DLQs, and what interrupted moves and dead workers have left behind.

use super::Audit;
use super::checks;
use super::scope::Scope;
use super::snapshot::DlqSnapshot;
use crate::framework::inspect::Checked;
use crate::framework::{Detail, Dlq, FRAMEWORKS, Reading};
use crate::model::{
    ContainerKind, Entry, Error, Kind, Name, Purpose, Result, StoreError, StreamId,
};
use crate::store::{self, Span, Unfinished, query};

/// Where a depth must be counted entry by entry, counting stops here or at the critical level.
const COUNTED: u64 = 100_000;

/// A time of failure that is this much later than its entry's id shows that the id is no such time.
const CLOCK_SKEW: i64 = 60_000;

/// The time by which triage selects the entry, unless that is only an id which is no time.
fn failure_time(dlq: &Dlq, entry: &Entry) -> Option<i64> {
    let counter = entry.stream_id().filter(|id| id.clock_time().is_none());
    let at = dlq.decode(entry, Detail::Summary).failed_at;
    at.filter(|&at| counter.is_none_or(|id| id.time() != at))
}

impl Audit<'_> {
    pub(super) fn check_dlqs(&mut self, keys: &[Name]) {
        let opened = self.reader.side_by_side(keys, |key| self.open_dlq(key));
        for (key, opened) in keys.iter().zip(opened) {
            let outcome = opened.and_then(|(dlq, around)| {
                let stranded = self.accept(around);
                self.report.findings.extend(stranded);
                self.check_dlq(&dlq)
            });
            match outcome {
                // It was not asked for, but came along with a framework's queue.
                Err(Error::Store(why))
                    if !self.options.dlqs.contains(key)
                        && self
                            .report
                            .queues
                            .iter()
                            .any(|queue| queue.dlq.as_ref() == Some(key)) =>
                {
                    self.count_dead_set(key, why);
                }
                Err(error) => self.report.fail(error),
                Ok(()) => {}
            }
        }
    }

    /// Counts a dead set that could not be opened. That takes fewer permissions.
    fn count_dead_set(&mut self, key: &Name, why: StoreError) {
        match self.reader.ask(query::scored_up_to(key, f64::INFINITY)) {
            Ok(depth) if self.options.dlq_since.is_none() => {
                let (kind, thresholds) = (ContainerKind::SortedSet, self.thresholds(key));
                self.report
                    .findings
                    .extend(super::judge_depth(key, kind, depth, thresholds));
                self.report.add_dlq(key, depth);
            }
            _ => self.report.unchecked(Kind::DeadLetters, why),
        }
    }

    fn open_dlq(&self, key: &Name) -> Result<(Dlq, Checked)> {
        let asked = Reading {
            // A framework's dead set is missing whenever it is empty.
            must_exist: self.options.must_exist
                && (self.options.dlqs.contains(key) || self.policy.dead_letters.contains_key(key)),
            ..Reading::default()
        };
        let (reader, reading) = (self.reader, self.policy.reading(key, &asked));
        let mut dlq = Dlq::locate(reader, key, store::Stream::read(reader, key), &reading)?;
        // Only its framework can say that a sorted set is a DLQ.
        if dlq.extent.kind == ContainerKind::SortedSet {
            dlq = Dlq::survey(reader, key, &reading)?;
        }
        let mut around = Checked::default();
        if self.options.wants(Kind::StrandedReservation) {
            let stale_from = self.now - self.thresholds(key).stale_after;
            for framework in FRAMEWORKS {
                let outcome = framework
                    .surroundings
                    .check(reader, &dlq, stale_from, &mut around);
                around.read(Kind::StrandedReservation, outcome);
            }
        }
        Ok((dlq, around))
    }

    fn check_dlq(&mut self, dlq: &Dlq) -> Result<()> {
        let thresholds = self.thresholds(&dlq.key);
        // A DLQ that the policy declares comes into being with its first dead letter.
        if self.options.dlqs.contains(&dlq.key)
            && let Some(warning) = dlq.missing_warning()
        {
            self.report.remark(warning);
            self.report.missing_dlqs.push(dlq.key.clone());
        }
        let cap = COUNTED.max(thresholds.dlq.critical);
        let depth = self.depth(dlq, cap)?;
        let capped = depth >= cap && depth < dlq.extent.length;
        let groups = Vec::from_iter(dlq.groups().iter().map(|group| group.name.clone()));
        let is_whole = !capped && self.options.dlq_since.is_none();
        let snapshot = DlqSnapshot {
            key: &dlq.key,
            kind: dlq.extent.kind,
            groups: &groups,
            finished: if is_whole {
                dlq.extent.length.saturating_sub(depth)
            } else {
                0
            },
            depth,
            capped,
            since: self.options.dlq_since,
            thresholds,
        };
        self.report.findings.extend(checks::of_dlq(&snapshot));
        self.report.add_dlq(&dlq.key, depth);

        Ok(())
    }

    fn depth(&mut self, dlq: &Dlq, cap: u64) -> store::Result<u64> {
        let since = self.options.dlq_since;
        let by_id = since.is_some() && self.ids_tell_failure(dlq)?;
        // An entry with no known time counts, since it may be new.
        let is_recent = |entry: &Entry| match since {
            Some(since) if !by_id => failure_time(dlq, entry).is_none_or(|at| at >= since),
            _ => true,
        };
        let from = since.filter(|_| by_id);
        if dlq.has_groups() {
            let after = from.map_or(StreamId::MIN, StreamId::last_before);
            let (mut walk, mut depth) = (Unfinished::after(&dlq.key, after, dlq.extent), 0);
            while depth < cap
                && let Some((page, _)) = walk.next_page(self.reader)?
            {
                depth += page.iter().filter(|entry| is_recent(entry)).count() as u64;
            }
            return Ok(depth);
        }
        if since.is_none() {
            return Ok(dlq.extent.length);
        }
        let span = from.map_or(Span::All, |since| Span::Recent {
            since,
            count: dlq.extent.length,
        });
        let mut scanner = dlq.scanner(span, Purpose::Show);
        let depth = scanner.count(self.reader, cap, is_recent)?;
        if let Some(warning) = scanner.warning() {
            self.report.warn(warning);
        }
        Ok(depth)
    }

    /// Whether the DLQ is a stream whose ids say when its entries failed, so that the old ones need
    /// not be read. A producer may count its ids, or copy them from the originals.
    fn ids_tell_failure(&self, dlq: &Dlq) -> store::Result<bool> {
        let Some(store::Stream { info, .. }) = &dlq.stream else {
            return Ok(false);
        };
        let (Some(first), Some(last)) = (info.first, info.last) else {
            return Ok(true);
        };
        let (Some(_), Some(added)) = (first.clock_time(), last.clock_time()) else {
            return Ok(false);
        };
        let newest = self.reader.ask(store::stream::entry_at(&dlq.key, last))?;
        let failed = newest.and_then(|entry| failure_time(dlq, &entry));
        Ok(failed.is_none_or(|failed| failed - added < CLOCK_SKEW))
    }

    pub(super) fn check_reservations(&mut self, scope: &Scope) {
        if !self.options.wants(Kind::StrandedReservation) {
            return;
        }
        let streams = scope
            .streams
            .iter()
            .map(|stream| &stream.key)
            .filter(|key| !scope.has_dlq(key));
        let keys: Vec<_> = streams.chain(&scope.dlqs).collect();
        let reservations = keys.iter().map(|key| query::reservation(key));
        for (key, open) in keys.iter().zip(self.reader.ask_all(reservations)) {
            match open {
                Ok(None) => {}
                Ok(Some(open)) => {
                    let age = (self.now - open.at).max(0);
                    let finding =
                        checks::of_move(key, &open, age, self.thresholds(key).stale_after);
                    self.report.findings.extend(finding);
                }
                Err(error) => self.report.unchecked(Kind::StrandedReservation, error),
            }
        }
    }
}
