//! BullMQ. The sorted set `failed` holds ids, scored by the time of death, and each job has a hash.

pub(super) mod inspect;
pub(super) mod record;

use super::jobs::{self, Jobs, Stage};
use super::{Context, Detail, Edits, Framework, Places, Queue, Replay, Route, unreadable};
use crate::model::{Body, ContainerKind, DeadLetter, Job, Name, Part, Purpose, Shape, Skip};
use crate::store::{self, Effect, Reader};
use record::key;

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
/// A flow's parent has a key for its children in each state. The first two are of unfinished ones.
const CHILDREN: [&str; 4] = [":dependencies", ":unsuccessful", ":processed", ":failed"];

pub(super) struct BullMq;

impl Framework for BullMq {
    fn name(&self) -> &'static str {
        "bullmq"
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
        if let Some(base) = queue.key.without_suffix("wait") {
            places
                .also_waiting
                .push((base.with_suffix("paused"), ContainerKind::List));
            places
                .also_waiting
                .push((base.with_suffix("prioritized"), ContainerKind::SortedSet));
        }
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
        if CHILDREN[..2].iter().any(|role| job.has(role)) {
            return Err(jobs::held_back(
                "flow",
                "it is a flow's parent with unfinished children; re-drive those, and then it once they have completed",
            ));
        }
        if record::is_in_group(job) {
            return Err(jobs::held_back(
                "group",
                "it belongs to a group of BullMQ Pro, whose limits and order a plain push would pass by; retry it through BullMQ Pro",
            ));
        }
        let names = [
            "meta",
            "events",
            "wait",
            "paused",
            "active",
            "marker",
            "prioritized",
            "pc",
        ];
        let mut keys = Vec::from(names.map(|name| (name, key(dlq, name))));
        if let Some(parent) = job.field("parentKey").map(Name::from) {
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
        let mut args = vec![
            ("id", job.member.clone()),
            ("hash", key(dlq, &job.member).as_bytes().to_vec()),
            ("push", record::push_command(job)),
            (
                "priority",
                job.number("priority").unwrap_or(0).to_string().into(),
            ),
        ];
        // Only BullMQ 5 and later write these, and only their workers wait on the marker.
        if job.field("ats").or(job.field("atm")).is_some() {
            args.push(("has_marker", Vec::new()));
        }
        let (data, mut effects) = record::renewal(dlq, job, &COUNTERS, edits)?;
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

impl Jobs for BullMq {
    fn title(&self) -> &'static str {
        "BullMQ"
    }

    fn may_own(&self, queue: &Queue) -> bool {
        record::may_be_dead_set(queue)
    }

    fn has_signs(&self, reader: &Reader, dlq: &Name) -> store::Result<bool> {
        record::has_bullmq_setting(reader, dlq)
    }

    fn owns(
        &self,
        reader: &Reader,
        dlq: &Name,
        sample: Option<&DeadLetter>,
    ) -> store::Result<bool> {
        match sample {
            Some(job) => record::is_of_bullmq(reader, dlq, Some(job)),
            None => Ok(false),
        }
    }

    fn died_at(&self, job: &Job) -> Option<i64> {
        Some(job.score() as i64)
    }

    fn parts(&self, dlq: &Name, job: &Job) -> Vec<Part> {
        let mut parts = record::parts(dlq, job);
        for (at, role) in CHILDREN.into_iter().enumerate() {
            let needed_for = if at < 2 {
                Purpose::Redrive
            } else {
                Purpose::Archive
            };
            parts.push(Part::new(
                role,
                key(dlq, &job.member).with_suffix(role),
                Shape::Presence,
                needed_for,
            ));
        }
        parts
    }

    fn removal(&self, dlq: &Name, job: &Job) -> Result<Vec<Effect>, Skip> {
        record::require_unlocked(job)?;
        if job.field("parentKey").is_some() || CHILDREN.iter().any(|role| job.has(role)) {
            return Err(jobs::held_back(
                "flow",
                "it is part of a flow, and taken alone it would start or strand its parent or children; deal with the flow through BullMQ",
            ));
        }
        let keys = ["meta", "events"].map(|name| (name, key(dlq, name))).into();
        Ok(vec![Effect::Chosen {
            lua: LUA,
            keys,
            args: vec![("id", job.member.clone()), ("removed", Vec::new())],
        }])
    }

    fn restoration(&self, dlq: &Name, job: &Job) -> Vec<Effect> {
        record::reserving_id(dlq, job)
    }

    fn stage(&self, job: &Job) -> Stage {
        record::stage(job)
    }
}
