//! eggai, on streams. Provenance is in the JSON body of the envelope in `__data__`.

pub(crate) mod envelope;
mod keys;

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::edits::{mark_bypass, must_be_object, with_field};
use super::{
    Context, Decoded, Detail, Dlq, Edits, Format, Framework, Metadata, Moves, Replay, Route, lossy,
    text_pair, unreadable,
};
use crate::json::{self, Edit, Member, Object};
use crate::model::{Body, DeadLetter, Field, Name, NextStep, Payload, Skip};
use crate::store::{self, Reader, stream};
use crate::{limits, payload, time};
use keys::retry_stream_of;

const DATA: &str = "__data__";
const RETRY_COUNT: &str = "_retry_count";
const MESSAGE_ID: &str = "_original_message_id";
const RAW: &str = "_dlq_raw_b64";

pub(super) static EGGAI: Framework = Framework {
    moves: &Eggai,
    surroundings: &keys::Handlers,
    ..Framework::named("eggai", "eggai", &Eggai)
};

struct Eggai;

/// The three things that FastStream's reader accepts in `__data__`.
enum Carrier<'a> {
    Binary(envelope::Envelope<'a>),
    /// `{"data": "<body>", "headers": {}}`, from older versions.
    Json(Object<'a>, Cow<'a, [u8]>),
    Bare(&'a [u8]),
}

impl<'a> Carrier<'a> {
    fn of(data: &'a [u8]) -> Self {
        let as_json =
            || Object::parse(data).and_then(|outer| Some((outer.get("data")?.bytes()?, outer)));
        match envelope::parse(data) {
            Some(envelope) => Self::Binary(envelope),
            None => as_json().map_or(Self::Bare(data), |(body, outer)| Self::Json(outer, body)),
        }
    }

    fn body(&self) -> &[u8] {
        match self {
            Self::Binary(envelope) => envelope.body,
            Self::Json(_, body) => body,
            Self::Bare(body) => body,
        }
    }

    /// The body, if the SDK could have parsed the message.
    fn message(&self) -> Option<Object<'_>> {
        match self {
            Self::Binary(envelope) if envelope.headers.is_none() => None,
            _ => Object::parse(self.body()),
        }
    }

    /// Why the SDK could not parse it, given that it could not.
    fn flaw(&self) -> &'static str {
        match self {
            Self::Binary(envelope) if envelope.headers.is_none() => {
                "the envelope's headers are damaged"
            }
            _ if self.message().is_some() => "_retry_count is not a number",
            Self::Bare(_) => "__data__ is neither a whole envelope nor a JSON object",
            _ => "the envelope's body is not a JSON object",
        }
    }

    fn headers(&self) -> Vec<(String, Vec<u8>)> {
        match self {
            Self::Binary(envelope) => envelope
                .pairs()
                .iter()
                .map(|(key, value)| text_pair(key.as_bytes(), value.as_bytes()))
                .collect(),
            Self::Json(outer, _) => super::headers_in(outer),
            Self::Bare(_) => Vec::new(),
        }
    }

    fn header(&self, name: &str) -> Option<String> {
        match self {
            Self::Binary(envelope) => envelope
                .pairs()
                .iter()
                .rfind(|(key, _)| *key == name)
                .map(|(_, value)| (*value).to_owned()),
            Self::Json(outer, _) => outer.get("headers")?.object()?.text(name),
            Self::Bare(_) => None,
        }
    }

    /// The same carrier around a new body. `in_string` spells that body as the old one was spelt.
    fn around(
        &self,
        body: Vec<u8>,
        in_string: impl FnOnce(&[u8]) -> Vec<u8>,
        edits: &Edits,
    ) -> Option<Vec<u8>> {
        let edits_headers = edits.bypass || !edits.strip.is_empty();
        let mut headers: Vec<Field> = match self {
            Self::Binary(envelope) if !edits_headers => {
                return Some([envelope.head, &body].concat());
            }
            Self::Bare(_) if !edits.bypass => return Some(body),
            Self::Binary(envelope) => envelope
                .pairs()
                .iter()
                .map(|&(key, value)| (key.into(), value.into()))
                .collect(),
            Self::Bare(_) => Vec::new(),
            Self::Json(outer, _) => {
                let mut edit = Edit::of(outer);
                edit.replace("data", &in_string(outer.get("data")?.0));
                if edits_headers {
                    edit.set("headers", &edits.json_headers(outer.get("headers"))?);
                }
                return Some(edit.apply());
            }
        };
        headers.retain(|(key, _)| !edits.strips(key));
        if edits.bypass {
            mark_bypass(&mut headers);
        }
        envelope::encode(&headers, &body)
    }
}

fn is_provenance(member: &Member) -> bool {
    member.key.starts_with(b"_dlq_")
}

