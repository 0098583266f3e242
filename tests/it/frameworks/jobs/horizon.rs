//! Horizon's failed jobs, from captures of the real thing.

use serde_json::{Value, json};

use super::support::{Keyspace, assert_one_skip, each_loaded, now_ms};
use crate::support::{
    Server, assert_has, audit, items, listed, moves, string, text, wait_until, words, write,
};

const FAILED: &str = "shop_horizon:failed_jobs";
const QUEUE: &str = "shop_database_queues:orders";

/// Runs the test on the capture whose case holds this word.
fn with_capture(word: &str, test: impl Fn(&Server)) {
    let (server, mut found) = (Server::start(), 0);
    each_loaded(&server, "horizon", |row| {
        if string(&row["case"]).contains(word) {
            found += 1;
            test(&server);
        }
    });
    assert_eq!(found, 1);
}

fn field(server: &Server, id: &str, name: &str) -> String {
    server.query(&format!("HGET shop_horizon:{id} {name}"))
}

fn newest_failure(server: &Server) -> String {
    server
        .query::<Vec<String>>(&format!("ZRANGE {FAILED} 0 0"))
        .remove(0)
}

fn last_queued(server: &Server) -> Value {
    serde_json::from_slice(server.list(QUEUE).last().unwrap()).unwrap()
}

#[test]
fn every_capture_triages_to_what_it_says_by_its_key_and_by_its_queue() {
    let server = Server::start();
    each_loaded(&server, "horizon", |row| {
        for name in [FAILED, "orders", ""] {
            let entries = listed(&server, name);
            assert_eq!(entries.len(), server.depth(FAILED), "{name}");
            assert_has(entries.last().unwrap(), row["want"].clone());
            assert_eq!(entries.last().unwrap()["id"], newest_failure(&server));
        }
        let status = server.redlq("status --json").run().json();
        let orders = items(&status["queues"])
            .iter()
            .find(|queue| queue["name"] == "orders");
        assert_eq!(
            orders.unwrap()["states"]["dead"],
            server.depth(FAILED),
            "{status:#}"
        );
    });
}

#[test]
fn every_capture_goes_back_as_with_horizons_own_retry() {
    let server = Server::start();
    each_loaded(&server, "horizon", |_| {
        let (old, retried, waiting) = (
            newest_failure(&server),
            server.depth(FAILED) - 1,
            server.list(QUEUE).len(),
        );
        let before: Value = serde_json::from_str(&field(&server, &old, "payload")).unwrap();
        let report = moves(
            &server,
            &format!("redrive {FAILED} --to {QUEUE}"),
            1,
            retried,
        )
        .json();

        let job = last_queued(&server);
        let id = string(&job["uuid"]);
        assert_ne!(id, old);
        assert_has(
            &job,
            json!({"id": id, "attempts": 0, "retry_of": old, "data": before["data"], "maxTries": before["maxTries"]}),
        );
        assert_eq!(job["retryUntil"].is_null(), before["retryUntil"].is_null());
        assert!(
            job["retryUntil"]
                .as_i64()
                .is_none_or(|until| until * 1000 > now_ms())
        );
        assert_eq!(server.list(&format!("{QUEUE}:notify")).len(), waiting + 1);

        assert_eq!(
            ["status", "queue", "connection", "name"].map(|name| field(&server, id, name)),
            ["pending", "orders", "redis", "Charge"]
        );
        assert_eq!(
            field(&server, id, "payload"),
            text(server.list(QUEUE).last().unwrap())
        );
        assert!(server.query::<i64>(&format!("TTL shop_horizon:{id}")) > 0);
        for set in ["recent_jobs", "pending_jobs"] {
            assert!(server.query::<f64>(&format!("ZSCORE shop_horizon:{set} {id}")) < 0.0);
        }
        let retries: Value = serde_json::from_str(&field(&server, &old, "retried_by")).unwrap();
        assert_has(&retries[0], json!({"id": id, "status": "pending"}));
        assert_eq!(report["follow_ups"][0]["ids"], json!([old]));
        moves(
            &server,
            &format!("redrive {FAILED} --to {QUEUE}"),
            0,
            retried,
        );
    });
}

#[test]
fn the_line_that_forgets_the_jobs_runs_in_a_shell() {
    with_capture("beside-waiting", |server| {
        let old = newest_failure(server);
        let output = server
            .redlq("redrive orders --yes")
            .run()
            .exits(0)
            .prints("queue:retry all");
        let (start, end) = (
            output.stdout.find("for id in").unwrap(),
            output.stdout.find("; done").unwrap(),
        );
        let script = format!(
            "php() {{ echo \"$*\"; }}; {}; done",
            &output.stdout[start..end]
        );
        server
            .shell(&script)
            .run()
            .exits(0)
            .prints(&format!("artisan queue:forget -- {old}"));
    });
}

