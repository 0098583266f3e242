//! The SDKs and job frameworks whose dead letters redlq reads.
//!
//! Each is one file or folder that holds all that is known of it, and one line in `FRAMEWORKS`.
//! One DLQ may mix them, so each entry is decoded by the first framework that knows it.

mod active_job;
mod asynq;
mod babelqueue;
mod bull;
mod bullmq;
mod celery;
mod dlq;
mod dramatiq;
mod edits;
pub(crate) mod eggai;
mod home_made;
pub(crate) mod inspect;
mod jobs;
mod names;
mod owners;
mod places;
mod raw;
pub(crate) mod record;
mod resque;
mod route;
mod rq;
mod sidekiq;
mod symfony;
mod transform;
mod watermill;
pub(crate) mod work_list;

pub(crate) use dlq::{Context, Dlq, Origin, Reading, is_dlq};
pub(crate) use edits::{Edits, Metadata};
pub(crate) use home_made::{
    Fit, Mapping, Samples, names_a_time, require_plain_message, text_fields,
};
pub(crate) use jobs::{Haunt, Jobs, Naming, Stage, Storage, Upkeep};
pub(crate) use names::{dlq_stem, is_named_dlq, sounds_like_a_queue};
pub(crate) use owners::{foreign_owner, owner};
pub(crate) use places::{Borrowed, InFlight, Places, Queue, places, search, survey};
pub(crate) use route::{Route, likely_dlqs, queue_of};
pub(crate) use transform::Transform;

use crate::model::{Body, DeadLetter, Doubt, Entry, Finding, Kind, Name, Skip, Warning};
use crate::store::{self, Effect, Reader};
use crate::{limits, time};

/// They are tried in this order.
pub(crate) const FRAMEWORKS: &[&dyn Framework] = &[
    &record::Record,
    &eggai::Eggai,
    &watermill::Watermill,
    &babelqueue::BabelQueue,
    &bullmq::BullMq,
    &bull::Bull,
    &sidekiq::Sidekiq,
    &resque::Resque,
    &rq::Rq,
    &dramatiq::Dramatiq,
    &asynq::Asynq,
    &symfony::Symfony,
    // This one takes whatever is left, so `raw` is used only when it is asked for.
    &home_made::HomeMade,
    &raw::Raw,
];

/// The header that asks a handler to skip side effects that have already fired.
const BYPASS: &str = "bq-replay-bypass";

/// Whether headers and metadata are wanted. Only showing an entry, or running jq on it, needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Summary,
    Full,
}

/// The bytes to publish.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub body: Body,
    pub warnings: Vec<Warning>,
    /// What a guessed layout loses, resets and keeps, for the plan.
    pub changes: Option<String>,
    /// The writes that put a job back. Where there are any, the body is only for showing.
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

/// What a framework's own checks found around one DLQ.
#[derive(Default)]
pub(crate) struct Checked {
    pub findings: Vec<Finding>,
    /// What could not be judged.
    pub gaps: Vec<Warning>,
}

/// Everything about one SDK or job framework. A method without a `Reader` is a pure function.
pub(crate) trait Framework: Sync {
    /// The name by which users and scripts know it.
    fn name(&self) -> &'static str;

