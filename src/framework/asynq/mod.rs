//! asynq. The sorted set `asynq:{QUEUE}:archived` holds ids, and each task has a hash whose `msg` is protobuf.

mod inspect;
mod keys;

use super::jobs::{self, DAY, DEAD_SET_CAP};
use super::{
    Context, DeadSets, Decoded, Detail, Edits, Format, Framework, LiveJobs, Moves, QueueId,
    Records, Replay, Route, Switch, lossy, non_empty, unreadable,
};
use crate::model::{Body, DeadLetter, Job, Part, Payload, Purpose, Shape, Skip, State};
use crate::payload::protobuf::{self, Field};
use crate::store::{self, Effect, Reader, Verb};
use crate::{json, time};
use keys::{LOCKS, PENDING, TASKS, key};

// The numbers of the fields of a task's message.
const TYPE: u64 = 1;
const PAYLOAD: u64 = 2;
const RETRIED: u64 = 6;
const ERROR: u64 = 7;
const DEADLINE: u64 = 9;
const LAST_FAILED_AT: u64 = 11;

pub(super) static ASYNQ: Framework = Framework {
    keys: &Asynq,
    moves: &Asynq,
    dead_sets: Some(&Asynq),
    records: &Asynq,
    live: &Asynq,
    queues: Some(&inspect::Inspect),
    default_base: keys::PREFIX,
    ..Framework::named("asynq", "asynq", &Asynq)
};

struct Asynq;

/// A task's message. A field whose value is zero or empty is left out of it.
struct Message<'a>(Vec<Field<'a>>);

impl<'a> Message<'a> {
    fn of(job: &'a Job) -> Option<Self> {
        Some(Self(protobuf::fields(job.field("msg")?)?))
            .filter(|message| message.get(TYPE).is_some())
    }

    fn get(&self, number: u64) -> Option<&Field<'a>> {
        self.0.iter().rfind(|field| field.number == number)
    }

    fn bytes(&self, number: u64) -> Option<&'a [u8]> {
        Some(self.get(number)?.bytes)
    }

    fn text(&self, number: u64) -> Option<String> {
        non_empty(self.bytes(number)?)
    }

    /// A time in epoch seconds, as milliseconds.
    fn time(&self, number: u64) -> Option<i64> {
        i64::try_from(self.get(number)?.integer)
            .ok()
            .filter(|&seconds| seconds > 0)?
            .checked_mul(1_000)
    }
}

fn require_archived(job: &Job) -> Result<(), Skip> {
    if job.field("state").is_some_and(|state| state != b"archived") {
        return Err(jobs::held_back(
            "reused-id",
            "its id was reused by a task that is not archived",
        ));
    }
    Ok(())
}

/// The writes that queue a task. `changed` is the names and values of other fields to set in its hash.
fn made_pending(queue: &QueueId, job: &Job, changed: &[&[u8]]) -> Vec<Effect> {
    // Without `pending_since`, in nanoseconds, the queue's latency would read 0.
    let since = format!("{}000000", time::now());
    let state = ["state", PENDING, "pending_since", &since].map(str::as_bytes);
    let hash = key(queue, TASKS).with_suffix(&job.member);
    vec![
        Effect::new(Verb::LPush, &key(queue, PENDING), [&job.member]),
        Effect::new(Verb::HSet, &hash, [changed, &state].concat()),
    ]
}

impl Format for Asynq {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let (job, source) = (body.job()?, Some(context.queue.name.to_string()));
        let Some(message) = Message::of(job) else {
            let letter = if job.field("msg").is_some() {
                jobs::invalid("asynq task")
            } else {
                jobs::missing(job, context)
            };
            return Some(DeadLetter { source, ..letter });
        };
        let (error, failed_at) = (message.text(ERROR), message.time(LAST_FAILED_AT));
        let retried = message
            .get(RETRIED)
            .and_then(|field| i64::try_from(field.integer).ok())
            .unwrap_or(0);
        // A task that was archived by hand may never have run, and its score says when that was.
        let has_last_try = context.view.is_dead() && (error.is_some() || failed_at.is_some());
        let scored_at = (job.score() * 1e3) as i64;
        Some(DeadLetter {
            attempts: Some(retried.saturating_add(has_last_try.into())),
            error,
            failed_at: failed_at.or(context.view.is_dead().then_some(scored_at)),
            enqueued_at: job
                .text("pending_since")
                .and_then(|at| time::parse_timestamp(&at)),
            due_at: context.view.is_delayed().then_some(scored_at),
            source,
            kind: message.text(TYPE),
            message_id: Some(lossy(&job.member)),
            payload: Payload::of(message.bytes(PAYLOAD)),
            metadata: if detail == Detail::Full {
                jobs::metadata(job, &["msg"])
            } else {
                Vec::new()
            },
            ..DeadLetter::default()
        })
    }
}

