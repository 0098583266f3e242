//! A consumer group's pending entries: a view of a stream, with a cursor and Lua of its own.

use std::collections::VecDeque;

use super::PageSize;
use super::stream::{self, PENDING_PAGE, Pending};
use crate::model::{Entry, Name, StreamId};
use crate::store::{Claims, Reader, Result, Stream};

pub(super) const LUA: &str = include_str!("pending.lua");

/// Ends at the last id that the stream had, so it never meets what a run re-publishes.
pub(crate) struct PendingWalk {
    key: Name,
    group: Name,
    after: StreamId,
    until: StreamId,
    waiting: VecDeque<Pending>,
    size: PageSize,
}

impl PendingWalk {
    pub(crate) fn new(stream: &Stream, group: &Name) -> Self {
        let (key, group, until) = (
            stream.key.clone(),
            group.clone(),
            stream.info.last_generated,
        );
        Self {
            key,
            group,
            after: StreamId::MIN,
            until,
            waiting: VecDeque::new(),
            size: stream.size.clone().starting_small(),
        }
    }

    /// The entries of the next rows that are `wanted`, and those rows. An orphan is `Entry::gone`.
    pub(crate) fn next_page(
        &mut self,
        reader: &Reader,
        wanted: impl Fn(&Pending) -> bool,
    ) -> Result<Option<(Vec<Entry>, Claims)>> {
        while self.waiting.is_empty() && self.after < self.until && !reader.is_cancelled() {
            let rows = reader.ask(stream::pending(
                &self.key,
                &self.group,
                self.after,
                self.until,
                PENDING_PAGE,
            ))?;
            self.after = rows
                .get(PENDING_PAGE - 1)
                .map_or(self.until, |last| last.id);
            self.waiting.extend(rows.into_iter().filter(&wanted));
        }
        if self.waiting.is_empty() || reader.is_cancelled() {
            return Ok(None);
        }
        let rows: Vec<_> = self
            .waiting
            .drain(..self.waiting.len().min(self.size.entries(reader)))
            .collect();
        let entry_at = |id| stream::entry_at(&self.key, id).weighing(self.size.weight(1));
        let found = reader.ask_all(rows.iter().map(|row| entry_at(row.id)));
        let mut entries = Vec::new();
        for (row, entry) in rows.iter().zip(found) {
            entries.push(entry?.unwrap_or(Entry::gone(row.id)));
        }
        self.size.adapt(&entries);
        Ok(Some((entries, Claims::pending_in(&self.group, rows))))
    }
}
