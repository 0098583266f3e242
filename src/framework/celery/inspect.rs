//! Celery's queues. Neither its workers nor its tasks' ages show in Redis.

use super::CELERY;
use super::keys::{self, BINDING, SEPARATOR, UNACKED, UNACKED_INDEX};
use crate::framework::inspect::{
    self, Backlog, Inspection, Inspector, Installation, JobQueue, LISTED,
};
use crate::framework::{Effort, KeyMatch, Queue, QueueId, Queues, Reach, is_named_dlq};
use crate::json::{Object, Value};
use crate::model::{ContainerKind, Finding, Kind, Name, State};
use crate::store::{Location, Reader, Result, Storage, list, query};
use crate::time;

/// So many steps of a scan cover about 100,000 keys.
const SCAN_STEPS: usize = 50;

/// After this long a worker gives an unacked task back, unless the application has changed it.
const VISIBILITY_TIMEOUT: i64 = 3_600_000;

pub(super) struct Inspect;

impl Queues for Inspect {
    fn parse_key(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        let binding = |name: &Name| Name::from(BINDING).with_suffix(name);
        match kind {
            "set" => {
                let (base, name) = key.split_once(BINDING)?;
                let is_control = name.to_string().ends_with("pidbox") || name == "celeryev".into();
                (!is_control).then(|| KeyMatch::new(base, Reach::Queue(name), key))
            }
            "list" => {
                let name = key
                    .split_once(SEPARATOR)
                    .map_or(key.clone(), |(name, _)| name);
                Some(KeyMatch {
                    is_guess: true,
                    ..KeyMatch::new(Name::default(), Reach::Queue(name.clone()), &binding(&name))
                })
            }
            "zset" if key.split_once("_kombu.").is_some() => {
                Some(KeyMatch::new(Name::default(), Reach::Nothing, key))
            }
            "zset" => {
                let base = key.without_suffix(UNACKED_INDEX)?;
                Some(KeyMatch::new(base, Reach::AllQueues, key))
            }
            _ => None,
        }
    }

    fn confirms(&self, reader: &Reader, found: &KeyMatch, effort: Effort) -> Result<bool> {
        // A busy worker's index comes and goes with each task, so its name has to be enough.
        if found.proof.without_suffix(UNACKED_INDEX).is_some() {
            return Ok(true);
        }
        if reader.ask(query::exists(&found.proof))? {
            return Ok(true);
        }
        match &found.reach {
            // An application may well keep Celery's messages in a DLQ of its own.
            Reach::Queue(list) if effort >= Effort::Contents && !is_named_dlq(list) => {
                match reader.ask(list::elements(list, 0, 1))?.first() {
                    Some(first) => Ok(is_task(first)),
                    None => Ok(effort == Effort::Search && is_bound(reader, list)?),
                }
            }
            _ => Ok(false),
        }
    }

    fn signs(&self, queue: &QueueId) -> Vec<Name> {
        vec![queue.base.with_suffix(BINDING).with_suffix(&queue.name)]
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        keys::locations(queue)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let mut inspection = inspector.each_queue(installations, |_, id| {
            let mut queue = JobQueue::of(&CELERY, id);
            queue.backlog = Backlog::Lag;
            queue.read_backlog(inspector.reader, 0);
            queue
        });
        for Installation { base, .. } in installations {
            let index = base.with_suffix(UNACKED_INDEX);
            let mut held = Queue {
                framework: Some(&CELERY),
                ..Queue::default()
            };
            held.add(
                index.clone(),
                Storage::Ids(ContainerKind::SortedSet),
                &[State::Active],
            );
            let mut held = JobQueue::new(held);
            held.backlog = Backlog::InFlight;
            let count = inspector
                .reader
                .ask(query::scored_up_to(&index, f64::INFINITY));
            held.waiting = held.read(Kind::StalledJobs, count);
            if held.waiting != Some(0) {
                held.check(Kind::StalledJobs, stalled(inspector, base));
                inspection.queues.push(held);
            }
        }
        inspection
    }
}

/// Whether this is one of kombu's messages. That shows a queue which is named unlike its exchange.
fn is_task(element: &[u8]) -> bool {
    let properties = Object::parse(element).and_then(|task| task.get("properties")?.object());
    properties.is_some_and(|found| found.has("delivery_tag") && found.has("delivery_info"))
}

/// Whether some exchange is bound to the queue, which is all that shows one that is drained. Where
/// no worker has left its mailbox, a large database is searched only in part.
fn is_bound(reader: &Reader, queue: &Name) -> Result<bool> {
    let has_had_workers = reader.ask(query::exists(
        &Name::from(BINDING).with_suffix("celery.pidbox"),
    ))?;
    let (steps, mut exchanges) = (
        if has_had_workers {
            usize::MAX
        } else {
            SCAN_STEPS
        },
        Vec::new(),
    );
    reader.each_key(&Name::from(BINDING).with_suffix("*"), "set", steps, |key| {
        exchanges.push(key)
    })?;
    let ending = Name::from(SEPARATOR).with_suffix(queue);
    for bindings in reader.ask_all(exchanges.iter().map(|key| query::set_members(key, LISTED))) {
        if bindings?
            .iter()
            .any(|binding| binding.without_suffix(&ending).is_some())
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A task whose `eta` lies ahead waits among the unacked ones, and that is normal.
fn stalled(inspector: &Inspector, base: &Name) -> Result<Option<Finding>> {
    let (index, grace) = (
        base.with_suffix(UNACKED_INDEX),
        VISIBILITY_TIMEOUT + inspector.dead_after,
    );
    let fetched = inspector.seconds_ago(grace);
    let tags = inspector
        .reader
        .ask(query::scored_between(&index, 0.0, fetched, LISTED))?;
    let mut count = 0;
    let unacked = base.with_suffix(UNACKED);
    let tasks = tags.iter().map(|tag| query::large_field(&unacked, tag));
    let is_stalled = |task: Option<Vec<u8>>| {
        task.is_some_and(|task| eta(&task).is_none_or(|eta| eta < inspector.now - grace))
    };
    for is_stalled in inspector.reader.ask_all_into(tasks, is_stalled) {
        count += u64::from(is_stalled?);
    }
    Ok(inspect::stalled(
        &index,
        count,
        inspect::lowest_scores(&index),
        "Start a worker: it queues them again. If visibility_timeout is over an hour, they may still be running.",
    ))
}

fn eta(task: &[u8]) -> Option<i64> {
    crate::json::shape(task)?;
    let message = Value(task).elements().first()?.object()?;
    time::parse_timestamp(&message.get("headers")?.object()?.text("eta")?)
}
