//! BabelQueue, on lists: a JSON envelope, inside a frame when it has headers.

mod layout;

pub(super) use layout::overdue;

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{
    Context, Decoded, Detail, Dlq, Edits, Format, Framework, Metadata, Moves, Queue, Replay, Route,
    unreadable,
};
use crate::json::{self, Edit, Object, Value};
use crate::model::{
    Body, ContainerKind, DeadLetter, Doubt, Name, NextStep, Payload, Skip, Warning,
};
use crate::store::{self, Reader, list};
use crate::{limits, payload};

const BLOCK: &str = "dead_letter";
const FRAME: &str = "__bq_frame";

pub(super) static BABELQUEUE: Framework = Framework {
    moves: &BabelQueue,
    surroundings: &layout::Layout,
    ..Framework::named("babelqueue", "BabelQueue", &BabelQueue)
};

struct BabelQueue;

fn is_framed(body: &Body) -> bool {
    matches!(body, Body::Element(bytes) if Object::parse(bytes).is_some_and(|object| object.has(FRAME)))
}

/// Whether `key` is the queue `name`, under a key prefix or not.
fn is_named(key: &Name, name: &str) -> bool {
    key.without_suffix(name).is_some_and(|prefix| {
        prefix.is_empty() || prefix.as_bytes().ends_with(b":") || name.contains(':')
    })
}

/// An element taken apart: its frame if it has one, and the bytes of its envelope.
struct Parts<'a> {
    outer: Object<'a>,
    framed: Option<Cow<'a, [u8]>>,
}

impl<'a> Parts<'a> {
    fn of(body: &'a Body) -> Option<Self> {
        let Body::Element(bytes) = body else {
            return None;
        };
        let outer = Object::parse(bytes)?;
        let framed = if outer.has(FRAME) {
            outer.get("body").and_then(Value::bytes)
        } else {
            None
        };
        Some(Self { outer, framed })
    }

    fn envelope(&self) -> Option<Cow<'_, Object<'_>>> {
        match &self.framed {
            Some(body) => Object::parse(body).map(Cow::Owned),
            None => Some(Cow::Borrowed(&self.outer)),
        }
    }

    /// A consumer that can't read frames dead-lettered this one, as if it were an envelope.
    fn misread(&self) -> bool {
        self.framed.is_some() && self.outer.has(BLOCK)
    }

    fn block<'e>(&'e self, envelope: Option<&Object<'e>>) -> Option<Object<'e>> {
        self.outer
            .get(BLOCK)
            .or_else(|| envelope?.get(BLOCK))?
            .object()
    }
}

fn job(envelope: &Object) -> Option<String> {
    envelope.text("job").or_else(|| envelope.text("urn"))
}

fn set_poison(letter: &mut DeadLetter, raw: Vec<u8>) {
    letter.poison = true;
    letter.reason.get_or_insert_with(|| "poison".into());
    if letter.payload == Payload::None {
        letter.payload = Payload::Bytes(raw.clone());
    }
    letter.raw = Some(raw);
}

fn read_block(letter: &mut DeadLetter, block: &Object, detail: Detail) {
    letter.reason = block.text("reason");
    letter.error = block.text("error");
    letter.exception = block.text("exception");
    letter.failed_at = block.get("failed_at").and_then(Value::integer);
    letter.source = block.text("original_queue");
    letter.attempts = block.get("attempts").and_then(Value::integer);
    if detail == Detail::Full {
        letter.metadata = block.to_pairs();
    }
}

fn read_envelope(letter: &mut DeadLetter, envelope: &Object) {
    let meta = envelope.get("meta").and_then(Value::object);
    letter.kind = job(envelope);
    letter.trace_id = envelope.text("trace_id");
    letter.message_id = meta.as_ref().and_then(|meta| meta.text("id"));
    letter.source = letter.source.take().or_else(|| meta?.text("queue"));
    letter.attempts = letter
        .attempts
        .or_else(|| envelope.get("attempts")?.integer());
    letter.payload = Payload::of(envelope.get("data").map(|data| data.0));
    if envelope.depth > limits::DEPTH {
        letter.problem = Some(payload::too_deep());
    }

    if letter.kind.is_none()
        && let Some(raw) = envelope.get("raw").and_then(Value::bytes)
    {
        let encoded = envelope
            .text("raw_encoding")
            .is_some_and(|encoding| encoding == "base64");
        let raw = if encoded {
            BASE64_STANDARD.decode(raw).ok()
        } else {
            Some(raw.into_owned())
        };
        match raw {
            Some(raw) => set_poison(letter, raw),
            None => {
                letter.problem =
                    Some("raw is not base64, so the original message can't be read".into())
            }
        }
    } else if letter.reason.as_deref() == Some("poison")
        && envelope.members.iter().any(|member| !member.is(BLOCK))
    {
        let mut original = Edit::of(envelope);
        original.remove(|member| member.is(BLOCK));
        set_poison(letter, original.apply());
    } else if letter.kind.is_none() {
        letter.problem =
            Some("the SDK destroyed the payload when it dead-lettered this message".into());
    }
}

