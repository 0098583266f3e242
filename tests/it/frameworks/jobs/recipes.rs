//! What a redrive must make of each capture, written from the frameworks' own scripts.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::support::{
    ANY, Capture, EXPIRY, Framework, ID, Keyspace, NOW_MS, NOW_NS, NOW_SECONDS, NOW_TEXT, now_ms,
    printable, symfony_message,
};
use crate::support::{Server, string, text, words};

/// The unfolded keyspace that a redrive of `capture`, which `server` holds, must leave.
pub fn after_redrive(server: &Server, capture: &Capture) -> Keyspace {
    let mut keys = Keyspace::read(server).unfolded();
    keys.remove_key(&capture.dlq);
    match capture.framework {
        Framework::BullMq => bullmq(&mut keys, capture, server),
        Framework::Bull => bull(&mut keys, capture),
        Framework::Sidekiq => sidekiq(&mut keys, capture),
        Framework::Resque => resque(&mut keys, capture),
        Framework::Rq => rq(&mut keys, capture),
        Framework::Dramatiq => dramatiq(&mut keys, capture, server),
        Framework::Asynq => asynq(&mut keys, capture, server),
        Framework::Symfony => {
            // JSON can spell these bytes in several ways, so `symfony` gives them as a value.
            keys.set("messages", &format!("0.{ID}"), ANY);
            keys = keys.without("message");
        }
    }
    keys
}

fn bullmq(keys: &mut Keyspace, capture: &Capture, server: &Server) {
    let key = |name: &str| format!("{}{name}", capture.dlq.strip_suffix("failed").unwrap());
    let id = text(&capture.record());
    keys.remove(&key(&id), "finishedOn processedOn failedReason");
    keys.remove(&key(&id), "atm ats attemptsMade stc stalledCounter defa");

    let priority: u64 = keys.get(&key(&id), "priority").unwrap().parse().unwrap();
    if priority > 0 {
        keys.set(&key("pc"), "(value)", 1);
        keys.set(&key("prioritized"), &id, (priority << 32) + 1);
    } else {
        keys.set(&key("wait"), "0", &id);
    }
    if !capture.version.starts_with("4.") {
        keys.set(&key("marker"), "0", 0);
    }
    let index = server.depth(&key("events"));
    for (field, value) in [
        (ID, ANY),
        ("event", "waiting"),
        ("jobId", &id),
        ("prev", "failed"),
    ] {
        keys.set(&key("events"), &format!("{index}.{field}"), value);
    }
}

fn bull(keys: &mut Keyspace, capture: &Capture) {
    let key = |name: &str| format!("{}{name}", capture.dlq.strip_suffix("failed").unwrap());
    let id = text(&capture.record());
    keys.remove(
        &key(&id),
        "finishedOn processedOn failedReason attemptsMade stalledCounter",
    );
    keys.set(&key(&id), "retriedOn", NOW_MS);
    let paused = keys.get(&key("meta-paused"), "(value)").is_some();
    keys.set(&key(if paused { "paused" } else { "wait" }), "0", &id);
}

fn sidekiq(keys: &mut Keyspace, capture: &Capture) {
    let (namespace, name) = (
        capture.dlq.strip_suffix("dead").unwrap(),
        string(&capture.want["source"]),
    );
    let queue = format!("{namespace}queue:{name}");
    keys.set(&format!("{namespace}queues"), name, "member");
    keys.set_unfolded(&queue, "0", &text(&capture.record()));
    keys.remove(&queue, "0.retry_count 0.failed_at 0.retried_at");
    keys.remove(&queue, "0.error_class 0.error_message 0.error_backtrace");

    let now = match keys.get(&queue, "0.enqueued_at") {
        Some(at) if at.contains('.') => NOW_SECONDS,
        Some(_) => NOW_MS,
        None => ANY,
    };
    keys.set(&queue, "0.enqueued_at", now);
    if keys.get(&queue, "0.wrapped").is_some() {
        keys.remove(&queue, "0.args.0.exception_executions");
        keys.set(&queue, "0.args.0.exception_executions", "{}");
        keys.set(&queue, "0.args.0.executions", 0);
    }
}

fn resque(keys: &mut Keyspace, capture: &Capture) {
    let (namespace, name) = (
        capture.dlq.rsplit_once(':').unwrap().0,
        string(&capture.want["source"]),
    );
    let record: Value = serde_json::from_slice(&capture.record()).unwrap();
    keys.set(&format!("{namespace}:queues"), name, "member");
    keys.set_unfolded(
        &format!("{namespace}:queue:{name}"),
        "0",
        &record["payload"].to_string(),
    );
}

