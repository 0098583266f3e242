//! Resque. The list `failed`, or `QUEUE_failed`, holds a record of each failure, with its job in `payload`.

pub(super) mod inspect;

use super::jobs::{self, Haunt, Jobs, Naming, Stage, Storage};
use super::names::namespaced_queue;
use super::{Context, Detail, Dlq, Edits, Framework, Queue, Replay, Route, active_job, unreadable};
use crate::json::{Edit, Object};
use crate::model::{Body, ContainerKind, DeadLetter, Name, Payload, Skip};
use crate::store::{self, Effect, Reader, Verb, list};
use crate::time;

const TIMETABLE: &str = "delayed_queue_schedule";

pub(super) struct Resque;

/// What comes before every key, with its colon.
fn namespace(dlq: &Name) -> Option<Name> {
    let (namespace, name) = dlq
        .as_bytes()
        .split_at(memchr::memrchr(b':', dlq.as_bytes())? + 1);
    (name == b"failed" || name.ends_with(b"_failed")).then(|| namespace.into())
}

/// The same, by the queue that one of its records names. That name may hold colons too.
fn namespace_by_record(dlq: &Name, body: &Body) -> Option<Name> {
    let queue = parse(body)?.0.text("queue")?;
    let own = dlq.without_suffix(format!(":{queue}_failed"));
    own.map(|base| base.with_suffix(":"))
        .or_else(|| namespace(dlq))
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

impl Framework for Resque {
    fn name(&self) -> &'static str {
        "resque"
    }

    fn jobs(&self) -> Option<&'static dyn Jobs> {
        Some(&Self)
    }

    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        if dlq.context.claimed == Some(self.name()) {
            let first = reader.ask(list::elements(&dlq.key, 0, 1))?.pop();
            let by_record =
                first.and_then(|record| namespace_by_record(&dlq.key, &Body::Element(record)));
            dlq.context.namespace = by_record.or_else(|| namespace(&dlq.key));
        }
        Ok(())
    }

    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        if context.format() != Some(self.name()) {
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

    fn route(&self, body: &Body, letter: &DeadLetter, context: &Context) -> Result<Route, Skip> {
        let (Some(namespace), Some(queue)) =
            (namespace_by_record(&context.key, body), &letter.source)
        else {
            return Err(Skip::NoDestination);
        };
        Ok(Route::job_queue(
            namespace.with_suffix("queue:").with_suffix(queue),
        ))
    }

    fn replay(
        &self,
        body: &Body,
        letter: &DeadLetter,
        context: &Context,
        edits: &Edits,
    ) -> Result<Replay, Skip> {
        let (record, job) = parse(body).ok_or_else(unreadable)?;
        if record.text("retried_at").is_some() {
            return Err(jobs::held_back(
                "already-retried",
                "Resque has retried it already, and kept the record; purge it, or retry it in Resque",
            ));
        }
        let (Some(namespace), Some(queue)) =
            (namespace_by_record(&context.key, body), &letter.source)
        else {
            return Err(Skip::NoDestination);
        };
        let mut edit = Edit::of(&job);
        edit.replace("args", &active_job::renewed_args(&job, edits)?);
        let renewed = edit.apply();
        let push = Effect::new(
            Verb::RPush,
            &self.route(body, letter, context)?.key,
            [&renewed],
        );
        // A worker that serves `*` sees only the queues in this set.
        Ok(jobs::requeued(
            renewed,
            vec![
                push,
                Effect::new(Verb::SAdd, &namespace.with_suffix("queues"), [queue]),
            ],
        ))
    }
}

impl Jobs for Resque {
    fn title(&self) -> &'static str {
        "Resque"
    }

    fn may_own(&self, queue: &Queue) -> bool {
        queue.kind == ContainerKind::List && namespace(queue.key).is_some()
    }

    fn naming(&self) -> Naming {
        Naming::Queue
    }

    fn has_signs(&self, _: &Reader, dlq: &Name) -> store::Result<bool> {
        Ok(*dlq == "resque:failed".into())
    }

    fn set_of_queues(&self, dlq: &Context) -> Option<Name> {
        Some(dlq.namespace.as_ref()?.with_suffix("queues"))
    }

    /// resque-retry has resque-scheduler keep its retries.
    fn retry_plugin(&self, dlq: &Context) -> Option<Name> {
        Some(dlq.namespace.as_ref()?.with_suffix(TIMETABLE))
    }

    fn haunts(&self, dlq: &Name, queue: &Name) -> Vec<Haunt> {
        let list = |key: &Name, stage| Haunt {
            key: key.clone(),
            storage: Storage::Whole(ContainerKind::List),
            stage,
        };
        let (namespace, _) = namespaced_queue(queue).unwrap_or_default();
        let retrying = Haunt {
            key: namespace.with_suffix(TIMETABLE),
            storage: Storage::Timetable(namespace.with_suffix("delayed:")),
            stage: Stage::Retrying,
        };
        vec![
            list(queue, Stage::Waiting),
            retrying,
            list(dlq, Stage::Dead),
        ]
    }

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
