//! Dramatiq's queues. No key lists them, and one that is idle has no keys.

use super::{as_json, parse};
use crate::framework::inspect::{
    self, Clue, DELAY, Home, Ids, Inspection, Inspector, JobQueue, LISTED, Look, MISSING_JOB,
    NO_WORKER, OVERDUE, Reach, STALLED,
};
use crate::json::Value;
use crate::model::{Details, End, Finding, Name, RedisCommand, Remedy, Severity};
use crate::store::{Reader, Result, list, query};
use crate::time;

const HEARTBEATS: &str = "__heartbeats__";
const ACKS: &str = "__acks__.";
/// How many messages are looked at for one whose time says how long it has waited.
const TIMED: u64 = 4;

pub(in crate::framework) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "Dramatiq"
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        let (base, last) = key.split_last();
        let queue = |name: Name| Reach::Queue(name.without_suffix(".DQ").unwrap_or(name));
        let (reach, witness) = match kind {
            _ if base.is_empty() => return None,
            "list" => (queue(last), key.with_suffix(".msgs")),
            "zset" if last == HEARTBEATS.into() => (Reach::Nothing, key.clone()),
            "zset" => (queue(last.without_suffix(".XQ")?), key.with_suffix(".msgs")),
            "set" => (
                queue(last.without_prefix(ACKS)?.split_once(".")?.1),
                key.clone(),
            ),
            _ => return None,
        };
        Some(Clue {
            is_guess: kind == "list" && base != "dramatiq:".into(),
            ..Clue::new(base, reach, &witness)
        })
    }

    fn confirms(&self, reader: &Reader, clue: &Clue) -> Result<bool> {
        Ok(clue.base == "dramatiq:".into() || reader.ask(query::exists(&clue.witness))?)
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let processes: Vec<_> = homes
            .iter()
            .map(|home| processes(look, &home.base))
            .collect();
        Inspection {
            queues: look.each_queue(homes, |home, base, name| {
                queue(look, base, name, &processes[home])
            }),
            ..Inspection::default()
        }
    }
}

/// The processes that have called lately, and those that have not. Producers are among them.
fn processes(look: &Look, base: &Name) -> Result<[Vec<Vec<u8>>; 2]> {
    let (key, cutoff) = (
        base.with_suffix(HEARTBEATS),
        (look.now - look.dead_after) as f64,
    );
    let between = |low, high| {
        look.reader
            .ask(query::scored_between(&key, low, high, LISTED))
    };
    Ok([between(cutoff, f64::INFINITY)?, between(0.0, cutoff - 1.0)?])
}

fn queue(look: &Look, base: &Name, name: &Name, processes: &Result<[Vec<Vec<u8>>; 2]>) -> JobQueue {
    let (reader, key) = (look.reader, base.with_suffix(name));
    let dlq = key.with_suffix(".XQ");
    let mut queue = JobQueue::new("dramatiq", key.clone(), Some(dlq.clone()));
    queue.start_worker = format!("Start a Dramatiq worker for the queue {name}.");
    let oldest = queue.read_list(reader, &key, End::Left, TIMED);
    let times = times(reader, &key, &oldest);
    // A message's time is that of its first sending, so one that was delayed or retried says nothing.
    let sent = queue.signs.read(DELAY, times).into_iter().flatten();
    queue.since = sent
        .filter(|times| times.is_first_try)
        .find_map(|times| times.sent);

    // A fresh heartbeat may be a producer's. Only the set of what a process has fetched shows a worker.
    let acks = |process: &Vec<u8>| {
        base.with_suffix(ACKS)
            .with_suffix(process)
            .with_suffix(".")
            .with_suffix(name)
    };
    let held = |processes: &[Vec<u8>], suffix: &str| -> Result<Vec<u64>> {
        let sets = processes
            .iter()
            .map(|process| acks(process).with_suffix(suffix));
        reader
            .ask_all(sets.map(|key| query::set_size(&key)))
            .into_iter()
            .collect()
    };
    if let Some([live, dead]) = queue.signs.read(NO_WORKER, processes.clone()) {
        if let Some(held) = queue.signs.read(NO_WORKER, held(&live, "")) {
            let busy = held.into_iter().filter(|&count| count > 0).count() as u64;
            queue.workers = (busy > 0 || !oldest.is_empty()).then_some(busy);
        }
        let abandoned = held(&dead, "").and_then(|now| Ok([now, held(&dead, ".DQ")?].concat()));
        let look_at = RedisCommand::new("ZRANGE")
            .arg(base.with_suffix(HEARTBEATS))
            .args(["0", "9", "WITHSCORES"]);
        let advice = "Keep a worker running: its upkeep gives them back, though only now and then.";
        queue.signs.check(
            STALLED,
            abandoned.map(|held| inspect::stalled(&key, held.iter().sum(), look_at, advice)),
        );
    }
    queue
        .signs
        .check(OVERDUE, overdue(look, &key.with_suffix(".DQ")));
    for (place, key) in [
        (Ids::Queue(&key, End::Left), &key),
        (Ids::Dead(&dlq, f64::NEG_INFINITY), &dlq),
    ] {
        let have_bodies = |ids: &[Vec<u8>]| {
            let bodies = key.with_suffix(".msgs");

            let answers = reader.ask_all(ids.iter().map(|id| query::has_field(&bodies, id)));
            answers.into_iter().collect()
        };
        queue.signs.check(
            MISSING_JOB,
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
    let bodies = list.with_suffix(".msgs");
    let queries = ids.iter().map(|id| query::large_field(&bodies, id));
    let times = reader.ask_all_into(queries, times_in).into_iter();
    times.filter_map(Result::transpose).collect()
}

/// A worker takes delayed messages at once and waits in memory, so those in the list have none.
fn overdue(look: &Look, delayed: &Name) -> Result<Option<Finding>> {
    let ids = look.reader.ask(list::elements(delayed, 0, TIMED))?;
    let times = times(look.reader, delayed, &ids)?;
    let Some(due) = times.iter().filter_map(|times| times.due).min() else {
        return Ok(None);
    };
    let late = look.now.saturating_sub(due);
    let message = format!(
        "A delayed message is {} past due, and not queued.",
        time::rough(late)
    );
    let remedy = Remedy::new(
        RedisCommand::new("LLEN").arg(delayed),
        "Only a worker for this queue moves these on; start one.",
    );
    Ok((late >= look.dead_after).then(|| {
        Finding::new(OVERDUE, Severity::Warning, message)
            .on(delayed)
            .with(Details::None, remedy)
    }))
}
