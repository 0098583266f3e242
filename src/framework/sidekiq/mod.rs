//! Sidekiq. One sorted set, `dead`, holds the whole dead jobs of every queue, scored by their time of death.

pub(super) mod inspect;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::jobs::{self, DAY, DEAD_SET_CAP, Haunt, Jobs, Naming, Stage, Storage, Upkeep};
use super::{Context, Detail, Edits, Framework, Queue, Replay, Route, active_job, unreadable};
use crate::json::{self, Edit, Object, Value};
use crate::model::{Body, ContainerKind, DeadLetter, Job, Name, Payload, Skip};
use crate::store::{self, Effect, Reader, Verb};
use crate::{payload, time};

/// Without `retry_count` a job has its whole budget. Setting that to 0 would cost it a try.
const FAILURE_KEYS: [&str; 6] = [
    "retry_count",
    "failed_at",
    "retried_at",
    "error_class",
    "error_message",
    "error_backtrace",
];

pub(super) struct Sidekiq;

/// What comes before every key, with its colon.
fn namespace(dlq: &Name) -> Option<Name> {
    dlq.without_suffix("dead")
        .filter(|namespace| namespace.is_empty() || namespace.as_bytes().ends_with(b":"))
}

fn key(dlq: &Name, name: &str) -> Name {
    namespace(dlq).unwrap_or_default().with_suffix(name)
}

fn parse(member: &[u8]) -> Option<Object<'_>> {
    Object::parse(member).filter(|job| job.has("class") && job.has("args") && job.has("jid"))
}

fn backtrace(stored: Value) -> Option<String> {
    let Some(encoded) = stored.text() else {
        return active_job::stack(stored);
    };
    let compressed = BASE64_STANDARD.decode(encoded.replace('\n', "")).ok()?;
    active_job::stack(Value(&payload::inflate(&compressed)?))
}

impl Framework for Sidekiq {
    fn name(&self) -> &'static str {
        "sidekiq"
    }

    fn jobs(&self) -> Option<&'static dyn Jobs> {
        Some(&Self)
    }

    fn decode(&self, body: &Body, _: &Context, detail: Detail) -> Option<DeadLetter> {
        let dead = body.job()?;
        let failed_at = Some((dead.score() * 1e3) as i64);
        let Some(job) = parse(&dead.member) else {
            return Some(DeadLetter {
                failed_at,
                raw: Some(dead.member.clone()),
                ..jobs::invalid("Sidekiq job")
            });
        };
        let earlier = active_job::wrapped(&job)
            .and_then(|inner| inner.get("executions")?.integer())
            .unwrap_or(0);
        let mut letter = DeadLetter {
            error: job.text("error_message"),
            exception: job.text("error_class"),
            source: job.text("queue"),
            kind: job.text("wrapped").or_else(|| job.text("class")),
            message_id: job.text("jid"),
            attempts: job
                .get("retry_count")
                .and_then(Value::integer)
                .map(|count| count.saturating_add(1).saturating_add(earlier)),
            failed_at,
            payload: active_job::arguments(&job).map_or(Payload::None, |arguments| {
                Payload::Bytes(arguments.0.to_vec())
            }),
            ..DeadLetter::default()
        };
        if detail == Detail::Full {
            letter.stack = job.get("error_backtrace").and_then(backtrace);
            letter.metadata = job.to_pairs();
            letter
                .metadata
                .retain(|(name, _)| name != "args" && !name.starts_with("error_"));
        }
        Some(letter)
    }

    fn route(&self, _: &Body, letter: &DeadLetter, context: &Context) -> Result<Route, Skip> {
        let queue = letter.source.as_ref().ok_or(Skip::NoDestination)?;
        Ok(Route::job_queue(
            key(&context.key, "queue:").with_suffix(queue),
        ))
    }

    fn replay(
        &self,
        body: &Body,
        letter: &DeadLetter,
        context: &Context,
        edits: &Edits,
    ) -> Result<Replay, Skip> {
        let job = body
            .job()
            .and_then(|dead| parse(&dead.member))
            .ok_or_else(unreadable)?;
        let queue = letter.source.as_ref().ok_or(Skip::NoDestination)?;
        let mut edit = Edit::of(&job);
        edit.remove(|member| FAILURE_KEYS.iter().any(|name| member.is(name)));
        edit.replace("args", &active_job::renewed_args(&job, edits)?);
        if job.text("queue").as_ref() != Some(queue) {
            edit.set("queue", &json::quote(queue));
        }
        // Sidekiq 8 reads an integer as milliseconds, and every version reads a fraction as seconds.
        let now = time::now();
        let in_millis = job
            .get("enqueued_at")
            .and_then(Value::integer)
            .is_some_and(|at| at > 100_000_000_000);
        let now = if in_millis {
            now.to_string()
        } else {
            format!("{:.3}", now as f64 / 1e3)
        };
        edit.set("enqueued_at", now.as_bytes());

        let renewed = edit.apply();
        let push = Effect::new(
            Verb::LPush,
            &self.route(body, letter, context)?.key,
            [&renewed],
        );
        Ok(jobs::requeued(
            renewed,
            vec![
                push,
                Effect::new(Verb::SAdd, &key(&context.key, "queues"), [queue]),
            ],
        ))
    }
}

impl Jobs for Sidekiq {
    fn title(&self) -> &'static str {
        "Sidekiq"
    }

    fn may_own(&self, queue: &Queue) -> bool {
        queue.kind == ContainerKind::SortedSet && namespace(queue.key).is_some()
    }

    fn has_signs(&self, reader: &Reader, dlq: &Name) -> store::Result<bool> {
        Ok(jobs::exists(reader, &key(dlq, "queues"))?
            || jobs::exists(reader, &key(dlq, "stat:failed"))?)
    }

    fn died_at(&self, job: &Job) -> Option<i64> {
        Some((job.score() * 1e3) as i64)
    }

    fn naming(&self) -> Naming {
        Naming::Queue
    }

    fn set_of_queues(&self, dlq: &Context) -> Option<Name> {
        Some(key(&dlq.key, "queues"))
    }

    /// It keeps a dead job for 180 days. A set that was larger than the cap shows that the application has raised it.
    fn upkeep(&self, now: i64, most: u64) -> Upkeep {
        Upkeep {
            lowest_score: ((now - 179 * DAY) / 1_000) as f64,
            cap: (most <= DEAD_SET_CAP).then_some(DEAD_SET_CAP),
        }
    }

    /// A running job is in no key. With its whole budget, one that fails lands in `retry`, or in
    /// `schedule` under ActiveJob's `retry_on`.
    fn haunts(&self, dlq: &Name, queue: &Name) -> Vec<Haunt> {
        let set = |name, stage| Haunt {
            key: key(dlq, name),
            storage: Storage::MarkedMembers,
            stage,
        };
        let waiting = Haunt {
            key: queue.clone(),
            storage: Storage::Whole(ContainerKind::List),
            stage: Stage::Waiting,
        };
        vec![
            waiting,
            set("schedule", Stage::Retrying),
            set("retry", Stage::Retrying),
            set("dead", Stage::Dead),
        ]
    }

    /// `retry_on` gives a job a new `jid`, but keeps its `job_id`.
    fn mark(&self, value: &[u8]) -> Option<Vec<u8>> {
        let job = parse(value)?;
        active_job::wrapped(&job)
            .and_then(|inner| inner.text("job_id"))
            .or_else(|| job.text("jid"))
            .map(Vec::from)
    }
}
