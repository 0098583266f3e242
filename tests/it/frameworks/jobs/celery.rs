//! Celery's tasks and results, from captures and written by hand.

use serde_json::{Value, json};

use super::support::{assert_one_skip, each_loaded};
use crate::support::{Cluster, Server, assert_has, audit, listed, moves, text, words, write};

const BINDING: &str = "orders\x06\x16\x06\x16orders";

fn result(id: &str, changes: Value) -> String {
    let mut record = json!({
        "status": "FAILURE", "task_id": id, "result": {"exc_type": "Timeout", "exc_message": ["slow"]},
        "date_done": "2026-01-01T00:00:00+00:00", "name": "charge", "args": [7], "kwargs": {}, "worker": "w",
        "retries": 2, "queue": "orders",
    });
    record
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    record.to_string()
}

fn with_failure(changes: Value) -> Server {
    let server = Server::start();
    server.send::<()>(words("SADD _kombu.binding.orders").arg(BINDING));
    server.send::<()>(words("SET celery-task-meta-a").arg(result("a", changes)));
    server
}

fn message(server: &Server, list: &str) -> Value {
    serde_json::from_str(&text(&server.list(list)[0])).unwrap()
}

#[test]
fn every_capture_triages_to_what_it_says() {
    let server = Server::start();
    each_loaded(&server, "celery", |row| {
        let entries = listed(&server, "--state all");
        assert_eq!(entries.len(), 1, "{entries:#?}");
        assert_has(&entries[0], row["want"].clone());
        assert_has(&entries[0], json!({"format": "celery", "problem": null}));
        if row["case"] == "failure-result" {
            assert_one_skip(
                &moves(&server, "redrive --match * --standalone", 0, 1).json(),
                "result_extended",
            );
        } else if row["case"] != "unacked" {
            let before = server.dump();
            moves(
                &server,
                &format!(
                    "purge celery --state waiting --all --archive {}",
                    row["case"]
                ),
                1,
                0,
            );
            moves(&server, &format!("restore {}", row["case"]), 1, 0);
            assert!(
                before
                    .iter()
                    .all(|(key, value)| server.dump()[key] == *value)
            );
        }
    });
}

#[test]
fn a_result_that_cannot_go_back_safely_stays_with_its_reason() {
    for (changes, flags, reason) in [
        (json!({}), "", "--standalone"),
        (json!({"group_id": "g"}), "--standalone", "chord"),
        (json!({"worker": null}), "--standalone", "never ran"),
        (json!({"queue": "gone"}), "--standalone", "no celery queue"),
    ] {
        let server = with_failure(changes);
        let before = server.dump();
        assert_one_skip(
            &moves(&server, &format!("redrive --match * {flags}"), 0, 1).json(),
            reason,
        );
        assert!(server.dump() == before, "{reason}");
    }
}

#[test]
fn a_routing_key_leads_to_the_queue_that_is_bound_to_it() {
    let server = with_failure(json!({"queue": "billing.charge"}));
    server
        .send::<()>(words("SADD _kombu.binding.shop").arg("billing.charge\x06\x16\x06\x16billing"));
    moves(&server, "redrive --match * --standalone", 1, 0);
    assert_has(
        &message(&server, "billing")["properties"],
        json!({"delivery_info": {"exchange": "", "routing_key": "billing"}}),
    );
}

#[test]
fn results_in_another_database_are_pointed_to_purged_and_restored() {
    let server = with_failure(json!({}));
    server.cmds("EXPIRE celery-task-meta-a 200000; MOVE celery-task-meta-a 3");
    server
        .redlq("triage orders")
        .run()
        .says("database 3 holds 1 key")
        .says("--results-db 3");
    server
        .redlq("triage orders --results-db 99")
        .run()
        .exits(3)
        .says("--results-db");
    server
        .redlq("triage orders --results-db redis://other/1")
        .run()
        .exits(3)
        .says("another server");

    moves(
        &server,
        "purge orders --all --results-db 3 --archive a.jsonl",
        1,
        0,
    );
    assert_eq!(server.info("db3"), None);
    for restored in [1, 0] {
        assert_eq!(
            write(&server, "restore a.jsonl --results-db 3").json()["moved"],
            restored
        );
    }
    assert_eq!(server.keys(), ["_kombu.binding.orders"]);
    server.cmd("SELECT 3");
    assert_eq!(
        server.query::<String>("GET celery-task-meta-a"),
        result("a", json!({}))
    );
    assert!(server.query::<i64>("TTL celery-task-meta-a") > 190_000);
}

