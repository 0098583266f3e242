//! Keys and fields are known by their words, and ordinary keys are left alone.

use serde_json::json;

use super::found;
use crate::support::{Server, assert_has, assert_skipped, listed, moves, write};

#[test]
fn a_dlq_is_found_wherever_its_word_stands_and_ordinary_keys_are_not() {
    let server = Server::start();
    server.cmds(r#"RPUSH dlq:mail a; RPUSH mail:dlq:v2 a; RPUSH MailDeadLetters a; RPUSH mail:failed '{"error":"x","attempts":3}';
        RPUSH recent:searches kettle; ZADD leaderboard 9 ann; ZADD logins:failed 3 ann; RPUSH failed_logins 3 4;
        RPUSH auth:failed '{"user":"ann","reason":"bad password","timestamp":1797761730}'; RPUSH deadlines 5;
        RPUSH app:errors '{"error":"x","stack":"at f"}'; RPUSH mail:dlq:processing a"#);
    let dlqs = ["MailDeadLetters", "dlq:mail", "mail:dlq:v2", "mail:failed"];
    assert_eq!(found(&server), dlqs);
    let audited = server.redlq("audit --match * --json").run().exits(1).json();
    assert_eq!(audited["dlqs"].as_array().unwrap().len(), dlqs.len());
}

#[test]
fn the_error_is_found_under_other_names_and_inside_other_fields() {
    let server = Server::start();
    for entry in [
        json!({"n": 1, "traceback": "boom", "attemptCount": 3}),
        json!({"n": 1, "exc": "boom", "num_retries": 3}),
        json!({"n": 1, "failure_reason": "boom", "delivery_count": "3"}),
        json!({"n": 1, "last_reason": "boom", "retries": 3}),
        json!({"n": 1, "meta": {"dlq_reason": "spent", "last_error": "boom", "retries": 3}}),
        json!({"n": 1, "metadata": {"lastError": "boom", "attempts": 3}}),
        json!({"n": 1, "headers": r#"{"x-error-message":"boom","x-retry-count":3}"#}),
        json!({"n": 1, "error": {"name": "TypeError", "message": "boom"}, "attempts": 3}),
    ] {
        server.cmd("FLUSHALL");
        server.rpush_all("orders:dlq", [entry.to_string()]);
        assert_has(
            &listed(&server, "orders:dlq")[0],
            json!({"error": "boom", "attempts": 3, "payload": {"n": 1}}),
        );
        moves(&server, "redrive orders:dlq --create", 1, 0);
        assert_eq!(
            super::texts(&server, "orders"),
            [entry.to_string().replace('3', "0")]
        );
    }
}

#[test]
fn an_empty_last_error_does_not_hide_the_reason() {
    let server = Server::start();
    server.rpush_all("orders:dlq", [r#"{"last_error":null,"dlq_reason":"boom"}"#]);
    assert_eq!(listed(&server, "orders:dlq")[0]["error"], "boom");
}

#[test]
fn an_error_under_an_unknown_name_gets_a_hint() {
    let server = Server::start();
    server.cmd("XADD orders:dlq * n 1 why 'gateway timed out'");
    server
        .redlq("triage orders:dlq")
        .run()
        .exits(0)
        .prints("(why)")
        .prints("--field error=");
}

#[test]
fn a_field_that_no_entry_has_gets_a_warning() {
    let server = Server::start();
    server.rpush_all("orders:dlq", [r#"{"n":1}"#; 99]);
    server.rpush_all("orders:dlq", [r#"{"n":1,"meta":{"why":"boom"}}"#]);
    for line in [
        "triage orders:dlq",
        "redrive orders:dlq --create --dry-run",
        "purge orders:dlq --all --dry-run",
        "export orders:dlq --archive FILE.jsonl",
    ] {
        let with = |name| {
            let line = line.replace("FILE", name);
            server.redlq(&format!("{line} --field error={name}")).run()
        };
        with("meta.why").exits(0).says("meta.why was read");
        with("why").exits(0).never_says("spelling");
    }
}

#[test]
fn inside_a_streams_payload_only_a_marked_count_of_tries_is_reset() {
    let server = Server::start();
    server.cmds(
        r#"XADD orders:dlq * data '{"n": 1.10, "_retries": 3}' dlq_reason x; XADD orders:dlq * data '{"attempts": 3}';
        XGROUP CREATE orders g $ MKSTREAM"#,
    );
    write(&server, "redrive orders:dlq --dry-run").says("resets the attempts in data");
    moves(&server, "redrive orders:dlq", 2, 0);
    let entries: Vec<(String, (String, String))> = server.query("XRANGE orders - +");
    let sent = Vec::from_iter(entries.into_iter().map(|(_, (_, data))| data));
    assert_eq!(
        sent,
        [r#"{"n": 1.10, "_retries": 0}"#, r#"{"attempts": 3}"#]
    );
}

#[test]
fn a_channel_and_a_message_beside_other_fields_are_the_applications() {
    let server = Server::start();
    server.cmds("XADD alerts:dlq * channel email message 'find a kettle' error boom; XGROUP CREATE alerts g $ MKSTREAM");
    let payload = json!({"channel": "email", "message": "find a kettle"});
    assert_has(
        &listed(&server, "alerts:dlq")[0],
        json!({"source": null, "payload": payload}),
    );
    moves(&server, "redrive alerts:dlq", 1, 0);

    server.cmd(r#"XADD app:dlq * channel alerts message '{"n":1}' error boom"#);
    assert_eq!(listed(&server, "app:dlq")[0]["source"], "alerts");
    moves(&server, "redrive app:dlq", 1, 0);
}

#[test]
fn a_redrive_that_the_first_release_counted_still_counts() {
    let server = Server::start();
    server.rpush_all("orders:dlq", [r#"{"n":1,"failure_reason":"boom"}"#]);
    let score = server.query::<(u64, u64)>("TIME").0 * 1_000_000 - 5_000_000 + 1;
    server.cmd(&format!(
        "ZADD orders:dlq:redlq:ledger:baeh {score} 6ccb3a4943ac3695c728b3babf3cb010"
    ));
    assert_skipped(
        &server,
        "orders:dlq",
        "--create --max-redrives 1",
        "already",
    );
}

#[test]
fn triage_and_purge_say_that_a_live_queue_looks_live() {
    let server = Server::start();
    server.cmds(r#"RPUSH orders '{"n":1}' '{"n":2}'; RPUSH parked '{"n":1}'; RPUSH 429 '{"n":1,"error":"x"}'"#);
    server
        .redlq("triage orders")
        .run()
        .exits(0)
        .complains("live queue")
        .never_says("dead letter");
    write(&server, "purge orders --all --dry-run").says("live queue");
    for dlq in ["parked", "429"] {
        server
            .redlq(&format!("triage {dlq}"))
            .run()
            .exits(0)
            .never_says("live queue");
    }
}
