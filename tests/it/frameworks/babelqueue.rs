//! Where a BabelQueue dead letter goes, and as what.

use serde_json::{Value, json};

use crate::support::{
    Babel, Container, Server, assert_skipped, babel_frame, capture, redrive, text,
};

fn ready(server: &Server, key: &str) -> Vec<String> {
    server
        .list(key)
        .iter()
        .map(|element| text(element))
        .collect()
}

#[test]
fn a_message_joins_the_back_of_its_queue() {
    let server = Container::List.stage_letters(1);
    server.cmd("RPUSH orders waiting");
    redrive(&server, Babel::DLQ, "").exits(0);
    assert_eq!(
        server.list(Babel::QUEUE),
        [b"waiting".to_vec(), Babel::new(0).redriven()]
    );
}

#[test]
fn identical_elements_are_each_moved_once() {
    let server = Server::start();
    server.rpush_all(Babel::DLQ, vec![Babel::new(0).dead(); 700]);
    redrive(&server, Babel::DLQ, "--max 450").exits(0);
    Container::List.assert_letters(
        &server,
        Container::List.dead([0; 250]),
        Container::List.redriven([0; 450]),
    );
}

#[test]
fn bypass_frames_an_envelope_or_joins_the_headers_of_its_frame() {
    let server = Container::List.stage_letters(1);
    let framed = [
        json!({"traceparent": "00-t"}),
        json!({"bq-replay-bypass": "yes"}),
        json!({"bq-replay-bypass": ""}),
    ];
    server.rpush_all(
        Babel::DLQ,
        framed.map(|headers| babel_frame(headers, &Babel::new(0).dead())),
    );
    redrive(&server, Babel::DLQ, "--bypass")
        .exits(0)
        .complains("frame");
    let expected = [
        json!({"bq-replay-bypass": "1"}),
        json!({"traceparent": "00-t", "bq-replay-bypass": "1"}),
        json!({"bq-replay-bypass": "yes"}),
        json!({"bq-replay-bypass": "1"}),
    ];
    let frame = |headers: Value| text(&babel_frame(headers, &Babel::new(0).redriven()));
    assert_eq!(ready(&server, Babel::QUEUE), expected.map(frame));
}

#[test]
fn the_plan_warns_of_a_bypass_where_no_handler_ran_and_of_dropped_headers() {
    for (case, flags, word) in [
        ("unknown-urn", "--bypass", "handler"),
        ("frame-with-outer-dead-letter", "", "header"),
    ] {
        let server = Server::start();
        capture(case).load(&server);
        let report = redrive(&server, Babel::DLQ, &format!("--dry-run {flags}"))
            .exits(0)
            .json();
        assert!(report["warnings"].to_string().contains(word), "{report}");
    }
}

#[test]
fn keep_dead_letter_keeps_the_block_but_resets_the_budget() {
    let server = Container::List.stage_letters(1);
    redrive(&server, Babel::DLQ, "--keep-dead-letter").exits(0);
    let expected = text(&Babel::new(0).dead()).replacen(r#""attempts":3"#, r#""attempts":0"#, 1);
    assert_eq!(ready(&server, Babel::QUEUE), [expected]);
}

#[test]
fn urn_is_an_alias_and_base64_poison_comes_back_as_its_bytes() {
    let server = Server::start();
    let aliased = |envelope: Vec<u8>| text(&envelope).replace(r#""job""#, r#""urn""#).into_bytes();
    let poison = br#"{"raw":"AP8=","raw_encoding":"base64","dead_letter":{"reason":"poison","original_queue":"orders"}}"#;
    server.rpush_all(Babel::DLQ, [aliased(Babel::new(0).dead()), poison.to_vec()]);
    redrive(&server, Babel::DLQ, "--include-poison").exits(0);
    assert_eq!(
        server.list(Babel::QUEUE),
        [aliased(Babel::new(0).redriven()), vec![0, 255]]
    );
}

#[test]
fn a_dlq_of_another_name_goes_by_original_queue_which_must_exist() {
    let server = Server::start();
    server.rpush_all("graveyard", [Babel::new(0).dead(), Babel::new(1).dead()]);
    assert_skipped(&server, "graveyard", "", "--create");
    redrive(&server, "graveyard", "--create --max 1").exits(0);
    redrive(&server, "graveyard", "").exits(0);
    assert_eq!(
        server.list(Babel::QUEUE),
        [0, 1].map(|n| Babel::new(n).redriven())
    );

    server.rpush_all(
        "graveyard",
        [Babel {
            queue: "graveyard".into(),
            ..Babel::new(2)
        }
        .dead()],
    );
    assert_skipped(&server, "graveyard", "--create", "--to");
}

#[test]
fn the_laravel_layout_keeps_both_notify_lists_in_step() {
    let server = Server::start();
    server.rpush_all(
        "app_queues:orders.dlq",
        (0..5).map(|n| Babel::new(n).dead()),
    );
    server.rpush_all("app_queues:orders.dlq:notify", ["1"; 5]);
    redrive(&server, "app_queues:orders.dlq", "--max 3").exits(0);
    assert_eq!(
        server.list("app_queues:orders"),
        [0, 1, 2].map(|n| Babel::new(n).redriven())
    );
    assert_eq!(ready(&server, "app_queues:orders:notify"), ["1"; 3]);
    assert_eq!(ready(&server, "app_queues:orders.dlq:notify"), ["1"; 2]);
}

#[test]
fn the_laravel_layout_is_never_given_a_frame() {
    let server = Server::start();
    server.rpush_all("queues:orders.dlq", [Babel::new(0).dead()]);
    let before = server.dump();
    assert_ne!(
        redrive(&server, "queues:orders.dlq", "--bypass")
            .says("laravel")
            .code,
        0
    );
    assert_eq!(server.dump(), before);

    server.cmd("FLUSHALL");
    server.rpush_all(
        "queues:orders.dlq",
        [capture("frame-with-outer-dead-letter").element],
    );
    assert_skipped(&server, "queues:orders.dlq", "", "frame");
}
