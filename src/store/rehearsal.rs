//! Lets many small tasks share their round trips, though each is written as if it were alone.
//!
//! A task is run until it asks something that has not been fetched, which fails as `Deferred`.
//! What all the tasks wanted is then fetched in one pipeline, and each is run again from its
//! start. So a task must have no effect but its result.

use std::hash::{Hash, Hasher};

use redis::{Arg, Value};
use xxhash_rust::xxh3::Xxh3;

use super::connection::Call;
use super::{Reader, Result};
use crate::model::StoreError;

const TASKS_AT_ONCE: usize = 256;
/// A task that needs more round trips or more bytes than this is not a small one.
const ROUNDS: usize = 32;
const TASK_BYTES: usize = 64 << 10;

/// A call, with the expected size of its reply.
pub(super) type Weighed = (Call, usize);

/// One task's questions so far.
#[derive(Default)]
pub(super) struct Rehearsal {
    /// Each reply, with the hash of the command that it answers.
    replies: Vec<(u64, Result<Value>)>,
    next: usize,
    wanted: Vec<Weighed>,
    bytes: usize,
    /// The task asked something else than the last time, so the replies do not fit.
    diverged: bool,
}

fn hash(call: &Call) -> u64 {
    let mut hasher = Xxh3::new();
    for argument in call.command.args_iter() {
        if let Arg::Simple(bytes) = argument {
            bytes.hash(&mut hasher);
        }
    }
    hasher.finish()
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
    pub(super) fn answer(&mut self, call: Call, weight: usize) -> Result<Value> {
        let Some((asked, reply)) = self.replies.get(self.next) else {
            self.wanted.push((call, weight));
            return Err(StoreError::Deferred);
        };
        self.next += 1;
        self.diverged |= *asked != hash(&call);
        if self.diverged {
            return Err(StoreError::Deferred);
        }
        reply.clone()
    }

    /// Whether the task has already failed in this run, so that what it asks now means nothing.
    pub(super) fn is_over(&self) -> bool {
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
                    } else if !rehearsal.diverged && rehearsal.bytes <= TASK_BYTES {
                        waiting.push((at, rehearsal));
                    }
                }
                self.fetch_wanted(&mut waiting);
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
                askers.push((task, hash(&call)));
                calls.push((call, weight));
            }
        }
        let replies = self.pipeline(calls.into_iter(), |_, reply| reply);
        for ((task, asked), reply) in askers.into_iter().zip(replies) {
            let rehearsal = &mut tasks[task].1;
            rehearsal.bytes += reply.as_ref().map_or(0, size);
            rehearsal.replies.push((asked, reply));
        }
    }
}
