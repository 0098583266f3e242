//! How old a dead letter is, and how sure that is.

use super::jobs::DAY;
use super::{Detail, Dlq};
use crate::model::{Entry, StreamId};
use crate::store::{self, Reader, Stream};
use crate::time;

impl Dlq {
    /// When the entry reached the DLQ. Where the container does not record that, it is the time of failure.
    pub(crate) fn arrival(&self, entry: &Entry) -> Option<i64> {
        entry
            .arrived()
            .or_else(|| self.decode(entry, Detail::Summary).failed_at)
    }

    /// Like `arrival`, but only where that is sure enough to delete the entry by.
    pub(crate) fn sure_arrival(&self, entry: &Entry, trusts_ids: bool) -> Option<i64> {
        let letter = super::decode_body(&entry.body, &self.context, Detail::Summary);
        let recorded = letter.failed_at.and_then(time::plausible);
        let is_declared = letter.guess.is_none() || self.context.mapping.names_failure_time();
        let Some(id) = entry.stream_id() else {
            // A bare `timestamp` may be when the message was made.
            let is_clear = letter.guess.is_some_and(|guess| guess.has_failure_time);
            return recorded.filter(|_| is_declared || is_clear);
        };
        // A producer may choose ids that are no times, or copy them from the originals.
        let is_copied = !trusts_ids || letter.message_id == Some(id.to_string());
        match (id.clock_time().filter(|_| !is_copied), recorded) {
            (by_id, Some(_)) if is_declared => by_id.max(recorded),
            // A time without a zone can be off by less than a day.
            (Some(by_id), Some(recorded)) if recorded - by_id > DAY => None,
            (Some(by_id), _) => Some(by_id).max(recorded),
            (None, _) => None,
        }
    }

    /// Whether the entry itself says plainly when it failed.
    pub(crate) fn states_failure_time(&self, entry: &Entry) -> bool {
        let letter = super::decode_body(&entry.body, &self.context, Detail::Summary);
        letter
            .guess
            .is_none_or(|guess| guess.has_failure_time && letter.failed_at.is_some())
    }

    /// Whether the stream's first or last entry is or was in its queue too, under the same id.
    pub(crate) fn has_copied_ids(&self, reader: &Reader) -> bool {
        let (Some(stream), Some(queue)) = (&self.stream, super::dlq_stem(&self.key)) else {
            return false;
        };
        let entry_at = |key, id| reader.ask(store::stream::entry_at(key, id)).ok().flatten();
        let is_copy = |id: StreamId| {
            let Some(original) = entry_at(&queue, id) else {
                return false;
            };
            let holds_it = |copy: Entry| {
                let mut fields = original.body.fields().iter();
                fields.all(|field| copy.body.fields().contains(field))
            };
            entry_at(&self.key, id).is_some_and(holds_it)
        };
        // A consumer may delete the original, which leaves its id behind in the queue's own figures.
        let deleted = Stream::read(reader, &queue)
            .ok()
            .flatten()
            .and_then(|queue| queue.info.max_deleted);
        (deleted.is_some() && deleted == stream.info.last)
            || stream.info.first.is_some_and(is_copy)
            || stream.info.last.is_some_and(is_copy)
    }
}
