//! How fast a queue grows or drains, from counts that are taken one after another.

use std::collections::VecDeque;
use std::fmt;

use crate::words::number;

/// How many counts are kept.
const KEPT: usize = 64;
/// The rate covers so many milliseconds: enough to even out bursts, and few enough to show a fix.
const WINDOW: i64 = 30_000;

/// The latest counts of one queue, each with its time in milliseconds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trend {
    samples: VecDeque<(i64, u64)>,
    /// So many of the newest count towards the rate.
    fresh: usize,
}

/// Jobs that arrive less jobs that leave, in a second. It reads like `+12/s` or `-40/min`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate(pub f64);

impl Trend {
    /// A count that could not be seen, or a clock that did not advance, starts the trend afresh.
    pub(crate) fn record(&mut self, at: i64, count: Option<u64>) {
        if count.is_none() || self.samples.back().is_some_and(|&(last, _)| at <= last) {
            self.samples.clear();
        }
        self.samples.extend(count.map(|count| (at, count)));
        self.fresh = self.fresh.saturating_add(1);
        if self.samples.len() > KEPT {
            self.samples.pop_front();
        }
    }

    /// The counts so far are kept, but only later ones make the rate.
    pub(crate) fn forget_rate(&mut self) {
        self.fresh = 0;
    }

    /// The milliseconds from the oldest count to the newest.
    pub(crate) fn span(&self) -> i64 {
        let ends = self.samples.front().zip(self.samples.back());
        ends.map_or(0, |(first, last)| last.0.saturating_sub(first.0))
    }

    /// The oldest comes first.
    pub(crate) fn counts(&self) -> Vec<u64> {
        self.samples.iter().map(|&(_, count)| count).collect()
    }

    /// The net rate over the last half minute, or between the last two counts if they are further
    /// apart. One count alone has none.
    pub(crate) fn rate(&self) -> Option<Rate> {
        let mut earlier = self.samples.iter().rev().take(self.fresh);
        let (&(now, count), previous) = (earlier.next()?, earlier.next()?);
        let in_window = earlier.take_while(|(at, _)| now.saturating_sub(*at) <= WINDOW);
        let &(then, before) = in_window.last().unwrap_or(previous);
        let seconds = now.saturating_sub(then) as f64 / 1_000.0;
        Some(Rate((count as f64 - before as f64) / seconds))
    }

    /// The milliseconds until the queue is empty at this rate, if it holds jobs and is draining.
    pub(crate) fn time_to_empty(&self) -> Option<i64> {
        let (&(_, count), Rate(rate)) = (self.samples.back()?, self.rate()?);
        (count > 0 && rate < 0.0).then(|| (count as f64 / -rate * 1_000.0).ceil() as i64)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, speed) = (if self.0 < 0.0 { '-' } else { '+' }, self.0.abs());
        let (figure, unit) = match speed {
            0.0 => return f.write_str("0/s"),
            1.0.. => (speed, "s"),
            _ if speed * 60.0 >= 1.0 => (speed * 60.0, "min"),
            _ => ((speed * 3_600.0).max(1.0), "h"),
        };
        write!(f, "{sign}{}/{unit}", number(figure.round() as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample is a second and a count.
    fn trend(samples: &[(i64, u64)]) -> Trend {
        let mut trend = Trend::default();
        for &(second, count) in samples {
            trend.record(second * 1_000, Some(count));
        }
        trend
    }

    #[test]
    fn one_count_says_nothing() {
        let trend = trend(&[(0, 500)]);
        assert_eq!((trend.rate(), trend.time_to_empty()), (None, None));
    }

    #[test]
    fn a_draining_queue_has_a_time_to_empty() {
        let trend = trend(&[(0, 1_000), (2, 950), (4, 960), (10, 900)]);
        assert_eq!(trend.rate(), Some(Rate(-10.0)));
        assert_eq!(trend.time_to_empty(), Some(90_000));
    }

    #[test]
    fn a_queue_that_grows_stands_still_or_is_empty_has_none() {
        for (last, rate) in [(120, 10.0), (100, 0.0), (0, -50.0)] {
            let trend = trend(&[(0, 100), (2, last)]);
            assert_eq!(trend.rate(), Some(Rate(rate)));
            assert_eq!(trend.time_to_empty(), None);
        }
    }

    #[test]
    fn the_rate_forgets_what_happened_before_its_window() {
        let trend = trend(&[(0, 0), (70, 900), (80, 800), (100, 600)]);
        assert_eq!(trend.rate(), Some(Rate(-10.0)));
    }

    #[test]
    fn counts_that_are_far_apart_still_give_a_rate() {
        assert_eq!(trend(&[(0, 0), (600, 1_200)]).rate(), Some(Rate(2.0)));
    }

    #[test]
    fn an_unseen_count_or_a_clock_that_jumps_back_starts_afresh() {
        let mut unseen = trend(&[(0, 10), (2, 8)]);
        unseen.record(4_000, None);
        assert_eq!((unseen.counts(), unseen.rate()), (vec![], None));
        assert_eq!(trend(&[(5, 10), (7, 8), (1, 6)]).counts(), [6]);
    }

    #[test]
    fn a_rate_can_be_forgotten_without_the_counts() {
        let mut trend = trend(&[(0, 900), (2, 900)]);
        trend.forget_rate();
        trend.record(4_000, Some(100));
        assert_eq!(trend.rate(), None);
        trend.record(6_000, Some(90));
        assert_eq!((trend.rate(), trend.span()), (Some(Rate(-5.0)), 6_000));
    }

    #[test]
    fn only_the_latest_counts_are_kept() {
        let samples = Vec::from_iter((0..1_000).map(|n| (n, n as u64)));
        let counts = trend(&samples).counts();
        assert_eq!((counts.len(), counts.last()), (KEPT, Some(&999)));
    }

    #[test]
    fn a_slow_rate_is_never_rounded_to_nothing() {
        let rates = [0.0, 1_234.4, -1.0, -0.5, 0.001, -1e-9].map(|rate| Rate(rate).to_string());
        assert_eq!(
            rates,
            ["0/s", "+1,234/s", "-1/s", "-30/min", "+4/h", "-1/h"]
        );
    }
}
