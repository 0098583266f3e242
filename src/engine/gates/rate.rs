//! Lets at most so many messages through in a second, evenly spread.

use std::time::{Duration, Instant};

use super::Gate;
use super::limit::sends;
use crate::engine::{Decision, Run, Step};
use crate::model::{Entry, Result, StreamId};

/// How many batches a second a fast rate is spread over.
const TICKS: f64 = 50.0;

pub(crate) struct Rate {
    per_second: f64,
    next: Instant,
}

impl Rate {
    pub(crate) fn new(per_second: f64) -> Self {
        Self {
            per_second,
            next: Instant::now(),
        }
    }

    /// How long to wait from `now`, and how many may go then.
    fn turn(&mut self, now: Instant) -> (Duration, usize) {
        // Time lost to a stall is not made up for with a burst.
        self.next = self.next.max(now);
        (self.next - now, ((self.per_second / TICKS) as usize).max(1))
    }
}

impl Gate for Rate {
    fn admit(&mut self, run: &mut Run, first: &Step, wanted: usize) -> Result<usize> {
        if first.to.is_none() {
            return Ok(wanted);
        }
        let (wait, count) = self.turn(Instant::now());
        run.reader.sleep(wait);
        Ok(wanted.min(count))
    }

    /// Only what went counts. So a batch that must be read again keeps its turn, and does not go
    /// stale in another wait.
    fn passed(&mut self, _: &Entry, decision: &Decision, _: Option<StreamId>) {
        if sends(decision) {
            self.next += Duration::from_secs_f64(1.0 / self.per_second);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gates::limit::tests::moving;

    #[test]
    fn each_message_delays_the_next_and_a_stall_earns_no_burst() {
        let mut rate = Rate::new(100.0);
        let start = rate.next;
        rate.passed(&Entry::gone(StreamId::MIN), &moving("a"), None);
        assert_eq!(rate.turn(start), (Duration::from_millis(10), 2));
        assert_eq!(
            rate.turn(start + Duration::from_secs(9)),
            (Duration::ZERO, 2)
        );
    }
}
