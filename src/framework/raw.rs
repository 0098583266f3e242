//! No interpretation at all: the entry is its own payload, and goes back as it is.

use super::{Context, Decoded, Detail, Edits, Format, Framework, Moves, Replay, Route, queue_of};
use crate::model::{Body, DeadLetter, Doubt, Payload, Skip};

pub(super) static RAW: Framework = Framework {
    moves: &Raw,
    ..Framework::named("raw", "raw", &Raw)
};

pub(super) struct Raw;

pub(super) fn letter(body: &Body) -> DeadLetter {
    let payload = match body {
        Body::Fields(fields) => Payload::Fields(fields.clone()),
        Body::Element(bytes) => Payload::Bytes(bytes.clone()),
        Body::Job(job) => Payload::Bytes(job.member.clone()),
    };
    DeadLetter {
        format: RAW.name,
        payload,
        ..DeadLetter::default()
    }
}

impl Format for Raw {
    fn decode(&self, body: &Body, _: &Context, _: Detail) -> Option<DeadLetter> {
        Some(letter(body))
    }
}

impl Moves for Raw {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let queue = queue_of(&dead.context.key).ok_or(Skip::NoDestination)?;
        Ok(Route {
            guess: Some((0, None)),
            ..Route::trusted(queue)
        })
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        Ok(Replay {
            doubt: Some(Doubt::Uncompared),
            ..edits.verbatim(dead.body.clone())?
        })
    }
}
