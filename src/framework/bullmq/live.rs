//! BullMQ's jobs that are not dead.

use super::keys::{self, key};
use super::{BULLMQ, BullMq, LUA, announcing_removal, is_in_a_flow, record};
use crate::framework::live::{self, LiveJobs};
use crate::framework::{Decoded, QueueId, Replay, Switch, jobs};
use crate::model::{Job, Shape, Skip, State};
use crate::store::{Effect, Verb};

fn loose(live: Decoded<'_>) -> Result<&Job, Skip> {
    let job = live.job()?;
    record::require_loose(job, live.letter.state, BULLMQ.title)?;
    if is_in_a_flow(job) || record::is_in_group(job) {
        return Err(live::of_a_flow(BULLMQ.title));
    }
    Ok(job)
}

fn chosen(queue: &QueueId, args: Vec<(&'static str, Vec<u8>)>) -> Effect {
    Effect::Chosen {
        lua: LUA,
        keys: keys::FOR_REQUEUE
            .map(|name| (name, key(queue, name)))
            .into(),
        args,
    }
}

impl LiveJobs for BullMq {
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let (queue, job) = (&live.context.queue, loose(live)?);
        let args = vec![
            ("push", "LPUSH".into()),
            ("priority", record::priority(job)),
            ("prev", keys::DELAYED.into()),
        ];
        Ok(promoted(queue, job, chosen(queue, args)))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        let (_, prev) = live.context.key.split_last();
        loose(live)?;
        Ok(vec![announcing_removal(
            &live.context.queue,
            prev.as_bytes().to_vec(),
        )])
    }

    fn restoration(&self, live: Decoded, placing: Effect) -> Vec<Effect> {
        let (queue, Ok(job)) = (&live.context.queue, live.job()) else {
            return vec![placing];
        };
        let mut effects = record::reserving_id(queue, job);
        // A worker that is woken also learns when the next delayed job is due.
        let mut args = vec![
            ("added", job.field("name").unwrap_or_default().to_vec()),
            ("has_marker", Vec::new()),
        ];
        if live.context.key == key(queue, keys::PRIORITIZED) {
            // The low half of a score is the count by which later jobs of its priority go behind it.
            let count = job.score() as u64 % (1 << 32);
            effects.extend([
                placing,
                Effect::new(
                    Verb::Raise,
                    &key(queue, keys::PRIORITY_COUNTER),
                    [count.to_string()],
                ),
            ]);
        } else if live.letter.state == Some(State::Waiting) {
            args.extend([("push", "LPUSH".into()), ("priority", "0".into())]);
        } else {
            effects.push(placing);
        }
        effects.push(chosen(queue, args));
        effects
    }

    fn switch(&self, queue: &QueueId, pause: bool) -> Option<Switch> {
        let words = keys::FOR_REQUEUE.into_iter().chain([keys::DELAYED]);
        let effect = Effect::Chosen {
            lua: include_str!("pause.lua"),
            keys: words.map(|name| (name, key(queue, name))).collect(),
            args: vec![("event", if pause { "paused" } else { "resumed" }.into())],
        };
        Some(Switch {
            mark: (key(queue, keys::META), Shape::Field, "paused"),
            effects: vec![effect],
        })
    }
}

/// A delayed job that `queuing` puts in its queue now.
pub(in crate::framework) fn promoted(queue: &QueueId, job: &Job, queuing: Effect) -> Replay {
    let undelayed = Effect::new(Verb::HSet, &key(queue, &job.member), ["delay", "0"]);
    jobs::requeued(record::data(job), vec![queuing, undelayed])
}
