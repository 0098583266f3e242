//! Walks a group's pending entries together with their contents.

use std::collections::VecDeque;

use super::Stream;
use crate::model::{Entry, Name, StreamId};
use crate::store::streams::{self, PENDING_PAGE, Pending};
use crate::store::{PageSize, Reader, Result};

/// Pending rows and their entries, side by side. An orphan's is `Entry::gone`.
#[derive(Default)]
pub(crate) struct PendingPage {
    pub rows: Vec<Pending>,
    pub entries: Vec<Entry>,
}

/// Ends at the last id that the stream had, so it never meets what a run re-publishes.
pub(crate) struct PelWalk {
    key: Name,
    group: Name,
    after: StreamId,
    until: StreamId,
    waiting: VecDeque<Pending>,
    size: PageSize,
}

impl PelWalk {
    pub(crate) fn new(stream: &Stream, group: &Name) -> Self {
        let (key, group, until) = (stream.key.clone(), group.clone(), stream.info.last_generated);
        Self { key, group, after: StreamId::MIN, until, waiting: VecDeque::new(), size: PageSize::default() }
    }

    /// The next rows that are `wanted`. Only their entries are read.
    pub(crate) fn next_page(
        &mut self,
        reader: &Reader,
        wanted: impl Fn(&Pending) -> bool,
    ) -> Result<Option<PendingPage>> {
        while self.waiting.is_empty() && self.after < self.until && !reader.stop().requested() {
            let rows =
                reader.ask(streams::pending(&self.key, &self.group, self.after, self.until, PENDING_PAGE))?;
            self.after = rows.get(PENDING_PAGE - 1).map_or(self.until, |last| last.id);
            self.waiting.extend(rows.into_iter().filter(&wanted));
        }
        if self.waiting.is_empty() || reader.stop().requested() {
            return Ok(None);
        }
        let rows: Vec<_> = self.waiting.drain(..self.waiting.len().min(self.size.entries())).collect();
        let found = reader.ask_all(rows.iter().map(|row| streams::entry_at(&self.key, row.id)));
        let or_orphan =
            |(row, entry): (&Pending, Result<Option<Entry>>)| Ok(entry?.unwrap_or(Entry::gone(row.id)));
        let entries = rows.iter().zip(found).map(or_orphan).collect::<Result<Vec<_>>>()?;
        self.size.adapt(&entries);
        Ok(Some(PendingPage { rows, entries }))
    }
}
