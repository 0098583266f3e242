//! `status` and `audit` on the live side of the job frameworks, from staged keys.

use serde_json::json;

use super::support::{Framework, Queue, now_ms};
use crate::support::{
    AUDIT_DOCS, Server, assert_has, audit, column, items, samples, string, words,
};

const ALL: &str = "--match '*' --skip dead-letters";

/// Two jobs that wait, and one that is dead.
fn backlog(server: &Server, framework: Framework) -> Queue<'_> {
    let queue = Queue::new(server, framework).with_dead(3);
    queue.moves("--max 2", 2, 0);
    queue
}

#[test]
fn each_framework_is_one_row_beside_its_dead_set_and_its_backlog_needs_a_worker() {
    for name in [
        "bullmq", "bull", "sidekiq", "resque", "rq", "dramatiq", "asynq",
    ] {
        let server = Server::start();
        let queue = backlog(&server, Framework::named(name));
        let status = server.redlq("status --json").run().exits(0).json();
        let mut rows = items(&status["queues"]).to_vec();
        rows.sort_by_key(|row| row["role"] != "queue");
        let expected = json!([
            {"key": queue.destination(), "framework": name, "depth": 2, "workers": 0, "dlqs": [queue.dlq()]},
            {"key": queue.dlq(), "framework": name, "role": "dead_letter", "depth": 1},
        ]);
        assert_has(
            &json!([rows, status["unchecked"], status["warnings"]]),
            json!([expected, [], []]),
        );

        let report = audit(&server, &format!("--dlq {}", queue.dlq())).exits(1);
        assert_eq!(
            report
                .raises(&["dead-letters", "no-worker"])
                .the("no-worker")["stream"],
            queue.destination()
        );
        queue.moves("", 1, 0);
        queue.take();
        let metrics = server
            .redlq(&format!("audit --dlq {} -o prometheus", queue.dlq()))
            .run()
            .exits(0)
            .stdout;
        assert_eq!(samples(&metrics, "dead_letters"), [0.0], "{name}");
    }
}

#[test]
fn what_is_stuck_in_a_framework_without_a_worker_in_these_tests_is_found() {
    let (now, seconds) = (now_ms(), now_ms() / 1_000);
    let old = seconds - 7_200;
    let stamp = |at| {
        chrono::DateTime::from_timestamp(at, 0)
            .unwrap()
            .to_rfc3339()
    };
    let server = Server::start();
    for (script, kinds) in [
        (format!("ZADD asynq:{{q}}:lease {old} a"), &["stalled-jobs"][..]),
        (format!("ZADD asynq:{{q}}:lease {seconds} a; ZADD asynq:{{q}}:retry {seconds} a"), &[]),
        (format!("ZADD asynq:{{q}}:retry {old} a"), &["overdue-jobs"]),
        (
            format!("LPUSH asynq:{{q}}:pending a; HSET asynq:{{q}}:t:a pending_since {old}000000000; SET asynq:{{q}}:paused 1"),
            &["paused-queue"],
        ),
        (
            format!("LPUSH asynq:{{q}}:pending a; HSET asynq:{{q}}:t:a pending_since {old}000000000"),
            &["no-worker"],
        ),
        (
            format!(
                "LPUSH asynq:{{q}}:pending a; HSET asynq:{{q}}:t:a pending_since {now}000000;
                 ZADD asynq:servers {} asynq:servers:{{h}}; SET asynq:servers:{{h}} '\x2a\x03\x0a\x01q'",
                seconds + 999
            ),
            &[],
        ),
        (
            format!(
                "SADD resque:queues q; RPUSH resque:queue:q x; SADD resque:workers h:1:*;
                 HSET resque:workers:heartbeat h:1:* {}",
                stamp(seconds)
            ),
            &[],
        ),
        (
            format!(
                "SADD resque:queues q; SADD resque:workers h:1:q; SET resque:worker:h:1:q job;
                 HSET resque:workers:heartbeat h:1:q {}",
                stamp(old)
            ),
            &["stalled-jobs"],
        ),
        ("SADD resque:queues q; RPUSH resque:queue:q x; SET resque:pause-all-workers true".into(), &[]),
    ] {
        server.cmds(&format!("FLUSHALL; {script}"));
        let report = audit(&server, ALL).raises(kinds);
        assert_eq!(column(items(&report.json["queues"]), "checked"), json!([true]), "{report}");
    }
}

#[test]
fn an_id_without_its_job_is_found_and_its_remedy_takes_only_that_id() {
    for name in ["bullmq", "bull", "rq", "dramatiq", "asynq"] {
        let server = Server::start();
        let queue = Queue::new(&server, Framework::named(name)).with_dead(4);
        queue.moves("--max 2", 2, 0);
        for (id, bodies) in [
            ("job-0", "dramatiq:orders.msgs"),
            ("job-3", "dramatiq:orders.XQ.msgs"),
        ] {
            if name == "dramatiq" {
                server.cmd(&format!("HDEL {bodies} {id}"));
            } else {
                server.cmd(&format!("DEL {}", queue.hash(id)));
            }
        }
        // The overview shows that there is no worker only after a second look, which is not needed here.
        let line = "--match '*' --only missing-job";
        let report = audit(&server, line).exits(2);
        let found = report.all("missing-job");
        assert_eq!(
            column(found.clone(), "severity"),
            json!(["CRITICAL", "WARNING"]),
            "{name}"
        );
        server.cmd(string(&found[0]["remedy"]["command"]));
        server
            .shell(&format!("{} --yes", string(&found[1]["remedy"]["shell"])))
            .run()
            .exits(0);
        audit(&server, line).exits(0);
        assert_eq!(
            (queue.waiting(), queue.listed("")),
            (vec![1], vec![2]),
            "{name}"
        );
    }
}

