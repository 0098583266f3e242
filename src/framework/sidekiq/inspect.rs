//! Sidekiq's queues. A running job is in no key, so one whose worker was killed can't be seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{SIDEKIQ, keys, parse};
use crate::framework::inspect::{
    self, Checked, Inspection, Inspector, Installation, JobQueue, texts,
};
use crate::framework::{Effort, KeyMatch, Queue, QueueId, Queues};

use crate::json::{Object, Value};
use crate::model::{ContainerKind, Entry, Finding, KeyType, Kind, Name, State};
use crate::store::{Location, Reader, Result, Storage, list, query};
use crate::time;

const DELAYED_LOOKED_AT: u64 = 200;
/// The record of a process expires this long after its last heartbeat.
const HEARTBEAT_LIFE: i64 = 60_000;

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        let proof = &found.proof;
        let first = match reader.ask(query::key_type(proof))? {
            KeyType::Queue(ContainerKind::List) => list::elements(proof, 0, 1),
            KeyType::Queue(ContainerKind::SortedSet) => query::members(proof, 0, 1),
            _ => return has_other_signs(reader, &found.base),
        };
        Ok(reader.ask(first)?.iter().any(|job| parse(job).is_some()))
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        let mut names = inspect::listed(reader, &base.with_suffix(keys::QUEUES))?;
        // A queue is registered with its first job that is due, so one may have only scheduled jobs yet.
        let queue_of = |job: Entry| parse(job.body.stored())?.text("queue");
        for set in SIDEKIQ.keys.locations(&QueueId::new(base.clone(), "")) {
            if set.holds(State::Retrying)
                && let Ok(Some(sample)) = set.sample(reader, DELAYED_LOOKED_AT, queue_of)
            {
                for name in sample.jobs.iter().flatten() {
                    names.push(name.as_str().into());
                }
            }
        }
        Ok(names)
    }

    fn survey(&self, _: &Reader, installation: &Installation) -> Result<Option<Vec<Queue>>> {
        Ok(Some(queues(installation)))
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
                    inspect::delayed(inspector, &key(set), due, advice),
                );
            }
            let advice = "Re-drive them, or purge them into an archive, or raise dead_max_jobs.";
            checked.check(
                Kind::DeadSetFull,
                inspect::dead_set_full(reader, &key(keys::DEAD), true, advice),
            );
            let paused = inspect::listed(reader, &key(keys::PAUSED));
            shared.push((served(inspector, base), paused.map(BTreeSet::from_iter)));
        }
        let mut all = Vec::new();
        for (installation, shared) in installations.iter().zip(&shared) {
            for queue in queues(installation) {
                all.push((queue, shared));
            }
        }
        let queues = reader.side_by_side(&all, |(queue, (served, paused))| {
            let name = &queue.id.name;
            let abandoned = abandoned(reader, queue);
            let mut queue = JobQueue::new(queue.clone());
            queue.check(Kind::StalledJobs, abandoned);
            queue.start_worker = format!("Start a Sidekiq process for the queue {name}.");
            let oldest = queue.read_backlog(reader, 1);
            queue.since = oldest.first().and_then(|job| enqueued_at(job));
            let workers = served
                .as_ref()
                .map(|served| served.get(name).copied().unwrap_or(0));
            queue.workers = queue.read(Kind::NoWorker, workers.map_err(Clone::clone));
            let is_paused = paused.as_ref().map(|paused| paused.contains(name));
            let how = "Unpause it in Sidekiq's Web UI.";
            queue.note_pause(is_paused.map_err(Clone::clone), how);
            queue
        });
        Inspection { queues, checked }
    }
}

/// The process and the queue in a name like `sq|IDENTITY|QUEUE`. In such a list, Sidekiq Pro keeps
/// the jobs that a process is running.
fn split_private(name: &Name) -> Option<(Name, Name)> {
    name.without_prefix("sq|")?.split_once("|")
}

fn queues(installation: &Installation) -> Vec<Queue> {
    let id = |name: &Name| QueueId::new(installation.base.clone(), name.clone());
    let mut queues = BTreeMap::new();
    for name in &installation.queues {
        let public = split_private(name).map(|(_, public)| public);
        let queue = queues
            .entry(public.clone().unwrap_or_else(|| name.clone()))
            .or_insert_with_key(|name| Queue::of_jobs(&SIDEKIQ, &id(name)));
        if public.is_some() {
            queue.add(
                keys::list(&id(name)),
                Storage::Whole(ContainerKind::List),
                &[State::Active],
            );
        }
    }
    queues.into_values().collect()
}

/// The jobs in the private lists of processes that are gone.
fn abandoned(reader: &Reader, queue: &Queue) -> Result<Option<Finding>> {
    let (base, mut count, mut first) = (&queue.id.base, 0, None);
    for Location { key, .. } in queue.only(State::Active) {
        let name = key.without_prefix(keys::list(&QueueId::new(base.clone(), "")));
        if let Some((process, _)) = name.as_ref().and_then(split_private)
            && !reader.ask(query::exists(&base.with_suffix(process)))?
        {
            count += reader.ask(query::length(key, ContainerKind::List))?;
            first.get_or_insert(key);
        }
    }
    let advice =
        "Start a Sidekiq Pro process: super_fetch gives back the jobs of processes that are gone.";
    Ok(first.and_then(|key| inspect::stalled(key, count, inspect::first_elements(key), advice)))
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
fn served(inspector: &Inspector, base: &Name) -> Result<HashMap<Name, u64>> {
    let reader = inspector.reader;
    let alive_from = inspector.now - inspector.dead_after.max(HEARTBEAT_LIFE);
    let processes = inspect::listed(reader, &base.with_suffix(keys::PROCESSES))?;
    let hashes = processes.iter().map(|name| base.with_suffix(name));
    let mut served = HashMap::new();
    for process in reader.ask_all(hashes.map(|key| query::fields(&key, &["info", "quiet", "beat"])))
    {
        let [info, quiet, beat] = texts(process?);
        let beat = beat.and_then(|at| time::parse_timestamp(&at));
        if let Some(info) = info
            .as_ref()
            .and_then(|info| Object::parse(info.as_bytes()))
            && !matches!(quiet.as_deref(), Some("true" | "1"))
            && beat.is_none_or(|beat| beat >= alive_from)
        {
            for queue in queues_of_process(&info) {
                *served.entry(queue).or_default() += 1;
            }
        }
    }
    Ok(served)
}

/// From Sidekiq 9 on, only its capsules name a process's queues.
fn queues_of_process(info: &Object) -> BTreeSet<Name> {
    let listed = info.get("queues").map(Value::elements).unwrap_or_default();
    let mut queues: BTreeSet<_> = listed
        .iter()
        .map(|queue| Name::from(&*queue.content()))
        .collect();
    let capsules = info.get("capsules").and_then(Value::object);
    for (_, capsule) in capsules.iter().flat_map(Object::to_pairs) {
        let weights = Object::parse(&capsule).and_then(|capsule| capsule.get("weights")?.object());
        for (name, _) in weights.iter().flat_map(Object::to_pairs) {
            queues.insert(name.as_str().into());
        }
    }
    queues
}
