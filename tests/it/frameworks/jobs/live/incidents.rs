//! Jobs die under a real worker, and come back to a broken handler and then to a mended one.

use serde_json::json;

use super::worker::{JOBS, Worker};
use crate::frameworks::jobs::support::{Framework, Keyspace, Queue};
use crate::support::{Server, assert_has, listed, moves, string, summary};

/// Works through one incident, and calls `meanwhile` each time that all the jobs are dead.
fn incident(worker: &Worker, meanwhile: impl Fn(&Queue<'_>, usize)) {
    let server = Server::start();
    let queue = worker.fail(&server, "");
    // RQ does not record a job's first budget.
    let retries = if worker.framework == Framework::Rq {
        "--retries 2"
    } else {
        ""
    };

    meanwhile(&queue, 0);
    queue.moves(retries, JOBS, 0);
    assert_eq!(worker.run(&server, "work --failing"), [worker.budget; JOBS]);
    assert_eq!(queue.dead(), JOBS);

    meanwhile(&queue, 1);
    let broken = worker.start(&server, "--failing");
    let report = queue
        .redrive(&format!("{retries} --canary 2 --watch 1h"))
        .exits(2);
    assert_has(&report.json(), json!({"moved": 2}));
    assert_eq!(broken.stop(), [worker.budget; 2]);
    assert_eq!(queue.dead(), JOBS);

    meanwhile(&queue, 2);
    let mended = worker.start(&server, "");
    let report = queue.moves(&format!("{retries} --canary 2 --watch 6s"), JOBS, 0);
    assert_has(&report.json(), json!({"remaining": 0}));
    assert_eq!(mended.stop(), [1; JOBS]);
    assert_eq!(queue.dead(), 0);
}

each_worker!(a_job_gets_its_full_budget_and_then_runs_once);
fn a_job_gets_its_full_budget_and_then_runs_once(worker: &Worker) {
    incident(worker, |queue, _| {
        let report = summary(queue.server, &queue.dlq());
        assert_has(&report, json!({"total": JOBS, "causes": [{"count": JOBS}]}));
        let attempts = (worker.framework != Framework::Rq).then_some(worker.budget);
        for entry in listed(queue.server, &queue.dlq()) {
            assert_has(
                &entry,
                json!({"format": worker.framework.name(), "attempts": attempts}),
            );
            assert!(
                string(&entry["error"]).starts_with("gateway timeout"),
                "{entry}"
            );
        }
    });
}

each_worker!(the_same_holds_after_a_purge_and_a_restore);
fn the_same_holds_after_a_purge_and_a_restore(worker: &Worker) {
    incident(worker, |queue, round| {
        let (server, dlq) = (queue.server, queue.dlq());
        // Only in the first round has no worker left keys that are about to expire.
        let before = (round == 0).then(|| Keyspace::read(server).restorable(&dlq));
        moves(
            server,
            &format!("purge {dlq} --all --archive {round}.jsonl"),
            JOBS,
            0,
        );
        assert_eq!(queue.dead(), 0);
        moves(server, &format!("restore {round}.jsonl"), JOBS, 0);
        if let Some(before) = before {
            Keyspace::read(server)
                .restorable(&dlq)
                .assert_is(&before, "restored");
        }
    });
}

each_worker!(a_job_that_waits_for_its_retry_fails_the_canary: sidekiq, sidekiq_active_job);
fn a_job_that_waits_for_its_retry_fails_the_canary(worker: &Worker) {
    let server = Server::start();
    let queue = worker.fail(&server, "");
    let broken = worker.start(&server, "--failing --keep-backoff");
    let report = queue.redrive("--canary 2 --watch 1h").exits(2).json();
    assert_has(&report, json!({"moved": 2, "remaining": JOBS - 2}));
    assert_eq!(broken.stop().len(), 2);
}

each_worker!(the_canary_passes_where_success_deletes_the_job: bullmq_6, bull, rq_3);
fn the_canary_passes_where_success_deletes_the_job(worker: &Worker) {
    let options = match worker.framework {
        Framework::Rq => r#"--job '{"result_ttl": 0}'"#,
        _ => r#"--job '{"removeOnComplete": true}'"#,
    };
    let server = Server::start();
    let queue = worker.fail(&server, options);
    let mended = worker.start(&server, "");
    queue.moves("--canary 2 --watch 6s", JOBS, 0);
    assert_eq!(mended.stop(), [1; JOBS]);
}

each_worker!(jobs_sent_to_a_paused_queue_run_when_it_resumes: bullmq_6, bullmq_5, bull);
fn jobs_sent_to_a_paused_queue_run_when_it_resumes(worker: &Worker) {
    let server = Server::start();
    let queue = worker.fail(&server, "");
    worker.run(&server, "pause");
    queue.moves("", JOBS, 0);
    // Before BullMQ 6, a resume renames the list that holds this new job over `wait`.
    worker.run(&server, "send 1 --first 100");
    worker.run(&server, "resume");
    assert_eq!(worker.run(&server, "work"), [1; JOBS + 1]);
}

each_worker!(without_retries_a_job_gets_one_try_as_the_plan_says: rq_3);
fn without_retries_a_job_gets_one_try_as_the_plan_says(worker: &Worker) {
    let server = Server::start();
    let queue = worker.fail(&server, "--json");
    server
        .redlq(&queue.line("--dry-run"))
        .run()
        .exits(0)
        .says("--retries");
    queue.moves("", JOBS, 0);
    assert_eq!(worker.run(&server, "work --failing --json"), [1; JOBS]);
}
