//! Looks for a text in a job as a person would read it, whatever its case and however it is stored.

use std::borrow::Cow;

use regex::bytes::{Regex, RegexBuilder};

use crate::model::{DeadLetter, Entry, Payload};
use crate::{json, payload};

#[derive(Clone, Debug)]
pub(crate) struct Text(Regex);

impl Text {
    pub(crate) fn new(text: &str) -> Result<Self, &'static str> {
        let pattern = RegexBuilder::new(&regex::escape(text))
            .case_insensitive(true)
            .build();
        pattern
            .map(Self)
            .map_err(|_| "it is too long; give a part of it")
    }

    pub(super) fn is_in(&self, entry: &Entry, letter: &DeadLetter) -> bool {
        let texts = [
            &letter.message_id,
            &letter.trace_id,
            &letter.kind,
            &letter.exception,
            &letter.error,
            &letter.reason,
        ];
        let is_in_payload = || match &letter.payload {
            Payload::None => false,
            Payload::Bytes(bytes) => self.is_in_stored(bytes),
            Payload::Fields(fields) => fields
                .iter()
                .any(|(name, value)| self.0.is_match(name) || self.is_in_stored(value)),
        };
        // Where an id is only a hash of the entry, a few digits of it would match by chance.
        let id = entry.id();
        let is_its_id = self.0.find(id.as_bytes()).is_some_and(|found| {
            found.len() == id.len()
                || letter.message_id.is_none()
                    && entry
                        .body
                        .job()
                        .is_some_and(|job| job.member == id.as_bytes())
        });
        is_its_id
            || texts
                .into_iter()
                .flatten()
                .any(|text| self.0.is_match(text.as_bytes()))
            || is_in_payload()
            || letter
                .beside_payload
                .iter()
                .any(|(_, value)| self.is_in_stored(value))
            || letter.raw.as_ref().is_some_and(|raw| self.0.is_match(raw))
    }

    fn is_in_stored(&self, stored: &[u8]) -> bool {
        if self.0.is_match(stored) {
            return true;
        }
        let mut text = Cow::from(stored);
        if str::from_utf8(stored).is_err() || stored.contains(&0) {
            let decoded = payload::view(&Payload::Bytes(stored.to_vec())).json;
            text = decoded.unwrap_or_default().into_bytes().into();
        } else if !stored.contains(&b'\\') {
            return false;
        }
        self.0.is_match(&text) || self.is_in_strings(&text, 0)
    }

    /// Looks in each string of a JSON document with its escapes undone, and in the JSON that those hold.
    fn is_in_strings(&self, document: &[u8], depth: usize) -> bool {
        let mut rest = document;
        while let Some(start) = memchr::memchr(b'"', rest) {
            let mut end = start + 1;
            while rest.get(end).is_some_and(|&byte| byte != b'"') {
                end += if rest[end] == b'\\' { 2 } else { 1 };
            }
            let Some(string) = rest.get(start..=end) else {
                return false;
            };
            if string.contains(&b'\\') && json::shape(string).is_some() {
                let content = json::Value(string).content();
                if self.0.is_match(&content)
                    || (depth < 2 && self.is_in_strings(&content, depth + 1))
                {
                    return true;
                }
            }
            rest = &rest[end + 1..];
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_found_however_it_is_spelt_in_the_payload() {
        let is_found = |text, stored: &[u8]| Text::new(text).unwrap().is_in_stored(stored);
        assert!(is_found("ZOË", br#"{"name":"Zo\u00eb"}"#));
        assert!(is_found(
            "a/zoë",
            br#"{"inner":"{\"path\":\"a\\/Zo\\u00eb\"}"}"#
        ));
        assert!(is_found("18342", b"\x81\xa5order\xcd\x47\xa6"));
        assert!(!is_found("a.c", br#"{"name":"abc\n","cut":"\"#));
    }
}
