//! `--dlq`: how many dead letters wait, and what a dead worker left reserved.

use std::time::Duration;

use crate::support::{Babel, HOUR, Proxy, Server, ago, audit, play, staged, words};

#[track_caller]
fn counted(server: &Server, line: &str) -> u64 {
    let report = audit(server, line);
    let found = report.all("dead-letters").pop();
    found.map_or(0, |finding| finding["details"]["total"].as_u64().unwrap())
}

#[test]
fn depth_is_a_warning_and_then_critical_in_streams_and_lists() {
    let server = staged("ADD 3; RPUSH l a b c");
    for key in ["s", "l"] {
        for (flags, code) in [
            ("", 1),
            ("--dlq-warn 3", 1),
            ("--dlq-warn 4", 0),
            ("--dlq-critical 3", 2),
        ] {
            audit(&server, &format!("--dlq {key} {flags}")).exits(code);
        }
        let finding = &audit(&server, &format!("--dlq {key}")).json["findings"][0];
        assert_eq!(finding["kind"], "dead-letters");
        assert_eq!(finding["stream"], key);
        assert_eq!(finding["details"]["total"], 3);
    }
}

#[test]
fn a_thousand_dead_letters_are_critical_by_default() {
    let server = staged("ADD 999");
    audit(&server, "--dlq s").exits(1);
    server.cmd("XADD s * n 1000");
    audit(&server, "--dlq s").exits(2);
}

#[test]
fn in_a_dlq_with_groups_only_unfinished_entries_count() {
    let server = staged("ADD 10; G; READ 6; XACK s g 1-0 2-0 3-0 4-0");
    assert_eq!(counted(&server, "--dlq s"), 6);
    play(&server, "READ 4; XACK s g 5-0 6-0 7-0 8-0 9-0 10-0");
    audit(&server, "--dlq s").exits(0);
    play(&server, "XGROUP CREATE s slow 8-0");
    assert_eq!(counted(&server, "--dlq s"), 2);
}

#[test]
fn a_count_that_lost_its_place_in_a_list_says_so() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    server.rpush_all("l", vec![Babel::new(1).dead(); 500]);
    let later_pages = proxy.intercept(|words| words[0] == b"LRANGE" && words[2] != b"0");
    let line =
        format!("audit --dlq l --dlq-since 2020-01-01 --json --url redis://127.0.0.1:{port}");
    let mut run = server.redlq(&line).spawn();
    let held = later_pages
        .next(|| !run.is_running())
        .expect("a second page");
    server.cmd("LPOP l 2");
    drop((later_pages, held));
    let warnings = run.wait().exits(1).json()["warnings"].to_string();
    assert!(warnings.contains("another client changed l"), "{warnings}");
}

#[test]
fn dlq_since_counts_only_newer_dead_letters() {
    let server = Server::start();
    for age in [HOUR * 48, HOUR * 5, HOUR * 3] {
        server.cmd(&format!("XADD s {}-0 n 1", ago(age)));
        server.rpush_all(
            "l",
            [Babel {
                failed_at_ms: ago(age) as i64,
                ..Babel::new(1)
            }
            .dead()],
        );
    }
    for key in ["s", "l"] {
        for (since, total) in [("2020-01-01", 3), ("1d", 2), ("4h", 1), ("1h", 0)] {
            assert_eq!(
                counted(&server, &format!("--dlq {key} --dlq-since {since}")),
                total,
                "{key} {since}"
            );
        }
    }
}

#[test]
fn dlq_since_does_not_hide_a_list_element_whose_time_is_unknown() {
    assert_eq!(
        counted(&staged("RPUSH l junk"), "--dlq l --dlq-since 1h"),
        1
    );
}

#[test]
fn a_missing_dlq_is_empty_unless_it_must_exist() {
    let server = staged("SET text x");
    assert!(
        audit(&server, "--dlq gone")
            .exits(0)
            .lists("warnings", "gone")
    );
    assert!(
        audit(&server, "--dlq gone --must-exist")
            .exits(3)
            .lists("errors", "gone")
    );
    assert!(
        audit(&server, "--dlq text")
            .exits(3)
            .lists("errors", "string")
    );
}

#[test]
fn reservations_of_a_dead_worker_are_stranded_once_past_the_stale_threshold() {
    let server = Server::start();
    for (dlq, in_flight, deadlines) in [
        (
            "orders.dlq",
            Some("orders:processing"),
            "orders:processing:deadlines",
        ),
        ("queues:mail.dlq", None, "queues:mail:reserved"),
    ] {
        let reserve = |order, overdue: Duration| {
            let message = Babel::new(order).redriven();
            server.send::<()>(
                words("ZADD")
                    .arg(deadlines)
                    .arg(ago(overdue) as u64 / 1000)
                    .arg(&message),
            );
            in_flight.inspect(|list| server.rpush_all(list, [&message]));
        };
        reserve(1, Duration::ZERO);
        audit(&server, &format!("--dlq {dlq} --stale-after 10m")).exits(0);

        reserve(2, HOUR);
        reserve(3, HOUR);
        let report = audit(&server, &format!("--dlq {dlq} --stale-after 10m")).exits(1);
        assert_eq!(report.the("stranded-reservation")["details"]["total"], 2);
        audit(&server, &format!("--dlq {dlq} --stale-after 2h")).exits(0);
    }
}

#[test]
fn entries_left_by_an_interrupted_sdk_redrive_are_stranded() {
    let server = Server::start();
    server.rpush_all(
        "orders.dlq:processing",
        [Babel::new(1).dead(), Babel::new(2).dead()],
    );
    let report = audit(&server, "--dlq orders.dlq").exits(1);
    assert_eq!(report.the("stranded-reservation")["details"]["total"], 2);
}
