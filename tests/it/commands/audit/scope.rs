//! What an audit leaves out, and what must not raise an alarm.

use serde_json::json;

use crate::support::{TROUBLE, assert_has, audit, samples, set_policy, staged, words};

#[test]
fn ordinary_keys_that_are_no_queues_raise_nothing_and_are_named() {
    let server = staged(
        "ADD 9; G; READ 1; XACK s g 1-0; XADD feed * n 1; ZADD leaderboard 1 ann; RPUSH failed_logins ann;
         RPUSH queue:print page; SET orders:id 7; RPUSH shop:orders:active 7; SET shop:orders:id 7;
         ZADD retry 1 x; SADD queues a; ZADD schedule 1 x",
    );
    server.pipeline((0..300).map(|n| words(&format!("RPUSH recent:user:{n} x"))));
    server.pipeline((0..60).map(|n| words(&format!("XADD sensor:{n} * n 1"))));
    let report = audit(
        &server,
        "--match '*' --exclude 'queue:*' --exclude retry --exclude s?hedule",
    )
    .exits(0);
    assert_has(
        &report.json,
        json!({"queues": [], "warnings": [], "unchecked": [
            {"pattern": "recent:user:*", "type": "list", "count": 300},
            {"pattern": "sensor:*", "type": "stream", "count": 60},
            {"pattern": "failed_logins"},
            {"pattern": "shop:orders:active"},
            {"pattern": "leaderboard", "type": "zset"},
        ]}),
    );
    audit(&server, "--match '*'").exits(0);
    audit(&server, "--match feed").exits(0);
}

#[test]
fn only_reports_the_kinds_that_it_names() {
    let server = staged(TROUBLE);
    audit(&server, "s --only poison-candidate,group-lag")
        .exits(2)
        .raises(&["poison-candidate"]);
    audit(&server, "s --only group-lag").exits(0);
}

#[test]
fn nagios_gets_one_line_with_the_worst_finding_and_figures() {
    let server = staged("G; RPUSH a|b:dlq x");
    let line = server.redlq("audit s -o nagios").run().exits(0).stdout;
    assert!(
        line.starts_with("REDLQ OK - Nothing wrong in 1 group. | critical=0;;;0 "),
        "{line}"
    );
    let line = server
        .redlq("audit --match * -o nagios")
        .run()
        .exits(1)
        .stdout;
    assert_eq!(
        [line.lines().count(), line.matches('|').count()],
        [1, 1],
        "{line}"
    );
    assert!(
        line.starts_with("REDLQ WARNING") && line.contains(" dead_letters=1;"),
        "{line}"
    );
    server
        .redlq("audit --bogus -o nagios")
        .run()
        .exits(3)
        .prints("REDLQ UNKNOWN");
}

#[test]
fn a_declared_dlq_that_is_drained_reads_zero() {
    let server = staged("G");
    set_policy(&server, "[dead_letters.'s:dlq']");
    let metrics = server
        .redlq("audit --match s* -o prometheus")
        .run()
        .exits(0)
        .stdout;
    assert_eq!(samples(&metrics, "dead_letters"), [0.0]);
}
