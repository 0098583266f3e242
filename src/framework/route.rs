//! Where a dead letter goes back to, and what a DLQ's key says about that.

use crate::model::Name;

const DLQ_SUFFIXES: [&str; 7] = [
    ":dlq",
    ".dlq",
    "-dlq",
    "_dlq",
    ":dead",
    ":dead_letter",
    ":dead-letter",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub key: Name,
    /// The operator or the DLQ's own key names it. Otherwise only metadata does, which anyone can forge.
    pub is_trusted: bool,
    /// It must be a retry stream that has its handler's group.
    pub needs_retry_group: bool,
    /// It is a job framework's list, which is missing whenever it is empty.
    pub is_job_queue: bool,
    /// The key is only a guess, so it is never created, and `Framework::locate` has the last word.
    /// This holds the entry's shape and the queue that it names, on which that word depends.
    pub guess: Option<(u64, Option<String>)>,
}

impl Route {
    pub(crate) fn trusted(key: Name) -> Self {
        Self {
            key,
            is_trusted: true,
            needs_retry_group: false,
            is_job_queue: false,
            guess: None,
        }
    }

    pub(super) fn job_queue(key: Name) -> Self {
        Self {
            is_job_queue: true,
            ..Self::trusted(key)
        }
    }

    pub(crate) fn untrusted(key: impl AsRef<[u8]>) -> Self {
        Self {
            key: key.as_ref().into(),
            is_trusted: false,
            needs_retry_group: false,
            is_job_queue: false,
            guess: None,
        }
    }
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
