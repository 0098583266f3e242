//! Laravel's real worker, without Horizon.

use serde_json::json;

use super::worker::Worker;
use crate::frameworks::jobs::support::{Keyspace, assert_all_are_seen, each_loaded};
use crate::support::{Server, audit, moves, text, words, write};

const QUEUE: &str = "shop_database_queues:orders";

#[track_caller]
fn assert_waiting(server: &Server, key: &str, count: usize) {
    assert_eq!(
        [key, &format!("{key}:notify")].map(|list| server.list(list).len()),
        [count; 2]
    );
}

#[test]
fn every_job_is_seen_but_for_the_dead() {
    let server = Server::start();
    let own = Worker::named("laravel").report(&server, "stage 0 --hang");
    assert_all_are_seen(&server, "orders", &own["counts"], false);
    for line in ["triage orders", "triage", "redrive orders --yes"] {
        server.redlq(line).run().says("SQL");
    }
}

#[test]
fn promotion_is_laravels_own() {
    let (theirs, ours, worker) = (Server::start(), Server::start(), Worker::named("laravel"));
    worker.run(&theirs, "stage 0");
    theirs.send::<()>(
        words(&format!(
            "MIGRATE 127.0.0.1 {} '' 0 60000 COPY KEYS",
            ours.port()
        ))
        .arg(theirs.keys()),
    );
    worker.run(&theirs, "promote");
    moves(&ours, "redrive orders --state retrying,scheduled", 4, 0);
    Keyspace::read(&theirs).assert_unchanged(&ours, "beside the own promotion");
    assert_eq!(worker.run(&ours, "work"), [1; 6]);
}

#[test]
fn a_purge_and_a_restore_keep_notify_in_step_and_run_each_job_once() {
    let (server, worker) = (Server::start(), Worker::named("laravel"));
    worker.run(&server, "stage 0");
    moves(
        &server,
        "purge orders --state all --where '.payload.n != 7000000' --archive a.jsonl",
        5,
        0,
    );
    assert_waiting(&server, QUEUE, 1);
    moves(&server, "restore a.jsonl", 5, 0);
    assert_waiting(&server, QUEUE, 2);
    worker.run(&server, "promote");
    assert_eq!(worker.run(&server, "work"), [1; 6]);
}

#[test]
fn a_backlog_moves_to_a_renamed_queue_with_a_hash_tag() {
    let (server, worker) = (Server::start(), Worker::named("laravel"));
    worker.run(&server, "send 3");
    write(&server, "redrive orders --state waiting --to {new}")
        .exits(3)
        .says("--create");
    moves(
        &server,
        "redrive orders --state waiting --to {new} --create --max 2",
        2,
        0,
    );
    assert_waiting(&server, "shop_database_queues:{new}", 2);
    moves(&server, "redrive {new} --state waiting --to orders", 2, 0);
    assert_waiting(&server, QUEUE, 3);
    assert_eq!(worker.run(&server, "work"), [1; 3]);
}

#[test]
fn a_job_from_a_home_made_dlq_gets_its_full_budget() {
    let (server, worker) = (Server::start(), Worker::named("laravel"));
    worker.run(&server, "send 2");
    let job = text(&server.query::<Vec<u8>>(&format!("LPOP {QUEUE}")))
        .replace(r#""attempts":0"#, r#""attempts":3"#);
    server.cmd(&format!("LPOP {QUEUE}:notify"));
    let records = [
        json!({"payload": job, "error": "slow"}),
        json!({"order": 7, "error": "slow"}),
    ];
    server.rpush_all(
        &format!("{QUEUE}:dlq"),
        records.map(|record| record.to_string()),
    );
    moves(&server, &format!("redrive {QUEUE}:dlq"), 1, 1).says("Laravel");
    assert_waiting(&server, QUEUE, 2);
    assert_eq!(worker.run(&server, "work --failing"), [3; 2]);
}

#[test]
fn a_job_that_horizon_had_as_failed_gets_its_full_budget() {
    let (server, worker) = (Server::start(), Worker::named("laravel"));
    each_loaded(&server, "horizon", |row| {
        if row["case"] != "horizon/exhausted-queue-drained" {
            return;
        }
        worker.run(&server, "send 1");
        let job = text(&server.list(QUEUE)[0]).replace(r#""attempts":0"#, r#""attempts":3"#);
        let id: Vec<String> = server.query("ZRANGE shop_horizon:failed_jobs 0 0");
        server.send::<()>(words(&format!("HSET shop_horizon:{} payload", id[0])).arg(job));
        server.cmd(&format!("DEL {QUEUE} {QUEUE}:notify"));
        moves(&server, &format!("redrive orders --to {QUEUE}"), 1, 0);
        assert_eq!(worker.run(&server, "work --failing"), [3]);
    });
}

#[test]
fn a_queue_that_nobody_takes_from_has_no_worker_until_one_comes() {
    let (server, worker) = (Server::start(), Worker::named("laravel"));
    worker.run(&server, "send 2");
    audit(&server, "--match *").raises(&["no-worker"]);
    worker.run(&server, "stage 0 --hang");
    audit(&server, "--match *").raises(&[]);
}
