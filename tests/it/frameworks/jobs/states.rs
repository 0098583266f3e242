//! Jobs that are not dead, as `status`, `triage`, `export` and `find` read them.

use serde_json::{Value, json};

use super::support::{Framework, Queue, assert_all_are_seen, load_staged, now_ms, staged_numbers};
use crate::support::{Server, assert_has, column, items, listed, summary, words};

each_framework!(every_captured_job_is_seen: asynq, resque);
fn every_captured_job_is_seen(framework: Framework) {
    let server = Server::start();
    let own = load_staged(&server, &framework.name(), "staged");
    // ActiveJob keeps no error with a retry.
    assert_all_are_seen(&server, "orders", &own, framework == Framework::Asynq);

    server
        .redlq("export orders --state all --archive a.jsonl")
        .run()
        .exits(0);
    let archived = staged_numbers(&server, "--archive a.jsonl");
    assert_eq!(archived, staged_numbers(&server, "orders --state all"));
}

/// Adds a job to Sidekiq's retry set, which is due in an hour.
pub fn retrying(queue: &str, class: &str, n: usize, error: &str) -> redis::Cmd {
    let now = now_ms() as f64 / 1e3;
    let job = json!({
        "class": class, "queue": queue, "args": [{"n": n}], "jid": format!("{queue}-{class}-{n}"), "retry_count": 2,
        "failed_at": now, "error_class": "RuntimeError", "error_message": error,
    });
    words("ZADD retry")
        .arg(now + 3600.0)
        .arg(job.to_string())
        .clone()
}

fn groups(server: &Server) -> Vec<Value> {
    let report = summary(server, "");
    let groups = items(&report["error_groups"]).to_vec();
    let mut grouped: Vec<_> = groups
        .iter()
        .flat_map(|group| items(&group["causes"]))
        .map(Value::to_string)
        .collect();
    let mut all: Vec<_> = items(&report["causes"])
        .iter()
        .map(|cause| cause["id"].to_string())
        .collect();
    grouped.sort();
    all.sort();
    assert_eq!(grouped, all, "each cause is in exactly one group");
    groups
}

#[test]
fn one_error_in_twelve_queues_of_three_types_is_one_group() {
    let server = Server::start();
    for n in 0..36 {
        let (queue, error) = (
            format!("shop{}", n % 12),
            format!("connect ECONNREFUSED 10.0.3.{n}:5432"),
        );
        server.cmd(&format!("SADD queues {queue}"));
        server.pipeline([retrying(
            &queue,
            ["Charge", "Refund", "Ship"][n / 12],
            n,
            &error,
        )]);
    }
    let groups = groups(&server);
    assert_eq!(column(&groups, "count"), json!([36]));
    assert_eq!(
        (
            items(&groups[0]["queues"]).len(),
            items(&groups[0]["causes"]).len()
        ),
        (12, 36)
    );
    let screen = server
        .redlq("triage")
        .run()
        .exits(0)
        .prints("36 retrying; 12 queues; 3 types");
    assert!(screen.stdout.lines().count() < 24, "{screen}");
}

#[test]
fn many_names_in_one_error_are_one_group_and_two_are_two() {
    let server = Server::start();
    let mut errors = vec![
        "KeyError: 'email'".to_owned(),
        "KeyError: 'price'".to_owned(),
    ];
    for first in ["Ada", "Ben", "Cleo", "Dev", "Eun Ji"] {
        for last in [
            "Okafor", "Silva", "de Vries", "Novak", "Kim", "Haddad", "Rossi", "Berg",
        ] {
            errors.push(format!("Customer {first} {last} has no payment method"));
        }
    }
    server.pipeline(
        errors
            .iter()
            .enumerate()
            .map(|(n, error)| retrying("billing", "Charge", n, error)),
    );
    let groups = groups(&server);
    assert_eq!(column(&groups, "count"), json!([40, 1, 1]));
    assert_eq!(groups[0]["pattern"], "Customer * has no payment method");
}

