//! The SDKs and job frameworks whose queues redlq reads.
//!
//! Each is one file or folder that holds all that is known of it, and one line in `FRAMEWORKS`.
//! One DLQ may mix them, so each entry is decoded by the first framework that knows it.

mod active_job;
mod ages;
mod asynq;
mod babelqueue;
mod bull;
mod bullmq;
mod capabilities;
mod celery;
mod context;
mod dlq;
mod dramatiq;
mod edits;
pub(crate) mod eggai;
mod home_made;
mod horizon;
mod identify;
pub(crate) mod inspect;
mod jobs;
mod laravel;
pub(crate) mod live;
mod names;
mod origin;
mod queue;
mod raw;
pub(crate) mod record;
mod resque;

mod rq;
mod sidekiq;
mod symfony;
#[cfg(test)]
mod tests;
mod transform;
mod view;
mod watermill;
pub(crate) mod work_list;

pub(crate) use capabilities::{
    Borrowed, DeadSets, FollowUp, Format, Framework, Intake, Keys, Located, Moves, Naming, Queues,
    Records, Surroundings,
};
pub(crate) use context::{Context, Reading};
pub(crate) use dlq::Dlq;
pub(crate) use edits::{Edits, Metadata};
pub(crate) use home_made::{
    Declaration, Fit, Mapping, Samples, inferred_fields, names_a_time, require_plain_message,
    text_fields,
};
pub(crate) use identify::{Effort, Identifier, holds_a_queue, host, is_dead_set, is_dlq, owner};
pub(crate) use live::{LiveJobs, Switch};
pub(crate) use names::{
    dlq_stem, is_named_dlq, is_spelt_like_a_key, likely_dlqs, may_be_dlq, queue_of,
    sounds_like_a_queue,
};
pub(crate) use origin::{Origin, Standpoint};
pub(crate) use queue::{KeyInfo, KeyMatch, Queue, QueueId, Reach, Route};
pub(crate) use transform::Transform;
pub(crate) use view::View;

use std::borrow::Cow;

use crate::model::{Body, DeadLetter, Doubt, Entry, Field, Job, Skip, State, Warning};
use crate::store::Effect;
use crate::{json, limits, time};

/// They are asked in this order whose an entry or a key is.
pub(crate) static FRAMEWORKS: &[&Framework] = &[
    &record::RECORD,
    &eggai::EGGAI,
    &watermill::WATERMILL,
    &babelqueue::BABELQUEUE,
    &asynq::ASYNQ,
    &bullmq::BULLMQ,
    &bull::BULL,
    &rq::RQ,
    &sidekiq::SIDEKIQ,
    &resque::RESQUE,
    &symfony::SYMFONY,
    &dramatiq::DRAMATIQ,
    &celery::CELERY,
    &laravel::LARAVEL,
    &horizon::HORIZON,
    // This one takes whatever is left, so `raw` is used only when it is asked for.
    &home_made::HOME_MADE,
    &raw::RAW,
];

/// A search for a queue takes at most this many steps of a scan on each server, which cover about 100,000 keys.
const SCAN_STEPS: usize = 50;

/// The header that asks a handler to skip side effects that have already fired.
const BYPASS: &str = "bq-replay-bypass";

/// Whether headers and metadata are wanted. Only showing an entry, or running jq on it, needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Summary,
    Full,
}

/// A dead letter, with the bytes and the queue that it was read from.
#[derive(Clone, Copy)]
pub(crate) struct Decoded<'a> {
    pub body: &'a Body,
    pub letter: &'a DeadLetter,
    pub context: &'a Context,
}

impl<'a> Decoded<'a> {
    pub(crate) fn new(body: &'a Body, letter: &'a DeadLetter, context: &'a Context) -> Self {
        Self {
            body,
            letter,
            context,
        }
    }

    pub(crate) fn is_live(self) -> bool {
        self.context.view.live.is_some() && self.letter.state != Some(State::Dead)
    }

    fn job(self) -> Result<&'a Job, Skip> {
        self.body.job().ok_or_else(unreadable)
    }

    /// The queue that the job names as its own, in the installation that its dead set belongs to.
    pub(crate) fn own_queue(self) -> Result<QueueId, Skip> {
        let name = self.letter.source.as_deref().ok_or(Skip::NoDestination)?;
        Ok(QueueId::new(self.context.queue.base.clone(), name))
    }
}

/// The bytes to publish.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub body: Body,
    pub warnings: Vec<Warning>,
    /// What a guessed layout loses, resets and keeps, for the plan.
    pub changes: Option<String>,
    /// The writes to a job's own keys. If its route is a job queue, they put it there, and the body is only for showing.
    pub effects: Vec<Effect>,
    /// The payload as JSON, before and after the operator's transform.
    pub rewritten: Option<(Vec<u8>, Vec<u8>)>,
    /// A field that the framework added, which stays, and on which a strict consumer may choke.
    pub kept: Option<&'static str>,
    pub doubt: Option<Doubt>,
}

impl From<Body> for Replay {
    fn from(body: Body) -> Self {
        Self {
            body,
            warnings: Vec::new(),
            changes: None,
            effects: Vec::new(),
            rewritten: None,
            kept: None,
            doubt: None,
        }
    }
}

/// The names of the formats that a DLQ can be read in.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FRAMEWORKS.iter().map(|framework| framework.name)
}

pub(crate) fn named(name: &str) -> Option<&'static Framework> {
    FRAMEWORKS.iter().copied().find(|each| each.name == name)
}

