//! Work queues that are one plain list: which lists are such, and what is overdue around them.

use super::{Inspector, JobQueue, overdue};
use crate::framework::laravel::keys::NOTIFY;
use crate::framework::{self, Context, Detail, work_list};
use crate::model::{Body, Details, Entry, Fault, Finding, Kind, Name, State, Tolerate};
use crate::store::{Reader, Result, list, probes};
use crate::time;

/// Keys with these endings hold an SDK's messages too, but only beside its queue.
const BESIDE_A_QUEUE: [&str; 2] = [":processing", NOTIFY];

/// Whether the list starts with a message in an SDK's own envelope that has not failed.
pub(crate) fn is_queue_of_an_sdk(reader: &Reader, key: &Name) -> bool {
    if BESIDE_A_QUEUE
        .iter()
        .any(|ending| key.without_suffix(ending).is_some())
    {
        return false;
    }
    let mut head = reader.ask(list::elements(key, 0, 1)).unwrap_or_default();
    let Some(first) = head.pop() else {
        return false;
    };
    let entry = Entry::loose(Body::Element(first));
    let letter = framework::decode(&entry, &Context::of_key(key), Detail::Summary);
    letter.guess.is_none()
        && letter.kind.is_some()
        && letter.problem.is_none()
        && !letter.records_failure()
}

pub(crate) fn inspect(inspector: &Inspector, key: &Name) -> JobQueue {
    let mut queue = work_list::inspect(inspector, key);
    for location in &queue.queue.locations {
        if location.states == State::DELAYED {
            queue
                .checked
                .check(Kind::OverdueJobs, late(inspector, &location.key));
        }
    }
    // Counting a list resets its idle time, so one that was judged by that alone is left uncounted.
    for finding in &queue.checked.findings {
        if matches!(finding.details, Details::None) {
            queue
                .queue
                .locations
                .retain(|location| finding.stream.as_ref() != Some(&location.key));
        }
    }
    queue
}

/// The key is only a guess, and its scores may be seconds, milliseconds or no times at all.
fn late(inspector: &Inspector, key: &Name) -> Result<Option<Finding>> {
    let first = inspector
        .reader
        .ask(probes::scores_up_to(key, f64::INFINITY, 1));
    let mut first = first.or_on(&[Fault::WrongType, Fault::Denied], Vec::new())?;
    let Some((_, score)) = first.pop() else {
        return Ok(None);
    };
    let Some(due) = time::parse_timestamp(&score.to_string()) else {
        return Ok(None);
    };
    let limit = inspector.now.saturating_sub(inspector.grace(None)) as f64 * score / due as f64;
    let advice = "Start a worker for this queue, or whatever moves its delayed jobs on.";
    overdue(inspector.reader, key, limit, advice)
}
