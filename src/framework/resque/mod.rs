//! Resque. The list `failed`, or `QUEUE_failed`, holds a record of each failure, with its job in `payload`.

mod inspect;
mod keys;

use super::{
    Context, DeadSets, Decoded, Detail, Dlq, Edits, Format, Framework, KeyInfo, Moves, Naming,
    QueueId, Records, Replay, Route, active_job, jobs, unreadable,
};
use crate::json::{Edit, Object};
use crate::model::{Body, DeadLetter, Name, Payload, Skip};
use crate::store::{self, Effect, Reader, Verb, list};
use crate::time;

pub(super) static RESQUE: Framework = Framework {
    format: Some(&Resque),
    moves: &Resque,
    dead_sets: Some(&Resque),
    records: &Resque,
    queues: Some(&inspect::Inspect),
    naming: Naming::Queue,
    set_of_queues: Some(keys::set_of_queues),
    retry_plugin: Some(keys::timetable),
    ..Framework::named("resque", "Resque")
};

struct Resque;

/// The base of the DLQ, by the queue that one of its records names.
fn base_by_record(dlq: &Name, body: &Body) -> Option<Name> {
    keys::base_of(dlq, Some(&parse(body)?.0.text("queue")?))
}

fn destination(dead: Decoded) -> Result<QueueId, Skip> {
    match (
        base_by_record(&dead.context.key, dead.body),
        &dead.letter.source,
    ) {
        (Some(base), Some(name)) => Ok(QueueId::new(base, name.as_str())),
        _ => Err(Skip::NoDestination),
    }
}

/// The record, and the job in it.
fn parse(body: &Body) -> Option<(Object<'_>, Object<'_>)> {
    let Body::Element(bytes) = body else {
        return None;
    };
    let record =
        Object::parse(bytes).filter(|record| record.has("exception") && record.has("queue"))?;
    let job = record
        .get("payload")?
        .object()
        .filter(|job| job.has("class") && job.has("args"))?;
    Some((record, job))
}

/// A time like `2026/12/25 11:10:34 UTC`. Other names of zones, such as CST, are ambiguous.
fn failure_time(text: &str) -> Option<i64> {
    let (local, zone) = text.rsplit_once(' ')?;
    let offset = if matches!(zone, "UTC" | "GMT") {
        "+0000"
    } else {
        zone
    };
    time::parse_timestamp(&format!(
        "{}{offset}",
        local.replace('/', "-").replace(' ', "T")
    ))
}

impl Format for Resque {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        if context.format() != Some(RESQUE.name) {
            return None;
        }
        let Some((record, job)) = parse(body) else {
            return Some(DeadLetter {
                payload: super::raw::letter(body).payload,
                ..jobs::invalid("Resque record")
            });
        };
        let inner = active_job::wrapped(&job);
        let mut letter = DeadLetter {
            error: record.text("error"),
            exception: record.text("exception"),
            source: record.text("queue"),
            kind: inner
                .as_ref()
                .map_or_else(|| job.text("class"), |inner| inner.text("job_class")),
            message_id: inner.and_then(|inner| inner.text("job_id")),
            failed_at: record
                .text("failed_at")
                .and_then(|text| failure_time(&text)),
            payload: active_job::arguments(&job).map_or(Payload::None, |arguments| {
                Payload::Bytes(arguments.0.to_vec())
            }),
            ..DeadLetter::default()
        };
        if detail == Detail::Full {
            letter.stack = record.get("backtrace").and_then(active_job::stack);
            letter.metadata = record.to_pairs();
            letter.metadata.retain(|(name, _)| {
                !matches!(
                    name.as_str(),
                    "payload" | "backtrace" | "error" | "exception"
                )
            });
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
        // A worker that serves `*` sees only the queues in this set.
        let register = Effect::new(Verb::SAdd, &keys::set_of_queues(&queue), [&queue.name]);
        Ok(jobs::requeued(renewed, vec![push, register]))
    }
}

impl DeadSets for Resque {
    fn queue_of(&self, key: &KeyInfo) -> Option<QueueId> {
        keys::of_dead_set(key)
    }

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
        let args = job.get("args")?.0;
        let respelt = serde_json::from_slice::<serde_json::Value>(args)
            .map(|args| args.to_string().into_bytes());
        Some(
            [
                job.text("class")?.into_bytes(),
                respelt.unwrap_or_else(|_| args.to_vec()),
            ]
            .concat(),
        )
    }
}
