//! RQ. The sorted set `rq:failed:QUEUE` holds ids, scored by when they expire. Each job has a hash,
//! and a stream of its latest results.

mod inspect;
mod keys;
mod live;

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::jobs::{self, DAY};
use super::{
    Context, DeadSets, Decoded, Detail, Edits, Format, Framework, Moves, QueueId, Records, Replay,
    Route, lossy, unreadable,
};
use crate::json::{self, Object, Value};
use crate::model::{
    Body, DeadLetter, Job, Name, Part, Payload, Purpose, Shape, Skip, State, Warning,
};
use crate::payload::{self, pickle};
use crate::store::{self, Effect, Reader, Verb};
use crate::time;

/// How long a failed job is kept unless it says otherwise, in seconds.
const FAILURE_TTL: i64 = 365 * 86_400;

/// RQ compresses even an empty one.
static NO_TRACEBACK: LazyLock<Vec<u8>> = LazyLock::new(|| payload::deflate(b""));

pub(super) static RQ: Framework = Framework {
    keys: &Rq,
    moves: &Rq,
    dead_sets: Some(&Rq),
    records: &Rq,
    live: &Rq,
    queues: Some(&inspect::Inspect),
    takes_retries: true,
    default_base: keys::DEFAULT_BASE,
    telling_fields: &["ended_at", "repeats_left"],
    decisive_fields: &[
        "status",
        "ended_at",
        "created_at",
        "origin",
        "ttl",
        "rate_limit_key",
    ],
    instead_of_pause: "`rq suspend` and `rq resume` act on all queues at once",
    ..Framework::named("rq", "RQ", &Rq)
};

struct Rq;

/// From RQ 2 on, a running job is listed with the id of its execution after its own.
fn id<'a>(job: &'a Job, context: &Context) -> &'a [u8] {
    match memchr::memrchr(b':', &job.member) {
        Some(colon) if context.view.held() == [State::Active] && job.member.len() - colon > 32 => {
            &job.member[..colon]
        }
        _ => &job.member,
    }
}

/// The serialised call, which is compressed unless the application wrote it itself.
fn call(job: &Job) -> Option<Vec<u8>> {
    let data = job.field("data")?;
    Some(payload::inflate(data).unwrap_or_else(|| data.to_vec()))
}

/// The function's name, the instance, the arguments and the keyword arguments of a call in JSON.
fn call_parts(json: &[u8]) -> Option<[Value<'_>; 4]> {
    json::shape(json)?;
    Value(json).elements().try_into().ok()
}

/// The text of the latest failure. Only RQ 1 leaves it in the hash, for a job that was abandoned.
fn failure(job: &Job) -> Option<String> {
    let in_hash = job
        .field("exc_info")
        .and_then(payload::inflate)
        .filter(|text| !text.is_empty());
    let in_result = || {
        let pair = job
            .rows("results")
            .last()?
            .get(1..)?
            .chunks_exact(2)
            .find(|pair| pair[0] == b"exc_string")?;
        payload::inflate(&BASE64_STANDARD.decode(&pair[1]).ok()?)
    };
    in_hash.or_else(in_result).map(|text| lossy(&text))
}

/// An abandoned job has no `ended_at`, but its score was counted from that moment.
fn failure_time(job: &Job, context: &Context) -> Option<i64> {
    let ended = job
        .text("ended_at")
        .and_then(|at| time::parse_timestamp(&at));
    if ended.is_none() && job.score() > 0.0 && context.view.is_dead() {
        let ttl = job.number("failure_ttl").unwrap_or(FAILURE_TTL);
        return (job.score() as i64).checked_sub(ttl)?.checked_mul(1_000);
    }
    ended
}

/// An id that is used again stays in the dead set, though its hash now belongs to the new job.
fn require_dead(job: &Job) -> Result<(), Skip> {
    match job.text("status").as_deref() {
        None | Some("failed" | "stopped") => Ok(()),
        Some(status) => {
            let status = crate::words::clipped(status, 20);
            Err(jobs::held_back(
                "reused-id",
                format!(
                    "its id was reused by a job that is {status}, so only the id is left in the dead set"
                ),
            ))
        }
    }
}

