//! Celery's queues. Neither its workers nor its tasks' ages show in Redis.

mod bindings;
mod unacked;

use std::collections::BTreeSet;

use super::keys::{self, BINDING, UNACKED_INDEX};
use crate::framework::inspect::{Backlog, Inspection, Inspector, Installation, JobQueue, LISTED};
use crate::framework::{
    Effort, KeyMatch, Located, Queue, Queues, Reach, Route, SCAN_STEPS, is_named_dlq,
};
use crate::json::Object;
use crate::model::{KeyGlob, Kind, Name, Skip};
use crate::store::{Reader, Result, list, query};
use bindings::{Binding, Bindings};

pub(super) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, effort: Effort) -> Result<bool> {
        // A busy worker's index comes and goes with each task, so its name has to be enough.
        if found.proof.without_suffix(UNACKED_INDEX).is_some()
            || keys::of_results(&found.proof).is_some()
        {
            return Ok(true);
        }
        if reader.ask(query::exists(&found.proof))? {
            return Ok(true);
        }
        match &found.reach {
            // An application may well keep Celery's messages in a DLQ of its own.
            Reach::Queue(list) if effort >= Effort::Contents && !is_named_dlq(list) => {
                match reader.ask(list::elements(list, 0, 1))?.first() {
                    Some(first) => Ok(is_task(first)),
                    None => Ok(effort == Effort::Search
                        && all_bindings(reader, &Name::default())?
                            .iter()
                            .any(|binding| binding.queue == *list)),
                }
            }
            _ => Ok(false),
        }
    }

    fn survey(&self, reader: &Reader, installation: &Installation) -> Result<Option<Vec<Queue>>> {
        Bindings::read(reader, installation)?
            .queues(reader, installation)
            .map(Some)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let (reader, mut inspection) = (inspector.reader, Inspection::default());
        for installation in installations {
            let found = Bindings::read(reader, installation)
                .and_then(|bindings| Ok((bindings.queues(reader, installation)?, bindings)));
            let Some((queues, bindings)) = inspection.checked.read(Kind::NoWorker, found) else {
                continue;
            };
            let mut queues = reader.side_by_side(&queues, |queue| {
                let name = &queue.id.name;
                let mut queue = JobQueue::new(queue.clone());
                queue.backlog = Backlog::Lag;
                queue.start_worker = format!("Start a Celery worker for the queue {name}. If one is running, it has stopped consuming: restart it.");
                queue.read_backlog(reader, 1);
                queue
            });
            let unplaced = unacked::judge(inspector, &installation.base, &bindings, &mut queues);
            inspection.checked.extend(unplaced);
            inspection.queues.extend(queues);
        }
        inspection
    }
}

/// Whether this is one of kombu's messages. That shows a queue which is named unlike its exchange.
fn is_task(element: &[u8]) -> bool {
    let properties = Object::parse(element).and_then(|task| task.get("properties")?.object());
    properties.is_some_and(|found| found.has("delivery_tag") && found.has("delivery_info"))
}

/// The bindings of these exchanges' keys.
fn bindings_in(reader: &Reader, keys: &[Name]) -> Result<Vec<Binding>> {
    let mut found = Vec::new();
    for members in reader.ask_all(keys.iter().map(|key| query::set_members(key, LISTED))) {
        found.extend(members?.iter().filter_map(Binding::parse));
    }
    Ok(found)
}

/// Where no worker has left its mailbox, a large database is searched only in part.
fn all_bindings(reader: &Reader, base: &Name) -> Result<Vec<Binding>> {
    let prefix = base.with_suffix(BINDING);
    let has_had_workers = reader.ask(query::exists(&prefix.with_suffix("celery.pidbox")))?;
    let steps = if has_had_workers {
        usize::MAX
    } else {
        SCAN_STEPS
    };
    let (pattern, mut keys) = (KeyGlob::escaped(&prefix).with_suffix("*"), Vec::new());
    reader.each_key(&pattern, "set", steps, |key| keys.push(key))?;
    keys.retain(|key| {
        key.without_prefix(&prefix)
            .is_some_and(|exchange| !keys::is_for_control(&exchange))
    });
    bindings_in(reader, &keys)
}

/// Whether some exchange is bound to the queue, which is all that shows one that is drained.
pub(super) fn is_bound_under(reader: &Reader, base: &Name, queue: &Name) -> Result<bool> {
    let has_it = |bindings: Vec<Binding>| bindings.iter().any(|binding| binding.queue == *queue);
    let own_exchange = keys::binding(base, queue);
    Ok(has_it(bindings_in(reader, &[own_exchange])?) || has_it(all_bindings(reader, base)?))
}

/// The list that a task with this routing key came from. Celery mostly gives the queue's own name for that.
pub(super) fn locate(reader: &Reader, base: &Name, routing_key: &Name) -> Result<Located> {
    let mut bindings = all_bindings(reader, base)?;
    bindings.extend(bindings_in(reader, &[keys::binding(base, routing_key)])?);
    bindings.retain(|binding| binding.queue == *routing_key || binding.takes(routing_key));
    let queues = Vec::from_iter(BTreeSet::from_iter(
        bindings.into_iter().map(|binding| binding.queue),
    ));
    let unsettled = |why: String| Ok(Err(Skip::unplaced(why)));
    let queue = match &queues[..] {
        [queue] => queue,
        [] => {
            return unsettled(format!(
                "no Celery queue in this database takes the routing key {routing_key}; connect to the broker's database, which must be on the results' server, or if its keys have a prefix, find the queue's key"
            ));
        }
        several => return Ok(Err(Skip::one_of(several.to_vec()))),
    };
    let (list, binding) = (base.with_suffix(queue), keys::binding(base, queue));
    if reader.endpoint().records_db.is_some()
        && reader.ask(query::exists(&binding).about_a_record())?
    {
        return unsettled(format!(
            "the database of the results is a broker with a queue {queue} too, so the task may be another application's; connect to that database, or make sure of the task's queue"
        ));
    }
    let newest = reader
        .ask(list::elements(&list, 0, 1))?
        .pop()
        .unwrap_or_default();
    if Object::parse(&newest)
        .and_then(|message| message.text("content-type"))
        .is_some_and(|kind| kind != "application/json")
    {
        return unsettled(format!(
            "it would go as JSON, which the tasks in {queue} are not, and a worker drops what it does not accept; find a queue whose workers accept JSON"
        ));
    }
    Ok(Ok(Route::trusted(list)))
}
