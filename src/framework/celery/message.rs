//! kombu's messages, in version 2 of Celery's protocol.

use base64::prelude::{BASE64_STANDARD, Engine};
use uuid::Uuid;

use crate::framework::{Detail, jobs};
use crate::json::{self, Edit, Object, Value};
use crate::model::{DeadLetter, Name, Payload, State};
use crate::payload::{self, pickle};
use crate::time;

const NO_LINKS: &[u8] = br#"{"callbacks":null,"errbacks":null,"chain":null,"chord":null}"#;

pub(super) struct Message<'a> {
    whole: Object<'a>,
    pub headers: Object<'a>,
    properties: Object<'a>,
    delivery: Object<'a>,
}

impl<'a> Message<'a> {
    pub(super) fn parse(stored: &'a [u8]) -> Option<Self> {
        let whole = Object::parse(stored)?;
        let headers = whole.get("headers")?.object()?;
        let properties = whole.get("properties")?.object()?;
        let delivery = properties.get("delivery_info")?.object()?;
        Some(Self {
            whole,
            headers,
            properties,
            delivery,
        })
    }

    /// A message that a worker holds is stored as `[message, exchange, routing key]`.
    pub(super) fn fetched(stored: &'a [u8]) -> Option<Self> {
        json::shape(stored)?;
        Self::parse(Value(stored).elements().first()?.0)
    }

    pub(super) fn letter(&self, detail: Detail) -> Option<DeadLetter> {
        let mut letter = DeadLetter {
            source: self.delivery.text("routing_key"),
            kind: self.headers.text("task"),
            message_id: self.headers.text("id"),
            attempts: self
                .headers
                .get("retries")
                .and_then(Value::integer)
                .filter(|&count| count > 0),
            due_at: jobs::moment(self.headers.get("eta")),
            ..DeadLetter::default()
        };
        // The compression that kombu calls gzip is really zlib.
        let stored = BASE64_STANDARD
            .decode(self.whole.get("body")?.bytes()?)
            .ok()?;
        let call = payload::inflate(&stored).unwrap_or(stored);
        let call = pickle::to_json(&call).unwrap_or(call);
        letter.payload = Payload::Bytes(
            match json::shape(&call)
                .map(|_| Value(&call).elements())
                .as_deref()
            {
                Some(&[args, kwargs, _]) => jobs::python_call(args, kwargs),
                _ => call.clone(),
            },
        );
        if detail == Detail::Full {
            letter.headers = self.headers.to_pairs();
        }
        Some(letter)
    }

    /// The same for a message that a worker holds, which it may do until the task is due.
    pub(super) fn fetched_letter(&self, detail: Detail) -> Option<DeadLetter> {
        let mut letter = self.letter(detail)?;
        letter.state = Some(match letter.due_at {
            Some(due) if due > time::now() && letter.attempts.is_some() => State::Retrying,
            Some(due) if due > time::now() => State::Scheduled,
            _ => State::Active,
        });
        Some(letter)
    }

    /// The message as if it had been sent straight to this queue, which is where a worker would give it
    /// back to. Workers keep messages by their tags, so it gets a tag of its own.
    pub(super) fn addressed_to(&self, queue: &Name) -> Vec<u8> {
        let mut delivery = Edit::of(&self.delivery);
        delivery.set("exchange", b"\"\"");
        delivery.set("routing_key", &json::quote(queue));
        let mut properties = Edit::of(&self.properties);
        properties.set("delivery_info", &delivery.apply());
        properties.set("delivery_tag", &json::quote(Uuid::new_v4().to_string()));
        let mut whole = Edit::of(&self.whole);
        whole.set("properties", &properties.apply());
        whole.apply()
    }

    /// The message with its whole budget again, and without the times of its earlier tries.
    pub(super) fn renewed(&self) -> Vec<u8> {
        let mut headers = Edit::of(&self.headers);
        headers.replace("retries", b"0");
        headers.replace("eta", b"null");
        headers.replace("expires", b"null");
        let mut whole = Edit::of(&self.whole);
        whole.set("headers", &headers.apply());
        whole.apply()
    }
}

/// A new message that calls a task. It has yet to be addressed. The result is `None` unless the
/// arguments are an array and an object.
pub(super) fn calling(task: &str, id: &str, args: Value, kwargs: Value) -> Option<Vec<u8>> {
    if !args.0.starts_with(b"[") || !kwargs.0.starts_with(b"{") {
        return None;
    }
    let message = serde_json::json!({
        "body": BASE64_STANDARD.encode(json::array_of(&[args.0, kwargs.0, NO_LINKS])),
        "content-encoding": "utf-8",
        "content-type": "application/json",
        "headers": {"lang": "py", "task": task, "id": id, "root_id": id, "retries": 0, "eta": null, "expires": null},
        "properties": {"correlation_id": id, "delivery_mode": 2, "delivery_info": {}, "priority": 0, "body_encoding": "base64"},
    });
    Some(message.to_string().into())
}
