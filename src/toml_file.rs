//! The keys of a TOML file, each with its line. The policy file and the profiles are read with this.
//!
//! No refusal quotes a value or a line, since either may hold a password.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// One key and its value.
pub(crate) struct Item<'a> {
    pub name: String,
    pub line: usize,
    /// The items of the value, if that is a table.
    pub table: Option<Vec<Self>>,
    value: Spanned<DeValue<'a>>,
}

/// Why a text is not TOML.
pub(crate) struct SyntaxError {
    pub line: usize,
    pub problem: String,
}

/// The items at the top of the file. `hint` shows how to write one, in the file's own terms.
pub(crate) fn parse<'a>(text: &'a str, hint: &str) -> Result<Vec<Item<'a>>, SyntaxError> {
    let text = text.trim_start_matches('\u{feff}');
    let newlines: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |offset: usize| 1 + newlines.partition_point(|&newline| newline < offset);
    let root = DeTable::parse(text).map_err(|error| {
        let line = line_at(error.span().unwrap_or_default().start);
        let lookalike = text.lines().nth(line - 1).and_then(lookalike_hint);
        let hint = lookalike.as_deref().unwrap_or(hint);
        let problem = format!("not valid TOML: {}; {hint}", error.message());
        SyntaxError { line, problem }
    })?;
    Ok(items(root.get_ref(), &line_at))
}

/// Text pasted from a web page or a chat has spaces and quotes that only look like TOML's.
fn lookalike_hint(line: &str) -> Option<String> {
    let is_lookalike =
        |c: &char| (c.is_whitespace() && !c.is_ascii()) || "\u{200b}‘’“”".contains(*c);
    let code = u32::from(line.chars().find(is_lookalike)?);
    Some(format!(
        "the line holds U+{code:04X}; type it again with plain spaces and quotes"
    ))
}

fn items<'a>(table: &DeTable<'a>, line_at: &impl Fn(usize) -> usize) -> Vec<Item<'a>> {
    let mut found = Vec::new();
    for (name, value) in table {
        let inner = value.get_ref().as_table();
        found.push(Item {
            name: name.get_ref().to_string(),
            line: line_at(name.span().start),
            table: inner.map(|inner| items(inner, line_at)),
            value: value.clone(),
        });
    }
    found
}

impl<'a> Item<'a> {
    /// The value, if it is of this type.
    pub(crate) fn get<T: Deserialize<'a>>(&self) -> Option<T> {
        T::deserialize(self.value.clone().into_deserializer()).ok()
    }

    pub(crate) fn text(&self, example: &str) -> Result<String, String> {
        match self.get::<String>() {
            Some(text) if text.is_empty() => Err(format!(
                "it is empty; leave it out, or give a value like \"{example}\""
            )),
            Some(text) => Ok(text),
            None => Err(format!("expected text in quotes, like \"{example}\"")),
        }
    }

    pub(crate) fn switch(&self) -> Result<bool, String> {
        self.get()
            .ok_or_else(|| "expected true or false, without quotes".into())
    }
}
