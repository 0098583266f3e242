//! The handle with which a front end asks an operation to stop early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// An operation looks at its handle between batches, so the batch in flight always finishes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Setting this flag cancels the operation. A signal handler may do so.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Sleeps for `duration`, or until the operation is cancelled.
    pub(crate) fn sleep(&self, duration: Duration) {
        let started = Instant::now();
        while !self.is_requested() {
            let Some(left) = duration.checked_sub(started.elapsed()) else {
                return;
            };
            std::thread::sleep(left.min(Duration::from_millis(20)));
        }
    }
}
