//! A list that is written with `LPUSH` has its oldest element on the right.

use std::ops::Range;

use serde_json::{Value, json};

use super::texts;
use crate::support::{Server, listed, moves, one_node_cluster, words};

fn push_left(server: &Server, numbers: Range<u64>) {
    let entry = |n| json!({"n": n, "error": "boom", "failed_at": 1_700_000_000 + n}).to_string();
    server.send::<()>(words("LPUSH orders:dlq").arg(numbers.map(entry).collect::<Vec<_>>()));
}

/// The numbers in a list, from the right.
fn from_right(server: &Server, list: &str) -> Vec<u64> {
    let number = |text: &String| {
        serde_json::from_str::<Value>(text).unwrap()["n"]
            .as_u64()
            .unwrap()
    };
    texts(server, list).iter().rev().map(number).collect()
}

fn staged(count: u64) -> Server {
    let server = Server::start();
    push_left(&server, 0..count);
    server
}

#[test]
fn it_is_read_from_the_right_unless_the_user_says_otherwise() {
    let server = staged(1200);
    let numbers = |line| {
        listed(&server, line)
            .iter()
            .map(|entry| entry["payload"]["n"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert!(numbers("orders:dlq").into_iter().eq(0..1200));
    assert!(
        numbers("orders:dlq --oldest left")
            .into_iter()
            .eq((0..1200).rev())
    );
    let status = server.redlq("status orders:dlq --json").run().exits(0);
    status.prints(listed(&server, "orders:dlq")[0]["id"].as_str().unwrap());
}

#[test]
fn the_oldest_go_first_and_join_the_back_of_the_queue() {
    for server in [Server::start(), one_node_cluster("")] {
        push_left(&server, 0..700);
        server.cmd(r#"LPUSH orders '{"n":9999}'"#);
        moves(&server, "redrive orders:dlq --max 300", 300, 0);
        moves(
            &server,
            "redrive orders:dlq --where .payload.n%2==1",
            200,
            0,
        );
        let moved = [9999]
            .into_iter()
            .chain(0..300)
            .chain((301..700).step_by(2));
        assert!(from_right(&server, "orders").into_iter().eq(moved));
        assert!(
            from_right(&server, "orders:dlq")
                .into_iter()
                .eq((300..700).step_by(2))
        );
    }
}

#[test]
fn without_a_time_of_failure_the_time_of_creation_shows_the_oldest_end() {
    let server = Server::start();
    for push in ["LPUSH", "RPUSH"] {
        server.cmd("FLUSHALL");
        let entry = |n| json!({"n": n, "createdAt": 1_700_000_000 + n}).to_string();
        let entries = Vec::from_iter((0..5).map(entry));
        server.send::<()>(words(&format!("{push} orders:dlq")).arg(entries));
        moves(&server, "redrive orders:dlq --create --max 1", 1, 0);
        assert_eq!(from_right(&server, "orders"), [0], "{push}");
    }
}

#[test]
fn flags_and_the_policy_choose_the_ends() {
    let server = Server::start();
    server.cmds("LPUSH orders:dlq a b c d; RPUSH orders x");
    moves(&server, "redrive orders:dlq --oldest right --max 1", 1, 0);
    moves(
        &server,
        "redrive orders:dlq --oldest right --push right --max 1",
        1,
        0,
    );
    let policy = "[dead_letters.'orders:dlq']\noldest = 'right'\npush = 'right'\n";
    server
        .redlq("redrive orders:dlq --max 1 --config p.toml")
        .file("p.toml", policy)
        .run()
        .exits(0);
    assert_eq!(texts(&server, "orders"), ["a", "x", "b", "c"]);
    server
        .redlq("triage orders:dlq --oldest top")
        .run()
        .exits(3)
        .says("left or right");
}

#[test]
fn retention_removes_the_oldest() {
    let server = staged(10);
    let policy = "[dead_letters.'orders:dlq']\nmax_len = 3\n";
    server
        .redlq("enforce --yes --config p.toml")
        .file("p.toml", policy)
        .run()
        .exits(0);
    assert_eq!(from_right(&server, "orders:dlq"), [7, 8, 9]);
}

#[test]
fn a_restore_keeps_the_order() {
    let server = staged(600);
    moves(&server, "purge orders:dlq --all --archive a.jsonl", 600, 0);
    moves(&server, "restore a.jsonl", 600, 0);
    assert!(from_right(&server, "orders:dlq").into_iter().eq(0..600));
}

#[test]
fn a_redrive_keeps_its_place_while_both_ends_change() {
    let proxy = crate::support::Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    push_left(&server, 0..600);
    let writes = proxy.intercept(crate::support::scripts);
    let line = format!(
        "redrive orders:dlq --create --where (.payload.n%2==1)and(.payload.n<600) --yes --url redis://127.0.0.1:{port}"
    );
    let (mut run, mut round) = (server.redlq(&line).spawn(), 0);
    while let Some(_held) = writes.next(|| !run.is_running()) {
        push_left(&server, 1000 + round..1001 + round);
        if round % 2 == 0 && from_right(&server, "orders:dlq")[0].is_multiple_of(2) {
            server.cmd("RPOP orders:dlq");
        }
        round += 1;
    }
    run.wait().exits(0);
    assert!(
        from_right(&server, "orders")
            .into_iter()
            .eq((1..600).step_by(2))
    );
}

#[test]
fn two_bare_timestamps_do_not_turn_a_list_round() {
    let server = Server::start();
    server.rpush_all(
        "orders:dlq",
        [
            r#"{"n":1,"timestamp":1798000900,"error":"x"}"#,
            r#"{"n":2,"timestamp":1798000100,"error":"x"}"#,
        ],
    );
    assert_eq!(listed(&server, "orders:dlq")[0]["payload"]["n"], 1);
}
