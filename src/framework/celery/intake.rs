//! Makes proper messages of what applications keep in DLQs of their own. A worker drops anything else.

use uuid::Uuid;

use super::inspect::is_bound_under;
use super::keys::{self, SEPARATOR};
use super::message::{self, Message};
use crate::framework::{Context, Intake, QueueId, as_object, jobs};
use crate::json::{self, Object, Value};
use crate::model::{Body, DeadLetter, Name, Payload, Skip};
use crate::store::{self, Reader};

const TASK_NAMES: [&str; 4] = ["task_name", "taskName", "task", "name"];

pub(super) struct Adoption;

impl Intake for Adoption {
    /// Nothing marks where a key's prefix ends and its queue's name begins, so each place is tried.
    fn queue_at(
        &self,
        reader: &Reader,
        key: &Name,
        dlq: &Context,
    ) -> store::Result<Option<(QueueId, bool)>> {
        let key = keys::without_priority(key, &SEPARATOR.into()).unwrap_or(key.clone());
        let mut bases = vec![dlq.queue.base.clone(), Name::default()];
        for (at, byte) in key.as_bytes().iter().enumerate() {
            bases.extend(
                byte.is_ascii_punctuation()
                    .then(|| key.as_bytes()[..=at].into()),
            );
        }
        bases.dedup();
        for base in bases {
            if let Some(name) = key.without_prefix(&base)
                && is_bound_under(reader, &base, &name)?
            {
                return Ok(Some((QueueId::new(base, name), true)));
            }
        }
        Ok(None)
    }

    fn adopt(
        &self,
        queue: &QueueId,
        letter: &DeadLetter,
        message: &Body,
    ) -> Result<Option<Vec<u8>>, Skip> {
        let record = match message {
            Body::Fields(fields) => as_object(fields),
            _ => message.stored().to_vec(),
        };
        let mut sent = of_record(&record)?;
        if let (None, Payload::Bytes(wrapped)) = (&sent, &letter.payload) {
            sent = of_record(wrapped)?;
        }
        Ok(sent.and_then(|sent| Some(Message::parse(&sent)?.addressed_to(&queue.name))))
    }
}

/// The JSON of a task's `args` or `kwargs`, which may stand in a string. Null counts as `empty`. A member
/// with any other word in its name, such as `exception_args`, may be something else.
fn argument(record: &Object, name: &str, empty: &[u8]) -> Option<Vec<u8>> {
    let content = ["task_", "original_", ""]
        .iter()
        .find_map(|word| record.get(&format!("{word}{name}")))?
        .content();
    Some(if *content == *b"null" {
        empty.to_vec()
    } else {
        content.trim_ascii().to_vec()
    })
}

/// The result is `None` if the record is no message, and does not name a task and its arguments.
fn of_record(stored: &[u8]) -> Result<Option<Vec<u8>>, Skip> {
    if let Some(message) = Message::parse(stored) {
        return Ok(Some(message.renewed()));
    }
    let Some(record) = Object::parse(stored) else {
        return Ok(None);
    };
    let args = argument(&record, "args", b"[]");
    let kwargs = argument(&record, "kwargs", b"{}");
    let has_any = args.is_some() || kwargs.is_some() || record.has("argsrepr");
    let Some(task) = TASK_NAMES
        .iter()
        .find_map(|name| record.text(name))
        .filter(|_| has_any)
    else {
        return Ok(None);
    };
    let id = record
        .text("task_id")
        .unwrap_or_else(|| Uuid::new_v4().to_string());
    let [args, kwargs] = [args, kwargs].map(|json| json.filter(|json| json::shape(json).is_some()));
    match args
        .zip(kwargs)
        .and_then(|(args, kwargs)| message::calling(&task, &id, Value(&args), Value(&kwargs)))
    {
        Some(message) => Ok(Some(message)),
        None => Err(jobs::held_back(
            "arguments",
            "it does not hold its task's args and kwargs as JSON, but at most a repr of them; send the task again from Python",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::framework::Detail;

    fn payload(record: &str) -> Result<Option<String>, &'static str> {
        let message = of_record(record.as_bytes()).map_err(|skip| skip.code())?;
        Ok(message.map(|bytes| {
            match Message::parse(&bytes)
                .unwrap()
                .letter(Detail::Summary)
                .unwrap()
                .payload
            {
                Payload::Bytes(bytes) => String::from_utf8(bytes).unwrap(),
                other => panic!("{other:?}"),
            }
        }))
    }

    #[test]
    fn only_real_arguments_make_a_message() {
        let call = Ok(Some(r#"{"args":[7],"kwargs":{}}"#.to_owned()));
        assert_eq!(
            payload(r#"{"task_name":"charge","args":[7],"kwargs":{}}"#),
            call
        );
        assert_eq!(
            payload(r#"{"task":"charge","task_args":"[7]","task_kwargs":null}"#),
            call
        );
        assert_eq!(
            payload(r#"{"task":"charge","args":"(7,)","kwargs":"{}"}"#),
            Err("arguments")
        );
        assert_eq!(
            payload(r#"{"task":"charge","args":"[7, 'a cut str","kwargs":{}}"#),
            Err("arguments")
        );
        assert_eq!(payload(r#"{"task":"charge","args":[7]}"#), Err("arguments"));
        assert_eq!(
            payload(r#"{"task":"charge","exception_args":["boom"],"task_args":[7],"kwargs":{}}"#),
            call
        );
        assert_eq!(payload(r#"{"name":"Ada","order":7}"#), Ok(None));
    }
}
