//! A guess creates no key, chooses between no two, and edits no entry that shows no failure.

use serde_json::json;

use crate::support::{Server, assert_skipped, moves, set_policy, summary, write};

fn texts(server: &Server, list: &str) -> Vec<String> {
    server.query(&format!("LRANGE {list} 0 -1"))
}

#[track_caller]
fn assert_no_line_is_suggested(server: &Server, dlq: &str) {
    let cause = &summary(server, dlq)["causes"][0];
    assert!(cause["redrive"].is_null(), "{cause}");
}

#[test]
fn a_drained_queue_is_created_only_once_somebody_has_named_it() {
    let server = Server::start();
    let die = || server.cmds(r#"FLUSHALL; RPUSH alerts:dlq '{"alert":1,"error":"timeout"}'"#);
    die();
    assert_skipped(&server, "alerts:dlq", "", "--create");
    assert_no_line_is_suggested(&server, "alerts:dlq");

    for (flags, queue) in [
        ("--create", "alerts"),
        ("--to alerts", "alerts"),
        ("--to alerts:incoming --create", "alerts:incoming"),
    ] {
        die();
        moves(&server, &format!("redrive alerts:dlq {flags}"), 1, 0);
        assert_eq!(server.keys(), [queue]);
    }
    die();
    set_policy(&server, "[dead_letters.'alerts:dlq']\nto = 'alerts:in'");
    moves(&server, "redrive alerts:dlq", 1, 0);
    assert_eq!(server.keys(), ["alerts:in"]);
}

#[test]
fn a_name_that_may_mean_two_keys_moves_nothing() {
    let server = Server::start();
    server.cmds(
        r#"RPUSH staging:dlq '{"id":1,"queue":"orders","error":"timeout"}';
        RPUSH orders '{"id":2}'; RPUSH staging:orders '{"id":3}'"#,
    );
    for _ in ["live", "drained"] {
        assert_skipped(&server, "staging:dlq", "", "staging:orders");
        assert_no_line_is_suggested(&server, "staging:dlq");
        server.cmd("DEL staging:orders");
    }
}

#[test]
fn entries_of_two_shapes_fare_as_those_of_one_for_a_user_without_scan() {
    let server = Server::start();
    server.cmds(
        r#"RPUSH app:dlq '{"job":1,"error":"timeout"}' '{"mail":"a","error":"refused"}';
        RPUSH app:pending '{"job":2}'"#,
    );
    let url = server.user("narrow", "~* +@all -scan");
    assert_skipped(&server, "app:dlq", &format!("--url {url}"), "app:pending");
}

#[test]
fn an_entry_that_lacks_what_every_message_has_needs_a_named_destination() {
    let server = Server::start();
    server.cmds(
        r#"RPUSH mail:dlq '{"to":"ann","error":"timeout"}';
        RPUSH mail '{"to":"bob","template":"a"}' '{"to":"cy","template":"b"}'"#,
    );
    assert_skipped(&server, "mail:dlq", "", "template");
    moves(&server, "redrive mail:dlq --to mail", 1, 0).says("template");
}

#[test]
fn only_an_entry_that_shows_a_failure_is_edited() {
    let server = Server::start();
    let refund = r#"{"event":"refund","original_id":"ch_9","failed_at":"2026-12-20T10:15:30Z","attempts":4}"#;
    let login = r#"{"event":"login_failed","attempts":7}"#;
    for (entry, flags, arrives) in [
        (refund, "", refund),
        (login, "", login),
        (
            login,
            "--field attempts=attempts",
            r#"{"event":"login_failed","attempts":0}"#,
        ),
        (
            r#"{"attempts":5,"attemptsMade":5,"error":"timeout"}"#,
            "",
            r#"{"attempts":5,"attemptsMade":0,"error":"timeout"}"#,
        ),
        (
            r#"{"attempts":5,"attemptsMade":5}"#,
            "",
            r#"{"attempts":5,"attemptsMade":5}"#,
        ),
    ] {
        server.cmd("FLUSHALL");
        server.rpush_all("events:dlq", [entry]);
        server.rpush_all("events", [entry]);
        moves(&server, &format!("redrive events:dlq {flags}"), 1, 0);
        assert_eq!(texts(&server, "events"), [entry, arrives], "{flags}");
    }
}

#[test]
fn a_field_that_the_queues_messages_have_is_never_removed() {
    let server = Server::start();
    server.cmds(
        "XADD refunds * charge 1 original_id ch_1; XGROUP CREATE refunds workers $;
        XADD refunds:dlq * charge 2 original_id ch_2 dlq_error timeout",
    );
    moves(&server, "redrive refunds:dlq", 1, 0);
    let sent = server.stream("refunds").remove(1);
    assert_eq!(sent.get("original_id"), Some(&b"ch_2"[..]));
    assert_eq!(sent.get("dlq_error"), None);
}

#[test]
fn what_the_dlqs_own_group_has_finished_is_named_by_the_audit_and_by_redrive() {
    let server = Server::start();
    server.cmds(
        "XGROUP CREATE orders workers 0 MKSTREAM; XADD orders:dlq 1-0 n 1 dlq_error timeout;
        XADD orders:dlq 2-0 n 2 dlq_error timeout; XGROUP CREATE orders:dlq reviewers $",
    );
    let audit = server.redlq("audit --dlq orders:dlq").run();
    audit.exits(0).prints("reviewers");
    let report = write(&server, "redrive orders:dlq").exits(0).json();
    assert_eq!(report["moved"], json!(2));
    assert!(report["warnings"].to_string().contains("reviewers"));
}

#[test]
fn an_environment_after_the_dlq_word_counts_like_one_before_it() {
    let server = Server::start();
    server.cmds(
        r#"RPUSH dlq:staging '{"id":1,"original_queue":"orders","error":"timeout"}';
        RPUSH orders '{"id":2}'; RPUSH orders:staging '{"id":3}'"#,
    );
    for _ in ["live", "drained"] {
        assert_skipped(&server, "dlq:staging", "", "orders:staging");
        assert_no_line_is_suggested(&server, "dlq:staging");
        server.cmd("DEL orders:staging");
    }
}

#[test]
fn no_line_leads_to_a_list_that_only_resembles_the_drained_queue() {
    let server = Server::start();
    server.cmds(r#"RPUSH dlq '{"order":1,"sku":"a","error":"boom"}'; RPUSH shipped '{"order":2,"sku":"b"}';
        RPUSH app:dlq '{"type":"mail","to":"a","error":"boom"}'; RPUSH app:queue '{"type":"order","cart":7}'"#);
    assert_no_line_is_suggested(&server, "dlq");
    assert_no_line_is_suggested(&server, "app:dlq");
}

#[test]
fn a_drained_stream_gets_nothing_that_may_be_a_wrapper_a_note_or_unfailed() {
    let server = Server::start();
    for (entry, word) in [
        (
            "event refund original_id ch_9 failed_at 2026-01-01T08:00:00Z attempts 4",
            "records no error",
        ),
        (
            r#"original_stream q original_id 1-1 data '{"order":1}' error boom"#,
            "may wrap",
        ),
        (
            "job_id 5 reason 'max retries' ts 2026-01-01T08:00:00Z",
            "only to tell",
        ),
    ] {
        server.cmds(&format!(
            "FLUSHALL; XADD q * a 1; XTRIM q MAXLEN 0; XADD q:dlq * {entry}"
        ));
        assert_skipped(&server, "q:dlq", "", word);
        assert_no_line_is_suggested(&server, "q:dlq");
    }
}

#[test]
fn text_is_not_sent_to_a_list_of_objects() {
    let server = Server::start();
    server.cmds(
        r#"RPUSH q '{"order":2}'; RPUSH q:dlq '08:00 boom {"order":1}' '[{"order":1},"boom"]'"#,
    );
    assert_skipped(&server, "q:dlq", "", "not shaped like");
}

#[test]
fn a_frameworks_queue_is_its_own_even_when_it_is_drained() {
    let server = Server::start();
    server.send::<()>(
        crate::support::words("SADD _kombu.binding.tasks").arg("email\x06\x16\x06\x16email"),
    );
    server.cmds(
        r#"RPUSH email:dlq '{"task_id":"1","args":[]}'; RPUSH queue:default:dlq '{"n":1}';
        SADD queues default; ZADD dead 1 '{"class":"A","args":[],"jid":"a"}'"#,
    );
    assert_skipped(&server, "email:dlq", "--create", "celery");
    assert_skipped(&server, "queue:default:dlq", "--create", "sidekiq");
}
