//! What a redrive does in either container, whatever the format.

use serde_json::{Value, json};

use super::queue::Queue;
use super::{assert_has, assert_skipped, column, redrive};
use crate::support::{Babel, Eggai, Server, wait_until};

#[test]
fn everything_moves_oldest_first_and_no_helper_key_is_left() {
    for queue in Queue::BOTH {
        let server = queue.staged(900);
        assert_has(
            &redrive(&server, queue.dlq(), "").exits(0).json(),
            json!({"dlq": queue.dlq(), "dry_run": false, "moved": 900, "skipped": 0, "remaining": 0, "skips": [],
                   "targets": [{"key": queue.destination(), "count": 900}], "errors": []}),
        );
        queue.assert_holds(&server, vec![], queue.redriven(0..900));
        assert_eq!(
            server.keys(),
            queue.pick(vec![Eggai::SOURCE, Eggai::DLQ, Eggai::RETRY], vec![Babel::QUEUE])
        );
    }
}

#[test]
fn max_counts_moved_entries_only() {
    for queue in Queue::BOTH {
        let server = queue.staged(0);
        queue.add(&server, queue.dlq(), [queue.junk(3), queue.dead(0..10)].concat());
        assert_has(
            &redrive(&server, queue.dlq(), "--max 0").exits(0).json(),
            json!({"moved": 0, "remaining": 13}),
        );
        let report = redrive(&server, queue.dlq(), "--max 4").exits(0).json();
        assert_has(&report, json!({"moved": 4, "skipped": 3, "remaining": 9}));
        queue.assert_holds(&server, [queue.junk(3), queue.dead(4..10)].concat(), queue.redriven(0..4));
        assert_has(
            &redrive(&server, queue.dlq(), "--max 7").exits(1).json(),
            json!({"moved": 6, "skipped": 3}),
        );
    }
}

#[test]
fn what_cannot_be_decoded_stays_in_place_and_stops_no_other() {
    for queue in Queue::BOTH {
        let server = queue.staged(0);
        let mixed = queue.junk(300).into_iter().zip(queue.dead(0..300)).flat_map(|(junk, dead)| [junk, dead]);
        queue.add(&server, queue.dlq(), mixed.collect());
        let report = redrive(&server, queue.dlq(), "").exits(1).json();
        assert_has(
            &report,
            json!({"moved": 300, "skipped": 300, "remaining": 300, "skips": [{"count": 300}]}),
        );
        assert!(report["skips"][0]["ids"][0].is_string(), "{report}");
        queue.assert_holds(&server, queue.junk(300), queue.redriven(0..300));
        server.redlq("redrive --yes").arg(queue.dlq()).run().exits(1).prints("nothing was changed");
    }
}

#[test]
fn id_moves_the_entries_that_triage_calls_so() {
    for queue in Queue::BOTH {
        let server = queue.staged(5);
        let listed = server.redlq("triage -o jsonl").arg(queue.dlq()).run().exits(0).jsonl();
        redrive(&server, queue.dlq(), &format!("--id {} --id {}", listed[3]["id"], listed[1]["id"])).exits(0);
        queue.assert_holds(&server, queue.dead([0, 2, 4]), queue.redriven([1, 3]));
    }
}

#[test]
fn reason_moves_only_its_entries_and_the_rest_are_not_skips() {
    let server = Server::start();
    let letter =
        |n: usize| Babel { reason: ["failed", "unknown_urn", "expired"][n % 3].into(), ..Babel::new(n) };
    server.rpush_all(Babel::DLQ, (0..6).map(|n| letter(n).dead()));
    let report = redrive(&server, Babel::DLQ, "--reason failed --reason expired").exits(0).json();
    assert_has(&report, json!({"moved": 4, "skipped": 0, "remaining": 2}));
    assert_eq!(server.list(Babel::QUEUE), [0, 2, 3, 5].map(|n| letter(n).redriven()));
    assert_eq!(server.list(Babel::DLQ), [1, 4].map(|n| letter(n).dead()));
}

#[test]
fn to_wins_but_must_exist_unless_created_and_is_never_the_dlq() {
    for queue in Queue::BOTH {
        let server = queue.staged(2);
        assert_skipped(&server, queue.dlq(), "--to sandbox", "--create");
        redrive(&server, queue.dlq(), &format!("--to {}", queue.dlq())).exits(3);
        redrive(&server, queue.dlq(), "--to sandbox --create --max 1").exits(0);
        redrive(&server, queue.dlq(), "--to sandbox").exits(0);
        assert_eq!(queue.read(&server, "sandbox"), queue.redriven(0..2));
        queue.assert_holds(&server, vec![], vec![]);
    }
}

