//! `--strip`, `--unwrap` and `--transform` change what they are told to, and nothing else.

use serde_json::json;

use crate::support::{
    Babel, Container, DLQ, Eggai, Envelope, QUEUE, Server, archived, assert_same, babel_frame,
    contents, fields, files, gzip, listed, moves, msgpack, poisoned, timeouts, watermill, write,
};

#[test]
fn strip_drops_every_field_or_key_of_that_name() {
    let server = Container::Stream.stage([]);
    server.cmd("XADD orders:dlq * error a sku 1 error b errors c trace d");
    moves(
        &server,
        "redrive orders:dlq --create --strip error --strip trace --strip absent",
        1,
        0,
    );
    assert_same(
        &server.stream_fields(QUEUE),
        &[fields(&[("sku", "1"), ("errors", "c")])],
    );

    server.rpush_all(
        "mail:dlq",
        [r#"{"error":"a","p":1.10,"in":{"error":1},"\u0065rror":"b"}"#],
    );
    moves(&server, "redrive mail:dlq --create --strip error", 1, 0);
    assert_eq!(server.list("mail"), [br#"{"p":1.10,"in":{"error":1}}"#]);
    assert_eq!(files(&server), [""; 0], "stripping needs no archive");
}

#[test]
fn strip_reaches_the_keys_and_headers_of_an_envelope() {
    let server = Server::start();
    Eggai::stage(&server, 1);
    moves(
        &server,
        &format!(
            "redrive {} --strip _original_message_id --strip correlation_id",
            Eggai::DLQ
        ),
        1,
        0,
    );
    let expected = Envelope {
        headers: Eggai::new(0).headers[1..].to_vec(),
        body: br#"{"type":"order.created","data":{"order_id":"A-0","qty":0}}"#.to_vec(),
    };
    assert_same(&server.stream_fields(Eggai::RETRY), &[expected.fields()]);

    let letter = Babel::new(0);
    let headers = [
        json!({"bq-replay-bypass": "1", "traceparent": "t"}),
        json!({"bq-replay-bypass": "1"}),
    ];
    server.rpush_all(
        Babel::DLQ,
        headers.map(|headers| babel_frame(headers, &letter.dead())),
    );
    moves(&server, "redrive orders.dlq --strip bq-replay-bypass", 2, 0);
    let sent = [
        babel_frame(json!({"traceparent": "t"}), &letter.redriven()),
        letter.redriven(),
    ];
    assert_eq!(
        server.list(Babel::QUEUE),
        sent,
        "a frame is only there to carry a header"
    );
}

#[test]
fn an_entry_stripped_of_every_field_stays() {
    let server = Container::Stream.stage([
        json!({"sku": 1}),
        json!({"dlq_error": "x"}),
        json!({"qty": 2}),
    ]);
    moves(&server, "redrive orders:dlq --strip sku", 1, 2);
    Container::Stream.assert_holds(&server, DLQ, [json!({"sku": 1}), json!({"dlq_error": "x"})]);
}

#[test]
fn unwrap_lifts_the_members_of_a_wrapped_message_into_fields() {
    let message = r#"{"sku":"K\u00f6ln","p":1.10,"id":393087288629462191,"in":{"a":[]}}"#;
    let sent = fields(&[
        ("sku", "Köln"),
        ("p", "1.10"),
        ("id", "393087288629462191"),
        ("in", r#"{"a":[]}"#),
    ]);
    for (path, dead) in [
        ("payload", json!({"payload": message, "error": "boom"})),
        (
            "data.original",
            json!({"data": format!(r#"{{"original":{message},"error":"boom"}}"#)}),
        ),
    ] {
        let server = Container::Stream.stage([dead]);
        moves(&server, &format!("redrive {DLQ} --unwrap {path}"), 1, 0);
        assert_same(&server.stream_fields(QUEUE), std::slice::from_ref(&sent));
    }
}

#[test]
fn unwrap_makes_a_wrapped_message_the_whole_list_element() {
    let server = Server::start();
    let message = r#"{"p": 1.10, "e": "\u00e9"}"#;
    let wrapped = [
        format!(r#"{{"job_data":{message},"error":"x"}}"#),
        json!({"job_data": message}).to_string(),
    ];
    server.rpush_all(DLQ, wrapped);
    moves(
        &server,
        "redrive orders:dlq --create --unwrap job_data",
        2,
        0,
    );
    assert_eq!(server.list(QUEUE), [message.as_bytes(); 2]);
}

#[test]
fn transform_rewrites_the_payload_in_each_format() {
    let server = Server::start();
    let redrive = |dlq: &str, program: &str| {
        moves(
            &server,
            &format!("redrive {dlq} --transform '{program}'"),
            1,
            0,
        )
    };

    Babel::stage(&server, 1);
    redrive(Babel::DLQ, r#"{order_id, currency: "EUR"}"#);
    let expected = Babel {
        data: r#"{"order_id":0,"currency":"EUR"}"#.into(),
        ..Babel::new(0)
    };
    assert_eq!(server.list(Babel::QUEUE), [expected.redriven()]);

    Eggai::stage(&server, 1);
    redrive(Eggai::DLQ, ".data.qty += 5");
    let expected = Eggai {
        data: r#"{"order_id":"A-0","qty":5}"#.into(),
        ..Eggai::new(0)
    };
    assert_same(&server.stream_fields(Eggai::RETRY), &[expected.redriven()]);

    server.create_group("mail", "workers");
    server.xadd(
        "mail:dlq",
        "*",
        &watermill("u", &poisoned("mail", "h", "boom"), br#"{"n":1}"#),
    );
    redrive("mail:dlq", ".n += 1");
    server.cmd("XADD mail:dlq * to ann cc bob dlq_error boom");
    redrive("mail:dlq --to mail", ".to |= ascii_upcase");
    let sent = [
        watermill("u", &[], br#"{"n":2}"#),
        fields(&[("to", "ANN"), ("cc", "bob")]),
    ];
    assert_same(&server.stream_fields("mail"), &sent);
}

#[test]
fn transform_keeps_the_numbers_that_it_does_not_touch() {
    let server = Container::Stream.stage([]);
    let payload = |n| {
        format!(r#"{{"big":123456789012345678901234567890,"p":1.10,"nan":NaN,"a":[],"n":{n}}}"#)
    };
    server.xadd(DLQ, "*", &fields(&[("payload", payload(1))]));
    moves(&server, "redrive orders:dlq --transform '.n += 1'", 1, 0);
    assert_same(
        &server.stream_fields(QUEUE),
        &[fields(&[("payload", payload(2))])],
    );
}

#[test]
fn transform_never_sends_plain_json_to_a_consumer_of_another_encoding() {
    for (payload, magic) in [
        (gzip(br#"{"n":1}"#), 0x1f),
        (msgpack(&json!({"n": 1})), 0x81),
    ] {
        let server = Container::Stream.stage([]);
        server.xadd(DLQ, "*", &fields(&[("payload", payload)]));
        match write(&server, "redrive orders:dlq --transform '.n += 1'").code {
            0 => {
                assert_eq!(server.stream_fields(QUEUE)[0][0].1[0], magic);
                assert_eq!(listed(&server, QUEUE)[0]["payload"], json!({"n": 2}));
            }
            code => assert_eq!((code, server.depth(DLQ), server.depth(QUEUE)), (1, 1, 0)),
        }
    }
}

#[test]
fn unwrap_and_transform_archive_the_originals() {
    for (container, flags) in [
        (Container::Stream, "--unwrap payload"),
        (Container::List, "--transform '{}'"),
    ] {
        let server = container.stage(timeouts(3));
        let before = contents(&server, DLQ);
        let report = moves(&server, &format!("redrive {DLQ} --create {flags}"), 3, 0).json();
        assert_eq!(files(&server).len(), 1);
        assert_same(
            &archived(&server, report["archive"].as_str().unwrap()),
            &before,
        );
    }
}

#[test]
fn the_plan_shows_one_entry_before_and_after_and_a_dry_run_writes_nothing() {
    let server = Container::Stream.stage([json!({"payload": {"city": "bonn"}, "error": "boom"})]);
    let before = server.dump();
    let plan = server
        .redlq(r#"redrive orders:dlq --dry-run --transform '.city += "-beuel"'"#)
        .run();
    plan.exits(0)
        .says(r#"- "city": "bonn""#)
        .says(r#"+ "city": "bonn-beuel""#);
    assert_eq!((server.dump(), files(&server)), (before, vec![]));
}
