//! Celery, on kombu. It has no DLQ, and neither its workers nor its tasks' ages show in Redis.

use super::inspect::{
    self, Backlog, Clue, Home, Inspection, Inspector, JobQueue, LISTED, Look, Reach, STALLED,
    any_exists,
};
use crate::json::{Object, Value};
use crate::model::{End, Finding, Name, RedisCommand};
use crate::store::{Reader, Result, list, query};
use crate::time;

pub(super) const TITLE: &str = "Celery";
const BINDING: &str = "_kombu.binding.";
/// This comes between a queue's name and a priority.
const SEPARATOR: &str = "\x06\x16";
const UNACKED_INDEX: &str = "unacked_index";
/// After this long a worker gives an unacked task back, unless the application has changed it.
const VISIBILITY_TIMEOUT: i64 = 3_600_000;

pub(super) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        let binding = |name: &Name| Name::from(BINDING).with_suffix(name);
        match kind {
            "set" => {
                let (base, name) = key.split_once(BINDING)?;
                let is_control = name.to_string().ends_with("pidbox") || name == "celeryev".into();
                (!is_control).then(|| Clue::new(base, Reach::Queue(name), key))
            }
            "list" => {
                let name = key
                    .split_once(SEPARATOR)
                    .map_or(key.clone(), |(name, _)| name);
                Some(Clue {
                    is_guess: true,
                    ..Clue::new(Name::default(), Reach::Queue(name.clone()), &binding(&name))
                })
            }
            "zset" if key.split_once("_kombu.").is_some() => {
                Some(Clue::new(Name::default(), Reach::Nothing, key))
            }
            "zset" => {
                let base = key.without_suffix(UNACKED_INDEX)?;
                Some(Clue::new(base, Reach::AllQueues, key))
            }
            _ => None,
        }
    }

    fn confirms(&self, reader: &Reader, clue: &Clue) -> Result<bool> {
        // A busy worker's index comes and goes with each task, so its name has to be enough.
        if clue.witness.without_suffix(UNACKED_INDEX).is_some() {
            return Ok(true);
        }
        any_exists(reader, std::slice::from_ref(&clue.witness))
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let mut queues = look.each_queue(homes, |_, base, name| {
            let key = base.with_suffix(name);
            let mut queue = JobQueue::new("celery", key.clone(), None);
            queue.backlog = Backlog::Lag;
            queue.read_list(look.reader, &key, End::Right, 0);
            for priority in ["3", "6", "9"] {
                let key = key.with_suffix(SEPARATOR).with_suffix(priority);
                queue.read_list(look.reader, &key, End::Right, 0);
            }
            queue
        });
        for Home { base, .. } in homes {
            let index = base.with_suffix(UNACKED_INDEX);
            let mut held = JobQueue::new("celery", index.clone(), None);
            held.backlog = Backlog::InFlight;
            let count = look.reader.ask(query::scored_up_to(&index, f64::INFINITY));
            held.waiting = held.signs.read(STALLED, count);
            if held.waiting != Some(0) {
                held.signs.check(STALLED, stalled(look, base));
                queues.push(held);
            }
        }
        Inspection {
            queues,
            ..Inspection::default()
        }
    }
}

/// Whether a list begins with one of kombu's messages. That shows a queue which is named unlike its exchange.
pub(super) fn holds_tasks(reader: &Reader, key: &Name) -> Result<bool> {
    let is_task = |element: &Vec<u8>| {
        let properties = Object::parse(element).and_then(|task| task.get("properties")?.object());
        properties.is_some_and(|found| found.has("delivery_tag") && found.has("delivery_info"))
    };
    Ok(reader.ask(list::elements(key, 0, 1))?.iter().any(is_task))
}

/// A task whose `eta` lies ahead waits among the unacked ones, and that is normal.
fn stalled(look: &Look, base: &Name) -> Result<Option<Finding>> {
    let (index, grace) = (
        base.with_suffix(UNACKED_INDEX),
        VISIBILITY_TIMEOUT + look.dead_after,
    );
    let fetched = look.seconds_ago(grace);
    let tags = look
        .reader
        .ask(query::scored_between(&index, 0.0, fetched, LISTED))?;
    let mut count = 0;
    let unacked = base.with_suffix("unacked");
    let tasks = tags.iter().map(|tag| query::large_field(&unacked, tag));
    let is_stalled = |task: Option<Vec<u8>>| {
        task.is_some_and(|task| eta(&task).is_none_or(|eta| eta < look.now - grace))
    };
    for is_stalled in look.reader.ask_all_into(tasks, is_stalled) {
        count += u64::from(is_stalled?);
    }
    Ok(inspect::stalled(
        &index,
        count,
        RedisCommand::new("ZRANGE")
            .arg(&index)
            .args(["0", "9", "WITHSCORES"]),
        "Start a worker: it queues them again. If visibility_timeout is over an hour, they may still be running.",
    ))
}

fn eta(task: &[u8]) -> Option<i64> {
    crate::json::shape(task)?;
    let message = Value(task).elements().first()?.object()?;
    time::parse_timestamp(&message.get("headers")?.object()?.text("eta")?)
}
