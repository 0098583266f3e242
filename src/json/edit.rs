//! Changes the top-level members of an object and no other byte.

use std::ops::Range;

use super::object::{Member, Object};
use super::string::{escape_into, escaped_length, quote};

#[derive(Clone, Debug, Default)]
enum Change {
    #[default]
    Keep,
    Remove,
    Replace(Vec<u8>),
}

/// Changes to an object. Each applies to every duplicate of its key.
#[derive(Debug)]
pub(crate) struct Edit<'o, 'a> {
    object: &'o Object<'a>,
    changes: Vec<Change>,
    appended: Vec<Vec<u8>>,
}

impl<'o, 'a> Edit<'o, 'a> {
    pub(crate) fn of(object: &'o Object<'a>) -> Self {
        Self {
            object,
            changes: vec![Change::Keep; object.members.len()],
            appended: Vec::new(),
        }
    }

    pub(crate) fn remove(&mut self, unwanted: impl Fn(&Member) -> bool) {
        for (member, change) in self.object.members.iter().zip(&mut self.changes) {
            if unwanted(member) {
                *change = Change::Remove;
            }
        }
    }

    /// Removes the member at this position alone.
    pub(crate) fn remove_at(&mut self, at: usize) {
        self.changes[at] = Change::Remove;
    }

    /// Gives the member at this position alone a new value.
    pub(crate) fn replace_at(&mut self, at: usize, value: &[u8]) {
        self.changes[at] = Change::Replace(value.to_vec());
    }

    /// Gives the key a new value, and says whether it was there and not removed.
    pub(crate) fn replace(&mut self, key: &str, value: &[u8]) -> bool {
        let mut replaced = false;
        for (at, member) in self.object.members.iter().enumerate() {
            if member.is(key) && !matches!(self.changes[at], Change::Remove) {
                self.replace_at(at, value);
                replaced = true;
            }
        }
        replaced
    }

    /// Gives the key a new value, or adds it at the end.
    pub(crate) fn set(&mut self, key: &str, value: &[u8]) {
        if !self.replace(key, value) {
            self.append(key.as_bytes(), value);
        }
    }

    pub(crate) fn append(&mut self, key: &[u8], value: &[u8]) {
        self.appended.push([&quote(key)[..], b":", value].concat());
    }

    /// The ranges to cut, in order, each with what goes in its place.
    fn splices(&self) -> Vec<(Range<usize>, &[u8])> {
        let members = &self.object.members;
        let mut splices: Vec<(Range<usize>, &[u8])> = Vec::new();
        let mut any_kept = false;
        for (at, (member, change)) in members.iter().zip(&self.changes).enumerate() {
            let Range { start, end } = member.span;
            match change {
                // A member goes with the comma before it; leading members with the one after.
                Change::Remove if any_kept => splices.push((members[at - 1].span.end..end, b"")),
                Change::Remove => {
                    splices.push((
                        start..members.get(at + 1).map_or(end, |next| next.span.start),
                        b"",
                    ));
                }
                Change::Replace(value) => splices.push((end - member.value.0.len()..end, value)),
                Change::Keep => {}
            }
            any_kept |= !matches!(change, Change::Remove);
        }
        let end = members
            .last()
            .map_or(self.object.inside, |last| last.span.end);
        for (at, member) in self.appended.iter().enumerate() {
            if any_kept || at > 0 {
                splices.push((end..end, b","));
            }
            splices.push((end..end, member));
        }
        splices
    }

    pub(crate) fn apply(&self) -> Vec<u8> {
        let text = self.object.text;
        let mut out = Vec::with_capacity(text.len());
        let mut from = 0;
        for (cut, insert) in self.splices() {
            out.extend_from_slice(&text[from..cut.start]);
            out.extend_from_slice(insert);
            from = cut.end;
        }
        out.extend_from_slice(&text[from..]);
        out
    }

    /// Applies the changes inside `string`, the JSON string whose content the object was parsed
    /// from. Every escape that is not cut keeps its spelling.
    pub(crate) fn apply_in_string(&self, string: &[u8]) -> Vec<u8> {
        let mut out = vec![b'"'];
        let mut rest = string.get(1..).unwrap_or_default();
        let mut from = 0;
        for (cut, insert) in self.splices() {
            let (kept, after) = rest.split_at(escaped_length(rest, cut.start - from));
            out.extend_from_slice(kept);
            escape_into(insert, &mut out);
            rest = &after[escaped_length(after, cut.len())..];
            from = cut.end;
        }
        out.extend_from_slice(rest);
        out
    }
}
