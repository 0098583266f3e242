//! Lets many small tasks share their round trips, though each is written as if it were alone.
//!
//! A task runs until it asks for something that has not been fetched. It is then suspended, by
//! unwinding its stack. What all the tasks wanted is fetched in one pipeline, and each is run again
//! from its start, with the replies that it has had so far.
//!
//! A suspension is no error, so a task can't handle it, swallow it, or go on to compute or cache
//! anything without its answer. Every reply that a task sees came from the server.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use redis::Value;

use super::budget::Weighed;
use super::connection::Deliver;
use super::query::Query;
use super::reader::converted;
use super::{Reader, Result};

const TASKS_AT_ONCE: usize = 256;
/// A task that needs more round trips or more bytes than this is not a small one.
const ROUNDS: usize = 32;
const TASK_BYTES: usize = 64 << 10;

/// The payload with which a task's stack is unwound.
struct Suspended;

/// Questions that a task is likely to ask. They are all fetched before it starts, which saves a
/// round trip and a suspension for each. The task may ask them in any order, or not at all.
#[derive(Default)]
pub(crate) struct Foreseen(Vec<Weighed>);

impl Foreseen {
    pub(crate) fn add<T>(&mut self, query: Query<T>) {
        self.0.push((query.call, query.weight));
    }
}

/// One task's questions so far.
#[derive(Default)]
pub(super) struct Task {
    /// Each reply, with the hash of the command that it answers.
    replies: Vec<(u64, Result<Value>)>,
    next: usize,
    /// The replies to what was foreseen, until the task asks for them. Each is used once.
    foreseen: Vec<(u64, Result<Value>)>,
    wanted: Vec<Weighed>,
    bytes: Cell<usize>,
    /// It is no use to run it beside the others again.
    has_dropped_out: bool,
    /// It is not suspended any more, and fetches for itself what its replies do not answer.
    is_alone: bool,
}

fn size(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::BulkString(bytes) => bytes.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            _ => 0,
        }
}

impl Task {
    /// The replies to the leading calls, as far as the task asks what it asked before.
    fn replay(&mut self, calls: &[Weighed]) -> Vec<Result<Value>> {
        let mut known = Vec::new();
        for (call, _) in calls {
            let hash = call.hash();
            if self.next == self.replies.len()
                && let Some(at) = self.foreseen.iter().position(|(asked, _)| *asked == hash)
            {
                self.replies.push(self.foreseen.swap_remove(at));
            }
            let Some((asked, reply)) = self.replies.get_mut(self.next) else {
                break;
            };
            if *asked != hash {
                // It may ask something else each time, so that its replies would never fit.
                self.replies.truncate(self.next);
                self.has_dropped_out = true;
                break;
            }
            known.push(if self.is_alone {
                std::mem::replace(reply, Ok(Value::Nil))
            } else {
                reply.clone()
            });
            self.next += 1;
        }
        known
    }
}

impl Reader {
    /// The result of `task` for each item, in as many round trips as the longest task takes.
    ///
    /// A task is started many times, so it must have no effect but its result, or what it keeps
    /// in a [`Remembered`]. One item is treated like many.
    ///
    /// ```ignore
    /// // This takes two round trips, however many keys there are.
    /// let lengths = reader.side_by_side(&keys, |key| match reader.ask(query::key_type(key))? {
    ///     KeyType::Queue(kind) => reader.ask(query::length(key, kind)),
    ///     _ => Ok(0),
    /// });
    /// ```
    pub(crate) fn side_by_side<I, T>(&self, items: &[I], task: impl Fn(&I) -> T) -> Vec<T> {
        let mut results = Vec::with_capacity(items.len());
        for items in items.chunks(TASKS_AT_ONCE) {
            let tasks = items.iter().map(|_| Task::default()).collect();
            for (item, mut outcome) in items.iter().zip(self.run_together(items, tasks, &task)) {
                while let Err(unfinished) = &mut outcome {
                    unfinished.is_alone = true;
                    if let Some(result) = self.run(unfinished, || task(item)) {
                        outcome = Ok(result);
                    }
                }
                results.extend(outcome.ok());
            }
        }
        results
    }

    /// The same, but a task that turns out not to be small is left undone.
    pub(crate) fn small_tasks<I, T>(
        &self,
        items: &[I],
        foresee: impl Fn(&I) -> Foreseen,
        task: impl Fn(&I) -> T,
    ) -> Vec<Option<T>> {
        let mut results = Vec::with_capacity(items.len());
        for items in items.chunks(TASKS_AT_ONCE) {
            let tasks = self.prepare(items.iter().map(&foresee).collect());
            let outcomes = self.run_together(items, tasks, &task);
            results.extend(outcomes.into_iter().map(Result::ok));
        }
        results
    }

