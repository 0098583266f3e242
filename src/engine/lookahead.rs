//! Reads the next page and decides on it, while the server writes this one.
//!
//! The scripts check every entry again, so it does not matter that those are stale by their turn.

use std::thread;

use super::walk::ReadAhead;
use super::{Decision, Page};
use crate::model::Result;
use crate::store::Reader;

/// A run that has come this far is long enough to be worth a second connection.
const SECOND_CONNECTION_FROM: usize = 1_000;

pub(super) type Decided = (Page, Vec<Decision>);

#[derive(Default)]
pub(super) struct Lookahead {
    /// The connection on which pages are read, without holding up the writes.
    second: Option<Reader>,
    entries_read: usize,
    /// The latest page. Freeing it takes a while, so that is left to the other thread too.
    pub(super) spent: Option<Decided>,
}

impl Lookahead {
    /// Notes that a page was read. The second connection is tried once.
    pub(super) fn count(&mut self, reader: &Reader, page: &Page) {
        let before = self.entries_read;
        self.entries_read += page.entries.len();
        if before < SECOND_CONNECTION_FROM && self.entries_read >= SECOND_CONNECTION_FROM {
            self.second = reader.second_connection();
        }
    }

    /// Runs `write` here, and prepares the next page on another thread meanwhile.
    pub(super) fn beside<T>(
        &mut self,
        reader: &Reader,
        reading: Option<ReadAhead>,
        mut decide: impl FnMut(&Page) -> Vec<Decision> + Send,
        write: impl FnOnce() -> T,
    ) -> Result<(T, Option<Decided>)> {
        let (mut page, mut reading) = (None, reading);
        if self.second.is_none()
            && let Some(read) = reading.take()
        {
            page = read(reader)?;
        }
        if page.is_none() && reading.is_none() {
            self.spent = None;
            return Ok((write(), None));
        }
        let prepare = || {
            self.spent = None;
            if let (Some(read), Some(second)) = (reading, &self.second) {
                // After a failure the first connection reads alone, and reports whatever it meets.
                page = read(second).inspect_err(|_| self.second = None).ok()?;
            }
            let page = page?;
            let decisions = decide(&page);
            Some((page, decisions))
        };
        Ok(thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, prepare);
            let written = write();
            let next = helper.ok().and_then(|helper| helper.join().ok());
            (written, next.flatten())
        }))
    }
}
