//! The layers of a Symfony message, taken apart and put back.
//!
//! php-redis may wrap it as `s:LENGTH:"…";`. Inside is JSON with a `body` and `headers`. The PHP
//! serializer puts the whole envelope in the body, with slashes added, and in base64 unless that is
//! UTF-8. The JSON serializer puts the message in the body, and its stamps in the headers.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::framework::{Edits, jobs, lossy, unreadable};
use crate::json::{self, Edit, Object, Value};
use crate::model::Skip;
use crate::payload::php::Document;

const STAMP_HEADER: &str = "X-Message-Stamp-";
pub(super) const STAMPS: &str = r"Symfony\Component\Messenger\Stamp\";
/// Left in, the first of these would keep a message that fails again out of the failure transport.
const FAILURE_STAMPS: [&str; 5] = [
    "SentToFailureTransportStamp",
    "RedeliveryStamp",
    "DelayStamp",
    "ErrorDetailsStamp",
    "TransportMessageIdStamp",
];

/// What a message says, under either serializer.
pub(super) struct Contents {
    pub class: Option<String>,
    /// JSON, unless the application's serializer wrote something else. It is `None` past the limits.
    pub payload: Option<Vec<u8>>,
    /// A JSON object with a list of stamps for each class.
    pub stamps: Vec<u8>,
}

/// The layers that a transport puts around its messages.
pub(super) struct Encoding {
    pub is_json: bool,
    pub is_wrapped: bool,
}

impl Encoding {
    pub(super) fn of(stored: &[u8]) -> Option<Self> {
        let message = Object::parse(unwrapped(stored).unwrap_or(stored))?;
        let headers = message.get("headers")?.object();
        Some(Self {
            is_json: headers.is_some_and(|headers| headers.has("type")),
            is_wrapped: unwrapped(stored).is_some(),
        })
    }

    pub(super) fn serializer(&self) -> &'static str {
        if self.is_json {
            "the JSON serializer"
        } else {
            "the PHP serializer"
        }
    }
}

/// The JSON inside php-redis's wrapper, if there is such a wrapper.
fn unwrapped(stored: &[u8]) -> Option<&[u8]> {
    let rest = stored.strip_prefix(b"s:")?;
    rest[memchr::memchr(b':', rest)?..]
        .strip_prefix(b":\"")?
        .strip_suffix(b"\";")
}

fn strip_slashes(text: &[u8]) -> Vec<u8> {
    let (mut bytes, mut plain) = (text.iter().copied(), Vec::with_capacity(text.len()));
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => plain.extend(bytes.next().map(|next| if next == b'0' { 0 } else { next })),
            _ => plain.push(byte),
        }
    }
    plain
}

fn add_slashes(plain: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(plain.len());
    for &byte in plain {
        match byte {
            0 => text.extend(b"\\0"),
            b'\\' | b'"' | b'\'' => text.extend([b'\\', byte]),
            _ => text.push(byte),
        }
    }
    text
}

/// The serialised envelope in a body of the PHP serializer.
fn envelope(body: &[u8]) -> Option<Vec<u8>> {
    Some(if body.ends_with(b"}") {
        strip_slashes(body)
    } else {
        strip_slashes(&BASE64_STANDARD.decode(body).ok()?)
    })
}

fn is_failure_stamp(class: &[u8]) -> bool {
    class
        .strip_prefix(STAMPS.as_bytes())
        .is_some_and(|name| FAILURE_STAMPS.iter().any(|stamp| stamp.as_bytes() == name))
}

/// A string as PHP's `json_encode` spells it, so that a message comes back as it was first sent.
fn php_quote(text: &[u8]) -> Vec<u8> {
    let mut quoted = String::new();
    for c in lossy(&json::quote(text)).chars() {
        match c {
            '/' => quoted.push_str("\\/"),
            _ if c.is_ascii() => quoted.push(c),
            _ => quoted.extend(
                c.encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            ),
        }
    }
    quoted.into()
}

pub(super) fn contents(stored: &[u8]) -> Option<Contents> {
    let message = Object::parse(unwrapped(stored).unwrap_or(stored))?;
    let body = message.get("body")?.bytes()?;
    let headers = message.get("headers")?.object();
    if let Some(headers) = headers.filter(|headers| headers.has("type")) {
        let mut stamps = Vec::new();
        for header in &headers.members {
            if let (Some(class), Some(list)) = (
                header.key.strip_prefix(STAMP_HEADER.as_bytes()),
                header.value.bytes(),
            ) {
                json::shape(&list)?;
                stamps.push((class, list));
            }
        }
        return Some(Contents {
            class: headers.text("type"),
            payload: Some(body.into_owned()),
            stamps: json::object_of(stamps),
        });
    }
    let envelope = envelope(&body)?;
    let document = Document::parse(&envelope)?;
    let stamps = document.member(Document::ROOT, "stamps")?;
    let inner = document.member(Document::ROOT, "message")?;
    Some(Contents {
        class: document.class(inner).map(lossy),
        payload: document.to_json(inner),
        stamps: document.to_json(stamps)?,
    })
}

/// The message without its failure stamps, in the same layers.
pub(super) fn renewed(stored: &[u8], edits: &Edits) -> Result<Vec<u8>, Skip> {
    let message = Object::parse(unwrapped(stored).unwrap_or(stored)).ok_or_else(unreadable)?;
    let body = message
        .get("body")
        .and_then(Value::bytes)
        .ok_or_else(unreadable)?;
    let headers = message.get("headers").and_then(Value::object);
    if headers
        .as_ref()
        .is_some_and(|headers| headers.has("Body-Sign"))
    {
        return Err(jobs::held_back(
            "signed",
            "it is signed, and removing its failure stamps could void the signature; retry it through Symfony",
        ));
    }
    let mut edit = Edit::of(&message);
    if let Some(headers) = headers.filter(|headers| headers.has("type")) {
        let mut fresh = Edit::of(&headers);
        fresh.remove(|header| {
            header
                .key
                .strip_prefix(STAMP_HEADER.as_bytes())
                .is_some_and(is_failure_stamp)
        });
        edit.replace("headers", &fresh.apply());
        if edits.transform.is_some() {
            json::shape(&body).ok_or_else(|| jobs::not_json("this message's body"))?;
            edit.replace("body", &php_quote(&edits.transformed(body.into_owned())?));
        }
    } else if edits.transform.is_some() {
        return Err(jobs::not_json("a message of the PHP serializer"));
    } else {
        edit.replace("body", &php_quote(&renewed_envelope(&body)?));
    }
    let json = edit.apply();
    Ok(match unwrapped(stored) {
        Some(_) => [format!("s:{}:\"", json.len()).as_bytes(), &json, b"\";"].concat(),
        None => json,
    })
}

fn renewed_envelope(body: &[u8]) -> Result<Vec<u8>, Skip> {
    let envelope = envelope(body).ok_or_else(unreadable)?;
    let document = Document::parse(&envelope).ok_or_else(unreadable)?;
    let fresh = document
        .member(Document::ROOT, "stamps")
        .and_then(|stamps| document.without(stamps, is_failure_stamp));
    let why = "its failure stamps can't be cut out safely, because of the references or custom objects in it; retry it through Symfony";
    let slashed = add_slashes(&fresh.ok_or_else(|| jobs::held_back("not-editable", why))?);
    Ok(if str::from_utf8(&slashed).is_ok() {
        slashed
    } else {
        BASE64_STANDARD.encode(slashed).into()
    })
}
