//! The flags that make a redrive careful: `--rate`, `--dedupe`, `--max-redrives`, `--to-group` and
//! `--archive`.

use serde_json::json;

use super::stage::{
    Container, DLQ, QUEUE, archived, assert_has, assert_same, failed, moves, revived, timeouts, write,
};
use crate::support::{Eggai, Server, Signal, wait_until};

#[test]
fn rate_spreads_messages_evenly() {
    let server = Container::Stream.stage(timeouts(31));
    moves(&server, "redrive orders:dlq --rate 20", 31, 0);
    let arrival = |id: &str| id.split('-').next().unwrap().parse::<u64>().unwrap();
    let times: Vec<_> = server.stream(QUEUE).iter().map(|entry| arrival(&entry.id)).collect();
    // Only lower bounds: a slow machine stretches the gaps, and must not be made up for in a burst.
    assert!(times[30] - times[0] >= 1400, "{times:?}");
    assert!(times.windows(6).all(|six| six[5] - six[0] >= 100), "{times:?}");
}

#[test]
fn a_signal_ends_a_slow_run_with_its_count() {
    let server = Container::List.stage(timeouts(1000));
    let run = server.redlq("redrive orders:dlq --rate 1 --yes --json").spawn();
    wait_until("the first move", || server.depth(QUEUE) > 0);
    let report = run.stop(Signal::INT).exits(130).json();
    assert_has(&report, json!({"moved": server.depth(QUEUE), "remaining": server.depth(DLQ)}));
    assert_eq!(server.depth(QUEUE) + server.depth(DLQ), 1000);
}

#[test]
fn dedupe_spares_messages_that_only_look_alike() {
    let letter =
        |id: &str, n: u8, group: &str| json!({"payload": n, "original_id": id, "original_group": group});
    let distinct = [letter("a", 1, "g"), letter("a", 2, "g"), letter("b", 1, "g"), letter("a", 1, "h")];
    let nameless = [letter("", 1, "g"), letter("", 1, "g"), json!({"payload": 1}), json!({"payload": 1})];
    for container in Container::BOTH {
        let server = container.stage([&distinct[..], &nameless, &distinct].concat());
        let report = moves(&server, "redrive orders:dlq --dedupe", 8, 0).json();
        assert_has(&report, json!({"deduplicated": 4, "remaining": 0}));
        assert_eq!(server.depth(QUEUE), 8);
    }
}

#[test]
fn an_applications_own_fields_do_not_make_different_messages_one() {
    let event = |kind| json!({"stream_id": "order-1", "data": {"id": 1}, "type": kind, "dlq_error": "boom"});
    let labelled = |order| json!({"event": "created", "order": order, "dlq_error": "boom"});
    for container in Container::BOTH {
        let server = container.stage(["paid", "shipped", "paid"].map(event));
        assert_eq!(moves(&server, "redrive orders:dlq --dedupe", 2, 0).json()["deduplicated"], 1);
        for (order, moved) in [(1, 1), (2, 1), (1, 0)] {
            container.add(&server, DLQ, [labelled(order)]);
            moves(&server, "redrive orders:dlq --max-redrives 1", moved, 1 - moved);
        }
    }
}

#[test]
fn dedupe_sees_twins_that_lie_pages_apart() {
    for container in Container::BOTH {
        let server = container.stage(timeouts(1500).chain(timeouts(1500)));
        moves(&server, "redrive orders:dlq --dedupe", 1500, 0);
        container.assert_holds(&server, QUEUE, (0..1500).map(revived));
        assert_eq!(server.depth(DLQ), 0);
    }
}

#[test]
fn dedupe_drops_no_twin_of_a_message_that_was_not_published() {
    let server = Container::Stream.stage([0, 1, 1, 0].map(|n| failed(n, "boom")));
    server.create_group(QUEUE, "audit");
    moves(&server, "redrive orders:dlq --dedupe", 0, 4);
    moves(&server, "redrive orders:dlq --dedupe --fan-out --max 1", 1, 0);
    let left = server.stream_fields(DLQ);
    assert_same(&left[..2], &Container::Stream.entries([failed(1, "boom"), failed(1, "boom")]));
}

#[test]
fn max_redrives_stops_a_message_that_keeps_coming_back() {
    for container in Container::BOTH {
        let server = container.stage([]);
        // Each failure brings a new id and error: the payload is what stays the same.
        let fail_again = |round: usize| {
            let letter = json!({"payload": {"n": 1}, "original_id": round, "dlq_error": round});
            container.add(&server, DLQ, [letter]);
        };
        fail_again(0);
        moves(&server, "redrive orders:dlq", 1, 0);
        for round in 1..=2 {
            fail_again(round);
            moves(&server, "redrive orders:dlq --max-redrives 2 --dry-run", 1, 0);
            moves(&server, "redrive orders:dlq --max-redrives 2", 1, 0);
        }
        fail_again(3);
        container.add(&server, DLQ, [failed(2, "new")]);
        moves(&server, "redrive orders:dlq --max-redrives 2 --dry-run", 1, 1);
        moves(&server, "redrive orders:dlq --max-redrives 2", 1, 1).prints("--max-redrives");
        moves(&server, "redrive orders:dlq --max-redrives 3", 1, 0);

        let ledgers: Vec<_> =
            server.keys().into_iter().filter(|key| key.starts_with("orders:dlq:")).collect();
        assert_eq!(ledgers.len(), 1);
        let days = server.query::<f64>(&format!("TTL {}", ledgers[0])) / 86_400.0;
        assert_eq!(days.round(), 30.0);
    }
}

