//! When a canary looks, and how closely.

use std::time::{Duration, Instant};

use crate::model::Result;
use crate::store::Reader;

const POLL: Duration = Duration::from_millis(200);

pub(super) trait Clock {
    fn now(&self) -> Instant;
    fn sleep(&self, duration: Duration);
    fn is_stopped(&self) -> bool;
}

impl Clock for Reader {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, duration: Duration) {
        self.sleep(duration);
    }

    fn is_stopped(&self) -> bool {
        self.is_cancelled()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// This much of the watch is left, so only a failure counts.
    Early(Duration),
    /// The watch is over, so whatever is unfinished counts too. Large keys are still spared.
    Quick,
    Thorough,
}

/// Looks again and again for as long as `length`, and returns the first trouble that it sees.
pub(super) fn watch<T>(
    clock: &impl Clock,
    length: Duration,
    mut look: impl FnMut(Look) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let end = clock.now() + length;
    while !clock.is_stopped() && clock.now() < end {
        let started = clock.now();
        if let Some(trouble) = look(Look::Early(end - started))? {
            return Ok(Some(trouble));
        }
        // A look through large keys should keep the server busy for only a part of the time.
        let pause = POLL.max((clock.now() - started) * 3);
        clock.sleep(pause.min(end - clock.now()));
    }
    // A message that is being retried can slip between two looks, but hardly between all of these.
    for closeness in [Look::Quick, Look::Quick, Look::Thorough] {
        if !clock.is_stopped()
            && let Some(trouble) = look(closeness)?
        {
            return Ok(Some(trouble));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Time passes only when it is told to.
    struct Driven {
        start: Instant,
        passed: Cell<Duration>,
        stops_at: Duration,
    }

    impl Driven {
        fn stopping_at(stops_at: Duration) -> Self {
            Self {
                start: Instant::now(),
                passed: Cell::default(),
                stops_at,
            }
        }
    }

    impl Clock for Driven {
        fn now(&self) -> Instant {
            self.start + self.passed.get()
        }

        fn sleep(&self, duration: Duration) {
            self.passed.update(|passed| passed + duration);
        }

        fn is_stopped(&self) -> bool {
            self.passed.get() >= self.stops_at
        }
    }

    const HOUR: Duration = Duration::from_secs(3_600);

    /// The looks of an hour's watch that sees nothing, where each takes so long.
    fn looks(clock: &Driven, each: Duration) -> Vec<Look> {
        let mut looks = Vec::new();
        let seen = watch(clock, HOUR, |look| {
            looks.push(look);
            clock.sleep(each);
            Ok(None::<()>)
        });
        assert_eq!(seen, Ok(None));
        looks
    }

    #[test]
    fn a_quiet_watch_lasts_its_whole_length_and_ends_with_a_thorough_look() {
        let clock = Driven::stopping_at(Duration::MAX);
        let looks = looks(&clock, Duration::ZERO);
        assert_eq!(clock.passed.get(), HOUR);
        assert_eq!(looks[1], Look::Early(HOUR - POLL));
        assert_eq!(looks[18_000..], [Look::Quick, Look::Quick, Look::Thorough]);
    }

    #[test]
    fn slow_looks_take_a_quarter_of_the_time() {
        let looks = looks(&Driven::stopping_at(Duration::MAX), Duration::from_secs(1));
        assert_eq!(looks.len(), 900 + 3);
    }

    #[test]
    fn a_failure_ends_the_watch_at_once() {
        let clock = Driven::stopping_at(Duration::MAX);
        let seen = watch(&clock, HOUR, |_| {
            Ok((clock.passed.get() >= POLL * 5).then_some("back"))
        });
        assert_eq!((seen, clock.passed.get()), (Ok(Some("back")), POLL * 5));
    }

    #[test]
    fn a_watch_that_is_stopped_takes_no_final_look() {
        let looks = looks(&Driven::stopping_at(POLL * 2), Duration::ZERO);
        assert_eq!(looks, [Look::Early(HOUR), Look::Early(HOUR - POLL)]);
    }
}
