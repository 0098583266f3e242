//! Knows the messages that were sent ahead, in whatever shape they turn up again.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::framework::{self, Context, Detail};
use crate::model::{Body, DeadLetter, Entry, Payload, StreamId};
use crate::payload;

/// The words and numbers of one member of a payload, and each two that are neighbours, such as its
/// name and its value.
type Words = BTreeSet<Vec<u8>>;

/// The members of a payload that hold a value. If a message has no id, redlq recognises it by
/// these words, because they stay the same when it is re-encoded, reordered or wrapped. Text outside
/// ASCII is left out, since it has too many spellings. So is a lone `b`, Python's mark of bytes.
fn members(payload: &Payload) -> Vec<Words> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\\+(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[bfnrt])|([[:alnum:]]+)")
            .expect("a fixed pattern")
    });
    let view = payload::view(payload);
    let text = view
        .json
        .map(String::into_bytes)
        .or(view.binary)
        .unwrap_or_default();
    let has_value =
        |member: &&[u8]| member.iter().rfind(|byte| !b" \\\"'".contains(byte)) != Some(&b':');
    let words_of = |member: &[u8]| {
        let words = WORD
            .captures_iter(member)
            .filter_map(|found| Some(found.get(1)?.as_bytes()));
        let words: Vec<_> = words.filter(|word| word != b"b").collect();
        let pairs = words.windows(2).map(|pair| pair.join(&b' '));
        pairs
            .chain(words.iter().map(|word| word.to_vec()))
            .collect::<Words>()
    };
    let members = text
        .split(|byte| b",&{}[]".contains(byte))
        .filter(has_value)
        .map(words_of);
    members.filter(|words| !words.is_empty()).collect()
}

/// How much an entry is like a message that was sent ahead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    Other,
    /// No id settles it, and only some members agree. A consumer may have rewritten the rest.
    Perhaps,
    Same,
}

/// A message that was sent ahead.
struct Probe {
    /// The ids that it had before, and the one that it carries.
    ids: Vec<String>,
    carries_id: bool,
    new_id: Option<String>,
    /// For a format whose id may not outlast a failure.
    members: Option<Vec<Words>>,
    /// The fields beside a payload that was guessed, and may be no more than an error's text.
    beside: Vec<Words>,
}

impl Probe {
    fn compare(
        &self,
        entry: &Entry,
        letter: &DeadLetter,
        words: &LazyCell<Words, impl FnOnce() -> Words>,
    ) -> Match {
        let id = letter.message_id.as_ref();
        let is_named = |new_id: &String| {
            id == Some(new_id)
                || entry
                    .body
                    .fields()
                    .iter()
                    .any(|(_, value)| value == new_id.as_bytes())
        };
        if id.is_some_and(|id| self.ids.contains(id)) || self.new_id.as_ref().is_some_and(is_named)
        {
            return Match::Same;
        }
        let Some(members) = &self.members else {
            return Match::Other;
        };
        let names_another =
            self.new_id.is_some() && id.is_some_and(|id| StreamId::parse(id.as_bytes()).is_some());
        let agrees = |member: &Words| member.is_subset(words);
        if members.iter().all(agrees) {
            Match::Same
        } else if !self.carries_id
            && !names_another
            && members.iter().chain(&self.beside).any(agrees)
        {
            Match::Perhaps
        } else {
            Match::Other
        }
    }
}

fn beside(letter: &DeadLetter) -> Vec<Words> {
    members(&Payload::Fields(letter.beside_payload.clone()))
}

pub(super) struct Probes {
    context: Context,
    sent: Vec<Probe>,
    /// A job is known by its framework's mark instead.
    pub marks: HashSet<Vec<u8>>,
}

impl Probes {
    pub(super) fn new(dlq: &Context) -> Self {
        Self {
            context: Context {
                forced: None,
                owner: None,
                ..dlq.clone()
            },
            sent: Vec::new(),
            marks: HashSet::new(),
        }
    }

    /// `letter` was sent as `body`.
    pub(super) fn add(
        &mut self,
        letter: &DeadLetter,
        body: Option<&Body>,
        new_id: Option<StreamId>,
    ) {
        if let Some(framework) = self.context.claimed {
            return self
                .marks
                .extend(body.and_then(|body| framework.records.mark(body.stored())));
        }
        let sent = body.map(|body| self.decode(&Entry::loose(body.clone())));
        let sent = sent.as_ref().unwrap_or(letter);
        let carries_id = sent.message_id.is_some();
        self.sent.push(Probe {
            ids: letter
                .message_id
                .iter()
                .chain(&sent.message_id)
                .cloned()
                .collect(),
            carries_id,
            new_id: new_id.map(|id| id.to_string()),
            members: (!carries_id || sent.guess.is_some()).then(|| members(&sent.payload)),
            beside: beside(sent),
        });
    }

    fn decode(&self, entry: &Entry) -> DeadLetter {
        framework::decode(entry, &self.context, Detail::Summary)
    }

    pub(super) fn compare(&self, entry: &Entry) -> Match {
        if let Some(framework) = self.context.claimed {
            return match framework.records.mark(entry.body.stored()) {
                Some(mark) if self.marks.contains(&mark) => Match::Same,
                _ => Match::Other,
            };
        }
        let letter = self.decode(entry);
        let words = LazyCell::new(|| {
            members(&letter.payload)
                .into_iter()
                .chain(beside(&letter))
                .flatten()
                .collect()
        });
        self.sent
            .iter()
            .map(|probe| probe.compare(entry, &letter, &words))
            .max()
            .unwrap_or(Match::Other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_without_an_id_is_known_by_its_content() {
        let entry = |json: &str| Entry::loose(Body::Element(json.into()));
        let mut probes = Probes::new(&Context::default());
        probes.add(
            &DeadLetter::default(),
            Some(&entry(r#"{"order":7,"user":"ann"}"#).body),
            None,
        );
        assert!(
            probes.compare(&entry(
                r#"{"error":"x","payload":{"user":"ann","order":7}}"#
            )) == Match::Same
        );
        assert!(probes.compare(&entry(r#"{"order":8,"user":"ann"}"#)) == Match::Perhaps);
        assert!(probes.compare(&entry(r#"{"order":8,"user":"bob"}"#)) == Match::Other);
    }
}
