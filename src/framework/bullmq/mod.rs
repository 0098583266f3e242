//! BullMQ. The sorted set `failed` holds ids, scored by the time of death, and each job has a hash.

pub(super) mod inspect;
pub(super) mod keys;
mod live;
pub(super) mod record;

pub(super) use live::promoted;

use super::{
    Context, DeadSets, Decoded, Detail, Edits, Format, Framework, Moves, QueueId, Records, Replay,
    Route, jobs,
};
use crate::model::{Body, DeadLetter, Job, Name, Part, Purpose, Shape, Skip, State};
use crate::store::{self, Effect, Reader};
use keys::{CHILDREN, Variant, key};

const LUA: &str = include_str!("requeue.lua");
/// BullMQ's own resets leave the stall counts, so that the next stall would kill the job.
const COUNTERS: [&str; 6] = [
    "atm",
    "ats",
    "attemptsMade",
    "stc",
    "stalledCounter",
    "defa",
];

pub(super) static BULLMQ: Framework = Framework {
    keys: &Variant::BullMq,
    moves: &BullMq,
    dead_sets: Some(&BullMq),
    records: &BullMq,
    live: &BullMq,
    queues: Some(&Variant::BullMq),
    default_base: keys::DEFAULT_PREFIX,
    telling_fields: &record::TRIES,
    decisive_fields: &[
        "finishedOn",
        "timestamp",
        "opts",
        "priority",
        "parentKey",
        "deid",
        "gid",
    ],
    millis_per_score: Some(1.0),
    ..Framework::named("bullmq", "BullMQ", &BullMq)
};

pub(super) struct BullMq;

impl Format for BullMq {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        Some(record::decode(context, body.job()?, detail))
    }
}

impl Moves for BullMq {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = &dead.context.queue;
        Ok(Route::job_queue(key(queue, keys::WAIT), queue))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (queue, job) = (&dead.context.queue, dead.job()?);
        record::require_unlocked(job)?;
        if CHILDREN[..2].iter().any(|role| job.has(role)) {
            return Err(jobs::held_back(
                "flow",
                "it is a flow's parent with unfinished children; re-drive those, and then it once they have completed",
            ));
        }
        if job
            .value("deduplication")
            .is_some_and(|holder| holder != job.member)
        {
            return Err(jobs::held_back(
                "unique",
                "a newer job holds its deduplication id, and both would run; run again once that is done",
            ));
        }
        if record::is_in_group(job) {
            return Err(jobs::held_back(
                "group",
                "it belongs to a group of BullMQ Pro, whose limits and order a plain push would pass by; retry it through BullMQ Pro",
            ));
        }
        let mut keys = Vec::from(keys::FOR_REQUEUE.map(|name| (name, key(queue, name))));
        let mut args = vec![
            ("push", record::push_command(job)),
            ("prev", keys::FAILED.into()),
            ("priority", record::priority(job)),
        ];
        if let Some(parent) = job.field("parentKey").map(Name::from) {
            args.push(("hash", key(queue, &job.member).as_bytes().to_vec()));
            keys.extend(
                [
                    ("dependencies", CHILDREN[0]),
                    ("unsuccessful", CHILDREN[1]),
                    ("failed", CHILDREN[3]),
                    ("parent", ""),
                ]
                .map(|(role, suffix)| (role, parent.with_suffix(suffix))),
            );
        }
        // Only BullMQ 5 and later write these, and only their workers wait on the marker.
        if job.field("ats").or(job.field("atm")).is_some() {
            args.push(("has_marker", Vec::new()));
        }
        let (data, mut effects) = record::renewal(queue, job, &COUNTERS, edits)?;
        effects.insert(
            0,
            Effect::Chosen {
                lua: LUA,
                keys,
                args,
            },
        );
        Ok(jobs::requeued(data, effects))
    }
}

/// `prev` is the last word of the key that the job was in.
fn announcing_removal(queue: &QueueId, prev: Vec<u8>) -> Effect {
    let keys = [keys::META, keys::EVENTS]
        .map(|name| (name, key(queue, name)))
        .into();
    Effect::Chosen {
        lua: LUA,
        keys,
        args: vec![("removed", Vec::new()), ("prev", prev)],
    }
}

fn is_in_a_flow(job: &Job) -> bool {
    job.field("parentKey").is_some() || CHILDREN.iter().any(|role| job.has(role))
}

impl DeadSets for BullMq {
    fn has_signs(&self, reader: &Reader, dlq: &Context) -> store::Result<bool> {
        record::has_bullmq_setting(reader, &dlq.queue)
    }

    fn owns(
        &self,
        reader: &Reader,
        dlq: &Context,
        sample: Option<&DeadLetter>,
    ) -> store::Result<bool> {
        Ok(sample.is_some() && record::is_of_bullmq(reader, &dlq.queue, sample)?)
    }
}

impl Records for BullMq {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        let queue = &context.queue;
        let (mut parts, hash) = (record::parts(queue, job), key(queue, &job.member));
        for (at, role) in CHILDREN.into_iter().enumerate() {
            let needed_for = if at < 2 {
                Purpose::Redrive
            } else {
                Purpose::Archive
            };
            let key = hash.with_suffix(role);
            parts.push(Part::new(role, key, Shape::Presence, needed_for));
        }
        parts
    }

    fn removal(&self, queue: &QueueId, job: &Job) -> Result<Vec<Effect>, Skip> {
        record::require_unlocked(job)?;
        if is_in_a_flow(job) {
            return Err(jobs::held_back(
                "flow",
                "it is part of a flow, and taken alone it would start or strand its parent or children; deal with the flow through BullMQ",
            ));
        }
        Ok(vec![announcing_removal(queue, keys::FAILED.into())])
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
