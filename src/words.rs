//! Numbers, nouns and untrusted text, as people read them.

use std::fmt::Write;

/// How the name of a key ends if its value is a secret.
pub(crate) const SECRET_KEYS: &str = r"password\w*|passwd|pwd|passphrase|secret|token|authorization|credentials?|cookie|cvv|cvc|(?:api|private|access|secret)[_-]?key";

/// `1234567` as `1,234,567`.
pub(crate) fn number(value: u64) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 entry`, `2 entries`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) if !stem.ends_with('e') => format!("{} {stem}ies", number(count)),
        _ => format!("{} {noun}s", number(count)),
    }
}

/// `512 KiB`, `1.5 MiB`.
pub(crate) fn bytes(size: u64) -> String {
    match size {
        0..0x10_0000 => format!("{} KiB", size.div_ceil(1 << 10)),
        0x10_0000..0x4000_0000 => format!("{:.1} MiB", size as f64 / f64::from(1 << 20)),
        _ => format!("{:.1} GiB", size as f64 / f64::from(1 << 30)),
    }
}

/// `a, b, c`, or `none`.
pub(crate) fn listed(names: &[impl ToString]) -> String {
    if names.is_empty() {
        return "none".into();
    }
    joined(names.iter().map(ToString::to_string), ", ")
}

pub(crate) fn joined(parts: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    let parts: Vec<_> = parts.into_iter().map(|part| part.to_string()).collect();
    parts.join(separator)
}

/// The bytes of a file, without the byte order mark that some editors add.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Whether a terminal would obey the character, or reorder text for it, instead of showing it.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with control characters spelled out.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            c if c.is_ascii_control() => drop(write!(shown, "\\x{:02x}", u32::from(c))),
            c if is_control(c) => shown.extend(c.escape_unicode()),
            c => shown.push(c),
        }
    }
    shown
}

/// Whether the word needs no quotes, in a shell or in `redis-cli`.
pub(crate) fn is_bare(word: &[u8]) -> bool {
    !word.is_empty()
        && word
            .iter()
            .all(|b| b.is_ascii_alphanumeric() || b"-+_.:/@,=".contains(b))
}

/// The word as text, unless it is binary or holds a control character.
pub(crate) fn plain_text(word: &[u8]) -> Option<&str> {
    str::from_utf8(word)
        .ok()
        .filter(|text| !text.chars().any(is_control))
}

/// The closest of `known` to a mistyped word, if any is close.
pub(crate) fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 > 0.75).then_some(best.1)
}

/// What to say of a word that is none of the `known` ones.
pub(crate) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    match closest(word, known.clone()) {
        Some(guess) => format!("did you mean {guess}?"),
        None => format!("expected one of {}", joined(known, ", ")),
    }
}