#[test]
fn max_redrives_counts_only_what_was_moved() {
    let server = Container::Stream.stage(timeouts(3));
    server.create_group(QUEUE, "audit");
    moves(&server, "redrive orders:dlq --max-redrives 1", 0, 3);
    moves(&server, "redrive orders:dlq --max-redrives 1 --fan-out --max 1", 1, 0);
    moves(&server, "redrive orders:dlq --max-redrives 1 --fan-out", 2, 0);
}

#[test]
fn max_redrives_knows_an_eggai_message_under_fresh_provenance() {
    let server = Server::start();
    Eggai::stage(&server, 1);
    let line = format!("redrive {} --max-redrives 1", Eggai::DLQ);
    moves(&server, &line, 1, 0);
    server.xadd(Eggai::DLQ, "*", &Eggai { at: "2024-01-01T00:00:00+00:00".into(), ..Eggai::new(0) }.dead());
    moves(&server, &line, 0, 1);
}

/// `billing` and `audit` have both finished `1-0` and `2-0`, and `billing` gave up on each.
fn stage_two_groups() -> Server {
    let server = Server::start();
    server.cmds("XADD orders 1-0 sku a; XADD orders 2-0 sku b");
    for group in ["billing", "audit"] {
        server.create_group(QUEUE, group);
        server.read_group(QUEUE, group, "worker", 2);
        server.cmd(&format!("XACK orders {group} 1-0 2-0"));
    }
    server.cmds("XADD orders:dlq 5-0 sku a original_id 1-0; XADD orders:dlq 6-0 sku b original_id 2-0");
    server
}

#[test]
fn to_group_makes_the_original_pending_for_that_group_alone() {
    let server = stage_two_groups();
    let before = server.stream(QUEUE);
    server.redlq("redrive orders:dlq --to-group billing --dry-run").run().exits(0).says("reclaim");
    moves(&server, "redrive orders:dlq --to-group billing", 2, 0);

    let pending = server.pending(QUEUE, "billing");
    assert_eq!(pending.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>(), ["1-0", "2-0"]);
    assert!(pending.iter().all(|entry| entry.deliveries <= 1), "a fresh budget: {pending:?}");
    assert_eq!(
        (server.stream(QUEUE), server.pending(QUEUE, "audit"), server.depth(DLQ)),
        (before, vec![], 0)
    );
    let claimed: Vec<String> = server.query("XCLAIM orders billing rescuer 60000 1-0 2-0 JUSTID");
    assert_eq!(claimed.len(), 2, "a consumer that reclaims need not wait");
}

#[test]
fn to_group_leaves_a_dead_letter_whose_original_is_gone_or_unknown() {
    let server = stage_two_groups();
    server.cmds("XDEL orders 1-0; XADD orders:dlq 7-0 sku c; XADD orders:dlq 8-0 sku d original_id order-17");
    moves(&server, "redrive orders:dlq --to-group billing", 1, 3);
    assert_eq!((server.pending(QUEUE, "billing").len(), server.depth(DLQ)), (1, 3));
}

#[test]
fn to_group_takes_nothing_from_a_consumer_that_holds_it() {
    let server = stage_two_groups();
    server.cmd("XCLAIM orders billing busy 0 1-0 FORCE");
    write(&server, "redrive orders:dlq --to-group billing");
    let pending = server.pending(QUEUE, "billing");
    assert_eq!((pending.len(), pending[0].consumer.as_str()), (2, "busy"));
}

#[test]
fn to_group_leaves_the_dead_letters_of_another_group() {
    let server = stage_two_groups();
    server.cmds("DEL orders:dlq; XCLAIM orders billing w 0 1-0 FORCE RETRYCOUNT 9 IDLE 600000");
    server.cmd("XCLAIM orders audit w 0 2-0 FORCE RETRYCOUNT 9 IDLE 600000");
    moves(&server, "repair poison orders billing", 1, 0);
    moves(&server, "repair poison orders audit", 1, 0);
    server.cmd("XADD orders:dlq * sku b original_id 2-0 group audit");
    write(&server, "redrive orders:dlq --to-group billing").exits(1).says("--to-group audit");
    let pending = server.pending(QUEUE, "billing");
    assert_eq!((pending.len(), pending[0].id.as_str(), server.depth(DLQ)), (1, "1-0", 2));
}

#[test]
fn to_group_does_not_take_an_entry_of_another_stream_for_the_original() {
    let server = stage_two_groups();
    server.cmds("DEL orders:dlq; XADD orders:dlq * sku a original_id 1-0 original_stream orders");
    server.cmds("XADD mail 1-0 to someone; XGROUP CREATE mail billing $");
    moves(&server, "redrive orders:dlq --to-group billing --to mail", 0, 1);
    server.cmd("RENAME orders mail");
    moves(&server, "redrive orders:dlq --to-group billing --to mail", 1, 0);
}

#[test]
fn to_group_needs_the_group_to_exist() {
    let server = stage_two_groups();
    let before = server.dump();
    assert_ne!(write(&server, "redrive orders:dlq --to-group biling").says("biling").code, 0);
    assert_eq!(server.dump(), before);
}

#[test]
fn archive_saves_each_original_that_leaves() {
    let letters = [failed(0, "boom"), failed(1, "other"), failed(2, "boom"), failed(0, "boom")];
    for container in Container::BOTH {
        let server = container.stage(letters.clone());
        moves(&server, "redrive orders:dlq --error boom --dedupe --archive saved.jsonl", 2, 0);
        let gone = container.entries([0, 2, 3].map(|index| letters[index].clone()));
        assert_same(&archived(&server, "saved.jsonl"), &gone);
    }
}
