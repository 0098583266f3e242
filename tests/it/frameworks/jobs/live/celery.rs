//! Celery's real worker, with its results beside the broker or in another database.

use serde_json::json;

use super::worker::Worker;
use crate::frameworks::jobs::support::assert_all_are_seen;
use crate::support::{Rig, Server, items, listed, moves, text, words, write};

/// The peer's option for results in database 1, under a prefix and with a separator of its own.
fn apart(server: &Server) -> String {
    let options = json!({"global_keyprefix": "shop:", "sep": ":"});
    let conf = json!({
        "result_backend": format!("{}/1", server.url()), "broker_transport_options": options,
        "result_backend_transport_options": {"global_keyprefix": "shop:"},
    });
    format!("--job '{}'", json!({"conf": conf}))
}

#[test]
fn every_job_is_seen() {
    let server = Server::start();
    let own = Worker::named("celery").report(&server, "stage 0 --hang");
    // A task that waits for its retry is only a message, which holds no error.
    assert_all_are_seen(&server, "orders", &own["counts"], false);
}

#[test]
fn a_failing_task_gets_its_full_budget_and_a_mended_one_runs_once() {
    let (server, worker) = (Server::start(), Worker::named("celery"));
    let job = apart(&server);
    assert_eq!(worker.run(&server, &format!("fail 4 {job}")), [3; 4]);
    let line = "redrive orders --results-db 1 --standalone";
    moves(&server, "redrive orders --results-db 1", 0, 4).says("--standalone");
    moves(&server, line, 4, 0);
    assert_eq!(
        worker.run(&server, &format!("work --failing {job}")),
        [3; 4]
    );
    moves(&server, line, 4, 0);
    moves(&server, line, 0, 0);
    assert_eq!(worker.run(&server, &format!("work {job}")), [1; 4]);
    assert_eq!(
        listed(&server, "orders --results-db 1 --state done").len(),
        4
    );
}

#[test]
fn each_task_runs_once_through_kills_and_lost_replies() {
    const TASKS: usize = 1_500;
    let (rig, worker) = (Rig::single(), Worker::named("celery"));
    let server = &rig.site;
    worker.run(server, "fail 1");
    let key = server
        .keys()
        .into_iter()
        .find(|key| key.starts_with("celery-task-meta-"))
        .unwrap();
    let mut record: serde_json::Value =
        serde_json::from_str(&server.query::<String>(&format!("GET {key}"))).unwrap();
    server.cmds(&format!("DEL {key}; SELECT 1"));
    server.pipeline((0..TASKS).map(|n| {
        (record["task_id"], record["args"]) = (json!(format!("t{n}")), json!([n]));
        words(&format!("SET celery-task-meta-t{n}"))
            .arg(record.to_string())
            .clone()
    }));
    server.cmd("SELECT 0");

    let line = "redrive orders --results-db 1 --standalone --yes";
    for round in 0..6 {
        let mut run = rig.start(line);
        run.advance();
        if round % 3 > 0 {
            run.execute();
        }
        if round % 3 == 2 {
            run.cut();
        }
        run.kill();
    }
    assert!((1..TASKS).contains(&server.depth("orders")));
    rig.run(line).exits(0);
    assert_eq!(worker.run(server, "work"), [1; TASKS]);
}

#[test]
fn a_canary_goes_by_the_new_results() {
    let (server, worker) = (Server::start(), Worker::named("celery"));
    worker.run(&server, "fail 4");
    let line = "redrive orders --standalone --canary 1 --watch 1h";
    let failing = worker.start(&server, "--failing");
    write(&server, line).exits(2).says("came back");
    assert_eq!(failing.stop(), [3]);
    let mended = worker.start(&server, "");
    moves(&server, line, 4, 0);
    assert_eq!(mended.stop(), [1; 4]);
}

#[test]
fn a_purge_and_a_restore_run_each_task_once() {
    let (server, worker) = (Server::start(), Worker::named("celery"));
    worker.run(&server, "send 3");
    worker.run(
        &server,
        r#"send 2 --first 3 --job '{"send":{"priority":6}}'"#,
    );
    moves(
        &server,
        "purge orders --state waiting --all --archive a.jsonl",
        5,
        0,
    );
    assert_eq!(worker.run(&server, "work"), [0; 0]);
    moves(&server, "restore a.jsonl", 5, 0);
    assert_eq!(worker.run(&server, "work"), [1; 5]);
    moves(&server, "restore a.jsonl", 0, 0);
}

#[test]
fn a_home_made_record_is_sent_as_a_proper_message() {
    let (server, worker) = (Server::start(), Worker::named("celery"));
    worker.run(&server, "send 1");
    let envelope = text(&server.list("orders")[0]);
    let task =
        serde_json::from_str::<serde_json::Value>(&envelope).unwrap()["headers"]["task"].clone();
    let record =
        |args| json!({"task_name": task, "args": args, "kwargs": {}, "error": "slow"}).to_string();
    server.cmd("DEL orders");
    server.rpush_all(
        "orders:dead_letter",
        [envelope, record(json!([1])), record(json!("(2,)"))],
    );
    server.send::<()>(words("ZADD orders:dlq 1").arg(record(json!([3]))));
    server.send::<()>(
        words("XADD orders.dlq * error slow args [4] kwargs {} task_name").arg(task.as_str()),
    );

    let report = moves(&server, "redrive orders:dead_letter", 2, 1)
        .says("repr")
        .json();
    assert!(report["archive"].is_string() && items(&report["skips"]).len() == 1);
    moves(&server, "redrive orders:dlq", 1, 0);
    moves(&server, "redrive orders.dlq", 1, 0);
    assert_eq!(
        worker.start(&server, "").runs(),
        json!({"0": 1, "1": 1, "3": 1, "4": 1})
    );
}
