//! The live side of the job frameworks: their queues, their workers, and what is stuck in them.

mod findings;
pub(crate) mod lists;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

pub(super) use findings::{
    BLOCKED_CHECKED, Blockers, Ids, blocked, dead_set_full, delayed, expired, first_elements,
    lowest_scores, missing_jobs, overdue, stalled,
};

use super::{Framework, Queue, QueueId};
use crate::model::{ContainerKind, End, Finding, Kind, Name, State, StoreError, Warning};
use crate::store::{Location, Reader, Result, list, query};
use crate::time;

/// The most queues or workers that are read from one of a framework's sets.
pub(super) const LISTED: u64 = 5_000;
/// How many of the oldest ids of a queue or a dead set are checked for their job.
pub(super) const IDS_CHECKED: u64 = 200;

/// One installation of a framework, and those of its queues that are asked about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Installation {
    pub base: Name,
    pub queues: BTreeSet<Name>,
    /// The keys that led to it, and that belong to no one queue.
    pub shared_keys: BTreeSet<Name>,
    /// One queue from each of some other installations of the same framework.
    pub neighbours: Vec<QueueId>,
}

impl Installation {
    /// The queues of all of them. One to which several lead comes once, with the most that is known of it.
    pub(crate) fn survey_all(
        all: &[Self],
        reader: &Reader,
        framework: &'static Framework,
    ) -> Result<Vec<Queue>> {
        let mut queues = Vec::new();
        for installation in all {
            queues.extend(installation.survey(reader, framework)?);
        }
        queues.sort_by_cached_key(|queue| (queue.id.clone(), Reverse(queue.locations.len())));
        queues.dedup_by(|later, first| later.id == first.id);
        Ok(queues)
    }

    /// Its queues, each with all of its keys.
    fn survey(&self, reader: &Reader, framework: &'static Framework) -> Result<Vec<Queue>> {
        if let Some(capability) = framework.queues
            && let Some(queues) = capability.survey(reader, self)?
        {
            return Ok(queues);
        }
        Ok(self
            .ids()
            .map(|id| Queue::of_jobs(framework, &id))
            .collect())
    }

    /// Whether every queue that it has registered is wanted.
    pub(crate) fn is_whole(&self) -> bool {
        !self.shared_keys.is_empty()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = QueueId> {
        self.queues
            .iter()
            .map(|name| QueueId::new(&self.base, name))
    }
}

/// The moment of an inspection, and the audit's thresholds. Times are milliseconds.
#[derive(Clone, Copy)]
pub(crate) struct Inspector<'a> {
    pub reader: &'a Reader,
    pub now: i64,
    pub stale_after: i64,
    pub dead_after: i64,
    pub delay_warn: i64,
}

impl Inspector<'_> {
    /// The moment this long ago, as a score in seconds.
    pub(super) fn seconds_ago(&self, span: i64) -> f64 {
        self.now.saturating_sub(span) as f64 / 1e3
    }

    /// How long past its time a job may be before it is overdue. Some workers move delayed jobs on
    /// only between two jobs of their own, so where there are workers that takes longer.
    pub(super) fn grace(&self, workers: Option<u64>) -> i64 {
        match workers {
            Some(0) => self.dead_after,
            _ => self.dead_after.max(self.delay_warn),
        }
    }

    /// The result of `task` for every queue of every installation, whose index it is given too.
    pub(super) fn each_queue(
        &self,
        installations: &[Installation],
        task: impl Fn(usize, &QueueId) -> JobQueue,
    ) -> Inspection {
        let mut ids = Vec::new();
        for (at, installation) in installations.iter().enumerate() {
            ids.extend(installation.ids().map(|id| (at, id)));
        }
        Inspection {
            queues: self.reader.side_by_side(&ids, |(at, id)| task(*at, id)),
            checked: Checked::default(),
        }
    }
}