fn is_metadata(member: &Member) -> bool {
    is_provenance(member) || member.is(RETRY_COUNT) || member.is(MESSAGE_ID)
}

fn without_metadata(message: &Object) -> Vec<u8> {
    let mut edit = Edit::of(message);
    edit.remove(is_metadata);
    edit.apply()
}

/// Whether `raw` is the SDK's lossy JSON rendering of the fields beside `__data__`, which means
/// that the original entry had no `__data__`.
fn renders_other_fields(raw: &[u8], fields: &[Field]) -> bool {
    let Some(((last, _), others)) = fields.split_last() else {
        return false;
    };
    let rendered = |(member, (name, value)): (&Member, &Field)| {
        *member.key == *lossy(name).as_bytes()
            && member.value.text().is_some_and(|text| text == lossy(value))
    };
    last == DATA.as_bytes()
        && !others.is_empty()
        && Object::parse(raw).is_some_and(|object| {
            object.members.len() == others.len() && object.members.iter().zip(others).all(rendered)
        })
}

/// Fills in what can be read of a message that the SDK could not parse.
fn describe_poison(letter: &mut DeadLetter, raw: Vec<u8>) {
    let carrier = Carrier::of(&raw);
    // A bare object with a string `data` only passes for a JSON envelope: all of it is the message.
    let inner = match &carrier {
        Carrier::Json(outer, _) if !outer.has("headers") => &raw,
        _ => carrier.body(),
    };
    letter.kind = Object::parse(inner).and_then(|message| message.text("type"));
    letter.payload = Payload::of((!inner.is_empty()).then_some(inner));
    letter.poison = true;
    letter.raw = Some(raw);
}

/// The W3C trace id, else FastStream's correlation id.
fn trace_id(carrier: &Carrier, message: &Object) -> Option<String> {
    let traceparent = carrier
        .header("traceparent")
        .or_else(|| message.text("traceparent"));
    traceparent
        .and_then(|parent| parent.split('-').nth(1).map(str::to_owned))
        .or_else(|| carrier.header("correlation_id"))
}

fn read_message(letter: &mut DeadLetter, carrier: &Carrier, message: &Object, detail: Detail) {
    let count = |key: &str| message.get(key)?.integer();
    letter.source = message.text("_dlq_source").or(letter.source.take());
    letter.handler = message.text("_dlq_handler").or(letter.handler.take());
    letter.message_id = message.text(MESSAGE_ID);
    letter.failed_at = message
        .text("_dlq_at")
        .and_then(|at| time::parse_timestamp(&at));
    letter.reason = message.text("_dlq_reason");
    letter.attempts = if message.has("_dlq_retries") {
        count("_dlq_retries").map(|retries| retries.saturating_add(1))
    } else {
        count(RETRY_COUNT)
    };
    letter.trace_id = trace_id(carrier, message);
    if detail == Detail::Full {
        letter.metadata = message
            .members
            .iter()
            .filter(|member| is_metadata(member))
            .map(Member::to_pair)
            .collect();
    }
    if message.depth > limits::DEPTH {
        letter.problem = Some(payload::too_deep());
    }
    if let Some(encoded) = message.get(RAW) {
        if let Some(Ok(raw)) = encoded.bytes().map(|text| BASE64_STANDARD.decode(text)) {
            return describe_poison(letter, raw);
        }
        letter.poison = true;
        letter.problem = Some(format!(
            "{RAW} is not base64, so the original message can't be read"
        ));
    }
    letter.kind = message.text("type");
    letter.payload = Payload::Bytes(without_metadata(message));
}

/// A consumer of another DLQ gave up on the entry, so the provenance is part of its input.
fn is_second_hop(letter: &DeadLetter, context: &Context) -> bool {
    let (Some(source), Some(handler)) = (&letter.source, &letter.handler) else {
        return false;
    };
    retry_stream_of(&context.key).is_some()
        && context.key.as_bytes() != format!("{source}.{handler}.dlq").as_bytes()
}

