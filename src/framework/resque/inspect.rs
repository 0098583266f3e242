//! Resque's queues. Only a job of ActiveJob's carries a time, so their delay can seldom be seen.

use super::{RESQUE, keys};
use crate::framework::inspect::{
    self, Checked, Inspection, Inspector, Installation, JobQueue, any_exists,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues, Reach, active_job, jobs, lossy};
use crate::json::Object;
use crate::model::{Finding, KeyGlob, Kind, Name, RedisCommand};
use crate::store::{Reader, Result, list, query};
use crate::time;

pub(in crate::framework) struct Inspect;

/// The ids of the registered workers, which are like `HOST:PID:QUEUE,QUEUE`.
#[derive(Clone, Default)]
struct Workers {
    live: Vec<Name>,
    dead: Vec<Name>,
}

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        let key = |name: &str| found.base.with_suffix(name);
        if found.base == keys::DEFAULT_BASE.into() {
            return Ok(true);
        }
        if found.reach == Reach::AllQueues {
            return any_exists(reader, &[keys::HEARTBEATS, keys::FAILURES].map(key));
        }
        let is_job = |job: Object| job.has("class") && job.has("args");
        let first = reader.ask(list::elements(&found.proof, 0, 1))?;
        Ok(first
            .iter()
            .filter_map(|job| Object::parse(job))
            .any(is_job)
            && any_exists(reader, &[key(keys::QUEUES)])?)
    }

    fn registered(&self, reader: &Reader, base: &Name) -> Result<Vec<Name>> {
        inspect::listed(reader, &base.with_suffix(keys::QUEUES))
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let (reader, mut checked, mut shared) = (inspector.reader, Checked::default(), Vec::new());
        for Installation { base, .. } in installations {
            let workers = workers(inspector, base);
            let held = workers
                .clone()
                .and_then(|workers| stalled(reader, base, &workers.dead));
            checked.check(Kind::StalledJobs, held);
            let timetable = keys::timetable(&QueueId::new(base.clone(), ""));
            let due = inspector.seconds_ago(inspector.dead_after);
            let advice = "Only resque-scheduler moves these on; start it.";
            let overdue = inspect::overdue(reader, &timetable, due, advice);
            // The timetable lists seconds, in each of which several jobs may be due.
            let at_least = |finding: Finding| Finding {
                message: format!("At least {}", finding.message),
                ..finding
            };
            checked.check(
                Kind::OverdueJobs,
                overdue.map(|finding| finding.map(at_least)),
            );
            let pause = reader.ask(query::string(&base.with_suffix(keys::PAUSE)));
            shared.push((workers, pause));
        }
        let mut inspection =
            inspector.each_queue(installations, |at, id @ QueueId { name, .. }| {
                let (workers, pause) = shared[at].clone();
                let mut queue = JobQueue::of(&RESQUE, id);
                if reader.ask(query::exists(&keys::own_dlq(id))) == Ok(true) {
                    queue.dlq = Some(keys::own_dlq(id));
                }
                queue.start_worker = format!("Start a Resque worker for the queue {name}.");
                queue.since = queue
                    .read_backlog(reader, 1)
                    .first()
                    .and_then(|job| enqueued_at(job));
                if let Some(Workers { live, .. }) = queue.read(Kind::NoWorker, workers) {
                    queue.workers = Some(live.iter().filter(|id| serves(id, name)).count() as u64);
                }
                let is_paused = pause.map(|flag| flag.as_deref() == Some(b"true"));
                queue.note_pause(is_paused, "Delete Resque's key pause-all-workers.");
                queue
            });
        inspection.checked = checked;
        inspection
    }
}

/// A job that was delayed, or has run before, says nothing of the wait.
fn enqueued_at(job: &[u8]) -> Option<i64> {
    let inner = active_job::wrapped(&Object::parse(job)?)?;
    let is_first_try = inner.get("executions")?.integer() == Some(0);
    // Only Rails 7.1 and later say whether a job was delayed.
    let was_due_at_once = inner.get("scheduled_at")?.0 == b"null";
    jobs::moment(inner.get("enqueued_at")).filter(|_| is_first_try && was_due_at_once)
}

fn serves(worker: &Name, queue: &Name) -> bool {
    let id = worker.to_string();
    let patterns = id.splitn(3, ':').nth(2).unwrap_or_default();
    patterns
        .split(',')
        .any(|pattern| KeyGlob::parse(pattern).is_ok_and(|glob| glob.matches(queue)))
}

/// A worker without a heartbeat counts as live, as it does to Resque.
fn workers(inspector: &Inspector, base: &Name) -> Result<Workers> {
    let ids = inspect::listed(inspector.reader, &base.with_suffix(keys::WORKERS))?;
    let mut workers = Workers::default();
    if ids.is_empty() {
        return Ok(workers);
    }
    let beats = inspector
        .reader
        .ask(query::fields(&base.with_suffix(keys::HEARTBEATS), &ids))?;
    for (id, beat) in ids.into_iter().zip(beats) {
        match beat.and_then(|beat| time::parse_timestamp(&lossy(&beat))) {
            Some(beat) if beat < inspector.now - inspector.dead_after => workers.dead.push(id),
            _ => workers.live.push(id),
        }
    }
    Ok(workers)
}

fn stalled(reader: &Reader, base: &Name, dead: &[Name]) -> Result<Option<Finding>> {
    let jobs = dead
        .iter()
        .map(|id| base.with_suffix(keys::WORKER).with_suffix(id));
    let count = inspect::count_existing(reader, jobs)?;
    let beats = base.with_suffix(keys::HEARTBEATS);
    Ok(inspect::stalled(
        &base.with_suffix(keys::WORKERS),
        count,
        RedisCommand::new("HGETALL").arg(beats),
        "Start a worker: it moves a dead worker's job to the failed list, from where it can be re-driven.",
    ))
}
