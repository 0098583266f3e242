//! Bull, BullMQ's predecessor. Its keys and hashes are the same, but it has no stream of events.

use super::bullmq::record::{self, key};
use super::jobs::{self, Jobs, Stage};
use super::{Context, Detail, Edits, Framework, Places, Queue, Replay, Route, unreadable};
use crate::model::{Body, ContainerKind, DeadLetter, Job, Name, Part, Skip};
use crate::store::{self, Effect, Reader, Verb};
use crate::time;

pub(super) struct Bull;

impl Framework for Bull {
    fn name(&self) -> &'static str {
        "bull"
    }

    fn jobs(&self) -> Option<&'static dyn Jobs> {
        Some(&Self)
    }

    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        Some(record::decode(&context.key, body.job()?, detail))
    }

    fn route(&self, _: &Body, _: &DeadLetter, context: &Context) -> Result<Route, Skip> {
        Ok(Route::job_queue(key(&context.key, "wait")))
    }

    fn survey(
        &self,
        _: &Reader,
        queue: &Queue,
        _: &DeadLetter,
        places: &mut Places,
    ) -> store::Result<()> {
        places.also_waiting.extend(
            queue
                .key
                .without_suffix("wait")
                .map(|base| (base.with_suffix("paused"), ContainerKind::List)),
        );
        Ok(())
    }

    fn replay(
        &self,
        body: &Body,
        _: &DeadLetter,
        context: &Context,
        edits: &Edits,
    ) -> Result<Replay, Skip> {
        let (dlq, job) = (&context.key, body.job().ok_or_else(unreadable)?);
        record::require_unlocked(job)?;
        let keys = vec![
            ("wait", key(dlq, "wait")),
            ("paused", key(dlq, "paused")),
            ("is_paused", key(dlq, "meta-paused")),
        ];
        // The channel ends in the token of whoever sends, and listeners subscribe to every token.
        let channel = key(dlq, "waiting@null").as_bytes().to_vec();
        let args = vec![
            ("id", job.member.clone()),
            ("push", record::push_command(job)),
            ("channel", channel),
        ];
        let (data, mut effects) =
            record::renewal(dlq, job, &["attemptsMade", "stalledCounter"], edits)?;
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
            &key(dlq, &job.member),
            ["retriedOn", &time::now().to_string()],
        ));
        Ok(jobs::requeued(data, effects))
    }
}

impl Jobs for Bull {
    fn title(&self) -> &'static str {
        "Bull"
    }

    fn may_own(&self, queue: &Queue) -> bool {
        record::may_be_dead_set(queue)
    }

    fn owns(
        &self,
        reader: &Reader,
        dlq: &Name,
        sample: Option<&DeadLetter>,
    ) -> store::Result<bool> {
        let has_counter = jobs::exists(reader, &record::key(dlq, "id"))?;
        Ok((has_counter || sample.is_some()) && !record::is_of_bullmq(reader, dlq, sample)?)
    }

    fn died_at(&self, job: &Job) -> Option<i64> {
        Some(job.score() as i64)
    }

    fn parts(&self, dlq: &Name, job: &Job) -> Vec<Part> {
        record::parts(dlq, job)
    }

    fn removal(&self, _: &Name, job: &Job) -> Result<Vec<Effect>, Skip> {
        record::require_unlocked(job).map(|()| Vec::new())
    }

    fn restoration(&self, dlq: &Name, job: &Job) -> Vec<Effect> {
        record::reserving_id(dlq, job)
    }

    fn stage(&self, job: &Job) -> Stage {
        record::stage(job)
    }
}
