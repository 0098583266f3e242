//! A move of live jobs leaves the keys that the framework's own API leaves, and each job runs once.

use serde_json::json;

use super::worker::Worker;
use crate::frameworks::jobs::support::{Framework, ID, Keyspace, staged_numbers};
use crate::support::{Server, assert_has, moves, words, write};

const LIVE: &str = "--state waiting,retrying,scheduled,done";

fn staged(worker: &Worker) -> Server {
    let server = Server::start();
    worker.run(&server, "stage 0");
    // Heartbeats and locks could expire between two readings of the keyspace. A result lasts for 500 s.
    for key in server.keys() {
        if (0..=480).contains(&server.send::<i64>(words("TTL").arg(&key))) {
            server.send::<()>(words("DEL").arg(&key));
        }
    }
    server
}

fn copy_of(server: &Server) -> Server {
    let copy = Server::start();
    server.send::<()>(
        words(&format!(
            "MIGRATE 127.0.0.1 {} '' 0 60000 COPY KEYS",
            copy.port()
        ))
        .arg(server.keys()),
    );
    copy
}

fn keyspace(server: &Server, differences: &str) -> Keyspace {
    Keyspace::read(server)
        .unfolded()
        .without(&format!("{ID} {differences}"))
}

/// How many jobs `stage` leaves that a purge of live ones takes.
fn purgeable(worker: &Worker) -> usize {
    match worker.framework {
        Framework::Sidekiq | Framework::Symfony => 6,
        Framework::Dramatiq => 2,
        _ => 7,
    }
}

each_worker!(promotion_is_the_frameworks_own: bullmq_6, bullmq_5, bull, sidekiq, rq_3, rq_1);
fn promotion_is_the_frameworks_own(worker: &Worker) {
    let theirs = staged(worker);
    let ours = copy_of(&theirs);
    worker.run(&theirs, "promote");
    moves(&ours, "redrive orders --state retrying,scheduled", 4, 0);
    keyspace(&ours, "enqueued_at").assert_is(
        &keyspace(&theirs, "enqueued_at"),
        "beside the own promotion",
    );
    assert_eq!(worker.run(&ours, "work"), [1; 6]);
}

each_worker!(a_delayed_message_is_run_now: symfony, symfony_json);
fn a_delayed_message_is_run_now(worker: &Worker) {
    let server = staged(worker);
    moves(&server, "redrive messages --state retrying,scheduled", 4, 0);
    assert_eq!(worker.run(&server, "work 0"), [1; 6]);
}

each_worker!(removal_is_the_frameworks_own: bullmq_6, bullmq_5, bull, sidekiq, rq_3, rq_1);
fn removal_is_the_frameworks_own(worker: &Worker) {
    let theirs = staged(worker);
    let ours = copy_of(&theirs);
    worker.run(&theirs, "remove");
    moves(
        &ours,
        &format!("purge orders {LIVE} --all"),
        purgeable(worker),
        0,
    );
    // RQ 1 forgets the results of a job that it deletes.
    let mut expected = keyspace(&theirs, "");
    for key in theirs
        .keys()
        .iter()
        .filter(|key| key.starts_with("rq:results:") && !ours.keys().contains(key))
    {
        expected.remove_key(key);
    }
    keyspace(&ours, "").assert_is(&expected, "beside the own removal");
}

each_worker!(a_restore_undoes_a_purge_once: bullmq_6, bullmq_5, bull, sidekiq, rq_3, rq_1, dramatiq, symfony);
fn a_restore_undoes_a_purge_once(worker: &Worker) {
    let (server, queue) = (staged(worker), worker.queue());
    let seen = || {
        let entries = crate::support::listed(&server, &format!("{queue} --state all"));
        Vec::from_iter(
            entries
                .iter()
                .map(|job| json!([job["payload"], job["state"], job["due_at"], job["error"]])),
        )
    };
    let (before, in_memory) = (
        seen(),
        if worker.framework == Framework::Dramatiq {
            4
        } else {
            0
        },
    );
    moves(
        &server,
        &format!("purge {queue} {LIVE} --all --archive a.jsonl"),
        purgeable(worker),
        in_memory,
    );
    assert_eq!(seen().len(), before.len() - purgeable(worker));
    moves(&server, "restore a.jsonl", purgeable(worker), 0);
    assert_eq!(seen(), before);

    if worker.framework == Framework::Dramatiq {
        server.cmd("DEL dramatiq:orders.DQ dramatiq:orders.DQ.msgs");
    } else {
        moves(
            &server,
            &format!("redrive {queue} --state retrying,scheduled"),
            4,
            0,
        );
    }
    assert_eq!(worker.run(&server, "work 0"), vec![1; 6 - in_memory]);
    moves(&server, "restore a.jsonl", 0, 0).says("earlier restore");
}

