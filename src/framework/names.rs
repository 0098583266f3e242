//! Reads the names of keys and fields by their words.

use std::ops::Range;

use super::laravel::keys::QUEUES;
use crate::model::Name;

/// Words that name nothing but a DLQ.
const CERTAIN: &str = "dlq dlqs dlt dlx deadletter deadletters deadletterqueue deadqueue";
/// Words that name logs and counters too.
const POSSIBLE: &str =
    "dead failed failure failures error errors poison parked parking rejected quarantine graveyard";
/// Words for a queue as such, which say nothing of what it is for.
const GENERIC: &str = "q queue queues stream streams list lot letter letters";
/// Words for the queue from which workers take.
const WORK: &str = "queue pending in inbox incoming ready waiting wait jobs tasks main default work todo stream raw new messages events";
/// Words for a key that only keeps a queue's books.
const BOOKKEEPING: &str = "processing inflight progress active running working reserved notify deadlines delayed scheduled retry retries done completed finished processed success succeeded result results log logs history audit archive index redlq";

/// Words for one of several copies of an application, which may share a server.
const ENVIRONMENTS: &str = "staging stage stg dev development test testing qa uat sandbox preview preprod prod production canary demo local";

const DLQ_SUFFIXES: [&str; 7] = [
    ":dlq",
    ".dlq",
    "-dlq",
    "_dlq",
    ":dead",
    ":dead_letter",
    ":dead-letter",
];

/// Whether `word` is in a list of words that are separated by spaces.
pub(super) fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Where each word of a name is. A word ends at punctuation, and where the case changes.
fn spans(name: &[u8]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, &byte) in name.iter().enumerate() {
        if byte.is_ascii() && !byte.is_ascii_alphanumeric() {
            continue;
        }
        let starts_word = byte.is_ascii_uppercase()
            && (name[..at]
                .last()
                .is_some_and(|before| !before.is_ascii_uppercase())
                || name.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        match spans.last_mut() {
            Some(span) if span.end == at && !starts_word => span.end += 1,
            _ => spans.push(at..at + 1),
        }
    }
    spans
}

/// The words of a name, in lower case.
pub(super) fn words(name: &[u8]) -> Vec<String> {
    spans(name)
        .into_iter()
        .map(|span| String::from_utf8_lossy(&name[span]).to_ascii_lowercase())
        .collect()
}

/// The words that say what a key is for, in the singular.
pub(super) fn subject(key: &Name) -> Vec<String> {
    let mut subject = Vec::new();
    for word in words(key.as_bytes()) {
        if !among(&word, GENERIC) {
            subject.push(word.strip_suffix('s').unwrap_or(&word).to_owned());
        }
    }
    subject
}

/// Whether a prefix adds no word to the DLQ's own, but for those that any queue may have.
pub(super) fn is_own_prefix(prefix: &Name, dlq: &Name) -> bool {
    own_words(prefix, dlq)
        .iter()
        .all(|word| among(word, GENERIC) || among(word, WORK))
}

/// The name, with what stands around the word that marks the DLQ, unless it has that already. Beside
/// `staging:dlq` the name `orders` is `staging:orders`, and beside `dlq:staging` it is `orders:staging`.
pub(super) fn beside(dlq: &Name, stem: &Name, name: &str) -> Option<Name> {
    let (dlq, stem, name) = (dlq.as_bytes(), stem.as_bytes(), name.as_bytes());
    if let Some([separator, ..]) = dlq.strip_prefix(stem)
        && separator.is_ascii_punctuation()
    {
        let prefix = [stem, &[*separator]].concat();
        return (!name.starts_with(&prefix)).then(|| [&prefix, name].concat().into());
    }
    let suffix = [&[*dlq.strip_suffix(stem)?.last()?], stem].concat();
    (!name.ends_with(&suffix)).then(|| [name, &suffix].concat().into())
}

pub(super) fn names_an_environment(key: &Name) -> bool {
    words(key.as_bytes())
        .iter()
        .any(|word| among(word, ENVIRONMENTS))
}

/// The words of `key` that `other` does not have.
fn own_words(key: &Name, other: &Name) -> Vec<String> {
    let (mut own, shared) = (words(key.as_bytes()), words(other.as_bytes()));
    own.retain(|word| {
        !shared
            .iter()
            .any(|other| other.trim_end_matches('s') == word.trim_end_matches('s'))
    });
    own
}

