//! The live side of the job frameworks: their queues, their workers, and what is stuck in them.

mod findings;

use std::collections::BTreeSet;

pub(crate) use findings::{
    DEAD_SET_FULL, DELAY, KINDS, MISSING_JOB, NO_WORKER, OVERDUE, PAUSED, STALLED,
};

use super::{asynq, bullmq, celery, dramatiq, resque, rq, sidekiq, symfony};
use crate::model::{ContainerKind, End, Finding, Kind, Name, StoreError};
use crate::store::{Reader, Result, list, query};

/// They are asked in this order whose a key is.
pub(crate) const INSPECTORS: &[&dyn Inspector] = &[
    &asynq::inspect::Inspect,
    &bullmq::inspect::Inspect,
    &rq::inspect::Inspect,
    &sidekiq::inspect::Inspect,
    &resque::inspect::Inspect,
    &symfony::inspect::Inspect,
    &dramatiq::inspect::Inspect,
    &celery::Inspect,
];

/// The most queues or workers that are read from one of a framework's sets.
pub(super) const LISTED: u64 = 5_000;
/// How many of the oldest ids of a queue or a dead set are checked for their job.
pub(super) const IDS_CHECKED: u64 = 200;

/// Which queues a key leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Queue(Name),
    /// The key is shared by all the queues that the framework has registered.
    AllQueues,
    /// The key is only a part of some job.
    Nothing,
}

/// What the name of a key suggests.
#[derive(Clone, Debug)]
pub(crate) struct Clue {
    /// What all the keys of this installation start with.
    pub base: Name,
    pub reach: Reach,
    /// The key to look at for proof. Clues with the same witness stand or fall together.
    pub witness: Name,
    /// Almost any name would give such a clue.
    pub is_guess: bool,
}

impl Clue {
    pub(super) fn new(base: Name, reach: Reach, witness: &Name) -> Self {
        Self {
            base,
            reach,
            witness: witness.clone(),
            is_guess: false,
        }
    }
}

/// One installation of a framework, and those of its queues that are asked about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Home {
    pub base: Name,
    pub queues: BTreeSet<Name>,
}

/// The moment of an inspection, and the audit's thresholds. Times are milliseconds.
#[derive(Clone, Copy)]
pub(crate) struct Look<'a> {
    pub reader: &'a Reader,
    pub now: i64,
    pub stale_after: i64,
    pub dead_after: i64,
    pub delay_warn: i64,
}

impl Look<'_> {
    /// The moment this long ago, as a score in seconds.
    pub(super) fn seconds_ago(&self, span: i64) -> f64 {
        self.now.saturating_sub(span) as f64 / 1e3
    }

    /// The result of `task` for every queue of every home. It is also given the home's index.
    pub(super) fn each_queue(
        &self,
        homes: &[Home],
        task: impl Fn(usize, &Name, &Name) -> JobQueue,
    ) -> Vec<JobQueue> {
        let mut queues = Vec::new();
        for (at, home) in homes.iter().enumerate() {
            queues.extend(home.queues.iter().map(|name| (at, &home.base, name)));
        }
        self.reader
            .side_by_side(&queues, |&(at, base, name)| task(at, base, name))
    }
}

/// What was found, and which checks could not run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signs {
    pub findings: Vec<Finding>,
    pub gaps: Vec<(Kind, StoreError)>,
}

impl Signs {
    /// The value, or else `None` and a note that findings of this kind may be missing.
    pub(crate) fn read<T>(&mut self, kind: Kind, reading: Result<T>) -> Option<T> {
        reading.map_err(|why| self.gaps.push((kind, why))).ok()
    }

    pub(crate) fn check(&mut self, kind: Kind, outcome: Result<Option<Finding>>) {
        let finding = self.read(kind, outcome).flatten();
        self.findings.extend(finding);
    }
}

/// The element of a list that workers take next.
#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub key: Name,
    pub end: End,
    /// A hash of its bytes.
    digest: u64,
}

