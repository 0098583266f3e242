//! `audit` beside real workers that are busy, stopped, killed or paused.

use super::worker::Worker;
use crate::support::{Report, Server, audit, items, wait_for, wait_until, words};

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

each_worker!(fifty_audits_of_a_busy_service_raise_nothing: bullmq_6, bull, sidekiq, rq_3, dramatiq, symfony, celery);
fn fifty_audits_of_a_busy_service_raise_nothing(worker: &Worker) {
    let server = Server::start();
    let _working = worker.start(&server, "20 --endless");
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
        let report = audit(&server, "--match '*'").exits(0);
        assert!(items(&report.json["warnings"]).is_empty(), "{report}");
        assert!(items(&report.json["unchecked"]).is_empty(), "{report}");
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
    late.raises(&["no-worker", "queue-delay"]);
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

each_worker!(a_paused_queue_is_named_until_it_is_resumed: bullmq_6, bullmq_5, bull, rq_3);
fn a_paused_queue_is_named_until_it_is_resumed(worker: &Worker) {
    let server = Server::start();
    worker.run(&server, "send 2");
    worker.run(&server, "pause");
    assert_eq!(
        audit(&server, "--match '*'").exits(0).the("paused-queue")["severity"],
        "INFO"
    );
    audit(&server, "--match '*' --delay-warn 1ms")
        .exits(1)
        .raises(&["paused-queue"]);
    worker.run(&server, "resume");
    assert_eq!(worker.run(&server, "work"), [1, 1]);
    assert_eq!(audit(&server, "--match '*'").exits(0).findings().count(), 0);
}
