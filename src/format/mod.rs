//! Dead-letter formats: pure functions of bytes. A new format is one file and one line in `FORMATS`.

pub(crate) mod babelqueue;
mod edits;
pub(crate) mod eggai;
pub(crate) mod envelope;
mod fields;
mod raw;
pub(crate) mod record;
mod roles;
mod watermill;

pub(crate) use edits::{Edits, Metadata};
pub(crate) use roles::Mapping;

use crate::model::{Body, DeadLetter, Entry, Name, Skip, StreamId};
use crate::{limits, time};

/// The header that asks a handler to skip side effects that have already fired.
const BYPASS: &str = "bq-replay-bypass";

/// In order of detection. `fields` takes whatever is left, so `raw` is only ever asked for.
const FORMATS: [&dyn Format; 6] = [
    &record::Record,
    &eggai::Eggai,
    &watermill::Watermill,
    &babelqueue::BabelQueue,
    &fields::Fields,
    &raw::Raw,
];

pub(crate) const DLQ_SUFFIXES: [&str; 7] =
    [":dlq", ".dlq", "-dlq", "_dlq", ":dead", ":dead_letter", ":dead-letter"];

/// What is known of the queue that an entry sits in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub key: Name,
    /// The format that `--format` insists on.
    pub forced: Option<&'static str>,
    pub mapping: Mapping,
    /// For an eggai handler's own DLQ: its source and handler, as its retry stream tells them.
    pub owner: Option<(String, String)>,
    /// The DLQ is a stream, and its key without the suffix does not exist: it is shared.
    pub names_no_queue: bool,
}

/// Whether headers and metadata are wanted. Only showing an entry, or running jq on it, needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Summary,
    Full,
}

/// Where a format would send an entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub key: Name,
    /// The DLQ's own key names it. Otherwise only metadata does, which anyone can forge.
    pub from_key: bool,
    /// An eggai retry stream, which must have its handler's group and which the SDK trims.
    pub retry_stream: bool,
}

impl Route {
    fn named_by_key(key: Name) -> Self {
        Self { key, from_key: true, retry_stream: false }
    }

    fn named_by_metadata(key: &str) -> Self {
        Self { key: key.into(), from_key: false, retry_stream: false }
    }
}

/// The bytes to publish.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub body: Body,
    /// What the operator should know, in words that are the same for entries of one kind.
    pub warnings: Vec<&'static str>,
    /// What a guessed layout loses, resets and keeps, for the plan.
    pub changes: Option<String>,
}

impl From<Body> for Replay {
    fn from(body: Body) -> Self {
        Self { body, warnings: Vec::new(), changes: None }
    }
}

trait Format: Sync {
    fn name(&self) -> &'static str;
    /// `None` if the entry is not in this format.
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter>;
    /// For an entry that this format decoded without a problem, as is `replay`.
    fn route(&self, body: &Body, letter: &DeadLetter, context: &Context) -> Result<Route, Skip>;
    fn replay(
        &self,
        body: &Body,
        letter: &DeadLetter,
        context: &Context,
        edits: &Edits,
    ) -> Result<Replay, Skip>;
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().map(Format::name)
}

fn format_of(letter: &DeadLetter) -> &'static dyn Format {
    FORMATS.into_iter().find(|format| format.name() == letter.format).unwrap_or(&raw::Raw)
}

fn decode_as(format: &dyn Format, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
    format.decode(body, context, detail).map(|letter| DeadLetter { format: format.name(), ..letter })
}

/// Never fails: an entry that can't be decoded comes back with its `problem`.
pub(crate) fn decode(entry: &Entry, context: &Context, detail: Detail) -> DeadLetter {
    let body = &entry.body;
    let mut letter = match past_limits(body) {
        Some(problem) => {
            DeadLetter { format: raw::Raw.name(), problem: Some(problem), ..DeadLetter::default() }
        }
        None => FORMATS
            .into_iter()
            .filter(|format| context.forced.is_none_or(|name| name == format.name()))
            .find_map(|format| decode_as(format, body, context, detail))
            .unwrap_or_else(|| DeadLetter {
                problem: Some(format!(
                    "not in the {} format that --format names",
                    context.forced.unwrap_or_default()
                )),
                ..raw::letter(body)
            }),
    };
    let arrived = || entry.stream_id().map(StreamId::time).and_then(time::plausible);
    letter.failed_at = letter.failed_at.and_then(time::plausible).or_else(arrived);
    letter
}

/// Why the entry is too large to decode or re-publish, if it is.
pub(crate) fn past_limits(body: &Body) -> Option<String> {
    if body.fields().len() > limits::FIELDS {
        Some(format!("more fields than the limit of {}", limits::FIELDS))
    } else if body.size() > limits::ENTRY_BYTES {
        Some(format!("larger than the limit of {} MiB", limits::ENTRY_BYTES >> 20))
    } else {
        None
    }
}

pub(crate) fn route(body: &Body, letter: &DeadLetter, context: &Context) -> Result<Route, Skip> {
    format_of(letter).route(body, letter, context)
}

pub(crate) fn replay(
    body: &Body,
    letter: &DeadLetter,
    context: &Context,
    edits: &Edits,
) -> Result<Replay, Skip> {
    let mut replay = format_of(letter).replay(body, letter, context, edits)?;
    if let Body::Fields(fields) = &mut replay.body {
        fields.retain(|(name, _)| !edits.strips(name) && !record::is_spent(name, edits));
        if fields.is_empty() {
            return Err(Skip::new(
                "empty",
                "no field would be left to publish; --keep-dead-letter keeps them",
            ));
        }
    }
    match past_limits(&replay.body) {
        Some(problem) => Err(Skip::new("limit", format!("the result would be past a limit: {problem}"))),
        None => Ok(replay),
    }
}

/// The queue that a DLQ's key names, if it ends in one of the usual suffixes.
pub(crate) fn queue_of(dlq: &Name) -> Option<Name> {
    let key = dlq.as_bytes();
    DLQ_SUFFIXES.into_iter().find_map(|suffix| {
        let (stem, end) = key.split_at(key.len().checked_sub(suffix.len())?);
        (!stem.is_empty() && end.eq_ignore_ascii_case(suffix.as_bytes())).then(|| stem.into())
    })
}

fn no_destination() -> Skip {
    Skip::new(
        "no-destination",
        "neither the entry nor the DLQ's name says where it came from; name the destination with --to",
    )
}

fn ambiguous(by_key: &Name, by_entry: &str) -> Skip {
    let by_entry = crate::words::clipped(by_entry, 100);
    Skip::new(
        "ambiguous",
        format!("the DLQ's name says it came from {by_key}, but the entry says {by_entry}; choose with --to"),
    )
}

/// For a `replay` whose entry no longer parses as it did in `decode`, which pure functions rule out.
fn unreadable() -> Skip {
    Skip::new("undecodable", "it can't be decoded")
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
