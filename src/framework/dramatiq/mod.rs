//! Dramatiq. The sorted set `NS:QUEUE.XQ` holds ids, scored by the time of death, and the hash
//! `NS:QUEUE.XQ.msgs` holds their bodies.

mod inspect;
mod keys;

use super::jobs::{self, DAY};
use super::rq::python_arguments;
use super::{
    Context, DeadSets, Decoded, Detail, Edits, Format, Framework, LiveJobs, Moves, QueueId,
    Records, Replay, Route, live, lossy, unreadable,
};
use crate::json::{Edit, Object, Value};
use crate::model::{Body, DeadLetter, Job, Part, Payload, Purpose, Shape, Skip, Warning};
use crate::payload::pickle;
use crate::store::{self, Effect, Reader, Verb};
use crate::time;
use keys::{BODIES, DEAD, DELAYED, key};

const FAILURE_OPTIONS: [&str; 4] = ["retries", "traceback", "requeue_timestamp", "eta"];

pub(super) static DRAMATIQ: Framework = Framework {
    keys: &Dramatiq,
    moves: &Dramatiq,
    dead_sets: Some(&Dramatiq),
    records: &Dramatiq,
    live: &Dramatiq,
    queues: Some(&inspect::Inspect),
    default_base: keys::DEFAULT_BASE,
    millis_per_score: Some(1.0),
    instead_of_pause: "stop its workers, or start them with a list of queues that leaves it out",
    ..Framework::named("dramatiq", "Dramatiq", &Dramatiq)
};

struct Dramatiq;

fn require_not_live(job: &Job) -> Result<(), Skip> {
    if job.has("live") {
        return Err(jobs::held_back(
            "reused-id",
            "a message with its id is in the queue, and both would run; run again once that is done",
        ));
    }
    Ok(())
}

fn as_json(body: &[u8]) -> Vec<u8> {
    pickle::to_json(body).unwrap_or_else(|| body.to_vec())
}

/// The message, and its options.
fn parse(json: &[u8]) -> Option<(Object<'_>, Object<'_>)> {
    let message = Object::parse(json).filter(|message| message.has("actor_name"))?;
    let options = message.get("options")?.object()?;
    Some((message, options))
}

fn arguments(message: &Object) -> Vec<u8> {
    let member = |name| message.get(name).unwrap_or(Value(b"null"));
    jobs::python_call(member("args"), member("kwargs"))
}

impl Format for Dramatiq {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let job = body.job()?;
        let source = Some(context.queue.name.to_string());
        let failed_at = context.view.is_dead().then(|| job.score() as i64);
        let Some(stored) = job.value("body") else {
            return Some(DeadLetter {
                source,
                failed_at,
                ..jobs::missing(job, context)
            });
        };
        let json = as_json(stored);
        let Some((message, options)) = parse(&json) else {
            return Some(DeadLetter {
                source,
                failed_at,
                ..jobs::unparsed("Dramatiq message", stored)
            });
        };
        let mut letter = DeadLetter {
            source,
            kind: message.text("actor_name"),
            message_id: message.text("message_id"),
            attempts: options
                .get("retries")
                .and_then(Value::integer)
                .map(|retries| retries.saturating_add(context.view.is_dead().into())),
            failed_at: failed_at.or_else(|| options.get("requeue_timestamp")?.integer()),
            enqueued_at: message.get("message_timestamp").and_then(Value::integer),
            due_at: options
                .get("eta")
                .and_then(Value::integer)
                .filter(|_| context.view.is_delayed()),
            payload: Payload::Bytes(arguments(&message)),
            ..DeadLetter::default()
        };
        if let Some(text) = options.text("traceback") {
            jobs::read_traceback(&mut letter, &text);
        }
        if detail == Detail::Full {
            letter.metadata = jobs::members(&options, &["traceback"]);
        }
        Some(letter)
    }
}

