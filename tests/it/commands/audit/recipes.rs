//! What `docs/audit.md` shows is run as shown.

use crate::support::{AUDIT_DOCS, Report, command_lines, play_on, staged};

#[test]
fn every_command_line_passes_a_healthy_server() {
    let server =
        staged("XGROUP CREATE orders billing 0 MKSTREAM; XGROUP CREATE shop.mail g 0 MKSTREAM");
    let lines = command_lines(AUDIT_DOCS);
    assert!(lines.len() >= 8, "{lines:?}");
    for line in lines {
        server
            .shell(&line.replace("/var/lib/node_exporter/", ""))
            .run()
            .exits(0);
    }
}

#[test]
fn the_skip_line_leaves_the_kinds_of_redis_streams_audit() {
    let server = staged("");
    play_on(
        &server,
        "orders",
        "g",
        "ADD 9; G; LEAK 1000; READ 1; XTRIM s MAXLEN 2; LATER",
    );
    let line = command_lines(AUDIT_DOCS)
        .into_iter()
        .find(|line| line.contains("--skip"))
        .unwrap();
    Report::of(&server.shell(&format!("{line} --json")).run())
        .raises(&["orphaned-pel-entry", "dead-consumer-candidate"]);
}

#[test]
fn promtool_accepts_the_alert_rules_and_every_gauge_named_is_written() {
    let server = staged("G");
    let rules = AUDIT_DOCS
        .split("```yaml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    server
        .shell("promtool check rules rules.yml")
        .file("rules.yml", rules)
        .run()
        .exits(0);

    let metrics = server.redlq("audit s -o prometheus").run().exits(0).stdout;
    for gauge in regex::Regex::new(r"redlq_\w+")
        .unwrap()
        .find_iter(AUDIT_DOCS)
    {
        assert!(
            metrics.contains(&format!("# TYPE {} gauge", gauge.as_str())),
            "{}",
            gauge.as_str()
        );
    }
}
