//! Reads the next page on another thread, while this one is tallied.
//!
//! An entry takes longer to decode and select than to read. So the reading thread spends the time
//! that it would wait on judging the entries of its page.

use std::ops::ControlFlow;

use crate::framework::{Detail, Dlq};
use crate::model::{DeadLetter, Entry};
use crate::select::{Miss, Selection, Selector};
use crate::store::{self, Reader, Scanner, read_ahead};

/// A shorter page is of large entries or ends the queue, so judging it early would only cost memory.
const JUDGED_FROM: usize = 100;
/// A letter may expand to many times the size of its entry, so judging ends when they hold this much.
const JUDGED_BYTES: usize = 1 << 20;

/// For each of the leading entries of a page, its letter if it is selected.
pub(super) type Verdicts = Vec<Result<DeadLetter, Miss>>;

/// Visits each page on this thread, oldest first.
pub(super) fn each_page<B>(
    reader: &mut Reader,
    scanner: &mut Scanner,
    dlq: &Dlq,
    selection: &Selection,
    detail: Detail,
    mut visit: impl FnMut(Vec<Entry>, Verdicts) -> ControlFlow<B>,
) -> store::Result<ControlFlow<B>> {
    let mut selector = Selector::new(selection);
    let read = move |has_time: &dyn Fn() -> bool| -> store::Result<_> {
        let Some(entries) = scanner.page_unless_stopped(reader)? else {
            return Ok(None);
        };
        let (mut verdicts, mut bytes) = (Vec::new(), 0);
        // One selector must see every entry to notice that a prefix fits two causes.
        if selection.has_whole_causes() && entries.len() >= JUDGED_FROM {
            for entry in &entries {
                let is_fatal = matches!(verdicts.last(), Some(Err(Miss::Fatal(_))));
                if is_fatal || bytes > JUDGED_BYTES || !has_time() {
                    break;
                }
                let verdict = selector.select(dlq, entry, detail);
                bytes += verdict.as_ref().map_or(0, DeadLetter::size);
                verdicts.push(verdict);
            }
        }
        Ok(Some((entries, verdicts)))
    };
    read_ahead(read, |(entries, verdicts)| visit(entries, verdicts))
}
