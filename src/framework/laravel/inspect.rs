//! Laravel's queues. Only Horizon's workers leave a record of themselves.

use std::time::Duration;

use super::job::Job;
use super::{LARAVEL, keys};
use crate::framework::horizon::{self, prefixes, supervisors::Supervisors};
use crate::framework::inspect::{
    self, Backlog, Inspection, Inspector, Installation, JobQueue, texts,
};
use crate::framework::{Effort, KeyMatch, Queue, QueueId, Queues, Reach};
use crate::json::Value;
use crate::model::{Kind, Name, State};
use crate::store::{Reader, Result, list, query};
use crate::time;

/// By default an idle worker sleeps for three seconds.
const SLEEP: Duration = Duration::from_millis(3_500);

pub(super) struct Inspect;

impl Queues for Inspect {
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        match &found.reach {
            Reach::Queue(name) => {
                Ok(first_id(reader, &QueueId::new(found.base.clone(), name.clone()))?.is_some())
            }
            Reach::AllQueues | Reach::Nothing => horizon::keys::confirms(reader, found),
        }
    }

    fn survey(&self, reader: &Reader, installation: &Installation) -> Result<Option<Vec<Queue>>> {
        let base = &installation.base;
        let (ids, horizon) = if installation.shared_keys.is_empty() {
            (
                installation.ids().collect(),
                prefixes::horizon_beside(reader, base)?,
            )
        } else {
            (
                prefixes::queues_of(reader, base, &installation.neighbours)?,
                Some(base.clone()),
            )
        };
        let mut queues = Vec::new();
        for id in ids {
            let mut queue = Queue::of_jobs(&LARAVEL, &id);
            queue
                .locations
                .extend(horizon.iter().flat_map(horizon::keys::locations));
            queues.push(queue);
        }
        Ok(Some(queues))
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let (reader, mut inspection) = (inspector.reader, Inspection::default());
        let surveyed = Installation::survey_all(installations, reader, &LARAVEL);
        let queues = inspection
            .checked
            .read(Kind::NoWorker, surveyed)
            .unwrap_or_default();
        inspection.queues = reader.side_by_side(&queues, |queue| {
            judge(inspector, JobQueue::new(queue.clone()))
        });
        inspection
    }
}

/// The id of the first job in any of the queue's keys. It is empty for a job that has none.
pub(in crate::framework) fn first_id(reader: &Reader, queue: &QueueId) -> Result<Option<String>> {
    let list = keys::list(queue);
    let sets = [keys::DELAYED, keys::RESERVED]
        .map(|suffix| query::members(&list.with_suffix(suffix), 0, 1));
    for first in reader.ask_all([list::elements(&list, 0, 1)].into_iter().chain(sets)) {
        if let Some(job) = first?.first().and_then(|stored| Job::parse(stored)) {
            return Ok(Some(job.id().unwrap_or_default()));
        }
    }
    Ok(None)
}

/// When a waiting job became ready. Its own time would count a delay or a back-off as waiting.
fn ready_since(reader: &Reader, stored: &[u8], horizon: Option<&Name>) -> Result<Option<i64>> {
    let Some(job) = Job::parse(stored) else {
        return Ok(None);
    };
    if let (Some(base), Some(id)) = (horizon, job.id()) {
        let [updated] = texts(reader.ask(query::fields(&base.with_suffix(id), &["updated_at"]))?);
        return Ok(updated
            .and_then(|at| time::parse_timestamp(&at))
            .filter(|_| job.attempts().is_none()));
    }
    // Only the releases that say how long a job was delayed have that member.
    let delay = job.0.get("delay").filter(|_| job.attempts().is_none());
    let delay = delay.map(|seconds| Value::integer(seconds).unwrap_or(0).saturating_mul(1_000));
    Ok(job
        .sent_at()
        .zip(delay)
        .map(|(sent, delay)| sent.saturating_add(delay)))
}

fn judge(inspector: &Inspector, mut queue: JobQueue) -> JobQueue {
    let reader = inspector.reader;
    let name = queue.queue.id.name.clone();
    let list = queue.key.clone();
    let horizon = queue
        .queue
        .only(State::Dead)
        .find_map(|set| horizon::keys::base_of(&set.key));
    let reserved = list.with_suffix(keys::RESERVED);
    let delayed = list.with_suffix(keys::DELAYED);

    if let Some(first) = queue.read_backlog(reader, 1).first() {
        queue.since = queue
            .read(
                Kind::QueueDelay,
                ready_since(reader, first, horizon.as_ref()),
            )
            .flatten();
    }
    if queue.since.is_none() {
        queue.backlog = Backlog::Lag;
    }

    queue.sleep = SLEEP;
    queue.start_worker = format!("Start a worker: php artisan queue:work --queue={name}.");
    let held = reader.ask(query::scored_within(
        &reserved,
        inspector.seconds_ago(0),
        f64::INFINITY,
    ));
    queue.shows_no_work = queue.read(Kind::NoWorker, held) == Some(0);
    if let Some(base) = &horizon
        && let Some(supervisors) = queue.read(Kind::NoWorker, Supervisors::read(reader, base))
    {
        queue.start_worker =
            format!("Start Horizon, and check that one of its supervisors has the queue {name}.");
        queue.keep_fewer = "Lower trim.completed in config/horizon.php.";
        match supervisors.serving(&name) {
            (0, 0) => {}
            (0, _) => queue.paused = Some("Run php artisan horizon:continue."),
            (running, _) => (queue.workers, queue.shows_no_work) = (Some(running), false),
        }
    }

    let long_ago = inspector.seconds_ago(inspector.grace(queue.workers));
    let advice = "Start a worker for this queue: it takes back the jobs whose time is up.";
    let expired = inspect::expired(reader, &reserved, long_ago, advice);
    queue.check(Kind::StalledJobs, expired);
    let advice = "Only a worker moves these on; start one for this queue.";
    queue.check(
        Kind::OverdueJobs,
        inspect::overdue(reader, &delayed, long_ago, advice),
    );
    queue
}
