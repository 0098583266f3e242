//! The inside of JSON strings. A lone surrogate is carried as its three-byte form (WTF-8).

use std::borrow::Cow;

fn hex4(text: &[u8]) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(text.get(..4)?).ok()?, 16).ok()
}

/// Appends what the escape at the start of `text` stands for, and returns the escape's length.
fn push_escape(text: &[u8], out: &mut Vec<u8>) -> usize {
    let Some(unit) = text.strip_prefix(b"\\u").and_then(hex4) else {
        out.extend(text.get(1).map(|&letter| match letter {
            b'b' => 8,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            other => other,
        }));
        return text.len().min(2);
    };
    let next = text[6..].strip_prefix(b"\\u").and_then(hex4);
    let (code, length) = match (unit, next) {
        (0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
            (0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00), 12)
        }
        _ => (unit, 6),
    };
    match char::from_u32(code) {
        Some(c) => out.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
        None => out.extend([
            0xed,
            0x80 | (code >> 6 & 0x3f) as u8,
            0x80 | (code & 0x3f) as u8,
        ]),
    }
    length
}

/// The bytes that the text between a string's quotes stands for.
pub(super) fn unescape(inside: &[u8]) -> Cow<'_, [u8]> {
    if !inside.contains(&b'\\') {
        return Cow::Borrowed(inside);
    }
    let mut out = Vec::with_capacity(inside.len());
    let mut rest = inside;
    while let Some(at) = memchr::memchr(b'\\', rest) {
        out.extend(&rest[..at]);
        rest = &rest[at + push_escape(&rest[at..], &mut out)..];
    }
    out.extend(rest);
    Cow::Owned(out)
}

/// How many bytes of `inside` spell its first `length` unescaped bytes.
pub(super) fn escaped_length(inside: &[u8], mut length: usize) -> usize {
    let mut at = 0;
    let mut decoded = Vec::new();
    while length > 0 && at < inside.len() {
        if inside[at] == b'\\' {
            decoded.clear();
            at += push_escape(&inside[at..], &mut decoded);
            length = length.saturating_sub(decoded.len());
        } else {
            at += 1;
            length -= 1;
        }
    }
    at
}

pub(super) fn escape_into(bytes: &[u8], out: &mut Vec<u8>) {
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            b'\t' => out.extend(b"\\t"),
            ..0x20 => out.extend(format!("\\u{byte:04x}").as_bytes()),
            _ => out.push(byte),
        }
    }
}

/// The bytes as a JSON string.
pub(crate) fn quote(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    let mut out = Vec::with_capacity(bytes.len() + 2);
    out.push(b'"');
    escape_into(bytes, &mut out);
    out.push(b'"');
    out
}

/// The bytes as text, with one replacement character for each lone surrogate or stray byte.
pub(super) fn to_text(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut mended = bytes.to_vec();
    for at in memchr::memchr_iter(0xed, bytes) {
        if let Some(surrogate @ [_, 0xa0..=0xbf, _]) = mended.get_mut(at..at + 3) {
            surrogate.copy_from_slice("\u{fffd}".as_bytes());
        }
    }
    String::from_utf8_lossy(&mended).into_owned()
}