/// Whether the words that set `key` apart from the DLQ only call it the queue from which workers
/// take. With any other word, as in `queue:email` or `orders:shipped`, it may be one of several.
pub(super) fn is_work_queue(key: &Name, dlq: &Name) -> bool {
    let is_version = |word: &str| {
        word.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut own = own_words(key, dlq);
    own.retain(|word| !is_version(word));
    !own.is_empty()
        && own
            .iter()
            .all(|word| among(word, WORK) || among(word, GENERIC))
}

/// Whether a word of the key says what has become of its entries, as `shipped` and `sent` do.
pub(super) fn tells_of_an_outcome(key: &Name) -> bool {
    let is_outcome = |word: &String| {
        (word.ends_with("ed") && !among(word, "queued feed"))
            || among(word, "sent paid out output outbox ok")
    };
    words(key.as_bytes()).iter().any(is_outcome)
}

pub(super) fn keeps_books(key: &Name, dlq: &Name) -> bool {
    own_words(key, dlq)
        .iter()
        .any(|word| among(word, BOOKKEEPING))
}

/// The namespace and the queue's name in a key like `NAMESPACE:queue:NAME` or `queue:NAME`.
pub(super) fn namespaced_queue(key: &Name) -> Option<(Name, Name)> {
    if let Some(name) = key.without_prefix("queue:") {
        return Some((Name::default(), name));
    }
    let (namespace, name) = key.split_once(":queue:")?;
    Some((namespace.with_suffix(":"), name))
}

/// Whether a word of the key calls it a queue, and none says that it only keeps a queue's books.
pub(crate) fn sounds_like_a_queue(key: &Name) -> bool {
    let words = words(key.as_bytes());
    words
        .iter()
        .any(|word| among(word, "queue queues jobs tasks"))
        && !words.iter().any(|word| among(word, BOOKKEEPING))
}

/// Whether what was given as a queue's name is really its list's key, like `resque:queue:mail`.
pub(crate) fn is_spelt_like_a_key(name: &Name) -> bool {
    let name = name.to_string();
    name.starts_with("queue:") || name.contains(":queue:") || name.contains(QUEUES)
}

/// The queue that a DLQ's key names, if it ends in one of the usual suffixes.
pub(crate) fn queue_of(dlq: &Name) -> Option<Name> {
    let key = dlq.as_bytes();
    DLQ_SUFFIXES.into_iter().find_map(|suffix| {
        let (stem, end) = key.split_at(key.len().checked_sub(suffix.len())?);
        (!stem.is_empty() && end.eq_ignore_ascii_case(suffix.as_bytes())).then(|| stem.into())
    })
}

/// The keys that the failures of `queue` would go to, judging by its name alone.
pub(crate) fn likely_dlqs(queue: &Name) -> Vec<Name> {
    let mut dlqs: Vec<_> = DLQ_SUFFIXES
        .iter()
        .map(|suffix| queue.with_suffix(suffix))
        .collect();
    dlqs.extend(
        queue
            .without_suffix(".retry")
            .map(|stem| stem.with_suffix(".dlq")),
    );
    dlqs
}

/// Whether a word of the key may mark a DLQ.
pub(crate) fn may_be_dlq(key: &Name) -> bool {
    DlqName::of(key).is_some()
}

/// Whether a word of the key can mean nothing but a DLQ.
pub(crate) fn is_named_dlq(key: &Name) -> bool {
    DlqName::of(key).is_some_and(|name| name.is_certain)
}

/// A DLQ's key without the word that marks it, which is often its queue's key.
pub(crate) fn dlq_stem(key: &Name) -> Option<Name> {
    DlqName::of(key)?.stem
}

/// A key with a word in it that may mark a DLQ.
#[derive(Debug)]
pub(super) struct DlqName {
    pub is_certain: bool,
    /// The key without that word, unless nothing else is left of it.
    pub stem: Option<Name>,
}

impl DlqName {
    pub(super) fn of(key: &Name) -> Option<Self> {
        let key = key.as_bytes();
        let (spans, words) = (spans(key), words(key));
        let is_certain = |at: &usize| {
            let is_queue = words.get(at + 1).is_some_and(|next| next == "queue");
            among(&words[*at], CERTAIN)
                || (is_queue && among(&words[*at], "dead poison parked"))
                || (words[*at] == "dead"
                    && words
                        .get(at + 1)
                        .is_some_and(|next| next.starts_with("letter")))
        };
        let certain = (0..words.len()).rfind(is_certain);
        let first = certain.or_else(|| words.iter().rposition(|word| among(word, POSSIBLE)))?;
        let last = first
            + words[first + 1..]
                .iter()
                .take_while(|word| among(word, GENERIC))
                .count();
        if words[last + 1..]
            .iter()
            .any(|word| among(word, BOOKKEEPING))
        {
            return None;
        }

        let is_separator = |byte: &&u8| b":._-/|".contains(byte);
        let (before, after) = (&key[..spans[first].start], &key[spans[last].end..]);
        let head = &before[..before.len() - before.iter().rev().take_while(is_separator).count()];
        let stem = if first == 0 {
            [
                before,
                &after[after.iter().take_while(is_separator).count()..],
            ]
            .concat()
        } else {
            [head, after].concat()
        };
        let has_word = stem.iter().any(|byte| !byte.is_ascii_punctuation());
        Some(Self {
            is_certain: certain.is_some(),
            stem: has_word.then(|| stem.into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_at_punctuation_and_case() {
        assert_eq!(words(b"x-error-message"), ["x", "error", "message"]);
        assert_eq!(words(b"attemptCount"), ["attempt", "count"]);
        assert_eq!(words(b"{app}:DLQOrders_v2"), ["app", "dlq", "orders", "v2"]);
    }

    #[test]
    fn the_word_of_a_dlq_is_found_anywhere_in_its_key() {
        for (key, stem) in [
            ("dlq:orders", Some("orders")),
            ("orders:dlq:v2", Some("orders:v2")),
            ("OrdersDeadLetterQueue", Some("Orders")),
            ("{app}_dead_letter_queue", Some("{app}")),
            ("dead-letters", None),
        ] {
            let name = DlqName::of(&key.into()).unwrap();
            assert!(name.is_certain, "{key}");
            assert_eq!(name.stem, stem.map(Name::from));
        }
        assert!(!DlqName::of(&"failed_logins".into()).unwrap().is_certain);
        for key in ["deadlines", "orders.dlq:processing", "recent:searches"] {
            assert!(DlqName::of(&key.into()).is_none(), "{key}");
        }
    }
}
