//! What BullMQ and Bull share: a job's hash.

use super::keys::{self, key};
use crate::framework::{Context, Detail, Edits, QueueId, jobs, lossy};
use crate::json::{self, Object, Value};
use crate::model::{DeadLetter, Fault, Job, Part, Payload, Purpose, Shape, Skip, State};
use crate::store::{self, Effect, Reader, Verb, parts, query};

/// A score in `delayed` is the due time in milliseconds, times this, plus a counter.
pub(super) const DELAY_SCALE: f64 = 4_096.0;
/// The fields in which a job counts its tries, from BullMQ 5 on and before that.
pub(crate) const TRIES: [&str; 2] = ["atm", "attemptsMade"];

/// Whether the queue's `meta` has a setting that only BullMQ writes.
pub(crate) fn has_bullmq_setting(reader: &Reader, queue: &QueueId) -> store::Result<bool> {
    let setting = parts::rows(&key(queue, keys::META), Shape::Field, b"opts.maxLenEvents");
    match reader.ask(setting) {
        Err(error) if error.fault() == Fault::WrongType => Ok(false),
        rows => Ok(!rows?.is_empty()),
    }
}

/// Whether the queue has BullMQ's stream of events, or its job has the counters of BullMQ 5.
pub(crate) fn is_of_bullmq(
    reader: &Reader,
    queue: &QueueId,
    job: Option<&DeadLetter>,
) -> store::Result<bool> {
    let mut fields = job.iter().flat_map(|letter| &letter.metadata);
    Ok(fields.any(|(name, _)| name == "atm" || name == "ats")
        || reader.ask(query::exists(&key(queue, keys::EVENTS)))?)
}

pub(crate) fn parts(queue: &QueueId, job: &Job) -> Vec<Part> {
    let hash = key(queue, &job.member);
    let mut parts = vec![
        Part::new(
            "lock",
            hash.with_suffix(keys::LOCK),
            Shape::Presence,
            Purpose::Redrive,
        ),
        Part::new(
            "logs",
            hash.with_suffix(keys::LOGS),
            Shape::List,
            Purpose::Archive,
        ),
        Part::new("hash", hash, Shape::Hash, Purpose::Show),
    ];
    if let Some(id) = job.field("deid") {
        parts.push(Part::new(
            "deduplication",
            key(queue, keys::DEDUPLICATION).with_suffix(id),
            Shape::Lock,
            Purpose::Redrive,
        ));
    }
    parts
}

pub(crate) fn decode(context: &Context, job: &Job, detail: Detail) -> DeadLetter {
    let source = Some(context.queue.name.to_string());
    let failed_at = if context.view.is_dead() {
        Some(job.score() as i64)
    } else {
        job.number("processedOn")
    };
    if job.field("name").is_none() && job.field("data").is_none() {
        let letter = if job.has("hash") {
            jobs::invalid("job")
        } else {
            jobs::missing(job, context)
        };
        // Old releases wake their workers with an element like `0:0`, which is no id.
        let is_no_job = !context.view.is_dead() && job.member.starts_with(b"0:");
        return DeadLetter {
            source,
            failed_at,
            is_no_job,
            ..letter
        };
    }
    let error = job.text("failedReason");
    // Death by stalling adds no stack, so the last one may belong to an earlier error.
    let stacks = job
        .field("stacktrace")
        .map(|stacks| Value(stacks).elements())
        .unwrap_or_default();
    let stack = stacks
        .last()
        .and_then(|stack| stack.text())
        .filter(|stack| error.as_ref().is_some_and(|error| stack.contains(error)));
    let exception = stack
        .as_deref()
        .and_then(|stack| stack.split_once(": "))
        .map(|(name, _)| name.to_owned());
    let mut letter = DeadLetter {
        exception: exception.filter(|name| !name.contains('\n')),
        error,
        source,
        kind: job.text("name"),
        message_id: Some(lossy(&job.member)),
        trace_id: trace_id(job),
        attempts: job.number("atm").or_else(|| job.number("attemptsMade")),
        failed_at,
        enqueued_at: job.number("timestamp"),
        due_at: context
            .view
            .is_delayed()
            .then(|| (job.score() / DELAY_SCALE) as i64),
        payload: job
            .field("data")
            .map_or(Payload::None, |data| Payload::Bytes(data.to_vec())),
        ..DeadLetter::default()
    };
    if context.view.is_delayed() {
        letter.state = Some(if has_failed(job) {
            State::Retrying
        } else {
            State::Scheduled
        });
    }
    if detail == Detail::Full {
        letter.stack = stack;
        letter.metadata = jobs::metadata(job, &["data", "failedReason", "stacktrace"]);
    }
    letter
}