#[test]
fn a_dry_run_reports_what_the_real_run_then_does() {
    for queue in Queue::BOTH {
        let server = queue.staged(5);
        queue.add(&server, queue.dlq(), queue.junk(2));
        let planned = redrive(&server, queue.dlq(), "--dry-run").exits(1).json();
        assert_has(&planned, json!({"dry_run": true, "moved": 5, "skipped": 2}));
        let done = redrive(&server, queue.dlq(), "").exits(1).json();
        for key in ["moved", "skipped", "targets", "skips"] {
            assert_eq!(planned[key], done[key]);
        }
    }
}

#[test]
fn jsonl_records_each_entry() {
    let server = Queue::Stream.staged(2);
    Queue::Stream.add(&server, Eggai::DLQ, Queue::Stream.junk(1));
    let ids = |key| server.stream(key).into_iter().map(|entry| entry.id).collect::<Vec<_>>();
    let old = ids(Eggai::DLQ);
    let mut records = server.redlq("redrive --yes -o jsonl").arg(Eggai::DLQ).run().exits(1).jsonl();
    records.sort_by_key(|record| old.iter().position(|id| record["id"] == *id));
    let new = ids(Eggai::RETRY);
    let moved = |n: usize| {
        json!({"outcome": "moved", "id": old[n], "new_id": new[n], "message_id": Eggai::new(n).message_id,
               "destination": Eggai::RETRY})
    };
    assert_has(&records.into(), json!([moved(0), moved(1), {"outcome": "skipped", "id": old[2]}]));

    Babel::stage(&server, 1);
    let records: Value = server.redlq("redrive orders.dlq --yes -o jsonl").run().exits(0).jsonl().into();
    assert_eq!(column(&records, "trace_id"), json!([Babel::new(0).trace_id]));
}

#[test]
fn text_lists_the_first_moves_and_then_totals() {
    let server = Queue::List.staged(321);
    let (first, last) = (Babel::new(0), Babel::new(320));
    let output = server.redlq("redrive orders.dlq --yes").run().exits(0);
    output
        .prints(&server.address())
        .prints(&first.job)
        .prints(&first.trace_id)
        .never_says(&last.trace_id)
        .prints("321");
}

#[test]
fn fail_if_empty_exits_4_when_nothing_is_selected() {
    for queue in Queue::BOTH {
        let server = queue.staged(1);
        redrive(&server, queue.dlq(), "--reason other").exits(0);
        redrive(&server, queue.dlq(), "--reason other --fail-if-empty").exits(4);
        redrive(&server, queue.dlq(), "--fail-if-empty").exits(0);
        assert_has(&redrive(&server, queue.dlq(), "--fail-if-empty").exits(4).json(), json!({"moved": 0}));
    }
}

#[test]
fn a_shell_loop_drains_the_dlq_and_ends_even_with_junk_at_its_head() {
    for (queue, junk) in Queue::BOTH.into_iter().flat_map(|queue| [(queue, 0), (queue, 150)]) {
        let server = queue.staged(0);
        queue.add(&server, queue.dlq(), [queue.junk(junk), queue.dead(0..350)].concat());
        let script = format!("while redlq redrive {} --max 100 --fail-if-empty; do :; done", queue.dlq());
        server.shell(&script).run().exits(0);
        queue.assert_holds(&server, queue.junk(junk), queue.redriven(0..350));
    }
}

#[test]
fn max_backlog_stops_with_exit_2_when_nothing_is_consumed() {
    for queue in Queue::BOTH {
        let server = queue.staged(30);
        let report = redrive(&server, queue.dlq(), "--max-backlog 10 --watch 300ms").exits(2).json();
        assert_has(&report, json!({"moved": 10, "remaining": 20}));
        let cause = queue.pick("nothing was consumed", "has not shrunk");
        assert!(report["stopped"].to_string().contains(cause), "{report}");
        queue.assert_holds(&server, queue.dead(10..30), queue.redriven(0..10));
    }
}

#[test]
fn max_backlog_keeps_pace_with_a_consumer_and_leaves_later_arrivals() {
    for queue in Queue::BOTH {
        let server = queue.staged(30);
        let run = server.redlq("redrive --yes --max-backlog 10 --watch 2m").arg(queue.dlq()).spawn();
        for round in 0..3 {
            let backlog = || server.depth(queue.destination()) - queue.pick(round * 10, 0);
            wait_until("ten more", || backlog() >= 10);
            queue.add(&server, queue.dlq(), queue.dead([100 + round]));
            assert_eq!(backlog(), 10);
            if queue == Queue::List {
                server.cmd("DEL orders");
            } else {
                let read = server.read_group(Eggai::RETRY, Eggai::RETRY_GROUP, "c", 10);
                let ids: Vec<_> = read.into_iter().map(|entry| entry.id).collect();
                server.cmd(&format!("XACK {} {} {}", Eggai::RETRY, Eggai::RETRY_GROUP, ids.join(" ")));
            }
        }
        run.wait().exits(0);
        assert_eq!(queue.read(&server, queue.dlq()), queue.dead(100..103));
    }
}
