//! Dead jobs written by hand, in the shapes that the captures show. Job `n` has the id `job-n`.

use std::io::Write;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::DateTime;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use redis::Cmd;
use serde_json::{Value, json};

use super::{Framework, Queue, capture, symfony_message};
use crate::support::words;

/// How long RQ keeps a failed job by default, in seconds.
const FAILURE_TTL: i64 = 365 * 86_400;

/// Writes the keys that a queue has whether or not any job is dead.
pub fn write_queue(queue: &Queue<'_>) {
    let (server, prefix) = (queue.server, &queue.prefix);
    match queue.framework {
        Framework::BullMq => server.cmds(&format!(
            "HSET {prefix}orders:meta opts.maxLenEvents 10000 version bullmq:6.9.0; \
             SET {prefix}orders:id 1"
        )),
        Framework::Bull => server.cmds(&format!("SET {prefix}orders:id 1")),
        Framework::Resque => server.cmds(&format!("SET {prefix}stat:failed 1")),
        Framework::Asynq => server.cmds("SADD asynq:queues orders"),
        Framework::Symfony => {
            for stream in [queue.dlq(), queue.destination()] {
                if !server.send::<bool>(words("EXISTS").arg(&stream)) {
                    server.create_group(&stream, "symfony");
                }
            }
        }
        Framework::Sidekiq | Framework::Rq | Framework::Dramatiq => {}
    }
}

/// The commands that leave job `n` dead since `at`, in milliseconds. The last puts it in the DLQ.
pub fn death(queue: &Queue<'_>, n: usize, at: i64, payload: &Value) -> Vec<Cmd> {
    let (dlq, id, error) = (
        queue.dlq(),
        format!("job-{n}"),
        format!("gateway timeout for order {n}"),
    );
    let time = DateTime::from_timestamp_millis(at).unwrap();
    let traceback = format!(
        "Traceback (most recent call last):\n  File \"/app/shop.py\", line 5, in charge\n\
         ConnectionError: {error}\n"
    );
    let bury = |score: i64| words("ZADD").arg(&dlq).arg(score).arg(&id).clone();
    match queue.framework {
        Framework::BullMq | Framework::Bull => {
            let stack = format!("Error: {error}\n    at charge (/app/jobs/charge.js:5:9)");
            let tries = if queue.framework == Framework::Bull {
                "attemptsMade 2"
            } else {
                "atm 2 ats 2"
            };
            let mut hash = words(&format!(
                "HSET {} name charge priority 0 delay 0 \
                 timestamp {at} processedOn {at} finishedOn {at} {tries}",
                queue.hash(&id)
            ));
            hash.arg("data")
                .arg(payload.to_string())
                .arg("opts")
                .arg(r#"{"attempts":2}"#);
            hash.arg("failedReason")
                .arg(&error)
                .arg("stacktrace")
                .arg(json!([stack, stack]).to_string());
            vec![hash, bury(at)]
        }
        Framework::Sidekiq => {
            let at = at as f64 / 1000.0;
            let job = json!({
                "retry": 1, "queue": "orders", "class": "charge", "args": [payload], "jid": id,
                "created_at": at, "enqueued_at": at, "failed_at": at, "retried_at": at,
                "error_message": error, "error_class": "GatewayTimeout", "retry_count": 1,
            });
            vec![words("ZADD").arg(&dlq).arg(at).arg(job.to_string()).clone()]
        }
        Framework::Resque => {
            let record = json!({
                "failed_at": time.format("%Y/%m/%d %H:%M:%S UTC").to_string(),
                "payload": {"class": "charge", "args": [payload]},
                "exception": "GatewayTimeout", "error": error, "backtrace": [],
                "worker": "worker-1:7:orders", "queue": "orders",
            });
            vec![words("RPUSH").arg(&dlq).arg(record.to_string()).clone()]
        }
        Framework::Rq => {
            let (job, time) = (queue.hash(&id), time.format("%Y-%m-%dT%H:%M:%S%.6fZ"));
            let mut hash = words(&format!(
                "HSET {job} status failed origin orders timeout 180 description charge(n={n}) \
                 created_at {time} enqueued_at {time} started_at {time} ended_at {time}"
            ));
            hash.arg("data")
                .arg(zlib(&json!(["charge", null, [], payload]).to_string()));
            let mut result = words(&format!(
                "XADD {} * type 2",
                queue.key(&format!("results:{id}"))
            ));
            result
                .arg("exc_string")
                .arg(BASE64_STANDARD.encode(zlib(&traceback)));
            let expiry = at / 1000 + FAILURE_TTL;
            vec![
                hash,
                result,
                words(&format!("EXPIREAT {job} {expiry}")),
                bury(expiry),
            ]
        }
        Framework::Dramatiq => {
            let body = json!({
                "queue_name": "orders", "actor_name": "charge", "args": [], "kwargs": payload,
                "options": {
                    "redis_message_id": id, "retries": 1, "traceback": traceback,
                    "requeue_timestamp": at,
                },
                "message_id": format!("message-{n}"), "message_timestamp": at,
            });
            vec![
                words(&format!("HSET {dlq}.msgs {id}"))
                    .arg(body.to_string())
                    .clone(),
                bury(at),
            ]
        }
        Framework::Asynq => {
            let mut message = Vec::new();
            for (field, value) in [
                (1, "charge"),
                (2, &payload.to_string()),
                (3, &id),
                (4, "orders"),
            ] {
                message.extend(text_field(field, value));
            }
            message.extend(
                [
                    number_field(5, 1),
                    number_field(6, 1),
                    text_field(7, &error),
                ]
                .concat(),
            );
            message.extend(number_field(11, at / 1000));
            let mut hash = words(&format!("HSET {} state archived msg", queue.hash(&id)));
            hash.arg(message);
            vec![hash, bury(at / 1000)]
        }
        Framework::Symfony => vec![symfony_entry(&dlq, n, None)],
    }
}

/// Adds a message of the JSON serializer to a failure stream, perhaps with a signature.
pub fn symfony_entry(dlq: &str, n: usize, signature: Option<&str>) -> Cmd {
    static MODEL: LazyLock<Value> =
        LazyLock::new(|| symfony_message(&capture(Framework::Symfony, "json-retries").record()).0);
    let mut message = MODEL.clone();
    message["body"] = json!({"n": n}).to_string().into();
    message["headers"]["type"] = "charge".into();
    if let Some(signature) = signature {
        message["headers"]["Body-Sign"] = signature.into();
    }
    let json = message.to_string();
    words(&format!("XADD {dlq} * message"))
        .arg(format!("s:{}:\"{json}\";", json.len()))
        .clone()
}

fn zlib(text: &str) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// One protobuf field that holds text.
pub fn text_field(field: u8, value: &str) -> Vec<u8> {
    let mut bytes = number_field(field, value.len() as i64);
    bytes[0] |= 2;
    bytes.extend(value.as_bytes());
    bytes
}

/// One protobuf field that holds a varint.
pub fn number_field(field: u8, mut value: i64) -> Vec<u8> {
    let mut bytes = vec![field << 3];
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}
