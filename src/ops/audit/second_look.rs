//! Where one look can't tell whether anybody takes from a queue, a second does.

use std::time::Duration;

use crate::framework::inspect::{Backlog, Inspector, JobQueue};

/// Workers that poll, or that start for each burst of jobs, come round within this time.
const POLL: Duration = Duration::from_millis(1_200);
/// A job that has waited this many milliseconds needs no second look.
const LONG_WAIT: i64 = 10_000;

/// A backlog from `long_backlog` on whose age is unknown is judged by its length, unless it moves.
/// A look that `is_brief` does not wait for workers that sleep long, and leaves their number unknown.
pub(super) fn look_again(
    inspector: &Inspector,
    queues: &mut [JobQueue],
    long_backlog: u64,
    is_brief: bool,
) {
    let mut doubtful = Vec::new();
    for queue in queues {
        let is_recent = queue
            .since
            .is_none_or(|since| since > inspector.now - LONG_WAIT);
        if queue.since.is_some() && !is_recent {
            queue.sleep = Duration::ZERO;
        }
        if is_brief && queue.sleep > POLL {
            continue;
        }
        let seems_deserted = queue.shows_no_work || (queue.workers == Some(0) && is_recent);
        let is_unjudged = queue.backlog == Backlog::Watched
            && queue.since.is_none()
            && queue.waiting >= Some(long_backlog);
        if (seems_deserted || is_unjudged) && queue.paused.is_none() && !queue.heads.is_empty() {
            doubtful.push(queue);
        }
    }
    if doubtful.is_empty() {
        return;
    }
    let reader = inspector.reader;
    reader.sleep(
        doubtful
            .iter()
            .map(|queue| queue.sleep)
            .fold(POLL, Duration::max),
    );
    let unmoved = reader.side_by_side(&doubtful, |queue| {
        queue.heads.iter().all(|head| head.is_still_there(reader))
    });
    for (queue, is_unmoved) in doubtful.into_iter().zip(unmoved) {
        if !is_unmoved {
            queue.workers = queue.workers.filter(|&count| count > 0);
        } else if queue.shows_no_work {
            queue.workers = Some(0);
        } else if queue.workers != Some(0) {
            queue.backlog = Backlog::Lag;
        }
    }
}
