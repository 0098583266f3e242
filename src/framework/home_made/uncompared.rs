//! What may go to a queue that holds no message to compare it with.
//!
//! An entry that is the message itself, with a few fields beside it, can be sent as it is. One that
//! wraps a message, or only tells of one, can't. Only its names and values show which it is.

use super::layout::Layout;
use super::roles::{Meaning, Role};
use super::vocabulary;
use crate::framework::names::words;
use crate::framework::{Context, Edits, lossy};
use crate::json::{Object, Value};
use crate::model::{Body, Name, Skip, StreamId};

/// Refuses an entry that its consumer may not know, unless the user has said what is to be made of it.
/// A stream that was drained has a consumer whose habits are unknown, so any doubt counts there. One that
/// never held an entry was made for the purpose.
pub(crate) fn require_plain_message(
    entry: &Body,
    context: &Context,
    edits: &Edits,
    to: &Name,
    is_drained_stream: bool,
) -> Result<(), Skip> {
    let Some(layout) = Layout::of(entry, context).filter(|_| !edits.rewrites()) else {
        return Ok(());
    };
    let (key, places) = (to.clone(), 0..layout.names.len());
    let field = |at: usize| lossy(&layout.names[at]);
    if let Some(at) = places
        .clone()
        .find(|&at| layout.may_wrap_message(at, is_drained_stream))
    {
        return Err(Skip::MayBeWrapped {
            key,
            field: field(at),
        });
    }
    if layout.only_tells_of_a_message(is_drained_stream) {
        return Err(Skip::MayBeRecord(key));
    }
    let is_removed = |meaning: &Meaning| meaning.unmistakable;
    let records_error = |meaning: &Meaning| {
        meaning.holds_metadata
            || matches!(
                meaning.role,
                Some(Role::Error | Role::Stack | Role::Exception | Role::Reason)
            )
    };
    if is_drained_stream
        && layout.meanings.iter().any(is_removed)
        && !layout.meanings.iter().any(records_error)
    {
        return Err(Skip::MayBeUnfailed(key));
    }
    let may_be_spent = |&at: &usize| {
        vocabulary::may_count_tries(&layout.names[at]) && layout.integer(at) > Some(0)
    };
    if let Some(at) = places.clone().find(may_be_spent)
        && layout.shows_failure(context, &edits.own)
        && layout.count_of_tries(&edits.own, |_| true).is_none()
    {
        return Err(Skip::MayBeSpent {
            key,
            field: field(at),
        });
    }
    Ok(())
}

/// Whether this may be a stream entry's fields, as a handler saves them. Those are all strings.
fn is_list_of_fields(json: &[u8]) -> bool {
    let is_string = |value: &Value| value.0.starts_with(b"\"");
    match Object::parse(json) {
        Some(object) => object.members.iter().all(|member| is_string(&member.value)),
        None => json.starts_with(b"[") && Value(json).elements().iter().all(is_string),
    }
}

impl Layout<'_> {
    fn may_wrap_message(&self, at: usize, is_strict: bool) -> bool {
        let (name, meaning) = (&self.names[at], self.meanings[at]);
        if vocabulary::names_original(name) && !meaning.is_metadata() && !self.may_be_label(at) {
            return true;
        }
        if meaning.role != Some(Role::Payload) || meaning.mapped || !self.tells_of_failure() {
            return false;
        }
        if self.meanings.iter().any(|other| other.is_beside_payload()) {
            return vocabulary::names_envelope(name);
        }
        // A stream's message often is one field of JSON, but a document is seldom one member.
        if self.document.is_some() || (is_strict && self.is_object(at)) {
            self.is_object(at)
        } else {
            is_list_of_fields(&self.content(at))
        }
    }

    /// Whether nothing is left of it but metadata, and the id of another entry.
    fn only_tells_of_a_message(&self, is_strict: bool) -> bool {
        let is_id = |at: usize| {
            let id = StreamId::parse(&self.content(at));
            let is_named_id = words(&self.names[at])
                .last()
                .is_some_and(|word| word == "id");
            id.and_then(StreamId::clock_time).is_some() || (is_strict && is_named_id)
        };
        let (mut has_id, mut has_more) = (false, false);
        for (at, meaning) in self.meanings.iter().enumerate() {
            has_id |= is_id(at);
            has_more |= !is_id(at) && !meaning.is_metadata();
        }
        !has_more && (has_id || self.tells_of_failure())
    }
}
