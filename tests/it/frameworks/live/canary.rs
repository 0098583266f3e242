//! The canary against the real SDKs: with no consumer, a broken one, and a fixed one.

use serde_json::{Value, json};

use crate::support::{Babel, Eggai, Peer, Server, assert_has, wait_until, write};

const DEAD: usize = 12;

/// Returns the fixed consumer's report, once it has been handed every message.
fn incident(peer: Peer, dlq: &str, [fill, broken, fixed]: [&str; 3]) -> Value {
    let server = Server::start();
    peer.run(&server, fill);
    let canary = |watch| {
        write(
            &server,
            &format!("redrive {dlq} --canary 5 --watch {watch}"),
        )
    };

    assert_has(
        &canary("300ms").exits(2).says("consum").json(),
        json!({"moved": 5, "remaining": DEAD - 5}),
    );

    let consumer = peer.consume(&server, broken);
    let all_dead = || wait_until("the canaries to die", || server.depth(dlq) == DEAD);
    all_dead();
    assert_has(&canary("1h").exits(2).json(), json!({"moved": 5}));
    all_dead();
    consumer.stop();

    let mut consumer = peer.consume(&server, fixed);
    assert_has(
        &canary("6s").exits(0).json(),
        json!({"moved": DEAD, "remaining": 0}),
    );
    consumer.wait_for_deliveries(DEAD);
    assert_eq!(server.depth(dlq), 0);
    consumer.stop()
}

#[test]
fn eggai() {
    let report = incident(
        Peer::Eggai,
        Eggai::DLQ,
        ["deadletter --count 12", "--fail 0", ""],
    );
    assert_eq!(report["deliveries"].as_array().unwrap().len(), DEAD);
}

#[test]
fn babelqueue() {
    assert_eq!(
        incident(
            Peer::BabelQueue,
            Babel::DLQ,
            ["deadletter 12", "--fail", ""]
        )["handled"],
        DEAD
    );
}

#[test]
fn babelqueue_in_the_laravel_layout() {
    let lines = ["deadletter 12 --laravel", "--fail --laravel", "--laravel"];
    assert_eq!(
        incident(Peer::BabelQueue, "queues:orders.dlq", lines)["handled"],
        DEAD
    );
}

#[test]
fn eggai_acks_what_it_retries_and_that_does_not_pass() {
    let server = Server::start();
    Eggai::stage(&server, DEAD);
    let mut consumer = Peer::Eggai.consume(&server, "--fail 0 --max-retries 100000 --idle-ms 50");
    let report = write(
        &server,
        &format!("redrive {} --canary 5 --watch 2s", Eggai::DLQ),
    )
    .exits(2)
    .json();
    assert_has(&report, json!({"moved": 5, "remaining": DEAD - 5}));
    consumer.wait_for_deliveries(10);
}

#[test]
fn a_canary_that_sees_only_an_ack_does_not_say_that_it_passed() {
    let server = Server::start();
    Peer::Eggai.run(&server, "deadletter --count 3");
    let redrive = |flags: &str| {
        server
            .redlq(&format!("redrive {} {flags}", Eggai::DLQ))
            .run()
    };
    redrive("--dry-run")
        .exits(0)
        .says("--strip _original_message_id");

    let consumer = Peer::Eggai.consume(&server, "--typed forbid");
    let result = redrive("--canary 1 --max 1 --watch 3s --yes").exits(0);
    result.says("acked").never_says("passed");
    redrive("--strip _original_message_id --canary 2 --watch 3s --yes").exits(0);
    assert_eq!(consumer.stop()["deliveries"].as_array().unwrap().len(), 2);
}
