//! Finds a role for a field by the words of its name, where the whole name is not a known one.

use super::roles::Role;
use crate::framework::names::{among, words};
use crate::model::Name;

/// Words that tie a name to a failure.
const FAILURE: &str = "error err exception exc failure failed fail dlq dead deadletter letter lettered death died poison rejected";
/// Words that tie a name to a message's first queue.
const ORIGIN: &str = "original orig origin source src from dlq";
/// Words that say nothing of whose a count or an id is.
const NEUTRAL: &str = "x num n number total current last dlq original job task message msg delivery retry redelivery processing failed";

/// A name's words, and whether it is marked as not the application's by `_` or `x-`.
struct Phrase {
    words: Vec<String>,
    is_marked: bool,
}

impl Phrase {
    fn of(name: &[u8]) -> Self {
        let words = words(name);
        let is_marked = name.starts_with(b"_") || words.first().is_some_and(|word| word == "x");
        Self { words, is_marked }
    }

    /// The words before the ending, if the last words are each among those of `ending`.
    fn before(&self, ending: &[&str]) -> Option<&[String]> {
        let (before, last) = self
            .words
            .split_at(self.words.len().checked_sub(ending.len())?);
        last.iter()
            .zip(ending)
            .all(|(word, choices)| among(word, choices))
            .then_some(before)
    }

    fn ends(&self, ending: &[&str]) -> bool {
        self.before(ending).is_some()
    }

    /// Like `ends`, where a word of the application's own, as in `login_attempts`, changes the meaning.
    fn is_just(&self, ending: &[&str]) -> bool {
        self.before(ending).is_some_and(|before| {
            !before
                .iter()
                .any(|word| among(word, "max maximum remaining"))
                && (self.is_marked || before.iter().all(|word| among(word, NEUTRAL)))
        })
    }

    fn counts_tries(&self) -> bool {
        self.is_just(&["attempts attempt retries tries redeliveries"])
            || self.is_just(&[
                "attempt attempts retry retries try delivery redelivery receive failure fail",
                "count number num no made",
            ])
    }
}

/// How likely the name is to play the role, where lower is likelier.
pub(super) fn rank(role: Role, name: &[u8]) -> Option<usize> {
    let phrase = Phrase::of(name);
    let is_flag = phrase
        .words
        .first()
        .is_some_and(|word| among(word, "is has no on max ignore"));
    let signs: &[bool] = match role {
        _ if is_flag => &[],
        Role::Error => &[
            phrase.ends(&[
                FAILURE,
                "message msg text description detail details info string",
            ]) && !phrase.ends(&["dlq dead letter failed poison", "message msg"])
                && !phrase.ends(&["exc", "info"]),
            phrase.ends(&["error err"]),
            phrase.ends(&[FAILURE, "reason cause"])
                || (phrase.is_marked && phrase.ends(&["reason"]))
                || phrase.is_just(&["last final", "reason"]),
            phrase.is_just(&["exception exc failure errors"]),
        ],
        Role::Reason => &[phrase.ends(&[FAILURE, "reason"])],
        Role::Exception => &[
            phrase.ends(&["error err exception exc failure", "type class name kind"]),
            phrase.is_just(&["exception"]),
        ],
        Role::Stack => &[
            phrase.ends(&["traceback backtrace stacktrace"])
                || phrase.ends(&["stack", "trace"])
                || phrase.ends(&["exc", "info"]),
            phrase.ends(&[FAILURE, "stack trace"]),
        ],
        Role::Attempts => &[phrase.counts_tries()],
        Role::FailedAt => &[phrase.ends(&[FAILURE, "at time timestamp ts on date"])
            || phrase.is_just(&["ts"])
            || phrase.ends(&["moved", "at"])
            || phrase.ends(&[FAILURE, "at", "ms utc"])],
        Role::Source => &[
            phrase.ends(&[ORIGIN, "queue stream topic channel list"])
                || phrase.ends(&[ORIGIN, "queue stream topic", "name key"]),
            phrase.is_just(&["queue topic"]) || phrase.is_just(&["queue stream topic", "name key"]),
        ],
        Role::MessageId => &[
            phrase.ends(&[ORIGIN, "message msg record entry stream redis", "id"])
                || phrase.ends(&["orig", "id"]),
            phrase.is_marked && phrase.ends(&["message msg entry", "id"]),
        ],
        Role::Handler => &[phrase.ends(&["consumer source", "group"])],
        Role::Payload | Role::Type | Role::TraceId => &[],
    };
    signs.iter().position(|&holds| holds)
}

