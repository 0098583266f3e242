//! Resque. The list `failed`, or `QUEUE_failed`, holds a record of each failure, with its job in `payload`.

mod inspect;
mod keys;
mod live;

use super::names::among;
use super::{
    Context, DeadSets, Decoded, Detail, Dlq, Edits, Format, Framework, Moves, Naming, QueueId,
    Records, Replay, Route, active_job, jobs, unreadable,
};
use crate::json::{Edit, Object};
use crate::model::{Body, DeadLetter, Name, Payload, Skip};
use crate::store::{self, Effect, Reader, Verb, list};
use crate::time;
use live::registering;

/// The abbreviations that stand for one offset each.
const ZONES: [(&str, &str); 17] = [
    ("UTC GMT WET", "+0000"),
    ("CET WEST WAT BST", "+0100"),
    ("CEST EET SAST CAT", "+0200"),
    ("EEST MSK EAT", "+0300"),
    ("WIB", "+0700"),
    ("HKT SGT AWST", "+0800"),
    ("JST KST", "+0900"),
    ("AEST", "+1000"),
    ("AEDT", "+1100"),
    ("NZST", "+1200"),
    ("NZDT", "+1300"),
    ("EDT", "-0400"),
    ("EST", "-0500"),
    ("MDT", "-0600"),
    ("MST PDT", "-0700"),
    ("AKDT", "-0800"),
    ("HST", "-1000"),
];

pub(super) static RESQUE: Framework = Framework {
    keys: &Resque,
    moves: &Resque,
    dead_sets: Some(&Resque),
    records: &Resque,
    live: &Resque,
    queues: Some(&inspect::Inspect),
    naming: Naming::Queue,
    set_of_queues: Some(keys::set_of_queues),
    retry_plugin: Some(keys::timetable),
    default_base: keys::DEFAULT_BASE,
    instead_of_pause: "it pauses all queues at once, while its key pause-all-workers is true; or send USR2 to a worker, and CONT to resume",
    ..Framework::named("resque", "Resque", &Resque)
};

struct Resque;

/// The base of the DLQ, by the queue that one of its records names.
fn base_by_record(dlq: &Name, body: &Body) -> Option<Name> {
    keys::base_of(dlq, Some(&parse(body)?.0.text("queue")?))
}

fn destination(dead: Decoded) -> Result<QueueId, Skip> {
    let base = base_by_record(&dead.context.key, dead.body).ok_or(Skip::NoDestination)?;
    Ok(QueueId::new(base, dead.own_queue()?.name))
}

/// The record, and the job in it.
fn parse(body: &Body) -> Option<(Object<'_>, Object<'_>)> {
    let record = Object::parse(body.stored())
        .filter(|record| record.has("exception") && record.has("queue"))?;
    let job = record
        .get("payload")?
        .object()
        .filter(|job| job.has("class") && job.has("args"))?;
    Some((record, job))
}

/// A time like `2026/12/25 11:10:34 UTC`. A zone such as CST is ambiguous, and gives no time.
fn failure_time(text: &str) -> Option<i64> {
    let (local, zone) = text.rsplit_once(' ')?;
    let offset = ZONES
        .iter()
        .find(|(names, _)| among(zone, names))
        .map_or(zone, |(_, offset)| offset);
    time::parse_timestamp(&format!(
        "{}{offset}",
        local.replace('/', "-").replace(' ', "T")
    ))
}

/// What a job says of itself, in any state.
fn describe(job: &Object) -> DeadLetter {
    let inner = active_job::wrapped(job);
    DeadLetter {
        kind: inner
            .as_ref()
            .map_or_else(|| job.text("class"), |inner| inner.text("job_class")),
        message_id: inner.as_ref().and_then(|inner| inner.text("job_id")),
        enqueued_at: inner.and_then(|inner| jobs::moment(inner.get("enqueued_at"))),
        payload: Payload::of(active_job::arguments(job).map(|arguments| arguments.0)),
        ..DeadLetter::default()
    }
}

