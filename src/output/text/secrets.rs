//! Masks what is plainly a secret, in text that a person reads. Screens get shared, and pasted.
//!
//! Text may have been cut short before it gets here, so a secret need not have its end.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use regex::bytes::Regex;

use crate::words::SECRET_KEYS;

const MASK: &str = "***";

static IS_REVEALED: AtomicBool = AtomicBool::new(false);

/// While this is on, nothing is masked.
pub(crate) fn reveal(is_on: bool) {
    IS_REVEALED.store(is_on, Ordering::Relaxed);
}

pub(crate) fn are_revealed() -> bool {
    IS_REVEALED.load(Ordering::Relaxed)
}

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("a fixed pattern")
}

/// In each alternative, the one group that takes part is the secret.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        r#"://[^\s/:@"']*:([^\s"']+)@"#,
        r#"://[^\s/:@"']*:([^\s"'@/]+)\xe2\x80\xa6"#,
        r"(?i:\bbearer|authorization\W+basic) +([\w.~+/=-]+)",
        r"\b(eyJ[\w-]+\.[\w.-]+)",
        r"\b((?:[sr]k_(?:live|test)_|gh[pousr]_|xox[abprs]-|AKIA)[\w-]{12,})",
    ];
    pattern(&alternatives.join("|"))
});
static DIGITS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b\d{4}(?:[ -]\d{3,6}){2,3}\b|\b\d{13,19}\b"));
/// A key, up to the start of its value: in JSON, in a query string, or as Python, Ruby and PHP print it.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r#"(?i)(?:{SECRET_KEYS})(?:\\*["'](?: *:\s*|;s:\d+:)|\\*["']? *=>? *|: +)b?"#
    ))
});
/// In a binary encoding, a few bytes of type and length stand between a key and its value.
static BINARY_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)(?:{SECRET_KEYS})[^ -~]+([ -~]+)")));

pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    if are_revealed() {
        text.into()
    } else {
        concealed(text)
    }
}

/// The same, even where secrets are revealed.
pub(crate) fn concealed(text: &str) -> Cow<'_, str> {
    let (mut shown, mut end) = (String::new(), 0);
    for secret in secrets(text.as_bytes()) {
        if secret.start >= end {
            shown.extend([&text[end..text.floor_char_boundary(secret.start)], MASK]);
        }
        end = end.max(text.ceil_char_boundary(secret.end));
    }
    if end == 0 {
        text.into()
    } else {
        (shown + &text[end..]).into()
    }
}

/// The same for a hex dump, in which every byte keeps its place.
pub(super) fn masked_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut shown = bytes.to_vec();
    if are_revealed() {
        return shown;
    }
    let mut found = secrets(bytes);
    let values = BINARY_VALUE
        .captures_iter(bytes)
        .filter_map(|found| found.get(1));
    found.extend(values.map(|value| value.range()));
    for secret in found {
        shown[secret].fill(b'*');
    }
    shown
}

/// Where the secrets are, in order. They may overlap.
fn secrets(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();

    for groups in TOKEN.captures_iter(text) {
        let secret = groups.iter().skip(1).flatten().next();
        found.extend(
            secret
                .filter(|secret| !is_harmless(secret.as_bytes()))
                .map(|secret| secret.range()),
        );
    }
    for digits in DIGITS.find_iter(text) {
        // A group in a UUID, or the fraction of a number, is no card.
        let is_joined = text[..digits.start()]
            .last()
            .is_some_and(|byte| b".-".contains(byte));
        if !is_joined && is_card(digits.as_bytes()) {
            found.push(digits.range());
        }
    }
    let mut from = 0;
    while let Some(key) = KEY.find_at(text, from) {
        // The pattern has taken the `b` of Python's bytes, which may have been the value's first letter.
        let is_letter = key.as_bytes().ends_with(b"b") && !text[key.end()..].starts_with(b"'");
        let start = key.end() - usize::from(is_letter);
        let value = value_after(&text[key.start()..start], &text[start..]);
        from = start + value.end;
        found.extend((!value.is_empty()).then(|| start + value.start..from));
    }
    found.sort_by_key(|secret| secret.start);
    found
}

/// Whether what looked like a secret is a URL's port and path, or prose about a bearer token.
fn is_harmless(found: &[u8]) -> bool {
    let port = found
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let word = found.to_ascii_lowercase();
    let is_prose = ["token", "auth", "scheme"]
        .iter()
        .any(|start| word.starts_with(start.as_bytes()))
        && found
            .iter()
            .all(|byte| byte.is_ascii_alphabetic() || *byte == b'.');
    is_prose || ((1..=5).contains(&port) && found.get(port) == Some(&b'/'))
}

