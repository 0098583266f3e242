//! Celery's queues. Neither its workers nor its tasks' ages show in Redis.

mod bindings;
mod unacked;

use std::collections::BTreeSet;

use super::keys::{self, BINDING, RESULT, SEPARATOR, UNACKED_INDEX};
use crate::framework::inspect::{Backlog, Inspection, Inspector, Installation, JobQueue, LISTED};
use crate::framework::{Effort, KeyMatch, Queue, QueueId, Queues, Reach, is_named_dlq};
use crate::json::Object;
use crate::model::{KeyGlob, Kind, Name};
use crate::store::{Location, Reader, Result, list, query};
use bindings::{Binding, Bindings};

/// So many steps of a scan cover about 100,000 keys.
const SCAN_STEPS: usize = 50;

pub(super) struct Inspect;

impl Queues for Inspect {
    fn parse_key(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        let binding = |name: &Name| Name::from(BINDING).with_suffix(name);
        match kind {
            "set" => {
                let (base, exchange) = key.split_once(BINDING)?;
                (!bindings::is_for_control(&exchange))
                    .then(|| KeyMatch::new(base, Reach::AllQueues, key))
            }
            "string" => {
                let (base, _) = key.split_once(RESULT)?;
                Some(KeyMatch::new(
                    base.clone(),
                    Reach::AllQueues,
                    &base.with_suffix(RESULT).with_suffix("*"),
                ))
            }
            "list" => {
                let name = key
                    .split_once(SEPARATOR)
                    .map_or(key.clone(), |(name, _)| name);
                Some(KeyMatch {
                    is_guess: true,
                    ..KeyMatch::new(Name::default(), Reach::Queue(name.clone()), &binding(&name))
                })
            }
            "zset" if key.split_once("_kombu.").is_some() => {
                Some(KeyMatch::new(Name::default(), Reach::Nothing, key))
            }
            "zset" => {
                let base = key.without_suffix(UNACKED_INDEX)?;
                Some(KeyMatch::new(base, Reach::AllQueues, key))
            }
            _ => None,
        }
    }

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
                    None => {
                        Ok(effort == Effort::Search
                            && is_bound_under(reader, &Name::default(), list)?)
                    }
                }
            }
            _ => Ok(false),
        }
    }

    fn signs(&self, queue: &QueueId) -> Vec<Name> {
        vec![queue.base.with_suffix(BINDING).with_suffix(&queue.name)]
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        keys::locations(queue)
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

/// The bindings that are `wanted`. Those of the exchange that is called `likely` are tried first.
/// Where no worker has left its mailbox, a large database is searched only in part.
fn bindings_of(
    reader: &Reader,
    base: &Name,
    likely: &Name,
    wanted: impl Fn(&Binding) -> bool,
) -> Result<Vec<Binding>> {
    let prefix = base.with_suffix(BINDING);
    let among = |exchanges: &[Name]| {
        let mut found = Vec::new();
        for members in reader.ask_all(exchanges.iter().map(|key| query::set_members(key, LISTED))) {
            found.extend(members?.iter().filter_map(Binding::parse).filter(&wanted));
        }
        Ok(found)
    };
    let found = among(&[prefix.with_suffix(likely)])?;
    if !found.is_empty() {
        return Ok(found);
    }
    let has_had_workers = reader.ask(query::exists(&prefix.with_suffix("celery.pidbox")))?;
    let (steps, mut exchanges) = (
        if has_had_workers {
            usize::MAX
        } else {
            SCAN_STEPS
        },
        Vec::new(),
    );
    reader.each_key(
        &KeyGlob::escaped(&prefix).with_suffix("*"),
        "set",
        steps,
        |key| exchanges.push(key),
    )?;
    among(&exchanges)
}

/// Whether some exchange is bound to the queue, which is all that shows one that is drained.
pub(super) fn is_bound_under(reader: &Reader, base: &Name, queue: &Name) -> Result<bool> {
    Ok(!bindings_of(reader, base, queue, |binding| binding.queue == *queue)?.is_empty())
}

/// The queues that a task with this routing key may have come from. Celery mostly gives the queue's own name.
pub(super) fn queues_reached(
    reader: &Reader,
    base: &Name,
    routing_key: &Name,
) -> Result<Vec<Name>> {
    if is_bound_under(reader, base, routing_key)? {
        return Ok(vec![routing_key.clone()]);
    }
    let bindings = bindings_of(reader, base, routing_key, |binding| {
        binding.routing_key == *routing_key
    })?;
    Ok(Vec::from_iter(BTreeSet::from_iter(
        bindings.into_iter().map(|binding| binding.queue),
    )))
}