    /// A job framework returns itself.
    fn jobs(&self) -> Option<&'static dyn Jobs> {
        None
    }

    /// Adds what the keys around a DLQ say about it to its context.
    fn open(&self, _reader: &Reader, _dlq: &mut Dlq) -> store::Result<()> {
        Ok(())
    }

    /// The result is `None` if the entry is not this framework's.
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter>;

    /// Where an entry goes back to. The entry is one that `decode` read without a problem.
    fn route(&self, body: &Body, letter: &DeadLetter, context: &Context) -> Result<Route, Skip>;

    /// Settles a route that is only a guess, by the keys around the DLQ.
    fn locate(
        &self,
        _reader: &Reader,
        _dlq: &Dlq,
        _body: &Body,
        _letter: &DeadLetter,
        route: &Route,
    ) -> store::Result<Result<Route, Skip>> {
        Ok(Ok(route.clone()))
    }

    /// The stream that held the original entry, if that is not where `route` leads.
    fn original_stream(&self, _letter: &DeadLetter) -> Option<Name> {
        None
    }

    /// What is published in place of an entry that `decode` read without a problem.
    fn replay(
        &self,
        body: &Body,
        letter: &DeadLetter,
        context: &Context,
        edits: &Edits,
    ) -> Result<Replay, Skip>;

    /// Refuses a message that the consumers of a destination could not read, or says why that is in doubt.
    fn vet(
        &self,
        _to: &Places,
        _letter: &DeadLetter,
        _message: &Body,
    ) -> Result<Option<Doubt>, Skip> {
        Ok(None)
    }

    /// Adds the keys where the work of `queue` waits, if the queue may be this framework's.
    fn places(&self, _queue: &Queue, _places: &mut Places) {}

    /// Adds what only the server can tell of a queue that `letter`, of any framework, is sent to.
    fn survey(
        &self,
        _reader: &Reader,
        _queue: &Queue,
        _letter: &DeadLetter,
        _places: &mut Places,
    ) -> store::Result<()> {
        Ok(())
    }

    /// Adds the keys of these queues that `places` can't name, and only a scan can find.
    fn search(
        &self,
        _reader: &Reader,
        _queues: &[Queue],
        _places: &mut Places,
    ) -> store::Result<()> {
        Ok(())
    }

    /// The dead letters that the framework's own retry took from `dlq` and has not settled.
    /// Those that it took before `stale_from` count as abandoned.
    fn borrowed(
        &self,
        _reader: &Reader,
        _dlq: &Name,
        _stale_from: i64,
    ) -> store::Result<Option<Borrowed>> {
        Ok(None)
    }

    /// The kinds of finding that `check` can give.
    fn kinds(&self) -> &'static [Kind] {
        &[]
    }

    /// Judges the framework's keys around an audited DLQ.
    fn check(&self, _reader: &Reader, _dlq: &Dlq, _stale_from: i64) -> store::Result<Checked> {
        Ok(Checked::default())
    }

    /// A stored value as text for a person, if it is in a binary encoding of this framework's.
    fn readable(&self, _value: &[u8]) -> Option<String> {
        None
    }
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FRAMEWORKS.iter().map(|framework| framework.name())
}

pub(crate) fn job_frameworks() -> impl Iterator<Item = &'static dyn Jobs> {
    FRAMEWORKS.iter().filter_map(|framework| framework.jobs())
}

/// The framework that decoded this letter.
pub(crate) fn of(letter: &DeadLetter) -> &'static dyn Framework {
    FRAMEWORKS
        .iter()
        .copied()
        .find(|framework| framework.name() == letter.format)
        .unwrap_or(&raw::Raw)
}

fn decode_as(
    framework: &dyn Framework,
    body: &Body,
    context: &Context,
    detail: Detail,
) -> Option<DeadLetter> {
    framework
        .decode(body, context, detail)
        .map(|letter| DeadLetter {
            format: framework.name(),
            ..letter
        })
}

/// This never fails: an entry that can't be decoded comes back with its `problem`.
pub(crate) fn decode(entry: &Entry, context: &Context, detail: Detail) -> DeadLetter {
    let mut letter = decode_body(&entry.body, context, detail);
    let arrived = || entry.arrived().and_then(time::plausible);
    letter.failed_at = letter.failed_at.and_then(time::plausible).or_else(arrived);
    letter
}

fn decode_body(body: &Body, context: &Context, detail: Detail) -> DeadLetter {
    if let Some(problem) = past_limits(body) {
        return DeadLetter {
            format: raw::Raw.name(),
            problem: Some(problem),
            ..DeadLetter::default()
        };
    }
    for framework in FRAMEWORKS {
        if context.format().is_none_or(|name| name == framework.name())
            && let Some(mut letter) = decode_as(*framework, body, context, detail)
        {
            // Jobs of different types often have the same arguments, and the ledger must tell them apart.
            if framework.jobs().is_some() {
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
pub(crate) fn replay(
    body: &Body,
    letter: &DeadLetter,
    context: &Context,
    edits: &Edits,
) -> Result<Replay, Skip> {
    let replay = of(letter).replay(body, letter, context, edits);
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
    (lossy(name), crate::json::quote(value))
}

fn non_empty(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| lossy(bytes))
}
