//! Dead letters in the shapes that the SDKs write, each with the bytes that its re-drive must give.
//!
//! `Eggai::new(7)` and `Babel::new(7)` are order number 7. Change the rest by struct update:
//! `Babel { reason: "unknown_urn".into(), ..Babel::new(7) }`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Client, Fields, StreamEntry, fields, text};

/// FastStream's binary envelope, written independently of the codec under test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Envelope {
    const START: &[u8] = b"\x89BIN\r\n\x1a\n\x00\x01\x00\x00\x00\x12";

    pub fn encode(&self) -> Vec<u8> {
        let mut block = (self.headers.len() as u16).to_be_bytes().to_vec();
        for part in self.headers.iter().flat_map(|(name, value)| [name, value]) {
            block.extend((part.len() as u16).to_be_bytes());
            block.extend(part.as_bytes());
        }
        let data_start = (18 + block.len() as u32).to_be_bytes();
        [Self::START, &data_start, &block, &self.body].concat()
    }

    /// Panics on anything but a well-formed envelope.
    pub fn decode(bytes: &[u8]) -> Self {
        fn length(rest: &mut &[u8]) -> usize {
            u16::from_be_bytes(rest.split_off(..2).unwrap().try_into().unwrap()).into()
        }
        fn string(rest: &mut &[u8]) -> String {
            let length = length(rest);
            text(rest.split_off(..length).unwrap())
        }
        let rest = &mut &bytes[18..];
        let headers = (0..length(rest))
            .map(|_| (string(rest), string(rest)))
            .collect();
        let envelope = Self {
            headers,
            body: rest.to_vec(),
        };
        assert_eq!(envelope.encode(), bytes, "a malformed envelope");
        envelope
    }

    /// The envelope in a stream entry's `__data__`.
    pub fn of(entry: &StreamEntry) -> Self {
        Self::decode(entry.get("__data__").expect("no __data__ field"))
    }

    pub fn fields(&self) -> Fields {
        fields(&[("__data__", self.encode())])
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// A dead letter of eggai 0.5 or later.
#[derive(Clone, Debug)]
pub struct Eggai {
    pub source: String,
    pub handler: String,
    pub kind: String,
    /// JSON text, used as it is.
    pub data: String,
    pub message_id: String,
    pub at: String,
    pub retries: u32,
    pub headers: Vec<(String, String)>,
}

impl Eggai {
    pub const SOURCE: &str = "eggai.orders";
    pub const HANDLER: &str = "shop-h0-1";
    pub const DLQ: &str = "eggai.orders.shop-h0-1.dlq";
    pub const RETRY: &str = "eggai.orders.shop-h0-1.retry";
    pub const RETRY_GROUP: &str = "shop-h0-1-retry";

    pub fn new(order: usize) -> Self {
        Self {
            source: Self::SOURCE.into(),
            handler: Self::HANDLER.into(),
            kind: "order.created".into(),
            data: format!(r#"{{"order_id":"A-{order}","qty":{order}}}"#),
            message_id: format!("1700000000000-{order}"),
            at: "2023-11-14T22:13:28.135+00:00".into(),
            retries: 2,
            headers: vec![
                ("correlation_id".into(), uuid(1, order)),
                ("content-type".into(), "application/json".into()),
            ],
        }
    }

    /// Fills [`Eggai::DLQ`] with orders `0..count`, beside its retry stream. Returns their ids.
    pub fn stage(client: &Client, count: usize) -> Vec<String> {
        Self::new(0).create_streams(client);
        client.xadd_all(Self::DLQ, (0..count).map(|order| Self::new(order).dead()))
    }

    pub fn retry_key(&self) -> String {
        format!("{}.{}.retry", self.source, self.handler)
    }

    /// Makes the source and retry streams and their groups, as the handler does when it starts.
    pub fn create_streams(&self, client: &Client) {
        client.create_group(&self.source, &self.handler);
        client.create_group(&self.retry_key(), &format!("{}-retry", self.handler));
    }

    /// As it lies in a DLQ once its retries are spent.
    pub fn dead(&self) -> Fields {
        let (message, id, provenance) = (self.message(), self.id(), self.provenance("max_retries"));
        self.envelope(format!(
            r#"{{{message},"_retry_count":"0",{id},{provenance}}}"#
        ))
    }

    /// As eggai before 0.5 left it, without provenance.
    pub fn dead_before_0_5(&self) -> Fields {
        let (message, id, attempts) = (self.message(), self.id(), self.retries + 1);
        self.envelope(format!(r#"{{{message},"_retry_count":"{attempts}",{id}}}"#))
    }

    /// The wrapper around a `__data__` that the SDK could not read.
    pub fn poison(&self, raw: &[u8]) -> Fields {
        let (id, raw, provenance) = (
            self.id(),
            BASE64_STANDARD.encode(raw),
            self.provenance("poison"),
        );
        self.envelope(format!(
            r#"{{{id},"_dlq_raw_b64":"{raw}",{provenance},"_retry_count":"0"}}"#
        ))
    }

    /// What a plain re-drive puts on the retry stream.
    pub fn redriven(&self) -> Fields {
        self.envelope(format!("{{{},{}}}", self.message(), self.id()))
    }

    fn message(&self) -> String {
        format!(r#""type":{},"data":{}"#, json!(self.kind), self.data)
    }

    fn id(&self) -> String {
        format!(r#""_original_message_id":{}"#, json!(self.message_id))
    }

    fn provenance(&self, reason: &str) -> String {
        let object = json!({
            "_dlq_source": self.source,
            "_dlq_handler": self.handler,
            "_dlq_at": self.at,
            "_dlq_reason": reason,
            "_dlq_retries": self.retries.to_string(),
        })
        .to_string();
        object[1..object.len() - 1].to_owned()
    }

    fn envelope(&self, body: String) -> Fields {
        Envelope {
            headers: self.headers.clone(),
            body: body.into_bytes(),
        }
        .fields()
    }
}

/// A BabelQueue dead letter.
#[derive(Clone, Debug)]
pub struct Babel {
    pub queue: String,
    pub job: String,
    pub trace_id: String,
    pub message_id: String,
    /// JSON text, used as it is.
    pub data: String,
    pub attempts: u32,
    pub reason: String,
    pub error: String,
    pub exception: String,
    pub failed_at_ms: i64,
}

impl Babel {
    pub const QUEUE: &str = "orders";
    pub const DLQ: &str = "orders.dlq";

    pub fn new(order: usize) -> Self {
        Self {
            queue: Self::QUEUE.into(),
            job: "urn:babel:orders:created".into(),
            trace_id: uuid(2, order),
            message_id: uuid(3, order),
            data: format!(r#"{{"order_id":{order},"amount":99.9,"currency":"USD"}}"#),
            attempts: 3,
            reason: "failed".into(),
            error: "payment gateway timeout".into(),
            exception: "PaymentError".into(),
            failed_at_ms: 1_700_000_008_135,
        }
    }

    /// Fills [`Babel::DLQ`] with orders `0..count`.
    pub fn stage(client: &Client, count: usize) {
        client.rpush_all(Self::DLQ, (0..count).map(|order| Self::new(order).dead()));
    }

    /// As it lies in a DLQ, unframed.
    pub fn dead(&self) -> Vec<u8> {
        let block = json!({
            "reason": self.reason,
            "error": self.error,
            "exception": self.exception,
            "failed_at": self.failed_at_ms,
            "original_queue": self.queue,
            "attempts": self.attempts,
            "lang": "python",
        });
        self.envelope(&format!(r#"{},"dead_letter":{block}"#, self.attempts))
    }

    /// What a plain re-drive pushes.
    pub fn redriven(&self) -> Vec<u8> {
        self.envelope("0")
    }

    fn envelope(&self, tail: &str) -> Vec<u8> {
        let (job, trace_id, data) = (json!(self.job), json!(self.trace_id), &self.data);
        let meta = json!({
            "id": self.message_id,
            "queue": self.queue,
            "lang": "python",
            "schema_version": 1,
            "created_at": 1_700_000_000_000_i64,
        });
        format!(
            r#"{{"job":{job},"trace_id":{trace_id},"data":{data},"meta":{meta},"attempts":{tail}}}"#
        )
        .into_bytes()
    }
}

/// A BabelQueue envelope in the frame that carries `headers`, a JSON object.
pub fn babel_frame(headers: Value, envelope: &[u8]) -> Vec<u8> {
    json!({"__bq_frame": 1, "headers": headers, "body": text(envelope)})
        .to_string()
        .into_bytes()
}

fn uuid(kind: u32, order: usize) -> String {
    format!("{kind:08x}-21e0-4206-85b6-{order:012x}")
}
