//! Knows the messages that were sent ahead, in whatever shape they turn up again.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::format::{self, Context, Detail};
use crate::model::{Body, DeadLetter, Entry, Locator, Payload, StreamId};
use crate::payload;
use crate::store::{self, Reader, Scanner};

/// The words and numbers in a payload, and each two that are neighbours within a member, such as a
/// name and its value. They outlast re-encoding, reordering and wrapping. Text outside ASCII has too
/// many spellings to count, and so has a lone `b`, which Python puts before bytes.
fn words(payload: &Payload) -> BTreeSet<Vec<u8>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\\+(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[bfnrt])|([[:alnum:]]+)")
            .expect("a fixed pattern")
    });
    let view = payload::view(payload);
    let text = view.json.map(String::into_bytes).or(view.binary).unwrap_or_default();
    let mut all = BTreeSet::new();
    for member in text.split(|byte| b",&{}[]".contains(byte)) {
        let words = WORD.captures_iter(member).filter_map(|found| Some(found.get(1)?.as_bytes()));
        let words: Vec<_> = words.filter(|word| word != b"b").collect();
        all.extend(words.windows(2).map(|pair| pair.join(&b' ')));
        all.extend(words.into_iter().map(<[u8]>::to_vec));
    }
    all
}

/// A message that was sent ahead.
struct Probe {
    ids: Vec<String>,
    /// For a format whose id may not outlast a failure.
    words: Option<BTreeSet<Vec<u8>>>,
}

pub(super) struct Probes {
    context: Context,
    sent: Vec<Probe>,
}

impl Probes {
    pub(super) fn new(dlq: &Context) -> Self {
        Self { context: Context { forced: None, owner: None, ..dlq.clone() }, sent: Vec::new() }
    }

    /// `letter` was sent as `body`.
    pub(super) fn add(&mut self, letter: &DeadLetter, body: Option<&Body>, new_id: Option<StreamId>) {
        let sent = body.map(|body| self.decode(&Entry { locator: Locator::Index(0), body: body.clone() }));
        let sent = sent.as_ref().unwrap_or(letter);
        let keeps_id = sent.message_id.is_some() && sent.format != "fields";
        let ids = letter
            .message_id
            .iter()
            .chain(&sent.message_id)
            .cloned()
            .chain(new_id.map(|id| id.to_string()))
            .collect();
        self.sent.push(Probe { ids, words: (!keeps_id).then(|| words(&sent.payload)) });
    }

    pub(super) fn count(&self) -> u64 {
        self.sent.len() as u64
    }

    fn decode(&self, entry: &Entry) -> DeadLetter {
        format::decode(entry, &self.context, Detail::Summary)
    }

    pub(super) fn include(&self, entry: &Entry) -> bool {
        let letter = self.decode(entry);
        let found = std::cell::LazyCell::new(|| words(&letter.payload));
        self.sent.iter().any(|probe| {
            letter.message_id.as_ref().is_some_and(|id| probe.ids.contains(id))
                || probe.words.as_ref().is_some_and(|words| words.is_subset(&found))
        })
    }

    pub(super) fn count_among(&self, entries: &[Entry]) -> u64 {
        entries.iter().filter(|entry| self.include(entry)).count() as u64
    }

    pub(super) fn count_in(&self, reader: &Reader, mut scanner: Scanner) -> store::Result<u64> {
        scanner.count(reader, u64::MAX, |entry| self.include(entry))
    }
}
