//! What it costs the server to take jobs from the middle of a long list, in which others stay.
//!
//! Redis reaches an element by walking from the nearer end: over each element to remove a batch,
//! and over the list's nodes for each job of that batch. If workers have shifted the list, it first
//! walks from the oldest end to find the batch again.

use crate::framework::{Detail, Dlq};
use crate::model::{ContainerKind, Error, Purpose, Result};
use crate::select::{Selection, Selector};
use crate::store::Reader;

/// No call may hold a server with live queues for longer than this many milliseconds.
const LONGEST_CALL: u64 = 50;
/// Below this length no call comes near that, and a list need never be rotated.
const SHORT: u64 = 10_000;

// These were measured on Redis 7.0, with elements of 7 to 2,000 bytes, and rounded up.
const NANOS_AN_ELEMENT: u64 = 30;
const NANOS_TO_READ_A_NODE: u64 = 1_200;
const NANOS_TO_PASS_A_NODE: u64 = 5;
const NODE_BYTES: u64 = 8 << 10;
const BATCH: u64 = 250;

pub(super) fn is_long(dlq: &Dlq) -> bool {
    dlq.context.view.live.is_some()
        && dlq.extent.kind == ContainerKind::List
        && dlq.extent.length > SHORT
}

/// For one call that takes so many jobs of this size, with so many others before and behind them.
fn millis(before: u64, behind: u64, jobs: u64, size: u64) -> u64 {
    let nodes = |elements: u64| elements.min(elements * size / NODE_BYTES);
    let (nearer, mut nanos) = (before.min(behind), 0);
    for walked in [before, nearer] {
        nanos += walked * NANOS_AN_ELEMENT + nodes(walked) * NANOS_TO_READ_A_NODE;
    }
    (nanos + jobs.min(BATCH) * nodes(nearer) * NANOS_TO_PASS_A_NODE) / 1_000_000
}

/// Reads a long list through, if that is needed to tell whether some call would take too long.
pub(super) fn require_short_calls(
    reader: &Reader,
    dlq: &Dlq,
    selection: &Selection,
    can_rotate: bool,
) -> Result<()> {
    if !is_long(dlq) {
        return Ok(());
    }
    let mut scanner = dlq.scanner(selection.span(), Purpose::Show);
    let mut selector = Selector::new(selection);
    let (mut staying, mut ahead, mut longest) = (0, dlq.extent.length, 0);
    while let Some(page) = scanner.page_unless_stopped(reader)? {
        let count = page.len() as u64;
        let size = page
            .iter()
            .map(|entry| entry.body.element().len() as u64)
            .sum::<u64>()
            / count;
        // Twice the size allows for larger jobs further on.
        if millis(staying + ahead, (staying + ahead) / 2, BATCH, 2 * size) <= LONGEST_CALL {
            break;
        }
        let taken = page
            .iter()
            .filter(|entry| selector.select(dlq, entry, Detail::Summary).is_ok())
            .count() as u64;
        staying += count - taken;
        if taken > 0 {
            longest = longest.max(millis(staying, ahead, taken, size));
        }
        ahead = ahead.saturating_sub(count);
    }
    if longest > LONGEST_CALL {
        return Err(Error::LongList {
            key: dlq.key.clone(),
            millis: longest,
            can_rotate,
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_grows_with_its_distance_its_jobs_and_their_size() {
        assert!(millis(SHORT, SHORT / 2, BATCH, 1 << 20) <= LONGEST_CALL);
        assert!(millis(330_000, 330_000, BATCH, 250) > LONGEST_CALL);
        assert!(millis(330_000, 330_000, 1, 250) <= LONGEST_CALL);
        assert!(millis(330_000, 330_000, BATCH, 8) <= LONGEST_CALL);
        assert_eq!(millis(0, 1_000_000, BATCH, 250), 0);
    }
}