#[test]
fn a_large_shared_set_is_sampled_and_marked() {
    let server = Server::start();
    server.cmd("SADD queues mail pay");
    server.pipeline(
        (0..3_000).map(|n| retrying(if n < 1_000 { "mail" } else { "pay" }, "Job", n, "timeout")),
    );
    let status = server.redlq("status mail --json").run().exits(0).json();
    let row = &status["queues"][0];
    assert_has(
        row,
        json!({"estimated": true, "states": {"active": null, "blocked": null}}),
    );
    assert!(
        (850..1_150).contains(&row["states"]["retrying"].as_u64().unwrap()),
        "{row}"
    );
    assert_has(
        &summary(&server, "mail"),
        json!({"states": {"retrying": 1_000}}),
    );
}

#[test]
fn a_state_that_is_missing_or_out_of_sight_is_never_zero() {
    let server = Server::start();
    Queue::new(&server, Framework::Sidekiq)
        .with_dead(2)
        .moves("--max 1", 1, 0);
    for (state, words) in [("active", "can't be seen"), ("blocked", "no such state")] {
        let output = server
            .redlq(&format!("triage orders --state {state} --json"))
            .run();
        assert_eq!(
            output.exits(0).says(words).json()["states"][state],
            Value::Null
        );
    }
    let missed = server.redlq("find 99999999").run().exits(1);
    missed
        .prints("does not prove")
        .says("active jobs of Sidekiq can't be seen");
}

#[test]
fn a_damaged_job_is_listed_with_its_problem() {
    let server = Server::start();
    Queue::new(&server, Framework::BullMq)
        .with_dead(2)
        .moves("", 2, 0);
    server.cmd("DEL bull:orders:job-0");
    let entries = listed(&server, "orders --state waiting");
    assert_has(
        &entries.into(),
        json!([{"id": "job-0", "problem": "its id is in the queue, but its data is missing"}, {"payload": {"n": 1}}]),
    );
}

each_framework!(the_newest_waiting_job_is_shown_as_the_newest);
fn the_newest_waiting_job_is_shown_as_the_newest(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    queue.moves("", 3, 0);
    let report = summary(
        &server,
        &format!("{} --state waiting --limit 1", queue.destination()),
    );
    assert!(
        report["entries"][0]["payload"]
            .to_string()
            .contains(r#""n":2"#),
        "{report:#}"
    );
}

#[test]
fn a_streams_entries_are_in_the_states_that_its_groups_give_them() {
    let server = Server::start();
    server.cmds("XADD orders 1-0 n 7000005; XADD orders 2-0 n 7000001; XADD orders 3-0 n 7000000");
    server.cmds(
        "XGROUP CREATE orders billing 0; XREADGROUP GROUP billing one COUNT 2 STREAMS orders >",
    );
    server.cmds("XACK orders billing 1-0; XADD orders:dlq * n 7000006 error timeout");
    for (state, number) in [("waiting", 0), ("active", 1), ("done", 5), ("dead", 6)] {
        assert_eq!(
            staged_numbers(&server, &format!("orders --state {state}")),
            [number]
        );
        let found = server
            .redlq(&format!("find 700000{number} --json"))
            .run()
            .exits(0)
            .json();
        assert_has(
            &found,
            json!({"matched": 1, "searched": 4, "matches": [{"state": state}]}),
        );
    }
}

#[test]
fn a_search_that_is_refused_a_key_says_so() {
    let server = Server::start();
    Queue::new(&server, Framework::BullMq).with_dead(1);
    server.cmd("ACL SETUSER blind on >secret ~* +@all -hgetall");
    let output = server
        .redlq("find order --user blind -a secret --json")
        .run()
        .exits(3);
    assert!(!items(&output.json()["unchecked"]).is_empty(), "{output}");
}

#[test]
fn an_archive_whose_framework_was_altered_is_refused() {
    let server = Server::start();
    Queue::new(&server, Framework::BullMq).with_dead(1);
    server
        .redlq("export orders --archive a.jsonl")
        .run()
        .exits(0);
    let altered =
        server.shell("sed s/bullmq/rq/ a.jsonl >b.jsonl && redlq triage --archive b.jsonl");
    altered
        .run()
        .exits(3)
        .complains("its framework does not fit");
}
