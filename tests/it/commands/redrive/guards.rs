//! The flags that make a redrive careful: `--rate`, `--dedupe`, `--max-redrives`, `--to-group` and
//! `--archive`.

use serde_json::json;

use crate::support::{
    Container, DLQ, Eggai, QUEUE, Server, Signal, assert_has, assert_same, failed, moves, timeouts,
    wait_until, write,
};

#[test]
fn rate_spreads_messages_evenly() {
    let server = Container::Stream.stage(timeouts(31));
    moves(&server, "redrive orders:dlq --rate 20", 31, 0);
    let arrival = |id: &str| id.split('-').next().unwrap().parse::<u64>().unwrap();
    let times: Vec<_> = server
        .stream(QUEUE)
        .iter()
        .map(|entry| arrival(&entry.id))
        .collect();
    // Only lower bounds: a slow machine stretches the gaps, and must not be made up for in a burst.
    assert!(times[30] - times[0] >= 1400, "{times:?}");
    assert!(
        times.windows(6).all(|six| six[5] - six[0] >= 100),
        "{times:?}"
    );
}

#[test]
fn a_signal_ends_a_slow_run_with_its_count() {
    let server = Container::List.stage(timeouts(1000));
    let run = server
        .redlq("redrive orders:dlq --create --rate 1 --yes --json")
        .spawn();
    wait_until("the first move", || server.depth(QUEUE) > 0);
    let report = run.stop(Signal::INT).exits(130).json();
    assert_has(
        &report,
        json!({"moved": server.depth(QUEUE), "remaining": server.depth(DLQ)}),
    );
    assert_eq!(server.depth(QUEUE) + server.depth(DLQ), 1000);
}

#[test]
fn dedupe_drops_no_twin_of_a_message_that_was_not_published() {
    let server = Container::Stream.stage([0, 1, 1, 0].map(|n| failed(n, "boom")));
    server.create_group(QUEUE, "audit");
    moves(&server, "redrive orders:dlq --dedupe", 0, 4);
    moves(
        &server,
        "redrive orders:dlq --dedupe --fan-out --max 1",
        1,
        0,
    );
    let left = server.stream_fields(DLQ);
    assert_same(
        &left[..2],
        &Container::Stream.entries([failed(1, "boom"), failed(1, "boom")]),
    );
}

#[test]
fn max_redrives_counts_only_what_was_moved() {
    let server = Container::Stream.stage(timeouts(3));
    server.create_group(QUEUE, "audit");
    moves(&server, "redrive orders:dlq --max-redrives 1", 0, 3);
    moves(
        &server,
        "redrive orders:dlq --max-redrives 1 --fan-out --max 1",
        1,
        0,
    );
    moves(
        &server,
        "redrive orders:dlq --max-redrives 1 --fan-out",
        2,
        0,
    );
}

#[test]
fn max_redrives_knows_an_eggai_message_under_fresh_provenance() {
    let server = Server::start();
    Eggai::stage(&server, 1);
    let line = format!("redrive {} --max-redrives 1", Eggai::DLQ);
    moves(&server, &line, 1, 0);
    server.xadd(
        Eggai::DLQ,
        "*",
        &Eggai {
            at: "2024-01-01T00:00:00+00:00".into(),
            ..Eggai::new(0)
        }
        .dead(),
    );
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
    server.cmds(
        "XADD orders:dlq 5-0 sku a original_id 1-0; XADD orders:dlq 6-0 sku b original_id 2-0",
    );
    server
}

#[test]
fn to_group_makes_the_original_pending_for_that_group_alone() {
    let server = stage_two_groups();
    let before = server.stream(QUEUE);
    server
        .redlq("redrive orders:dlq --to-group billing --dry-run")
        .run()
        .exits(0)
        .says("reclaim");
    moves(&server, "redrive orders:dlq --to-group billing", 2, 0);

    let pending = server.pending(QUEUE, "billing");
    assert_eq!(
        pending
            .iter()
            .map(|entry| entry.id.as_str())
            .collect::<Vec<_>>(),
        ["1-0", "2-0"]
    );
    assert!(
        pending.iter().all(|entry| entry.deliveries <= 1),
        "a fresh budget: {pending:?}"
    );
    assert_eq!(
        (
            server.stream(QUEUE),
            server.pending(QUEUE, "audit"),
            server.depth(DLQ)
        ),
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
    assert_eq!(
        (server.pending(QUEUE, "billing").len(), server.depth(DLQ)),
        (1, 3)
    );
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
    write(&server, "redrive orders:dlq --to-group billing")
        .exits(1)
        .says("--to-group audit");
    let pending = server.pending(QUEUE, "billing");
    assert_eq!(
        (pending.len(), pending[0].id.as_str(), server.depth(DLQ)),
        (1, "1-0", 2)
    );
}

#[test]
fn to_group_does_not_take_an_entry_of_another_stream_for_the_original() {
    let server = stage_two_groups();
    server.cmds("DEL orders:dlq; XADD orders:dlq * sku a original_id 1-0 original_stream orders");
    server.cmds("XADD mail 1-0 to someone; XGROUP CREATE mail billing $");
    moves(
        &server,
        "redrive orders:dlq --to-group billing --to mail",
        0,
        1,
    );
    server.cmd("RENAME orders mail");
    moves(
        &server,
        "redrive orders:dlq --to-group billing --to mail",
        1,
        0,
    );
}

#[test]
fn to_group_needs_the_group_to_exist() {
    let server = stage_two_groups();
    let before = server.dump();
    assert_ne!(
        write(&server, "redrive orders:dlq --to-group biling")
            .says("biling")
            .code,
        0
    );
    assert_eq!(server.dump(), before);
}
