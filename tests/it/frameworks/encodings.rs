//! MessagePack, gzip and zstd payloads are decoded to be shown and selected, and travel as they were.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{
    Container, DLQ, QUEUE, Server, assert_same, column, fields, gzip, listed, moves, msgpack,
    poisoned, watermill, zstd,
};

fn order(city: &str) -> Value {
    json!({"city": city, "id": 393_087_288_629_462_191_i64, "tags": [true, null]})
}

fn encodings(city: &str) -> [Vec<u8>; 5] {
    let (json, packed) = (order(city).to_string(), msgpack(&order(city)));
    [
        gzip(json.as_bytes()),
        zstd(json.as_bytes()),
        gzip(&packed),
        zstd(&packed),
        packed,
    ]
}

const IN_COLOGNE: &str = r#"--where '.payload.city == "Köln"'"#;

#[test]
fn in_a_field_of_a_home_made_entry() {
    let server = Container::Stream.stage([]);
    let dead = |payload| fields(&[("payload", payload), ("dlq_error", b"boom".to_vec())]);
    server.xadd_all(
        DLQ,
        [encodings("Köln"), encodings("Bonn")]
            .concat()
            .into_iter()
            .map(dead),
    );

    let entries = listed(&server, &format!("{DLQ} {IN_COLOGNE}"));
    assert_eq!(column(&entries, "payload"), json!(vec![order("Köln"); 5]));
    server
        .redlq("triage orders:dlq")
        .run()
        .exits(0)
        .prints("Bonn");

    moves(&server, &format!("redrive {DLQ} {IN_COLOGNE}"), 5, 0);
    assert_same(
        &server.stream_fields(QUEUE),
        &encodings("Köln").map(|payload| fields(&[("payload", payload)])),
    );
}

#[test]
fn in_a_watermill_message() {
    let server = Container::Stream.stage([]);
    let metadata = poisoned(QUEUE, "billing", "boom");
    server.xadd_all(
        DLQ,
        encodings("Köln").map(|payload| watermill("u", &metadata, &payload)),
    );
    moves(&server, &format!("redrive {DLQ} {IN_COLOGNE}"), 5, 0);
    assert_same(
        &server.stream_fields(QUEUE),
        &encodings("Köln").map(|payload| watermill("u", &[], &payload)),
    );
}

#[test]
fn as_a_whole_list_element() {
    let server = Server::start();
    server.rpush_all(DLQ, [encodings("Bonn"), encodings("Köln")].concat());
    moves(
        &server,
        &format!("redrive {DLQ} --create {IN_COLOGNE}"),
        5,
        0,
    );
    assert_eq!(server.list(QUEUE), encodings("Köln"));
    assert_eq!(server.list(DLQ), encodings("Bonn"));
}

#[test]
fn bytes_that_only_look_encoded_are_given_whole() {
    let cut = encodings("Köln").map(|bytes| bytes[..bytes.len() / 2].to_vec());
    let payloads = [
        &cut[..],
        &[
            b"\x81\xa1a\x01 and more".to_vec(),
            b"\xff\xd8\xff\xe0".to_vec(),
        ],
    ]
    .concat();
    let server = Server::start();
    server.xadd_all(
        DLQ,
        payloads
            .iter()
            .map(|payload| fields(&[("payload", payload)])),
    );

    let entries = listed(&server, DLQ);
    assert_eq!(
        column(&entries, "payload"),
        json!(vec![Value::Null; payloads.len()])
    );
    let encoded: Value = payloads
        .iter()
        .map(|payload| BASE64_STANDARD.encode(payload))
        .collect();
    assert_eq!(column(&entries, "raw_b64"), encoded);
}

#[test]
fn short_text_is_not_taken_for_messagepack() {
    let server = Container::Stream
        .stage(["a", "é", "ދa", "hello"].map(|payload| json!({"payload": payload})));
    assert_eq!(
        column(&listed(&server, DLQ), "payload"),
        json!(["a", "é", "ދa", "hello"])
    );
}
