//! Small states, each from a public report, that trip other tools.

use serde_json::json;

use crate::support::{audit, holdings, play, staged, string};

/// redis/redis#13314
#[test]
fn an_entry_deleted_from_the_middle_is_the_one_orphan() {
    let server = staged("ADD 3; G; READ 3; XDEL s 2-0");
    let report = audit(&server, "s").exits(2).raises(&["orphaned-pel-entry"]);
    assert_eq!(
        report.the("orphaned-pel-entry")["details"],
        json!({"total": 1, "shown": ["2-0"]})
    );
}

/// redis/redis#10756
#[test]
fn the_remedy_for_trimmed_entries_leaves_the_survivor_as_it_was() {
    let server = staged("ADD 3; G; READ 3; XTRIM s MAXLEN 1");
    let report = audit(&server, "s").exits(2).raises(&["orphaned-pel-entry"]);
    let finding = report.the("orphaned-pel-entry");
    assert_eq!(
        finding["details"],
        json!({"total": 2, "shown": ["1-0", "2-0"]})
    );

    server.cmd(string(&finding["remedy"]["command"]));
    assert_eq!(holdings(&server, "s", "g"), ["3-0 c 1"]);
    audit(&server, "s").exits(0);
}

/// redis/redis#13957
#[test]
fn a_group_that_caught_up_after_a_trim_has_no_lag() {
    let server = staged("ADD 5; G; READ 1; XTRIM s MAXLEN 1; READ 1; XACK s g 1-0 5-0");
    assert_eq!(audit(&server, "s --lag-warn 1").exits(0).group()["lag"], 0);
}

/// valkey-io/valkey#1951
#[test]
fn lag_is_counted_where_the_server_says_null() {
    let server = staged("ADD 4; G; READ 2; XACK s g 1-0 2-0; XDEL s 3-0");
    let report = audit(&server, "s").exits(0);
    assert_eq!(report.group()["lag"], 1);
    assert!(report.all("lag-unavailable").is_empty(), "{report}");
}

/// fazer-ai/chatwoot#572
#[test]
fn entries_trimmed_before_they_were_read_are_counted() {
    let server = staged("ADD 10; G; READ 3; XACK s g 1-0 2-0 3-0; XTRIM s MAXLEN 2");
    let (code, severity, lost) = if server.version() < (7, 0) {
        (0, "INFO", json!(null))
    } else {
        (2, "CRITICAL", json!(5))
    };
    let report = audit(&server, "s").exits(code);
    assert_eq!(report.group()["lag"], 2);
    let finding = report.the("unread-entries-lost");
    assert_eq!(finding["severity"], severity);
    assert_eq!(finding["details"].get("lost"), Some(&lost));
}

/// redis/redis#8635, redis/redis#9745
#[test]
fn thousands_of_leaked_consumers_are_one_finding_and_the_repair_spares_a_holder() {
    let server = staged("ADD 1; G; LEAK 5000; READ 1; LATER");
    let report = audit(
        &server,
        "s --skip stale-pending-entry --skip dead-consumer-candidate",
    )
    .exits(1)
    .raises(&["leaked-consumers"]);
    assert_eq!(report.the("leaked-consumers")["details"]["total"], 5000);

    let repaired = server
        .redlq("repair consumers s g --yes --json")
        .run()
        .exits(0)
        .json();
    assert_eq!(repaired["moved"], 5000);
    assert_eq!(holdings(&server, "s", "g"), ["1-0 c 1"]);
    assert_eq!(
        audit(&server, "s").group()["consumers"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

/// redis/redis#9996
#[test]
fn a_consumer_that_holds_an_entry_and_keeps_polling_is_not_dead() {
    let server = staged("ADD 1; G; READ 1; LATER");
    audit(&server, "s").raises(&["stale-pending-entry", "dead-consumer-candidate"]);

    play(&server, "READ 1");
    let report = audit(&server, "s").exits(1);
    if server.version() >= (7, 2) {
        let report = report.raises(&["stale-pending-entry"]);
        assert!(
            report.group()["consumers"][0]["inactive_ms"]
                .as_u64()
                .unwrap()
                >= 3_600_000
        );
    } else {
        // These servers don't record an empty poll, and the finding must own up to that.
        let finding = report.the("dead-consumer-candidate");
        assert_eq!(finding["details"].get("inactive_ms"), Some(&json!(null)));
        assert!(finding.to_string().contains("progress"), "{finding:#}");
    }
}

/// PrefectHQ/prefect#22200
#[test]
fn a_group_that_nobody_reads_is_abandoned_far_below_the_lag_threshold() {
    let report = audit(&staged("ADD 50; G"), "s")
        .exits(1)
        .raises(&["abandoned-group"]);
    assert_eq!(report.the("abandoned-group")["details"]["lag"], 50);
}
