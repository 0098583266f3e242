//! The Prometheus and JUnit renderings.

use std::collections::HashSet;

use crate::support::{Server, junit_count, play_on, samples, staged};

const AWKWARD: &str = "a\"b\\c\n<d>&'\x1b[2J]]>é";

/// Two dead consumers, stale entries and an orphan under awkward names; a clean group; and a DLQ.
fn troubled() -> Server {
    let server = staged("G; RPUSH q.dlq a b c d e f g0");
    play_on(
        &server,
        AWKWARD,
        AWKWARD,
        "ADD 17; G; READ 2; READ 2 other; XDEL s 1-0; LATER",
    );
    server
}

#[test]
fn prometheus_has_the_figures_once_each_and_no_timestamps() {
    let metrics = troubled()
        .redlq("audit --match * -o prometheus")
        .run()
        .exits(2)
        .stdout;
    assert_eq!(samples(&metrics, "exit_code"), [2.0]);
    assert!(samples(&metrics, "lag").contains(&13.0), "{metrics}");
    assert!(samples(&metrics, "pending").contains(&4.0), "{metrics}");
    assert!(
        samples(&metrics, "dead_letters").contains(&7.0),
        "{metrics}"
    );
    assert!(
        metrics.contains(r#"kind="orphaned-pel-entry""#),
        "{metrics}"
    );

    // The textfile collector refuses a file with a repeated series or a timestamp.
    let sample =
        regex::Regex::new(r#"^(redlq_\w+(\{(\w+="([^"\\]|\\["\\n])*",?)+\})?) [-+.\de]+$"#)
            .unwrap();
    let mut series = HashSet::new();
    for line in metrics.lines().filter(|line| !line.starts_with('#')) {
        let parts = sample
            .captures(line)
            .unwrap_or_else(|| panic!("not a sample: {line:?}"));
        assert!(series.insert(parts[1].to_owned()), "repeated: {line}");
    }
}

#[test]
fn promtool_accepts_the_metrics_of_clean_troubled_and_failed_audits() {
    let server = troubled();
    for (line, code) in [
        ("s --label state=live", 0),
        ("--match *", 2),
        ("missing", 3),
        ("s --bogus", 3),
    ] {
        let metrics = server
            .redlq(&format!("audit -o prometheus {line}"))
            .run()
            .exits(code)
            .stdout;
        assert!(metrics.contains("# TYPE"), "{metrics}");
        server
            .shell("promtool check metrics < metrics")
            .file("metrics", metrics)
            .run()
            .exits(0);
    }
}

#[test]
fn junit_fails_exactly_when_the_exit_code_does() {
    let server = troubled();
    server.cmds("CONFIG SET maxmemory 1gb; CONFIG SET maxmemory-policy allkeys-lru");
    for (line, code) in [
        ("s", 0),
        ("s --dlq q.dlq --fail-on critical", 0),
        ("s --dlq q.dlq", 1),
        ("--match *", 2),
        ("s missing", 3),
    ] {
        let xml = server
            .redlq(&format!("audit -o junit {line}"))
            .run()
            .exits(code)
            .stdout;
        assert!(junit_count(&xml, "testcase") > 0, "{xml}");
        assert_eq!(
            junit_count(&xml, "failure") > 0,
            matches!(code, 1 | 2),
            "{xml}"
        );
        assert_eq!(junit_count(&xml, "error") > 0, code == 3, "{xml}");
    }
}

#[test]
fn a_junit_failure_carries_its_remedy_and_escaped_names() {
    let xml = troubled()
        .redlq("audit --match * -o junit")
        .run()
        .exits(2)
        .stdout;
    assert!(
        xml.contains("redlq repair orphans") && xml.contains("&lt;d") && !xml.contains("<d>"),
        "{xml}"
    );
}
