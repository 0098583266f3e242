//! `audit` beside real workers that are busy, stopped, killed or paused.

use serde_json::json;

use super::worker::Worker;
use crate::frameworks::jobs::support::Framework;
use crate::support::{
    Report, Server, assert_has, audit, items, string, wait_for, wait_until, words,
};

/// Thresholds short enough for a killed worker to count as gone within a test.
const IMPATIENT: &str = "--match '*' --stale-after 1s --dead-consumer-after 1s";

fn until_found(server: &Server, kind: &str) -> Report {
    wait_for(kind, || {
        Some(audit(server, &format!("{IMPATIENT} --only {kind}")))
            .filter(|report| !report.all(kind).is_empty())
    })
}

fn until_clear(server: &Server, kind: &str) {
    wait_until(&format!("no {kind}"), || {
        audit(server, &format!("{IMPATIENT} --only {kind}"))
            .all(kind)
            .is_empty()
    });
}

/// Makes every member of the sorted sets that match an hour older.
fn age(server: &Server, pattern: &str, hour: f64) {
    for key in server.query::<Vec<String>>(&format!("KEYS {pattern}")) {
        for member in server.send::<Vec<Vec<u8>>>(words("ZRANGE").arg(&key).arg(0).arg(-1)) {
            server.send::<()>(words("ZINCRBY").arg(&key).arg(-hour).arg(member));
        }
    }
}

mod campaign {
    use super::*;

    each_worker!(fifty_audits_of_a_busy_service_raise_nothing: bullmq_6, bullmq_5, bull, sidekiq, rq_3, rq_1, dramatiq, symfony, celery);
    /// Beside the jobs that keep it busy, it has some in back-off and some that are hours off. Where
    /// the framework has flows and schedulers, `churn` keeps those going too.
    fn fifty_audits_of_a_busy_service_raise_nothing(worker: &Worker) {
        let server = Server::start();
        worker.run(&server, "stage 0");
        // The staged dead job is rightly a finding.
        let line = "--match '*' --skip dead-letters";
        let keeps_backoff = if worker.framework == Framework::Sidekiq {
            "--keep-backoff"
        } else {
            ""
        };
        let _working = worker.start(&server, &format!("20 --endless {keeps_backoff}"));
        let has_churn = matches!(worker.framework, Framework::BullMq | Framework::Bull)
            || !server.query::<Vec<String>>("KEYS rq:queues").is_empty();
        let churn = has_churn.then(|| worker.spawn(&server, "churn"));
        wait_until("the churn", || {
            churn
                .as_ref()
                .is_none_or(|churn| churn.stderr().contains("READY"))
        });
        let commands = || {
            server
                .info("total_commands_processed")
                .unwrap()
                .parse::<u64>()
                .unwrap()
        };
        let before = commands();
        wait_until("the worker to be busy", || commands() > before + 500);
        for _ in 0..50 {
            let report = audit(&server, line).exits(0);
            assert!(
                report
                    .findings()
                    .all(|finding| finding["kind"] == "kept-jobs"),
                "{report}"
            );
            assert!(items(&report.json["warnings"]).is_empty(), "{report}");
            assert!(items(&report.json["unchecked"]).is_empty(), "{report}");
        }
        assert!(churn.is_none_or(|mut churn| churn.is_running()));
    }
}

each_worker!(a_backlog_has_no_worker_until_one_returns: bullmq_6, bull, sidekiq, rq_3, rq_1, dramatiq);
fn a_backlog_has_no_worker_until_one_returns(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "send 20");
    audit(&server, "--match '*'")
        .exits(1)
        .raises(&["no-worker"]);
    let late = audit(&server, "--match '*' --delay-warn 1ms").exits(2);
    late.raises(&["no-worker"]);
    let _working = worker.start(&server, "--endless");
    wait_until("a clean audit", || {
        audit(&server, "--match '*'").alarms().is_empty()
    });
}

each_worker!(the_job_of_a_killed_worker_is_stalled_until_another_takes_it: bullmq_6, bull, rq_3, dramatiq, celery);
fn the_job_of_a_killed_worker_is_stalled_until_another_takes_it(worker: &Worker) {
    let server = Server::start();
    let hanging = worker.start(&server, "1 --hang");
    hanging.wait_for("HANGING");
    audit(&server, "--match '*'").exits(0);
    drop(hanging);
    // These wait for minutes or hours before they count a worker as gone.
    for (pattern, hour) in [
        ("rq:wip:*", 3_600.0),
        ("unacked_index", 7_200.0),
        ("dramatiq:__heartbeats__", 3.6e6),
    ] {
        age(&server, pattern, hour);
    }
    for lock in server.query::<Vec<String>>("KEYS *:lock") {
        server.cmd(&format!("DEL {lock}"));
    }
    server.cmd("DEL bull:orders:stalled-check unacked_mutex rq:clean_registries:orders");
    let report = until_found(&server, "stalled-jobs");
    assert!(
        report.the("stalled-jobs")["remedy"]["shell"].is_null(),
        "only a worker may mend it"
    );
    let _working = worker.start(&server, "--recover");
    until_clear(&server, "stalled-jobs");
}

