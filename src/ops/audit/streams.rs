//! Judges each stream as a whole: the groups that it lacks, and the entries that all have finished.

use std::collections::HashMap;

use super::Audit;
use super::checks;
use super::servers::Servers;
use super::snapshot::{GroupSnapshot, StreamSnapshot};
use crate::model::{Kind, Name};
use crate::store::{Stream, query};

/// The most entries that any group of each stream has not finished, where all of its groups were counted.
fn unfinished(groups: &[GroupSnapshot]) -> HashMap<&Name, u64> {
    let mut most = HashMap::new();
    for siblings in groups.chunk_by(|a, b| a.stream.key == b.stream.key) {
        let mut counts = Vec::new();
        for group in siblings {
            let lag = group.lag.as_ref().ok().filter(|lag| !lag.capped);
            counts.extend(lag.map(|lag| lag.count + group.group.pending));
        }
        if counts.len() == siblings[0].stream.groups.len() {
            most.insert(
                &siblings[0].stream.key,
                counts.into_iter().max().unwrap_or(0),
            );
        }
    }
    most
}

impl Audit<'_> {
    pub(super) fn check_streams(
        &mut self,
        streams: &[Stream],
        groups: &[GroupSnapshot],
        servers: &Servers,
    ) {
        let unfinished = unfinished(groups);
        let mut snapshots = Vec::new();
        for stream in streams {
            let is_narrowed = self.options.narrows(&stream.key);
            let declared = self.policy.queues.get(&stream.key).filter(|_| !is_narrowed);
            let left = unfinished.get(&stream.key).copied().unwrap_or(u64::MAX);
            snapshots.push(StreamSnapshot {
                stream,
                declared: declared.map(|queue| queue.groups.keys().collect()),
                nogroup_now: servers.nogroup_now,
                finished: stream.info.length.saturating_sub(left),
                memory: None,
            });
            self.report
                .streams
                .push((stream.key.clone(), stream.info.length));
        }
        if let Some(limit) = servers.lowest_limit() {
            let mut piled: Vec<_> = snapshots
                .iter_mut()
                .filter(|each| each.finished > 0)
                .collect();
            let sizes = self.reader.ask_all(
                piled
                    .iter()
                    .map(|each| query::memory_usage(&each.stream.key)),
            );
            for (snapshot, size) in piled.iter_mut().zip(sizes) {
                let share = snapshot.finished as f64 / snapshot.stream.info.length as f64;
                match size {
                    Ok(size) => snapshot.memory = Some(((size as f64 * share) as u64, limit)),
                    Err(error) => self.report.unchecked(Kind::UntrimmedStream, error),
                }
            }
        }
        for snapshot in &snapshots {
            self.report.findings.extend(checks::of_stream(snapshot));
        }
    }
}