pub(crate) fn has_failed(job: &Job) -> bool {
    TRIES.iter().any(|field| job.number(field) > Some(0))
}

fn options(job: &Job) -> Option<Object<'_>> {
    Object::parse(job.field("opts")?)
}

fn trace_id(job: &Job) -> Option<String> {
    let carrier = options(job)?.get("tm")?.bytes()?;
    Some(
        Object::parse(&carrier)?
            .text("traceparent")?
            .split('-')
            .nth(1)?
            .to_owned(),
    )
}

/// Workers take from the right.
pub(crate) fn push_command(job: &Job) -> Vec<u8> {
    let is_lifo = options(job)
        .and_then(|options| options.get("lifo"))
        .is_some_and(|lifo| lifo.0 == b"true");
    if is_lifo { "RPUSH" } else { "LPUSH" }.into()
}

pub(crate) fn is_in_group(job: &Job) -> bool {
    job.field("gid").is_some() || options(job).is_some_and(|options| options.has("group"))
}

/// Raises the queue's counter to the job's id. On a fresh server, a new job would get that id too.
pub(crate) fn reserving_id(queue: &QueueId, job: &Job) -> Vec<Effect> {
    // Lua's numbers are exact up to 15 digits.
    let is_counted =
        (1..=15).contains(&job.member.len()) && job.member.iter().all(u8::is_ascii_digit);
    Vec::from_iter(
        is_counted.then(|| Effect::new(Verb::Raise, &key(queue, keys::COUNTER), [&job.member])),
    )
}

pub(crate) fn require_unlocked(job: &Job) -> Result<(), Skip> {
    if job.has("lock") {
        return Err(jobs::held_back(
            "locked",
            "a worker holds its lock; run again once that has run out",
        ));
    }
    Ok(())
}

/// The job's data as it goes back, and the writes that clear its failure and these `counters`.
pub(crate) fn renewal(
    queue: &QueueId,
    job: &Job,
    counters: &[&str],
    edits: &Edits,
) -> Result<(Vec<u8>, Vec<Effect>), Skip> {
    let (hash, mut data) = (key(queue, &job.member), data(job));
    let mut effects = vec![Effect::new(
        Verb::HDel,
        &hash,
        ["finishedOn", "processedOn", "failedReason"]
            .iter()
            .chain(counters),
    )];
    if edits.transform.is_some() {
        json::shape(&data).ok_or_else(|| jobs::not_json("this job's data"))?;
        data = edits.transformed(data)?;
        effects.push(Effect::new(Verb::HSet, &hash, [&b"data"[..], &data]));
    }
    Ok((data, effects))
}

/// A redrive deletes both times. Success may delete the whole hash, which then shows nothing of a
/// job that asks for the same when it fails.
pub(crate) fn state(job: &Job) -> Option<State> {
    if options(job)
        .and_then(|options| options.get("removeOnFail"))
        .is_some_and(|kept| matches!(kept.0, b"true" | b"0"))
    {
        return None;
    }
    Some(if !job.has("hash") || job.field("finishedOn").is_some() {
        State::Done
    } else if job.field("processedOn").is_some() {
        State::Active
    } else {
        State::Waiting
    })
}

/// Refuses a live job that a worker has locked, or whose loss would stop its scheduler.
pub(crate) fn require_loose(job: &Job, state: Option<State>, framework: &str) -> Result<(), Skip> {
    let repeats =
        job.field("rjk").is_some() || options(job).is_some_and(|options| options.has("repeat"));
    if repeats && state != Some(State::Done) {
        return Err(crate::framework::live::of_a_scheduler(framework));
    }
    require_unlocked(job)
}

/// What a plan shows of the job.
pub(crate) fn data(job: &Job) -> Vec<u8> {
    job.field("data").unwrap_or(b"{}").to_vec()
}

pub(crate) fn priority(job: &Job) -> Vec<u8> {
    job.number("priority").unwrap_or(0).to_string().into()
}
