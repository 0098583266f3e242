//! Where an eggai dead letter goes, and as what.

use serde_json::json;

use crate::support::{
    Container, Eggai, Envelope, Server, assert_has, assert_skipped, column, fields, items, redrive,
    text, words,
};

const SHARED: &str = "eggai.dlq";

#[test]
fn a_shared_dlq_sends_each_entry_to_its_own_handler() {
    let server = Server::start();
    let letter = |n: usize| Eggai {
        handler: format!("shop-h{}-1", n % 2),
        ..Eggai::new(n)
    };
    (0..2).for_each(|n| letter(n).create_streams(&server));
    server.xadd_all(SHARED, (0..4).map(|n| letter(n).dead()));
    let report = redrive(&server, SHARED, "").exits(0).json();
    assert_eq!(
        column(items(&report["targets"]), "groups"),
        json!([["shop-h0-1-retry"], ["shop-h1-1-retry"]])
    );
    for n in 0..2 {
        assert_eq!(
            server.stream_fields(&letter(n).retry_key()),
            [n, n + 2].map(|n| letter(n).redriven())
        );
    }
    assert_eq!(server.depth(Eggai::SOURCE), 0);
}

#[test]
fn metadata_that_names_no_live_retry_stream_is_skipped() {
    let server = Server::start();
    server.xadd(SHARED, "*", &Eggai::new(0).dead());
    assert_skipped(&server, SHARED, "", "--");
    server.cmd(&format!("SET {} text", Eggai::RETRY));
    assert_skipped(&server, SHARED, "--create", "string");
    server.cmd(&format!("DEL {}", Eggai::RETRY));
    server.create_group(Eggai::RETRY, "renamed-retry");
    assert_skipped(&server, SHARED, "", "group");
}

#[test]
fn an_old_entry_in_a_shared_dlq_needs_to() {
    let server = Container::Stream.stage_letters(0);
    server.xadd(SHARED, "*", &Eggai::new(0).dead_before_0_5());
    assert_skipped(&server, SHARED, "", "--to");
    redrive(&server, SHARED, &format!("--to {}", Eggai::RETRY)).exits(0);
    assert_eq!(
        server.stream_fields(Eggai::RETRY),
        [Eggai::new(0).redriven()]
    );
}

#[test]
fn a_stream_with_several_groups_needs_fan_out() {
    let server = Container::Stream.stage_letters(1);
    server.create_group(Eggai::SOURCE, "shop-h1-1");
    assert_skipped(&server, Eggai::DLQ, "--to eggai.orders", "--fan-out");
    let report = redrive(&server, Eggai::DLQ, "--to eggai.orders --fan-out")
        .exits(0)
        .json();
    assert_has(
        &report,
        json!({"targets": [{"key": Eggai::SOURCE, "groups": ["shop-h0-1", "shop-h1-1"]}]}),
    );
    assert_eq!(
        server.stream_fields(Eggai::SOURCE),
        [Eggai::new(0).redriven()]
    );
}

#[test]
fn every_byte_that_need_not_change_stays() {
    let server = Container::Stream.stage_letters(0);
    let entry = |body: &str| {
        let headers = vec![("x".into(), "münchen".into()), ("x".into(), "".into())];
        let data = Envelope {
            headers,
            body: body.into(),
        }
        .encode();
        fields(&[
            (&b"\xff"[..], &b"1"[..]),
            (b"__data__", &data),
            (b"twin", b"a"),
            (b"twin", b""),
        ])
    };
    let kept = r#""p": 1.10, "s":"\ud800\u00e9", "n":NaN, "in":{"_retry_count":"7","_dlq_at":1}"#;
    let body = format!(
        r#"{{"_retry_count":"0",{kept},"\u005fdlq_reason":"max_retries","_retry_count":"0"}}"#
    );
    server.xadd(Eggai::DLQ, "*", &entry(&body));
    redrive(&server, Eggai::DLQ, "").exits(0);
    assert_eq!(
        server.stream_fields(Eggai::RETRY),
        [entry(&format!("{{{kept}}}"))]
    );
}

#[test]
fn keep_dead_letter_keeps_provenance_but_resets_the_budget() {
    let server = Container::Stream.stage_letters(1);
    server.xadd(Eggai::DLQ, "*", &Eggai::new(1).dead_before_0_5());
    redrive(&server, Eggai::DLQ, "--keep-dead-letter").exits(0);
    let moved = server.stream(Eggai::RETRY);
    assert_eq!(moved[0].fields, Eggai::new(0).dead());
    assert_eq!(Envelope::of(&moved[1]).json()["_retry_count"], "0");
}

