//! Folds keys into families such as `recent:user:*`, in bounded memory.

use std::collections::BTreeMap;

use crate::model::{ContainerKind, Name};

/// So many patterns that differ in one part become one, with a star for that part.
const SIBLINGS: usize = 8;
const MOST_PATTERNS: usize = 2_000;
/// Parts beyond these are folded into the last.
const PARTS: usize = 8;
const LONGEST_PART: usize = 100;

/// Keys of one type that matched, and that nothing could be said about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    /// A family of one has its key here.
    pub pattern: Name,
    pub kind: ContainerKind,
    pub count: u64,
}

impl Family {
    pub(crate) fn why(&self) -> &'static str {
        match self.kind {
            ContainerKind::Stream => "it has no consumer group",
            ContainerKind::List => "it is not known to be a queue or a DLQ",
            ContainerKind::SortedSet => "it belongs to no job framework that redlq knows",
        }
    }
}

/// The parts of a pattern, each with the separator that ends it.
type Parts = Vec<Vec<u8>>;

#[derive(Clone, Default)]
pub(super) struct Families {
    /// Until the end, each family has its first key in place of its pattern.
    patterns: BTreeMap<(&'static str, Parts), Family>,
}

fn is_separator(byte: &u8) -> bool {
    b":./_|".contains(byte)
}

/// A star in place of the part, but for its separator and for `keep` bytes at its start.
fn starred(part: &[u8], keep: usize) -> Vec<u8> {
    let separator = part.last().filter(|last| is_separator(last));
    part[..keep]
        .iter()
        .chain(b"*")
        .chain(separator)
        .copied()
        .collect()
}

/// A part with a digit in it is taken for an id. A word that leads up to the digits is kept.
pub(crate) fn parts(key: &Name) -> Parts {
    let mut parts = Parts::new();
    for part in key.as_bytes().split_inclusive(is_separator) {
        if parts.len() == PARTS {
            parts.push(b"*".into());
            break;
        }
        let digit = part.iter().position(u8::is_ascii_digit);
        parts.push(match digit {
            _ if part.len() > LONGEST_PART => starred(part, 0),
            None => part.into(),
            Some(at)
                if at < 3
                    || part[..at]
                        .iter()
                        .all(|&byte| byte == b'-' || byte.is_ascii_hexdigit()) =>
            {
                starred(part, 0)
            }
            Some(at) => starred(part, at),
        });
    }
    parts
}

impl Families {
    pub(super) fn add(&mut self, key: &Name, kind: ContainerKind) {
        let new = || Family {
            pattern: key.clone(),
            kind,
            count: 0,
        };
        let family = self.patterns.entry((kind.as_str(), parts(key)));
        family.or_insert_with(new).count += 1;
        if self.patterns.len() > MOST_PATTERNS {
            self.merge(1);
            if self.patterns.len() > MOST_PATTERNS / 2 {
                self.merge(0);
            }
            if self.patterns.len() > MOST_PATTERNS / 2 {
                self.rename(|_, _| Some(vec![b"*".into()]));
            }
        }
    }

    /// Merges the patterns that differ in only one part, from the part at index `first` on.
    fn merge(&mut self, first: usize) {
        for at in (first..PARTS).rev() {
            let parent = |kind: &'static str, parts: &Parts| {
                let mut parent = parts.clone();
                let star = starred(parts.get(at)?, 0);
                parent[at] = star;
                Some((kind, parent))
            };
            let mut siblings = BTreeMap::new();
            for (kind, parts) in self.patterns.keys() {
                if let Some(parent) = parent(kind, parts) {
                    let weight = if parent.1 == *parts { SIBLINGS } else { 1 };
                    *siblings.entry(parent).or_insert(0) += weight;
                }
            }
            self.rename(|kind, parts| {
                let parent = parent(kind, parts)?;
                (siblings[&parent] >= SIBLINGS).then_some(parent.1)
            });
        }
    }

    fn rename(&mut self, new_parts: impl Fn(&'static str, &Parts) -> Option<Parts>) {
        for ((kind, parts), family) in std::mem::take(&mut self.patterns) {
            let parts = new_parts(kind, &parts).unwrap_or(parts);
            let count = family.count;
            let entry = self.patterns.entry((kind, parts));
            entry
                .and_modify(|known| known.count += count)
                .or_insert(family);
        }
    }

    /// The largest come first.
    pub(super) fn finish(mut self) -> Vec<Family> {
        self.merge(1);
        let mut families = Vec::new();
        for ((_, parts), mut family) in self.patterns {
            if family.count > 1 {
                family.pattern = parts.concat().into();
            }
            families.push(family);
        }
        families.sort_by_key(|family| std::cmp::Reverse(family.count));
        families
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(keys: impl Iterator<Item = String>) -> Vec<(String, u64)> {
        let mut families = Families::default();
        for key in keys {
            families.add(&key.as_str().into(), ContainerKind::List);
            assert!(families.patterns.len() <= MOST_PATTERNS);
        }
        let families = families.finish().into_iter();
        families
            .map(|family| (family.pattern.to_string(), family.count))
            .collect()
    }

    fn word(number: usize) -> String {
        number
            .to_string()
            .bytes()
            .map(|digit| char::from(digit - b'0' + b'g'))
            .collect()
    }

    #[test]
    fn ids_and_names_fold_and_lone_keys_keep_their_own() {
        let keys = (0..300).map(|n| format!("recent:user:{n}"));
        let keys = keys.chain((0..9_000).map(|n| format!("user:{}:feed", word(n))));
        let keys = keys.chain(["jobs", "jobs:v2"].map(String::from));
        let expected = [
            ("user:*:feed", 9_000),
            ("recent:user:*", 300),
            ("jobs", 1),
            ("jobs:v2", 1),
        ];
        assert_eq!(
            folded(keys),
            expected.map(|(pattern, count)| (pattern.to_owned(), count))
        );
    }

    #[test]
    fn keys_with_nothing_in_common_are_still_all_counted() {
        let families = folded((0..9_000).map(|n| format!("{0}:{0}.{0}", word(n))));
        assert_eq!(families.iter().map(|(_, count)| count).sum::<u64>(), 9_000);
    }
}
