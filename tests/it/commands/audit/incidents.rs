//! States from public reports of outages, in `tests/captures/incidents.jsonl`.

use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::support::{Report, Server, ago, assert_has, audit, column, items, repository, string};

pub const ALL: &str = "--match '*'";

/// Runs lines for `redis-cli`. `12x` repeats one with `$I` from 1. `$NOW` and `$MS` are the time in
/// seconds and milliseconds, with an offset if given; `$ISO` is the time as text; `$KB` and `$MB` are filler.
pub fn play(server: &Server, lines: &[&str]) {
    let (now, client) = (ago(std::time::Duration::ZERO) as i64, server.another());
    let (time, byte) = (
        Regex::new(r"\$(NOW|MS)([+-]\d+)?").unwrap(),
        Regex::new(r"\\x(\w\w)").unwrap(),
    );
    let iso = chrono::DateTime::from_timestamp_millis(now)
        .unwrap()
        .to_rfc3339();
    for line in lines {
        let repeated = line
            .split_once("x ")
            .and_then(|(count, rest)| Some((count.parse().ok()?, rest)));
        let (count, line) = repeated.unwrap_or((1, line));
        let line = time.replace_all(line, |found: &Captures| {
            let offset = found
                .get(2)
                .map_or(0, |offset| offset.as_str().parse().unwrap());
            (if &found[1] == "MS" { now } else { now / 1_000 } + offset).to_string()
        });
        let mut words = shlex::split(&line.replace("$ISO", &iso)).unwrap();
        for word in &mut words {
            let unescape = |found: &Captures| {
                char::from(u8::from_str_radix(&found[1], 16).unwrap()).to_string()
            };
            *word = byte
                .replace_all(word, unescape)
                .replace("$KB", &"x".repeat(1 << 10))
                .replace("$MB", &"x".repeat(1 << 20));
        }
        client.pipeline((1..=count).map(|n: usize| {
            let mut command = redis::Cmd::new();
            command.arg(Vec::from_iter(
                words.iter().map(|word| word.replace("$I", &n.to_string())),
            ));
            command
        }));
    }
}

pub fn played(lines: &[&str]) -> Server {
    let server = Server::start();
    play(&server, lines);
    server
}

pub fn stage(server: &Server, case: &str) {
    let file =
        std::fs::read_to_string(repository().join("tests/captures/incidents.jsonl")).unwrap();
    let mut rows = file
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let row = rows.find(|row| row["case"] == case).unwrap();
    play(
        server,
        &Vec::from_iter(items(&row["script"]).iter().map(string)),
    );
}

pub fn incident(case: &str) -> Server {
    let server = Server::start();
    stage(&server, case);
    server
}

/// Runs the `redlq` line of a finding's remedy.
pub fn remedy(server: &Server, report: &Report, kind: &str, flags: &str) -> crate::support::Output {
    server
        .shell(&format!(
            "{} {flags}",
            string(&report.the(kind)["remedy"]["shell"])
        ))
        .run()
        .exits(0)
}

/// Leaves the server a twentieth of its memory.
fn squeeze(server: &Server) {
    let used: u64 = server.info("used_memory").unwrap().parse().unwrap();
    server.cmd(&format!("CONFIG SET maxmemory {}", used * 100 / 95));
}

#[test]
fn a_full_retry_set_is_critical_at_the_levels_of_the_flags_and_the_policy() {
    let server = incident("sidekiq-retry-set");
    let report = audit(&server, ALL).exits(2).raises(&["retrying-jobs"]);
    assert_has(
        report.the("retrying-jobs"),
        json!({"queue": "default", "details": {"total": 40_000}}),
    );
    remedy(&server, &report, "retrying-jobs", "").prints("uninitialized constant");
    audit(&server, "default --retry-critical 40001").exits(1);
    for table in ["queues.default", "dead_letters.dead"] {
        crate::support::set_policy(
            &server,
            &format!("[{table}]\nretry_warn = 50000\nretry_critical = 60000"),
        );
        audit(&server, "").exits(0);
        audit(&server, "--retry-warn 5")
            .exits(1)
            .raises(&["retrying-jobs"]);
    }
}

#[test]
fn a_scheduler_without_a_next_job_is_overdue_unless_it_has_run_its_course() {
    let server = incident("bullmq-scheduler-stopped");
    let report = audit(&server, ALL).exits(1).raises(&["overdue-jobs"]);
    assert!(
        string(&report.the("overdue-jobs")["message"]).contains("metrics was due 3d ago"),
        "{report}"
    );
    server.cmd("HSET bull:orders:repeat:metrics limit 5");
    audit(&server, ALL).exits(0);
    server.cmd("HSET bull:orders:repeat:metrics limit 6 endDate 1700000000000");
    audit(&server, ALL).exits(0);
}