each_worker!(a_delayed_job_is_overdue_until_a_worker_moves_it_on: bullmq_6, bull, sidekiq, rq_3, dramatiq, symfony);
fn a_delayed_job_is_overdue_until_a_worker_moves_it_on(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "send 2 --delayed");
    audit(&server, "--match '*'").exits(0);
    until_found(&server, "overdue-jobs");
    let _working = worker.start(&server, "--recover");
    until_clear(&server, "overdue-jobs");
}

each_worker!(the_remedy_for_overdue_jobs_queues_only_those_that_are_due: bullmq_6, sidekiq, rq_3);
fn the_remedy_for_overdue_jobs_queues_only_those_that_are_due(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "stage 0");
    worker.run(&server, "send 3 --delayed");
    let report = wait_for("all three to be overdue", || {
        Some(until_found(&server, "overdue-jobs"))
            .filter(|report| report.the("overdue-jobs")["details"]["total"] == 3)
    });
    mend(&server, &report, "overdue-jobs");
    let report = audit(&server, &format!("{IMPATIENT} --only overdue-jobs")).exits(0);
    assert_has(
        &report.json["queues"],
        json!([{"states": {"waiting": 5, "retrying": 2, "scheduled": 2}}]),
    );
}

each_worker!(a_paused_queue_is_named_until_it_is_resumed: bullmq_6, bullmq_5, bull, rq_3);
fn a_paused_queue_is_named_until_it_is_resumed(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "send 2");
    worker.run(&server, "pause");
    assert_eq!(
        audit(&server, "--match '*'").exits(0).the("paused-queue")["severity"],
        "INFO"
    );
    let late = audit(&server, "--match '*' --delay-warn 1ms")
        .exits(1)
        .raises(&["paused-queue"]);
    if worker.framework == Framework::Rq {
        assert!(
            late.the("paused-queue")["remedy"]["shell"].is_null(),
            "{late}"
        );
        worker.run(&server, "resume");
    } else {
        mend(&server, &late, "paused-queue");
    }
    assert_eq!(worker.run(&server, "work"), [1, 1]);
    assert_eq!(audit(&server, "--match '*'").exits(0).findings().count(), 0);
}

/// Runs the `redlq` line of the remedy.
fn mend(server: &Server, report: &Report, kind: &str) -> crate::support::Output {
    server
        .shell(&format!(
            "{} --yes",
            string(&report.the(kind)["remedy"]["shell"])
        ))
        .run()
        .exits(0)
}

each_worker!(jobs_in_back_off_are_a_finding_until_they_have_run: bullmq_6, bull, sidekiq, rq_3, dramatiq, symfony, celery);
fn jobs_in_back_off_are_a_finding_until_they_have_run(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "stage 0");
    let line = "--match '*' --only retrying-jobs --retry-warn 2";
    let report = audit(&server, line).exits(1);
    assert_eq!(report.the("retrying-jobs")["details"]["total"], 2);
    mend(&server, &report, "retrying-jobs").prints("2 retrying");

    make_due(&server);
    let _working = worker.start(&server, "--recover");
    wait_until("the retries to have run", || {
        audit(&server, line).alarms().is_empty()
    });
}

