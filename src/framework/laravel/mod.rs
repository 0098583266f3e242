//! Laravel's Redis queue. A job that has failed for good leaves Redis, unless Horizon records it.

mod inspect;
pub(super) mod job;
pub(super) mod keys;

use super::{
    Context, Decoded, Detail, Format, Framework, Intake, LiveJobs, Naming, Queue, QueueId, Records,
    Replay, Route, horizon, inspect::any_exists, jobs, live,
};
use crate::model::{self, Body, DeadLetter, Name, Part, Payload, Skip, State};
use crate::store::{self, Effect, Reader, Verb};
pub(super) use inspect::first_id;
use job::Job;

pub(super) static LARAVEL: Framework = Framework {
    keys: &Laravel,
    records: &Laravel,
    live: &Laravel,
    intake: Some(&Laravel),
    queues: Some(&inspect::Inspect),
    default_base: "laravel_database_",
    naming: Naming::Queue,
    telling_fields: &["queue"],
    hidden: &[(
        State::Dead,
        "without Horizon they are only in the SQL table failed_jobs, which `php artisan queue:failed` lists",
    )],
    instead_of_pause: "use `php artisan horizon:pause` and `horizon:continue`, or without Horizon stop its workers",
    ..Framework::named("laravel", "Laravel", &Laravel)
};

struct Laravel;

impl Format for Laravel {
    /// An application's own DLQ may hold Laravel's jobs, but is not Laravel's.
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        if !context.is_claimed_by(&LARAVEL) {
            return Job::parse(body.stored())
                .filter(|_| context.forced.is_some())
                .map(|job| job.letter(detail));
        }
        if let Some(record) = body
            .job()
            .filter(|_| horizon::keys::base_of(&context.key).is_some())
        {
            return Some(horizon::letter(record, context, detail));
        }
        let mut letter = match Job::parse(body.stored()) {
            Some(job) => job.letter(detail),
            // Other SDKs put messages of their own in Laravel's queues.
            None => DeadLetter {
                payload: Payload::Bytes(body.stored().to_vec()),
                ..DeadLetter::default()
            },
        };
        letter.source = Some(context.queue.name.to_string());
        letter.due_at = body
            .job()
            .filter(|_| context.view.is_delayed())
            .map(|job| (job.score() * 1e3) as i64);
        Some(letter)
    }
}

fn notifying(list: &Name) -> Effect {
    Effect::new(Verb::RPush, &list.with_suffix(keys::NOTIFY), ["1"])
}

impl LiveJobs for Laravel {
    fn destination(&self, live: Decoded) -> Option<Route> {
        let queue = live.own_queue().ok()?;
        Some(Route::job_queue(keys::list(&queue), &queue))
    }

    /// As when a worker moves it on, a job keeps the count of its attempts.
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let (list, job) = (keys::list(&live.own_queue()?), live.body.stored());
        Ok(jobs::requeued(
            job.to_vec(),
            vec![Effect::new(Verb::RPush, &list, [job]), notifying(&list)],
        ))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        let Some(job) = Job::parse(live.body.stored()) else {
            return Ok(Vec::new());
        };
        if job.has_member("batchId") {
            return Err(live::of_a_flow(LARAVEL.title));
        }
        let names_its_lock = memchr::memmem::find(job.0.text, b"laravel_unique_job_key").is_some();
        if names_its_lock || job.has_member("uniqueFor") || job.has_member("uniqueId") {
            return Err(jobs::held_back(
                "unique",
                "it holds a unique lock, which would outlive it and turn new jobs away; let a worker run it",
            ));
        }
        Ok(Vec::new())
    }

    fn restoration(&self, live: Decoded, placing: Effect) -> Vec<Effect> {
        let mut effects = vec![placing];
        if live.letter.state == Some(State::Waiting) {
            effects.push(notifying(&live.context.key));
        }
        effects
    }
}

impl Records for Laravel {
    fn parts(&self, context: &Context, job: &model::Job) -> Vec<Part> {
        horizon::HORIZON.records.parts(context, job)
    }

    fn queue_name(&self, job: &model::Job) -> Option<String> {
        job.text("queue")
    }

    fn mark(&self, stored: &[u8]) -> Option<Vec<u8>> {
        Job::parse(stored)?.id().map(Vec::from)
    }
}

impl Intake for Laravel {
    fn queue_at(
        &self,
        reader: &Reader,
        key: &Name,
        dlq: &Context,
    ) -> store::Result<Option<(QueueId, bool)>> {
        let Some(queue) = keys::parse(key).filter(|queue| keys::list(queue) == *key) else {
            return Ok(None);
        };
        let own_keys = Vec::from_iter(Queue::of_jobs(&LARAVEL, &queue).keys());
        let is_in_use = any_exists(reader, &own_keys)?
            || horizon::prefixes::is_served(reader, &dlq.key, &queue)?;
        Ok(Some((queue, is_in_use)))
    }

    fn adopt(
        &self,
        _: &QueueId,
        letter: &DeadLetter,
        message: &Body,
    ) -> Result<Option<Vec<u8>>, Skip> {
        // What a known format took from a queue may go back to it as that format has made it.
        if letter.guess.is_none()
            && (letter.kind.is_some() || Job::parse(message.stored()).is_some())
        {
            return Ok(Some(message.stored().to_vec()));
        }
        let wrapped = match &letter.payload {
            Payload::Bytes(bytes) => Job::parse(bytes),
            _ => None,
        };
        Ok(Job::parse(message.stored())
            .or(wrapped)
            .map(|job| job.renewed().0.apply()))
    }
}
