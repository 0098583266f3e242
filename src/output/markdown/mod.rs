//! Markdown for a ticket or a channel: counts, times and masked patterns, and nothing of any one job.
//!
//! A [`Document`] takes only [`Inline`] text, which has no secret or address in it and can't be
//! taken for markup. Whoever reads it may have no right to the data, so nothing reveals more.

pub(crate) mod audit;
pub(crate) mod history;
pub(crate) mod status;
pub(crate) mod triage;

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Ending;
use super::text::secrets;
use crate::select::Causes;
use crate::words::{clipped, counted, joined, number, printable};

/// A chat cuts a longer message off, and nobody reads one.
const ROWS: usize = 50;
const LONGEST_NAME: usize = 200;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// This is generous, since it must also find an address that masking or clipping has damaged.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"[\w.#*+%'=~!&^-]+(?:@|%40|\\u0040)[\w.#*-]*"));
static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"\p{Alphabetic}+"));
/// A word or a figure that no dialect of Markdown takes for markup, a link or a mention.
static PLAIN: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^\(?(?:[A-Za-z0-9]+(?:['-][A-Za-z]*)*|\d[\d,.]*\d)\)?[.,;:]?$"));

fn concealed(text: &str) -> String {
    ADDRESS
        .replace_all(&secrets::concealed(text), "***")
        .into_owned()
}

#[derive(Clone, Default)]
struct Inline(String);

impl Inline {
    /// Only in a code span is nothing made into a link or a mention. Dialects disagree on how to
    /// escape a backtick or a bar there, so each gives way to a character that looks like it.
    fn code(text: impl ToString) -> Self {
        let text = clipped(&printable(&concealed(&text.to_string())), LONGEST_NAME);
        match text.replace('`', "'").replace('|', "¦").trim() {
            "" => Self::default(),
            text if text.ends_with('\\') => Self(format!("` {text} `")),
            text => Self(format!("`{text}`")),
        }
    }

    /// A sentence of redlq's own, which may quote names.
    fn prose(text: &str) -> Self {
        let text = printable(&concealed(text)).replace('`', "");
        let word = |word: &str| {
            if PLAIN.is_match(word) {
                word.to_owned()
            } else {
                Self::code(word).0
            }
        };
        Self(joined(text.split_whitespace().map(word), " "))
    }

    /// A masked error, without what it quotes or assigns. Masking can break a token into pieces that
    /// no longer look like one, so a word stays only if the `original` has it outside any secret.
    fn pattern(pattern: &str, original: &str) -> Self {
        let (original, pattern) = (
            concealed(original),
            Causes::discreet_pattern(&concealed(pattern)),
        );
        Self::code(WORD.replace_all(&pattern, |word: &Captures| {
            if original.contains(&word[0]) {
                word[0].to_owned()
            } else {
                "#".into()
            }
        }))
    }

    /// What can't be seen is a dash.
    fn figure(count: Option<u64>) -> Self {
        Self(count.map_or("-".into(), number))
    }

    fn joined(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let parts = parts.into_iter().map(|part| part.0);
        Self(joined(parts.filter(|part| !part.is_empty()), separator))
    }

    fn time(ms: i64) -> Self {
        let stamp = crate::time::rfc3339(ms);
        Self(stamp.get(..19).unwrap_or_default().replace('T', " ") + " UTC")
    }
}

struct Document(String);

impl Document {
    /// `source` is the server or the file that was read.
    fn new(command: &'static str, source: &str) -> Self {
        let facts = Inline::joined(
            [Inline::code(source), Inline::time(crate::time::now())],
            ", ",
        );
        Self(format!("### redlq {command}\n\n{}\n", facts.0))
    }

    fn paragraph(&mut self, prose: &str) {
        self.0 += &format!("\n{}\n", Inline::prose(prose).0);
    }

    /// A heading that starts with `>` is that of figures.
    fn table(&mut self, headings: &[&'static str], rows: Vec<Vec<Inline>>) {
        if rows.is_empty() {
            return;
        }
        let line = |cells: Vec<&str>| format!("| {} |\n", cells.join(" | "));
        let (mut titles, mut rules) = (Vec::new(), Vec::new());
        for heading in headings {
            let of_figures = heading.strip_prefix('>');
            titles.push(of_figures.unwrap_or(heading));
            rules.push(if of_figures.is_some() { "--:" } else { "---" });
        }
        self.0 += &format!("\n{}{}", line(titles), line(rules));
        for row in rows.iter().take(ROWS) {
            self.0 += &line(row.iter().map(|cell| cell.0.as_str()).collect());
        }
        if rows.len() > ROWS {
            let more = counted((rows.len() - ROWS) as u64, "more row");
            self.paragraph(&format!("And {more}."));
        }
    }

    /// An error or a warning may quote a payload, so each is only counted.
    fn finish(mut self, ending: &Ending) -> String {
        for (messages, noun) in [(&ending.errors, "error"), (&ending.warnings, "warning")] {
            if !messages.is_empty() {
                let count = counted(messages.len() as u64, noun);
                self.0 += &format!(
                    "\n**This may be incomplete:** redlq printed {count}, left out here.\n"
                );
            }
        }
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_quotes_every_word_that_could_be_markup() {
        let prose = Inline::prose("1,200 jobs (1.5 MiB) can't run: see www.a.io, @all or *x*|`y`.");
        assert_eq!(
            prose.0,
            "1,200 jobs (1.5 MiB) can't run: see `www.a.io,` `@all` or `*x*¦y.`"
        );
    }

    #[test]
    fn a_token_that_masking_broke_up_leaves_no_piece() {
        let error = "denied for xoxb-1234567-abcdefGHIJKL by jürgen@müller.example";
        assert_eq!(
            Inline::pattern(&Causes::pattern(error), error).0,
            "`denied for #-#-# by ***`"
        );
    }
}
