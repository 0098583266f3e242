//! Every run that writes is recorded, and `history` shows it.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{
    Babel, Container, DLQ, QUEUE, Server, Signal, assert_has, column, enforce, failed, governed,
    items, moves, set_policy, timeouts, wait_until,
};

fn path(server: &Server) -> PathBuf {
    server.folder().join(".local/state/redlq/journal.jsonl")
}

fn history(server: &Server, flags: &str) -> Value {
    server
        .redlq(&format!("history {flags} --json"))
        .run()
        .exits(0)
        .json()["runs"]
        .take()
}

#[test]
fn a_run_is_recorded_with_who_what_and_why_but_no_payload_or_password() {
    let mut dead = failed(0, "card 4111111111111111 was declined");
    dead["payload"]["name"] = "confidential".into();
    let server = Container::Stream.stage(timeouts(2).chain([dead]));
    let url = server.user("ann", "~* +@all");
    server
        .redlq(&format!("redrive {DLQ} --dry-run"))
        .run()
        .exits(0);
    let note = "--note 'fixed at redis://:hunter2@h'";
    moves(
        &server,
        &format!("redrive {DLQ} --error declined {note} --url {url}"),
        1,
        0,
    );
    moves(
        &server,
        &format!("purge {DLQ} --all --archive old.jsonl"),
        2,
        0,
    );

    let archive = server.folder().canonicalize().unwrap().join("old.jsonl");
    let expected = json!([
        {"command": "purge", "selection": "--all", "moved": 2, "archive": archive, "note": null},
        {"command": "redrive", "key": DLQ, "selection": "--error declined", "note": "fixed at redis://:***@h",
         "server": format!("{}, db 0", server.address()), "moved": 1, "skipped": 0, "exit_code": 0,
         "targets": [{"key": QUEUE, "count": 1}], "causes": [{"count": 1, "error": "card # was declined"}]},
    ]);
    assert_has(&history(&server, ""), expected);
    assert_eq!(
        column(items(&history(&server, QUEUE)), "command"),
        json!(["redrive"])
    );
    assert_eq!(history(&server, "--since 2099-01-01"), json!([]));
    let user = server.shell("id -un").run().stdout;
    server
        .redlq("history")
        .run()
        .prints(&format!("by {} on", user.trim()))
        .prints("moved 1 from orders:dlq to orders");

    let text = std::fs::read_to_string(path(&server)).unwrap();
    for secret in [
        "confidential",
        "4111111111111111",
        "hunter2",
        url::Url::parse(&url).unwrap().password().unwrap(),
    ] {
        assert!(!text.contains(secret), "{text}");
    }
    assert_eq!(
        path(&server).metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn runs_at_once_all_reach_the_journal_and_a_killed_one_is_unfinished() {
    let server = Container::List.stage(timeouts(50));
    let slow = server
        .redlq(&format!("redrive {DLQ} --create --rate 0.01 --yes"))
        .spawn();
    wait_until("the first move", || server.depth(QUEUE) == 1);
    let runs: Vec<_> = (0..6)
        .map(|_| {
            server
                .redlq(&format!("redrive {DLQ} --create --max 1"))
                .spawn()
        })
        .collect();
    for run in runs {
        run.wait().exits(0);
    }
    slow.stop(Signal::KILL);
    assert_eq!(
        column(items(&history(&server, "")), "exit_code"),
        json!([0, 0, 0, 0, 0, 0, null])
    );
    server.redlq("history").run().prints("unfinished");
}

#[test]
fn the_shared_journal_shows_a_run_from_another_home_and_is_no_queue() {
    let server = Container::List.stage(timeouts(2));
    set_policy(&server, "journal = 'team:journal'");
    let elsewhere = server.folder().join("elsewhere");
    server
        .redlq(&format!("redrive {DLQ} --create --max 1 --note theirs"))
        .env("HOME", elsewhere)
        .run()
        .exits(0);
    assert!(!path(&server).exists());
    assert_has(
        &history(&server, ""),
        json!([{"note": "theirs", "moved": 1}]),
    );
    server
        .redlq("audit --match *")
        .run()
        .never_says("team:journal");

    server.cmd("XADD live * n 1");
    set_policy(&server, "journal = 'live'");
    moves(&server, &format!("redrive {DLQ} --create"), 1, 0)
        .says("can't be recorded in the journal live");
    assert_eq!(server.depth("live"), 1);
}

#[test]
fn only_the_passes_of_enforce_that_write_are_recorded() {
    let server = governed(
        "[dead_letters.'q:dlq']\nmax_len = 1\noldest = 'left'",
        "RPUSH q:dlq a b",
    );
    for _ in 0..2 {
        enforce(&server, 0);
    }
    assert_has(
        &history(&server, "q:dlq"),
        json!([{"command": "enforce", "moved": 1}]),
    );
}

#[test]
fn a_journal_that_is_damaged_unwritable_or_off_stops_nothing() {
    let server = Container::List.stage(timeouts(4));
    let one = || server.redlq(&format!("redrive {DLQ} --create --max 1"));
    one().env("REDLQ_JOURNAL", "off").run().exits(0);
    assert!(!path(&server).exists());
    one()
        .file("plain", "")
        .env("REDLQ_JOURNAL", "plain/journal")
        .run()
        .exits(0)
        .complains("can't be recorded");

    one().run().exits(0);
    let whole = std::fs::read(path(&server)).unwrap();
    std::fs::write(path(&server), [&whole[..], b"\xff{\"v\":1,\"id"].concat()).unwrap();
    one().run().exits(0);
    let output = server
        .redlq("history --json")
        .run()
        .exits(0)
        .complains("line 3");
    assert_eq!(
        column(items(&output.json()["runs"]), "moved"),
        json!([1, 1])
    );
}

#[test]
fn the_file_is_bounded_and_its_older_part_is_still_read() {
    let server = Container::List.stage(timeouts(3));
    for expected in [1, 2, 2] {
        moves(&server, &format!("redrive {DLQ} --create --max 1"), 1, 0);
        assert_eq!(items(&history(&server, "")).len(), expected);
        let mut text = std::fs::read(path(&server)).unwrap();
        assert!(text.len() < 4_096);
        text.resize(4 << 20, b'\n');
        std::fs::write(path(&server), text).unwrap();
    }
}

#[test]
fn what_an_error_quotes_stays_out_of_the_journal() {
    let server = Server::start();
    let error = r#"no customer "Bob Smith" or 'Ann Lee', and can't go on with password=horse as Bearer abcSECRET"#.into();
    server.rpush_all(
        Babel::DLQ,
        [Babel {
            error,
            ..Babel::new(1)
        }
        .dead()],
    );
    server.redlq("redrive orders.dlq --yes").run().exits(0);
    server
        .redlq("history")
        .run()
        .prints("no customer # or #, and can't go on with password=# as Bearer #");
}