/// Lets the staged back-off run out. Some frameworks keep a job's time inside it.
fn make_due(server: &Server) {
    for (pattern, long) in [
        ("bull:*:delayed", 3.6e6 * 4_096.0),
        ("retry", 1e6),
        ("rq:scheduled:*", 3_600.0),
        ("*__queue", 1e8),
        ("unacked_index", 7_200.0),
    ] {
        age(server, pattern, long);
    }
    server.cmd("DEL unacked_mutex");
    let eta = regex::Regex::new(r#""eta": ?(\d+|"[^"]*")"#).unwrap();
    for (hash, past) in [
        ("dramatiq:orders.DQ.msgs", "1"),
        ("unacked", r#""2020-01-01T00:00:00+00:00""#),
    ] {
        for (id, job) in server.query::<Vec<(String, String)>>(&format!("HGETALL {hash}")) {
            server.send::<()>(
                words("HSET")
                    .arg(hash)
                    .arg(id)
                    .arg(&*eta.replace(&job, format!(r#""eta":{past}"#))),
            );
        }
    }
}

each_worker!(a_job_is_blocked_until_the_dead_one_that_it_waits_for_succeeds: bullmq_6, bullmq_5, rq_3, rq_1);
fn a_job_is_blocked_until_the_dead_one_that_it_waits_for_succeeds(worker: &Worker) {
    let server = Server::start();
    if worker.framework == Framework::Rq {
        worker.run(&server, r#"fail 1 --job '{"job_id": "first"}'"#);
        worker.run(&server, r#"send 1 --job '{"depends_on": "first"}'"#);
    } else {
        worker.run(&server, "fail 1 --flow");
    }
    let line = "--match '*' --only blocked-jobs";
    audit(&server, line).exits(1);
    server.redlq("redrive orders --yes").run().exits(0);
    audit(&server, line).exits(0);
    worker.run(&server, "work");
    let queues = audit(&server, line).exits(0).json["queues"].clone();
    assert!(
        items(&queues)
            .iter()
            .all(|queue| queue["states"]["blocked"] == 0),
        "{queues}"
    );
}

each_worker!(done_jobs_that_fill_the_server_are_a_finding_until_they_are_purged: bullmq_6, bull, rq_3);
fn done_jobs_that_fill_the_server_are_a_finding_until_they_are_purged(worker: &Worker) {
    let server = Server::start();
    worker.run(
        &server,
        &format!(
            r#"work 30 --job '{{"meta": {{"ballast": "{}"}}}}'"#,
            "x".repeat(100_000)
        ),
    );
    audit(&server, "orders").exits(0);
    server.cmd("CONFIG SET maxmemory 10mb");
    let report = audit(&server, "orders").exits(1).raises(&["kept-jobs"]);
    mend(&server, &report, "kept-jobs");
    assert_has(
        &audit(&server, "orders").exits(0).json["queues"],
        json!([{"states": {"done": 0}}]),
    );
}

#[test]
fn a_scheduler_whose_next_job_is_lost_is_overdue_until_it_is_upserted() {
    let (server, worker) = (Server::start(), Worker::named("bullmq_6"));
    worker.run(&server, "schedule");
    for job in server.query::<Vec<String>>("KEYS bull:orders:repeat:tick:*") {
        server.cmd(&format!("DEL {job} bull:orders:delayed bull:orders:wait"));
    }
    assert_eq!(
        until_found(&server, "overdue-jobs").the("overdue-jobs")["stream"],
        "bull:orders:repeat"
    );
    let _working = worker.start(&server, "");
    worker.run(&server, "schedule");
    until_clear(&server, "overdue-jobs");
}

#[test]
fn a_celery_task_past_the_visibility_timeout_is_redelivered_until_it_is_gone() {
    let (server, worker) = (Server::start(), Worker::named("celery"));
    let timeout = json!({"visibility_timeout": 1, "unacked_restore_interval": 1, "unacked_restore_throttle": 1, "unacked_mutex_expire": 1});
    let job = json!({"conf": {"broker_transport_options": timeout}, "send": {"countdown": 7_200}});
    let working = worker.start(&server, &format!("1 --job '{job}'"));
    let line = "--match '*' --only redelivered-jobs";
    wait_until("a second delivery", || {
        !audit(&server, line).alarms().is_empty()
    });
    drop(working);
    make_due(&server);
    let _working = worker.start(&server, "");
    wait_until("the task to have run", || {
        server.depth("unacked_index") + server.depth("orders") == 0
    });
    assert_eq!(audit(&server, line).findings().count(), 0);
}

#[test]
fn a_celery_backlog_under_any_settings_has_no_worker_until_one_returns() {
    let (server, worker) = (Server::start(), Worker::named("celery"));
    let transport =
        json!({"sep": ":", "priority_steps": Vec::from_iter(0..10), "global_keyprefix": "shop:"});
    let conf = json!({"broker_transport_options": transport, "task_default_exchange": "all", "task_default_routing_key": "any"});
    let job = json!({"conf": conf, "send": {"priority": 5}});
    worker.run(&server, &format!("send 20 --job '{job}'"));
    let report = audit(&server, "--match '*'")
        .exits(1)
        .raises(&["no-worker"]);
    assert_has(
        &report.json,
        json!({"queues": [{"name": "orders", "length": 20}], "unchecked": []}),
    );
    let _working = worker.start(&server, &format!("--endless --job '{job}'"));
    wait_until("a clean audit", || {
        audit(&server, "--match '*'").alarms().is_empty()
    });
}
