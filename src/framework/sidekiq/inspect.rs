//! Sidekiq's queues. A running job is in no key, so one whose worker was killed can't be seen.

use std::collections::{BTreeSet, HashMap};

use super::{SIDEKIQ, keys, parse};
use crate::framework::inspect::{
    self, Checked, Inspection, Inspector, Installation, JobQueue, LISTED, texts,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};

use crate::json::{Object, Value};
use crate::model::{ContainerKind, Entry, KeyType, Kind, Name};
use crate::store::{Location, Reader, Result, list, query};
use crate::time;

const SCHEDULED_LOOKED_AT: u64 = 20;

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn parse_key(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        keys::parse(key, kind)
    }

    fn confirms(
        &self,
        reader: &Reader,
        KeyMatch { base, proof, .. }: &KeyMatch,
        _: Effort,
    ) -> Result<bool> {
        let first = match reader.ask(query::key_type(proof))? {
            KeyType::Queue(ContainerKind::List) => list::elements(proof, 0, 1),
            KeyType::Queue(ContainerKind::SortedSet) => query::members(proof, 0, 1),
            _ => return has_other_signs(reader, base),
        };
        Ok(reader.ask(first)?.iter().any(|job| parse(job).is_some()))
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        let mut names = reader.ask(query::set_members(&base.with_suffix(keys::QUEUES), LISTED))?;
        // A queue is registered with its first job that is due, so one may have only scheduled jobs yet.
        let schedule = keys::locations(&QueueId::new(base.clone(), "")).swap_remove(1);
        let queue_of = |job: Entry| parse(job.body.stored())?.text("queue");
        if let Ok(Some(sample)) = schedule.sample(reader, SCHEDULED_LOOKED_AT, queue_of) {
            names.extend(
                sample
                    .jobs
                    .iter()
                    .flatten()
                    .map(|name| name.as_str().into()),
            );
        }
        Ok(names)
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        keys::locations(queue)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let (reader, mut checked, mut shared) = (inspector.reader, Checked::default(), Vec::new());
        for Installation { base, .. } in installations {
            let key = |name: &str| base.with_suffix(name);
            let advice = "Only a Sidekiq process moves these on; start one.";
            for set in [keys::RETRY, keys::SCHEDULE] {
                let due = inspector.seconds_ago(inspector.dead_after);
                checked.check(
                    Kind::OverdueJobs,
                    inspect::overdue(reader, &key(set), due, advice),
                );
            }
            let advice = "Re-drive them, or purge them into an archive, or raise dead_max_jobs.";
            checked.check(
                Kind::DeadSetFull,
                inspect::dead_set_full(reader, &key(keys::DEAD), advice),
            );
            let paused = reader.ask(query::set_members(&key(keys::PAUSED), LISTED));
            shared.push((served(reader, base), paused.map(BTreeSet::from_iter)));
        }
        let inspection = inspector.each_queue(installations, |at, id @ QueueId { name, .. }| {
            let (served, paused) = &shared[at];
            let mut queue = JobQueue::of(&SIDEKIQ, id);
            queue.start_worker = format!("Start a Sidekiq process for the queue {name}.");
            let oldest = queue.read_backlog(reader, 1);
            queue.since = oldest.first().and_then(|job| enqueued_at(job));
            let workers = served
                .as_ref()
                .map(|served| served.get(name).copied().unwrap_or(0));
            queue.workers = queue.read(Kind::NoWorker, workers.map_err(Clone::clone));
            let is_paused = paused.as_ref().map(|paused| paused.contains(name));
            if queue.read(Kind::PausedQueue, is_paused.map_err(Clone::clone)) == Some(true) {
                queue.paused = Some("Unpause it in Sidekiq's Web UI.");
            }
            queue
        });
        Inspection {
            checked,
            ..inspection
        }
    }
}

/// Resque has a set of queues and a counter too, but always under a namespace.
fn has_other_signs(reader: &Reader, base: &Name) -> Result<bool> {
    let exists = |word| reader.ask(query::exists(&base.with_suffix(word)));
    if !exists(keys::QUEUES)? {
        return Ok(false);
    }
    if (base.is_empty() && exists(keys::PROCESSED)?) || exists(keys::PROCESSES)? {
        return Ok(true);
    }
    let sets = [keys::DEAD, keys::RETRY, keys::SCHEDULE]
        .map(|word| query::members(&base.with_suffix(word), 0, 1));
    let mut firsts = reader.ask_all(sets).into_iter().flatten().flatten();
    Ok(firsts.any(|job| parse(&job).is_some()))
}

/// Sidekiq 8 writes milliseconds, and earlier versions write seconds.
fn enqueued_at(job: &[u8]) -> Option<i64> {
    time::parse_timestamp(str::from_utf8(parse(job)?.get("enqueued_at")?.0).ok()?)
}

/// How many processes take jobs from each queue. A killed one stays in the set, but its hash expires.
fn served(reader: &Reader, base: &Name) -> Result<HashMap<Name, u64>> {
    let processes = reader.ask(query::set_members(
        &base.with_suffix(keys::PROCESSES),
        LISTED,
    ))?;
    let hashes = processes.iter().map(|name| base.with_suffix(name));
    let mut served = HashMap::new();
    for process in reader.ask_all(hashes.map(|key| query::fields(&key, &["info", "quiet"]))) {
        let [info, quiet] = texts(process?);
        if let Some(info) = info
            .as_ref()
            .and_then(|info| Object::parse(info.as_bytes()))
            && !matches!(quiet.as_deref(), Some("true" | "1"))
        {
            let mut queues = info.get("queues").map(Value::elements).unwrap_or_default();
            queues.dedup_by_key(|queue| queue.0);
            for queue in queues {
                *served.entry(Name::from(&*queue.content())).or_default() += 1;
            }
        }
    }
    Ok(served)
}
