//! Turns stored payloads into JSON for showing and filtering. Nothing in a payload is ever executed.

mod compression;
mod graph;
pub(crate) mod msgpack;
pub(crate) mod php;
pub(crate) mod pickle;
pub(crate) mod protobuf;
#[cfg(test)]
mod tests;

pub(crate) use compression::{deflate, inflate, is_compressed};

use std::borrow::Cow;

use crate::model::{Field, Payload};
use crate::{json, limits};

/// A payload as triage shows it.
#[derive(Debug, Default)]
pub(crate) struct View {
    /// Strict JSON: the document, or a string for plain text.
    pub json: Option<String>,
    /// The stored bytes, where `json` can't stand in for them.
    pub binary: Option<Vec<u8>>,
    /// The limit that the payload is past.
    pub problem: Option<String>,
}

pub(crate) fn too_deep() -> String {
    format!("nested deeper than the limit of {} levels", limits::DEPTH)
}

pub(crate) fn view(payload: &Payload) -> View {
    match payload {
        Payload::None => View::default(),
        Payload::Bytes(bytes) => view_bytes(bytes),
        Payload::Fields(fields) => view_fields(fields),
    }
}

fn view_bytes(stored: &[u8]) -> View {
    let decoded = compression::expand(stored).and_then(|bytes| to_json(&bytes));
    View {
        problem: decoded.as_ref().err().cloned(),
        json: decoded.ok().flatten(),
        binary: (!is_text(stored)).then(|| stored.to_vec()),
    }
}

/// Values stay strings, as Redis holds them, unless they are binary and can be decoded.
fn view_fields(fields: &[Field]) -> View {
    let mut whole = View::default();
    let mut room = limits::DECOMPRESSED_BYTES;
    let members = fields.iter().map(|(name, value)| {
        if is_text(value) {
            return (name, json::quote(value));
        }
        let part = if whole.problem.is_none() {
            view_bytes(value)
        } else {
            View::default()
        };
        whole.binary.get_or_insert_with(|| value.clone());
        whole.problem = whole.problem.take().or(part.problem);
        let decoded = part.json.unwrap_or_else(|| "null".into());
        match room.checked_sub(decoded.len()) {
            Some(left) => room = left,
            None => whole.problem = Some(compression::too_large()),
        }
        (name, decoded.into_bytes())
    });
    let object = json::object_of(members);
    View {
        json: Some(json::strict(&object)),
        ..whole
    }
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && str::from_utf8(bytes).is_ok()
}

fn to_json(bytes: &[u8]) -> Result<Option<String>, String> {
    let document = match json::shape(bytes) {
        Some(shape) if shape.depth > limits::DEPTH => return Err(too_deep()),
        Some(_) => Some(Cow::Borrowed(bytes)),
        None if is_text(bytes) => Some(json::quote(bytes).into()),
        None => msgpack::to_json(bytes)?.map(Cow::Owned),
    };
    Ok(document.map(|document| json::strict(&document)))
}
