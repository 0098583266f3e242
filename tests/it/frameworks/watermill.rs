//! Watermill's poison queue, alone and among other formats.

use serde_json::json;

use crate::support::{
    Babel, Container, Eggai, Fields, Server, assert_has, assert_same, column, exactly, failed,
    fields, flat, listed, moves, poisoned, revived, watermill,
};

const PAYLOAD: &[u8] = br#"{"id": 393087288629462191, "p": 1.10}"#;
const OWN: [(&str, &str); 2] = [("zone", "köln"), ("correlation_id", "c-1")];

fn dead() -> Fields {
    let metadata = [
        &OWN[..1],
        &poisoned("orders", "billing", "card declined"),
        &OWN[1..],
    ]
    .concat();
    watermill("uuid-1", &metadata, PAYLOAD)
}

fn stage() -> Server {
    let server = Container::Stream.stage([]);
    server.xadd("poison", "*", &dead());
    server
}

#[test]
fn the_poison_metadata_explains_an_ordinary_failure() {
    let entry = &listed(&stage(), "poison")[0];
    let expected = json!({
        "format": "watermill", "error": "card declined", "source": "orders", "handler": "billing",
        "message_id": "uuid-1", "poison": false, "problem": null,
        "payload": exactly(json!({"id": 393_087_288_629_462_191_u64, "p": 1.1})),
        "headers": exactly(json!({"zone": "köln", "correlation_id": "c-1"})),
    });
    assert_has(entry, expected);
    assert_eq!(
        entry["metadata"]["subscriber_poisoned"],
        "redisstream.Subscriber"
    );
}

#[test]
fn redrive_changes_only_the_metadata_that_it_must() {
    let marked = [&OWN[..], &[("bq-replay-bypass", "1")]].concat();
    for (flags, sent) in [
        ("", watermill("uuid-1", &OWN, PAYLOAD)),
        ("--bypass", watermill("uuid-1", &marked, PAYLOAD)),
        ("--strip zone", watermill("uuid-1", &OWN[1..], PAYLOAD)),
        ("--keep-dead-letter", dead()),
    ] {
        let server = stage();
        moves(&server, &format!("redrive poison {flags}"), 1, 0);
        assert_same(&server.stream_fields("orders"), &[sent]);
    }
}

#[test]
fn empty_metadata_is_ordinary_and_damaged_metadata_is_a_problem() {
    let with = |metadata: &[u8]| {
        fields(&[
            ("_watermill_message_uuid", &b"u"[..]),
            ("metadata", metadata),
            ("payload", b"{}"),
        ])
    };
    let (empty, damaged) = (
        [with(b""), with(b"\x80")],
        [with(b"\x82\xa1a"), with(b"\xdf\xff\xff\xff\xff")],
    );
    let server = Container::Stream.stage([]);
    server.xadd_all("poison", [&empty[..], &damaged].concat());
    let problems: Vec<_> = listed(&server, "poison")
        .iter()
        .map(|entry| entry["problem"].is_string())
        .collect();
    assert_eq!(problems, [false, false, true, true]);

    moves(&server, "redrive poison --to orders", 2, 2);
    assert_same(&server.stream_fields("orders"), &empty);
    assert_same(&server.stream_fields("poison"), &damaged);
}

#[test]
fn each_entry_of_a_mixed_stream_goes_home_in_its_own_format() {
    let server = Container::Stream.stage([]);
    let eggai = Eggai::new(1);
    eggai.create_streams(&server);
    server.create_group("mail", "workers");
    let home_made = flat(&json!({"to": "a", "original_stream": "mail"}));
    server.xadd_all("dead", [eggai.dead(), dead(), home_made]);
    assert_eq!(
        column(&listed(&server, "dead"), "format"),
        json!(["eggai", "watermill", "fields"])
    );

    moves(&server, "redrive dead", 3, 0);
    assert_same(&server.stream_fields(Eggai::RETRY), &[eggai.redriven()]);
    assert_same(
        &server.stream_fields("orders"),
        &[watermill("uuid-1", &OWN, PAYLOAD)],
    );
    Container::Stream.assert_holds(&server, "mail", [json!({"to": "a"})]);
}

#[test]
fn a_list_may_mix_babelqueue_and_home_made_elements() {
    let server = Server::start();
    server.rpush_all(
        Babel::DLQ,
        [
            Babel::new(1).dead(),
            failed(2, "boom").to_string().into_bytes(),
        ],
    );
    assert_eq!(
        column(&listed(&server, Babel::DLQ), "format"),
        json!(["babelqueue", "fields"])
    );
    moves(&server, "redrive orders.dlq --create", 2, 0);
    assert_eq!(
        server.list("orders"),
        [
            Babel::new(1).redriven(),
            revived(2).to_string().into_bytes()
        ]
    );
}

#[test]
fn format_overrides_detection() {
    let server = stage();
    assert_has(
        &listed(&server, "poison --format fields")[0],
        json!({"format": "fields", "error": null}),
    );
    moves(&server, "redrive poison --format raw --to orders", 1, 0);
    assert_same(&server.stream_fields("orders"), &[dead()]);
}

#[test]
fn a_message_that_names_no_topic_goes_where_the_dlqs_key_says() {
    let server = Container::Stream.stage([]);
    server.xadd("orders:dlq", "*", &watermill("uuid-1", &OWN, PAYLOAD));
    moves(&server, "redrive orders:dlq", 1, 0);
    assert_same(
        &server.stream_fields("orders"),
        &[watermill("uuid-1", &OWN, PAYLOAD)],
    );
}
