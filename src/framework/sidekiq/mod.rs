//! Sidekiq. One sorted set, `dead`, holds the whole dead jobs of every queue, scored by their time of death.

mod inspect;
mod keys;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::jobs::{self, DAY, DEAD_SET_CAP};
use super::{
    Context, DeadSets, Decoded, Detail, Edits, Format, Framework, LiveJobs, Moves, Naming, Records,
    Replay, Route, active_job, live, unreadable,
};
use crate::json::{self, Edit, Object, Value};
use crate::model::{Body, DeadLetter, Payload, Skip, State};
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

/// Sidekiq Enterprise and sidekiq-unique-jobs name a job's lock in these.
const UNIQUE_KEYS: [&str; 3] = ["unique_token", "lock_digest", "unique_digest"];

pub(super) static SIDEKIQ: Framework = Framework {
    keys: &Sidekiq,
    moves: &Sidekiq,
    dead_sets: Some(&Sidekiq),
    records: &Sidekiq,
    live: &Sidekiq,
    queues: Some(&inspect::Inspect),
    naming: Naming::Queue,
    set_of_queues: Some(keys::set_of_queues),
    hidden: &[(
        State::Active,
        "a worker takes its job out of every key while it runs",
    )],
    millis_per_score: Some(1e3),
    instead_of_pause: "only Sidekiq Pro can, in its Web UI; otherwise send TSTP to the processes that serve it, and restart them to resume",
    ..Framework::named("sidekiq", "Sidekiq", &Sidekiq)
};

struct Sidekiq;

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

impl Format for Sidekiq {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        if !context.is_claimed_by(&SIDEKIQ) {
            return None;
        }
        let view = &context.view;
        let scored_at = body.job().map(|job| (job.score() * 1e3) as i64);
        let died_at = scored_at.filter(|_| view.is_dead());
        let due_at = scored_at.filter(|_| view.is_delayed());
        let Some(job) = parse(body.stored()) else {
            return Some(DeadLetter {
                failed_at: died_at,
                due_at,
                ..jobs::unparsed("Sidekiq job", body.stored())
            });
        };
        let first_of = |names: [&str; 2]| {
            names
                .into_iter()
                .find_map(|name| jobs::moment(job.get(name)))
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
                .map(|count| count.saturating_add(1).saturating_add(earlier))
                .or((earlier > 0 && !view.is_dead()).then_some(earlier)),
            failed_at: died_at.or_else(|| first_of(["retried_at", "failed_at"])),
            enqueued_at: first_of(["enqueued_at", "created_at"]),
            due_at,
            payload: Payload::of(active_job::arguments(&job).map(|arguments| arguments.0)),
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
}

impl Moves for Sidekiq {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = dead.own_queue()?;
        Ok(Route::job_queue(keys::list(&queue), &queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let job = parse(&dead.job()?.member).ok_or_else(unreadable)?;
        let mut edit = Edit::of(&job);
        edit.remove(|member| FAILURE_KEYS.iter().any(|name| member.is(name)));
        edit.replace("args", &active_job::renewed_args(&job, edits)?);
        enqueued(dead, &job, edit)
    }
}

/// The edited job, in the queue that its letter names.
fn enqueued(dead: Decoded, job: &Object, mut edit: Edit) -> Result<Replay, Skip> {
    let queue = dead.letter.source.as_ref().ok_or(Skip::NoDestination)?;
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
    let push = Effect::new(Verb::LPush, &Sidekiq.route(dead)?.key, [&renewed]);
    Ok(jobs::requeued(
        renewed,
        vec![
            push,
            Effect::new(
                Verb::SAdd,
                &keys::set_of_queues(&dead.context.queue),
                [queue],
            ),
        ],
    ))
}

impl LiveJobs for Sidekiq {
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let job = parse(live.body.stored()).ok_or_else(unreadable)?;
        let mut edit = Edit::of(&job);
        // As with Sidekiq's own "retry now", an early try uses none of the job's budget.
        if let Some(count) = job.get("retry_count").and_then(Value::integer)
            && live.context.view.is_delayed()
        {
            edit.replace(
                "retry_count",
                count.saturating_sub(1).to_string().as_bytes(),
            );
        }
        if let Some(args) = live
            .letter
            .source
            .as_ref()
            .and_then(|queue| active_job::renamed_args(&job, queue))
        {
            edit.replace("args", &args);
        }
        enqueued(live, &job, edit)
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        let Some(job) = parse(live.body.stored()) else {
            return Ok(Vec::new());
        };
        if job.has("bid") {
            return Err(live::of_a_flow(SIDEKIQ.title));
        }
        if UNIQUE_KEYS.iter().any(|key| job.has(key)) {
            return Err(jobs::held_back(
                "unique",
                "it holds a unique lock, which would outlive it and turn new jobs away; delete it through Sidekiq",
            ));
        }
        Ok(Vec::new())
    }

    fn restoration(&self, live: Decoded, placing: Effect) -> Vec<Effect> {
        let mut effects = vec![placing];
        if live.letter.state == Some(State::Waiting) {
            let queue = &live.context.queue;
            effects.push(Effect::new(
                Verb::SAdd,
                &keys::set_of_queues(queue),
                [&queue.name],
            ));
        }
        effects
    }
}

impl DeadSets for Sidekiq {
    fn has_signs(&self, reader: &Reader, dlq: &Context) -> store::Result<bool> {
        let exists = |word| jobs::exists(reader, &dlq.queue.base.with_suffix(word));
        Ok(exists(keys::QUEUES)? || exists(keys::FAILED)?)
    }

    /// It keeps a dead job for 180 days.
    fn lowest_score(&self, now: i64) -> Option<f64> {
        Some(((now - 179 * DAY) / 1_000) as f64)
    }

    /// A set that was larger than the cap shows that the application has raised it.
    fn cap(&self, most: u64) -> Option<u64> {
        (most <= DEAD_SET_CAP).then_some(DEAD_SET_CAP)
    }
}

impl Records for Sidekiq {
    /// `retry_on` gives a job a new `jid`, but keeps its `job_id`.
    fn mark(&self, value: &[u8]) -> Option<Vec<u8>> {
        let job = parse(value)?;
        active_job::wrapped(&job)
            .and_then(|inner| inner.text("job_id"))
            .or_else(|| job.text("jid"))
            .map(Vec::from)
    }
}