/// Whether the digits start as a card network's do, and pass Luhn's check. Epoch times start with 1.
fn is_card(text: &[u8]) -> bool {
    let digits: Vec<_> = text
        .iter()
        .filter(|byte| byte.is_ascii_digit())
        .map(|byte| byte - b'0')
        .collect();
    let is_issued = matches!(
        (digits[0], digits.len()),
        (4, 13 | 16 | 19) | (2 | 5, 16) | (3, 14..=16) | (6, 16..=19)
    );
    let mut sum = 0;
    for (at, &digit) in digits.iter().rev().enumerate() {
        let doubled = digit * 2 % 10 + digit / 5;
        sum += u32::from(if at % 2 == 1 { doubled } else { digit });
    }
    is_issued && sum % 10 == 0
}

/// The part of `rest` that is the secret value of `key`. It is empty if there is none.
fn value_after(key: &[u8], rest: &[u8]) -> Range<usize> {
    let slashes = rest.iter().take_while(|&&byte| byte == b'\\').count();
    match rest.get(slashes) {
        Some(&quote @ (b'"' | b'\'')) => slashes + 1..closing_quote(rest, quote, slashes),
        Some(b'[' | b'{') if slashes == 0 => 1..closing_bracket(rest),
        _ => {
            let ends = |byte: &u8| byte.is_ascii_whitespace() || b",;&)]}\"'".contains(byte);
            let word = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
            let is_secret = match word {
                b"null" | b"true" | b"false" | b"None" | b"nil" | b"#" => false,
                _ if key.contains(&b'=') || key.contains(&b'"') || key.contains(&b'\'') => true,
                // After a colon there may be prose, as in `invalid token: expired`.
                _ if word.len() < 16
                    && word
                        .iter()
                        .all(|byte| byte.is_ascii_alphabetic() || b".:".contains(byte)) =>
                {
                    key.to_ascii_lowercase().starts_with(b"pass")
                        && rest.get(word.len()) != Some(&b' ')
                }
                _ => true,
            };
            0..if is_secret { word.len() } else { 0 }
        }
    }
}

/// A string that is itself inside a string opens and closes with backslashes before its quotes.
fn closing_quote(text: &[u8], quote: u8, slashes: usize) -> usize {
    let mut run = 0;
    for (at, &byte) in text.iter().enumerate().skip(slashes + 1) {
        if byte == quote && run % (2 * slashes + 2) == slashes {
            return at - slashes;
        }
        run = if byte == b'\\' { run + 1 } else { 0 };
    }
    text.len()
}

fn closing_bracket(text: &[u8]) -> usize {
    let mut depth = 0;
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return at,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_plainly_a_secret_is_masked() {
        for (text, shown) in [
            (
                "can't reach postgres://app:p@ss/w0rd@db:5432/x",
                "can't reach postgres://app:***@db:5432/x",
            ),
            ("at redis://:hunter2hunt…", "at redis://:***…"),
            (
                "Authorization: Bearer abc.DEF-1 was refused",
                "Authorization: Bearer *** was refused",
            ),
            ("got eyJhbGciOi.eyJzdWIi.c2ln.", "got ***"),
            (
                "card 4111 1111 1111 1111 or 378282246310005",
                "card *** or ***",
            ),
            (
                r#"{"password":"a\"b","n":1}"#,
                r#"{"password":"***","n":1}"#,
            ),
            (
                r#"{"d":"{\"api_key\":\"a\\\"b\",\"n\":1}"}"#,
                r#"{"d":"{\"api_key\":\"***\",\"n\":1}"}"#,
            ),
            (
                "{\n  \"secret\": {\n    \"a\": [1]\n  },\n  \"cvv\": 123\n}",
                "{\n  \"secret\": {***},\n  \"cvv\": ***\n}",
            ),
            (
                "{'accessToken': b'x y'} {:token=>\"z\"}",
                "{'accessToken': b'***'} {:token=>\"***\"}",
            ),
            (
                "GET /?token=bad&page=2 password: hunter",
                "GET /?token=***&page=2 password: ***",
            ),
            (
                r#"s:8:"password";s:2:"pw";"#,
                r#"s:8:"password";s:2:"***";"#,
            ),
            (r#"{"token":"cut off é"#, r#"{"token":"***"#),
        ] {
            assert_eq!(masked(text), shown);
        }
    }

    #[test]
    fn what_only_looks_like_one_is_left() {
        for text in [
            "invalid token: expired",
            "password: expected text in quotes",
            "KeyError: 'token'",
            "Bearer token is missing",
            "reset_token:dlq and token:queue",
            r#"{"max_tokens":100,"token":null,"token_count":3,"secret":""}"#,
            "https://example.com:8080/users/a@example.com",
            "1797761670003-0 4111111111111112 0.4111111111111111",
        ] {
            assert_eq!(masked(text), text);
        }
    }

    #[test]
    fn a_hex_dump_hides_the_value_after_a_key() {
        assert_eq!(
            masked_bytes(b"\x82\xa5token\xa3abc\xa1n\x01"),
            b"\x82\xa5token\xa3***\xa1n\x01"
        );
    }
}