/// The framework that decoded this letter.
pub(crate) fn of(letter: &DeadLetter) -> &'static Framework {
    named(letter.format).unwrap_or(&raw::RAW)
}

fn decode_as(
    framework: &Framework,
    body: &Body,
    context: &Context,
    detail: Detail,
) -> Option<DeadLetter> {
    let mut letter = framework.format.decode(body, context, detail)?;
    letter.format = framework.name;
    Some(letter)
}

/// This never fails: an entry that can't be decoded comes back with its `problem`.
pub(crate) fn decode(entry: &Entry, context: &Context, detail: Detail) -> DeadLetter {
    let mut letter = decode_body(&entry.body, context, detail);
    // A home-made sorted set is mostly scored by the time of failure.
    if let (Some(job), None, None) = (entry.body.job(), context.claimed, letter.failed_at)
        && context.view.is_dead()
    {
        letter.failed_at = time::parse_timestamp(&job.score).filter(|&at| at <= time::now());
    }
    letter.failed_at = letter.failed_at.and_then(time::plausible);
    letter.enqueued_at = letter.enqueued_at.and_then(time::plausible);
    letter.due_at = letter.due_at.and_then(time::plausible);
    let has_left = entry
        .body
        .job()
        .is_some_and(|job| job.score == Job::DEPARTED);
    if !has_left && !letter.is_no_job {
        let arrived = entry.arrived().and_then(time::plausible);
        context.view.place(&mut letter, arrived);
    }
    letter
}

/// A member of a sorted set that no job framework owns is a message, as an element of a list is.
fn message_in<'a>(body: &'a Body, context: &Context) -> Cow<'a, Body> {
    match body {
        Body::Job(job) if context.claimed.is_none() => {
            Cow::Owned(Body::Element(job.member.clone()))
        }
        _ => Cow::Borrowed(body),
    }
}

fn decode_body(body: &Body, context: &Context, detail: Detail) -> DeadLetter {
    let body = &*message_in(body, context);
    if let Some(problem) = past_limits(body) {
        return DeadLetter {
            format: raw::RAW.name,
            problem: Some(problem),
            ..DeadLetter::default()
        };
    }
    for framework in FRAMEWORKS {
        if context.format().is_none_or(|name| name == framework.name)
            && let Some(mut letter) = decode_as(framework, body, context, detail)
        {
            // Jobs of different types often have the same arguments, and the ledger must tell them apart.
            if framework.is_for_jobs() {
                letter
                    .beside_payload
                    .extend(letter.kind.clone().map(|kind| ("type".into(), kind.into())));
            }
            return letter;
        }
    }
    let problem = format!(
        "not in the {} format that the DLQ is read in",
        context.format().unwrap_or_default()
    );
    DeadLetter {
        problem: Some(problem),
        ..raw::letter(body)
    }
}

/// Why the entry is too large to decode or re-publish, if it is.
fn past_limits(body: &Body) -> Option<String> {
    if body.fields().len() > limits::FIELDS {
        Some(format!("more fields than the limit of {}", limits::FIELDS))
    } else if body.size() > limits::ENTRY_BYTES {
        Some(format!(
            "larger than the limit of {} MiB",
            limits::ENTRY_BYTES >> 20
        ))
    } else {
        None
    }
}

/// The body, if it is small enough to publish.
pub(crate) fn publishable(body: Body) -> Result<Body, Skip> {
    match past_limits(&body) {
        Some(problem) => Err(Skip::PastLimit(problem)),
        None => Ok(body),
    }
}

/// The framework's own `replay`, with what holds for all of them applied after it.
pub(crate) fn replay(dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
    if dead.is_live() {
        return live::replay(dead);
    }
    let letter = dead.letter;
    let replay = of(letter).moves.replay(dead, edits);
    let rewritten = Transform::take_latest();
    let mut replay = Replay {
        rewritten,
        ..replay?
    };
    replay.doubt = replay.doubt.or(letter.poison.then_some(Doubt::Poison));
    if let Body::Fields(fields) = &mut replay.body {
        fields.retain(|(name, _)| !edits.strips(name) && !record::is_spent(name, edits));
        if fields.is_empty() {
            return Err(Skip::Empty);
        }
    }
    if let (Some(field), Body::Element(message)) = (&edits.wrap, &mut replay.body) {
        replay.body = Body::Fields(vec![(field.as_str().into(), std::mem::take(message))]);
    }
    Ok(Replay {
        body: publishable(replay.body)?,
        ..replay
    })
}

/// For a `replay` whose entry no longer parses as it did in `decode`, which pure functions rule out.
fn unreadable() -> Skip {
    Skip::Undecodable("it can't be decoded".into())
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// A name and a plain value, as `DeadLetter::headers` holds them.
fn text_pair(name: &[u8], value: &[u8]) -> (String, Vec<u8>) {
    (lossy(name), json::quote(value))
}

/// The members of an object's `headers`, in that form.
fn headers_in(object: &json::Object) -> Vec<(String, Vec<u8>)> {
    let headers = object.get("headers").and_then(json::Value::object);
    headers.map_or(Vec::new(), |headers| headers.to_pairs())
}

/// Fields as a JSON object of strings.
fn as_object(fields: &[Field]) -> Vec<u8> {
    json::object_of(
        fields
            .iter()
            .map(|(name, value)| (name, json::quote(value))),
    )
}

fn non_empty(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| lossy(bytes))
}
