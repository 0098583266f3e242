//! asynq's queues. Its prefix is fixed, so its keys need no proof.

use super::ASYNQ;
use super::keys::{self, key};
use crate::framework::inspect::{
    self, Inspection, Inspector, Installation, JobQueue, LISTED, texts,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};
use crate::model::{Kind, Name};
use crate::payload::protobuf;
use crate::store::{Location, Reader, Result, query};
use crate::time;

// The numbers of the fields of a server's record, and of an entry in its map of queues.
const QUEUES: u64 = 5;
const STATUS: u64 = 7;
const QUEUE_NAME: u64 = 1;
/// A live server recovers tasks once a minute, from 30 seconds after their lease has ended.
const RECOVERY: i64 = 60_000;

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn parse_key(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        keys::parse(key, kind)
    }

    fn confirms(&self, _: &Reader, _: &KeyMatch, _: Effort) -> Result<bool> {
        Ok(true)
    }

    fn registered(&self, reader: &Reader, _: &Name) -> Result<Vec<Name>> {
        reader.ask(query::set_members(&keys::shared(keys::QUEUES), LISTED))
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        keys::locations(queue)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let served = served(inspector);
        inspector.each_queue(installations, |_, id| queue(inspector, id, served.clone()))
    }
}

/// The queues of each server whose record has not expired, and that still takes tasks.
fn served(inspector: &Inspector) -> Result<Vec<Name>> {
    let (reader, key) = (inspector.reader, keys::shared(keys::SERVERS));
    let now = inspector.seconds_ago(0);
    let servers = reader.ask(query::scored_between(&key, now, f64::INFINITY, LISTED))?;
    let mut served = Vec::new();
    for record in reader.ask_all(servers.into_iter().map(|key| query::string(&key.into()))) {
        let record = record?.unwrap_or_default();
        let fields = protobuf::fields(&record).unwrap_or_default();
        if fields
            .iter()
            .any(|field| field.number == STATUS && field.bytes == b"stopped")
        {
            continue;
        }
        for entry in fields.iter().filter(|field| field.number == QUEUES) {
            let entry = protobuf::fields(entry.bytes).unwrap_or_default();
            let name = entry.iter().find(|field| field.number == QUEUE_NAME);
            served.extend(name.map(|name| Name::from(name.bytes)));
        }
    }
    Ok(served)
}

fn queue(inspector: &Inspector, id: &QueueId, served: Result<Vec<Name>>) -> JobQueue {
    let (reader, name, key) = (inspector.reader, &id.name, |word| key(id, word));
    let (archived, tasks) = (key(keys::ARCHIVED), key(keys::TASKS));
    let mut queue = JobQueue::of(&ASYNQ, id);

    queue.start_worker = format!("Start an asynq server that lists {name} in its Queues.");
    if let Some(id) = queue.read_backlog(reader, 1).first() {
        let task = reader.ask(query::fields(&tasks.with_suffix(id), &["pending_since"]));
        let [since] = texts(queue.read(Kind::QueueDelay, task).unwrap_or_default());
        queue.since = since.and_then(|at| time::parse_timestamp(&at));
    }
    if let Some(served) = queue.read(Kind::NoWorker, served) {
        queue.workers = Some(served.iter().filter(|served| *served == name).count() as u64);
    }
    if queue.read(
        Kind::PausedQueue,
        reader.ask(query::exists(&key(keys::PAUSED))),
    ) == Some(true)
    {
        queue.paused = Some("Run `asynq queue resume` for it.");
    }

    let (leases, ended) = (
        key(keys::LEASES),
        inspector.seconds_ago(inspector.stale_after + RECOVERY),
    );
    let abandoned = reader.ask(query::scored_up_to(&leases, ended));
    let look_at = inspect::lowest_scores(&leases);
    let advice = "Start a server for this queue: it recovers tasks whose lease has ended.";
    queue.check(
        Kind::StalledJobs,
        abandoned.map(|count| inspect::stalled(&leases, count, look_at, advice)),
    );
    let advice = "Only a server for this queue moves these on; start one.";
    for set in [keys::SCHEDULED, keys::RETRY] {
        let due = inspector.seconds_ago(inspector.dead_after);
        queue.check(
            Kind::OverdueJobs,
            inspect::overdue(reader, &key(set), due, advice),
        );
    }
    let advice = "asynq's cap can't be raised; re-drive them, or purge them into an archive.";
    queue.check(
        Kind::DeadSetFull,
        inspect::dead_set_full(reader, &archived, advice),
    );
    queue.check_ids(reader, &tasks, f64::NEG_INFINITY);
    queue
}
