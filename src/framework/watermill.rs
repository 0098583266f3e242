//! Watermill, on streams. Its poison middleware adds four keys to a MessagePack map of metadata.
//! These are ordinary failures, not poison in redlq's sense.

use rmp::encode::{self, ByteBuf};
use rmpv::ValueRef;

use super::edits::with_field;
use super::{
    BYPASS, Context, Decoded, Detail, Edits, Format, Framework, Metadata, Moves, Replay, Route,
    non_empty, queue_of, text_pair, unreadable,
};
use crate::model::{Body, DeadLetter, Payload, Skip};
use crate::payload::msgpack;

const UUID: &str = "_watermill_message_uuid";
const POISON_KEYS: [&str; 4] = [
    "reason_poisoned",
    "topic_poisoned",
    "handler_poisoned",
    "subscriber_poisoned",
];

pub(super) static WATERMILL: Framework = Framework {
    moves: &Watermill,
    ..Framework::named("watermill", "Watermill", &Watermill)
};

struct Watermill;

struct Pair<'a> {
    key: &'a [u8],
    value: &'a [u8],
    /// Both, as they were encoded.
    encoded: &'a [u8],
}

impl Pair<'_> {
    fn is_poison_key(&self) -> bool {
        POISON_KEYS.iter().any(|key| key.as_bytes() == self.key)
    }
}

fn metadata(body: &Body) -> Option<Vec<Pair<'_>>> {
    let mut input = body.field("metadata").unwrap_or_default();
    if matches!(input, [] | [0xc0]) {
        return Some(Vec::new());
    }
    let count = rmp::decode::read_map_len(&mut input)
        .ok()
        .filter(|&count| count <= u32::from(u16::MAX))?;
    let mut pairs = Vec::new();
    for _ in 0..count {
        let start = input;
        let (key, value) = (string(&mut input)?, string(&mut input)?);
        pairs.push(Pair {
            key,
            value,
            encoded: &start[..start.len() - input.len()],
        });
    }
    input.is_empty().then_some(pairs)
}

fn string<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let start = *input;
    let length = match msgpack::scalar(input)? {
        ValueRef::String(text) => text.as_bytes().len(),
        ValueRef::Binary(bytes) => bytes.len(),
        _ => return None,
    };
    let end = start.len() - input.len();
    start.get(end - length..end)
}

impl Format for Watermill {
    fn decode(&self, body: &Body, _: &Context, detail: Detail) -> Option<DeadLetter> {
        let mut letter = DeadLetter {
            message_id: non_empty(body.field(UUID)?),
            payload: Payload::of(body.field("payload")),
            ..DeadLetter::default()
        };
        let Some(pairs) = metadata(body) else {
            return Some(DeadLetter {
                problem: Some("its metadata is not a MessagePack map of strings".into()),
                ..letter
            });
        };
        let text =
            |key: &str| non_empty(pairs.iter().rfind(|pair| pair.key == key.as_bytes())?.value);
        letter.error = text("reason_poisoned");
        letter.source = text("topic_poisoned");
        letter.handler = text("handler_poisoned");
        letter.trace_id = text("correlation_id");
        if detail == Detail::Full {
            for pair in &pairs {
                let list = if pair.is_poison_key() {
                    &mut letter.metadata
                } else {
                    &mut letter.headers
                };
                list.push(text_pair(pair.key, pair.value));
            }
        }
        Some(letter)
    }
}

impl Moves for Watermill {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let by_key = || queue_of(&dead.context.key).map(Route::trusted);
        dead.letter
            .source
            .as_deref()
            .map(Route::untrusted)
            .or_else(by_key)
            .ok_or(Skip::NoDestination)
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let Decoded { body, .. } = dead;
        let mut pairs = metadata(body).ok_or_else(unreadable)?;
        let before = pairs.len();
        pairs.retain(|pair| {
            !edits.strips(pair.key) && (edits.metadata != Metadata::Remove || !pair.is_poison_key())
        });
        let marks = edits.bypass
            && !pairs
                .iter()
                .any(|pair| pair.key == BYPASS.as_bytes() && !pair.value.is_empty());

        let mut fields = body.fields().to_vec();
        if marks || pairs.len() != before {
            pairs.retain(|pair| !marks || pair.key != BYPASS.as_bytes());
            // Writing to memory can't fail.
            let mut map = ByteBuf::new();
            let _ = encode::write_map_len(&mut map, pairs.len() as u32 + u32::from(marks));
            map.as_mut_vec()
                .extend(pairs.iter().flat_map(|pair| pair.encoded));
            if marks {
                let _ = encode::write_str(&mut map, BYPASS)
                    .and_then(|()| encode::write_str(&mut map, "1"));
            }
            match body.field("metadata") {
                Some(_) => fields = with_field(&fields, "metadata", map.into_vec()),
                None => fields.push(("metadata".into(), map.into_vec())),
            }
        }
        if edits.rewrites() {
            let payload = Edits::on_stored(body.field("payload").unwrap_or_default(), |payload| {
                edits.rewrite(&payload)
            })?;
            fields = with_field(&fields, "payload", payload);
        }
        Ok(Replay {
            warnings: edits.bypass_unread(),
            ..Body::Fields(fields).into()
        })
    }
}
