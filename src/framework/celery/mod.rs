//! Celery, on kombu. It has no DLQ, and a task that has failed for good leaves only its result.

mod inspect;
mod keys;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Context, Detail, Format, Framework, jobs};
use crate::json::{self, Object, Value};
use crate::model::{Body, DeadLetter, Payload, State};
use crate::payload::{self, pickle};
use crate::time;

const IN_RESULTS: &str =
    "it records them only in a result backend, and only one in this database is read";

pub(super) static CELERY: Framework = Framework {
    format: Some(&Celery),
    queues: Some(&inspect::Inspect),
    hidden: &[(State::Done, IN_RESULTS), (State::Dead, IN_RESULTS)],
    ..Framework::named("celery", "Celery")
};

struct Celery;

impl Format for Celery {
    /// An application's own DLQ may hold Celery's messages, but is not Celery's.
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        if !context.is_claimed_by(&CELERY) {
            return None;
        }
        let stored = body.stored();
        let letter = match context.view.held() {
            [State::Waiting] => Object::parse(stored).and_then(|message| task(&message, detail)),
            [.., State::Done | State::Dead] => result(stored),
            _ => fetched(stored, detail),
        };
        Some(letter.unwrap_or_else(|| DeadLetter {
            state: context.view.held().first().copied(),
            raw: Some(stored.to_vec()),
            ..jobs::invalid("Celery message")
        }))
    }
}

fn arguments(args: Value, kwargs: Value) -> Payload {
    Payload::Bytes(json::object_of([("args", args.0), ("kwargs", kwargs.0)]))
}

fn task(message: &Object, detail: Detail) -> Option<DeadLetter> {
    let headers = message.get("headers")?.object()?;
    let delivery = message
        .get("properties")?
        .object()?
        .get("delivery_info")?
        .object()?;
    let mut letter = DeadLetter {
        source: delivery.text("routing_key"),
        kind: headers.text("task"),
        message_id: headers.text("id"),
        attempts: headers.get("retries").and_then(Value::integer),
        due_at: jobs::moment(headers.get("eta")),
        ..DeadLetter::default()
    };
    // The compression that kombu calls gzip is really zlib.
    let stored = BASE64_STANDARD.decode(message.get("body")?.bytes()?).ok()?;
    let call = payload::inflate(&stored).unwrap_or(stored);
    let call = pickle::to_json(&call).unwrap_or(call);
    letter.payload = match json::shape(&call)
        .map(|_| Value(&call).elements())
        .as_deref()
    {
        Some(&[args, kwargs, _]) => arguments(args, kwargs),
        _ => Payload::Bytes(call.clone()),
    };
    if detail == Detail::Full {
        letter.headers = headers.to_pairs();
    }
    Some(letter)
}

/// A message that a worker holds, beside its exchange and its routing key.
fn fetched(stored: &[u8], detail: Detail) -> Option<DeadLetter> {
    json::shape(stored)?;
    let mut letter = task(&Value(stored).elements().first()?.object()?, detail)?;
    letter.state = Some(match letter.due_at {
        Some(due) if due > time::now() && letter.attempts > Some(0) => State::Retrying,
        Some(due) if due > time::now() => State::Scheduled,
        _ => State::Active,
    });
    Some(letter)
}

/// A result names its task and its queue only if the application has set `result_extended`.
fn result(stored: &[u8]) -> Option<DeadLetter> {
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
        letter.payload = arguments(args, kwargs);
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
