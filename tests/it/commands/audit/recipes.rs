//! What `docs/audit.md` shows is run as shown.

use super::monitor::{Monitor, exit_code};
use crate::support::{AUDIT_DOCS, Report, command_lines, play_on, staged};

#[test]
fn every_command_line_passes_a_healthy_server() {
    let server =
        staged("XGROUP CREATE orders billing 0 MKSTREAM; XGROUP CREATE shop.mail g 0 MKSTREAM");
    let lines = command_lines(AUDIT_DOCS);
    assert!(lines.len() >= 8, "{lines:?}");
    for line in lines
        .into_iter()
        .filter(|line| !line.contains("--listen") && !line.contains("--watch"))
    {
        server
            .shell(&line.replace("/var/lib/node_exporter/", ""))
            .run()
            .exits(0);
    }
}

#[test]
fn the_only_line_leaves_the_kinds_of_redis_streams_audit() {
    let server = staged("");
    play_on(
        &server,
        "orders",
        "g",
        "ADD 9; G; LEAK 1000; READ 1; XTRIM s MAXLEN 2; LATER",
    );
    let line = command_lines(AUDIT_DOCS)
        .into_iter()
        .find(|line| line.contains("--only orphaned"))
        .unwrap();
    Report::of(&server.shell(&format!("{line} --json")).run())
        .raises(&["orphaned-pel-entry", "dead-consumer-candidate"]);
}

#[test]
fn the_alert_rules_pass_their_tests_and_every_gauge_named_is_written() {
    let server = staged("G");
    let rules = include_str!("../../../../examples/prometheus/redlq.rules.yml");
    let tests = include_str!("../../../../examples/prometheus/redlq.rules.test.yml");
    server
        .shell("promtool test rules tests.yml")
        .file("redlq.rules.yml", rules)
        .file("tests.yml", tests)
        .run()
        .exits(0);

    let metrics =
        Monitor::start(&server, "s").until("an audit", |metrics| exit_code(metrics) == 0.0);
    for gauge in regex::Regex::new(r"redlq_\w+")
        .unwrap()
        .find_iter(&[AUDIT_DOCS, rules].concat())
    {
        assert!(
            metrics.contains(&format!("# TYPE {} gauge", gauge.as_str())),
            "{}",
            gauge.as_str()
        );
    }
}