#[test]
fn bypass_adds_one_header_and_warns_that_the_handler_must_read_it() {
    let server = Container::Stream.stage_letters(1);
    let marked = |n| {
        let mut letter = Eggai::new(n);
        letter.headers.push(("bq-replay-bypass".into(), "1".into()));
        letter
    };
    server.xadd_all(Eggai::DLQ, [marked(1).dead(), marked(2).dead()]);
    let report = redrive(&server, Eggai::DLQ, "--bypass --max 2")
        .exits(0)
        .complains("bypass")
        .json();
    assert!(
        report["warnings"].to_string().contains("bypass"),
        "{report}"
    );
    redrive(&server, Eggai::DLQ, "").exits(0);
    assert_eq!(
        server.stream_fields(Eggai::RETRY),
        [0, 1, 2].map(|n| marked(n).redriven())
    );
}

#[test]
fn poison_that_a_dlq_consumer_gave_up_on_keeps_its_wrapper() {
    let server = Container::Stream.stage_letters(0);
    let first_failure = Eggai {
        source: "eggai.upstream".into(),
        ..Eggai::new(0)
    }
    .poison(b"\x00junk");
    server.xadd(Eggai::DLQ, "*", &first_failure);
    redrive(&server, Eggai::DLQ, "--include-poison").exits(0);
    assert_eq!(server.stream_fields(Eggai::RETRY), [first_failure]);
}

#[test]
fn poison_beside_other_fields_is_restored_in_place() {
    let server = Container::Stream.stage_letters(0);
    let around = |data: &[u8]| fields(&[("a", &b"1"[..]), ("__data__", data), ("z", b"2")]);
    server.xadd(Eggai::DLQ, "*", &around(&Eggai::new(0).poison(b"[1]")[0].1));
    redrive(&server, Eggai::DLQ, "--include-poison").exits(0);
    assert_eq!(server.stream_fields(Eggai::RETRY), [around(b"[1]")]);
}

#[test]
fn a_wrapper_whose_base64_is_damaged_is_never_sent() {
    let server = Container::Stream.stage_letters(0);
    let mut envelope = Envelope::decode(&Eggai::new(0).poison(b"abc")[0].1);
    envelope.body = text(&envelope.body).replace("YWJj", "?!").into();
    server.xadd(Eggai::DLQ, "*", &envelope.fields());
    assert_skipped(&server, Eggai::DLQ, "--include-poison", "base64");
}

#[test]
fn a_retry_stream_is_given_a_thousand_unfinished_messages_unless_told_otherwise() {
    let server = Container::Stream.stage_letters(1200);
    assert_has(
        &redrive(&server, Eggai::DLQ, "--watch 200ms")
            .exits(2)
            .json(),
        json!({"moved": 1000}),
    );
    server.read_group(Eggai::RETRY, Eggai::RETRY_GROUP, "never-acks", 1000);
    assert_has(
        &redrive(&server, Eggai::DLQ, "--watch 200ms")
            .exits(2)
            .json(),
        json!({"moved": 0}),
    );
    assert_has(
        &redrive(&server, Eggai::DLQ, "--max-backlog none")
            .exits(0)
            .json(),
        json!({"moved": 200}),
    );
}

#[test]
fn entries_that_the_dlqs_own_group_has_not_finished_need_take_unread_which_leaves_no_orphan() {
    let server = Container::Stream.stage_letters(3);
    server.create_group(Eggai::DLQ, "sink");
    let read = server.read_group(Eggai::DLQ, "sink", "c", 2);
    server.send::<()>(words("XACK").arg(Eggai::DLQ).arg("sink").arg(&read[0].id));
    server
        .redlq("triage")
        .arg(Eggai::DLQ)
        .run()
        .exits(0)
        .prints("sink");

    assert_has(
        &redrive(&server, Eggai::DLQ, "").exits(1).json(),
        json!({"moved": 1, "skipped": 2}),
    );
    assert_skipped(&server, Eggai::DLQ, "", "--take-unread");
    redrive(&server, Eggai::DLQ, "--take-unread").exits(0);
    Container::Stream.assert_letters(&server, vec![], Container::Stream.redriven(0..3));
    assert_eq!(server.pending(Eggai::DLQ, "sink"), []);
}
