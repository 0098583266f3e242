//! Lets many small tasks share their round trips, though each is written as if it were alone.
//!
//! A task is run until it asks something that has not been fetched, which fails as `Deferred`.
//! What all the tasks wanted is then fetched in one pipeline, and each is run again from its
//! start. So a task must have no effect but its result.

use std::cell::Cell;
use std::sync::OnceLock;

use redis::Value;

use super::budget::Weighed;
use super::{Reader, Result};
use crate::model::StoreError;

const TASKS_AT_ONCE: usize = 256;
/// A task that needs more round trips or more bytes than this is not a small one.
const ROUNDS: usize = 32;
const TASK_BYTES: usize = 64 << 10;

/// One task's questions so far.
#[derive(Default)]
pub(super) struct Rehearsal {
    /// Each reply, with the hash of the command that it answers.
    replies: Vec<(u64, Result<Value>)>,
    next: usize,
    wanted: Vec<Weighed>,
    bytes: Cell<usize>,
    /// The task asked something else than the last time, so the replies do not fit.
    diverged: bool,
}

fn size(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::BulkString(bytes) => bytes.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            _ => 0,
        }
}

impl Rehearsal {
    pub(super) fn answer(&mut self, calls: Vec<Weighed>) -> Vec<Result<Value>> {
        if self.is_over() {
            return vec![Err(StoreError::Deferred); calls.len()];
        }
        calls
            .into_iter()
            .map(|call| self.answer_one(call))
            .collect()
    }

    fn answer_one(&mut self, (call, weight): Weighed) -> Result<Value> {
        let Some((asked, reply)) = self.replies.get(self.next) else {
            self.wanted.push((call, weight));
            return Err(StoreError::Deferred);
        };
        self.next += 1;
        self.diverged |= *asked != call.hash();
        if self.diverged {
            return Err(StoreError::Deferred);
        }
        reply.clone()
    }

    /// Whether the task has already failed in this run, so that what it asks now means nothing.
    fn is_over(&self) -> bool {
        self.diverged || !self.wanted.is_empty()
    }
}

impl Reader {
    /// The result of `task` for each item, in as many round trips as the longest task takes.
    pub(crate) fn side_by_side<I, T>(&self, items: &[I], task: impl Fn(&I) -> T) -> Vec<T> {
        let mut results = Vec::with_capacity(items.len());
        for (item, result) in items.iter().zip(self.small_tasks(items, &task)) {
            results.push(result.unwrap_or_else(|| task(item)));
        }
        results
    }

    /// The same, but a task that is alone, or turns out not to be small, is left undone.
    pub(crate) fn small_tasks<I, T>(&self, items: &[I], task: impl Fn(&I) -> T) -> Vec<Option<T>> {
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        if items.len() < 2 || self.rehearsal.borrow().is_some() {
            return results;
        }
        for first in (0..items.len()).step_by(TASKS_AT_ONCE) {
            let places = first..items.len().min(first + TASKS_AT_ONCE);
            let mut open: Vec<_> = places.map(|at| (at, Rehearsal::default())).collect();
            for _ in 0..ROUNDS {
                let mut waiting = Vec::new();
                for (at, rehearsal) in open {
                    self.rehearsal.replace(Some(rehearsal));
                    let result = task(&items[at]);
                    let rehearsal = self.rehearsal.take().unwrap_or_default();
                    if !rehearsal.is_over() {
                        results[at] = Some(result);
                    } else if !rehearsal.diverged {
                        waiting.push((at, rehearsal));
                    }
                }
                self.fetch_wanted(&mut waiting);
                waiting.retain(|(_, rehearsal)| rehearsal.bytes.get() <= TASK_BYTES);
                open = waiting;
            }
        }
        results
    }

    fn fetch_wanted(&self, tasks: &mut [(usize, Rehearsal)]) {
        let (mut calls, mut askers) = (Vec::new(), Vec::new());
        for (task, (_, rehearsal)) in tasks.iter_mut().enumerate() {
            rehearsal.next = 0;
            for (call, weight) in rehearsal.wanted.drain(..) {
                askers.push((task, call.hash()));
                calls.push((call, weight));
            }
        }
        // A task that is not small is run again alone, so what it asked for is not kept.
        let replies = self.pipeline(calls, 1, |at, reply| {
            let bytes = &tasks[askers[at].0].1.bytes;
            bytes.update(|bytes| bytes + reply.as_ref().map_or(0, size));
            if bytes.get() > TASK_BYTES {
                return Err(StoreError::Deferred);
            }
            reply
        });
        for ((task, asked), reply) in askers.into_iter().zip(replies) {
            tasks[task].1.replies.push((asked, reply));
        }
    }
}

/// An answer from the server that is worked out once, and that tasks may share.
#[derive(Debug, Default)]
pub(crate) struct Remembered<T>(OnceLock<T>);

impl<T> Remembered<T> {
    /// What a task makes of replies that it has yet to get is never kept, even if `find` hides that.
    pub(crate) fn get(&self, reader: &Reader, find: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(known) = self.0.get() {
            return Ok(known);
        }
        let found = find()?;
        let rehearsal = reader.rehearsal.borrow();
        if rehearsal.as_ref().is_some_and(Rehearsal::is_over) {
            return Err(StoreError::Deferred);
        }
        Ok(self.0.get_or_init(|| found))
    }
}
