//! Celery's tasks and results, from captures and written by hand.

use serde_json::{Value, json};

use super::support::{assert_one_skip, each_loaded};
use crate::support::{Cluster, Server, assert_has, listed, moves, text, words, write};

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
