//! A dead letter as JSON: what triage prints, and what the user's jq programs run on.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::CauseId;
use crate::model::{DeadLetter, Entry, Name, State};
use crate::{json, limits, payload, time};

/// Strict JSON, to be embedded as it is so that numbers keep their spelling.
fn embedded(strict: String) -> Option<Box<RawValue>> {
    RawValue::from_string(strict).ok()
}

fn object(pairs: &[(String, Vec<u8>)]) -> Option<Box<RawValue>> {
    let shallow =
        |value: &[u8]| json::shape(value).is_some_and(|shape| shape.depth <= limits::DEPTH);
    let members = pairs
        .iter()
        .map(|(name, value)| (name, if shallow(value) { &value[..] } else { b"null" }));
    embedded(json::strict(&json::object_of(members)))
}

fn base64<S: Serializer>(bytes: &Option<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    bytes
        .as_ref()
        .map(|bytes| BASE64_STANDARD.encode(bytes))
        .serialize(serializer)
}

#[derive(Serialize)]
pub(crate) struct Document<'a> {
    pub dlq: &'a Name,
    pub id: String,
    pub format: &'static str,
    pub cause: CauseId,
    pub reason: Option<&'a str>,
    pub error: Option<&'a str>,
    pub exception: Option<&'a str>,
    pub stack: Option<&'a str>,
    pub source: Option<&'a str>,
    pub handler: Option<&'a str>,
    #[serde(rename = "type")]
    pub kind: Option<&'a str>,
    pub message_id: Option<&'a str>,
    pub trace_id: Option<&'a str>,
    pub attempts: Option<i64>,
    pub failed_at: Option<String>,
    pub poison: bool,
    pub headers: Option<Box<RawValue>>,
    pub metadata: Option<Box<RawValue>>,
    pub payload: Option<Box<RawValue>>,
    /// The original bytes of a poison message, or a binary payload.
    #[serde(rename = "raw_b64", serialize_with = "base64")]
    pub raw: Option<Vec<u8>>,
    pub problem: Option<String>,
    pub queue: Option<&'a str>,
    pub state: Option<&'static str>,
    pub enqueued_at: Option<String>,
    pub due_at: Option<String>,
}

impl<'a> Document<'a> {
    pub(crate) const KEYS: [&'static str; 25] = [
        "dlq",
        "id",
        "format",
        "cause",
        "reason",
        "error",
        "exception",
        "stack",
        "source",
        "handler",
        "type",
        "message_id",
        "trace_id",
        "attempts",
        "failed_at",
        "poison",
        "headers",
        "metadata",
        "payload",
        "raw_b64",
        "problem",
        "queue",
        "state",
        "enqueued_at",
        "due_at",
    ];

    pub(crate) fn new(
        dlq: &'a Name,
        entry: &Entry,
        letter: &'a DeadLetter,
        cause: CauseId,
    ) -> Self {
        let view = payload::view(&letter.payload);
        Self {
            dlq,
            id: entry.id(),
            format: letter.format,
            cause,
            reason: letter.reason.as_deref(),
            error: letter.error.as_deref(),
            exception: letter.exception.as_deref(),
            stack: letter.stack.as_deref(),
            source: letter.source.as_deref(),
            handler: letter.handler.as_deref(),
            kind: letter.kind.as_deref(),
            message_id: letter.message_id.as_deref(),
            trace_id: letter.trace_id.as_deref(),
            attempts: letter.attempts,
            failed_at: letter.failed_at.map(time::rfc3339),
            poison: letter.poison,
            queue: letter.queue(),
            state: letter.state.map(State::as_str),
            enqueued_at: letter.enqueued_at.map(time::rfc3339),
            due_at: letter.due_at.map(time::rfc3339),
            headers: object(&letter.headers),
            metadata: object(&letter.metadata),
            payload: view.json.and_then(embedded),
            raw: letter.raw.clone().or(view.binary),
            problem: letter
                .problem
                .clone()
                .or(view.problem)
                .or(letter.flaw.map(str::to_owned)),
        }
    }

    /// Whether a letter must be decoded in full for a program that reads these keys, or any.
    pub(crate) fn needs_full_detail(keys: Option<&[String]>) -> bool {
        let is_costly = |key: &String| ["headers", "metadata", "stack"].contains(&key.as_str());
        keys.is_none_or(|keys| keys.iter().any(is_costly))
    }

    /// The document as JSON, with at least these keys, or with all. Most programs read one or two,
    /// and then the cause is not worked out.
    pub(crate) fn json_of(
        dlq: &Name,
        entry: &Entry,
        letter: &DeadLetter,
        cause: impl FnOnce() -> CauseId,
        keys: Option<&[String]>,
    ) -> Vec<u8> {
        let plain = |key: &String| match key.as_str() {
            "payload" => Some(
                payload::view(&letter.payload)
                    .json
                    .unwrap_or_else(|| "null".into())
                    .into_bytes(),
            ),
            "attempts" => serde_json::to_vec(&letter.attempts).ok(),
            "error" => serde_json::to_vec(&letter.error).ok(),
            "type" => serde_json::to_vec(&letter.kind).ok(),
            _ => None,
        };
        let whole = || serde_json::to_vec(&Document::new(dlq, entry, letter, cause()));
        let mut members: Vec<(&String, Vec<u8>)> = Vec::new();
        for key in keys.unwrap_or_default() {
            if members.iter().all(|(known, _)| *known != key) {
                match plain(key) {
                    Some(value) => members.push((key, value)),
                    None => return whole().unwrap_or_default(),
                }
            }
        }
        match keys {
            Some(_) => json::object_of(members),
            None => whole().unwrap_or_default(),
        }
    }
}
