//! Pages through the groups' pending entries, side by side, and sorts out the orphans.

use std::collections::{HashMap, HashSet, VecDeque};

use super::Audit;
use super::checks::ORPHANED;
use super::snapshot::GroupSnapshot;
use crate::framework::record::History;
use crate::model::{Fault, StreamId};
use crate::store::stream::{self, ENTRY_OVERHEAD, PENDING_PAGE, Pending};
use crate::store::{PageSize, Result};

/// How many pending rows are held at once.
const ROWS_AT_ONCE: usize = 16_000;

/// One page of the group at this index.
type Page = (usize, Vec<Pending>);

fn expected_rows(group: &GroupSnapshot) -> usize {
    PENDING_PAGE.min(group.group.pending as usize)
}

impl Audit<'_> {
    pub(super) fn read_pels(&mut self, groups: &mut [GroupSnapshot]) {
        let mut cursors: VecDeque<_> = (0..groups.len())
            .filter(|&at| groups[at].group.pending > 0)
            .map(|at| (at, StreamId::MIN))
            .collect();
        while !cursors.is_empty() && !self.reader.is_cancelled() {
            let mut rows = 0;
            let fitting = cursors.iter().take_while(|(at, _)| {
                rows += expected_rows(&groups[*at]);
                rows <= ROWS_AT_ONCE
            });
            let step: Vec<_> = cursors.drain(..fitting.count()).collect();
            // Ids past the snapshot of the stream are left out: it can't vouch for them.
            let answers = self.reader.ask_all(step.iter().map(|&(at, after)| {
                let GroupSnapshot { stream, group, .. } = &groups[at];
                stream::pending(
                    &stream.key,
                    &group.name,
                    after,
                    stream.info.last_generated,
                    PENDING_PAGE,
                )
                .weighing(expected_rows(&groups[at]) * ENTRY_OVERHEAD)
            }));
            let mut pages = Vec::new();
            for ((at, _), rows) in step.into_iter().zip(answers) {
                let Ok(rows) = rows.map_err(|error| self.report.fail(error)) else {
                    groups[at].is_partial = true;
                    continue;
                };
                if !self.options.is_brief {
                    cursors.extend(rows.get(PENDING_PAGE - 1).map(|last| (at, last.id)));
                }
                pages.push((at, rows));
            }
            let holes = self.find_holes(groups, &pages);
            for (at, rows) in pages {
                let carried = self
                    .carried_attempts(&groups[at], &rows)
                    .map_err(|error| self.report.fail(error))
                    .unwrap_or_default();
                for row in rows {
                    let is_orphan = groups[at]
                        .stream
                        .info
                        .has(row.id)
                        .map_or_else(|| holes.contains(&(at, row.id)), |has| !has);
                    if is_orphan {
                        groups[at].fold_orphan(row);
                    } else {
                        let carried = carried.get(&row.id).copied().unwrap_or(0);
                        groups[at].fold(row, carried);
                    }
                }
            }
        }
        for (at, _) in cursors {
            groups[at].is_partial = true;
        }
    }

    /// The pending ids that were deleted from the middle of their stream.
    fn find_holes(
        &mut self,
        groups: &mut [GroupSnapshot],
        pages: &[Page],
    ) -> HashSet<(usize, StreamId)> {
        let rows = pages
            .iter()
            .flat_map(|(at, rows)| rows.iter().map(move |row| (*at, row.id)));
        let unsure: Vec<_> = rows
            .filter(|&(at, id)| groups[at].stream.info.has(id).is_none())
            .collect();
        let probes = unsure.iter().map(|&(at, id)| {
            stream::exists(&groups[at].stream.key, id).weighing(groups[at].stream.info.entry_weight)
        });
        let mut suspects = Vec::new();
        for (suspect, exists) in unsure.iter().zip(self.reader.ask_all(probes)) {
            match exists {
                Ok(exists) => suspects.extend((!exists).then_some(*suspect)),
                Err(error) if error.fault() == Fault::Denied => {
                    groups[suspect.0].is_partial = true;
                    self.report.unchecked(ORPHANED, error);
                }
                Err(error) => {
                    groups[suspect.0].is_partial = true;
                    self.report.fail(error);
                }
            }
        }
        // A live consumer that acked and deleted in the meantime looks the same, but is no longer pending.
        let rechecks = suspects.iter().map(|&(at, id)| {
            stream::pending(
                &groups[at].stream.key,
                &groups[at].group.name,
                id.previous(),
                id,
                1,
            )
        });
        let still_pending = self.reader.ask_all(rechecks);
        let confirmed = suspects
            .into_iter()
            .zip(still_pending)
            .filter_map(|(suspect, rows)| {
                rows.map_err(|error| self.report.fail(error))
                    .is_ok_and(|rows| !rows.is_empty())
                    .then_some(suspect)
            });
        confirmed.collect()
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
        let doubtful: Vec<_> = rows
            .iter()
            .filter(|row| group.rescue_thresholds().is_stale(row, 0))
            .map(|row| row.id)
            .collect();
        for ids in doubtful.chunks(PageSize::for_weight(group.stream.info.entry_weight)) {
            for (&id, entry) in ids.iter().zip(
                self.reader.ask_all(
                    ids.iter()
                        .map(|&id| stream::entry_at(&group.stream.key, id)),
                ),
            ) {
                carried.extend(entry?.map(|entry| (id, History::of(id, &entry.body).attempts)));
            }
        }
        Ok(carried)
    }
}
