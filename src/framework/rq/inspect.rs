//! RQ's queues.

mod dependents;

use super::RQ;
use super::keys::{self, key};
use crate::framework::inspect::{
    self, IDS_CHECKED, Inspection, Inspector, Installation, JobQueue, LISTED, texts, which_exist,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};
use crate::model::{ContainerKind, Fault, Finding, Kind, Name, RedisCommand, State};
use crate::store::{Location, Reader, Result, Storage, list, query};
use crate::time;

/// A worker of one queue moves a job to the list with this ending before it registers it as running.
const INTERMEDIATE: &str = ":intermediate";
/// A job is in this registry between the end of its last dependency and being queued.
const READY: &str = "ready";
/// The plug-in rq-scheduler keeps the jobs of all queues here.
const PLUGIN_SCHEDULE: &str = ":scheduler:scheduled_jobs";
const RATE_LIMITS: &str = ":rl-keys";

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn parse_key(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        keys::parse(key, kind)
    }

    fn confirms(
        &self,
        reader: &Reader,
        KeyMatch { base, .. }: &KeyMatch,
        _: Effort,
    ) -> Result<bool> {
        if *base == keys::DEFAULT_BASE.into() {
            return Ok(true);
        }
        // The set holds whole keys, which no other framework's does.
        match self.registered(reader, base) {
            Err(error) if error.fault() == Fault::WrongType => Ok(false),
            queues => Ok(!queues?.is_empty()),
        }
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        let keys = reader.ask(query::set_members(&base.with_suffix(keys::QUEUES), LISTED))?;
        let prefix = key(&QueueId::new(base.clone(), ""), keys::QUEUE);
        Ok(keys
            .iter()
            .filter_map(|key| key.without_prefix(&prefix))
            .collect())
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let ids = |key, kind, states| Location::new(key, Storage::Ids(kind), states);
        let mut locations = keys::locations(queue);
        let taken = key(queue, keys::QUEUE).with_suffix(INTERMEDIATE);
        locations.insert(1, ids(taken, ContainerKind::List, &[State::Active]));
        locations.push(ids(
            key(queue, READY),
            ContainerKind::SortedSet,
            &[State::Blocked],
        ));
        locations
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let mut inspection = inspector.each_queue(installations, |_, id| queue(inspector, id));
        for Installation { base, .. } in installations {
            let (schedule, due) = (
                base.with_suffix(PLUGIN_SCHEDULE),
                inspector.seconds_ago(inspector.dead_after),
            );
            let advice = "Only rq-scheduler moves these on; run rqscheduler.";
            let overdue = inspect::overdue(inspector.reader, &schedule, due, advice);
            inspection.checked.check(Kind::OverdueJobs, overdue);
            inspection
                .checked
                .check(Kind::OverdueJobs, held_by_a_limit(inspector, base));
        }
        inspection
    }
}

fn queue(inspector: &Inspector, id @ QueueId { base, name }: &QueueId) -> JobQueue {
    let (reader, jobs) = (inspector.reader, base.with_suffix(keys::JOBS));
    let mut queue = JobQueue::of(&RQ, id);
    queue.start_worker = format!("Start an RQ worker for the queue {name}.");
    queue.keep_fewer = "Shorten the result_ttl of its jobs.";
    if let Some(id) = queue.read_backlog(reader, 1).first() {
        let job = reader.ask(query::fields(&jobs.with_suffix(id), &["enqueued_at"]));
        let [enqueued] = texts(queue.read(Kind::QueueDelay, job).unwrap_or_default());
        queue.since = enqueued.and_then(|at| time::parse_timestamp(&at));
    }

    queue.workers = queue.read(Kind::NoWorker, workers(reader, id));
    let suspended = reader.ask(query::exists(&base.with_suffix(keys::SUSPENDED)));
    if queue.read(Kind::PausedQueue, suspended) == Some(true) {
        queue.paused = Some("Run `rq resume`.");
    }

    // A job without a timeout scores -1.
    let (running, deadline) = (
        key(id, keys::RUNNING),
        inspector.seconds_ago(inspector.stale_after),
    );
    let abandoned = reader.ask(query::scored_between(&running, 0.0, deadline, LISTED));
    let look_at = inspect::lowest_scores(&running);
    let advice =
        "Start a worker: its upkeep retries or fails abandoned jobs, and runs their callbacks.";
    queue.check(
        Kind::StalledJobs,
        abandoned.map(|ids| inspect::stalled(&running, ids.len() as u64, look_at, advice)),
    );
    let advice = format!(
        "Only a scheduler moves these on; start a worker for {name} with its scheduler on."
    );
    let due = inspector.seconds_ago(inspector.dead_after);
    queue.check(
        Kind::OverdueJobs,
        inspect::delayed(inspector, &key(id, keys::SCHEDULED), due, &advice),
    );
    let advice = "Start a worker: its upkeep queues the jobs whose dependencies are done.";
    let due = inspector.seconds_ago(inspector.grace(queue.workers));
    queue.check(
        Kind::OverdueJobs,
        inspect::overdue(reader, &key(id, READY), due, advice),
    );
    if queue.workers == Some(0) {
        queue.check(Kind::StalledJobs, never_started(reader, id));
    }
    queue.check(Kind::BlockedJobs, dependents::blocked(reader, id));

    // A dead job's data is meant to expire when its score passes.
    queue.check_ids(reader, &jobs, inspector.seconds_ago(-inspector.stale_after));
    queue
}

/// A killed worker stays in the set, but its hash expires.
fn workers(reader: &Reader, id: &QueueId) -> Result<u64> {
    let listed = reader.ask(query::set_members(&key(id, keys::WORKERS), LISTED))?;
    let alive = which_exist(reader, listed.into_iter())?;
    Ok(alive.into_iter().filter(|&is_alive| is_alive).count() as u64)
}

/// The jobs that a worker took from the queue just before it was killed.
fn never_started(reader: &Reader, id: &QueueId) -> Result<Option<Finding>> {
    let list = key(id, keys::QUEUE).with_suffix(INTERMEDIATE);
    let taken = || reader.ask(list::elements(&list, 0, IDS_CHECKED));
    let mut ids = taken()?;
    // A worker may have started since they were counted.
    if ids.is_empty() || workers(reader, id)? > 0 {
        return Ok(None);
    }
    let still_taken = taken()?;
    ids.retain(|id| still_taken.contains(id));
    let look_at = RedisCommand::new("LRANGE").arg(&list).args(["0", "9"]);
    let advice = "Start a worker: its upkeep fails these, and they can then be re-driven.";
    Ok(inspect::stalled(&list, ids.len() as u64, look_at, advice))
}

/// The first rate limit that has kept a job out of its queue for as long as a queue may keep one.
fn held_by_a_limit(inspector: &Inspector, base: &Name) -> Result<Option<Finding>> {
    let (reader, due) = (
        inspector.reader,
        inspector.seconds_ago(inspector.grace(None)),
    );
    let mut limits = reader.ask(query::set_members(
        &base.with_suffix(RATE_LIMITS),
        IDS_CHECKED,
    ))?;
    limits.sort();
    let advice = "They wait for a slot of their rate limit. See whether the jobs that hold the slots still run, or raise its concurrency.";
    let outcomes = reader.side_by_side(&limits, |limit| {
        let held = base
            .with_suffix(":rl:")
            .with_suffix(limit)
            .with_suffix(":rate_limited");
        inspect::overdue(reader, &held, due, advice)
    });
    outcomes.into_iter().find_map(Result::transpose).transpose()
}