impl Format for Eggai {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let handlers_own = || retry_stream_of(&context.key).is_some();
        let (source, handler) = context.owner.clone().unzip();
        let mut letter = DeadLetter {
            source,
            handler,
            ..DeadLetter::default()
        };
        let Some(data) = body.field(DATA) else {
            // Before 0.5, whatever the SDK could not parse was copied here as it was.
            let fields = Some(body.fields().to_vec())
                .filter(|fields| !fields.is_empty() && context.owner.is_some())?;
            return Some(DeadLetter {
                poison: true,
                reason: Some("poison".into()),
                flaw: Some("the entry has no __data__ field"),
                payload: Payload::Fields(fields),
                ..letter
            });
        };
        let carrier = Carrier::of(data);
        if detail == Detail::Full {
            letter.headers = carrier.headers();
        }
        match carrier.message() {
            Some(message)
                if message.has(RAW)
                    || message
                        .get(RETRY_COUNT)
                        .is_none_or(|count| count.integer().is_some()) =>
            {
                read_message(&mut letter, &carrier, &message, detail);
                if letter.reason.is_none() && message.has(RETRY_COUNT) && handlers_own() {
                    letter.reason = Some("max_retries".into());
                }
            }
            _ => {
                letter.reason = Some("poison".into());
                letter.flaw = Some(carrier.flaw());
                describe_poison(&mut letter, data.to_vec());
            }
        }
        Some(letter)
    }

    /// Entries from before eggai 0.5 do not name their handler, but the retry stream's group does.
    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        if dlq.stream.is_some()
            && let Some(retry) = retry_stream_of(&dlq.key)
            && let Ok(groups) = reader.ask(stream::groups(&retry))
        {
            dlq.context.owner = groups
                .iter()
                .find_map(|group| keys::owner(&retry, &group.name));
        }
        Ok(())
    }

    fn readable(&self, value: &[u8]) -> Option<String> {
        let envelope = envelope::parse(value)?;
        let headers = envelope
            .pairs()
            .iter()
            .map(|(key, value)| format!("[{key}: {value}] "));
        Some(headers.collect::<String>() + &lossy(envelope.body))
    }
}

impl Moves for Eggai {
    /// The handler's retry stream. The source would deliver again to handlers that had succeeded.
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let by_key = retry_stream_of(&dead.context.key);
        let route = match (by_key, &dead.letter.source, &dead.letter.handler) {
            (Some(key), _, _) => Route::trusted(key),
            (None, Some(source), Some(handler)) => {
                Route::untrusted(format!("{source}.{handler}.retry"))
            }
            _ => return Err(Skip::NoDestination),
        };
        Ok(Route {
            needs_retry_group: true,
            ..route
        })
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let Decoded {
            body,
            letter,
            context,
        } = dead;
        let fields = body.fields();
        let Some(data) = body.field(DATA) else {
            return edits.verbatim(body.clone());
        };
        let carrier = Carrier::of(data);
        let metadata = match edits.metadata {
            Metadata::Remove if is_second_hop(letter, context) => Metadata::Keep,
            asked => asked,
        };
        match &letter.raw {
            Some(raw) if raw == data || metadata == Metadata::Untouched => {
                return edits.verbatim(body.clone());
            }
            Some(_) if is_second_hop(letter, context) => {}
            Some(raw) if renders_other_fields(raw, fields) => {
                return edits.verbatim(Body::Fields(fields[..fields.len() - 1].to_vec()));
            }
            Some(raw) => {
                return edits.verbatim(Body::Fields(with_field(fields, DATA, raw.clone())));
            }
            None => {}
        }

        let message = carrier.message().ok_or_else(unreadable)?;
        let rewritten = edits
            .rewrites()
            .then(|| rewrite(&message, edits))
            .transpose()?;
        let message = rewritten.as_deref().map_or(Ok(message), must_be_object)?;
        let mut edit = Edit::of(&message);
        match metadata {
            // These keys are set only if absent: left in, a second failure would keep the old
            // time and blame the old handler.
            Metadata::Remove => {
                edit.remove(|member| is_provenance(member) || member.is(RETRY_COUNT))
            }
            Metadata::Keep => drop(edit.replace(RETRY_COUNT, b"\"0\"")),
            Metadata::Untouched => {}
        }
        edit.remove(|member| edits.strips(&member.key));
        let in_string = |old: &[u8]| {
            if rewritten.is_some() {
                json::quote(edit.apply())
            } else {
                edit.apply_in_string(old)
            }
        };
        let data = carrier.around(edit.apply(), in_string, edits);
        let data = data.ok_or_else(|| {
            Skip::framework(
                "bypass",
                "its headers can't be changed",
                NextStep::LeaveHeaders,
            )
        })?;
        let warnings = edits.bypass_unread();
        let keeps_id = message.has(MESSAGE_ID) && !edits.strips(MESSAGE_ID.as_bytes());
        Ok(Replay {
            warnings,
            kept: keeps_id.then_some(MESSAGE_ID),
            ..Body::Fields(with_field(fields, DATA, data)).into()
        })
    }

    fn original_stream(&self, letter: &DeadLetter) -> Option<Name> {
        letter.source.as_deref().map(Name::from)
    }
}

/// The body with its payload rewritten and its metadata put back.
fn rewrite(message: &Object, edits: &Edits) -> Result<Vec<u8>, Skip> {
    let payload = edits.rewrite(&without_metadata(message))?;
    let payload = must_be_object(&payload)?;
    let mut edit = Edit::of(&payload);
    edit.remove(is_metadata);
    for member in message.members.iter().filter(|member| is_metadata(member)) {
        edit.append(&member.key, member.value.0);
    }
    Ok(edit.apply())
}
