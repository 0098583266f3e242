//! Round trips through the real eggai and BabelQueue SDKs.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{
    Babel, Eggai, Envelope, Peer, Server, assert_has, column, items, redrive, wait_until,
};

/// Keeps a healthy handler on a slow machine from having its messages reclaimed.
const PATIENT: &str = "--idle-ms 600000";
const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

fn triage(server: &Server, dlq: &str) -> Vec<Value> {
    server
        .redlq("triage -o jsonl")
        .arg(dlq)
        .run()
        .exits(0)
        .jsonl()
}

/// Two of two orders die in the first of two handlers, are re-driven, die again, and then succeed.
fn eggai_round_trip(peer: Peer, layout: &str, dlq: &str) {
    let server = Server::start();
    peer.run(&server, &format!("deadletter --count 2 {layout}"));
    let first = triage(&server, dlq);
    let dead = json!({"source": Eggai::SOURCE, "handler": Eggai::HANDLER, "reason": "max_retries", "attempts": 3});
    assert_has(&first.clone().into(), json!([dead, dead]));

    let broken = peer.consume(&server, &format!("--fail 0 {layout}"));
    redrive(&server, dlq, "").exits(0);
    let settled = || server.pending(Eggai::RETRY, Eggai::RETRY_GROUP).is_empty();
    wait_until("the second failure", || server.depth(dlq) == 2 && settled());
    let handlers = column(items(&broken.stop()["deliveries"]), "handler");
    assert_eq!(
        handlers,
        json!(vec![Eggai::HANDLER; 6]),
        "three tries each, by that handler alone"
    );
    for again in triage(&server, dlq) {
        let before = first
            .iter()
            .find(|entry| entry["message_id"] == again["message_id"])
            .unwrap();
        assert_has(&again, dead.clone());
        assert_eq!(
            (&again["payload"], &again["headers"]),
            (&before["payload"], &before["headers"])
        );
        assert!(
            again["failed_at"].as_str() > before["failed_at"].as_str(),
            "stale provenance in {again}"
        );
    }

    let order = |index: usize| Envelope::of(&server.stream(dlq)[index]).json()["data"].clone();
    let expected =
        [0, 1].map(|index| json!({"handler": Eggai::HANDLER, "body": {"data": order(index)}}));
    let mut fixed = peer.consume(&server, &format!("{PATIENT} {layout}"));
    redrive(&server, dlq, "--max 1").exits(0);
    redrive(&server, dlq, "--bypass").exits(0);
    fixed.wait_for_deliveries(2);
    wait_until("both acks", settled);
    let deliveries = fixed.stop()["deliveries"].take();
    assert_has(&deliveries, json!(expected));
    assert_eq!(
        column(
            items(&column(items(&deliveries), "headers")),
            "bq-replay-bypass"
        ),
        json!([null, "1"])
    );
    assert_eq!((server.depth(dlq), server.depth(Eggai::SOURCE)), (0, 2));
}

#[test]
fn eggai_with_a_dlq_per_handler() {
    eggai_round_trip(Peer::Eggai, "", Eggai::DLQ);
}

#[test]
fn eggai_with_a_shared_dlq() {
    eggai_round_trip(Peer::Eggai, "--dlq shared", "eggai.dlq");
}

#[test]
fn eggai_before_provenance() {
    eggai_round_trip(Peer::OldEggai, "", Eggai::DLQ);
}

/// The handler fails now and then, and each retry makes the SDK trim the stream being filled.
pub fn nothing_is_trimmed_away(count: usize, cap: &str, flags: &str) {
    let server = Server::start();
    Eggai::stage(&server, count);
    let mut consumer = Peer::Eggai.consume(
        &server,
        &format!("--handlers 1 --flaky 100 --max-retries 50 {cap}"),
    );
    assert_has(
        &redrive(&server, Eggai::DLQ, flags).exits(0).json(),
        json!({"moved": count}),
    );
    consumer.wait_for_deliveries(count);
    wait_until("the handler to finish", || {
        let finished = || {
            let report = server.redlq("audit --json").arg(Eggai::RETRY).run().json();
            report["groups"][0]["lag"] == 0 && report["groups"][0]["pending_total"] == 0
        };
        // A retry is added before its failed twin is acked, and an audit is not one snapshot.
        finished() && finished()
    });
    assert!(server.depth(Eggai::RETRY) < count, "the SDK never trimmed");

    let report = consumer.stop();
    let handled = report["deliveries"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|delivery| delivery["failed"] == false);
    let orders: BTreeSet<_> = handled
        .map(|delivery| delivery["body"]["data"]["qty"].as_u64())
        .collect();
    assert_eq!(orders.len(), count);
}

/// The cap and the backlog are each a tenth of their defaults.
#[test]
fn a_redrive_larger_than_the_cap_on_the_retry_stream_loses_nothing() {
    nothing_is_trimmed_away(1500, "--retry-max-len 1000", "--max-backlog 100");
}

#[test]
fn babelqueue_fires_the_side_effect_unless_bypassed_and_traceparent_survives_both() {
    for (publish, traceparent) in [("--traceparent", json!(TRACEPARENT)), ("", Value::Null)] {
        let server = Server::start();
        let ids = Peer::BabelQueue.run(&server, &format!("deadletter 2 {publish}"))["ids"].take();
        redrive(&server, Babel::DLQ, "--max 1").exits(0);
        redrive(&server, Babel::DLQ, "--bypass").exits(0);

        let messages = Peer::BabelQueue.run(&server, "consume")["messages"].take();
        let fresh = |fired| json!({"effect_fired": fired, "attempts": 0, "has_dead_letter": false});
        assert_has(&messages, json!([fresh(true), fresh(false)]));
        let seen = column(items(&messages), "id");
        assert!(
            seen == ids || seen == json!([ids[1], ids[0]]),
            "{seen} for {ids}"
        );
        assert_eq!(
            column(items(&column(items(&messages), "headers")), "traceparent"),
            json!([traceparent, traceparent])
        );
    }
}

#[test]
fn babelqueue_gives_a_redriven_message_all_its_attempts_in_either_layout() {
    for (layout, dlq) in [("", Babel::DLQ), ("--laravel", "queues:orders.dlq")] {
        let server = Server::start();
        Peer::BabelQueue.run(&server, &format!("deadletter 1 {layout}"));
        redrive(&server, dlq, "").exits(0);
        let report = Peer::BabelQueue.run(&server, &format!("consume --fail {layout}"));
        assert_eq!(report["handled"], 3);
        assert_has(
            &triage(&server, dlq).into(),
            json!([{"attempts": 3, "exception": "PaymentError"}]),
        );
    }
}
