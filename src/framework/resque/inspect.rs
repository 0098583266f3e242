//! Resque's queues. A job carries no time, so their delay can't be seen.

use crate::framework::inspect::{
    self, Clue, Home, Inspection, Inspector, JobQueue, LISTED, Look, NO_WORKER, PAUSED, Reach,
    STALLED, any_exists, which_exist,
};
use crate::framework::lossy;
use crate::framework::names::namespaced_queue;
use crate::json::Object;
use crate::model::{End, Finding, KeyGlob, Name, RedisCommand};
use crate::store::{Reader, Result, list, query};
use crate::time;

pub(in crate::framework) struct Inspect;

/// The ids of the registered workers, which are like `HOST:PID:QUEUE,QUEUE`.
#[derive(Clone, Default)]
struct Workers {
    live: Vec<Name>,
    dead: Vec<Name>,
}

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "Resque"
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        let (base, reach) = match (kind, namespaced_queue(key)) {
            ("list", Some((base, name))) => (base, Reach::Queue(name)),
            ("list", None) => (super::namespace(key)?, Reach::AllQueues),
            ("set", _) => (
                key.without_suffix(":queues")?.with_suffix(":"),
                Reach::AllQueues,
            ),
            _ => return None,
        };
        (!base.is_empty()).then(|| Clue::new(base, reach, key))
    }

    fn confirms(&self, reader: &Reader, clue: &Clue) -> Result<bool> {
        let key = |name: &str| clue.base.with_suffix(name);
        if clue.base == "resque:".into() {
            return Ok(true);
        }
        if clue.reach == Reach::AllQueues {
            return any_exists(reader, &["workers:heartbeat", "stat:failed"].map(key));
        }
        let is_job = |job: Object| job.has("class") && job.has("args");
        let first = reader.ask(list::elements(&clue.witness, 0, 1))?;
        Ok(first
            .iter()
            .filter_map(|job| Object::parse(job))
            .any(is_job)
            && any_exists(reader, &[key("queues")])?)
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        reader.ask(query::set_members(&base.with_suffix("queues"), LISTED))
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let (reader, mut inspection) = (look.reader, Inspection::default());
        let mut shared = Vec::new();
        for Home { base, .. } in homes {
            let workers = workers(look, base);
            let held = workers
                .clone()
                .and_then(|workers| stalled(reader, base, &workers.dead));
            inspection.signs.check(STALLED, held);
            let pause = reader.ask(query::string(&base.with_suffix("pause-all-workers")));
            shared.push((workers, pause));
        }
        inspection.queues = look.each_queue(homes, |home, base, name| {
            let (workers, pause) = shared[home].clone();
            let key = base.with_suffix("queue:").with_suffix(name);
            let own_dlq = base.with_suffix(name).with_suffix("_failed");
            let dlq = match reader.ask(query::exists(&own_dlq)) {
                Ok(true) => own_dlq,
                _ => base.with_suffix("failed"),
            };
            let mut queue = JobQueue::new("resque", key.clone(), Some(dlq));
            queue.start_worker = format!("Start a Resque worker for the queue {name}.");
            queue.read_list(reader, &key, End::Left, 1);
            if let Some(Workers { live, .. }) = queue.signs.read(NO_WORKER, workers) {
                queue.workers = Some(live.iter().filter(|id| serves(id, name)).count() as u64);
            }
            if queue.signs.read(PAUSED, pause).flatten().as_deref() == Some(b"true") {
                queue.paused = Some("Delete Resque's key pause-all-workers.");
            }
            queue
        });
        inspection
    }
}

fn serves(worker: &Name, queue: &Name) -> bool {
    let id = worker.to_string();
    let patterns = id.splitn(3, ':').nth(2).unwrap_or_default();
    patterns
        .split(',')
        .any(|pattern| KeyGlob::parse(pattern).is_ok_and(|glob| glob.matches(queue)))
}

/// A worker without a heartbeat counts as live, as it does to Resque.
fn workers(look: &Look, base: &Name) -> Result<Workers> {
    let ids = look
        .reader
        .ask(query::set_members(&base.with_suffix("workers"), LISTED))?;
    let mut workers = Workers::default();
    if ids.is_empty() {
        return Ok(workers);
    }
    let beats = look
        .reader
        .ask(query::fields(&base.with_suffix("workers:heartbeat"), &ids))?;
    for (id, beat) in ids.into_iter().zip(beats) {
        match beat.and_then(|beat| time::parse_timestamp(&lossy(&beat))) {
            Some(beat) if beat < look.now - look.dead_after => workers.dead.push(id),
            _ => workers.live.push(id),
        }
    }
    Ok(workers)
}

fn stalled(reader: &Reader, base: &Name, dead: &[Name]) -> Result<Option<Finding>> {
    let jobs = dead
        .iter()
        .map(|id| base.with_suffix("worker:").with_suffix(id));
    let count = which_exist(reader, jobs)?
        .into_iter()
        .filter(|&holds| holds)
        .count();
    let beats = base.with_suffix("workers:heartbeat");
    Ok(inspect::stalled(
        &base.with_suffix("workers"),
        count as u64,
        RedisCommand::new("HGETALL").arg(beats),
        "Start a worker: it moves a dead worker's job to the failed list, from where it can be re-driven.",
    ))
}
