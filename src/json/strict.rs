//! Rewrites valid, possibly lenient JSON for output. Numbers keep their spelling.

use super::object::Value;
use super::scan::{scalar_end, skip_space, string_end};
use super::string::quote;

/// Strings, scalars and punctuation, in order.
fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = skip_space(text, at);
        at = match text.get(start)? {
            b'{' | b'}' | b'[' | b']' | b',' | b':' => start + 1,
            b'"' => string_end(text, start)?,
            _ => scalar_end(text, start)?,
        };
        Some(&text[start..at])
    })
}

/// Most strings are made of these bytes alone, and so are all other tokens. They have one spelling.
fn is_plain(byte: &u8) -> bool {
    (b' '..=b'~').contains(byte) && *byte != b'\\'
}

/// Compact JSON that any parser accepts: `NaN` and `Infinity` become strings, and what is not
/// Unicode becomes the replacement character.
pub(crate) fn strict(text: &[u8]) -> String {
    let mut out = Vec::with_capacity(text.len());
    for token in tokens(text) {
        if matches!(token, b"NaN" | b"Infinity" | b"-Infinity") {
            out.extend(quote(token));
        } else if token.iter().all(is_plain) {
            out.extend_from_slice(token);
        } else {
            out.extend(quote(Value(token).text().unwrap_or_default()));
        }
    }
    String::from_utf8(out).unwrap_or_default()
}

/// The same tokens, without the space between them.
pub(crate) fn compact(text: &[u8]) -> Vec<u8> {
    tokens(text).flatten().copied().collect()
}

/// Valid JSON, a member to a line.
pub(crate) fn indented(strict: &str) -> String {
    let mut out = String::new();
    let mut depth = 0usize;
    let mut previous: &[u8] = b"";
    for token in tokens(strict.as_bytes()) {
        let (opened, closes) = (
            matches!(previous, b"{" | b"["),
            matches!(token, b"}" | b"]"),
        );
        depth = (depth + usize::from(opened)).saturating_sub(usize::from(closes));
        if opened != closes || previous == b"," {
            out.push('\n');
            out.push_str(&"  ".repeat(depth));
        } else if previous == b":" {
            out.push(' ');
        }
        out.push_str(&String::from_utf8_lossy(token));
        previous = token;
    }
    out
}