fn require_unlimited(job: &Job) -> Result<(), Skip> {
    if job.field("rate_limit_key").is_some() {
        return Err(jobs::held_back(
            "rate-limited",
            "it has a rate limit, whose books only RQ can keep; deal with it through RQ",
        ));
    }
    Ok(())
}

/// The time, as RQ writes it.
fn now() -> String {
    time::rfc3339(time::now()).replace('Z', "000Z")
}

/// Gives a job's hash its time to live in a queue, if it has one.
fn expiring(job: &Job, hash: &Name) -> Option<Effect> {
    let ttl = job
        .number("ttl")
        .filter(|ttl| (1..1_000_000_000_000).contains(ttl))?;
    Some(Effect::new(
        Verb::PExpire,
        hash,
        [(ttl * 1_000).to_string()],
    ))
}

impl Format for Rq {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let job = body.job()?;
        let source = job
            .text("origin")
            .or_else(|| Some(context.queue.name.to_string()));
        let failed_at = failure_time(job, context);
        let (Some(call), Some(_)) = (call(job), job.field("status")) else {
            let letter = if job.has("hash") {
                jobs::invalid("RQ job")
            } else {
                jobs::missing(job, context)
            };
            return Some(DeadLetter {
                source,
                failed_at,
                ..letter
            });
        };
        let mut letter = DeadLetter {
            source,
            message_id: Some(lossy(id(job, context))),
            failed_at,
            enqueued_at: ["enqueued_at", "created_at"]
                .iter()
                .find_map(|field| time::parse_timestamp(&job.text(field)?)),
            due_at: context
                .view
                .is_delayed()
                .then(|| (job.score() * 1e3) as i64),
            ..DeadLetter::default()
        };
        // Without a budget, each run leaves a result. With one, only the last run does.
        if job.field("retries_left").is_none() && job.has("results") {
            letter.attempts = job.rows("results").len().try_into().ok();
        }
        if !context.view.is_dead() {
            letter.attempts = job.number("number_of_retries");
        }
        if context.view.is_delayed() {
            letter.state = Some(if self.has_failed(job) {
                State::Retrying
            } else {
                State::Scheduled
            });
        }
        let unpickled = pickle::to_json(&call);
        if let Some([name, _, args, kwargs]) = call_parts(unpickled.as_ref().unwrap_or(&call)) {
            letter.kind = name.text();
            letter.payload = Payload::Bytes(jobs::python_call(args, kwargs));
        } else {
            letter.kind = job
                .text("description")
                .and_then(|text| Some(text.split_once('(')?.0.to_owned()));
            letter.flaw =
                Some("its arguments can't be shown, though a redrive sends them back unchanged");
            letter.payload = Payload::Bytes(call);
        }
        if let Some(text) = failure(job) {
            jobs::read_traceback(&mut letter, &text);
        }
        if detail == Detail::Full {
            letter.metadata = jobs::metadata(job, &["data", "exc_info"]);
        }
        Some(letter)
    }
}

