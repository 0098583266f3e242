//! Work in the less usual keys of each framework is counted and judged, and what only looks stuck is not.

use serde_json::json;

use super::incidents::{ALL, play, played};
use crate::support::{Babel, Server, assert_has, audit, column, items, listed, string};

const BULLMQ: [&str; 2] = [
    "HSET bull:orders:meta opts.maxLenEvents 10000",
    "SET bull:orders:id 9",
];
const ASYNQ_SERVER: [&str; 2] = [
    "ZADD asynq:servers $NOW+999 asynq:servers:{h}",
    r"SET asynq:servers:{h} \\x2a\\x03\\x0a\\x01q",
];

fn sidekiq_job(queue: &str, more: &str) -> String {
    format!(r#"'{{"class":"Ok","args":[$I],"jid":"{queue}$I","queue":"{queue}"{more}}}'"#)
}

fn sidekiq_process(info: &str) -> [String; 2] {
    [
        "SADD processes h:1:a".into(),
        format!("HSET h:1:a beat $NOW quiet false info '{info}'"),
    ]
}

fn play_all(server: &Server, lines: &[String]) {
    play(server, &Vec::from_iter(lines.iter().map(String::as_str)));
}

#[test]
fn grouped_asynq_tasks_need_a_server_and_then_an_aggregator() {
    let server = played(&[
        "SADD asynq:queues q",
        "SADD asynq:{q}:groups g",
        "2000x ZADD asynq:{q}:g:g $NOW t$I",
    ]);
    let report = audit(&server, ALL).exits(1).raises(&["no-worker"]);
    assert_has(
        &report.json["queues"],
        json!([{"states": {"blocked": 2_000}}]),
    );
    play(&server, &ASYNQ_SERVER);
    audit(&server, ALL).exits(0);
    play(&server, &["2000x ZADD asynq:{q}:g:g $NOW-3600 t$I"]);
    audit(&server, ALL).exits(1).raises(&["overdue-jobs"]);
}

#[test]
fn work_that_is_overdue_or_abandoned_in_any_key_is_a_finding() {
    let rq = "SADD rq:queues rq:queue:q";
    let dramatiq =
        r#"HSET dramatiq:q.DQ.msgs a '{"actor_name":"a","options":{"eta":$MS-3600000}}'"#;
    let server = Server::start();
    for (lines, kind) in [
        (
            &[
                "SADD asynq:queues q",
                "ZADD asynq:{q}:aggregation_sets $NOW-3600 asynq:{q}:g:g:1",
            ][..],
            "stalled-jobs",
        ),
        (&[rq, "RPUSH rq:queue:q:intermediate a"], "stalled-jobs"),
        (&[rq, "ZADD rq:ready:q $NOW-3600 a"], "overdue-jobs"),
        (
            &[rq, "ZADD rq:scheduler:scheduled_jobs $NOW-3600 a"],
            "overdue-jobs",
        ),
        (
            &[
                rq,
                "SADD rq:rl-keys api",
                "ZADD rq:rl:api:rate_limited $NOW-3600 a",
            ],
            "overdue-jobs",
        ),
        (
            &[
                "SADD resque:queues q",
                "ZADD resque:delayed_queue_schedule $NOW-3600 1",
            ],
            "overdue-jobs",
        ),
        (
            &[
                dramatiq,
                "SADD dramatiq:__acks__.w.q.DQ a",
                "ZADD dramatiq:__heartbeats__ $MS w",
            ],
            "overdue-jobs",
        ),
    ] {
        server.cmd("FLUSHALL");
        play(&server, lines);
        audit(&server, ALL).exits(1).raises(&[kind]);
    }
}

#[test]
fn a_long_backlog_that_records_no_time_and_does_not_move_is_judged_by_its_length() {
    let job = r#"1500x RPUSH resque:queue:q '{"class":"Ok","args":[$I]}'"#;
    let server = played(&["SADD resque:queues q", "SADD resque:workers h:1:q", job]);
    audit(&server, ALL).exits(1).raises(&["group-lag"]);
}

#[test]
fn a_babelqueue_list_a_sorted_set_and_a_dead_letter_topic_are_found_by_a_scan() {
    let server = played(&[
        r#"3x ZADD reminder:dlq $MS '{"id":$I,"error":"timeout"}'"#,
        "3x XADD orders.DLT * body $I error timeout",
        "ZADD mail:delayed $NOW-3600 x",
        r#"RPUSH recent '{"job":"seen"}'"#,
    ]);
    server.rpush_all("mail", (0..20_000).map(|n| Babel::new(n).redriven()));
    let report = audit(&server, ALL).exits(2).raises(&[
        "dead-letters",
        "dead-letters",
        "group-lag",
        "overdue-jobs",
    ]);
    assert_has(
        &report.json["queues"],
        json!([{"name": "mail", "length": 20_000}]),
    );
    assert_eq!(
        column(items(&report.json["unchecked"]), "pattern"),
        json!(["recent"])
    );
}

#[test]
fn retries_that_are_spread_over_queues_add_up() {
    let server = Server::start();
    for queue in ["a", "b", "c"] {
        play_all(
            &server,
            &[format!(
                "40x ZADD retry $NOW+600 {}",
                sidekiq_job(queue, r#","retry_count":1"#)
            )],
        );
    }
    let report = audit(&server, ALL).exits(1).raises(&["retrying-jobs"]);
    assert_has(
        report.the("retrying-jobs"),
        json!({"stream": "retry", "details": {"total": 120}}),
    );
    server
        .shell(string(&report.the("retrying-jobs")["remedy"]["shell"]))
        .run()
        .exits(0)
        .prints("120");
}

#[test]
fn delayed_jobs_that_are_overdue_for_want_of_a_worker_are_no_finding_of_their_own() {
    let server = Server::start();
    let job = sidekiq_job("q", r#","enqueued_at":$NOW-9000"#);
    play_all(
        &server,
        &[
            format!("LPUSH queue:q {job}"),
            format!("ZADD schedule $NOW-9000 {job}"),
        ],
    );
    let report = audit(&server, ALL).exits(2).raises(&["no-worker"]);
    assert!(
        string(&report.the("no-worker")["message"]).contains("overdue"),
        "{report}"
    );
    audit(&server, "--match '*' --skip no-worker").raises(&["overdue-jobs", "queue-delay"]);
}

#[test]
fn sidekiq_pro_has_active_jobs_and_sidekiq_9_has_workers() {
    let server = Server::start();
    play_all(
        &server,
        &sidekiq_process(r#"{"capsules":{"default":{"weights":{"default":0}}}}"#),
    );
    let job = sidekiq_job("default", r#","enqueued_at":$NOW-60"#);
    play_all(
        &server,
        &[
            format!("3x LPUSH queue:sq|h:1:a|default {job}"),
            format!("LPUSH queue:default {job}"),
        ],
    );
    let queue = json!({"name": "default", "workers": 1, "states": {"waiting": 1, "active": 3}});
    assert_has(&audit(&server, ALL).exits(0).json["queues"], json!([queue]));
    server.cmds("DEL h:1:a queue:default");
    audit(&server, ALL).raises(&["stalled-jobs"]);
}

#[test]
fn a_parent_that_was_just_queued_has_not_waited_and_a_python_worker_is_a_worker() {
    let server = played(&BULLMQ);
    play(
        &server,
        &[
            "HSET bull:orders:p name parent data {} opts {} timestamp $MS-86400000",
            "RPUSH bull:orders:wait p",
        ],
    );
    server.cmd("CLIENT SETNAME bull:orders");
    audit(&server, ALL).exits(2).raises(&["queue-delay"]);
    server.cmd("HSET bull:orders:p:processed bull:orders:c null");
    assert_has(
        &audit(&server, ALL).exits(0).json["queues"],
        json!([{"workers": 1}]),
    );
}

#[test]
fn celery_queues_come_from_the_members_of_the_bindings() {
    let task = r#"'{"body":"W1tdLCB7fSwge31d","headers":{"task":"t","id":"$I"},"properties":{"delivery_info":{},"delivery_tag":"$I"}}'"#;
    let server = Server::start();
    for (prefix, exchange, separator) in [
        ("", "tasks", r"\x06\x16"),
        ("", "tasks", ":"),
        ("app:", "celery", ":"),
    ] {
        server.cmd("FLUSHALL");
        let mut lines = vec![format!(
            "SADD '{prefix}_kombu.binding.{exchange}' '{exchange}{separator}{separator}tasks'"
        )];
        lines.extend(
            [1, 5, 8].map(|step| format!("500x LPUSH '{prefix}tasks{separator}{step}' {task}")),
        );
        play_all(&server, &lines);
        let status = server.redlq("status --json").run().exits(0).json();
        let row = json!({"name": "tasks", "depth": 1_500, "findings": ["no-worker"]});
        assert_has(
            &json!([status["queues"], status["unchecked"]]),
            json!([[row], []]),
        );
        for queue in ["tasks", "--match *"] {
            assert_eq!(
                listed(&server, &format!("{queue} --state waiting")).len(),
                1_500
            );
        }
    }
}

#[test]
fn jobs_of_a_low_priority_that_starve_behind_fresh_ones_are_late() {
    let server = played(&BULLMQ);
    play(
        &server,
        &[
            "SET bull:orders:stalled-check 1",
            "20x HSET bull:orders:new$I name a opts {} timestamp $MS",
            "20x ZADD bull:orders:prioritized 1 new$I",
        ],
    );
    audit(&server, ALL).exits(0);
    play(
        &server,
        &[
            "20x HSET bull:orders:old$I name a opts {} timestamp $MS-3600000",
            "20x ZADD bull:orders:prioritized 9 old$I",
        ],
    );
    audit(&server, ALL).exits(1).raises(&["queue-delay"]);
}

#[test]
fn laravels_jobs_that_were_reserved_long_ago_are_stalled() {
    let server = Server::start();
    super::incidents::stage(&server, "laravel-reserved");
    let report = audit(&server, ALL).exits(1).raises(&["stalled-jobs"]);
    assert_has(&report.json["queues"], json!([{"name": "default", "states": {"active": 8}}]));
}
