//! Celery, on kombu. It has no DLQ, and a task that has failed for good leaves only its result.

mod inspect;
mod intake;
mod keys;
mod message;
mod results;

use super::{
    Context, DeadSets, Decoded, Detail, Dlq, Edits, Format, Framework, LiveJobs, Located, Moves,
    Naming, QueueId, Records, Replay, Route, jobs, live, unreadable,
};
use crate::model::{Body, DeadLetter, Doubt, Job, Part, Purpose, Shape, Skip, State, Warning};
use crate::store::{self, Effect, Reader, Verb};
use message::Message;

pub(super) static CELERY: Framework = Framework {
    keys: &Celery,
    moves: &Celery,
    dead_sets: Some(&Celery),
    records: &Celery,
    live: &Celery,
    queues: Some(&inspect::Inspect),
    intake: Some(&intake::Adoption),
    host: Some(&CELERY),
    record_mark: Some(keys::RESULT),
    naming: Naming::Queue,
    instead_of_pause: "use `celery control cancel_consumer QUEUE`, and `add_consumer` to resume",
    ..Framework::named("celery", "Celery", &Celery)
};

struct Celery;

impl Format for Celery {
    /// An application's own DLQ may hold Celery's messages, but is not Celery's.
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let stored = body.stored();
        if !context.is_claimed_by(&CELERY) {
            return context
                .forced
                .and_then(|_| Message::parse(stored)?.letter(detail));
        }
        let letter = match context.view.held() {
            [.., State::Dead] if !body.is_record() => {
                return Some(DeadLetter {
                    is_no_job: true,
                    ..DeadLetter::default()
                });
            }
            [.., State::Dead] => results::letter(stored),
            [State::Waiting] => Message::parse(stored).and_then(|message| message.letter(detail)),
            _ => Message::fetched(stored).and_then(|message| message.fetched_letter(detail)),
        };
        let held = context.view.held();
        let (what, state) = if body.is_record() {
            ("Celery result", held.last())
        } else {
            ("Celery message", held.first())
        };
        Some(letter.unwrap_or_else(|| DeadLetter {
            state: state.copied(),
            ..jobs::unparsed(what, stored)
        }))
    }
}

impl Moves for Celery {
    /// What a result calls its queue is really a routing key.
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        if dead.body.is_record() {
            results::complete(dead.body.stored())?;
        }
        let name = dead.letter.source.clone().ok_or(Skip::NoDestination)?;
        if dead.letter.is_redirected {
            return Ok(Route::trusted(dead.context.queue.base.with_suffix(name)));
        }
        Ok(Route::unlocated(name))
    }

    fn locate(&self, reader: &Reader, dlq: &Dlq, dead: Decoded) -> store::Result<Located> {
        let routing_key = dead.letter.source.as_deref().unwrap_or_default();
        inspect::locate(reader, &dlq.context.queue.base, &routing_key.into())
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let Some(record) = dead.body.job().filter(|_| dead.body.is_record()) else {
            return edits.verbatim(dead.body.clone());
        };
        let message = results::message(dead.body.stored(), edits)?;
        Ok(Replay {
            doubt: Some(Doubt::Rebuilt),
warnings: vec![Warning::Framework("Celery's tasks go back as JSON, which a worker drops if its accept_content lacks that; a canary would show it".into())],
            ..jobs::requeued(message, Effect::deleting(record))
        })
    }
}

impl LiveJobs for Celery {
    /// A task keeps its priority, which is the end of its list's name.
    fn destination(&self, live: Decoded) -> Option<Route> {
        let (from, to) = (&live.context.queue, live.own_queue().ok()?);
        let priority = live
            .context
            .key
            .without_prefix(from.base.with_suffix(&from.name))?;
        Some(Route::job_queue(
            to.base.with_suffix(&to.name).with_suffix(priority),
            &to,
        ))
    }

    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let route = self.destination(live).ok_or(Skip::NoDestination)?;
        let message = Message::parse(live.body.stored())
            .ok_or_else(unreadable)?
            .addressed_to(&live.own_queue()?.name);
        let push = Effect::new(Verb::LPush, &route.key, [&message]);
        Ok(jobs::requeued(message, vec![push]))
    }

    fn removal(&self, live: Decoded) -> Result<Vec<Effect>, Skip> {
        match Message::parse(live.body.stored()) {
            Some(message) if message.headers.text("group").is_some() => {
                Err(live::of_a_flow(CELERY.title))
            }
            _ => Ok(Vec::new()),
        }
    }
}

impl DeadSets for Celery {}

impl Records for Celery {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        let record = |queue: QueueId| {
            let key = queue
                .base
                .with_suffix(keys::RESULT)
                .with_suffix(&job.member);
            Part::new("record", key, Shape::Record, Purpose::Show)
        };
        Vec::from_iter(keys::of_results(&context.key).map(record))
    }

    /// A task that was sent back has no record until a worker writes one.
    fn state(&self, job: &Job) -> Option<State> {
        Some(match job.record() {
            Some(stored) => results::letter(stored)
                .and_then(|letter| letter.state)
                .unwrap_or(State::Active),
            None => State::Waiting,
        })
    }

    fn mark(&self, stored: &[u8]) -> Option<Vec<u8>> {
        let id = match Message::parse(stored).or_else(|| Message::fetched(stored)) {
            Some(message) => message.headers.text("id"),
            None => results::letter(stored)?.message_id,
        };
        id.map(Vec::from)
    }
}
