//! Secrets and control characters stay off screens, and out of what a team shares.

use std::fs::File;

use serde_json::{Value, json};

use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{Babel, Server, moves, set_policy, text, words};

const ERROR: &str = "Ann Lee can't reach postgres://app:hunter2@db/shop";

fn stage() -> Server {
    let server = Server::start();
    let message = json!({"mail": "ann@example.com", "auth": "Bearer abc123.def456"});
    let mut dead = message.clone();
    dead["error"] = ERROR.into();
    dead["error_type"] = "LoginError".into();
    server.rpush_all("orders:dlq", [dead.to_string()]);
    server
}

#[test]
fn text_masks_secrets_unless_they_are_asked_for_and_json_is_exact() {
    let server = stage();
    for line in ["triage orders:dlq", "redrive orders:dlq --create --dry-run"] {
        let masked = server.redlq(line).run().exits(0).prints("***");
        masked.never_says("hunter2").never_says("abc123");
        let revealed = server.redlq(&format!("{line} --reveal")).run();
        revealed.prints("hunter2").prints("abc123");
    }
    let report = server.redlq("triage orders:dlq --json").run().json();
    assert_eq!(report["entries"][0]["error"], ERROR);
}

#[test]
fn a_shared_journal_has_no_text_from_an_error_or_a_selection() {
    let server = stage();
    set_policy(&server, "journal = 'runs'");
    let selection = r#"--where '.payload.mail == "ann@example.com"'"#;
    moves(
        &server,
        &format!("redrive orders:dlq --create {selection}"),
        1,
        0,
    );
    let last = server.stream("runs").pop().unwrap();
    let record = text(last.get("run").unwrap());
    assert!(record.contains("LoginError"), "{record}");
    for private in ["Ann", "hunter2", "example.com", "reach"] {
        assert!(!record.contains(private), "{record}");
    }
}

#[test]
fn a_jobs_id_and_a_journals_record_can_not_act_on_the_terminal() {
    const HOSTILE: &str = "x\x1b]0;title\x07\u{9b}2J\u{202e}";
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(1);
    server.send::<()>(
        words("RENAME")
            .arg(queue.hash("job-0"))
            .arg(queue.hash(HOSTILE)),
    );
    server.send::<()>(words("ZADD").arg(queue.dlq()).arg(1).arg(HOSTILE));
    let sample = include_str!("../../samples/journal.jsonl");
    let mut record: Value = serde_json::from_str(sample.lines().next().unwrap()).unwrap();
    record["at"] = HOSTILE.into();
    for line in ["triage bull:orders:failed", "history"] {
        let command = server.redlq(&format!("{line} --color never"));
        let command = command.file("runs", format!("{record}\n"));
        let screen = command.env("REDLQ_JOURNAL", "runs").on_terminal().wait();
        let screen = screen.prints("title").stdout;
        for live in ["\x1b]", "\x07", "\u{9b}", "\u{202e}"] {
            assert!(!screen.contains(live), "{line}: {screen:?}");
        }
    }
}

#[test]
fn a_closed_stderr_does_not_end_a_verbose_run() {
    let server = Server::start();
    Babel::stage(&server, 2_000);
    let script =
        "{ redlq redrive orders.dlq --yes -v 2>&1 >/dev/null; echo $? >code; } | head -1; cat code";
    let output = server.shell(script).run();
    assert!(output.stdout.ends_with("\n0\n"), "{output}");
    assert_eq!(server.depth(Babel::QUEUE), 2_000);
}

#[test]
fn a_run_does_not_wait_for_whoever_holds_the_journals_lock() {
    let server = Server::start();
    Babel::stage(&server, 2);
    let journal = File::create(server.folder().join("runs")).unwrap();
    journal.lock().unwrap();
    let redlq = |line: &str| server.redlq(line).env("REDLQ_JOURNAL", "runs").run();
    redlq("redrive orders.dlq --yes").exits(0);
    assert_eq!(redlq("history --json").json()["runs"][0]["moved"], 2);
}

#[test]
fn a_jq_program_does_not_bring_a_secret_to_the_screen() {
    let server = Server::start();
    server.cmd(r#"RPUSH orders:dlq '{"password":"hunter2","error":"refused"}'"#);
    let failing = server
        .redlq("triage orders:dlq --where .payload.password+1")
        .run();
    failing.exits(0).never_says("hunter2");
    let line = "triage orders:dlq --group-by .payload.password";
    server.redlq(line).run().exits(3).complains("--reveal");
    server
        .redlq(&format!("{line} --reveal"))
        .run()
        .exits(0)
        .prints("hunter2");
}