/// A waiting job is bare, a delayed one names its queue, and a running one is inside its worker's record.
fn decode_live(body: &Body, context: &Context) -> DeadLetter {
    let outer = Object::parse(body.stored());
    let job = outer
        .as_ref()
        .and_then(|outer| outer.get("payload")?.object())
        .or(outer.clone());
    let (Some(outer), Some(job)) = (outer, job.filter(|job| job.has("class"))) else {
        return jobs::unparsed("Resque job", body.stored());
    };
    DeadLetter {
        source: outer
            .text("queue")
            .or_else(|| Some(context.queue.name.to_string())),
        attempts: active_job::wrapped(&job).and_then(|inner| inner.get("executions")?.integer()),
        due_at: live::due_second(body, context).and_then(|second| second.checked_mul(1_000)),
        ..describe(&job)
    }
}

impl Format for Resque {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        if context.format() != Some(RESQUE.name) {
            return None;
        }
        if !context.view.is_dead() {
            return Some(decode_live(body, context));
        }
        let Some((record, job)) = parse(body) else {
            return Some(DeadLetter {
                payload: super::raw::letter(body).payload,
                ..jobs::invalid("Resque record")
            });
        };
        let mut letter = DeadLetter {
            error: record.text("error"),
            exception: record.text("exception"),
            source: record.text("queue"),
            failed_at: record
                .text("failed_at")
                .and_then(|text| failure_time(&text)),
            ..describe(&job)
        };
        if detail == Detail::Full {
            letter.stack = record.get("backtrace").and_then(active_job::stack);
            let shown = ["payload", "backtrace", "error", "exception"];
            letter.metadata = jobs::members(&record, &shown);
        }
        Some(letter)
    }

    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        if dlq.context.is_claimed_by(&RESQUE)
            && let Some(first) = reader.ask(list::elements(&dlq.key, 0, 1))?.pop()
            && let Some(base) = base_by_record(&dlq.key, &Body::Element(first))
        {
            dlq.context.queue.base = base;
        }
        Ok(())
    }
}

impl Moves for Resque {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = destination(dead)?;
        Ok(Route::job_queue(keys::list(&queue), &queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (record, job) = parse(dead.body).ok_or_else(unreadable)?;
        if record.text("retried_at").is_some() {
            return Err(jobs::held_back(
                "already-retried",
                "Resque has retried it already, and kept the record; purge it, or retry it in Resque",
            ));
        }
        let queue = destination(dead)?;
        let mut edit = Edit::of(&job);
        edit.replace("args", &active_job::renewed_args(&job, edits)?);
        let renewed = edit.apply();
        let push = Effect::new(Verb::RPush, &keys::list(&queue), [&renewed]);
        Ok(jobs::requeued(renewed, vec![push, registering(&queue)]))
    }
}

impl DeadSets for Resque {
    fn has_signs(&self, _: &Reader, dlq: &Context) -> store::Result<bool> {
        Ok(dlq.key == Name::from(keys::DEFAULT_BASE).with_suffix(keys::FAILED))
    }
}

impl Records for Resque {
    /// A plain job has no id, so it is known by its class and arguments, however those are spelt.
    fn mark(&self, value: &[u8]) -> Option<Vec<u8>> {
        let outer = Object::parse(value)?;
        let job = outer
            .get("payload")
            .and_then(|job| job.object())
            .unwrap_or(outer);
        if let Some(id) = active_job::wrapped(&job).and_then(|inner| inner.text("job_id")) {
            return Some(id.into());
        }
        let (mut mark, args) = (job.text("class")?.into_bytes(), job.get("args")?.0);
        match serde_json::from_slice::<serde_json::Value>(args) {
            Ok(respelt) => mark.extend(respelt.to_string().bytes()),
            Err(_) => mark.extend(args),
        }
        Some(mark)
    }
}