/// What was found, and which checks could not run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checked {
    pub findings: Vec<Finding>,
    pub gaps: Vec<(Kind, StoreError)>,
    /// What could be read, and still not be judged.
    pub doubts: Vec<Warning>,
}

impl Checked {
    /// The value, or else `None` and a note that findings of this kind may be missing.
    pub(crate) fn read<T>(&mut self, kind: Kind, reading: Result<T>) -> Option<T> {
        reading.map_err(|why| self.gaps.push((kind, why))).ok()
    }

    pub(crate) fn check(&mut self, kind: Kind, outcome: Result<Option<Finding>>) {
        let finding = self.read(kind, outcome).flatten();
        self.findings.extend(finding);
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.gaps.extend(other.gaps);
        self.doubts.extend(other.doubts);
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
}

/// A queue of jobs, as it was at one moment. What is `None` could not be seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct JobQueue {
    pub queue: Queue,

    /// The key in which its jobs wait.
    pub key: Name,
    pub dlq: Option<Name>,
    pub waiting: Option<u64>,
    pub backlog: Backlog,
    /// Since when its oldest job has waited, in epoch milliseconds.
    pub since: Option<i64>,
    pub workers: Option<u64>,
    /// Its workers leave no record, and none holds a job of it. A second look must tell if there is one.
    pub shows_no_work: bool,
    /// For how long an idle worker may not look at the queue, if that is unusually long.
    pub sleep: Duration,
    /// Jobs that are ready, and that wait for a worker in some other key than `waiting` counts.
    pub waiting_elsewhere: u64,
    /// The next job of each list that holds any.
    pub heads: Vec<Head>,
    /// How to resume it, if it is paused.
    pub paused: Option<&'static str>,

    /// How to make its framework keep fewer done jobs.
    pub keep_fewer: &'static str,
    /// How to start a worker for it.
    pub start_worker: String,
    pub checked: Checked,
}

impl JobQueue {
    pub(super) fn new(queue: Queue) -> Self {
        let dlq = queue.dlqs().next();
        Self {
            key: queue.key().cloned().unwrap_or_default(),
            dlq,

            queue,
            ..Self::default()
        }
    }

    pub(super) fn of(framework: &'static Framework, id: &QueueId) -> Self {
        Self::new(Queue::of_jobs(framework, id))
    }

    /// See [`Checked::read`].
    pub(super) fn read<T>(&mut self, kind: Kind, reading: Result<T>) -> Option<T> {
        self.checked.read(kind, reading)
    }

    pub(super) fn check(&mut self, kind: Kind, outcome: Result<Option<Finding>>) {
        self.checked.check(kind, outcome);
    }

    /// Notes that the queue is paused, if it is, and how to resume it.
    pub(super) fn note_pause(&mut self, is_paused: Result<bool>, how_to_resume: &'static str) {
        if self.read(Kind::PausedQueue, is_paused) == Some(true) {
            self.paused = Some(how_to_resume);
        }
    }

    /// Counts the ids that wait, and takes the oldest one's time from a field of its hash, whose key
    /// is that id after `prefix`.
    pub(super) fn read_timed_backlog(&mut self, reader: &Reader, prefix: &Name, field: &str) {
        if let Some(id) = self.read_backlog(reader, 1).first() {
            let job = reader.ask(query::fields(&prefix.with_suffix(id), &[field]));
            let [since] = texts(self.read(Kind::QueueDelay, job).unwrap_or_default());
            self.since = since.and_then(|at| time::parse_timestamp(&at));
        }
    }

