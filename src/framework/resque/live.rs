//! Resque's jobs that are not dead, and those that resque-scheduler holds.

use super::{Resque, keys};
use crate::framework::{
    Context, Decoded, LiveJobs, QueueId, Replay, Route, active_job, jobs, unreadable,
};
use crate::json::{Edit, Object};
use crate::model::{Body, Skip};
use crate::store::{Effect, Verb};

/// A delayed job is read either through the timetable, which gives its score, or from its own list.
pub(super) fn due_second(body: &Body, context: &Context) -> Option<i64> {
    match body.job() {
        _ if !context.view.is_delayed() => None,
        Some(job) => Some(job.score() as i64),
        None => context.key.split_last().1.to_string().parse().ok(),
    }
}

/// Adds or removes the note of which list holds a delayed job.
fn noting_place(verb: Verb, live: Decoded) -> Option<Effect> {
    let list = format!("{}{}", keys::DELAYED, due_second(live.body, live.context)?);
    Some(Effect::new(
        verb,
        &keys::places_of(&live.context.queue, live.body.stored()),
        [list],
    ))
}

/// A worker that serves `*` sees only the queues that are registered.
pub(super) fn registering(queue: &QueueId) -> Effect {
    Effect::new(Verb::SAdd, &keys::set_of_queues(queue), [&queue.name])
}

impl LiveJobs for Resque {
    fn destination(&self, live: Decoded) -> Option<Route> {
        let queue = live.own_queue().ok()?;
        Some(Route::job_queue(keys::list(&queue), &queue))
    }

    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let job = Object::parse(live.body.stored()).ok_or_else(unreadable)?;
        let queue = live.own_queue()?;
        let mut edit = Edit::of(&job);
        edit.remove(|member| member.is("queue"));
        if let Some(args) = active_job::renamed_args(&job, &queue.name.to_string()) {
            edit.replace("args", &args);
        }
        let bare = edit.apply();
        let mut effects = vec![
            Effect::new(Verb::RPush, &keys::list(&queue), [&bare]),
            registering(&queue),
        ];
        effects.extend(noting_place(Verb::SRem, live));
        Ok(jobs::requeued(bare, effects))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        Ok(Vec::from_iter(noting_place(Verb::SRem, live)))
    }

    fn restoration(&self, live: Decoded, placing: Effect) -> Vec<Effect> {
        let (queue, mut effects) = (&live.context.queue, vec![placing]);
        effects.extend(noting_place(Verb::SAdd, live));
        effects.push(match due_second(live.body, live.context) {
            Some(second) => Effect::new(
                Verb::ZAdd,
                &keys::timetable(queue),
                [second.to_string(), second.to_string()],
            ),
            None => registering(queue),
        });
        effects
    }
}
