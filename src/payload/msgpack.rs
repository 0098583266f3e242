//! MessagePack to JSON. Containers are walked rather than built, since a tree of small values
//! takes many times the memory of its bytes.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmp::Marker;
use rmpv::ValueRef;

use crate::{json, limits};

enum Failure {
    NotMessagePack,
    TooDeep,
    TooLarge,
}

/// The document, if `bytes` are exactly one map or array. Nearly any short run of bytes is some
/// MessagePack scalar, so those are not taken for MessagePack.
pub(super) fn to_json(mut bytes: &[u8]) -> Result<Option<Vec<u8>>, String> {
    if container(&mut { bytes }).is_none() {
        return Ok(None);
    }
    let mut out = Vec::new();
    match convert(&mut bytes, 0, &mut out) {
        Ok(()) => Ok(bytes.is_empty().then_some(out)),
        Err(Failure::NotMessagePack) => Ok(None),
        Err(Failure::TooDeep) => Err(super::too_deep()),
        Err(Failure::TooLarge) => Err(super::compression::too_large()),
    }
}

/// Reads the head of a map or array: whether it is a map, and its length.
fn container(input: &mut &[u8]) -> Option<(bool, u32)> {
    match Marker::from_u8(*input.first()?) {
        Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
            Some((true, rmp::decode::read_map_len(input).ok()?))
        }
        Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
            Some((false, rmp::decode::read_array_len(input).ok()?))
        }
        _ => None,
    }
}

/// Reads one value that is not a container.
pub(crate) fn scalar<'a>(input: &mut &'a [u8]) -> Option<ValueRef<'a>> {
    if container(&mut { *input }).is_some() {
        return None;
    }
    rmpv::decode::read_value_ref(input).ok()
}

fn scalar_json(input: &mut &[u8]) -> Result<Vec<u8>, Failure> {
    let number = |value: f64, spelled: String| match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => spelled.into_bytes(),
    };
    Ok(match scalar(input).ok_or(Failure::NotMessagePack)? {
        ValueRef::Boolean(value) => value.to_string().into(),
        ValueRef::Integer(value) => value.to_string().into(),
        ValueRef::F32(value) => number(value.into(), format!("{value:?}")),
        ValueRef::F64(value) => number(value, format!("{value:?}")),
        ValueRef::String(text) => json::quote(text.as_bytes()),
        ValueRef::Binary(bytes) | ValueRef::Ext(_, bytes) => {
            json::quote(BASE64_STANDARD.encode(bytes))
        }
        ValueRef::Nil | ValueRef::Array(_) | ValueRef::Map(_) => "null".into(),
    })
}

fn convert(input: &mut &[u8], depth: usize, out: &mut Vec<u8>) -> Result<(), Failure> {
    if out.len() > limits::DECOMPRESSED_BYTES {
        return Err(Failure::TooLarge);
    }
    let Some((is_map, length)) = container(input) else {
        out.extend(scalar_json(input)?);
        return Ok(());
    };
    if depth == limits::DEPTH {
        return Err(Failure::TooDeep);
    }
    out.push(if is_map { b'{' } else { b'[' });
    for at in 0..length {
        if at > 0 {
            out.push(b',');
        }
        if is_map {
            out.extend(json::quote(json::Value(&scalar_json(input)?).content()));
            out.push(b':');
        }
        convert(input, depth + 1, out)?;
    }
    out.push(if is_map { b'}' } else { b']' });
    Ok(())
}
