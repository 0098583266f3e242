//! Decodes the next page on another thread while the server is busy with this one.
//!
//! Only pure work is done ahead, so throwing it away changes nothing. Its entries may be stale by
//! the time they are written, which the scripts check as they do for any page.

use std::thread;

use crate::format::{self, Detail, Edits, Replay};
use crate::model::{DeadLetter, Entry, Skip};
use crate::queue::Dlq;

/// What was worked out for one entry.
pub(crate) struct Decoded {
    pub letter: DeadLetter,
    /// `None` if that was left for later.
    pub replay: Option<Result<Replay, Skip>>,
}

#[derive(Clone, Copy)]
pub(super) struct Decoder<'a> {
    pub dlq: &'a Dlq,
    pub detail: Detail,
    pub edits: &'a Edits,
}

impl Decoder<'_> {
    fn decode(self, entry: &Entry) -> Decoded {
        let letter = self.dlq.decode(entry, self.detail);
        // The user's jq program must not meet entries that they did not select.
        let replay = (letter.problem.is_none() && !self.edits.rewrites())
            .then(|| format::replay(&entry.body, &letter, &self.dlq.context, self.edits));
        Decoded { letter, replay }
    }

    /// Decodes `page` into `decoded` while `work` runs. Where no thread can be had, it decodes nothing.
    pub(super) fn during<T>(self, page: &[Entry], decoded: &mut Vec<Decoded>, work: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let decode = || decoded.extend(page.iter().map(|entry| self.decode(entry)));
            let _ = thread::Builder::new().spawn_scoped(scope, decode);
            work()
        })
    }
}