#[test]
fn a_dead_set_at_its_cap_is_critical_and_one_with_a_raised_cap_is_not() {
    for framework in [Framework::Sidekiq, Framework::Asynq] {
        let server = Server::start();
        let queue = Queue::new(&server, framework).with_dead(1);
        let add = |numbers: std::ops::Range<u32>| {
            server.pipeline(numbers.map(|n| words(&format!("ZADD {} 9e9 {n}", queue.dlq()))));
            audit(
                &server,
                &format!("--dlq {} --only dead-set-full", queue.dlq()),
            )
        };
        add(1..9_998).exits(0);
        add(9_998..9_999).exits(2).raises(&["dead-set-full"]);
        add(9_999..14_999).exits(if framework == Framework::Asynq { 2 } else { 0 });
    }
}

#[test]
fn a_check_that_the_least_acl_cannot_run_is_an_error() {
    let server = Server::start();
    for framework in [
        Framework::BullMq,
        Framework::Sidekiq,
        Framework::Rq,
        Framework::Dramatiq,
        Framework::Asynq,
    ] {
        backlog(&server, framework);
    }
    let rules = |row: &str| {
        let line = AUDIT_DOCS
            .lines()
            .find(|line| line.starts_with(row))
            .unwrap();
        let words = line.split([' ', '`']).filter(|word| word.starts_with('+'));
        words.collect::<Vec<_>>().join(" ")
    };
    let least = format!("~* {}", rules("| `audit` |"));
    let report = audit(
        &server,
        &format!("--match '*' --url {}", server.user("least", &least)),
    )
    .exits(3);
    assert_eq!(report.all("dead-letters").len(), 5);
    assert!(
        report.lists("errors", "no-worker could not be checked"),
        "{report}"
    );
    server
        .redlq(&format!("status --url {}", server.user("least", &least)))
        .run()
        .exits(0);

    let url = server.user("every", &format!("{least} {}", rules("| every check")));
    let report = audit(&server, &format!("--match '*' --url {url}")).exits(1);
    assert_eq!(
        (report.all("no-worker").len(), &report.json["warnings"]),
        (5, &json!([]))
    );
}

#[test]
fn a_dozen_troubled_queues_among_fifty_thousand_keys_fit_one_screen_and_all_are_named() {
    let server = Server::start();
    let cache = "for n = 1, 49700 do redis.call('SET', 'cache:' .. n, 'x') end
                 for n = 1, 300 do redis.call('RPUSH', 'recent:user:' .. n, 'x') end";
    server.send::<()>(words("EVAL").arg(cache).arg(0));
    for name in [
        "bullmq", "sidekiq", "resque", "rq", "dramatiq", "asynq", "symfony",
    ] {
        backlog(&server, Framework::named(name));
    }
    server.cmds(&format!(
        "XADD payments {}-0 n 1; XGROUP CREATE payments billing 0; XGROUP CREATECONSUMER payments billing c;
         XADD shipments 1-0 n 1; XGROUP CREATE shipments g 0; XREADGROUP GROUP g c STREAMS shipments >;
         XDEL shipments 1-0; RPUSH mail:dlq x; RPUSH jobs x; SADD _kombu.binding.celery x; ZADD leaderboard 1 a",
        now_ms() - 21_600_000
    ));
    server.rpush_all("celery", (0..2_000).map(|n| n.to_string()));

    let screen = server.redlq("status").run().exits(0);
    let lines: Vec<_> = screen.stdout.lines().collect();
    assert!(
        lines.len() < 24 && lines.iter().all(|line| line.chars().count() <= 80),
        "{screen}"
    );
    assert!(
        lines[3].ends_with(|last: char| last.is_uppercase())
            && lines
                .iter()
                .any(|line| line.ends_with("DELAY") && line.starts_with("payments")),
        "{screen}"
    );
    screen
        .prints("recent:user:* ×300")
        .prints("redlq audit --match '*'")
        .never_says("more queue");

    let text = server.redlq("audit --match *").run().exits(2);
    for key in [
        "bullmq/orders",
        "sidekiq/orders",
        "resque/orders",
        "rq/orders",
        "dramatiq/orders",
        "asynq/orders",
        "failed",
        "payments",
        "shipments",
        "mail:dlq",
        "jobs",
        "celery",
    ] {
        assert!(text.mentions(key), "no {key} in {text}");
    }
    let last: Vec<_> = text.stdout.lines().rev().take(23).collect();
    assert!(
        last.iter().any(|line| line.contains("orphaned-pel-entry")),
        "{text}"
    );
}