impl Head {
    /// Whether no worker has taken it since. In doubt, none has.
    pub(crate) fn is_still_there(&self, reader: &Reader) -> bool {
        let first = reader.ask(list::elements_from(self.end, &self.key, 0, 1));
        first.map_or(true, |first| {
            first.first().map(|bytes| xxhash_rust::xxh3::xxh3_64(bytes)) == Some(self.digest)
        })
    }
}

/// What the length of a queue's key means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Backlog {
    /// Its workers and its delay are judged, so any length may be healthy.
    #[default]
    Watched,
    /// It is all that can be seen, so it is judged like a consumer group's lag.
    Lag,
    /// The jobs are not waiting: workers hold them.
    InFlight,
}

/// A queue of jobs, as it was at one moment. What is `None` could not be seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct JobQueue {
    pub framework: Option<&'static str>,
    /// A short name for a table: its key, or a glob for all of its keys.
    pub label: Name,
    /// The key in which its jobs wait.
    pub key: Name,
    pub dlq: Option<Name>,
    pub waiting: Option<u64>,
    pub backlog: Backlog,
    /// Since when its oldest job has waited, in epoch milliseconds.
    pub since: Option<i64>,
    pub workers: Option<u64>,
    pub head: Option<Head>,
    /// How to resume it, if it is paused.
    pub paused: Option<&'static str>,
    /// How to start a worker for it.
    pub start_worker: String,
    pub signs: Signs,
}

impl JobQueue {
    pub(super) fn new(framework: &'static str, key: Name, dlq: Option<Name>) -> Self {
        Self {
            framework: Some(framework),
            label: key.clone(),
            key,
            dlq,
            ..Self::default()
        }
    }

    /// Adds a list to the backlog, and returns up to `count` of its elements, oldest first.
    pub(super) fn read_list(
        &mut self,
        reader: &Reader,
        key: &Name,
        oldest: End,
        count: u64,
    ) -> Vec<Vec<u8>> {
        let length = reader.ask(query::length(key, ContainerKind::List));
        let Some(length) = self.signs.read(NO_WORKER, length) else {
            return Vec::new();
        };
        *self.waiting.get_or_insert(0) += length;
        if length == 0 || count == 0 {
            return Vec::new();
        }
        let elements = reader.ask(list::elements_from(oldest, key, 0, count));
        let elements = self.signs.read(DELAY, elements).unwrap_or_default();
        if let Some(first) = elements.first() {
            self.head = Some(Head {
                key: key.clone(),
                end: oldest,
                digest: xxhash_rust::xxh3::xxh3_64(first),
            });
        }
        elements
    }
}

#[derive(Debug, Default)]
pub(crate) struct Inspection {
    pub queues: Vec<JobQueue>,
    /// These are about keys that all the queues of an installation share.
    pub signs: Signs,
}

/// Knows one framework's queues. Types of key are named as `TYPE` names them.
pub(crate) trait Inspector: Sync {
    /// The framework, as people spell it.
    fn title(&self) -> &'static str;

    /// What the name and the type of a key suggest, if it may be one of the framework's.
    fn clue(&self, key: &Name, kind: &str) -> Option<Clue>;

    /// Whether the server bears the clue out.
    fn confirms(&self, reader: &Reader, clue: &Clue) -> Result<bool>;

    /// The queues that an installation has registered.
    fn registered(&self, _reader: &Reader, _base: &Name) -> Result<Vec<Name>> {
        Ok(Vec::new())
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection;
}

/// Whether any of these keys exists.
pub(super) fn any_exists(reader: &Reader, keys: &[Name]) -> Result<bool> {
    Ok(which_exist(reader, keys.iter().cloned())?.contains(&true))
}

pub(super) fn which_exist(reader: &Reader, keys: impl Iterator<Item = Name>) -> Result<Vec<bool>> {
    let answers = reader.ask_all(keys.map(|key| query::exists(&key)));
    answers.into_iter().collect()
}

/// Some fields of a hash, as text.
pub(super) fn texts<const N: usize>(fields: Vec<Option<Vec<u8>>>) -> [Option<String>; N] {
    std::array::from_fn(|at| fields.get(at)?.as_deref().map(super::lossy))
}

pub(super) use findings::{Ids, dead_set_full, missing_jobs, overdue, stalled};