#[test]
fn active_tasks_without_a_lease_are_stalled_and_the_remedy_hands_them_to_the_recoverer() {
    let server = incident("asynq-active-without-lease");
    let report = audit(&server, ALL).exits(1).raises(&["stalled-jobs"]);
    let finding = report.the("stalled-jobs");
    assert_eq!(finding["details"]["total"], 1_200);
    server.cmd(string(&finding["remedy"]["command"]));
    assert_eq!(
        server.query::<usize>("ZCOUNT asynq:{default}:lease 0 0"),
        20
    );
    play(&server, &["1200x ZADD asynq:{default}:lease $NOW+30 t$I"]);
    audit(&server, ALL).exits(0);
}

#[test]
fn a_job_that_waits_for_a_dead_or_a_missing_one_is_blocked_and_one_that_waits_for_a_live_one_is_not()
 {
    for (case, dead_set, child, revival) in [
        (
            "bullmq-parent-blocked",
            "bull:orders:failed",
            "bull:orders:c",
            "HDEL bull:orders:c finishedOn",
        ),
        (
            "rq-deferred",
            "rq:failed:default",
            "rq:job:a",
            "HSET rq:job:a status started",
        ),
    ] {
        let server = incident(case);
        let report = audit(&server, ALL)
            .exits(1)
            .raises(&["blocked-jobs", "dead-letters"]);
        assert!(
            string(&report.the("blocked-jobs")["message"]).contains("dead"),
            "{report}"
        );
        remedy(&server, &report, "blocked-jobs", "").prints("1 job");
        server.cmds(&format!("DEL {dead_set}; {revival}"));
        audit(&server, ALL).exits(0);
        server.cmd(&format!("DEL {child}"));
        let report = audit(&server, ALL).raises(&["blocked-jobs"]);
        assert!(
            string(&report.the("blocked-jobs")["message"]).contains("gone"),
            "{report}"
        );
    }
}

#[test]
fn a_celery_backlog_that_nobody_takes_is_a_warning_unless_a_worker_has_just_fetched_from_it() {
    let server = incident("celery-nobody-takes");
    audit(&server, ALL).exits(1).raises(&["no-worker"]);
    play(
        &server,
        &[
            r#"HSET unacked tag '[{"headers":{}},"","celery"]'"#,
            "ZADD unacked_index $NOW-60 tag",
        ],
    );
    audit(&server, ALL).exits(0);
}

#[test]
fn tasks_whose_eta_is_past_the_visibility_timeout_are_redelivered_and_the_index_is_no_queue() {
    let server = incident("celery-eta-redelivered");
    let report = audit(&server, ALL).exits(1).raises(&["redelivered-jobs"]);
    assert_has(
        &report.json["queues"],
        json!([{"name": "celery", "states": {"scheduled": 5}}]),
    );
    server.redlq("status").run().exits(0).never_says("unacked");
    // A task that has been held for two hours shows that the timeout was raised.
    play(&server, &["ZADD unacked_index $NOW-7200 d1"]);
    audit(&server, ALL).exits(0);
}

#[test]
fn memory_pressure_names_the_done_jobs_that_fill_the_server() {
    let server = incident("bullmq-completed-kept");
    assert_eq!(
        audit(&server, ALL).exits(0).the("kept-jobs")["severity"],
        "INFO"
    );
    squeeze(&server);
    let report = audit(&server, ALL)
        .exits(1)
        .raises(&["kept-jobs", "memory-pressure"]);
    assert!(
        string(&report.the("memory-pressure")["message"]).contains("held by bull:orders:* ("),
        "{report}"
    );
    assert!(string(&report.the("kept-jobs")["remedy"]["explanation"]).contains("removeOnComplete"));
}

#[test]
fn memory_pressure_names_keys_that_are_no_queue() {
    let server = incident("celery-pidbox-memory");
    squeeze(&server);
    let report = audit(&server, ALL).exits(1).raises(&["memory-pressure"]);
    let message = string(&report.the("memory-pressure")["message"]);
    assert!(
        message.contains("held by *.reply.celery.pidbox (") && message.contains("in 22 keys"),
        "{message}"
    );
}

#[test]
fn a_queue_without_a_worker_is_one_finding_that_names_the_other_database() {
    let server = incident("wrong-database");
    let report = audit(&server, "--match '*' --db 12")
        .exits(2)
        .raises(&["no-worker"]);
    assert!(
        string(&report.the("no-worker")["message"]).contains("Database 0 holds keys"),
        "{report}"
    );
    let empty = audit(&server, "--match '*' --db 3").exits(3);
    assert!(empty.lists("warnings", "hold keys: 0, 12"), "{empty}");
    assert_eq!(
        column(
            items(&audit(&server, ALL).exits(0).json["queues"]),
            "workers"
        ),
        json!([1])
    );
}
