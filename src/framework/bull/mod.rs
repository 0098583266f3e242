//! Bull, BullMQ's predecessor. Its keys and hashes are the same, but it has no stream of events.

use super::bullmq::inspect::Inspect;
use super::bullmq::keys::{self, key};
use super::bullmq::{BullMq, record};
use super::{
    Context, DeadSets, Decoded, Edits, Framework, KeyInfo, Moves, QueueId, Records, Replay, Route,
    jobs,
};
use crate::model::{DeadLetter, Job, Part, Skip, State};
use crate::store::{self, Effect, Reader, Verb};
use crate::time;

pub(super) static BULL: Framework = Framework {
    format: Some(&BullMq),
    moves: &Bull,
    dead_sets: Some(&Bull),
    records: &Bull,
    queues: Some(&Inspect::Bull),
    default_base: keys::DEFAULT_PREFIX,
    telling_fields: &record::TRIES,
    ..Framework::named("bull", "Bull")
};

struct Bull;

impl Moves for Bull {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        Ok(Route::job_queue(
            key(&dead.context.queue, keys::WAIT),
            &dead.context.queue,
        ))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (queue, job) = (&dead.context.queue, dead.job()?);
        record::require_unlocked(job)?;
        let keys = vec![
            ("wait", key(queue, keys::WAIT)),
            ("paused", key(queue, keys::PAUSED)),
            ("is_paused", key(queue, keys::BULL_PAUSE)),
        ];
        // The channel ends in the token of whoever sends, and listeners subscribe to every token.
        let channel = key(queue, keys::BULL_CHANNEL).as_bytes().to_vec();
        let args = vec![
            ("id", job.member.clone()),
            ("push", record::push_command(job)),
            ("channel", channel),
        ];
        let (data, mut effects) =
            record::renewal(queue, job, &["attemptsMade", "stalledCounter"], edits)?;
        effects.insert(
            0,
            Effect::Chosen {
                lua: include_str!("requeue.lua"),
                keys,
                args,
            },
        );
        effects.push(Effect::new(
            Verb::HSet,
            &key(queue, &job.member),
            ["retriedOn", &time::now().to_string()],
        ));
        Ok(jobs::requeued(data, effects))
    }
}

impl DeadSets for Bull {
    fn queue_of(&self, key: &KeyInfo) -> Option<QueueId> {
        keys::of_dead_set(key)
    }

    fn owns(
        &self,
        reader: &Reader,
        dlq: &Context,
        sample: Option<&DeadLetter>,
    ) -> store::Result<bool> {
        let has_counter = jobs::exists(reader, &key(&dlq.queue, keys::COUNTER))?;
        Ok((has_counter || sample.is_some()) && !record::is_of_bullmq(reader, &dlq.queue, sample)?)
    }

    fn died_at(&self, job: &Job) -> Option<i64> {
        Some(job.score() as i64)
    }
}

impl Records for Bull {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        record::parts(&context.queue, job)
    }

    fn removal(&self, _: &QueueId, job: &Job) -> Result<Vec<Effect>, Skip> {
        record::require_unlocked(job).map(|()| Vec::new())
    }

    fn restoration(&self, queue: &QueueId, job: &Job) -> Vec<Effect> {
        record::reserving_id(queue, job)
    }

    fn has_failed(&self, job: &Job) -> bool {
        record::has_failed(job)
    }

    fn state(&self, job: &Job) -> Option<State> {
        Some(record::state(job))
    }
}
