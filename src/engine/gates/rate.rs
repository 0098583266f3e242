//! Lets at most so many messages through in a second, evenly spread.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Gate;
use super::limit::sends;
use crate::engine::{Decision, Run, Step};
use crate::model::{Entry, Result, StreamId};

/// How many batches a second a fast rate is spread over.
const TICKS: f64 = 50.0;

/// How many round trips may lie between two batches, without that counting as a stall.
const TRIPS: u32 = 4;

/// Its clones keep one clock, so that the rate holds over all the keys of a run.
#[derive(Clone)]
pub(crate) struct Rate {
    per_second: f64,
    /// When the next message is due. The clock starts with the first.
    next: Rc<Cell<Option<Instant>>>,
}

impl Rate {
    pub(crate) fn new(per_second: f64) -> Self {
        Self {
            per_second,
            next: Rc::default(),
        }
    }

    /// How long to wait from `now`, and how many may go then. What fell due during the latest
    /// round trips goes too, but time that was lost to a stall is not made up for with a burst.
    fn turn(&mut self, now: Instant, round_trip: Duration) -> (Duration, usize) {
        let earliest = now.checked_sub(round_trip * TRIPS).unwrap_or(now);
        let next = self.next.get().unwrap_or(now).max(earliest);
        self.next.set(Some(next));
        let seconds = (now - next).as_secs_f64().max(1.0 / TICKS);
        (next - now, ((self.per_second * seconds) as usize).max(1))
    }
}

impl Gate for Rate {
    fn admit(&mut self, run: &mut Run, first: &Step, wanted: usize) -> Result<usize> {
        if first.to.is_none() {
            return Ok(wanted);
        }
        let (wait, count) = self.turn(Instant::now(), run.reader.round_trip());
        run.reader.sleep(wait);
        Ok(wanted.min(count))
    }

    fn counts_all_destinations(&self) -> bool {
        true
    }

    /// Only what went counts. So a batch that must be read again keeps its turn, and does not go
    /// stale in another wait.
    fn passed(&mut self, _: &Entry, decision: &Decision, _: Option<StreamId>) {
        if sends(decision)
            && let Some(next) = self.next.get()
        {
            self.next
                .set(Some(next + Duration::from_secs_f64(1.0 / self.per_second)));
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
        let (start, near) = (Instant::now(), Duration::ZERO);
        rate.turn(start, near);
        rate.passed(&Entry::gone(StreamId::MIN), &moving("a"), None);
        assert_eq!(rate.turn(start, near), (Duration::from_millis(10), 2));
        assert_eq!(
            rate.turn(start + Duration::from_secs(9), near),
            (Duration::ZERO, 2)
        );
    }

    #[test]
    fn what_fell_due_during_a_round_trip_goes_with_the_next() {
        let mut rate = Rate::new(1024.0);
        let (start, trip) = (Instant::now(), Duration::from_millis(125));
        assert_eq!(rate.turn(start, trip).1, 20);
        assert_eq!(rate.turn(start + trip, trip).1, 128);
        assert_eq!(rate.turn(start + 100 * trip, trip).1, 512);
    }
}
