//! Dramatiq's queues. No key lists them, and one that is idle has no keys.

use super::keys::{self, BODIES, DELAYED, HEARTBEATS};
use super::{DRAMATIQ, as_json, parse};
use crate::framework::inspect::{self, Ids, Inspection, Inspector, Installation, JobQueue, LISTED};
use crate::framework::{Effort, KeyMatch, Queue, QueueId, Queues};
use crate::json::Value;
use crate::model::{
    Details, End, Entry, Finding, Kind, Name, RedisCommand, Remedy, Severity, State,
};
use crate::store::{Reader, Result, list, query};
use crate::time;

/// How many messages are looked at for one whose time says how long it has waited.
const TIMED: u64 = 4;
/// How many of the delayed messages that workers hold are looked at.
const HELD_LOOKED_AT: u64 = 20;

pub(in crate::framework) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        Ok(found.base == keys::DEFAULT_BASE.into() || reader.ask(query::exists(&found.proof))?)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let processes: Vec<_> = installations
            .iter()
            .map(|at| processes(inspector, &at.base))
            .collect();
        inspector.each_queue(installations, |at, id| queue(inspector, id, &processes[at]))
    }
}

/// The processes that have called lately, and those that have not. Producers are among them.
fn processes(inspector: &Inspector, base: &Name) -> Result<[Vec<Vec<u8>>; 2]> {
    let key = base.with_suffix(HEARTBEATS);
    let cutoff = (inspector.now - inspector.dead_after) as f64;
    let between = |low, high| {
        inspector
            .reader
            .ask(query::scored_between(&key, low, high, LISTED))
    };
    Ok([between(cutoff, f64::INFINITY)?, between(0.0, cutoff - 1.0)?])
}

fn queue(inspector: &Inspector, id: &QueueId, processes: &Result<[Vec<Vec<u8>>; 2]>) -> JobQueue {
    let (reader, QueueId { base, name }) = (inspector.reader, id);
    let (key, dlq) = (keys::key(id, ""), keys::key(id, keys::DEAD));
    let mut queue = JobQueue::of(&DRAMATIQ, id);
    queue.start_worker = format!("Start a Dramatiq worker for the queue {name}.");
    let oldest = queue.read_backlog(reader, TIMED);
    let times = times(reader, &key, &oldest);
    // A message's time is that of its first sending, so one that was delayed or retried says nothing.
    let sent = queue.read(Kind::QueueDelay, times).into_iter().flatten();
    queue.since = sent
        .filter(|times| times.is_first_try)
        .find_map(|times| times.sent);

    // A fresh heartbeat may be a producer's. Only the set of what a process has fetched shows a worker.
    let held = |processes: &[Vec<u8>], suffix: &str| -> Result<Vec<u64>> {
        let sets = processes
            .iter()
            .map(|process| keys::acks(id, process).with_suffix(suffix));
        reader
            .ask_all(sets.map(|key| query::set_size(&key)))
            .into_iter()
            .collect()
    };
    if let Some([live, dead]) = queue.read(Kind::NoWorker, processes.clone()) {
        if let Some(held) = queue.read(Kind::NoWorker, held(&live, "")) {
            let busy = held.into_iter().filter(|&count| count > 0).count() as u64;
            queue.workers = (busy > 0 || !oldest.is_empty()).then_some(busy);
        }
        let abandoned = held(&dead, "").and_then(|now| Ok([now, held(&dead, DELAYED)?].concat()));
        let look_at = inspect::lowest_scores(&base.with_suffix(HEARTBEATS));
        let advice = "Keep a worker running: its upkeep gives them back, though only now and then.";
        queue.check(
            Kind::StalledJobs,
            abandoned.map(|held| inspect::stalled(&key, held.iter().sum(), look_at, advice)),
        );
    }
    queue.check(
        Kind::OverdueJobs,
        overdue(inspector, &queue.queue, &key.with_suffix(DELAYED)),
    );
    for (place, key) in [
        (Ids::Queue(&key, End::Left), &key),
        (Ids::Dead(&dlq, f64::NEG_INFINITY), &dlq),
    ] {
        let have_bodies = |ids: &[Vec<u8>]| {
            let bodies = key.with_suffix(BODIES);

            let answers = reader.ask_all(ids.iter().map(|id| query::has_field(&bodies, id)));
            answers.into_iter().collect()
        };
        queue.check(
            Kind::MissingJob,
            inspect::missing_jobs(reader, place, have_bodies),
        );
    }
    queue
}

struct Times {
    sent: Option<i64>,
    due: Option<i64>,
    is_first_try: bool,
}

fn times(reader: &Reader, list: &Name, ids: &[Vec<u8>]) -> Result<Vec<Times>> {
    let times_in = |body: Option<Vec<u8>>| {
        let json = as_json(&body?);
        let (message, options) = parse(&json)?;
        let is_retried = options.get("retries").and_then(Value::integer) > Some(0);
        Some(Times {
            sent: message.get("message_timestamp").and_then(Value::integer),
            due: options.get("eta").and_then(Value::integer),
            is_first_try: !is_retried && !options.has("eta"),
        })
    };
    let bodies = list.with_suffix(BODIES);
    let queries = ids.iter().map(|id| query::large_field(&bodies, id));
    let times = reader.ask_all_into(queries, times_in).into_iter();
    times.filter_map(Result::transpose).collect()
}

/// A worker takes delayed messages at once and waits in memory, so those in the list have none.
/// Those that a worker holds show only among the bodies.
fn overdue(inspector: &Inspector, queue: &Queue, delayed: &Name) -> Result<Option<Finding>> {
    let reader = inspector.reader;
    let ids = reader.ask(list::elements(delayed, 0, TIMED))?;
    let mut dues: Vec<_> = times(reader, delayed, &ids)?
        .iter()
        .map(|times| times.due)
        .collect();
    let due_of = |entry: Entry| {
        let json = as_json(entry.body.job()?.value("body")?);
        parse(&json)?.1.get("eta")?.integer()
    };
    for bodies in &queue.locations {
        if bodies.holds(State::Scheduled)
            && let Some(sample) = bodies.sample(reader, HELD_LOOKED_AT, due_of)?
        {
            dues.extend(sample.jobs);
        }
    }
    let Some(due) = dues.into_iter().flatten().min() else {
        return Ok(None);
    };
    let late = inspector.now.saturating_sub(due);
    let message = format!(
        "A delayed message is {} past due, and not queued.",
        time::rough(late)
    );
    let remedy = Remedy::new(
        RedisCommand::new("LLEN").arg(delayed),
        "Only a worker for this queue moves these on; start one.",
    );
    Ok((late >= inspector.dead_after).then(|| {
        Finding::new(Kind::OverdueJobs, Severity::Warning, message)
            .on(delayed)
            .with(Details::None, remedy)
    }))
}