pub(super) fn counts_tries(name: &[u8]) -> bool {
    Phrase::of(name).counts_tries()
}

/// Whether a field of this name may as well hold a limit or a switch as a count of tries.
pub(super) fn may_count_tries(name: &[u8]) -> bool {
    Phrase::of(name).is_just(&["retry try retried tried"])
}

/// Whether the name is like `attemptsMade`, beside which a bare `attempts` is the limit.
pub(super) fn counts_attempts_made(name: &[u8]) -> bool {
    Phrase::of(name).is_just(&["attempt attempts", "count number num no made"])
}

/// Whether the name says that it holds a time, and not of what.
pub(super) fn is_bare_time(name: &[u8]) -> bool {
    matches!(&words(name)[..], [word] if among(word, "timestamp ts time"))
}

/// Whether a field of this name would only say when the message was sent.
pub(crate) fn names_a_time(name: &Name) -> bool {
    let mut path = name.as_bytes().rsplit(|&byte| byte == b'.');
    path.next()
        .is_some_and(|last| is_bare_time(last) || names_creation(last))
}

/// Whether a field like `status: failed` says that the message has failed.
pub(super) fn is_failed_status(name: &[u8], value: &[u8]) -> bool {
    value.len() <= 32
        && words(value).iter().any(|word| among(word, FAILURE))
        && Phrase::of(name).ends(&["status state"])
}

pub(super) fn is_marked(name: &[u8]) -> bool {
    Phrase::of(name).is_marked
}

/// Whether the name says that it is about the message's first queue, as `originalRecordId` does.
pub(super) fn is_of_origin(name: &[u8]) -> bool {
    words(name)
        .first()
        .is_some_and(|word| among(word, "original orig"))
}

/// Whether the name says that it holds the error of the last try, as `lastError` does.
pub(super) fn is_of_last_try(name: &[u8]) -> bool {
    Phrase::of(name).is_just(&["last final", "error err exception"])
        || Phrase::of(name).is_just(&["last final", "error", "message msg"])
}

/// Whether a field of this name would say when the message was first sent.
pub(super) fn names_creation(name: &[u8]) -> bool {
    Phrase::of(name).is_just(&[
        "created create creation enqueued enqueue queued submitted published",
        "at on time timestamp ts",
    ])
}

/// Whether a field of this name would hold the whole message, whatever else is beside it.
pub(super) fn names_original(name: &[u8]) -> bool {
    Phrase::of(name).ends(&[
        "original orig failed dead raw",
        "message msg payload data event body job task fields value request",
    ]) || matches!(&words(name)[..], [word] if word == "original")
}

/// Whether a field of this name would hold a queue's own envelope, with the payload inside that.
pub(super) fn names_envelope(name: &[u8]) -> bool {
    Phrase::of(name).is_just(&["job task envelope"])
        || Phrase::of(name).is_just(&["job task", "data json"])
}

/// Whether a field of this name may hold the whole message, if only metadata is beside it.
pub(super) fn may_name_message(name: &[u8]) -> bool {
    Phrase::of(name).is_just(&[
        "message msg payload data event body item value record request entry raw content fields",
    ])
}

/// Whether an object of this name may hold metadata.
pub(super) fn may_hold_metadata(name: &[u8]) -> bool {
    Phrase::of(name).ends(&[
        "meta metadata headers properties context dlq deadletter letter failure death retry",
    ]) || Phrase::of(name).ends(&[FAILURE, "info details data"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_its_role_by_its_words() {
        for (role, names, others) in [
            (
                Role::Error,
                "failure_reason x-error-message lastError exc _svc_reason last_reason",
                "refund_reason refund_last_reason has_error error_code",
            ),
            (
                Role::Attempts,
                "attemptCount x-retry-count attemptsMade _svc_message_retries",
                "max_retries retries_left login_attempts",
            ),
            (
                Role::Source,
                "source_queue originalQueueName queue",
                "dlq_name print_queue",
            ),
            (Role::FailedAt, "dead_lettered_at failureTime", "created_at"),
        ] {
            for name in names.split(' ') {
                assert!(rank(role, name.as_bytes()).is_some(), "{name}");
            }
            for name in others.split(' ') {
                assert!(rank(role, name.as_bytes()).is_none(), "{name}");
            }
        }
    }
}
