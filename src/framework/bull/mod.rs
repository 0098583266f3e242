//! Bull, BullMQ's predecessor. Its keys and hashes are the same, but it has no stream of events.

use super::bullmq::keys::{self, Variant, key};
use super::bullmq::{BullMq, promoted, record};
use super::{
    Context, DeadSets, Decoded, Edits, Framework, LiveJobs, Moves, QueueId, Records, Replay, Route,
    Switch, jobs,
};
use crate::model::{DeadLetter, Job, Part, Purpose, Shape, Skip, State};
use crate::store::{self, Effect, Reader, Verb};
use crate::time;

pub(super) static BULL: Framework = Framework {
    keys: &Variant::Bull,
    moves: &Bull,
    dead_sets: Some(&Bull),
    records: &Bull,
    live: &Bull,
    queues: Some(&Variant::Bull),
    default_base: keys::DEFAULT_PREFIX,
    telling_fields: &record::TRIES,
    decisive_fields: &["finishedOn", "timestamp", "opts"],
    millis_per_score: Some(1.0),
    ..Framework::named("bull", "Bull", &BullMq)
};

struct Bull;

fn chosen(queue: &QueueId, args: Vec<(&'static str, Vec<u8>)>) -> Effect {
    let roles = [
        ("wait", keys::WAIT),
        ("paused", keys::PAUSED),
        ("is_paused", keys::BULL_PAUSE),
        ("meta", keys::META),
        ("priorities", keys::BULL_PRIORITIES),
    ];
    Effect::Chosen {
        lua: include_str!("requeue.lua"),
        keys: roles.map(|(role, word)| (role, key(queue, word))).into(),
        args,
    }
}

fn queuing(queue: &QueueId, mut args: Vec<(&'static str, Vec<u8>)>) -> Effect {
    // The channel ends in the token of whoever sends, and listeners subscribe to every token.
    let channel = key(queue, keys::BULL_CHANNEL).as_bytes().to_vec();
    args.push(("channel", channel));
    chosen(queue, args)
}

fn queuing_by_priority(queue: &QueueId, job: &Job) -> Effect {
    let priority = ("priority", record::priority(job));
    queuing(queue, vec![("push", "LPUSH".into()), priority])
}

fn loose(live: Decoded<'_>) -> Result<&Job, Skip> {
    let job = live.job()?;
    record::require_loose(job, live.letter.state, BULL.title)?;
    if job.has("limited") {
        return Err(jobs::held_back(
            "rate-limited",
            "a rate limit holds it back; wait for its turn, or deal with it through Bull",
        ));
    }
    Ok(job)
}

impl LiveJobs for Bull {
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let (queue, job) = (&live.context.queue, loose(live)?);
        Ok(promoted(queue, job, queuing_by_priority(queue, job)))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        let priorities = key(&live.context.queue, keys::BULL_PRIORITIES);
        Ok(vec![Effect::new(
            Verb::ZRem,
            &priorities,
            [&loose(live)?.member],
        )])
    }

    fn restoration(&self, live: Decoded, placing: Effect) -> Vec<Effect> {
        let (queue, Ok(job)) = (&live.context.queue, live.job()) else {
            return vec![placing];
        };
        let mut effects = record::reserving_id(queue, job);
        effects.push(if live.letter.state == Some(State::Waiting) {
            queuing_by_priority(queue, job)
        } else {
            placing
        });
        effects
    }

    fn switch(&self, queue: &QueueId, pause: bool) -> Option<Switch> {
        let event = if pause { "paused" } else { "resumed" };
        let args = vec![
            ("event", event.into()),
            ("channel", key(queue, event).as_bytes().to_vec()),
        ];
        Some(Switch {
            mark: (key(queue, keys::BULL_PAUSE), Shape::Presence, ""),
            effects: vec![chosen(queue, args)],
        })
    }
}

impl Moves for Bull {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = &dead.context.queue;
        Ok(Route::job_queue(key(queue, keys::WAIT), queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (queue, job) = (&dead.context.queue, dead.job()?);
        record::require_unlocked(job)?;
        let (data, mut effects) =
            record::renewal(queue, job, &["attemptsMade", "stalledCounter"], edits)?;
        effects.insert(0, queuing(queue, vec![("push", record::push_command(job))]));
        effects.push(Effect::new(
            Verb::HSet,
            &key(queue, &job.member),
            ["retriedOn", &time::now().to_string()],
        ));
        Ok(jobs::requeued(data, effects))
    }
}

impl DeadSets for Bull {
    fn owns(
        &self,
        reader: &Reader,
        dlq: &Context,
        sample: Option<&DeadLetter>,
    ) -> store::Result<bool> {
        let has_counter = jobs::exists(reader, &key(&dlq.queue, keys::COUNTER))?;
        Ok((has_counter || sample.is_some()) && !record::is_of_bullmq(reader, &dlq.queue, sample)?)
    }
}

impl Records for Bull {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        let mut parts = record::parts(&context.queue, job);
        if context.view.is_delayed() {
            parts.push(Part::new(
                "limited",
                key(&context.queue, keys::BULL_LIMITED),
                Shape::Field,
                Purpose::Redrive,
            ));
        }
        parts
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
        record::state(job)
    }
}