#[test]
fn a_drained_queue_is_found_by_a_sibling_and_otherwise_only_suggested() {
    with_capture("drained", |server| {
        assert_one_skip(&moves(server, "redrive orders", 0, 1).json(), QUEUE);
        moves(
            server,
            &format!("redrive {FAILED} --to shop_databse_queues:orders"),
            0,
            1,
        )
        .says("--create");
        moves(server, &format!("redrive {FAILED} --to orders"), 0, 1).says("not the key");
        moves(
            server,
            &format!("redrive {FAILED} --to shop_database_queues:mail"),
            0,
            1,
        )
        .says("only go back");

        let sibling = |prefix: &str, id: &str| {
            server.rpush_all(
                &format!("{prefix}queues:mail"),
                [json!({"uuid": id, "job": "j", "displayName": "Mail"}).to_string()],
            )
        };
        sibling("blog_database_", "unknown");
        moves(server, &format!("redrive {FAILED}"), 0, 1);
        sibling("own:", "known");
        server.cmd("HSET shop_horizon:known status pending");
        moves(server, "redrive orders", 1, 0);
        assert_eq!(server.list("own:queues:orders").len(), 1);
    });
}

#[test]
fn a_job_that_was_retried_or_is_encrypted_stays() {
    with_capture("beside-waiting", |server| {
        let id = newest_failure(server);
        let mut job: Value = serde_json::from_str(&field(server, &id, "payload")).unwrap();
        job["data"]["command"] = "eyJpdiI6ImFiYyJ9".into();
        server.send::<()>(words(&format!("HSET shop_horizon:{id} payload")).arg(job.to_string()));
        assert_one_skip(
            &moves(server, "redrive orders --transform .", 0, 1).json(),
            "encrypted",
        );
        moves(server, "redrive orders --dry-run", 1, 0);
        // This is what `artisan queue:retry` leaves.
        server.cmd(&format!("HSET shop_horizon:{id} status completed"));
        assert_one_skip(&moves(server, "redrive orders", 0, 1).json(), "retried");
    });
}

#[test]
fn a_restore_undoes_a_purge_and_keeps_the_job_from_being_trimmed() {
    with_capture("beside-waiting", |server| {
        let (id, score) = (newest_failure(server), -now_ms() / 1000);
        server.cmd(&format!("ZADD {FAILED} {score} {id}"));
        let before = Keyspace::read(server);
        moves(server, "purge orders --all --archive a.jsonl", 1, 0);
        assert!(!server.keys().contains(&format!("shop_horizon:{id}")));
        moves(server, "restore a.jsonl", 1, 0);
        before.assert_unchanged(server, "after the restore");

        server.cmd(&format!("ZADD {FAILED} {} {id}", score + 30 * 86_400));
        moves(server, "purge orders --all --archive b.jsonl", 1, 0);
        moves(server, "restore b.jsonl", 1, 0).says("moved up");
        assert!(server.query::<i64>(&format!("ZSCORE {FAILED} {id}")) < score + 7 * 86_400);
    });
}

#[test]
fn a_canary_goes_by_what_horizon_records_of_the_retry() {
    for (status, code) in [("completed", 0), ("failed", 2)] {
        with_capture("beside-waiting", |server| {
            let old = newest_failure(server);
            let run = server
                .redlq("redrive orders --canary 1 --watch 1h --yes")
                .spawn();
            wait_until("the canary", || server.depth(FAILED) == 0);
            let retries = field(server, &old, "retried_by").replace("pending", status);
            server.send::<()>(words(&format!("HSET shop_horizon:{old} retried_by")).arg(retries));
            run.wait().exits(code);
        });
    }
}

#[test]
fn supervisors_count_as_workers() {
    with_capture("beside-waiting", |server| {
        let supervise = |status: &str| {
            server.cmds(&format!(
                r#"ZADD shop_horizon:supervisors 1 web:one; HSET shop_horizon:supervisor:web:one status {status} processes '{{"redis:mail,orders":3}}'"#
            ));
        };
        supervise("running");
        let status = server.redlq("status --json").run().json();
        let orders = items(&status["queues"])
            .iter()
            .find(|queue| queue["name"] == "orders");
        assert_eq!(orders.unwrap()["workers"], 3, "{status:#}");
        supervise("paused");
        audit(server, "--match *").the("paused-queue");
        server.cmd("DEL shop_horizon:supervisor:web:one");
        audit(server, "--match *").the("no-worker");
        write(server, "pause orders").exits(3).says("horizon:pause");
    });
}
