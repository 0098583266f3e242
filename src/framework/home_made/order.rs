//! Tells from the entries' times which end of a list is its oldest.

use super::letter::created_at;
use crate::framework::{Detail, Dlq};
use crate::model::{Body, End, Entry, Fault};
use crate::store::{self, Reader, list};

/// How many elements are read at each end.
const SAMPLE: u64 = 4;

/// Only a guessed layout is judged, since every framework's own lists grow on the right.
pub(in crate::framework) fn oldest_end(reader: &Reader, dlq: &Dlq) -> store::Result<End> {
    let length = dlq.extent.length;
    if length < 2 || dlq.context.claimed.is_some() {
        return Ok(End::Left);
    }
    let left = SAMPLE.min(length / 2);
    let right = SAMPLE.min(length - left);
    let (mut times, mut are_failure_times) = (Vec::new(), true);
    let mut creations = Vec::new();
    for (first, count) in [(0, left), (length - right, right)] {
        let elements = match reader.ask(list::elements(&dlq.key, first, count)) {
            Err(error) if error.fault() == Fault::Denied => return Ok(End::Left),
            elements => elements?,
        };
        for element in elements {
            let entry = Entry::loose(Body::Element(element));
            let letter = dlq.decode(&entry, Detail::Summary);
            match (letter.guess, letter.failed_at) {
                (Some(guess), Some(at)) => {
                    times.push(at);
                    are_failure_times &= guess.has_failure_time;
                }
                (Some(_), None) => creations.extend(created_at(&entry.body, &dlq.context)),
                (None, _) => {}
            }
        }
        if times.is_empty() && creations.is_empty() {
            break;
        }
    }
    // A bare `timestamp` may be when a message was made, and a few of those can be in any order.
    Ok(if times.is_empty() {
        by_creation(&creations)
    } else if are_failure_times || times.len() > 3 {
        by_times(&times)
    } else {
        End::Left
    })
}

/// Messages need not die in the order in which they were made, so these times must leave no doubt.
fn by_creation(times: &[i64]) -> End {
    let falls = times.windows(2).filter(|pair| pair[0] > pair[1]).count();
    let rises = times.windows(2).filter(|pair| pair[0] < pair[1]).count();
    if falls >= 3 + 3 * rises {
        End::Right
    } else {
        End::Left
    }
}

/// `times` are in the order of the list, from the left. The two ends alone can mislead, because a
/// restore puts old entries at the newest end.
fn by_times(times: &[i64]) -> End {
    let falls = times.windows(2).filter(|pair| pair[0] > pair[1]).count();
    let rises = times.windows(2).filter(|pair| pair[0] < pair[1]).count();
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
