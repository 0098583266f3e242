//! Reads a dead letter out of a layout, and out of the objects inside it.

use super::layout::Layout;
use super::roles::{Meaning, Role, Vocabulary};
use super::vocabulary;
use crate::framework::{Context, Detail, lossy, non_empty};
use crate::json::Object;
use crate::model::{Body, DeadLetter, Guess, Payload};
use crate::{limits, payload, time};

pub(super) fn read(layout: &Layout, context: &Context, detail: Detail) -> DeadLetter {
    let mut letter = DeadLetter {
        kind: layout.text(Role::Type),
        trace_id: layout.text(Role::TraceId),
        payload: layout.payload(),
        beside_id: layout.beside(Role::MessageId, |at| !layout.meanings[at].unmistakable),
        beside_payload: layout.beside(Role::Payload, |at| layout.may_be_label(at)),
        ..DeadLetter::default()
    };
    if layout
        .document
        .as_ref()
        .is_some_and(|(object, _)| object.depth > limits::DEPTH)
    {
        letter.problem = Some(payload::too_deep());
    }
    let mut guess = Guess {
        shape: layout.shape,
        has_failure_time: layout.position(Role::FailedAt).is_none_or(|at| {
            let name = layout.names[at].to_ascii_lowercase();
            layout.meanings[at].mapped || (name != b"timestamp" && name != b"ts")
        }),
        is_wrapper: layout.tells_of_failure() && layout.position(Role::Payload).is_some(),
        possible_source: layout
            .possible_source
            .and_then(|at| non_empty(&layout.content(at))),
    };
    fill_in(&mut letter, layout);
    if context.vocabulary == Vocabulary::Current {
        look_inside(&mut letter, &mut guess, layout, context);
    }
    if detail == Detail::Full {
        letter.metadata = layout.pairs(Meaning::is_metadata);
        if layout.position(Role::Payload).is_some() {
            letter.headers = layout.pairs(Meaning::is_beside_payload);
        }
    }
    letter.guess = Some(guess);
    letter
}

/// Sets whatever is still unknown of the failure.
fn fill_in(letter: &mut DeadLetter, layout: &Layout) {
    for (known, role) in [
        (&mut letter.source, Role::Source),
        (&mut letter.message_id, Role::MessageId),
        (&mut letter.reason, Role::Reason),
        (&mut letter.exception, Role::Exception),
        (&mut letter.stack, Role::Stack),
        (&mut letter.handler, Role::Handler),
    ] {
        if known.is_none() {
            *known = layout.text(role);
        }
    }
    letter.attempts = letter.attempts.or_else(|| attempts(layout));
    letter.failed_at = letter
        .failed_at
        .or_else(|| time::parse_timestamp(&layout.text(Role::FailedAt)?));
    if letter.error.is_none() {
        letter.error = layout
            .text(Role::Error)
            .filter(|text| !matches!(text.as_str(), "false" | "[]" | "{}"));
        read_error_object(letter);
    }
    // An empty `last_error` leaves the reason as all that is known.
    if letter.error.is_none()
        && let Some(at) = layout.position(Role::Error)
        && vocabulary::is_of_last_try(&layout.names[at])
    {
        letter.error = letter.reason.take();
    }
}

fn attempts(layout: &Layout) -> Option<i64> {
    layout.text(Role::Attempts)?.parse().ok()
}

/// An error is often stored as the object that its language has for it.
fn read_error_object(letter: &mut DeadLetter) {
    let Some(object) = letter
        .error
        .as_ref()
        .and_then(|text| Object::parse(text.as_bytes()))
    else {
        return;
    };
    let first = |names: &[&str]| names.iter().find_map(|name| object.text(name));
    let Some(message) = first(&["message", "Message", "msg"]) else {
        return;
    };
    let exception = first(&["name", "type", "class", "Type", "code"]);
    let stack = first(&["stack", "trace", "traceback", "stacktrace", "StackTrace"]);
    letter.error = Some(message);
    letter.exception = letter.exception.take().or(exception);
    letter.stack = letter.stack.take().or(stack);
}

fn look_inside(letter: &mut DeadLetter, guess: &mut Guess, layout: &Layout, context: &Context) {
    for at in (0..layout.names.len()).filter(|&at| layout.meanings[at].holds_metadata) {
        if let Some(inner) = Layout::of_document(&layout.content(at), None, context) {
            fill_in(letter, &inner);
        }
    }
    if letter.error.is_none() {
        letter.error = letter.stack.clone();
    }
    let Some(at) = layout.wrapped_object().filter(|_| guess.is_wrapper) else {
        return;
    };
    if let Some(inner) = Layout::of_document(&layout.content(at), None, context) {
        guess.shape ^= inner.shape.rotate_left(1);
        letter.attempts = letter.attempts.or_else(|| attempts(&inner));
        if layout.wraps_envelope()
            && let Some(at) = inner.wrapped_object()
        {
            letter.payload = Payload::Bytes(inner.content(at).into_owned());
        }
    }
}

/// The fields without a role whose values read like sentences, as an error does.
pub(crate) fn text_fields(body: &Body, context: &Context) -> Vec<String> {
    let Some(layout) = Layout::of(body, context) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for (at, name) in layout.names.iter().enumerate() {
        if layout.meanings[at].role.is_none()
            && layout.may_be_label(at)
            && layout.content(at).contains(&b' ')
        {
            names.push(lossy(name));
        }
    }
    names
}

/// When the message was first sent, if one of its own fields says so.
pub(super) fn created_at(body: &Body, context: &Context) -> Option<i64> {
    let layout = Layout::of(body, context)?;
    let mut names = layout.names.iter();
    let at = names.position(|name| vocabulary::names_creation(name))?;
    time::parse_timestamp(&lossy(&layout.content(at)))
}
