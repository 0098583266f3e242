//! Sidekiq's queues. A running job is in no key, so one whose worker was killed can't be seen.

use std::collections::{BTreeSet, HashMap};

use super::parse;
use crate::framework::inspect::{
    self, Clue, DEAD_SET_FULL, Home, Inspection, Inspector, JobQueue, LISTED, Look, NO_WORKER,
    OVERDUE, PAUSED, Reach, any_exists, texts,
};
use crate::framework::names::{among, namespaced_queue};
use crate::json::{Object, Value};
use crate::model::{ContainerKind, End, KeyType, Name};
use crate::store::{Reader, Result, list, query};
use crate::time;

pub(in crate::framework) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "Sidekiq"
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        if kind == "list" {
            let (base, name) = namespaced_queue(key)?;
            return Some(Clue::new(base, Reach::Queue(name), key));
        }
        let (base, last) = key.split_last();
        let shared = match kind {
            "zset" => "dead retry schedule",
            "set" => "queues processes",
            _ => return None,
        };
        among(&last.to_string(), shared).then(|| Clue::new(base, Reach::AllQueues, key))
    }

    fn confirms(&self, reader: &Reader, Clue { base, witness, .. }: &Clue) -> Result<bool> {
        let first = match reader.ask(query::key_type(witness))? {
            KeyType::Queue(ContainerKind::List) => list::elements(witness, 0, 1),
            KeyType::Queue(ContainerKind::SortedSet) => query::members(witness, 0, 1),
            _ => return has_other_signs(reader, base),
        };
        Ok(reader.ask(first)?.iter().any(|job| parse(job).is_some()))
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        reader.ask(query::set_members(&base.with_suffix("queues"), LISTED))
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let (reader, mut inspection) = (look.reader, Inspection::default());
        let mut shared = Vec::new();
        for Home { base, .. } in homes {
            let (signs, key) = (&mut inspection.signs, |name: &str| base.with_suffix(name));
            let advice = "Only a Sidekiq process moves these on; start one.";
            for set in ["retry", "schedule"] {
                let due = look.seconds_ago(look.dead_after);
                signs.check(OVERDUE, inspect::overdue(reader, &key(set), due, advice));
            }
            let advice = "Re-drive them, or purge them into an archive, or raise dead_max_jobs.";
            signs.check(
                DEAD_SET_FULL,
                inspect::dead_set_full(reader, &key("dead"), advice),
            );
            let paused = reader.ask(query::set_members(&key("paused"), LISTED));
            shared.push((served(reader, base), paused.map(BTreeSet::from_iter)));
        }
        inspection.queues = look.each_queue(homes, |home, base, name| {
            let (served, paused) = &shared[home];
            let key = base.with_suffix("queue:").with_suffix(name);
            let mut queue = JobQueue::new("sidekiq", key.clone(), Some(base.with_suffix("dead")));
            queue.start_worker = format!("Start a Sidekiq process for the queue {name}.");
            let oldest = queue.read_list(reader, &key, End::Right, 1);
            queue.since = oldest.first().and_then(|job| enqueued_at(job));
            let workers = served
                .as_ref()
                .map(|served| served.get(name).copied().unwrap_or(0));
            queue.workers = queue.signs.read(NO_WORKER, workers.map_err(Clone::clone));
            let is_paused = paused.as_ref().map(|paused| paused.contains(name));
            if queue.signs.read(PAUSED, is_paused.map_err(Clone::clone)) == Some(true) {
                queue.paused = Some("Unpause it in Sidekiq's Web UI.");
            }
            queue
        });
        inspection
    }
}

/// Resque has a set of queues and a counter too, but always under a namespace.
fn has_other_signs(reader: &Reader, base: &Name) -> Result<bool> {
    let key = |name: &str| base.with_suffix(name);
    let has_counter = base.is_empty() && any_exists(reader, &[key("stat:processed")])?;
    Ok(any_exists(reader, &[key("queues")])?
        && (has_counter || any_exists(reader, &[key("processes")])?))
}

/// Sidekiq 8 writes milliseconds, and earlier versions write seconds.
fn enqueued_at(job: &[u8]) -> Option<i64> {
    time::parse_timestamp(str::from_utf8(parse(job)?.get("enqueued_at")?.0).ok()?)
}

/// How many processes take jobs from each queue. A killed one stays in the set, but its hash expires.
fn served(reader: &Reader, base: &Name) -> Result<HashMap<Name, u64>> {
    let processes = reader.ask(query::set_members(&base.with_suffix("processes"), LISTED))?;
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
