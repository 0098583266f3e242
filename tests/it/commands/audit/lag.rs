//! True lag, entries lost unread, and groups that nobody reads.

use serde_json::json;

use crate::support::{Server, audit, play, staged};

#[test]
fn lag_is_true_wherever_the_cursor_was_put() {
    let server = Server::start();
    for (script, lag) in [
        ("G", 0),
        ("ADD 5; G", 5),
        ("ADD 5; XGROUP CREATE s g $", 0),
        (
            "ADD 5; XGROUP CREATE s g $; XADD s 6-0 n 6; XADD s 7-0 n 7",
            2,
        ),
        ("ADD 5; XGROUP CREATE s g 2-5", 3),
        ("ADD 5; XGROUP CREATE s g 99-0", 0),
        ("ADD 5; G; READ 5; XGROUP SETID s g 1-0", 4),
        ("ADD 5; G; READ 2; XDEL s 5-0", 2),
        ("ADD 5; G; READ 4; XDEL s 5-0", 0),
        ("ADD 5; G; READ 1; XTRIM s MAXLEN 0", 0),
        ("ADD 9; G; READ 1; XTRIM s MAXLEN 4; READ 1", 3),
        (
            "ADD 5; XGROUP CREATE s g 18446744073709551615-18446744073709551615",
            0,
        ),
        ("ADD 3500; G; READ 1; XDEL s 7-0 2000-0", 3497),
    ] {
        play(&server, &format!("FLUSHALL; {script}"));
        let report = audit(&server, "s");
        assert_eq!(report.group()["lag"], lag, "{script}: {report}");
        assert_eq!(report.group().get("lag_capped"), None, "{script}");
    }
}

#[test]
fn the_thresholds_apply_to_true_lag_and_not_to_the_servers() {
    let server = staged("ADD 30; G; READ 1; XTRIM s MAXLEN 11; READ 1; XACK s g 1-0 20-0");
    for (flags, code) in [
        ("--lag-warn 11 --lag-critical 12", 0),
        ("--lag-warn 10 --lag-critical 11", 1),
        ("--lag-warn 5 --lag-critical 10", 2),
    ] {
        audit(&server, &format!("s {flags}")).exits(code);
    }
}

#[test]
fn counting_stops_at_the_critical_threshold_and_says_so() {
    let server = staged("ADD 3000; G; READ 1; XDEL s 7-0");
    let report = audit(&server, "s --lag-warn 10 --lag-critical 100")
        .exits(2)
        .raises(&["group-lag"]);
    assert_eq!(report.group()["lag_capped"], true);
    assert!(
        (100..2998).contains(&report.group()["lag"].as_u64().unwrap()),
        "{report}"
    );
}

#[test]
fn loss_is_critical_only_when_it_is_certain() {
    let server = Server::start();
    let counts_reads = server.version() >= (7, 0);
    let start = "FLUSHALL; ADD 10; G; READ 3; XACK s g 1-0 2-0 3-0";
    for (script, lost) in [
        ("XTRIM s MAXLEN 7", 0),
        ("XTRIM s MAXLEN 6", 1),
        ("XTRIM s MINID 9", 5),
        ("XTRIM s MAXLEN 0", 7),
        ("XDEL s 1-0 2-0 3-0 4-0 5-0", 0),
        ("XDEL s 4-0; XTRIM s MAXLEN 6", 0),
    ] {
        play(&server, &format!("{start}; {script}"));
        let report = audit(&server, "s");
        if counts_reads && lost > 0 {
            assert_eq!(
                report.exits(2).the("unread-entries-lost")["details"]["lost"],
                lost,
                "{script}"
            );
        } else {
            report.exits(0);
        }
    }
}

#[test]
fn a_group_made_after_the_trim_has_lost_nothing() {
    let server = staged("ADD 10; XTRIM s MAXLEN 2; G");
    audit(&server, "s --skip abandoned-group").exits(0);
    play(&server, "READ 1; XACK s g 9-0");
    audit(&server, "s").exits(0);
}

#[test]
fn a_group_is_abandoned_only_with_old_unread_entries_and_no_recent_consumer() {
    let server = Server::start();
    for (script, lag) in [
        ("ADD 5; G; READ 1; XACK s g 1-0; LATER", Some(4)),
        ("ADD 5; G; READ 1; XACK s g 1-0", None),
        (
            "ADD 5; G; READ 1; LATER; READ 1 other; XACK s g 1-0 2-0",
            None,
        ),
        ("ADD 1; G; READ 1; XACK s g 1-0; LATER", None),
        ("ADD 1; G; READ 1; XACK s g 1-0; LATER; XADD s * n 2", None),
        ("G; XADD s * n 1", None),
        ("G", None),
    ] {
        play(&server, &format!("FLUSHALL; {script}"));
        let report = audit(&server, "s");
        let found = report
            .all("abandoned-group")
            .pop()
            .map(|finding| finding["details"]["lag"].clone());
        assert_eq!(found, lag.map(|lag| json!(lag)), "{script}: {report}");
        report.exits(lag.is_some().into());
    }
}
