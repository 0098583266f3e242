//! RQ's queues.

use super::RQ;
use super::keys::{self, key};
use crate::framework::inspect::{
    self, Inspection, Inspector, Installation, JobQueue, LISTED, texts, which_exist,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};
use crate::model::{Fault, Kind, Name};
use crate::store::{Location, Reader, Result, query};
use crate::time;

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
        keys::locations(queue)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        inspector.each_queue(installations, |_, id| queue(inspector, id))
    }
}

fn queue(inspector: &Inspector, id @ QueueId { base, name }: &QueueId) -> JobQueue {
    let (reader, jobs) = (inspector.reader, base.with_suffix(keys::JOBS));
    let mut queue = JobQueue::of(&RQ, id);
    queue.start_worker = format!("Start an RQ worker for the queue {name}.");
    if let Some(id) = queue.read_backlog(reader, 1).first() {
        let job = reader.ask(query::fields(&jobs.with_suffix(id), &["enqueued_at"]));
        let [enqueued] = texts(queue.read(Kind::QueueDelay, job).unwrap_or_default());
        queue.since = enqueued.and_then(|at| time::parse_timestamp(&at));
    }

    // A killed worker stays in the set, but its hash expires.
    let workers = reader.ask(query::set_members(&key(id, keys::WORKERS), LISTED));
    let alive = workers.and_then(|workers| which_exist(reader, workers.into_iter()));
    if let Some(alive) = queue.read(Kind::NoWorker, alive) {
        queue.workers = Some(alive.into_iter().filter(|&is_alive| is_alive).count() as u64);
    }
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
        inspect::overdue(reader, &key(id, keys::SCHEDULED), due, &advice),
    );
    // A dead job's data is meant to expire when its score passes.
    queue.check_ids(reader, &jobs, inspector.seconds_ago(-inspector.stale_after));
    queue
}
