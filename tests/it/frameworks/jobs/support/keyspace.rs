//! Every key of a server as a flat table, so that a difference names the field that it is in.

use std::collections::{BTreeMap, BTreeSet};

use chrono::DateTime;
use serde_json::value::RawValue;

use super::now_ms;
use crate::support::{Client, PATIENCE, text, words};

/// The part that holds when a key expires, in epoch milliseconds.
pub const EXPIRY: &str = "(expiry)";
/// The part that holds a stream entry's id, as in `0.(id)`.
pub const ID: &str = "(id)";

/// An expected value that anything matches, even a part that is missing.
pub const ANY: &str = "(anything)";
// These expected values match a time between the readings of the two keyspaces.
pub const NOW_SECONDS: &str = "(now, in seconds)";
pub const NOW_MS: &str = "(now, in milliseconds)";
pub const NOW_NS: &str = "(now, in nanoseconds)";
pub const NOW_TEXT: &str = "(now, in RFC 3339)";

/// Values by key and part. A part is a hash's field, a set's member or a list's index; in a stream
/// it is `INDEX.FIELD`.
#[derive(Clone)]
pub struct Keyspace {
    cells: BTreeMap<(String, String), String>,
    read_at_ms: i64,
}

impl Keyspace {
    pub fn read(client: &Client) -> Self {
        let mut keyspace = Self {
            cells: BTreeMap::new(),
            read_at_ms: now_ms(),
        };
        for key in client.keys() {
            for (part, value) in parts(client, &key) {
                keyspace.set(&key, &part, &value);
            }
            let left: i64 = client.send(words("PTTL").arg(&key));
            if left >= 0 {
                keyspace.set(&key, EXPIRY, now_ms() + left);
            }
        }
        keyspace
    }

    pub fn get(&self, key: &str, part: &str) -> Option<&str> {
        self.cells
            .get(&(key.to_owned(), part.to_owned()))
            .map(String::as_str)
    }

    pub fn set(&mut self, key: &str, part: &str, value: impl ToString) {
        self.cells
            .insert((key.to_owned(), part.to_owned()), value.to_string());
    }

    /// Drops the parts of `key` that are named in `parts`, and all that is nested in them.
    pub fn remove(&mut self, key: &str, parts: &str) {
        for part in parts.split_whitespace() {
            let nested = format!("{part}.");
            self.cells
                .retain(|at, _| at.0 != key || (at.1 != part && !at.1.starts_with(&nested)));
        }
    }

    pub fn remove_key(&mut self, key: &str) {
        self.cells.retain(|at, _| at.0 != key);
    }

    pub fn only_keys_with(mut self, text: &str) -> Self {
        self.cells.retain(|at, _| at.0.contains(text));
        self
    }

    /// Without the parts that are named in `names`, in any key and at any depth.
    pub fn without(mut self, names: &str) -> Self {
        for name in names.split_whitespace() {
            self.cells
                .retain(|at, _| at.1.split('.').all(|step| step != name));
        }
        self
    }

    /// Without what a purge and a restore may change: BullMQ's events, and the ids in `dlq`.
    pub fn restorable(mut self, dlq: &str) -> Self {
        self.cells
            .retain(|at, _| !at.0.ends_with(":events") && (at.0 != dlq || !at.1.ends_with(ID)));
        self
    }

    /// With every JSON value taken apart into parts such as `0.args.0`, each spelt as it was.
    pub fn unfolded(mut self) -> Self {
        for ((key, part), value) in std::mem::take(&mut self.cells) {
            self.set_unfolded(&key, &part, &value);
        }
        self
    }

    pub fn set_unfolded(&mut self, key: &str, part: &str, value: &str) {
        let mut members: BTreeMap<String, &RawValue> =
            serde_json::from_str(value).unwrap_or_default();
        let elements: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
        for (index, element) in elements.into_iter().enumerate() {
            members.insert(index.to_string(), element);
        }
        if members.is_empty() {
            self.set(key, part, value);
        }
        for (name, member) in members {
            self.set_unfolded(key, &format!("{part}.{name}"), member.get());
        }
    }

    /// Asserts that the server still holds this. Dumps can't show that, because merely reading a
    /// large hash can change the order in which `DUMP` gives its fields.
    #[track_caller]
    pub fn assert_unchanged(&self, client: &Client, context: &str) {
        Self::read(client).assert_is(self, context);
    }

    /// Asserts that it equals `expected`, which must have been read earlier.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, context: &str) {
        let places: BTreeSet<_> = self.cells.keys().chain(expected.cells.keys()).collect();
        let mut differences = String::new();
        for (key, part) in places {
            let (found, wanted) = (self.get(key, part), expected.get(key, part));
            let alike = match (found, wanted) {
                (_, Some(ANY)) => true,
                (Some(found), Some(wanted)) if part == EXPIRY => expire_together(found, wanted),
                (Some(found), Some(wanted)) => match instant_ms(found, wanted) {
                    // A time may have been cut to whole seconds.
                    Some(at) => (expected.read_at_ms - 1000..=self.read_at_ms).contains(&at),
                    None => found == wanted,
                },
                _ => false,
            };
            if !alike {
                let [found, wanted] = [found, wanted].map(|value| value.unwrap_or("(nothing)"));
                differences +=
                    &format!("\n  {key} {part:.200}: expected {wanted:.300}, found {found:.300}");
            }
        }
        assert!(differences.is_empty(), "{context}:{differences}");
    }
}

/// Redis 6.2 tells only the time that is left, so two readings of one expiry differ a little.
fn expire_together(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|at| at.parse::<i64>().unwrap());
    u128::from(one.abs_diff(other)) < PATIENCE.as_millis()
}

fn instant_ms(value: &str, form: &str) -> Option<i64> {
    match form {
        NOW_SECONDS => Some((value.parse::<f64>().ok()? * 1000.0) as i64),
        NOW_MS => value.parse().ok(),
        NOW_NS => Some(value.parse::<i64>().ok()? / 1_000_000),
        NOW_TEXT => Some(DateTime::parse_from_rfc3339(value).ok()?.timestamp_millis()),
        _ => None,
    }
}

/// Text as it is, and other bytes escaped, so that no difference is lost.
pub fn printable(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| format!("bytes {}", bytes.escape_ascii()))
}

fn parts(client: &Client, key: &str) -> Vec<(String, String)> {
    let read = |command: &str, rest: &[&str]| -> Vec<String> {
        let replies: Vec<Vec<u8>> = client.send(words(command).arg(key).arg(rest));
        replies.iter().map(|reply| printable(reply)).collect()
    };
    let pairs = |flat: Vec<String>| {
        flat.chunks(2)
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect()
    };
    match client.send::<String>(words("TYPE").arg(key)).as_str() {
        "string" => vec![("(value)".into(), read("MGET", &[]).remove(0))],
        "hash" => pairs(read("HGETALL", &[])),
        "zset" => pairs(read("ZRANGE", &["0", "-1", "WITHSCORES"])),
        "set" => read("SMEMBERS", &[])
            .into_iter()
            .map(|member| (member, "member".into()))
            .collect(),
        "list" => (0..)
            .map(|index: usize| index.to_string())
            .zip(read("LRANGE", &["0", "-1"]))
            .collect(),
        _ => {
            let mut parts = Vec::new();
            for (index, entry) in client.stream(key).into_iter().enumerate() {
                parts.push((format!("{index}.{ID}"), entry.id));
                for (name, value) in entry.fields {
                    parts.push((format!("{index}.{}", text(&name)), printable(&value)));
                }
            }
            parts
        }
    }
}
