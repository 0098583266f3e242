//! redlq's own records: a message's fields, untouched, followed by `redlq.*` fields.

use super::{
    Context, Decoded, Detail, Edits, Format, Framework, Metadata, Moves, Replay, Route, eggai,
    home_made, non_empty, raw, text_pair, watermill,
};
use crate::model::{Body, DeadLetter, Field, Name, Payload, Skip, StreamId, Warning};
use crate::time;

const VERSION: &str = "1";
const ATTEMPTS: &str = "redlq.attempts";
const BORN: &str = "redlq.born";

pub(super) static RECORD: Framework = Framework {
    moves: &Record,
    ..Framework::named("redlq", "redlq", &Record)
};

struct Record;

fn is_ours(name: &[u8]) -> bool {
    name.starts_with(b"redlq.")
}

/// Whether a redrive drops this field. The budget and the age go even when metadata is kept.
pub(super) fn is_spent(name: &[u8], edits: &Edits) -> bool {
    is_ours(name)
        && (edits.metadata == Metadata::Remove
            || name == ATTEMPTS.as_bytes()
            || name == BORN.as_bytes())
}

fn message(body: &Body) -> Vec<Field> {
    body.fields()
        .iter()
        .filter(|(name, _)| !is_ours(name))
        .cloned()
        .collect()
}

fn stamps(body: &Body) -> impl Iterator<Item = &Field> {
    body.fields().iter().filter(|(name, _)| is_ours(name))
}

fn number(body: &Body, name: &str) -> Option<i64> {
    str::from_utf8(body.field(name)?).ok()?.parse().ok()
}

/// The group that a message failed in, if its letter is one of our records.
pub(crate) fn group_of(body: &Body, letter: &DeadLetter) -> Option<Name> {
    if letter.format == RECORD.name {
        body.field("redlq.group").map(Name::from)
    } else {
        None
    }
}

/// What earlier redeliveries carry along. For any other entry, its own id and time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History {
    pub id: StreamId,
    /// Tries used before this entry was published.
    pub attempts: i64,
    /// When the first entry was published, in epoch milliseconds.
    pub born: i64,
}

impl History {
    /// When the message was first sent, unless its producer chose an id that is no time.
    pub(crate) fn known_birth(self) -> Option<i64> {
        let ms = self.born.try_into().ok()?;
        StreamId { ms, seq: 0 }.clock_time()
    }

    pub(crate) fn of(id: StreamId, body: &Body) -> Self {
        match number(body, BORN) {
            None => Self {
                id,
                attempts: 0,
                born: id.time(),
            },
            Some(born) => Self {
                id: body
                    .field("redlq.id")
                    .and_then(StreamId::parse)
                    .unwrap_or(id),
                attempts: number(body, ATTEMPTS).unwrap_or(0).max(0),
                born,
            },
        }
    }
}

fn stamped<const N: usize>(body: &Body, stamps: [(&str, Vec<u8>); N]) -> Body {
    let stamps = [("redlq.v", VERSION.into())]
        .into_iter()
        .chain(stamps)
        .map(|(name, value)| (name.into(), value));
    Body::Fields(message(body).into_iter().chain(stamps).collect())
}

/// The message again, for its next try. `history` counts the tries so far.
pub(crate) fn redelivery(body: &Body, history: History) -> Body {
    let History { id, attempts, born } = history;
    stamped(
        body,
        [
            ("redlq.id", id.to_string().into()),
            (ATTEMPTS, attempts.to_string().into()),
            (BORN, born.to_string().into()),
        ],
    )
}

/// Why, and from where, a message is set aside.
pub(crate) struct Quarantine<'a> {
    pub source: &'a Name,
    /// `None` where several groups had not finished it.
    pub group: Option<&'a Name>,
    /// `expired` or `max_deliveries`.
    pub reason: &'static str,
    pub at: i64,
}

impl Quarantine<'_> {
    pub(crate) fn record(&self, body: &Body, history: History) -> Body {
        let group = self.group.map_or(&[][..], Name::as_bytes);
        stamped(
            body,
            [
                ("redlq.source", self.source.as_bytes().to_vec()),
                ("redlq.group", group.to_vec()),
                ("redlq.id", history.id.to_string().into()),
                ("redlq.reason", self.reason.into()),
                ("redlq.at", time::rfc3339(self.at).into()),
                (ATTEMPTS, history.attempts.to_string().into()),
            ],
        )
    }
}

/// The message inside, in its own format. Home-made names are not guessed at: they are its own.
fn inner(message: &Body, detail: Detail) -> DeadLetter {
    let known = [&eggai::EGGAI, &watermill::WATERMILL]
        .into_iter()
        .find_map(|format| super::decode_as(format, message, &Context::default(), detail));
    known
        .filter(|letter| letter.problem.is_none())
        .unwrap_or_else(|| DeadLetter {
            format: home_made::HOME_MADE.name,
            ..raw::letter(message)
        })
}

impl Format for Record {
    fn decode(&self, body: &Body, _: &Context, detail: Detail) -> Option<DeadLetter> {
        let (source, version) = (body.field("redlq.source")?, body.field("redlq.v")?);
        let text = |name: &str| non_empty(body.field(name)?);
        let DeadLetter {
            kind,
            trace_id,
            headers,
            mut payload,
            raw,
            ..
        } = inner(&Body::Fields(message(body)), detail);
        if let Payload::Fields(fields) = &payload
            && let [(name, value)] = &fields[..]
            && home_made::is_payload_name(name)
        {
            payload = Payload::Bytes(value.clone());
        }
        let ours = stamps(body).filter(|_| detail == Detail::Full);
        Some(DeadLetter {
            source: non_empty(source),
            handler: text("redlq.group"),
            message_id: text("redlq.id"),
            reason: text("redlq.reason"),
            failed_at: text("redlq.at").and_then(|at| time::parse_timestamp(&at)),
            attempts: number(body, ATTEMPTS),
            metadata: ours.map(|(name, value)| text_pair(name, value)).collect(),
            problem: (version != VERSION.as_bytes())
                .then(|| "it was written by a newer redlq; upgrade to read it".into()),
            kind,
            trace_id,
            headers,
            payload,
            raw,
            ..DeadLetter::default()
        })
    }
}

impl Moves for Record {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let source = dead
            .body
            .field("redlq.source")
            .filter(|source| !source.is_empty())
            .ok_or(Skip::NoDestination)?;
        Ok(Route::untrusted(source))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let mut replay = Replay::from(Body::Fields(message(dead.body)));
        if edits.bypass || edits.rewrites() || !edits.strip.is_empty() {
            let inner = inner(&replay.body, Detail::Summary);
            let edits = Edits {
                metadata: Metadata::Untouched,
                ..edits.clone()
            };
            let context = Context::default();
            replay = super::of(&inner)
                .moves
                .replay(Decoded::new(&replay.body, &inner, &context), &edits)?;
            replay.changes = None;
        }
        if edits.bypass && dead.letter.reason.as_deref() == Some("expired") {
            replay.warnings.push(Warning::Bypass("some entries expired, perhaps before any handler ran, so the marker may skip side effects that never fired"));
        }
        if let Body::Fields(fields) = &mut replay.body {
            // `framework::replay` drops those that are spent.
            fields.extend(stamps(dead.body).cloned());
        }
        Ok(replay)
    }
}
