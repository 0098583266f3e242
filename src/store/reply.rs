//! Takes raw replies apart. The crate's typed stream replies lose field order, duplicates and
//! several counters, and fail a whole page on one name that is not UTF-8.

use redis::Value;

use crate::model::{Name, StreamId};

pub(super) fn array(value: Value) -> Option<Vec<Value>> {
    match value {
        Value::Array(items) => Some(items),
        _ => None,
    }
}

/// Converts every item of an array.
pub(super) fn each<T>(value: Value, convert: impl FnMut(Value) -> Option<T>) -> Option<Vec<T>> {
    array(value)?.into_iter().map(convert).collect()
}

/// The first `N` items of an array. Later servers may add more.
pub(super) fn tuple<const N: usize>(value: Value) -> Option<[Value; N]> {
    let mut items = array(value)?;
    items.truncate(N);
    items.try_into().ok()
}

pub(super) fn bytes(value: Value) -> Option<Vec<u8>> {
    match value {
        Value::BulkString(bytes) => Some(bytes),
        Value::SimpleString(text) => Some(text.into_bytes()),
        _ => None,
    }
}

pub(super) fn strings(value: Value) -> Option<Vec<Vec<u8>>> {
    each(value, bytes)
}

pub(super) fn is_positive(value: Value) -> Option<bool> {
    Some(count(value)? > 0)
}

/// One step of a scan: the cursor from which it goes on, unless it has ended, and what it found.
pub(super) fn step(value: Value) -> Option<(Option<String>, Vec<Vec<u8>>)> {
    let [cursor, found] = tuple(value)?;
    Some((
        Some(text(cursor)?).filter(|next| next != "0"),
        strings(found)?,
    ))
}

pub(super) fn text(value: Value) -> Option<String> {
    String::from_utf8(bytes(value)?).ok()
}

pub(super) fn name(value: Value) -> Option<Name> {
    bytes(value).map(Name::from)
}

pub(super) fn id(value: Value) -> Option<StreamId> {
    StreamId::parse(&bytes(value)?)
}

/// An integer reply, or a string of digits.
pub(super) fn integer(value: Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(number),
        other => text(other)?.parse().ok(),
    }
}

pub(super) fn count(value: Value) -> Option<u64> {
    integer(value)?.try_into().ok()
}

/// A flat array of names and values, as `XINFO`, `HELLO` and `HGETALL` give.
pub(super) struct Record(Vec<Value>);

impl From<Value> for Record {
    fn from(value: Value) -> Self {
        Self(array(value).unwrap_or_default())
    }
}

impl Record {
    fn position(&self, key: &str) -> Option<usize> {
        let named =
            |pair: &[Value]| matches!(&pair[0], Value::BulkString(name) if name == key.as_bytes());
        self.0
            .chunks_exact(2)
            .position(named)
            .map(|pair| 2 * pair + 1)
    }

    pub(super) fn bytes(&self, key: &str) -> Option<&[u8]> {
        match &self.0[self.position(key)?] {
            Value::BulkString(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The value, or nil if the server does not report it.
    pub(super) fn take(&mut self, key: &str) -> Value {
        self.position(key)
            .map(|at| std::mem::take(&mut self.0[at]))
            .unwrap_or_default()
    }
}

/// A size in bytes. A missing key has none.
pub(super) fn size(value: Value) -> usize {
    count(value).map_or(0, |bytes| bytes.try_into().unwrap_or(usize::MAX))
}
