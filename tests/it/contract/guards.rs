//! The flags that make a redrive careful hold in every container.

use serde_json::json;

use crate::support::{
    Container, DLQ, QUEUE, Server, archived, assert_has, assert_same, failed, moves, revived,
    summary, timeouts, wait_until, write,
};

#[test]
fn dedupe_spares_messages_that_only_look_alike() {
    let letter = |id: &str, n: u8, group: &str| json!({"payload": n, "original_id": id, "original_group": group});
    let distinct = [
        letter("a", 1, "g"),
        letter("a", 2, "g"),
        letter("b", 1, "g"),
        letter("a", 1, "h"),
    ];
    let nameless = [
        letter("", 1, "g"),
        letter("", 1, "g"),
        json!({"payload": 1}),
        json!({"payload": 1}),
    ];
    for container in Container::ALL {
        let server = container.stage([&distinct[..], &nameless, &distinct].concat());
        let report = moves(&server, "redrive orders:dlq --create --dedupe", 8, 0)
            .says("among 4 entries with no known message id")
            .json();
        assert_has(&report, json!({"deduplicated": 4, "remaining": 0}));
        assert_eq!(server.depth(QUEUE), 8);
    }
}

#[test]
fn an_applications_own_fields_do_not_make_different_messages_one() {
    let event = |(kind, error)| json!({"stream_id": "order-1", "data": {"id": 1}, "type": kind, "dlq_error": error});
    let labelled =
        |order| json!({"event": "created", "type": "a", "order": order, "dlq_error": "boom"});
    for container in Container::OF_DLQS {
        let server =
            container.stage([("paid", "boom"), ("shipped", "boom"), ("paid", "bang")].map(event));
        assert_eq!(
            moves(&server, "redrive orders:dlq --to orders --dedupe", 2, 0).json()["deduplicated"],
            1
        );
        for (order, moved) in [(1, 1), (2, 1), (1, 0)] {
            container.add(&server, DLQ, [labelled(order)]);
            moves(
                &server,
                "redrive orders:dlq --to orders --max-redrives 1",
                moved,
                1 - moved,
            );
        }
    }
}

#[test]
fn dedupe_sees_twins_that_lie_pages_apart() {
    for container in Container::OF_DLQS {
        let server = container.stage(timeouts(1500).chain(timeouts(1500)));
        moves(
            &server,
            "redrive orders:dlq --create --dedupe --max-backlog none",
            1500,
            0,
        );
        container.assert_holds(&server, QUEUE, (0..1500).map(revived));
        assert_eq!(server.depth(DLQ), 0);
    }
}

#[test]
fn max_redrives_stops_a_message_that_keeps_coming_back() {
    for container in Container::OF_DLQS {
        let server = container.stage([]);
        // Each failure brings a new id and error: the payload is what stays the same.
        let fail_again = |round: usize| {
            let letter = json!({"payload": {"n": 1}, "original_id": round, "dlq_error": round});
            container.add(&server, DLQ, [letter]);
        };
        fail_again(0);
        moves(&server, "redrive orders:dlq --create", 1, 0);
        for round in 1..=2 {
            fail_again(round);
            moves(
                &server,
                "redrive orders:dlq --create --max-redrives 2 --dry-run",
                1,
                0,
            );
            moves(
                &server,
                "redrive orders:dlq --create --max-redrives 2",
                1,
                0,
            );
        }
        fail_again(3);
        container.add(&server, DLQ, [failed(2, "new")]);
        moves(
            &server,
            "redrive orders:dlq --create --max-redrives 2 --dry-run",
            1,
            1,
        );
        moves(
            &server,
            "redrive orders:dlq --create --max-redrives 2",
            1,
            1,
        )
        .prints("--max-redrives");
        moves(
            &server,
            "redrive orders:dlq --create --max-redrives 3",
            1,
            0,
        );

        let ledgers: Vec<_> = server
            .keys()
            .into_iter()
            .filter(|key| key.starts_with("orders:dlq:"))
            .collect();
        assert_eq!(ledgers.len(), 1);
        let days = server.query::<f64>(&format!("TTL {}", ledgers[0])) / 86_400.0;
        assert_eq!(days.round(), 30.0);
    }
}

#[test]
fn archive_saves_each_original_that_leaves() {
    let letters = [
        failed(0, "boom"),
        failed(1, "other"),
        failed(2, "boom"),
        failed(0, "boom"),
    ];
    for container in Container::ALL {
        let server = container.stage(letters.clone());
        moves(
            &server,
            "redrive orders:dlq --create --error boom --dedupe --archive saved.jsonl",
            2,
            0,
        );
        let gone = container.entries([0, 2, 3].map(|index| letters[index].clone()));
        assert_same(&archived(&server, "saved.jsonl"), &gone);
    }
}

/// sidekiq/sidekiq#6481
#[test]
fn messages_that_fail_again_during_the_run_are_moved_once() {
    for container in Container::OF_DLQS {
        let server = container.stage(timeouts(300));
        let mut run = server
            .redlq("redrive orders:dlq --create --rate 500 --yes --json")
            .spawn();
        let mut returned = 0;
        wait_until("the redrive to end", || {
            let (ended, moved) = (!run.is_running(), server.depth(QUEUE));
            container.add(
                &server,
                DLQ,
                (returned..moved).map(|n| failed(n, "timeout")),
            );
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
    for container in Container::OF_DLQS {
        let server = container.stage(["first", "second", "third"].map(|error| failed(7, error)));
        assert_eq!(summary(&server, DLQ)["duplicates"], 2);
        for flags in ["--dry-run", ""] {
            let report = moves(
                &server,
                &format!("redrive {DLQ} --create --dedupe {flags}"),
                1,
                0,
            )
            .json();
            assert_eq!(report["deduplicated"], 2);
        }
        container.assert_holds(&server, QUEUE, [revived(7)]);
        assert_eq!(server.depth(DLQ), 0);
    }
}

#[test]
fn it_is_refused_where_nothing_can_be_seen() {
    for container in Container::OF_DLQS {
        let server = Server::start();
        container.add(&server, QUEUE, [revived(9)]);
        container.add(&server, DLQ, [failed(0, "boom")]);
        let before = server.dump();
        write(&server, "redrive orders:dlq --canary 1 --watch 200ms")
            .exits(3)
            .says("--canary");
        assert_eq!(server.dump(), before);
    }
}
