//! Pages through the groups' pending entries, side by side, and sorts out the orphans.

use std::collections::{HashMap, HashSet, VecDeque};

use super::Audit;
use super::snapshot::GroupSnapshot;
use crate::framework::record::History;
use crate::model::{Entry, Fault, Kind, StreamId};
use crate::store::stream::{self, ENTRY_OVERHEAD, PENDING_PAGE, Pending};
use crate::store::{Prefetcher, Result};

/// How many pending rows are held at once.
const ROWS_AT_ONCE: usize = 16_000;

/// The most ranges into which long PELs are cut, so that their pages can be read at once.
const RANGES: usize = ROWS_AT_ONCE / PENDING_PAGE;
/// A second connection pays for itself from this many pending entries on.
const SECOND_CONNECTION_FROM: u64 = 50_000;

/// One page of the group at this index.
type Rows = (usize, Vec<Pending>);

/// The ids in `(after, until]` that are still to be read, of the group at index `at`.
#[derive(Clone, Copy)]
struct Range {
    at: usize,
    after: StreamId,
    until: StreamId,
}

fn expected_rows(group: &GroupSnapshot) -> usize {
    PENDING_PAGE.min(group.group.pending as usize)
}

/// Queues what is left of a range, in two halves while there is room for more.
fn go_on(ranges: &mut VecDeque<Range>, rest: Range, under_way: usize) {
    let middle = rest.after.midpoint(rest.until);
    if ranges.len() + under_way + 2 <= RANGES && middle > rest.after {
        ranges.push_back(Range {
            until: middle,
            ..rest
        });
        ranges.push_back(Range {
            after: middle,
            ..rest
        });
    } else {
        ranges.push_back(rest);
    }
}

impl Audit<'_> {
    pub(super) fn read_pels(&mut self, groups: &mut [GroupSnapshot]) {
        let (mut ranges, mut total) = (VecDeque::new(), 0);
        for (at, GroupSnapshot { stream, group, .. }) in groups.iter().enumerate() {
            total += group.pending;
            if group.pending > 0 {
                // Ids past the snapshot of the stream are left out: it can't vouch for them.
                ranges.push_back(Range {
                    at,
                    after: StreamId::MIN,
                    until: stream.info.last_generated,
                });
            }
        }
        let mut prefetcher = Prefetcher::worthwhile_from(SECOND_CONNECTION_FROM);
        if !self.options.is_brief {
            prefetcher.count(self.reader, total);
        }
        while !ranges.is_empty() && !self.reader.is_cancelled() {
            let pages = self.read_pages(groups, &mut ranges, &mut prefetcher);
            let holes = self.find_holes(groups, &pages);
            for (at, rows) in pages {
                let carried = self
                    .carried_attempts(&groups[at], &rows)
                    .map_err(|error| self.report.fail(error))
                    .unwrap_or_default();
                for row in rows {
                    let is_there = groups[at].stream.info.has(row.id);
                    if is_there == Some(false) || holes.contains(&(at, row.id)) {
                        groups[at].fold_orphan(row);
                    } else {
                        let carried = carried.get(&row.id).copied().unwrap_or(0);
                        groups[at].fold(row, carried);
                    }
                }
            }
        }
        for range in ranges {
            groups[range.at].is_partial = true;
        }
    }

    /// Reads a page from as many ranges as can be held at once, and queues the rest of each.
    fn read_pages(
        &mut self,
        groups: &mut [GroupSnapshot],
        ranges: &mut VecDeque<Range>,
        prefetcher: &mut Prefetcher,
    ) -> Vec<Rows> {
        let mut rows = 0;
        let fitting = ranges.iter().take_while(|range| {
            rows += expected_rows(&groups[range.at]);
            rows <= ROWS_AT_ONCE
        });
        let step: Vec<_> = ranges.drain(..fitting.count()).collect();
        let mut queries = Vec::new();
        for &Range { at, after, until } in &step {
            let GroupSnapshot { stream, group, .. } = &groups[at];
            let query = stream::pending(&stream.key, &group.name, after, until, PENDING_PAGE);
            queries.push(query.weighing(expected_rows(&groups[at]) * ENTRY_OVERHEAD));
        }
        let answers = prefetcher.ask_all(self.reader, queries);
        let (mut pages, mut under_way) = (Vec::new(), step.len());
        for (range, rows) in step.into_iter().zip(answers) {
            under_way -= 1;
            let Ok(rows) = rows.map_err(|error| self.report.fail(error)) else {
                groups[range.at].is_partial = true;
                continue;
            };
            if let Some(last) = rows.get(PENDING_PAGE - 1)
                && !self.options.is_brief
            {
                let after = last.id;
                go_on(ranges, Range { after, ..range }, under_way);
            }
            pages.push((range.at, rows));
        }
        pages
    }

    /// The pending ids that were deleted from the middle of their stream.
    fn find_holes(
        &mut self,
        groups: &mut [GroupSnapshot],
        pages: &[Rows],
    ) -> HashSet<(usize, StreamId)> {
        let rows = pages
            .iter()
            .flat_map(|(at, rows)| rows.iter().map(move |row| (*at, row.id)));
        let unsure: Vec<_> = rows
            .filter(|&(at, id)| groups[at].stream.info.has(id).is_none())
            .collect();
        let (mut probes, mut weights) = (Vec::new(), HashMap::new());
        for &(at, id) in &unsure {
            let stream = &groups[at].stream;
            let weight = weights
                .entry(at)
                .or_insert_with(|| stream.entry_weight(self.reader));
            probes.push(stream::exists(&stream.key, id).weighing(*weight));
        }
        let mut suspects = Vec::new();
        for (suspect, exists) in unsure.iter().zip(self.reader.ask_all(probes)) {
            match exists {
                Ok(exists) => suspects.extend((!exists).then_some(*suspect)),
                Err(error) => {
                    groups[suspect.0].is_partial = true;
                    match error.fault() {
                        Fault::Denied => self.report.unchecked(Kind::OrphanedPelEntry, error),
                        _ => self.report.fail(error),
                    }
                }
            }
        }
        // A live consumer that acked and deleted in the meantime looks the same, but is no longer pending.
        let rechecks = suspects.iter().map(|&(at, id)| {
            let GroupSnapshot { stream, group, .. } = &groups[at];
            stream::pending(&stream.key, &group.name, id.previous(), id, 1)
        });
        let mut confirmed = HashSet::new();
        for (&suspect, rows) in suspects.iter().zip(self.reader.ask_all(rechecks)) {
            match rows {
                Ok(rows) => confirmed.extend((!rows.is_empty()).then_some(suspect)),
                Err(error) => self.report.fail(error),
            }
        }
        confirmed
    }

    /// The attempts that redelivered entries carry, which lengthen their back-off.
    fn carried_attempts(
        &self,
        group: &GroupSnapshot,
        rows: &[Pending],
    ) -> Result<HashMap<StreamId, i64>> {
        let mut carried = HashMap::new();
        if group.thresholds.backoff.is_none() {
            return Ok(carried);
        }
        let (weight, mut queries) = (group.stream.entry_weight(self.reader), Vec::new());
        for row in rows {
            if group.rescue_thresholds().is_stale(row, 0) {
                queries.push(stream::entry_at(&group.stream.key, row.id).weighing(weight));
            }
        }
        let attempts = |entry: Option<Entry>| {
            let id = entry.as_ref()?.stream_id()?;
            Some((id, History::of(id, &entry?.body).attempts))
        };
        for attempts in self.reader.ask_all_into(queries, attempts) {
            carried.extend(attempts?);
        }
        Ok(carried)
    }
}