impl Moves for Dramatiq {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = &dead.context.queue;
        Ok(Route::job_queue(key(queue, ""), queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let Decoded {
            letter, context, ..
        } = dead;
        let (dlq, job) = (&context.key, dead.job()?);
        require_not_live(job)?;
        let stored = job.value("body").ok_or_else(unreadable)?;
        let json = as_json(stored);
        let (message, options) = parse(&json).ok_or_else(unreadable)?;
        // A worker acks the id and the queue in the body. With any others, the message would run twice.
        if options.text("redis_message_id") != Some(lossy(&job.member))
            || message.text("queue_name") != letter.source
        {
            return Err(jobs::held_back(
                "id-mismatch",
                "its body names another id or queue than the one it is stored under, so it would never be acked",
            ));
        }
        let mut warnings = Vec::new();
        let renewed = if json == stored {
            renewed(&message, &options, edits)?
        } else if edits.transform.is_some() {
            return Err(jobs::not_json("a pickled message"));
        } else {
            warnings.push(Warning::Framework("pickled messages go back unchanged, so one that has used its retries gets one more try".into()));
            stored.to_vec()
        };
        let queue = key(&context.queue, "");
        let effects = vec![
            Effect::new(
                Verb::HSet,
                &queue.with_suffix(BODIES),
                [&job.member, &renewed],
            ),
            Effect::new(Verb::RPush, &queue, [&job.member]),
            Effect::new(Verb::HDel, &dlq.with_suffix(BODIES), [&job.member]),
        ];
        Ok(Replay {
            warnings,
            ..jobs::requeued(renewed, effects)
        })
    }
}

impl LiveJobs for Dramatiq {
    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        if parse(&as_json(live.body.stored()))
            .is_some_and(|(_, options)| options.has("group_completion_uuid"))
        {
            return Err(live::of_a_flow(DRAMATIQ.title));
        }
        Ok(Vec::new())
    }
}

impl DeadSets for Dramatiq {
    fn has_signs(&self, reader: &Reader, dlq: &Context) -> store::Result<bool> {
        Ok(dlq.key.without_prefix(keys::DEFAULT_BASE).is_some()
            || jobs::exists(reader, &dlq.key.with_suffix(BODIES))?)
    }

    /// It keeps a dead message for a week.
    fn lowest_score(&self, now: i64) -> Option<f64> {
        Some((now - 6 * DAY) as f64)
    }
}

impl Records for Dramatiq {
    fn parts(&self, context: &Context, _: &Job) -> Vec<Part> {
        let body = |role, ending, purpose| {
            let bodies = key(&context.queue, ending).with_suffix(BODIES);
            Part::new(role, bodies, Shape::Field, purpose)
        };
        if context.view.is_dead() {
            vec![
                body("body", DEAD, Purpose::Show),
                body("live", "", Purpose::Redrive),
            ]
        } else if context.view.is_delayed() {
            vec![body("body", DELAYED, Purpose::Show)]
        } else {
            vec![body("body", "", Purpose::Show)]
        }
    }

    fn removal(&self, _: &QueueId, job: &Job) -> Result<Vec<Effect>, Skip> {
        require_not_live(job).map(|()| Vec::new())
    }

    /// Each retry gets a new `redis_message_id`, but keeps its `message_id`.
    fn mark(&self, value: &[u8]) -> Option<Vec<u8>> {
        parse(&as_json(value))?.0.text("message_id").map(Vec::from)
    }
}

fn renewed(message: &Object, options: &Object, edits: &Edits) -> Result<Vec<u8>, Skip> {
    let mut fresh = Edit::of(options);
    fresh.remove(|option| FAILURE_OPTIONS.iter().any(|name| option.is(name)));
    let mut edit = Edit::of(message);
    edit.replace("options", &fresh.apply());
    // An actor's age limit is usually in its code, unseen. An old message would die again unrun.
    edit.replace("message_timestamp", time::now().to_string().as_bytes());
    if edits.transform.is_some() {
        let payload = edits.transformed(arguments(message))?;
        let (args, kwargs) = python_arguments(&payload)?;
        edit.set("args", args);
        edit.set("kwargs", kwargs);
    }
    Ok(edit.apply())
}
