//! Home-made layouts: metadata beside the original fields or beside a wrapped message, everything
//! in one JSON document, or the entry copied as it was.
//!
//! Nothing here is known in advance. Roles are guessed from names, and the destination and the shape
//! that it wants are taken from the evidence of other keys.

mod declaration;
mod destination;
mod first_release;
mod layout;
mod letter;
mod neighbours;
mod order;
mod rewrite;
mod roles;
mod shape;
mod uncompared;
mod unseen;
mod vocabulary;

pub(crate) use declaration::{Declaration, inferred_fields};
pub(crate) use letter::text_fields;
pub(super) use neighbours::Neighbours;
pub(super) use order::oldest_end;
pub(crate) use roles::Mapping;
pub(super) use roles::{Vocabulary, is_payload_name};
pub(crate) use shape::{Fit, OwnFields, Samples};
pub(crate) use uncompared::require_plain_message;
pub(super) use unseen::unseen_names;
pub(crate) use vocabulary::names_a_time;

use super::edits::mark_bypass;
use super::{
    Context, Decoded, Detail, Dlq, Edits, Format, Framework, Located, Moves, Replay, Route,
    queue_of,
};
use crate::model::{Body, DeadLetter, Guess, NextStep, Skip};
use crate::store::{self, Reader};
use layout::Layout;
use rewrite::{transform, unwrap};

pub(super) static HOME_MADE: Framework = Framework {
    moves: &HomeMade,
    ..Framework::named("fields", "a home-made layout", &HomeMade)
};

struct HomeMade;

/// See [`Route::guess`].
fn guess(letter: &DeadLetter) -> (u64, Option<String>) {
    let guess = letter.guess.clone().unwrap_or_default();
    (guess.shape, letter.source.clone().or(guess.possible_source))
}

impl Format for HomeMade {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let Some(layout) = Layout::of(body, context) else {
            let damaged = matches!(body, Body::Element(bytes) if bytes.starts_with(b"{\""));
            let problem =
                damaged.then(|| "it starts like a JSON object but can't be read as one".to_owned());
            return Some(DeadLetter {
                problem,
                guess: Some(Guess::default()),
                ..super::raw::letter(body)
            });
        };
        Some(letter::read(&layout, context, detail))
    }
}

impl Moves for HomeMade {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let by_key = queue_of(&dead.context.key).unwrap_or_default();
        Ok(Route {
            guess: Some(guess(dead.letter)),
            ..Route::untrusted(by_key)
        })
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let Decoded { body, context, .. } = dead;
        let mut replay = match (Layout::of(body, context), body) {
            (Some(layout), _) if edits.unwrap.is_some() => {
                unwrap(body, &layout, context, edits)?.into()
            }
            (Some(layout), _) => {
                let changes = layout.changes(context, edits);
                let cleaned = layout.cleaned(body, &changes);
                let body = if edits.transform.is_some() {
                    transform(cleaned, &layout, context, edits)?
                } else {
                    cleaned
                };
                Replay {
                    changes: Some(layout.describe(&changes)),
                    ..body.into()
                }
            }
            (None, Body::Element(bytes)) if edits.rewrites() => {
                Body::Element(Edits::on_stored(bytes, |payload| edits.rewrite(&payload))?).into()
            }
            (None, _) => Replay::from(body.clone()),
        };
        if edits.bypass {
            let Body::Fields(fields) = &mut replay.body else {
                let why = "a home-made list element has nowhere to carry a header";
                return Err(Skip::framework("bypass", why, NextStep::LeaveHeaders));
            };
            mark_bypass(fields);
            replay.warnings.extend(edits.bypass_unread());
        }
        Ok(replay)
    }

    fn locate(&self, reader: &Reader, dlq: &Dlq, dead: Decoded) -> store::Result<Located> {
        let (shape, named) = guess(dead.letter);
        let located = destination::Search::new(reader, dlq, dead).locate(named.as_deref())?;
        let guess = Some((shape, named));
        Ok(located.map(|located| Route { guess, ..located }))
    }
}
