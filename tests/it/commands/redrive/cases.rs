//! States that tripped other tools' redrives, each from a public report.

use serde_json::json;

use crate::support::{
    Babel, Container, Eggai, QUEUE, Server, assert_has, assert_same, fields, moves, timeouts,
};

/// prwnr/laravel-streamer#70
#[test]
fn a_group_that_had_succeeded_gets_no_second_copy_without_fan_out() {
    let server = Container::Stream.stage(timeouts(1));
    server.create_group(QUEUE, "audit");
    moves(&server, "redrive orders:dlq", 0, 1).prints("--fan-out");
    assert_eq!(server.depth(QUEUE), 0);
    let report = moves(&server, "redrive orders:dlq --fan-out", 1, 0).json();
    assert_has(
        &report["targets"][0],
        json!({"key": QUEUE, "groups": ["audit", "workers"]}),
    );
}

/// sidekiq/sidekiq#2478
#[test]
fn big_integers_empty_arrays_and_trailing_zeros_arrive_as_the_same_bytes() {
    let payload = r#"{"id":393087288629462191,"a":[],"p":1.10}"#;
    let server = Server::start();
    let (eggai, babel) = (
        Eggai {
            data: payload.into(),
            ..Eggai::new(0)
        },
        Babel {
            data: payload.into(),
            ..Babel::new(0)
        },
    );
    eggai.create_streams(&server);
    server.create_group("mail", "workers");
    server.xadd(Eggai::DLQ, "*", &eggai.dead());
    server.xadd(
        "mail:dlq",
        "*",
        &fields(&[("data", payload), ("dlq_error", "boom")]),
    );
    server.rpush_all(
        Babel::DLQ,
        [
            babel.dead(),
            format!(r#"{{"dlq_error":"boom","data":{payload}}}"#).into(),
        ],
    );

    for (dlq, count) in [(Eggai::DLQ, 1), ("mail:dlq", 1), (Babel::DLQ, 2)] {
        server
            .redlq(&format!("triage {dlq} -o jsonl"))
            .run()
            .exits(0)
            .prints(payload);
        moves(&server, &format!("redrive {dlq} --create"), count, 0);
    }
    assert_same(&server.stream_fields(Eggai::RETRY), &[eggai.redriven()]);
    assert_same(
        &server.stream_fields("mail"),
        &[fields(&[("data", payload)])],
    );
    assert_eq!(
        server.list(Babel::QUEUE),
        [babel.redriven(), format!(r#"{{"data":{payload}}}"#).into()]
    );
}