each_worker!(a_backlog_is_carried_to_an_empty_server: bullmq_6, bullmq_5, bull, sidekiq, rq_3, dramatiq);
fn a_backlog_is_carried_to_an_empty_server(worker: &Worker) {
    let (old, new) = (Server::start(), Server::start());
    worker.run(&old, "send 5");
    old.redlq("export orders --state waiting --archive a.jsonl")
        .run()
        .exits(0);
    moves(&old, &format!("restore a.jsonl --url {}", new.url()), 5, 0);
    worker.run(&new, "send 3 --first 100");
    assert_eq!(worker.run(&new, "work"), [1; 8]);

    // On their own server they were only copied, and have run since.
    assert_eq!(worker.run(&old, "work"), [1; 5]);
    moves(&old, "restore a.jsonl", 0, 5).says("may-have-run");
}

each_worker!(pausing_is_the_frameworks_own: bullmq_6, bullmq_5, bull);
fn pausing_is_the_frameworks_own(worker: &Worker) {
    let theirs = staged(worker);
    let ours = copy_of(&theirs);
    for command in ["pause", "resume"] {
        worker.run(&theirs, command);
        moves(&ours, &format!("{command} orders"), 1, 0);
        moves(&ours, &format!("{command} orders"), 0, 0);
        keyspace(&ours, "").assert_is(&keyspace(&theirs, ""), command);
    }
}

each_worker!(jobs_go_back_into_a_queue_that_was_paused_since: bullmq_5, bull);
fn jobs_go_back_into_a_queue_that_was_paused_since(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "send 4");
    moves(
        &server,
        "purge orders --state waiting --id 1 --id 2 --archive a.jsonl",
        2,
        0,
    );
    worker.run(&server, "pause");
    moves(&server, "restore a.jsonl", 2, 0);
    worker.run(&server, "resume");
    assert_eq!(worker.run(&server, "work"), [1; 4]);
}

each_worker!(a_backlog_moves_to_a_renamed_queue: sidekiq, sidekiq_active_job);
fn a_backlog_moves_to_a_renamed_queue(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "work 0");
    server.cmd("SADD queues orders");
    let old = r#"{"class":"ChargeJob","args":[{"n":1}],"jid":"a","queue":"old"}"#;
    if worker.budget == 3 {
        server.cmds(&format!("SADD queues old; LPUSH queue:old '{old}'"));
    } else {
        worker.run(&server, "send 1");
        moves(
            &server,
            "redrive orders --state waiting --to old --create",
            1,
            0,
        );
        assert!(!crate::support::text(&server.list("queue:old")[0]).contains("orders"));
    }
    moves(&server, "redrive old --state waiting --to orders", 1, 0);
    assert_eq!(worker.run(&server, "work"), [1]);
}

each_worker!(jobs_that_a_worker_or_a_flow_holds_stay: bullmq_6, rq_3);
fn jobs_that_a_worker_or_a_flow_holds_stay(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "stage 0 --hang");
    moves(&server, "purge orders --state all --all", 8, 2)
        .says("a worker holds it")
        .says("waits for other jobs");
    assert_eq!(staged_numbers(&server, "orders --state all"), [1, 4]);
}

each_worker!(a_canary_ends_once_its_jobs_have_succeeded: bullmq_6, bull, rq_3);
fn a_canary_ends_once_its_jobs_have_succeeded(worker: &Worker) {
    let server = staged(worker);
    let working = worker.start(&server, "");
    let line = "redrive orders --state retrying,scheduled --canary 2 --watch 1h --yes";
    server
        .redlq(line)
        .run()
        .exits(0)
        .prints("2 jobs succeeded")
        .prints("Moved 4");
    assert_eq!(working.stop(), [1; 6]);
}

#[test]
fn a_promoted_job_that_fails_again_stops_the_canary() {
    let worker = Worker::named("bullmq_6");
    let server = staged(&worker);
    let _working = worker.start(&server, "--failing");
    let output = write(
        &server,
        "redrive orders --state retrying --canary 1 --watch 1h",
    );
    assert_has(
        &output.exits(2).says("failed again").json(),
        json!({"moved": 1}),
    );
}

#[test]
fn a_due_job_is_left_to_rqs_scheduler_while_that_runs() {
    let server = staged(&Worker::named("rq_3"));
    let first: Vec<String> = server.query("ZRANGE rq:scheduled:orders 0 0");
    server.cmds(&format!(
        "ZADD rq:scheduled:orders 1 {}; SET rq:scheduler-lock:orders 1",
        first[0]
    ));
    moves(&server, "redrive orders --state retrying,scheduled", 3, 0);
    server.cmd("DEL rq:scheduler-lock:orders");
    moves(&server, "redrive orders --state retrying,scheduled", 1, 0);
}