    /// Counts the jobs that wait, and returns up to `count` of the oldest from each key that holds any.
    pub(super) fn read_backlog(&mut self, reader: &Reader, count: u64) -> Vec<Vec<u8>> {
        let mut oldest = Vec::new();
        let locations: Vec<_> = self.queue.only(State::Waiting).collect();
        let is_list = |location: &Location| location.kind() == Some(ContainerKind::List);
        let lengths = reader.ask_all(locations.iter().map(|location| {
            if is_list(location) {
                query::length(&location.key, ContainerKind::List)
            } else {
                query::scored_up_to(&location.key, f64::INFINITY)
            }
        }));
        for (location, length) in locations.into_iter().zip(lengths) {
            let (key, is_list) = (&location.key, is_list(location));
            let Some(length) = self.checked.read(Kind::NoWorker, length) else {
                continue;
            };
            *self.waiting.get_or_insert(0) += length;
            if length == 0 || count == 0 {
                continue;
            }
            let elements = reader.ask(if is_list {
                list::elements_from(location.oldest, key, 0, count)
            } else {
                query::members(key, 0, count)
            });
            let elements = self
                .checked
                .read(Kind::QueueDelay, elements)
                .unwrap_or_default();
            if is_list && let Some(first) = elements.first() {
                self.heads.push(Head {
                    key: key.clone(),
                    end: location.oldest,
                    digest: xxhash_rust::xxh3::xxh3_64(first),
                });
            }
            oldest.extend(elements);
            // A sorted set is in the order of priority, so a job that starves may be anywhere in it.
            if !is_list && length > count {
                let sample = location.sample(reader, count, |job| job.body.stored().to_vec());
                if let Some(Some(sample)) = self.checked.read(Kind::QueueDelay, sample) {
                    oldest.extend(sample.jobs);
                }
            }
        }
        oldest
    }

    /// Looks for ids whose job is gone, where each job's key is its id after `prefix`. Dead jobs that
    /// score less than `lowest` are left out.
    pub(super) fn check_ids(&mut self, reader: &Reader, prefix: &Name, lowest: f64) {
        for location in self
            .queue
            .only(State::Waiting)
            .chain(self.queue.only(State::Dead))
        {
            let ids = match location.kind() {
                Some(ContainerKind::List) => Ids::Queue(&location.key, location.oldest),
                _ if location.holds(State::Dead) => Ids::Dead(&location.key, lowest),
                _ => continue,
            };
            let have_jobs =
                |ids: &[Vec<u8>]| which_exist(reader, ids.iter().map(|id| prefix.with_suffix(id)));
            self.checked
                .check(Kind::MissingJob, missing_jobs(reader, ids, have_jobs));
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Inspection {
    pub queues: Vec<JobQueue>,
    /// These are about keys that all the queues of an installation share.
    pub checked: Checked,
}

/// The members of one of a framework's sets, up to `LISTED`.
pub(super) fn listed(reader: &Reader, set: &Name) -> Result<Vec<Name>> {
    reader.ask(query::set_members(set, LISTED))
}

/// The first `most` members of a sorted set.
pub(super) fn lowest(reader: &Reader, set: &Name, most: u64) -> Result<Vec<Vec<u8>>> {
    let (low, high) = (f64::NEG_INFINITY, f64::INFINITY);
    reader.ask(query::scored_between(set, low, high, most))
}

pub(super) fn count_existing(reader: &Reader, keys: impl Iterator<Item = Name>) -> Result<u64> {
    Ok(which_exist(reader, keys)?.into_iter().map(u64::from).sum())
}

/// Whether any of these keys exists.
pub(super) fn any_exists(reader: &Reader, keys: &[Name]) -> Result<bool> {
    Ok(count_existing(reader, keys.iter().cloned())? > 0)
}

pub(super) fn which_exist(reader: &Reader, keys: impl Iterator<Item = Name>) -> Result<Vec<bool>> {
    let answers = reader.ask_all(keys.map(|key| query::exists(&key)));
    answers.into_iter().collect()
}

/// Some fields of a hash, as text.
pub(super) fn texts<const N: usize>(fields: Vec<Option<Vec<u8>>>) -> [Option<String>; N] {
    std::array::from_fn(|at| fields.get(at)?.as_deref().map(super::lossy))
}