fn rq(keys: &mut Keyspace, capture: &Capture) {
    let id = text(&capture.record());
    let (job, queue) = (
        format!("rq:job:{id}"),
        format!("rq:queue:{}", string(&capture.want["source"])),
    );
    keys.set("rq:queues", &queue, "member");
    keys.set(&queue, "0", &id);

    // RQ compresses `exc_info` even when it is empty.
    let nothing = printable(b"x\x9c\x03\x00\x00\x00\x00\x01");
    let fields = [
        ("status", "queued"),
        ("enqueued_at", NOW_TEXT),
        ("exc_info", &nothing),
    ];
    for (field, value) in fields
        .into_iter()
        .chain([("started_at", ""), ("ended_at", "")])
    {
        keys.set(&job, field, value);
    }
    keys.remove(&job, &format!("number_of_retries {EXPIRY}"));
    keys.remove(&format!("{job}:dependents"), EXPIRY);
    if let Some(ttl) = keys.get(&job, "ttl") {
        keys.set(&job, EXPIRY, now_ms() + 1000 * ttl.parse::<i64>().unwrap());
    }
}

fn dramatiq(keys: &mut Keyspace, capture: &Capture, server: &Server) {
    let (id, queue) = (
        text(&capture.record()),
        capture.dlq.strip_suffix(".XQ").unwrap(),
    );
    let (dead_bodies, bodies) = (format!("{}.msgs", capture.dlq), format!("{queue}.msgs"));
    let body: Vec<u8> = server.send(words("HGET").arg(&dead_bodies).arg(&id));
    keys.remove_key(&dead_bodies);
    keys.set(queue, "0", &id);
    keys.set_unfolded(&bodies, &id, &printable(&body));
    for option in ["retries", "traceback", "requeue_timestamp", "eta"] {
        keys.remove(&bodies, &format!("{id}.options.{option}"));
    }
    // Renewing it is allowed, since a message past its age limit would die again unrun.
    keys.set(&bodies, &format!("{id}.message_timestamp"), ANY);
}

fn asynq(keys: &mut Keyspace, capture: &Capture, server: &Server) {
    let (id, base) = (
        text(&capture.record()),
        capture.dlq.strip_suffix("archived").unwrap(),
    );
    let task = format!("{base}t:{id}");
    keys.set(&format!("{base}pending"), "0", &id);
    keys.set(&task, "state", "pending");
    keys.set(&task, "pending_since", NOW_NS);

    // Field 5 allows two retries, and field 6 says that both are used.
    let mut message: Vec<u8> = server.send(words("HGET").arg(&task).arg("msg"));
    if let Some(at) = memchr::memmem::find(&message, b"\x28\x02\x30\x02") {
        message.drain(at + 2..at + 4);
    }
    keys.set(&task, "msg", printable(&message));
}

/// The message that a Symfony capture must become, in the form that `symfony_message` gives.
pub fn symfony(capture: &Capture) -> (Value, bool) {
    let (mut message, wrapped) = symfony_message(&capture.record());
    if let Some(headers) = message["headers"].as_object_mut() {
        headers.retain(|name, _| !name.contains("-Stamp-") || name.ends_with("BusNameStamp"));
        return (message, wrapped);
    }
    let body = string(&message["body"]);
    message["body"] = if body.ends_with('}') {
        text(&without_failure_stamps(body.as_bytes())).into()
    } else {
        BASE64_STANDARD
            .encode(without_failure_stamps(
                &BASE64_STANDARD.decode(body).unwrap(),
            ))
            .into()
    };
    (message, wrapped)
}

/// In each PHP capture the four failure stamps come last, starting with `ErrorDetailsStamp`.
fn without_failure_stamps(body: &[u8]) -> Vec<u8> {
    let find = |part: &str| memchr::memmem::find(body, part.as_bytes()).unwrap();
    let count = find(r#"stamps\";a:"#) + r#"stamps\";a:"#.len();
    let failure = find(r#"s:51:\"Symfony\\Component\\Messenger\\Stamp\\ErrorDetailsStamp\";a:"#);
    let message = find(r#"}s:45:\"\0Symfony\\Component\\Messenger\\Envelope\0message"#);

    let mut fresh = [&body[..failure], &body[message..]].concat();
    fresh[count] -= 4;
    // Without those stamps, the address that one capture refers to is the eighth value.
    if let Some(at) = memchr::memmem::find(&fresh, b";r:160;") {
        fresh.splice(at..at + 7, *b";r:8;");
    }
    fresh
}
