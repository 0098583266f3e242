//! A plain list that the operator calls a work queue, and the `:processing` list beside it.

use super::inspect::{self, Backlog, Inspector, JobQueue};
use super::names::{among, words};
use super::{KeyInfo, Queue, babelqueue, lossy};
use crate::json::{Object, Value};
use crate::model::{ContainerKind, Details, End, Finding, Kind, Name, Severity};
use crate::store::{Result, list, query};
use crate::time;
use crate::words::counted;

/// A field with one of these words in its name holds the time at which a job was made.
const TIME_WORDS: &str = "timestamp created enqueued queued ts";
const ADVICE: &str = "Once you know that their worker is gone, put each back with LMOVE. Until then no write is safe.";

pub(crate) fn inspect(inspector: &Inspector, key: &Name) -> JobQueue {
    let mut queue = JobQueue::new(Queue::at(&KeyInfo::new(key, ContainerKind::List)));
    queue.backlog = Backlog::Lag;
    queue.read_backlog(inspector.reader, 0);
    queue.check(Kind::StalledJobs, left_behind(inspector, key));
    queue
}

/// When the older of a list's two end elements was made, if they say.
fn oldest_time(inspector: &Inspector, key: &Name) -> Result<Option<i64>> {
    let mut times = Vec::new();
    for end in [End::Left, End::Right] {
        for element in inspector.reader.ask(list::elements_from(end, key, 0, 1))? {
            for (name, value) in Object::parse(&element).iter().flat_map(Object::to_pairs) {
                if words(name.as_bytes())
                    .iter()
                    .any(|word| among(word, TIME_WORDS))
                {
                    times.extend(time::parse_timestamp(&lossy(&Value(&value).content())));
                }
            }
        }
    }
    Ok(times.into_iter().min())
}

/// A list records no time of its own, so without other evidence the finding is only for information.
fn left_behind(inspector: &Inspector, queue: &Name) -> Result<Option<Finding>> {
    let (reader, key) = (inspector.reader, queue.with_suffix(":processing"));
    let command = inspect::first_elements(&key);
    let found = |count, message| {
        let finding = inspect::stalled(&key, count, command.clone(), ADVICE)?;
        Some(Finding { message, ..finding })
    };
    // Reading the list would reset this clock, so it is asked first, and then the list is left alone.
    if let Ok(Some(idle)) = reader.ask(query::untouched_for(&key))
        && idle >= inspector.dead_after
    {
        let message = format!(
            "It holds jobs, and no client has touched it for {}.",
            time::rough(idle)
        );
        let finding = found(1, message);
        return Ok(finding.map(|finding| Finding {
            details: Details::None,
            ..finding
        }));
    }
    if let Some(overdue) =
        babelqueue::overdue(reader, queue, inspector.now - inspector.stale_after)?
    {
        let advice = "Start a worker for this queue: it takes overdue reservations back.";
        return Ok(inspect::stalled(queue, overdue, command, advice));
    }
    let count = reader.ask(query::length(&key, ContainerKind::List))?;
    if count == 0 {
        return Ok(None);
    }
    let held = counted(count, "job");
    // Behind a backlog, even a job that was taken just now is old.
    let waiting_since = oldest_time(inspector, queue)?
        .unwrap_or(inspector.now)
        .min(inspector.now);
    Ok(match oldest_time(inspector, &key)? {
        Some(made) if waiting_since.saturating_sub(made) < inspector.dead_after => None,
        Some(made) => {
            let age = time::rough(inspector.now.saturating_sub(made));
            found(
                count,
                format!("{held} in progress, of which the oldest was made {age} ago."),
            )
        }
        None => {
            let message = format!(
                "{held} in progress. They record no time, so a live worker's can't be told from a dead one's."
            );
            found(count, message).map(|finding| Finding {
                severity: Severity::Info,
                ..finding
            })
        }
    })
}
