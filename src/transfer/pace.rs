//! `--rate`: at most so many messages a second, evenly spread.

use std::time::{Duration, Instant};

use crate::stop::Stop;

/// How many batches a second a fast rate is spread over.
const TICKS: f64 = 50.0;

pub(super) struct Pace {
    per_second: f64,
    next: Instant,
}

impl Pace {
    pub(super) fn new(per_second: f64) -> Self {
        Self { per_second, next: Instant::now() }
    }

    /// Waits for its turn, and says how many of `wanted` may go.
    pub(super) fn admit(&mut self, wanted: usize, stop: &Stop) -> usize {
        let now = Instant::now();
        stop.sleep(self.next.saturating_duration_since(now));
        // Time lost to a stall is not made up for with a burst.
        self.next = self.next.max(now);
        wanted.min((self.per_second / TICKS) as usize).max(1)
    }

    /// Counts one that went. A batch that must be read again keeps its turn, or it would go stale
    /// in every wait.
    pub(super) fn spend(&mut self) {
        self.next += Duration::from_secs_f64(1.0 / self.per_second);
    }
}
