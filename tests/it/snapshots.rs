//! The main text outputs, whole and at 80 columns.
//!
//! The expected texts are in `snapshots/`. After a change that is meant, run these tests with
//! `INSTA_UPDATE=always` and read the difference.

use insta::assert_snapshot;
use regex::Regex;

use crate::support::{
    BACK_OFF, Babel, Eggai, HOUR, Server, TROUBLE, ago, governed, listed, staged,
};

/// Runs `redlq LINE` into a pipe, which is given 80 columns, and returns all that it said.
#[track_caller]
fn transcript(server: &Server, line: &str) -> String {
    let output = server.redlq(line).run();
    let mut text = format!("$ redlq {line}\n{}", output.stdout);
    if !output.stderr.is_empty() {
        text += &format!("--- stderr\n{}", output.stderr);
    }
    text += &format!("--- exit {}", output.code);
    steady(server, &text)
}

/// Masks what differs between runs. A test port always has five digits, so lines wrap the same.
fn steady(server: &Server, text: &str) -> String {
    let text = text
        .replace(&server.address(), "127.0.0.1:[port]")
        .replace(&server.folder().display().to_string(), "[folder]");
    // Ages are staged in whole hours, to which a slow machine may add minutes.
    Regex::new(r"\b(\d+h) \d+m\b")
        .unwrap()
        .replace_all(&text, "$1")
        .into_owned()
}

/// A BabelQueue DLQ with two causes, whose letters failed an hour apart, and one element that is junk.
fn two_causes_and_junk() -> Server {
    let server = Server::start();
    let letter = |order: usize| {
        let failed_at_ms = 1_700_000_000_000 + 3_600_000 * order as i64;
        let letter = Babel {
            failed_at_ms,
            ..Babel::new(order)
        };
        match order {
            2 => Babel {
                error: "card declined".into(),
                exception: "CardError".into(),
                ..letter
            },
            _ => letter,
        }
    };
    server.rpush_all(Babel::DLQ, (0..4).map(|order| letter(order).dead()));
    server.rpush_all(Babel::DLQ, [b"\x00\xff{junk"]);
    server
}

/// An eggai DLQ of two letters, whose ids do not depend on the clock.
fn eggai_letters() -> Server {
    let server = Server::start();
    Eggai::new(0).create_streams(&server);
    for order in 0..2 {
        server.xadd(
            Eggai::DLQ,
            &format!("1700000008135-{order}"),
            &Eggai::new(order).dead(),
        );
    }
    server
}

#[test]
fn status() {
    let (older, newer) = (ago(HOUR * 72), ago(HOUR * 5));
    let state =
        format!("XADD s {older}-0 n 1; XADD s {newer}-0 n 2; G; READ 1; XADD dead {newer}-0 n 3");
    let server = governed(BACK_OFF, &state);
    assert_snapshot!("status", transcript(&server, "status"));
    assert_snapshot!("status_of_one_queue", transcript(&server, "status s"));
}

#[test]
fn audit_clean() {
    let server = staged("ADD 2; G; READ 2; XACK s g 1-0 2-0");
    assert_snapshot!(transcript(&server, "audit s"));
}

#[test]
fn audit_troubled() {
    // What can be said of a dead consumer changed in Redis 7.2, so that finding is left out.
    assert_snapshot!(transcript(
        &staged(TROUBLE),
        "audit s --skip dead-consumer-candidate"
    ));
}

#[test]
fn triage_summary() {
    assert_snapshot!(transcript(
        &two_causes_and_junk(),
        "triage orders.dlq --limit 2"
    ));
}

#[test]
fn triage_of_one_stream_entry() {
    assert_snapshot!(transcript(
        &eggai_letters(),
        &format!("triage {} --id 1700000008135-1", Eggai::DLQ)
    ));
}

#[test]
fn triage_of_one_list_element() {
    let server = two_causes_and_junk();
    let line = format!(
        "triage orders.dlq --id {}",
        listed(&server, Babel::DLQ)[2]["id"]
    );
    assert_snapshot!(transcript(&server, &line));
}

#[test]
fn redrive_dry_run_with_a_skip() {
    assert_snapshot!(transcript(
        &two_causes_and_junk(),
        "redrive orders.dlq --dry-run"
    ));
}

#[test]
fn redrive_of_a_list() {
    assert_snapshot!(transcript(
        &two_causes_and_junk(),
        "redrive orders.dlq --yes"
    ));
}

#[test]
fn redrive_of_a_stream() {
    assert_snapshot!(transcript(
        &eggai_letters(),
        &format!("redrive {} --yes", Eggai::DLQ)
    ));
}

#[test]
fn purge_and_restore() {
    let server = two_causes_and_junk();
    assert_snapshot!(
        "purge",
        transcript(
            &server,
            "purge orders.dlq --error timeout --archive a.jsonl --yes"
        )
    );
    assert_snapshot!("restore", transcript(&server, "restore a.jsonl --yes"));
}

#[test]
fn repair() {
    let server = staged(TROUBLE);
    assert_snapshot!(
        "repair_dry_run",
        transcript(&server, "repair poison s g --dry-run")
    );
    assert_snapshot!("repair", transcript(&server, "repair orphans s g --yes"));
}

#[test]
fn enforce_dry_run() {
    let server = governed(BACK_OFF, "ADD 3; G; READ 3; TRIES 2-0 5; LATER");
    assert_snapshot!(transcript(&server, "enforce --dry-run"));
}
