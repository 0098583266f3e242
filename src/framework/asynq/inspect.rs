//! asynq's queues. Its prefix is fixed, so its keys need no proof.

use crate::framework::inspect::{
    self, Clue, DEAD_SET_FULL, DELAY, Home, Ids, Inspection, Inspector, JobQueue, LISTED, Look,
    MISSING_JOB, NO_WORKER, OVERDUE, PAUSED, Reach, STALLED, texts,
};
use crate::model::{End, Name, RedisCommand};
use crate::payload::protobuf;
use crate::store::{Reader, Result, query};
use crate::time;

const PREFIX: &str = "asynq:";
// The numbers of the fields of a server's record, and of an entry in its map of queues.
const QUEUES: u64 = 5;
const STATUS: u64 = 7;
const QUEUE_NAME: u64 = 1;
/// A live server recovers tasks once a minute, from 30 seconds after their lease has ended.
const RECOVERY: i64 = 60_000;

pub(in crate::framework) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "asynq"
    }

    fn clue(&self, key: &Name, _: &str) -> Option<Clue> {
        let rest = key.without_prefix(PREFIX)?;
        let reach = match rest
            .without_prefix("{")
            .and_then(|rest| rest.split_once("}:"))
        {
            Some((name, _)) => Reach::Queue(name),
            None if rest == "queues".into() => Reach::AllQueues,
            None => Reach::Nothing,
        };
        Some(Clue::new(PREFIX.into(), reach, &PREFIX.into()))
    }

    fn confirms(&self, _: &Reader, _: &Clue) -> Result<bool> {
        Ok(true)
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        reader.ask(query::set_members(&base.with_suffix("queues"), LISTED))
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let served = served(look);
        Inspection {
            queues: look.each_queue(homes, |_, _, name| queue(look, name, served.clone())),
            ..Inspection::default()
        }
    }
}

/// The queues of each server whose record has not expired, and that still takes tasks.
fn served(look: &Look) -> Result<Vec<Name>> {
    let (reader, key) = (look.reader, Name::from(PREFIX).with_suffix("servers"));
    let now = look.seconds_ago(0);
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

fn queue(look: &Look, name: &Name, served: Result<Vec<Name>>) -> JobQueue {
    let (reader, label) = (
        look.reader,
        Name::from("asynq:{").with_suffix(name).with_suffix("}"),
    );
    let key = |word: &str| label.with_suffix(":").with_suffix(word);
    let (pending, archived, tasks) = (key("pending"), key("archived"), key("t:"));
    let mut queue = JobQueue::new("asynq", pending.clone(), Some(archived.clone()));
    queue.label = key("*");
    queue.start_worker = format!("Start an asynq server that lists {name} in its Queues.");
    if let Some(id) = queue.read_list(reader, &pending, End::Right, 1).first() {
        let task = reader.ask(query::fields(&tasks.with_suffix(id), &["pending_since"]));
        let [since] = texts(queue.signs.read(DELAY, task).unwrap_or_default());
        queue.since = since.and_then(|at| time::parse_timestamp(&at));
    }
    if let Some(served) = queue.signs.read(NO_WORKER, served) {
        queue.workers = Some(served.iter().filter(|served| *served == name).count() as u64);
    }
    if queue
        .signs
        .read(PAUSED, reader.ask(query::exists(&key("paused"))))
        == Some(true)
    {
        queue.paused = Some("Run `asynq queue resume` for it.");
    }

    let (leases, ended) = (key("lease"), look.seconds_ago(look.stale_after + RECOVERY));
    let abandoned = reader.ask(query::scored_up_to(&leases, ended));
    let look_at = RedisCommand::new("ZRANGE")
        .arg(&leases)
        .args(["0", "9", "WITHSCORES"]);
    let advice = "Start a server for this queue: it recovers tasks whose lease has ended.";
    queue.signs.check(
        STALLED,
        abandoned.map(|count| inspect::stalled(&leases, count, look_at, advice)),
    );
    let advice = "Only a server for this queue moves these on; start one.";
    for set in ["scheduled", "retry"] {
        let due = look.seconds_ago(look.dead_after);
        queue
            .signs
            .check(OVERDUE, inspect::overdue(reader, &key(set), due, advice));
    }
    let advice = "asynq's cap can't be raised; re-drive them, or purge them into an archive.";
    queue.signs.check(
        DEAD_SET_FULL,
        inspect::dead_set_full(reader, &archived, advice),
    );
    for place in [
        Ids::Queue(&pending, End::Right),
        Ids::Dead(&archived, f64::NEG_INFINITY),
    ] {
        queue
            .signs
            .check(MISSING_JOB, place.without_key(reader, &tasks));
    }
    queue
}
