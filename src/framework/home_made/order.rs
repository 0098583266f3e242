//! Tells from the entries' times which end of a list is its oldest.

use super::letter::created_at;
use crate::framework::{Detail, Dlq, raw};
use crate::model::{Body, End, Entry, Fault};
use crate::store::{self, Reader, list};

/// How many elements are read at each end.
const SAMPLE: u64 = 4;

/// What an element says of its time.
enum Time {
    Failure(i64),
    /// A bare `timestamp` may be when a message was made, and a few of those can be in any order.
    Unnamed(i64),
    Creation(i64),
    Unknown,
    /// Every framework's own lists grow on the right.
    Needless,
}

fn time_of(dlq: &Dlq, element: Vec<u8>) -> Time {
    let entry = Entry::loose(Body::Element(element));
    let letter = dlq.decode(&entry, Detail::Summary);
    match (letter.guess, letter.failed_at) {
        (Some(guess), Some(at)) if guess.has_failure_time => Time::Failure(at),
        (Some(_), Some(at)) => Time::Unnamed(at),
        (Some(_), None) => {
            created_at(&entry.body, &dlq.context).map_or(Time::Unknown, Time::Creation)
        }
        (None, _) if letter.format == raw::RAW.name => Time::Unknown,
        (None, _) => Time::Needless,
    }
}

/// The oldest end, and whether that is more than a guess.
pub(in crate::framework) fn oldest_end(reader: &Reader, dlq: &Dlq) -> store::Result<(End, bool)> {
    let length = dlq.extent.length;
    if length < 2 || dlq.context.claimed.is_some() {
        return Ok((End::Left, true));
    }
    let left = SAMPLE.min(length / 2);
    let places = (0..left).chain(length - SAMPLE.min(length - left)..length);
    let queries = places.map(|place| list::elements(&dlq.key, place, 1));
    let (mut times, mut creations) = (Vec::new(), Vec::new());
    let (mut are_failure_times, mut is_known_format) = (true, false);
    for time in reader.ask_all_into(queries, |mut found| Some(time_of(dlq, found.pop()?))) {
        match time {
            Err(error) if error.fault() == Fault::Denied => return Ok((End::Left, false)),
            Err(error) => return Err(error),
            Ok(Some(Time::Failure(at))) => times.push(at),
            Ok(Some(Time::Unnamed(at))) => {
                times.push(at);
                are_failure_times = false;
            }
            Ok(Some(Time::Creation(at))) => creations.push(at),
            Ok(Some(Time::Needless)) => is_known_format = true,
            Ok(Some(Time::Unknown) | None) => {}
        }
    }
    Ok(if times.is_empty() {
        (
            by_creation(&creations),
            is_known_format && creations.is_empty(),
        )
    } else if are_failure_times || times.len() > 3 {
        (by_times(&times), are_failure_times && run_one_way(&times))
    } else {
        (End::Left, false)
    })
}

/// How often a time is above the one before it, and how often below.
fn rises_and_falls(times: &[i64]) -> (usize, usize) {
    let rises = times.windows(2).filter(|pair| pair[0] < pair[1]).count();
    let falls = times.windows(2).filter(|pair| pair[0] > pair[1]).count();
    (rises, falls)
}

fn run_one_way(times: &[i64]) -> bool {
    let (rises, falls) = rises_and_falls(times);
    rises.max(falls) > 3 * rises.min(falls)
}

/// Messages need not die in the order in which they were made, so these times must leave no doubt.
fn by_creation(times: &[i64]) -> End {
    let (rises, falls) = rises_and_falls(times);
    if falls >= 3 + 3 * rises {
        End::Right
    } else {
        End::Left
    }
}

/// `times` are in the order of the list, from the left. The two ends alone can mislead, because a
/// restore puts old entries at the newest end.
fn by_times(times: &[i64]) -> End {
    let (rises, falls) = rises_and_falls(times);
    if (times.first() > times.last() && falls >= rises) || falls >= 3 * rises.max(1) {
        End::Right
    } else {
        End::Left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_times_show_the_oldest_end_even_after_a_restore() {
        for times in [&[][..], &[5, 5], &[1, 2], &[5, 6, 7, 8, 1, 2, 3, 4]] {
            assert_eq!(by_times(times), End::Left, "{times:?}");
        }
        for times in [&[2, 1][..], &[9, 9, 9, 3, 3, 3], &[4, 3, 2, 1, 8, 7, 6, 5]] {
            assert_eq!(by_times(times), End::Right, "{times:?}");
        }
    }

    #[test]
    fn times_of_creation_count_only_if_nearly_all_of_them_fall() {
        for times in [
            &[][..],
            &[3, 2, 1],
            &[5, 5, 5, 5],
            &[8, 3, 6, 5, 7, 4, 2, 1],
        ] {
            assert_eq!(by_creation(times), End::Left, "{times:?}");
        }
        for times in [&[4, 3, 2, 1][..], &[8, 6, 7, 5, 4, 3, 2, 1]] {
            assert_eq!(by_creation(times), End::Right, "{times:?}");
        }
    }
}
