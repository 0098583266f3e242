//! States that tripped other tools' redrives, each from a public report.

use serde_json::json;

use super::stage::{
    Container, DLQ, QUEUE, assert_has, assert_same, failed, moves, revived, summary, timeouts,
};
use crate::support::{Babel, Eggai, Server, fields, wait_until};

/// prwnr/laravel-streamer#70
#[test]
fn a_group_that_had_succeeded_gets_no_second_copy_without_fan_out() {
    let server = Container::Stream.stage(timeouts(1));
    server.create_group(QUEUE, "audit");
    moves(&server, "redrive orders:dlq", 0, 1).prints("--fan-out");
    assert_eq!(server.depth(QUEUE), 0);
    let report = moves(&server, "redrive orders:dlq --fan-out", 1, 0).json();
    assert_has(&report["targets"][0], json!({"key": QUEUE, "groups": ["audit", "workers"]}));
}

/// sidekiq/sidekiq#6481
#[test]
fn messages_that_fail_again_during_the_run_are_moved_once() {
    for container in Container::BOTH {
        let server = container.stage(timeouts(300));
        let mut run = server.redlq("redrive orders:dlq --rate 500 --yes --json").spawn();
        let mut returned = 0;
        wait_until("the redrive to end", || {
            let (ended, moved) = (!run.is_running(), server.depth(QUEUE));
            container.add(&server, DLQ, (returned..moved).map(|n| failed(n, "timeout")));
            returned = moved;
            ended
        });
        assert_eq!(run.wait().exits(0).json()["moved"], 300);
        container.assert_holds(&server, QUEUE, (0..300).map(revived));
        container.assert_holds(&server, DLQ, timeouts(300));
    }
}

/// laravel/horizon#182
#[test]
fn three_dead_letters_of_one_message_are_counted_and_published_once() {
    for container in Container::BOTH {
        let server = container.stage(["first", "second", "third"].map(|error| failed(7, error)));
        assert_eq!(summary(&server, DLQ)["duplicates"], 2);
        for flags in ["--dry-run", ""] {
            let report = moves(&server, &format!("redrive {DLQ} --dedupe {flags}"), 1, 0).json();
            assert_eq!(report["deduplicated"], 2);
        }
        container.assert_holds(&server, QUEUE, [revived(7)]);
        assert_eq!(server.depth(DLQ), 0);
    }
}

/// sidekiq/sidekiq#2478
#[test]
fn big_integers_empty_arrays_and_trailing_zeros_arrive_as_the_same_bytes() {
    let payload = r#"{"id":393087288629462191,"a":[],"p":1.10}"#;
    let server = Server::start();
    let (eggai, babel) =
        (Eggai { data: payload.into(), ..Eggai::new(0) }, Babel { data: payload.into(), ..Babel::new(0) });
    eggai.create_streams(&server);
    server.create_group("mail", "workers");
    server.xadd(Eggai::DLQ, "*", &eggai.dead());
    server.xadd("mail:dlq", "*", &fields(&[("data", payload), ("dlq_error", "boom")]));
    server
        .rpush_all(Babel::DLQ, [babel.dead(), format!(r#"{{"dlq_error":"boom","data":{payload}}}"#).into()]);

    for (dlq, count) in [(Eggai::DLQ, 1), ("mail:dlq", 1), (Babel::DLQ, 2)] {
        server.redlq(&format!("triage {dlq} -o jsonl")).run().exits(0).prints(payload);
        moves(&server, &format!("redrive {dlq}"), count, 0);
    }
    assert_same(&server.stream_fields(Eggai::RETRY), &[eggai.redriven()]);
    assert_same(&server.stream_fields("mail"), &[fields(&[("data", payload)])]);
    assert_eq!(server.list(Babel::QUEUE), [babel.redriven(), format!(r#"{{"data":{payload}}}"#).into()]);
}
