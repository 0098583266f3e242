//! What an earlier release stored, in `tests/samples/`, still opens whole.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{
    Container, DLQ, Fields, QUEUE, Server, assert_has, assert_same, fields, listed, moves,
    one_node_cluster, words, write,
};

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/samples/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// Puts the sample's keys on the server, and returns their names.
fn load(server: &Server, name: &str) -> Vec<String> {
    let bytes = |value: &Value| match value.as_str() {
        Some(text) => text.as_bytes().to_vec(),
        None => BASE64_STANDARD
            .decode(value["b64"].as_str().unwrap())
            .unwrap(),
    };
    let load_key = |stored: &Value| {
        let key = stored["key"].as_str().unwrap();
        let add = json!({"stream": "XADD", "list": "RPUSH", "hash": "HSET", "zset": "ZADD", "string": "SET"});
        let add = add[stored["type"].as_str().unwrap()].as_str().unwrap();
        for group in stored["groups"].as_array().into_iter().flatten() {
            server.create_group(key, group.as_str().unwrap());
        }
        for item in stored["items"].as_array().unwrap() {
            let arguments: Vec<_> = item.as_array().unwrap().iter().map(bytes).collect();
            server.send::<()>(words(add).arg(key).arg(arguments));
        }
        key.to_owned()
    };
    serde_json::from_str::<Vec<Value>>(&sample(name))
        .unwrap()
        .iter()
        .map(load_key)
        .collect()
}

/// A server with the sample file in its working folder.
fn beside(name: &str) -> Server {
    let server = Server::start();
    std::fs::write(server.folder().join(name), sample(name)).unwrap();
    server
}