    /// Makes tasks that have not started, and that have the replies to what is foreseen for them.
    fn prepare(&self, foreseen: Vec<Foreseen>) -> Vec<Task> {
        let mut tasks = Vec::new();
        for Foreseen(wanted) in foreseen {
            tasks.push(Task {
                wanted,
                ..Task::default()
            });
        }
        let count = tasks.len();
        self.fetch_wanted(tasks.iter_mut().collect(), count);
        for task in &mut tasks {
            task.foreseen = std::mem::take(&mut task.replies);
        }
        tasks
    }

    /// For each item its result, or how far its task had come when it stopped being small.
    fn run_together<I, T>(
        &self,
        items: &[I],
        tasks: Vec<Task>,
        task: impl Fn(&I) -> T,
    ) -> Vec<Result<T, Task>> {
        let mut outcomes: Vec<_> = tasks.into_iter().map(Err).collect();
        // In a program that can't unwind, each task runs alone.
        let rounds = if cfg!(panic = "unwind") { ROUNDS } else { 0 };
        for _ in 0..rounds {
            for (item, outcome) in items.iter().zip(&mut outcomes) {
                if let Err(open) = outcome
                    && !open.has_dropped_out
                    && let Some(result) = self.run(open, || task(item))
                {
                    *outcome = Ok(result);
                }
            }
            let open = outcomes.iter_mut().filter_map(|each| each.as_mut().err());
            self.fetch_wanted(open.collect(), items.len());
        }
        outcomes
    }

    /// Runs a task from its start. The result is `None` if it was suspended.
    fn run<T>(&self, state: &mut Task, task: impl FnOnce() -> T) -> Option<T> {
        state.next = 0;
        self.tasks.borrow_mut().push(std::mem::take(state));
        let outcome = panic::catch_unwind(AssertUnwindSafe(task));
        *state = self.tasks.borrow_mut().pop().unwrap_or_default();
        match outcome {
            Ok(result) => Some(result),
            Err(signal) if signal.is::<Suspended>() && !state.wanted.is_empty() => None,
            Err(other) => panic::resume_unwind(other),
        }
    }

    /// The `started` tasks share the room for replies evenly. One that gets more than its share asks
    /// for the rest again, alone.
    fn fetch_wanted(&self, mut tasks: Vec<&mut Task>, started: usize) {
        let share = TASKS_AT_ONCE * TASK_BYTES / started;
        let (mut calls, mut askers) = (Vec::new(), Vec::new());
        for (at, task) in tasks.iter_mut().enumerate() {
            for (nth, (call, weight)) in task.wanted.drain(..).enumerate() {
                askers.push((at, task.replies.len() + nth, call.hash()));
                calls.push((call, weight));
            }
        }
        let within_share = |at: usize, reply: Result<Value>| {
            let bytes = &tasks[askers[at].0].bytes;
            let before = bytes.replace(bytes.get() + reply.as_ref().map_or(0, size));
            // The only task that waits would have to hold this one reply in any case.
            let counted = if tasks.len() == 1 {
                before
            } else {
                bytes.get()
            };
            (counted <= share).then_some(reply)
        };
        let replies = converted(|deliver| self.answer(calls, deliver), &within_share);
        for ((at, place, asked), reply) in askers.into_iter().zip(replies) {
            let task = &mut tasks[at];
            // Replies are found by their place, so none is kept behind one that was not.
            if let Some(reply) = reply.filter(|_| place == task.replies.len()) {
                task.replies.push((asked, reply));
            }
            task.has_dropped_out |= task.bytes.get() > TASK_BYTES;
        }
    }

    /// Delivers the reply to each call. Inside a task, it does not return until those are fetched.
    pub(super) fn answer(&self, mut calls: Vec<Weighed>, deliver: Deliver) {
        let mut known = Vec::new();
        // What a task that is alone can't answer is a question of the task around it.
        for task in self.tasks.borrow_mut().iter_mut().rev() {
            let replies = task.replay(&calls);
            calls.drain(..replies.len());
            known.extend(replies);
            if !calls.is_empty() && !task.is_alone {
                task.wanted = calls;
                suspend();
            }
        }
        let first = known.len();
        for (at, reply) in known.into_iter().enumerate() {
            deliver(at, reply);
        }
        self.pipeline(calls, 1, &mut |at, reply| deliver(first + at, reply));
    }
}

/// Unlike a panic, this runs no hook and prints nothing.
fn suspend() -> ! {
    panic::resume_unwind(Box::new(Suspended))
}

/// An answer from the server that is worked out once, and that tasks may share.
#[derive(Debug, Default)]
pub(crate) struct Remembered<T>(OnceLock<T>);

impl<T> Remembered<T> {
    pub(crate) fn get(&self, find: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(known) = self.0.get() {
            return Ok(known);
        }
        let found = find()?;
        Ok(self.0.get_or_init(|| found))
    }
}
