use std::hash::Hash;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{Field, State, digest};

/// The application's message, as stored. Nothing is parsed until something asks for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Payload {
    #[default]
    None,
    Bytes(Vec<u8>),
    Fields(Vec<Field>),
}

impl Payload {
    pub(crate) fn of(bytes: Option<&[u8]>) -> Self {
        bytes.map_or(Self::None, |bytes| Self::Bytes(bytes.to_vec()))
    }
}

/// What else is known of an entry whose layout had to be guessed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guess {
    /// A hash of its names, and of those of the message that it wraps.
    pub shape: u64,
    /// It holds the message in one field, beside a record of the failure.
    pub is_wrapper: bool,
    /// The name of its time says that it is the time of the failure.
    pub has_failure_time: bool,
    /// The value of a field like `channel`, which may name its queue or be the application's own.
    pub possible_source: Option<String>,
}

/// What a format makes of an entry, whether or not it is dead. Everything here came from a publisher and is untrusted.
#[derive(Clone, Debug, Default)]
pub(crate) struct DeadLetter {
    pub format: &'static str,
    pub reason: Option<String>,
    pub error: Option<String>,
    pub exception: Option<String>,
    pub stack: Option<String>,
    pub source: Option<String>,
    /// The operator has named that source, in place of the job's own.
    pub is_redirected: bool,
    pub handler: Option<String>,
    pub kind: Option<String>,
    pub message_id: Option<String>,
    pub trace_id: Option<String>,
    /// Tries in total.
    pub attempts: Option<i64>,
    /// It is `None` for an entry of which that is unknown, or that is no job at all.
    pub state: Option<State>,
    /// The queue that it was read from, unless its key serves several.
    pub queue: Option<Arc<str>>,
    /// These three are epoch milliseconds.
    pub failed_at: Option<i64>,
    pub enqueued_at: Option<i64>,
    pub due_at: Option<i64>,
    /// The consumer could not even parse the message.
    pub poison: bool,
    /// It is set if the meaning of its fields was guessed from their names, so that its id may not
    /// outlast a failure.
    pub guess: Option<Guess>,
    /// Names with their values as JSON. Empty unless full detail was asked for.
    pub headers: Vec<(String, Vec<u8>)>,
    /// The format's own dead-letter keys, like `headers`.
    pub metadata: Vec<(String, Vec<u8>)>,
    pub payload: Payload,
    /// Fields beside the payload that must match too, where `message_id` was guessed from a name
    /// that different messages may share, such as `stream_id`.
    pub beside_id: Vec<Field>,
    /// The same, where the payload was guessed from what may be a label, such as `event: created`.
    pub beside_payload: Vec<Field>,
    /// The original bytes of a poison message.
    pub raw: Option<Vec<u8>>,
    /// Why the entry can't be decoded, and so is never re-driven.
    pub problem: Option<String>,
    /// It only keeps its framework's books.
    pub is_no_job: bool,
    /// That problem is that a job's id has outlived its data.
    pub is_missing: bool,
    /// What is wrong with a poison message that lies in the DLQ as it was, with no wrapper to say
    /// so. It is shown as a problem, but its bytes can still be re-driven.
    pub flaw: Option<&'static str>,
}

impl DeadLetter {
    pub(crate) fn queue(&self) -> Option<&str> {
        self.queue.as_deref().or(self.source.as_deref())
    }

    /// The time by which it is selected and sorted: when it failed, or if it has not, when it was enqueued.
    pub(crate) fn time(&self) -> Option<i64> {
        match self.state {
            Some(State::Dead) => self.failed_at,
            _ => self.failed_at.or(self.enqueued_at),
        }
    }

    pub(crate) fn records_failure(&self) -> bool {
        self.error.is_some() || self.reason.is_some() || self.exception.is_some() || self.poison
    }

    /// The bytes of those parts that can be large.
    pub(crate) fn size(&self) -> usize {
        let payload = match &self.payload {
            Payload::None => 0,
            Payload::Bytes(bytes) => bytes.len(),
            Payload::Fields(fields) => fields.iter().map(|(_, value)| value.len()).sum(),
        };
        let texts = [&self.error, &self.stack].into_iter().flatten();
        payload + self.raw.as_ref().map_or(0, Vec::len) + texts.map(String::len).sum::<usize>()
    }

    /// Equal for dead letters that are the same message: same source, handler, message id and
    /// payload. Without a message id nothing is known to be a duplicate.
    pub(crate) fn identity(&self) -> Option<u128> {
        let id = self.message_id.as_deref().filter(|id| !id.is_empty())?;
        let mut hasher = Xxh3::new();
        (
            &self.source,
            &self.handler,
            id,
            &self.beside_id,
            &self.payload,
            &self.raw,
        )
            .hash(&mut hasher);
        Some(hasher.digest128())
    }

    /// A hash of source, handler and payload, which outlasts a new message id. The ledger stores
    /// it, so the bytes that are hashed must never change.
    pub(crate) fn fingerprint(&self) -> u128 {
        let [source, handler] =
            [&self.source, &self.handler].map(|name| name.as_deref().unwrap_or("").as_bytes());
        let hasher = match &self.payload {
            Payload::None => digest(
                &[source, handler, self.raw.as_deref().unwrap_or(&[])],
                &self.beside_payload,
            ),
            Payload::Bytes(bytes) => digest(&[source, handler, bytes], &self.beside_payload),
            Payload::Fields(fields) => digest(&[source, handler], fields),
        };
        hasher.digest128()
    }
}
