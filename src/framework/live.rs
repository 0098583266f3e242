//! Acting on jobs that are not dead.

use super::jobs::held_back;
use super::{Context, Decoded, QueueId, Replay, Route, raw};
use crate::model::{Body, ContainerKind, End, Name, Shape, Skip, State};
use crate::store::{Effect, Location, Verb};

/// Runs a framework's jobs early, removes them and puts them back, as its own API would. It is
/// given only jobs that no worker holds.
///
/// A job in asynq's retry set is promoted by the effects that push its id to `pending` and change
/// the state in its hash. One script applies those and takes the id from the set, so that the job
/// is either promoted or moved on by a worker, and never both.
pub(crate) trait LiveJobs: Sync {
    /// Where a delayed job goes, unless that is where a dead one would.
    fn destination(&self, _job: Decoded) -> Option<Route> {
        None
    }

    /// What puts a delayed job in its queue now, or a waiting one in the queue that its letter names.
    fn enqueue(&self, job: Decoded) -> Result<Replay, Skip> {
        unchanged(job)
    }

    /// What else to write when a job is deleted with its belongings, unless it must stay.
    fn removal(&self, _job: Decoded) -> Result<Vec<Effect>, Skip> {
        Ok(Vec::new())
    }

    /// The writes that put a job back once its belongings are. `placing` adds it to the key that it came from.
    fn restoration(&self, _job: Decoded, placing: Effect) -> Vec<Effect> {
        vec![placing]
    }

    /// What makes a queue known on a server that is new to it, where that can't be in one slot with its jobs.
    fn registration(&self, _queue: &QueueId) -> Option<Effect> {
        None
    }

    /// How to pause a queue or resume it, if the framework has a mark for that.
    fn switch(&self, _queue: &QueueId, _pause: bool) -> Option<Switch> {
        None
    }
}

pub(crate) struct Switch {
    /// The key that shows a pause, how that is read, and its field if it is a hash.
    pub mark: (Name, Shape, &'static str),
    pub effects: Vec<Effect>,
}

/// A waiting message goes to another queue as it is.
pub(super) fn unchanged(job: Decoded) -> Result<Replay, Skip> {
    if job.letter.state != Some(State::Waiting) {
        return Err(held_back(
            "no-promotion",
            "its framework has no way to run it early; its consumers try it again by themselves",
        ));
    }
    Ok(job.body.clone().into())
}

fn of(context: &Context) -> &'static dyn LiveJobs {
    context.claimed.unwrap_or(&raw::RAW).live
}

/// Refuses a job that a worker holds, or that other jobs hold up.
fn require_loose(job: Decoded) -> Result<(), Skip> {
    let kind = job.context.view.live.as_ref().and_then(Location::kind);
    match job.letter.state {
        Some(State::Active) => Err(held_back(
            "active",
            "a worker holds it; wait for it to finish or fail",
        )),
        Some(State::Blocked) => Err(held_back(
            "blocked",
            "it waits for other jobs; deal with those, or with all of them through its framework",
        )),
        _ if kind.is_some() => Ok(()),
        _ => Err(held_back(
            "held",
            "workers keep such a job in their memory, and would run it all the same; wait for its time",
        )),
    }
}

pub(crate) fn route(job: Decoded) -> Result<Route, Skip> {
    require_movable(job)?;
    match (of(job.context).destination(job), job.context.claimed) {
        (Some(route), _) => Ok(route),
        (None, Some(framework)) => framework.moves.route(job),
        (None, None) => Err(unchanged(job).err().unwrap_or(Skip::NoDestination)),
    }
}

fn require_movable(job: Decoded) -> Result<(), Skip> {
    if job.letter.state == Some(State::Done) {
        return Err(held_back(
            "done",
            "it has succeeded, and would run a second time",
        ));
    }
    require_loose(job)
}

pub(super) fn replay(job: Decoded) -> Result<Replay, Skip> {
    require_movable(job)?;
    let replay = of(job.context).enqueue(job)?;
    Ok(Replay {
        body: super::publishable(replay.body)?,
        ..replay
    })
}

pub(super) fn removal(job: Decoded) -> Result<Vec<Effect>, Skip> {
    require_loose(job)?;
    let mut effects = job.body.job().map(Effect::deleting).unwrap_or_default();
    effects.extend(of(job.context).removal(job)?);
    Ok(effects)
}

/// The writes that put a job back in a key of this kind, behind those that are there, at the time `now`.
pub(crate) fn restoration(job: Decoded, kind: ContainerKind, oldest: End, now: i64) -> Vec<Effect> {
    let (key, element) = (&job.context.key, job.body.element());
    let placing = match (job.body, kind) {
        (Body::Fields(fields), _) => {
            let flat = fields.iter().flat_map(|(name, value)| [&name[..], value]);
            Effect::new(Verb::XAdd, key, [&b"*"[..]].into_iter().chain(flat))
        }
        (Body::Job(own), ContainerKind::SortedSet) => {
            Effect::new(Verb::ZAdd, key, [own.score.as_bytes(), element])
        }
        _ if oldest == End::Right => Effect::new(Verb::LPush, key, [element]),
        _ => Effect::new(Verb::RPush, key, [element]),
    };
    let mut effects = job
        .body
        .job()
        .map(|own| Effect::restoring(own, now))
        .unwrap_or_default();
    effects.extend(of(job.context).restoration(job, placing));
    effects
}

pub(super) fn of_a_scheduler(framework: &str) -> Skip {
    held_back(
        "scheduler",
        format!(
            "a scheduler made it, and makes its next job from this one; change the schedule through {framework}"
        ),
    )
}

pub(super) fn of_a_flow(framework: &str) -> Skip {
    held_back(
        "flow",
        format!("other jobs wait for it or belong with it; deal with them all through {framework}"),
    )
}
