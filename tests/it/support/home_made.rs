//! Home-made and Watermill dead letters.

use serde_json::{Map, Value, json};

use super::{Fields, fields, msgpack};

pub const QUEUE: &str = "orders";
pub const DLQ: &str = "orders:dlq";

/// A stream entry with a field for each member. Values that are not strings are written as JSON.
pub fn flat(record: &Value) -> Fields {
    let value = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let members = record.as_object().unwrap().iter();
    members
        .map(|(name, member)| (name.clone().into_bytes(), value(member).into_bytes()))
        .collect()
}

/// A home-made dead letter for order `n`.
pub fn failed(n: usize, error: &str) -> Value {
    json!({"payload": {"n": n}, "dlq_error": error, "original_id": format!("1700000000000-{n}")})
}

/// Orders `0..count`, all dead of one cause.
pub fn timeouts(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|n| failed(n, "timeout"))
}

/// What a plain re-drive makes of [`failed`].
pub fn revived(n: usize) -> Value {
    json!({"payload": {"n": n}})
}

pub fn watermill(uuid: &str, metadata: &[(&str, &str)], payload: &[u8]) -> Fields {
    let map: Map<_, _> = metadata
        .iter()
        .map(|(name, value)| ((*name).to_owned(), json!(value)))
        .collect();
    fields(&[
        ("_watermill_message_uuid", uuid.as_bytes()),
        ("metadata", &msgpack(&Value::Object(map))),
        ("payload", payload),
    ])
}

/// The metadata that Watermill's poison middleware adds.
pub fn poisoned<'a>(topic: &'a str, handler: &'a str, error: &'a str) -> Vec<(&'a str, &'a str)> {
    vec![
        ("reason_poisoned", error),
        ("topic_poisoned", topic),
        ("handler_poisoned", handler),
        ("subscriber_poisoned", "redisstream.Subscriber"),
    ]
}
