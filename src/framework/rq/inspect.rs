//! RQ's queues.

mod dependents;

use super::RQ;
use super::keys::{self, key};
use crate::framework::inspect::{
    self, IDS_CHECKED, Inspection, Inspector, Installation, JobQueue, LISTED,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};
use crate::model::{Fault, Finding, Kind, Name, Tolerate};
use crate::store::{Reader, Result, list, query};

/// The plug-in rq-scheduler keeps the jobs of all queues here.
const PLUGIN_SCHEDULE: &str = ":scheduler:scheduled_jobs";
const RATE_LIMITS: &str = ":rl-keys";

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        if found.base == keys::DEFAULT_BASE.into() {
            return Ok(true);
        }
        // The set holds whole keys, which no other framework's does.
        let queues = self.registered(reader, &found.base);
        Ok(!queues.or_on(&[Fault::WrongType], Vec::new())?.is_empty())
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        let keys = inspect::listed(reader, &base.with_suffix(keys::QUEUES))?;
        let prefix = key(&QueueId::new(base.clone(), ""), keys::QUEUE);
        Ok(keys
            .iter()
            .filter_map(|key| key.without_prefix(&prefix))
            .collect())
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let mut inspection = inspector.each_queue(installations, |_, id| queue(inspector, id));
        for Installation { base, .. } in installations {
            let schedule = base.with_suffix(PLUGIN_SCHEDULE);
            let due = inspector.seconds_ago(inspector.dead_after);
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
    queue.read_timed_backlog(reader, &jobs, "enqueued_at");

    queue.workers = queue.read(Kind::NoWorker, workers(reader, id));
    let suspended = reader.ask(query::exists(&base.with_suffix(keys::SUSPENDED)));
    queue.note_pause(suspended, "Run `rq resume`.");

    // A job without a timeout scores -1.
    let running = key(id, keys::RUNNING);
    let deadline = inspector.seconds_ago(inspector.stale_after);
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
        inspect::overdue(reader, &key(id, keys::READY), due, advice),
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
    let listed = inspect::listed(reader, &key(id, keys::WORKERS))?;
    inspect::count_existing(reader, listed.into_iter())
}

/// The jobs that a worker took from the queue just before it was killed.
fn never_started(reader: &Reader, id: &QueueId) -> Result<Option<Finding>> {
    let list = key(id, keys::QUEUE).with_suffix(keys::INTERMEDIATE);
    let taken = || reader.ask(list::elements(&list, 0, IDS_CHECKED));
    let mut ids = taken()?;
    // A worker may have started since they were counted.
    if ids.is_empty() || workers(reader, id)? > 0 {
        return Ok(None);
    }
    let still_taken = taken()?;
    ids.retain(|id| still_taken.contains(id));
    let look_at = inspect::first_elements(&list);
    let advice = "Start a worker: its upkeep fails these, and they can then be re-driven.";
    Ok(inspect::stalled(&list, ids.len() as u64, look_at, advice))
}

/// The first rate limit that has kept a job out of its queue for as long as a queue may keep one.
fn held_by_a_limit(inspector: &Inspector, base: &Name) -> Result<Option<Finding>> {
    let reader = inspector.reader;
    let due = inspector.seconds_ago(inspector.grace(None));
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
