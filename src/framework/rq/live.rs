//! RQ's jobs that are not dead.

use super::keys::{self, key};
use super::{RQ, Rq, expiring, now, require_unlimited};
use crate::framework::live::{self, LiveJobs};
use crate::framework::{Decoded, QueueId, Replay, jobs};
use crate::model::{Payload, Skip, State};
use crate::store::{Effect, Verb};

/// Refuses a job that can't be taken on its own. The effects leave a due one to the scheduler.
fn guards(live: Decoded) -> Result<Vec<Effect>, Skip> {
    let job = live.job()?;
    let status: &[u8] = match live.letter.state {
        Some(State::Waiting) => b"queued",
        Some(State::Done) => b"finished",
        _ => b"scheduled",
    };
    if job.field("status").is_some_and(|found| found != status) {
        return Err(jobs::held_back(
            "reused-id",
            "its id was reused by a job that is in another state",
        ));
    }
    if job.field("repeats_left").is_some() && live.letter.state != Some(State::Done) {
        return Err(live::of_a_scheduler(RQ.title));
    }
    if job.has("dependents") || job.field("group_id").is_some() {
        return Err(live::of_a_flow(RQ.title));
    }
    require_unlimited(job)?;
    let unless_due = Effect::Chosen {
        lua: include_str!("scheduler.lua"),
        keys: vec![("lock", key(&live.context.queue, keys::SCHEDULER_LOCK))],
        args: vec![("due", (job.score() as i64).to_string().into())],
    };
    Ok(Vec::from_iter(
        live.context.view.is_delayed().then_some(unless_due),
    ))
}

fn registering(queue: &QueueId) -> Effect {
    Effect::new(
        Verb::SAdd,
        &queue.base.with_suffix(keys::QUEUES),
        [key(queue, keys::QUEUE)],
    )
}

impl LiveJobs for Rq {
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let (job, queue, mut effects) = (live.job()?, live.own_queue()?, guards(live)?);
        let hash = queue.base.with_suffix(keys::JOBS).with_suffix(&job.member);
        let push = if job.number("enqueue_at_front") == Some(1) {
            Verb::LPush
        } else {
            Verb::RPush
        };
        effects.extend([
            Effect::new(push, &key(&queue, keys::QUEUE), [&job.member]),
            registering(&queue),
            Effect::new(
                Verb::HSet,
                &hash,
                ["status", "queued", "enqueued_at", &now()],
            ),
        ]);
        effects.extend(expiring(job, &hash));
        let shown = if let Payload::Bytes(payload) = &live.letter.payload {
            payload.clone()
        } else {
            Vec::new()
        };
        Ok(jobs::requeued(shown, effects))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        guards(live)
    }

    fn restoration(&self, live: Decoded, placing: Effect) -> Vec<Effect> {
        vec![placing, registering(&live.context.queue)]
    }
}
