//! Reads ahead on a second thread, while this one is busy with what was read before.
//!
//! It is never more than one step ahead, and its reads are within the budget like any others.

use std::panic::resume_unwind;
use std::thread;

use super::query::{self, Query};
use super::reader::{converted, parsed};
use super::{Reader, Result};

/// Runs `work` here, and `ahead` on another thread meanwhile. If the system has no thread to give,
/// `ahead` is left out.
pub(crate) fn overlap<A: Send, T>(
    ahead: impl FnOnce() -> A + Send,
    work: impl FnOnce() -> T,
) -> (Option<A>, T) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, ahead).ok();
        let done = work();
        let joined = helper.map(|helper| helper.join().unwrap_or_else(|why| resume_unwind(why)));
        (joined, done)
    })
}

/// The second connection of work that keeps its first one busy. Short work does without.
pub(crate) struct Prefetcher {
    second_connection: Option<Reader>,
    /// How many more entries make the work long enough for that to pay.
    until_worthwhile: u64,
}

impl Prefetcher {
    pub(crate) fn worthwhile_from(entries: u64) -> Self {
        Self {
            second_connection: None,
            until_worthwhile: entries,
        }
    }

    /// Notes that the work has so many more entries. The second connection is tried once.
    pub(crate) fn count(&mut self, reader: &Reader, entries: u64) {
        if (1..=entries).contains(&self.until_worthwhile) {
            self.second_connection = reader.second_connection();
        }
        self.until_worthwhile = self.until_worthwhile.saturating_sub(entries);
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.second_connection.is_some()
    }

    /// Reads on the second connection, if there is one. After a failure there is none, so that the
    /// first connection reads alone, and reports whatever it meets.
    pub(crate) fn read<T, E>(&mut self, read: impl FnOnce(&Reader) -> Result<T, E>) -> Option<T> {
        let connection = self.second_connection.take()?;
        let found = read(&connection).ok()?;
        self.second_connection = Some(connection);
        Some(found)
    }

    /// Like [`Reader::ask_all`], but each connection answers half of the queries, in half of the
    /// budget. Taking long replies apart is more work than making them, so this uses a second core.
    pub(crate) fn ask_all<T: Send>(
        &mut self,
        reader: &Reader,
        mut queries: Vec<Query<T>>,
    ) -> Vec<Result<T>> {
        if !self.is_connected() {
            return reader.ask_all(queries);
        }
        let half = |reader: &Reader, queries: Vec<Query<T>>| {
            let (parsers, calls) = query::unzip(queries);
            let convert = |at: usize, reply| parsed(parsers[at], reply);
            converted(|deliver| reader.pipeline(calls, 2, deliver), &convert)
        };
        let later = queries.split_off(queries.len().div_ceil(2));
        let copies = later.iter().map(Query::clone).collect();
        let all_of_half = |second: &Reader| Result::<Vec<T>>::from_iter(half(second, copies));
        let (ahead, mut answers) = overlap(|| self.read(all_of_half), || half(reader, queries));
        match ahead.flatten() {
            Some(ahead) => answers.extend(ahead.into_iter().map(Ok)),
            None => answers.extend(reader.ask_all(later)),
        }
        answers
    }
}