impl Moves for Rq {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = dead.own_queue()?;
        Ok(Route::job_queue(keys::key(&queue, keys::QUEUE), &queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (base, job) = (&dead.context.queue.base, dead.job()?);
        require_dead(job)?;
        require_unlimited(job)?;
        let hash = base.with_suffix(keys::JOBS).with_suffix(&job.member);
        let queue = self.route(dead)?.key;
        let set =
            |name: &str, value: &[u8]| Effect::new(Verb::HSet, &hash, [name.as_bytes(), value]);
        let now = now();
        let fields: [&[u8]; _] = [
            b"status",
            b"queued",
            b"enqueued_at",
            now.as_bytes(),
            b"started_at",
            b"",
            b"ended_at",
            b"",
            b"exc_info",
            &NO_TRACEBACK,
        ];
        let mut effects = vec![
            Effect::new(Verb::RPush, &queue, [&job.member]),
            Effect::new(Verb::SAdd, &base.with_suffix(keys::QUEUES), [&queue]),
            Effect::new(Verb::HSet, &hash, fields),
            Effect::new(Verb::HDel, &hash, ["number_of_retries"]),
            // RQ's own requeue keeps the failure's expiry, and the job can then vanish from its queue.
            expiring(job, &hash).unwrap_or_else(|| Effect::on(Verb::Persist, &hash)),
            Effect::on(Verb::Persist, &hash.with_suffix(keys::DEPENDENTS)),
        ];
        effects.extend(
            edits
                .retries
                .map(|retries| set("retries_left", retries.to_string().as_bytes())),
        );

        let mut shown = if let Payload::Bytes(payload) = &dead.letter.payload {
            payload.clone()
        } else {
            Vec::new()
        };
        if edits.transform.is_some() {
            let call = call(job).ok_or_else(unreadable)?;
            let [function, instance, ..] =
                call_parts(&call).ok_or_else(|| jobs::not_json("a pickled job"))?;
            shown = edits.transformed(shown)?;
            let (args, kwargs) = python_arguments(&shown)?;
            effects.push(set(
                "data",
                &payload::deflate(&json::array_of(&[function.0, instance.0, args, kwargs])),
            ));
        }
        let is_one_try = edits.retries.is_none() && job.number("retries_left").unwrap_or(0) <= 0;
        Ok(Replay {
            warnings: Vec::from_iter(is_one_try.then_some(Warning::OneTry("RQ"))),
            ..jobs::requeued(shown, effects)
        })
    }
}

impl DeadSets for Rq {
    fn has_signs(&self, reader: &Reader, dlq: &Context) -> store::Result<bool> {
        let base = &dlq.queue.base;
        Ok(*base == keys::DEFAULT_BASE.into()
            && jobs::exists(reader, &base.with_suffix(keys::QUEUES))?)
    }

    /// A score is the time at which the job expires.
    fn lowest_score(&self, now: i64) -> Option<f64> {
        Some(((now + DAY) / 1_000) as f64)
    }
}

impl Records for Rq {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        let queue = &context.queue;
        let key = |word| queue.base.with_suffix(word).with_suffix(id(job, context));
        let dependents = key(keys::JOBS).with_suffix(keys::DEPENDENTS);
        let dependencies = key(keys::DEPENDENCIES_OF).with_suffix(keys::DEPENDENCIES);
        vec![
            Part::new("dependents", dependents, Shape::Set, Purpose::Archive),
            Part::new("dependencies", dependencies, Shape::Set, Purpose::Archive),
            Part::new("results", key(keys::RESULTS), Shape::Stream, Purpose::Show),
            Part::new("hash", key(keys::JOBS), Shape::Hash, Purpose::Show),
        ]
    }

    fn removal(&self, _: &QueueId, job: &Job) -> Result<Vec<Effect>, Skip> {
        require_dead(job)?;
        if job.has("dependents") {
            return Err(jobs::held_back(
                "flow",
                "other jobs depend on it, and would wait for ever without it; re-drive it, or cancel those through RQ first",
            ));
        }
        Ok(Vec::new())
    }

    /// A job that repeats is scheduled again after each success.
    fn has_failed(&self, job: &Job) -> bool {
        job.field("ended_at").is_some() && job.field("repeats_left").is_none()
    }

    /// With `result_ttl=0`, success deletes the hash.
    fn state(&self, job: &Job) -> Option<State> {
        Some(match job.field("status") {
            None | Some(b"finished") => State::Done,
            Some(b"queued") => State::Waiting,
            Some(_) => State::Active,
        })
    }
}

/// The two members of a rewritten payload.
pub(super) fn python_arguments(payload: &[u8]) -> Result<(&[u8], &[u8]), Skip> {
    if let Some(call) = Object::parse(payload)
        && call.members.len() == 2
        && let Some(Value(args @ [b'[', ..])) = call.get("args")
        && let Some(Value(kwargs @ [b'{', ..])) = call.get("kwargs")
    {
        return Ok((args, kwargs));
    }
    let why = "the result must hold just the array args and the object kwargs";
    Err(Skip::TransformFailed(why.into()))
}
