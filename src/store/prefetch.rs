//! Reads ahead on a second thread, while this one is busy with what was read before.
//!
//! It is never more than two pages ahead, and its reads are within the budget like any others.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::mpsc;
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

/// Visits each page that `read` gives, in order, while another thread reads on. `read` can ask
/// whether a page is still waiting for its visit, and so whether it has time to spare.
pub(crate) fn read_ahead<P: Send, B>(
    mut read: impl FnMut(&dyn Fn() -> bool) -> Result<Option<P>> + Send,
    mut visit: impl FnMut(P) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    let (sender, pages) = mpsc::sync_channel(1);
    let (waiting, reading) = (&AtomicI64::new(0), &mut read);
    let read_all = move || {
        loop {
            let next = reading(&|| waiting.load(Ordering::Relaxed) > 0);
            let is_last = !matches!(next, Ok(Some(_)));
            waiting.fetch_add(1, Ordering::Relaxed);
            if sender.send(next).is_err() || is_last {
                break;
            }
        }
    };
    let outcome = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, read_all).ok()?;
        let receive = move || {
            let next = pages.recv().unwrap_or(Ok(None));
            waiting.fetch_sub(1, Ordering::Relaxed);
            next
        };
        let outcome = visit_all(receive, &mut visit);
        waiting.store(0, Ordering::Relaxed);
        Some(outcome)
    });
    // If the system has no thread to give, this one reads too.
    outcome.unwrap_or_else(|| visit_all(|| read(&|| false), visit))
}

fn visit_all<P, B>(
    mut next: impl FnMut() -> Result<Option<P>>,
    mut visit: impl FnMut(P) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    while let Some(page) = next()? {
        if let ControlFlow::Break(why) = visit(page) {
            return Ok(ControlFlow::Break(why));
        }
    }
    Ok(ControlFlow::Continue(()))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::StoreError;

    #[test]
    fn pages_that_were_read_before_a_failure_are_visited_in_order() {
        let failure = StoreError::UnexpectedReply("a page");
        let (mut pages, mut seen) = (0..100, Vec::new());
        let outcome = read_ahead(
            |_| pages.next().map(Some).ok_or(failure.clone()),
            |page| {
                seen.push(page);
                ControlFlow::<()>::Continue(())
            },
        );
        assert_eq!((seen, outcome), (Vec::from_iter(0..100), Err(failure)));
    }

    #[test]
    fn reading_ends_within_two_pages_of_a_visit_that_breaks() {
        let mut pages = 0..;
        let outcome = read_ahead(|_| Ok(pages.next()), ControlFlow::Break);
        assert_eq!(outcome, Ok(ControlFlow::Break(0)));
        assert!(pages.start <= 3, "{pages:?}");
    }
}
