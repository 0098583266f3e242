//! The records of Celery's result backend. One names its task, its arguments and its queue only if
//! the application has set `result_extended`.

use super::message;
use crate::framework::{Edits, jobs, unreadable};
use crate::json::{Object, Value};
use crate::model::{DeadLetter, NextStep, Payload, Skip, State};
use crate::payload::pickle;

pub(super) fn letter(stored: &[u8]) -> Option<DeadLetter> {
    let json = pickle::to_json(stored).unwrap_or_else(|| stored.to_vec());
    let record = Object::parse(&json)?;
    let state = match record.text("status")?.as_str() {
        "FAILURE" => Some(State::Dead),
        "SUCCESS" => Some(State::Done),
        _ => None,
    };
    let mut letter = DeadLetter {
        state,
        is_no_job: state.is_none(),
        source: record.text("queue"),
        kind: record.text("name"),
        message_id: record.text("task_id"),
        attempts: record
            .get("retries")
            .and_then(Value::integer)
            .map(|retries| retries.saturating_add(1)),
        failed_at: jobs::moment(record.get("date_done")),
        ..DeadLetter::default()
    };
    if let (Some(args), Some(kwargs)) = (record.get("args"), record.get("kwargs")) {
        letter.payload = Payload::Bytes(jobs::python_call(args, kwargs));
    }
    if let Some(traceback) = record.text("traceback") {
        jobs::read_traceback(&mut letter, &traceback);
    } else if let (Some(State::Dead), Some(failure)) =
        (state, record.get("result").and_then(Value::object))
    {
        letter.exception = failure.text("exc_type");
        letter.error = failure
            .get("exc_message")
            .and_then(|message| message.elements().first()?.text());
    }
    Some(letter)
}

/// The record, if it holds all that its task was called with, and the task ran on its own.
pub(super) fn complete(stored: &[u8]) -> Result<Object<'_>, Skip> {
    let Some(record) = Object::parse(stored) else {
        return Err(jobs::held_back(
            "pickled",
            "its result is pickled, so its arguments can't be copied exactly; send the task again from Python",
        ));
    };
    let exception = record
        .get("result")
        .and_then(|failure| failure.object()?.text("exc_type"));
    if record.text("group_id").is_some() || exception.as_deref() == Some("ChordError") {
        return Err(jobs::held_back(
            "flow",
            "it is part of a group or a chord, which would not go on; start that again from Python",
        ));
    }
    if !record.has("name") {
        return Err(jobs::held_back(
            "not-extended",
            "its result names neither its task nor its arguments; set result_extended = True, so that later ones do",
        ));
    }
    if ["name", "queue", "worker"]
        .iter()
        .any(|name| record.text(name).is_none())
    {
        return Err(jobs::held_back(
            "never-ran",
            "it never ran, since no worker knew its task or an earlier task of its chain failed; start it again from Python",
        ));
    }
    Ok(record)
}

/// A message that runs the task again under its old id, with its whole budget.
pub(super) fn message(stored: &[u8], edits: &Edits) -> Result<Vec<u8>, Skip> {
    let record = complete(stored)?;
    if !edits.standalone {
        let why = "its result does not show whether a chain or a link was to follow it, and such tasks would never run";
        return Err(Skip::framework("standalone", why, NextStep::SayStandalone));
    }
    let (task, id) = record
        .text("name")
        .zip(record.text("task_id"))
        .ok_or_else(unreadable)?;
    let (args, kwargs) = record
        .get("args")
        .zip(record.get("kwargs"))
        .ok_or_else(unreadable)?;
    let call = edits.transformed(jobs::python_call(args, kwargs))?;
    let message = Object::parse(&call)
        .and_then(|call| message::calling(&task, &id, call.get("args")?, call.get("kwargs")?));
    message.ok_or_else(|| {
        jobs::held_back(
            "arguments",
            "its args are not an array, or its kwargs not an object",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::framework::Detail;
    use crate::framework::celery::message::Message;

    const EXTENDED: &str = r#""name":"charge","args":[7, 1.50],"kwargs":{"to":"a"},"worker":"w","retries":2,"queue":"orders""#;

    fn sent(members: &str, standalone: bool) -> Result<Vec<u8>, &'static str> {
        let stored = format!(r#"{{"status":"FAILURE","task_id":"t1",{members}}}"#);
        message(
            stored.as_bytes(),
            &Edits {
                standalone,
                ..Edits::default()
            },
        )
        .map_err(|skip| skip.code())
    }

    #[test]
    fn a_task_goes_back_with_its_id_and_the_exact_bytes_of_its_arguments() {
        let bytes = sent(EXTENDED, true).unwrap();
        let letter = Message::parse(&bytes)
            .unwrap()
            .letter(Detail::Summary)
            .unwrap();
        assert_eq!(
            (
                letter.kind.as_deref(),
                letter.message_id.as_deref(),
                letter.attempts
            ),
            (Some("charge"), Some("t1"), None)
        );
        assert_eq!(
            letter.payload,
            Payload::Bytes(br#"{"args":[7, 1.50],"kwargs":{"to":"a"}}"#.to_vec())
        );
    }

    #[test]
    fn a_record_that_cannot_go_back_safely_stays_with_its_reason() {
        assert_eq!(sent(EXTENDED, false), Err("standalone"));
        for (members, code) in [
            (r#""traceback":null"#.to_owned(), "not-extended"),
            (format!(r#"{EXTENDED},"group_id":"g""#), "flow"),
            (r#""result":{"exc_type":"ChordError"}"#.to_owned(), "flow"),
            (
                format!(r#"{EXTENDED},"worker":null,"queue":null"#),
                "never-ran",
            ),
            (format!(r#"{EXTENDED},"args":"(7, 1.5)""#), "arguments"),
        ] {
            assert_eq!(sent(&members, true), Err(code), "{members}");
        }
    }
}
