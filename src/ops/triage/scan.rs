//! Reads the next page on another thread, while this one is tallied.
//!
//! A jq program takes longer to run than its input takes to read. So the reading thread spends the
//! time that it would wait on judging the entries of its page.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::framework::{Detail, Dlq};
use crate::model::Entry;
use crate::select::{Miss, Selection, Selector};
use crate::store::{self, Reader, Scanner, overlap};

/// A shorter page is of large entries or ends the queue, so judging it early would only cost memory.
const JUDGED_FROM: usize = 100;

/// Whether each of the leading entries of a page is selected. Their letters are not kept, since
/// one may expand to many times the size of its entry.
pub(super) type Verdicts = Vec<Result<(), Miss>>;

/// Visits each page on this thread, oldest first.
pub(super) fn each_page<B>(
    reader: &mut Reader,
    scanner: &mut Scanner,
    dlq: &Dlq,
    selection: &Selection,
    mut visit: impl FnMut(Vec<Entry>, Verdicts) -> ControlFlow<B>,
) -> store::Result<ControlFlow<B>> {
    let mut selector = Selector::new(selection);
    let is_wanted = &AtomicBool::new(true);
    let mut read = move || -> store::Result<_> {
        let Some(entries) = scanner.page_unless_stopped(reader)? else {
            return Ok(None);
        };
        let mut verdicts = Vec::new();
        if selection.is_worth_sharing() && entries.len() >= JUDGED_FROM {
            for entry in &entries {
                let is_fatal = matches!(verdicts.last(), Some(Err(Miss::Fatal(_))));
                if is_fatal || is_wanted.load(Ordering::Relaxed) {
                    break;
                }
                verdicts.push(selector.select(dlq, entry, Detail::Summary).map(drop));
            }
        }
        Ok(Some((entries, verdicts)))
    };
    let mut next = read()?;
    while let Some((entries, verdicts)) = next {
        is_wanted.store(false, Ordering::Relaxed);
        let (ahead, flow) = overlap(&mut read, || {
            let flow = visit(entries, verdicts);
            is_wanted.store(true, Ordering::Relaxed);
            flow
        });
        if flow.is_break() {
            return Ok(flow);
        }
        next = ahead.unwrap_or_else(&mut read)?;
    }
    Ok(ControlFlow::Continue(()))
}
