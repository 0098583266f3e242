//! asynq's queues. Its prefix is fixed, so its keys need no proof.

use std::collections::HashSet;

use super::ASYNQ;
use super::keys::{self, key};
use crate::framework::inspect::{
    self, IDS_CHECKED, Inspection, Inspector, Installation, JobQueue, LISTED,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};
use crate::limits::SHOWN_IDS;
use crate::model::{ContainerKind, End, Finding, Kind, Name, RedisCommand};
use crate::payload::protobuf;
use crate::store::{Reader, Result, list, query};
use crate::words::counted;

// The numbers of the fields of a server's record, and of an entry in its map of queues.
const QUEUES: u64 = 5;
const STATUS: u64 = 7;
const QUEUE_NAME: u64 = 1;
/// A live server recovers tasks once a minute, from 30 seconds after their lease has ended.
const RECOVERY: i64 = 60_000;

/// How many groups of a queue are looked at.
const GROUPS_CHECKED: u64 = 100;

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, _: &Reader, _: &KeyMatch, _: Effort) -> Result<bool> {
        Ok(true)
    }

    fn registered(&self, reader: &Reader, _: &Name) -> Result<Vec<Name>> {
        inspect::listed(reader, &keys::shared(keys::QUEUES))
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

    queue.keep_fewer = "Shorten the Retention option of its tasks.";
    queue.read_timed_backlog(reader, &tasks, "pending_since");
    if let Some(served) = queue.read(Kind::NoWorker, served) {
        queue.workers = Some(served.iter().filter(|served| *served == name).count() as u64);
    }
    let is_paused = reader.ask(query::exists(&key(keys::PAUSED)));
    queue.note_pause(is_paused, "asynq's own tools can do that too.");

    let ended = inspector.seconds_ago(inspector.stale_after + RECOVERY);
    let advice = "Start a server for this queue: it recovers tasks whose lease has ended.";
    for leases in [keys::LEASES, keys::AGGREGATIONS].map(key) {
        let finding = inspect::expired(reader, &leases, ended, advice);
        queue.check(Kind::StalledJobs, finding);
    }
    queue.check(Kind::StalledJobs, without_a_lease(reader, id));
    let groups = groups(inspector, id, queue.workers);
    if let Some((count, finding)) = queue.read(Kind::OverdueJobs, groups) {
        queue.waiting_elsewhere = count;
        queue.checked.findings.extend(finding);
    }

    let advice = "Only a server for this queue moves these on; start one.";
    for set in [keys::SCHEDULED, keys::RETRY] {
        let due = inspector.seconds_ago(inspector.dead_after);
        queue.check(
            Kind::OverdueJobs,
            inspect::delayed(inspector, &key(set), due, advice),
        );
    }
    let advice = "asynq's cap can't be raised; re-drive them, or purge them into an archive.";
    queue.check(
        Kind::DeadSetFull,
        inspect::dead_set_full(reader, &archived, false, advice),
    );
    queue.check_ids(reader, &tasks, f64::NEG_INFINITY);
    queue
}

/// A server looks for lost tasks only among the leases, so it never finds an active one that has none.
fn without_a_lease(reader: &Reader, id: &QueueId) -> Result<Option<Finding>> {
    let active = key(id, keys::ACTIVE);
    let holders = [keys::LEASES, keys::DEADLINES].map(|word| key(id, word));
    let mut unleased = reader.ask(query::length(&active, ContainerKind::List))?;
    if unleased == 0 {
        return Ok(None);
    }
    for leased in reader.ask_all(
        holders
            .iter()
            .map(|key| query::scored_up_to(key, f64::INFINITY)),
    ) {
        unleased = unleased.saturating_sub(leased?);
    }
    if unleased == 0 {
        return Ok(None);
    }

    // Tasks come and go between two counts. One that is active before and after was so throughout.
    let oldest = || reader.ask(list::elements_from(End::Right, &active, 0, IDS_CHECKED));
    let (mut ids, mut leased) = (oldest()?, HashSet::new());
    for holder in &holders {
        leased.extend(inspect::lowest(reader, holder, LISTED)?);
    }
    let still_active = oldest()?;
    ids.retain(|id| !leased.contains(id) && still_active.contains(id));
    if ids.is_empty() || leased.len() as u64 >= LISTED {
        return Ok(None);
    }

    let mut command = RedisCommand::new("ZADD").arg(&holders[0]).arg("NX");
    for id in ids.iter().take(SHOWN_IDS) {
        command = command.arg("0").arg(id);
    }
    let advice = "No server will ever recover these, however many run. Give each a lease that has ended, and a server retries it; this does so for the oldest, so audit again for the next.";
    let message = format!(
        "{} marked as active without a lease.",
        counted(unleased, "task")
    );
    Ok(inspect::stalled(&active, unleased, command, advice)
        .map(|finding| Finding { message, ..finding }))
}

/// How many tasks wait in groups, and a finding if a group has waited for too long. A server joins
/// a group once no task has been added to it for a while, so only the newest task tells.
fn groups(
    inspector: &Inspector,
    id: &QueueId,
    workers: Option<u64>,
) -> Result<(u64, Option<Finding>)> {
    let reader = inspector.reader;
    let due = inspector.seconds_ago(inspector.grace(workers));
    let names = reader.ask(query::set_members(&key(id, keys::GROUPS), GROUPS_CHECKED))?;
    let sets: Vec<_> = names
        .iter()
        .map(|name| key(id, keys::GROUP).with_suffix(name))
        .collect();
    let counts = |limit| reader.ask_all(sets.iter().map(|set| query::scored_up_to(set, limit)));
    let (mut total, mut forgotten) = (0, None);
    for ((set, all), old) in sets.iter().zip(counts(f64::INFINITY)).zip(counts(due)) {
        let (all, old) = (all?, old?);
        total += all;
        if old > 0 && old == all {
            forgotten = forgotten.max(Some((all, set)));
        }
    }
    let advice = "Only a server with a GroupAggregator joins a group's tasks and queues them; start one for this queue.";
    match forgotten {
        Some((_, set)) => Ok((total, inspect::overdue(reader, set, due, advice)?)),
        None => Ok((total, None)),
    }
}