#[test]
fn the_archive_restores_whole_and_goes_on_from_its_recorded_progress() {
    for (progress, moved) in [(None, 6), (Some("restore-progress.json"), 3)] {
        let server = beside("archive.jsonl");
        progress
            .into_iter()
            .for_each(|name| drop(load(&server, name)));
        moves(&server, "restore archive.jsonl", moved, 0);

        let binary = fields(&[(&b"a"[..], &b"1"[..]), (b"\xff\x00", b"\x80"), (b"a", b"")]);
        assert_same(
            &server.stream_fields(DLQ),
            &[fields(&[("sku", "A-1"), ("dlq_error", "timeout")]), binary],
        );
        assert_eq!(
            server.list("mail.dlq"),
            [&br#"{"to":"ann","p":1.10}"#[..], b"\x00\xff", b""]
        );
        assert_eq!(
            server.send::<Vec<String>>(words("LRANGE").arg(b"\xff.dlq").arg(0).arg(-1)),
            ["odd key"]
        );
        // The old note of progress is not needed, and is left as it was.
        assert_eq!(server.keys().len(), 3 + usize::from(progress.is_some()));
    }
}

fn original(sku: &str) -> Fields {
    fields(&[(&b"sku"[..], sku.as_bytes()), (b"\xff", b"\x00")])
}

#[test]
fn dead_letter_records_are_explained_and_go_back_as_they_came() {
    let server = Server::start();
    load(&server, "records.json");
    for (dlq, reason, id, attempts, at) in [
        (
            DLQ,
            "max_deliveries",
            "1798180153680-0",
            3,
            "2026-12-25T07:29:13.702Z",
        ),
        (
            "orders:expired",
            "expired",
            "1700000000000-0",
            0,
            "2026-12-25T07:29:13.797Z",
        ),
    ] {
        let expected = json!({
            "format": "redlq", "source": QUEUE, "handler": "billing", "reason": reason, "message_id": id,
            "attempts": attempts, "failed_at": at, "problem": null,
        });
        assert_has(&listed(&server, dlq)[0], expected);
        moves(&server, &format!("redrive {dlq}"), 1, 0);
    }
    assert_same(&server.stream_fields(QUEUE), &["A-1", "A-3"].map(original));
}

#[test]
fn a_redelivery_keeps_its_first_id_and_its_count_of_attempts() {
    let server = Server::start();
    load(&server, "records.json");
    let retry = "orders:billing:retry";
    let id = &server.read_group(retry, "billing", "worker", 1)[0].id;
    server.cmd(&format!(
        "XCLAIM {retry} billing worker 0 {id} IDLE 3600000 JUSTID"
    ));
    // The sample's entries grow old, and must not expire instead.
    let policy = sample("redlq.toml").replace("ttl = ", "# ttl = ");
    server
        .redlq("enforce --yes")
        .file("redlq.toml", policy)
        .run()
        .exits(0);

    let expected =
        json!({"message_id": "1798180153680-1", "attempts": 3, "reason": "max_deliveries"});
    assert_has(&listed(&server, DLQ)[1], expected);
}

#[test]
fn an_open_reservation_is_finished_with_each_message_sent_once() {
    let server = one_node_cluster("");
    for (name, container) in [
        ("reservation-unpublished.json", Container::List),
        ("reservation-published.json", Container::Stream),
    ] {
        server.cmd("FLUSHALL");
        let keys = load(&server, name);
        assert_has(
            &write(&server, "redrive orders:dlq").exits(0).json(),
            json!({"resumed": 2, "remaining": 0}),
        );
        container.add(&server, DLQ, [json!({"sku": "A-3"})]);
        moves(&server, "redrive orders:dlq", 1, 0);
        container.assert_holds(
            &server,
            QUEUE,
            ["A-1", "A-2", "A-3"].map(|sku| json!({"sku": sku})),
        );

        let key = |role| keys.iter().find(|key| key.contains(role)).unwrap();
        assert!(!server.keys().contains(key("reservation")));
        assert_eq!(
            server.query::<u64>(&format!("HGET {} last", key("sequence"))),
            2
        );
        assert!(
            server
                .query::<String>(&format!("HGET {} from:{DLQ}", key("fence")))
                .starts_with("2 ")
        );
    }
}

#[test]
fn the_ledger_still_knows_its_messages() {
    let server = Container::Stream.stage([
        json!({"payload": {"n": 1}, "group": "billing", "stream": QUEUE}),
        json!({"sku": "A-2"}),
        json!({"event": "created", "order": 3}),
    ]);
    let ledger = &load(&server, "ledger.json")[0];
    // A score holds the time of the last redrive, which is moved to a minute ago.
    let (now, _): (i64, i64) = server.query("TIME");
    let since = ((now - 60) * 1000 - 1_798_183_753_649) * 1000;
    for member in server.query::<Vec<String>>(&format!("ZRANGE {ledger} 0 -1")) {
        server.cmd(&format!("ZINCRBY {ledger} {since} {member}"));
    }
    moves(&server, "redrive orders:dlq --max-redrives 1", 0, 3);
    moves(&server, "redrive orders:dlq --max-redrives 2", 3, 0);
}

#[test]
fn every_setting_of_the_policy_file_is_in_force() {
    let server = beside("redlq.toml");
    load(&server, "records.json");
    let status = server.redlq("status --json").run().exits(0).json();
    let queue = |key| {
        status["queues"]
            .as_array()
            .unwrap()
            .iter()
            .find(|queue| queue["key"] == key)
            .unwrap()
    };
    let values = |settings: &Value| -> Value {
        let settings = settings.as_object().unwrap().iter();
        settings
            .map(|(name, setting)| (name.clone(), setting["value"].clone()))
            .collect()
    };
    let billing = json!({
        "plan": "standard", "max_delivery_attempts": 3, "ack_timeout": "2m", "redeliver": true,
        "redelivery_delay": "5s", "redelivery_delay_multiplier": 1.5, "max_redelivery_delay": "10m",
        "retry_to": "orders:billing:retry", "dead_letter": DLQ, "ttl": "1d", "expiry": "orders:expired",
        "stale_after": "3m", "dead_consumer_after": "15m", "poison_threshold": 12,
        "lag_warn": 500, "lag_critical": 5000, "pel_warn": 200, "pel_critical": 2000,
    });
    assert_has(&values(&queue(QUEUE)["groups"][0]["settings"]), billing);
    assert_has(
        &values(&queue(QUEUE)["settings"]),
        json!({"max_delivery_attempts": 5}),
    );
    let dlq = values(&queue(DLQ)["settings"]);
    assert!(dlq["archive"].as_str().unwrap().ends_with("archives"));
    let retention = json!({
        "ttl": "14d", "max_len": 100_000, "drop_unread": true, "fields": "error=last_error",
        "dlq_warn": 10, "dlq_critical": 100,
    });
    assert_has(&dlq, retention);
}

#[test]
fn the_archive_of_jobs_and_of_a_list_read_from_the_right_restores_whole() {
    let server = beside("archive-v2.jsonl");
    moves(&server, "restore archive-v2.jsonl", 4, 0);
    assert_eq!(
        server.query::<String>("HGET bull:emails:1 data"),
        r#"{"user_id":501}"#
    );
    assert_eq!(
        server.query::<Vec<String>>("LRANGE bull:emails:1:logs 0 -1"),
        ["first", "second"]
    );
    assert_eq!(
        server.query::<f64>("ZSCORE bull:emails:failed 1"),
        1_797_761_730_000.0
    );
    assert_has(
        &listed(&server, "dead")[0],
        json!({"format": "sidekiq", "error": "boom"}),
    );
    assert!(server.list(DLQ)[0].starts_with(br#"{"n":2"#));
}

#[test]
fn the_journal_is_read_from_a_file_and_from_a_stream() {
    let (server, journal) = (Server::start(), sample("journal.jsonl"));
    server.xadd_all(
        "redlq:journal",
        journal.lines().map(|line| fields(&[("run", line)])),
    );
    for command in [
        server
            .redlq("history --json")
            .env("REDLQ_JOURNAL", "journal.jsonl"),
        server.redlq("history --json --config policy.toml"),
    ] {
        let command = command
            .file("journal.jsonl", &journal)
            .file("policy.toml", sample("redlq-0.2.toml"));
        let runs = json!([
            {"command": "purge", "finished_at": null},
            {"user": "oncall", "moved": 120, "targets": [{"key": "orders"}], "causes": [{"count": 120}], "exit_code": 1},
        ]);
        assert_has(
            &command.run().exits(0).json(),
            json!({"runs": runs, "warnings": []}),
        );
    }
}

#[test]
fn the_profiles_file_is_accepted_whole() {
    let server = Server::start();
    std::fs::create_dir(server.folder().join("redlq")).unwrap();
    std::os::unix::fs::symlink(server.socket(), server.folder().join("redlq/redis.sock")).unwrap();
    let command = server
        .redlq("status --profile local")
        .env("XDG_CONFIG_HOME", server.folder());
    command
        .file("redlq/profiles.toml", sample("profiles.toml"))
        .run()
        .exits(0)
        .prints("(profile local)");
}

#[test]
fn an_archive_that_knows_the_last_id_restores_an_entry_beside_its_twin() {
    let server = beside("archive-last-id.jsonl");
    server.cmd("XADD orders:dlq 2-0 sku A-1 error timeout");
    moves(&server, "restore archive-last-id.jsonl", 1, 0);
    assert_eq!(server.depth(DLQ), 2);
}

#[test]
fn a_journal_gives_back_what_undoes_a_run_and_the_exception_of_a_cause() {
    let server = beside("journal-undo.jsonl");
    let history = server.redlq("history --json");
    let runs = json!([
        {"causes": [{"exception": "LoginError"}]},
        {"undo": ["XGROUP CREATE orders audit 0-0"]},
    ]);
    let output = history.env("REDLQ_JOURNAL", "journal-undo.jsonl").run();
    assert_has(&output.exits(0).json(), json!({"runs": runs}));
}

#[test]
fn an_archive_of_live_jobs_and_results_restores_whole() {
    let server = beside("archive-v3.jsonl");
    moves(&server, "restore archive-v3.jsonl", 5, 0);
    let jobs = json!([
        {"state": "waiting", "payload": [1]},
        {"state": "waiting", "payload": [2]},
        {"state": "retrying", "due_at": "2100-01-01T00:00:00.500Z"},
    ]);
    assert_has(&listed(&server, "mail --state all").into(), jobs);
    assert_has(
        &listed(&server, "orders --state waiting")[0],
        json!({"id": "7", "payload": {"n": 7}}),
    );

    server.cmd("MOVE celery-task-meta-t1 1");
    std::fs::create_dir(server.folder().join("redlq")).unwrap();
    std::os::unix::fs::symlink(server.socket(), server.folder().join("redlq/redis.sock")).unwrap();
    let command = server
        .redlq("triage celery-task-meta-* --profile local")
        .env("XDG_CONFIG_HOME", server.folder());
    command
        .file("redlq/profiles.toml", sample("profiles-0.3.toml"))
        .run()
        .exits(0)
        .prints("Timeout: slow");
}

#[test]
fn a_receipt_and_the_marks_of_a_restore_still_say_which_jobs_are_missing() {
    let server = beside("archive-v3-killed.jsonl");
    let line = "restore archive-v3-killed.jsonl --dry-run";
    moves(&server, line, 0, 2);
    load(&server, "restored.json");
    moves(&server, line, 0, 1).says("earlier restore");
    load(&server, "receipt.json");
    moves(&server, line, 1, 0);
}

#[test]
fn a_journal_gives_back_the_type_of_jobs_that_had_not_failed() {
    let server = beside("journal-type.jsonl");
    server
        .redlq("history")
        .env("REDLQ_JOURNAL", "journal-type.jsonl")
        .run()
        .exits(0)
        .prints("2 × Junk");
}