impl Format for BabelQueue {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let Body::Element(bytes) = body else {
            return None;
        };
        let mut letter = DeadLetter::default();
        let Some(parts) = Parts::of(body) else {
            // The SDKs copy what they can't parse. Only the key says that one of them did.
            let theirs = context.forced.is_some() || context.key.as_bytes().ends_with(b".dlq");
            letter.flaw = Some("the element is not a JSON object");
            set_poison(&mut letter, bytes.clone());
            return theirs.then_some(letter);
        };
        let envelope = parts.envelope();
        let block = parts.block(envelope.as_deref());
        let is_envelope =
            |object: &Object| job(object).is_some() && object.has("data") && object.has("meta");
        let theirs =
            block.as_ref().is_some_and(|block| block.has("reason")) || is_envelope(&parts.outer);
        if !theirs && parts.framed.is_none() && context.forced.is_none() {
            return None;
        }
        if let Some(block) = &block {
            read_block(&mut letter, block, detail);
        }
        if detail == Detail::Full && parts.framed.is_some() {
            letter.headers = super::headers_in(&parts.outer);
        }
        match &envelope {
            Some(envelope) => read_envelope(&mut letter, envelope),
            None => set_poison(
                &mut letter,
                parts.framed.as_deref().unwrap_or(bytes).to_vec(),
            ),
        }
        Some(letter)
    }

    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        if dlq.exists
            && dlq.extent.kind == ContainerKind::List
            && let Some(notify) = super::laravel::keys::notify_list(reader, &dlq.key)?
        {
            let head = reader.ask(list::elements(&dlq.key, 0, 1))?.pop();
            let decode = |head| self.decode(&Body::Element(head), &dlq.context, Detail::Summary);
            if head.and_then(decode).is_some() {
                dlq.context.wake_list = Some(notify);
            }
        }
        Ok(())
    }
}

impl Moves for BabelQueue {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let Decoded {
            letter, context, ..
        } = dead;
        match (context.key.without_suffix(".dlq"), &letter.source) {
            (Some(queue), Some(source)) if !is_named(&queue, source) => Err(Skip::Ambiguous {
                by_key: queue,
                by_entry: source.clone(),
            }),
            (Some(queue), _) => Ok(Route::trusted(queue)),
            (None, Some(source)) => {
                // In the Laravel layout, the queue has the same prefix as its DLQ.
                let key = super::lossy(context.key.as_bytes());
                let prefix = match key.rfind(':') {
                    Some(colon) if context.wake_list.is_some() => &key[..=colon],
                    _ => "",
                };
                Ok(Route::untrusted(format!(
                    "{prefix}{}",
                    source.trim_start_matches(prefix)
                )))
            }
            (None, None) => Err(Skip::NoDestination),
        }
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let Decoded {
            body,
            letter,
            context,
        } = dead;
        if let Some(raw) = &letter.raw {
            return edits.verbatim(Body::Element(raw.clone()));
        }
        let parts = Parts::of(body).ok_or_else(unreadable)?;
        let envelope = parts.envelope().ok_or_else(unreadable)?;
        let mut edit = Edit::of(&envelope);
        edit.remove(|member| {
            edits.strips(&member.key) || (edits.metadata == Metadata::Remove && member.is(BLOCK))
        });
        edit.replace("attempts", b"0");
        if edits.rewrites() {
            edit.set(
                "data",
                &edits.rewrite(envelope.get("data").map_or(b"null", |data| data.0))?,
            );
        }

        let (mut warnings, mut doubt) = (Vec::new(), None);
        if edits.bypass && matches!(letter.reason.as_deref(), Some("unknown_urn" | "expired")) {
            warnings.push(Warning::Bypass("no handler ever ran for some entries (unknown_urn or expired), so the marker skips side effects that never fired"));
        }
        let element = if parts.misread() {
            if context.wake_list.is_some()
                || layout::has_default_prefix(&context.key, letter.source.as_deref())
            {
                let why = "it is a frame that its Laravel consumer could not read, and its headers can't travel in that layout";
                return Err(Skip::framework("frame", why, NextStep::None));
            }
            warnings.push(Warning::Framework("some entries came from a consumer that can't read frames, so their headers were dropped, any bypass marker included".into()));
            if let (Metadata::Keep, Some(block)) = (edits.metadata, parts.outer.get(BLOCK)) {
                edit.set(BLOCK, block.0);
            }
            edit.apply()
        } else {
            let of_frame = |name| parts.framed.as_ref().and(parts.outer.get(name));
            let old_headers = of_frame("headers");
            let headers = edits.json_headers(old_headers).ok_or_else(unreadable)?;
            let unchanged = old_headers.is_some_and(|old| old.0 == headers);
            let carries =
                Object::parse(&headers).is_some_and(|headers| !headers.members.is_empty());
            match of_frame("body") {
                Some(string) if carries || unchanged => {
                    let mut frame = Edit::of(&parts.outer);
                    frame.replace("body", &edit.apply_in_string(string.0));
                    frame.set("headers", &headers);
                    frame.apply()
                }
                None if carries => {
                    doubt = Some(Doubt::Framed);
                    warnings.push(Warning::Bypass("the marker puts messages in a frame, which BabelQueue for Python before 1.11 and the other SDKs before 1.1 can't read and may lose"));
                    json::object_of([
                        (FRAME, b"1".to_vec()),
                        ("headers", headers),
                        ("body", json::quote(edit.apply())),
                    ])
                }
                _ => edit.apply(),
            }
        };
        Ok(Replay {
            warnings,
            doubt,
            ..Body::Element(element).into()
        })
    }

    fn vet(&self, to: &Queue, letter: &DeadLetter, message: &Body) -> Result<Option<Doubt>, Skip> {
        if to.wake_list.is_some() && !letter.poison && is_framed(message) {
            let why = "it is in a frame, which is lost in the Laravel layout";
            return Err(Skip::framework("frame", why, NextStep::StripHeaders));
        }
        Ok(None)
    }
}
