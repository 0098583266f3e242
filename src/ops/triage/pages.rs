//! Reads the next page on another thread, while this one is tallied.
//!
//! A jq program takes longer to run than its input takes to read. So the reading thread spends the
//! time that it would wait on judging the entries of its page.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread;

use crate::framework::{Detail, Dlq};
use crate::model::Entry;
use crate::select::{Miss, Selection, Selector};
use crate::store::{self, Reader, Scanner};

/// A shorter page is of large entries or ends the queue, so judging it early would only cost memory.
const JUDGED_FROM: usize = 100;

pub(super) struct Page {
    pub entries: Vec<Entry>,
    /// Whether each of the leading entries is selected. Their letters are not kept, since one may
    /// expand to many times the size of its entry.
    pub verdicts: Vec<Result<(), Miss>>,
}

impl Page {
    pub(super) fn new(entries: Vec<Entry>) -> Self {
        Self {
            entries,
            verdicts: Vec::new(),
        }
    }

    /// The next entry that is worth judging early.
    fn unjudged(&self) -> Option<&Entry> {
        let is_fatal = matches!(self.verdicts.last(), Some(Err(Miss::Fatal(_))));
        if is_fatal || self.entries.len() < JUDGED_FROM {
            return None;
        }
        self.entries.get(self.verdicts.len())
    }
}

/// Visits each page on this thread, oldest first.
pub(super) fn each_page<B>(
    reader: &mut Reader,
    scanner: &mut Scanner,
    dlq: &Dlq,
    selection: &Selection,
    mut visit: impl FnMut(Page) -> ControlFlow<B>,
) -> store::Result<ControlFlow<B>> {
    let (sender, pages) = mpsc::sync_channel(1);
    thread::scope(|scope| {
        let reading = scope.spawn(move || {
            let mut selector = selection
                .is_worth_sharing()
                .then(|| Selector::new(selection));
            while let Some(entries) = scanner.page_unless_stopped(reader)? {
                if hand_over(Page::new(entries), &sender, dlq, selector.as_mut()).is_break() {
                    break;
                }
            }
            Ok(())
        });
        for page in pages {
            if let ControlFlow::Break(why) = visit(page) {
                return Ok(ControlFlow::Break(why));
            }
        }
        let outcome = reading.join().unwrap_or_else(|panic| resume_unwind(panic));
        outcome.map(ControlFlow::Continue)
    })
}

/// Sends the page as soon as there is room for it. It breaks once no more pages are wanted.
fn hand_over(
    mut page: Page,
    sender: &SyncSender<Page>,
    dlq: &Dlq,
    mut selector: Option<&mut Selector>,
) -> ControlFlow<()> {
    loop {
        page = match sender.try_send(page) {
            Ok(()) => return ControlFlow::Continue(()),
            Err(TrySendError::Disconnected(_)) => return ControlFlow::Break(()),
            Err(TrySendError::Full(page)) => page,
        };
        let (Some(selector), Some(entry)) = (&mut selector, page.unjudged()) else {
            break;
        };
        let verdict = selector.select(dlq, entry, Detail::Summary).map(drop);
        page.verdicts.push(verdict);
    }
    match sender.send(page) {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    }
}
