//! With no flags, a real worker gets nothing that it would drop, and loses nothing to a restore.

use super::worker::{JOBS, Worker};
use crate::support::{Server, assert_skipped, moves, write};

each_worker!(new_jobs_do_not_overwrite_those_restored_on_a_fresh_server: bullmq_6, bullmq_5, bull);
fn new_jobs_do_not_overwrite_those_restored_on_a_fresh_server(worker: &Worker) {
    let server = Server::start();
    let queue = worker.fail(&server, "");
    let export = format!("export {} --archive a.jsonl", queue.dlq());
    server.redlq(&export).run().exits(0);
    server.cmd("FLUSHALL");
    moves(&server, "restore a.jsonl", JOBS, 0);
    worker.run(&server, "send 3 --first 100");
    queue.moves("", JOBS, 0);
    assert_eq!(worker.run(&server, "work"), [1; JOBS + 3]);
}

each_worker!(waiting_jobs_are_not_moved_as_bare_ids: bullmq_6, bull);
fn waiting_jobs_are_not_moved_as_bare_ids(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "send 4");
    let line = "redrive bull:orders:wait --to bull:other:wait --create";
    write(&server, line).exits(3).says("--state waiting");
    assert_eq!(worker.run(&server, "work"), [1; 4]);
}

#[test]
fn celerys_queue_gets_no_record_that_its_worker_would_drop() {
    let server = Server::start();
    Worker::named("celery").run(&server, "send 1");
    let record = r#"{"task_id":"t1","task_name":"charge","args":[1]}"#;
    server.rpush_all("orders:dead_letter", [record]);
    for _ in ["live", "drained"] {
        assert_skipped(&server, "orders:dead_letter", "", "kwargs");
        let named = write(&server, "redrive orders:dead_letter --to orders --create");
        assert_eq!(named.says("kwargs").json()["moved"], 0);
        server.cmd("DEL orders");
    }
}

#[test]
fn symfony_messages_of_another_serializer_are_refused_or_else_kept() {
    let server = Server::start();
    let queue = Worker::named("symfony").fail(&server, "");
    let json_worker = Worker::named("symfony_json");
    json_worker.run(&server, "send 1");
    queue.moves("", 0, JOBS).says("serializer");
    assert_eq!(json_worker.run(&server, "work"), [1]);

    let plan = server.redlq(&queue.line("--dry-run")).run();
    plan.exits(0).says("can read them");
    assert!(queue.moves("", JOBS, 0).json()["archive"].is_string());
}
