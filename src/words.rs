//! Numbers, nouns and command lines as people read and paste them.

use std::fmt::Write;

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

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Whether a terminal would obey the character, or reorder text for it, instead of showing it.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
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

fn is_bare(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(|b| b.is_ascii_alphanumeric() || b"-+_.:/@,=".contains(b))
}

fn plain_text(word: &[u8]) -> Option<&str> {
    str::from_utf8(word).ok().filter(|text| !text.chars().any(is_control))
}

/// A command line under construction, word by word.
#[derive(Clone, Debug, Default)]
pub(crate) struct CommandLine(Vec<Vec<u8>>);

impl CommandLine {
    /// Starts with fixed words, separated by spaces.
    pub(crate) fn new(words: &str) -> Self {
        Self(words.split_whitespace().map(Vec::from).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn arg(mut self, word: impl AsRef<[u8]>) -> Self {
        self.0.push(word.as_ref().to_vec());
        self
    }

    pub(crate) fn args<W: AsRef<[u8]>>(self, words: impl IntoIterator<Item = W>) -> Self {
        words.into_iter().fold(self, Self::arg)
    }

    pub(crate) fn flag(self, flag: &str, value: impl AsRef<[u8]>) -> Self {
        match value.as_ref() {
            value @ [b'-', ..] => self.arg([flag.as_bytes(), b"=", value].concat()),
            value => self.arg(flag).arg(value),
        }
    }

    /// Adds positional arguments and then flags, or the other way round where a name would be
    /// taken for a flag.
    pub(crate) fn with<W: AsRef<[u8]>>(self, names: &[W], flags: &Self) -> Self {
        if names.iter().any(|name| name.as_ref().starts_with(b"-")) {
            self.args(&flags.0).arg("--").args(names)
        } else {
            self.args(names).args(&flags.0)
        }
    }

    pub(crate) fn then(self, more: &Self) -> Self {
        self.args(&more.0)
    }

    /// The line as `redis-cli` reads it at its prompt.
    pub(crate) fn for_redis_cli(&self) -> String {
        let quote = |word: &Vec<u8>| match plain_text(word) {
            Some(text) if is_bare(word) => text.to_owned(),
            // Single quotes, where they will do, also keep a shell from expanding the word.
            Some(text) if !text.contains(['\'', '\\']) => format!("'{text}'"),
            _ => {
                let escape = |&byte: &u8| match byte {
                    b' '..=b'~' if !b"\"\\$`!".contains(&byte) => char::from(byte).to_string(),
                    _ => format!("\\x{byte:02x}"),
                };
                format!("\"{}\"", word.iter().map(escape).collect::<String>())
            }
        };
        self.0.iter().map(quote).collect::<Vec<_>>().join(" ")
    }

    /// The line for any POSIX shell, free of control characters. `None` if a word can't be passed
    /// that way: it holds a NUL or ends in a newline.
    pub(crate) fn for_shell(&self) -> Option<String> {
        Some(self.shell_words()?.join(" "))
    }

    /// The words of `for_shell`, each quoted.
    pub(crate) fn shell_words(&self) -> Option<Vec<String>> {
        let quote = |word: &Vec<u8>| match plain_text(word) {
            Some(text) if is_bare(word) => Some(text.to_owned()),
            Some(text) => shlex::try_quote(text).ok().map(String::from),
            None if word.contains(&0) || word.ends_with(b"\n") => None,
            None => {
                let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() {
                    true => char::from(byte).to_string(),
                    false => format!("\\{byte:03o}"),
                };
                Some(format!("\"$(printf '{}')\"", word.iter().map(escape).collect::<String>()))
            }
        };
        self.0.iter().map(quote).collect()
    }
}

/// The closest of `known` to a mistyped word, if any is close.
pub(crate) fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 > 0.75).then_some(best.1)
}