impl Moves for Asynq {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = &dead.context.queue;
        Ok(Route::job_queue(key(queue, PENDING), queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (queue, job) = (&dead.context.queue, dead.job()?);
        let (message, now) = (Message::of(job).ok_or_else(unreadable)?, time::now());
        require_archived(job)?;
        if message
            .time(DEADLINE)
            .is_some_and(|deadline| deadline <= now)
        {
            return Err(jobs::held_back(
                "deadline",
                "its deadline has passed, so asynq would archive it again without running it; enqueue it anew if it is still wanted",
            ));
        }
        if job
            .value("unique")
            .is_some_and(|holder| holder != job.member)
        {
            return Err(jobs::held_back(
                "unique",
                "a newer task holds its unique lock, and both would run",
            ));
        }
        let mut payload = message.bytes(PAYLOAD).unwrap_or_default().to_vec();
        if edits.transform.is_some() {
            json::shape(&payload).ok_or_else(|| jobs::not_json("this task's payload"))?;
            payload = edits.transformed(payload)?;
        }
        let mut renewed = Vec::new();
        for field in &message.0 {
            match field.number {
                RETRIED => {}
                PAYLOAD if edits.transform.is_some() => {
                    renewed.extend(protobuf::bytes_field(PAYLOAD, &payload))
                }
                _ => renewed.extend(field.whole),
            }
        }
        let effects = made_pending(queue, job, &[b"msg", &renewed]);
        Ok(jobs::requeued(payload, effects))
    }
}

/// The task, whose hash must name the state that its key stands for.
fn in_its_place(live: Decoded<'_>) -> Result<&Job, Skip> {
    let (job, (_, place)) = (live.job()?, live.context.key.split_last());
    if job
        .field("state")
        .is_some_and(|state| state != place.as_bytes())
    {
        return Err(jobs::held_back(
            "reused-id",
            "its id was reused by a task that is in another state",
        ));
    }
    Ok(job)
}

impl LiveJobs for Asynq {
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let (queue, job) = (&live.context.queue, in_its_place(live)?);
        let effects = made_pending(queue, job, &[]);
        Ok(jobs::requeued(job.member.clone(), effects))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        in_its_place(live).map(|_| Vec::new())
    }

    fn registration(&self, queue: &QueueId) -> Option<Effect> {
        Some(Effect::new(
            Verb::SAdd,
            &keys::shared(keys::QUEUES),
            [&queue.name],
        ))
    }

    fn switch(&self, queue: &QueueId, pause: bool) -> Option<Switch> {
        let mark = key(queue, keys::PAUSED);
        let effect = if pause {
            Effect::new(Verb::Set, &mark, [(time::now() / 1_000).to_string()])
        } else {
            Effect::on(Verb::Del, &mark)
        };
        Some(Switch {
            mark: (mark, Shape::Presence, ""),
            effects: vec![effect],
        })
    }
}

impl DeadSets for Asynq {
    /// Nothing else would have such a name.
    fn has_signs(&self, _: &Reader, _: &Context) -> store::Result<bool> {
        Ok(true)
    }

    /// It keeps an archived task for 90 days.
    fn lowest_score(&self, now: i64) -> Option<f64> {
        Some(((now - 89 * DAY) / 1_000) as f64)
    }

    fn cap(&self, _: u64) -> Option<u64> {
        Some(DEAD_SET_CAP)
    }
}

impl Records for Asynq {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        let queue = &context.queue;
        let mut parts = vec![Part::new(
            "hash",
            key(queue, TASKS).with_suffix(&job.member),
            Shape::Hash,
            Purpose::Show,
        )];
        // The hash could name any key, so only one among the queue's own locks is believed.
        if let Some(lock) = job.field("unique_key")
            && lock.starts_with(key(queue, LOCKS).as_bytes())
        {
            parts.push(Part::new(
                "unique",
                lock.into(),
                Shape::Lock,
                Purpose::Redrive,
            ));
        }
        parts
    }

    fn removal(&self, _: &QueueId, job: &Job) -> Result<Vec<Effect>, Skip> {
        require_archived(job).map(|()| Vec::new())
    }

    /// Success deletes the hash, unless the task has a retention.
    fn state(&self, job: &Job) -> Option<State> {
        Some(match job.field("state") {
            None | Some(b"completed") => State::Done,
            Some(b"pending") => State::Waiting,
            Some(_) => State::Active,
        })
    }
}