#[test]
fn a_purge_of_a_queue_takes_neither_successes_nor_results_that_name_no_queue() {
    let server = with_failure(json!({"queue": null}));
    server
        .send::<()>(words("SET celery-task-meta-b").arg(result("b", json!({"status": "SUCCESS"}))));
    moves(&server, "purge orders --all", 0, 1).says("celery-task-meta-*");
    write(&server, "purge celery-task-meta-a --all").exits(3);
    moves(&server, "purge celery-task-meta-* --all", 1, 0);
    assert_eq!(
        server.keys(),
        ["_kombu.binding.orders", "celery-task-meta-b"]
    );
}

#[test]
fn a_task_that_was_sent_back_is_not_restored_as_a_failure() {
    let server = with_failure(json!({}));
    moves(
        &server,
        "redrive orders --standalone --archive a.jsonl",
        1,
        0,
    );
    moves(&server, "restore a.jsonl", 0, 1).says("job-exists");
}

#[test]
fn a_backlog_keeps_its_priority_in_a_renamed_queue() {
    let server = with_failure(json!({}));
    moves(&server, "redrive orders --standalone", 1, 0);
    server.send::<()>(words("RENAME orders").arg("orders\x06\x163"));
    write(&server, "redrive orders --state waiting --to billing")
        .exits(3)
        .says("--create");
    moves(
        &server,
        "redrive orders --state waiting --to billing --create",
        1,
        0,
    );
    assert_eq!(
        message(&server, "billing\x06\x163")["properties"]["delivery_info"]["routing_key"],
        "billing"
    );
}

#[test]
fn keys_in_different_slots_are_refused_before_any_write() {
    let cluster = Cluster::start(2);
    let (binding, record) = ("_kombu.binding.orders", "celery-task-meta-a");
    cluster
        .owner(binding)
        .send::<()>(words("SADD").arg(binding).arg(BINDING));
    cluster
        .owner(record)
        .send::<()>(words("SET").arg(record).arg(result("a", json!({}))));
    cluster
        .redlq("redrive orders --standalone --yes")
        .run()
        .exits(3)
        .says("slot");
    assert!(cluster.owner(record).keys().contains(&record.to_owned()));
}

#[test]
fn a_task_whose_queue_is_in_doubt_stays_until_that_is_named() {
    let topic = |server: &Server| {
        server.send::<()>(words("SADD _kombu.binding.all").arg("#\x06\x16^.*$\x06\x16video"))
    };
    let pickled = |server: &Server| {
        server.rpush_all(
            "orders",
            [r#"{"content-type":"application/x-python-serialize"}"#],
        )
    };
    let other_broker = |server: &Server| {
        server.cmds(
            "COPY _kombu.binding.orders _kombu.binding.orders DB 1; MOVE celery-task-meta-a 1",
        )
    };
    for (change, flags, reason) in [
        (&topic as &dyn Fn(&Server), "", "video"),
        (&pickled, "", "json"),
        (&other_broker, "--results-db 1", "another application"),
    ] {
        let server = with_failure(json!({}));
        server.send::<()>(words("SADD _kombu.binding.mail").arg("mail\x06\x16\x06\x16mail"));
        change(&server);
        let line = format!("redrive orders --standalone {flags}");
        assert_one_skip(&moves(&server, &line, 0, 1).json(), reason);
        moves(&server, &format!("{line} --to mail"), 1, 0);
        assert_eq!(server.depth("mail"), 1);
    }
}

#[test]
fn results_without_the_brokers_prefix_go_to_the_key_that_is_named() {
    let server = with_failure(json!({}));
    server.cmd("RENAME _kombu.binding.orders shop:_kombu.binding.orders");
    moves(
        &server,
        "redrive celery-task-meta-* --standalone --to shop:orders",
        1,
        0,
    );
    assert_eq!(
        message(&server, "shop:orders")["properties"]["delivery_info"]["routing_key"],
        "orders"
    );
}

#[test]
fn failed_tasks_are_a_finding_or_are_said_to_be_unjudged() {
    for queue in [json!("orders"), json!(null)] {
        let server = with_failure(json!({"queue": queue}));
        audit(&server, "--match *")
            .exits(1)
            .raises(&["dead-letters"]);
        audit(&server, "--match * --dlq-since 1h").exits(0);
        server.redlq("audit orders").run().says("were not judged");

        server.cmd("MOVE celery-task-meta-a 1");
        let before = server.redlq("triage --json").run().stdout;
        server
            .redlq("triage --baseline b.json")
            .file("b.json", before)
            .run()
            .exits(3)
            .says("--results-db");
    }
}

#[test]
fn a_home_made_sorted_set_is_dated_by_its_scores() {
    let (server, now) = (Server::start(), super::support::now_ms() / 1000);
    for (n, age) in [(1, 100), (2, 90_000)] {
        server.send::<()>(
            words("ZADD mail:dlq")
                .arg(now - age)
                .arg(json!({"n": n, "error": "slow"}).to_string()),
        );
    }
    assert_eq!(listed(&server, "mail:dlq --since 1h").len(), 1);
}
