//! The request to stop early, which a signal raises and long loops poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Holds the number of the signal that asked to stop, or 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop(pub Arc<AtomicUsize>);

impl Stop {
    pub(crate) fn signal(&self) -> Option<u8> {
        u8::try_from(self.0.load(Ordering::Relaxed)).ok().filter(|&signal| signal != 0)
    }

    pub(crate) fn requested(&self) -> bool {
        self.signal().is_some()
    }

    /// Sleeps for `duration`, or until a stop is requested.
    pub(crate) fn sleep(&self, duration: Duration) {
        let started = Instant::now();
        while !self.requested() {
            let Some(left) = duration.checked_sub(started.elapsed()) else { return };
            std::thread::sleep(left.min(Duration::from_millis(20)));
        }
    }
}
