//! Where redlq can't see that a consumer can read what it sends, it keeps the originals.

use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::support::{HOUR, Server, archives, moves, string};

const FOLDER: &str = ".local/state/redlq/originals";
const ENTRY: &str = r#"{"n":1,"dlq_error":"timeout","attempts":3}"#;

fn stage(server: &Server, entry: &str) {
    server.cmds(r#"FLUSHALL; RPUSH orders '{"n":0}'"#);
    server.rpush_all("orders:dlq", [entry]);
}

fn redrive(server: &Server, flags: &str) -> Option<PathBuf> {
    let report = moves(server, &format!("redrive orders:dlq {flags}"), 1, 0).json();
    report["archive"].as_str().map(PathBuf::from)
}

#[test]
fn an_entry_that_a_guess_edits_is_kept_privately_and_named_in_the_journal() {
    let server = Server::start();
    stage(&server, ENTRY);
    let plan = server.redlq("redrive orders:dlq --dry-run").run();
    plan.exits(0).says("layout is a guess");
    assert!(!server.folder().join(FOLDER).exists());

    let copy = redrive(&server, "").unwrap();
    assert!(copy.starts_with(server.folder().join(FOLDER)));
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let history = server.redlq("history --json").run().json();
    assert_eq!(Path::new(string(&history["runs"][0]["archive"])), copy);

    moves(&server, &format!("restore {}", copy.display()), 1, 0);
    assert_eq!(server.list("orders:dlq"), [ENTRY.as_bytes()]);
}

#[test]
fn the_flags_decide_and_an_entry_that_goes_as_it_is_needs_no_copy() {
    let server = Server::start();
    stage(&server, ENTRY);
    assert_eq!(redrive(&server, "--no-archive"), None);
    stage(&server, r#"{"n":1}"#);
    assert_eq!(redrive(&server, ""), None);
    stage(&server, ENTRY);
    let named = redrive(&server, "--archive mine.jsonl").unwrap();
    assert!(named.ends_with("mine.jsonl"));
    assert!(!server.folder().join(FOLDER).exists());
}

#[test]
fn copies_are_kept_for_thirty_days() {
    let server = Server::start();
    let copy_aged = |days: u32| {
        stage(&server, ENTRY);
        let copy = redrive(&server, "").unwrap();
        let made_at = SystemTime::now() - HOUR * 24 * days;
        File::open(&copy).unwrap().set_modified(made_at).unwrap();
        copy
    };
    let mut kept = vec![copy_aged(29)];
    copy_aged(31);
    kept.push(copy_aged(0));
    let mut found = archives(&server, FOLDER);
    found.sort();
    kept.sort();
    assert_eq!(found, kept);
}

#[test]
fn nothing_moves_if_the_copies_can_not_be_written() {
    let server = Server::start();
    stage(&server, ENTRY);
    let command = server.redlq("redrive orders:dlq --yes").file("plain", "");
    let state = server.folder().join("plain");
    let output = command.env("XDG_STATE_HOME", state).run();
    output.exits(3).complains("--no-archive");
    assert_eq!(server.depth("orders:dlq"), 1);
}
