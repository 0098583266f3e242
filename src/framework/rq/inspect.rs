//! RQ's queues. A home's base is the prefix, without its colon.

use crate::framework::inspect::{
    self, Clue, DELAY, Home, Ids, Inspection, Inspector, JobQueue, LISTED, Look, MISSING_JOB,
    NO_WORKER, OVERDUE, PAUSED, Reach, STALLED, texts, which_exist,
};
use crate::model::{End, Fault, Name, RedisCommand};
use crate::store::{Reader, Result, query};
use crate::time;

const REGISTRIES: &str = "failed wip finished deferred scheduled canceled ready";

pub(in crate::framework) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "RQ"
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        let split = |word: &str| key.split_once(&format!(":{word}:"));
        let of_queue = |(base, name): (Name, Name)| {
            let name = name.without_suffix(":intermediate").unwrap_or(name);
            (base, Reach::Queue(name))
        };
        let part = |(base, _)| (base, Reach::Nothing);
        let (base, reach) = match kind {
            "list" => of_queue(split("queue")?),
            "stream" => part(split("results")?),
            "set" => (key.without_suffix(":queues")?, Reach::AllQueues),
            _ => match REGISTRIES.split(' ').filter_map(split).min() {
                Some(found) => of_queue(found),
                None => part(split("executions").or_else(|| split("rl"))?),
            },
        };
        Some(Clue::new(base.clone(), reach, &base))
    }

    fn confirms(&self, reader: &Reader, Clue { base, .. }: &Clue) -> Result<bool> {
        if *base == "rq".into() {
            return Ok(true);
        }
        // The set holds whole keys, which no other framework's does.
        match self.registered(reader, base) {
            Err(error) if error.fault() == Fault::WrongType => Ok(false),
            queues => Ok(!queues?.is_empty()),
        }
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        let keys = reader.ask(query::set_members(&base.with_suffix(":queues"), LISTED))?;
        let prefix = base.with_suffix(":queue:");
        Ok(keys
            .iter()
            .filter_map(|key| key.without_prefix(&prefix))
            .collect())
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        Inspection {
            queues: look.each_queue(homes, |_, base, name| queue(look, base, name)),
            ..Inspection::default()
        }
    }
}

fn queue(look: &Look, base: &Name, name: &Name) -> JobQueue {
    let (reader, jobs) = (look.reader, base.with_suffix(":job:"));
    let key = |word: &str| base.with_suffix(format!(":{word}:")).with_suffix(name);
    let (waiting, failed) = (key("queue"), key("failed"));
    let mut queue = JobQueue::new("rq", waiting.clone(), Some(failed.clone()));
    queue.start_worker = format!("Start an RQ worker for the queue {name}.");
    if let Some(id) = queue.read_list(reader, &waiting, End::Left, 1).first() {
        let job = reader.ask(query::fields(&jobs.with_suffix(id), &["enqueued_at"]));
        let [enqueued] = texts(queue.signs.read(DELAY, job).unwrap_or_default());
        queue.since = enqueued.and_then(|at| time::parse_timestamp(&at));
    }

    // A killed worker stays in the set, but its hash expires.
    let workers = reader.ask(query::set_members(&key("workers"), LISTED));
    let alive = workers.and_then(|workers| which_exist(reader, workers.into_iter()));
    if let Some(alive) = queue.signs.read(NO_WORKER, alive) {
        queue.workers = Some(alive.into_iter().filter(|&is_alive| is_alive).count() as u64);
    }
    let suspended = reader.ask(query::exists(&base.with_suffix(":suspended")));
    if queue.signs.read(PAUSED, suspended) == Some(true) {
        queue.paused = Some("Run `rq resume`.");
    }

    // A job without a timeout scores -1.
    let (running, deadline) = (key("wip"), look.seconds_ago(look.stale_after));
    let abandoned = reader.ask(query::scored_between(&running, 0.0, deadline, LISTED));
    let look_at = RedisCommand::new("ZRANGE")
        .arg(&running)
        .args(["0", "9", "WITHSCORES"]);
    let advice =
        "Start a worker: its upkeep retries or fails abandoned jobs, and runs their callbacks.";
    queue.signs.check(
        STALLED,
        abandoned.map(|ids| inspect::stalled(&running, ids.len() as u64, look_at, advice)),
    );
    let advice = format!(
        "Only a scheduler moves these on; start a worker for {name} with its scheduler on."
    );
    let due = look.seconds_ago(look.dead_after);
    queue.signs.check(
        OVERDUE,
        inspect::overdue(reader, &key("scheduled"), due, &advice),
    );
    // A dead job's data is meant to expire when its score passes.
    let unexpired = look.seconds_ago(-look.stale_after);
    for place in [
        Ids::Queue(&waiting, End::Left),
        Ids::Dead(&failed, unexpired),
    ] {
        queue
            .signs
            .check(MISSING_JOB, place.without_key(reader, &jobs));
    }
    queue
}
