//! The first seven findings, their thresholds, and the exit codes.

use serde_json::{Value, json};

use crate::support::{Server, assert_has, column, fields, items, wait_until, words};

/// Stream `s` with ids `1-0` to `added-0`, of which consumer `c` of group `g` holds `read`.
fn group(added: usize, read: usize) -> Server {
    let server = Server::start();
    server.create_group("s", "g");
    server.pipeline((1..=added).map(|n| words(&format!("XADD s {n}-0 f v"))));
    if read > 0 {
        server.read_group("s", "g", "c", read);
    }
    server
}

/// The warnings and critical findings of the one group. Each must have a remedy that the text shows.
#[track_caller]
fn findings(server: &Server, flags: &str, exit: i32) -> Value {
    // A slow machine must not turn entries stale, nor consumers dead, by itself.
    let patient =
        ["--stale-after", "--dead-consumer-after"].map(|flag| match flags.contains(flag) {
            true => String::new(),
            false => format!("{flag} 10m"),
        });
    let audit = || {
        server.redlq(&format!(
            "audit s --skip abandoned-group {flags} {}",
            patient.join(" ")
        ))
    };
    let report = audit().arg("--json").run().exits(exit).json();
    assert_has(&report, json!({"exit_code": exit, "errors": []}));
    let mut found = report["groups"][0]["findings"].as_array().unwrap().clone();
    found.retain(|finding| finding["severity"] != "INFO");
    found
        .iter()
        .fold(audit().run().exits(exit), |text, finding| {
            assert_has(finding, json!({"stream": "s", "group": "g"}));
            assert!(finding["remedy"]["explanation"].is_string(), "{finding}");
            assert!(
                finding["remedy"]["command"]
                    .as_str()
                    .unwrap()
                    .starts_with('X'),
                "{finding}"
            );
            text.prints(finding["kind"].as_str().unwrap())
                .prints(finding["severity"].as_str().unwrap())
        });
    found.into()
}

#[test]
fn a_healthy_group_exits_0_with_its_figures() {
    let server = group(5, 3);
    server
        .cmds("XCLAIM s g c 0 1-0 IDLE 700000 JUSTID; XCLAIM s g d 0 2-0 IDLE 4000000 JUSTID; XACK s g 3-0");
    let audit = "audit s --stale-after 2h --dead-consumer-after 100000d";
    let report = server.redlq(audit).arg("--json").run().exits(0).json();
    assert_has(
        &report,
        json!({"findings": [], "errors": [], "warnings": [], "exit_code": 0, "groups": [{
            "stream": "s", "group": "g", "pending_total": 2, "lag": 2,
            "consumers": [{"name": "c", "pending": 1}, {"name": "d", "pending": 1}],
            "age_stats": {"count": 2, "buckets": {"<1s": 0, "1s-10s": 0, "10s-1m": 0, "1m-10m": 0, "10m-1h": 1, ">1h": 1}},
        }]}),
    );
    let (ages, consumer) = (
        &report["groups"][0]["age_stats"],
        &report["groups"][0]["consumers"][0],
    );
    for (name, least) in [
        ("min_ms", 700_000.0),
        ("mean_ms", 2_350_000.0),
        ("max_ms", 4_000_000.0),
    ] {
        assert!(
            (least..least + 300_000.0).contains(&ages[name].as_f64().unwrap()),
            "{ages}"
        );
    }
    assert!(consumer["idle_ms"].is_u64());
    assert_eq!(
        consumer["inactive_ms"].is_null(),
        server.version() < (7, 2),
        "{consumer}"
    );
    server.redlq(audit).run().exits(0).prints(&server.address());
}

#[test]
fn a_large_pel_warns_and_then_is_critical() {
    let server = group(1000, 1000);
    let growth = |severity| json!([{"kind": "pel-growth", "severity": severity, "details": {"pending_total": 1000}}]);
    assert_has(&findings(&server, "", 1), growth("WARNING"));
    assert_has(
        &findings(&server, "--pel-warn 10 --pel-critical 1000", 2),
        growth("CRITICAL"),
    );
    assert_has(&findings(&server, "--pel-warn 1001", 0), json!([]));
}

#[test]
fn lag_warns_and_then_is_critical() {
    let server = group(1001, 1);
    let lag =
        |severity| json!([{"kind": "group-lag", "severity": severity, "details": {"lag": 1000}}]);
    assert_has(&findings(&server, "", 1), lag("WARNING"));
    assert_has(
        &findings(&server, "--lag-warn 10 --lag-critical 1000", 2),
        lag("CRITICAL"),
    );
    assert_has(&findings(&server, "--lag-warn 1001", 0), json!([]));
}

#[test]
fn lag_that_can_be_neither_read_nor_counted_is_info_once_that_is_accepted() {
    let server = group(4, 1);
    server.cmds("XACK s g 1-0; XDEL s 3-0");
    let url = server.user("blind", "~* +@all -xrange -xrevrange");
    let report = server
        .redlq("audit s --skip group-lag,queue-delay --json --url")
        .arg(url)
        .run()
        .exits(0)
        .json();
    let unavailable =
        json!({"lag": null, "findings": [{"kind": "lag-unavailable", "severity": "INFO"}]});
    assert_has(&report["groups"][0], unavailable);
}

#[test]
fn trimmed_and_deleted_entries_are_orphans_and_the_remedy_acks_only_them() {
    let server = group(5, 5);
    server.cmds("XTRIM s MAXLEN 4; XDEL s 3-0");
    let found = findings(&server, "", 2);
    assert_has(
        &found,
        json!([{"kind": "orphaned-pel-entry", "severity": "CRITICAL", "details": {"total": 2, "shown": ["1-0", "3-0"]}}]),
    );
    server.cmd(found[0]["remedy"]["command"].as_str().unwrap());
    let left: Vec<_> = server
        .pending("s", "g")
        .into_iter()
        .map(|entry| entry.id)
        .collect();
    assert_eq!(left, ["2-0", "4-0", "5-0"]);
}

#[test]
fn a_finding_shows_twenty_ids_and_counts_all_pages() {
    let server = group(2500, 2500);
    server.cmd("XTRIM s MAXLEN 100");
    let shown: Vec<_> = (1..=20).map(|n| format!("{n}-0")).collect();
    let details = json!({"total": 2400, "shown": shown, "more": 2380});
    assert_has(
        &findings(&server, "--pel-warn 9999", 2),
        json!([{"details": details}]),
    );
}

#[test]
fn a_long_pel_is_counted_exactly_however_its_ids_lie_and_with_one_connection_or_two() {
    let server = Server::start();
    server.create_group("s", "g");
    let id = |n: usize| match n {
        ..20_000 => format!("0-{n}"),
        20_000..40_000 => format!("{n}-0"),
        _ => format!("{}-{n}", u64::MAX),
    };
    server.pipeline((1..=60_000).map(|n| words(&format!("XADD s {} f v", id(n)))));
    server.read_group("s", "g", "c", 60_000);
    let poison: Vec<_> = (1..=60).map(|n| id(n * 1_000)).collect();
    server.cmd(&format!(
        "XCLAIM s g c 0 {} RETRYCOUNT 9 JUSTID",
        poison.join(" ")
    ));
    for connections in [2, 1] {
        server.cmd(&format!("CONFIG SET maxclients {}", 1 + connections));
        wait_until("only this test is connected", || {
            server.info("connected_clients").unwrap() == "1"
        });
        let line = "audit s --json --stale-after 1h --dead-consumer-after 1h";
        let report = server.redlq(line).run().exits(2).json();
        assert_eq!(report["groups"][0]["age_stats"]["count"], 60_000);
        let mut findings = items(&report["groups"][0]["findings"]).iter();
        let found = findings.find(|finding| finding["kind"] == "poison-candidate");
        let details = json!({"total": 60, "shown": poison[..20]});
        assert_has(&found.unwrap()["details"], details);
    }
}

#[test]
fn folded_findings_keep_their_own_severity() {
    let server = Server::start();
    server.rpush_all("big:dlq", (0..5_000).map(|n| n.to_string()));
    server.cmds("RPUSH a:dlq x; RPUSH b:dlq x");
    let output = server.redlq("audit --match *").run().exits(2);
    output.prints("and 2 more, as WARNING");
}

#[test]
fn poison_is_more_deliveries_than_the_threshold() {
    let server = group(2, 2);
    server.cmds("XCLAIM s g c 0 1-0 RETRYCOUNT 5 JUSTID; XCLAIM s g c 0 2-0 RETRYCOUNT 6 JUSTID");
    let poison = |ids| json!([{"kind": "poison-candidate", "severity": "CRITICAL", "details": {"shown": ids}}]);
    assert_has(&findings(&server, "", 2), poison(json!(["2-0"])));
    assert_has(
        &findings(&server, "--poison-threshold 4", 2),
        poison(json!(["1-0", "2-0"])),
    );
    assert_has(&findings(&server, "--poison-threshold 6", 0), json!([]));
}

#[test]
fn an_entry_idle_past_the_threshold_is_stale() {
    let server = group(1, 1);
    server.cmd("XCLAIM s g c 0 1-0 IDLE 61000 JUSTID");
    server
        .redlq("audit s")
        .run()
        .exits(1)
        .prints("stale-pending-entry");
    let stale = json!([{"kind": "stale-pending-entry", "severity": "WARNING", "details": {"shown": ["1-0"]}}]);
    for flags in ["--stale-after-seconds 60.5", "--stale-after 1m"] {
        assert_has(&findings(&server, flags, 1), stale.clone());
    }
    for flags in ["--stale-after-seconds 3600", "--stale-after 1h"] {
        assert_has(&findings(&server, flags, 0), json!([]));
    }
}

#[test]
fn only_an_idle_consumer_that_holds_entries_is_dead() {
    let server = group(2, 2);
    server.cmd("XGROUP CREATECONSUMER s g empty-handed");
    wait_until("the consumer to be idle", || {
        server.pending("s", "g")[0].idle_ms > 60
    });
    for flags in [
        "--dead-consumer-after-seconds 0.05",
        "--dead-consumer-after 50ms",
    ] {
        let dead = json!({"kind": "dead-consumer-candidate", "severity": "WARNING", "consumer": "c", "details": {"pending": 2}});
        assert_has(&findings(&server, flags, 1), json!([dead]));
    }
}

#[test]
fn an_entry_counts_once_as_orphaned_else_poison_else_stale() {
    let server = group(3, 3);
    server.cmds(
        "XCLAIM s g c 0 1-0 2-0 IDLE 900000 RETRYCOUNT 9 JUSTID; XCLAIM s g c 0 3-0 IDLE 900000 JUSTID",
    );
    server.cmd("XDEL s 1-0");
    let found = findings(&server, "", 2);
    for (kind, id) in [
        ("orphaned-pel-entry", "1-0"),
        ("poison-candidate", "2-0"),
        ("stale-pending-entry", "3-0"),
    ] {
        let finding = found
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["kind"] == kind)
            .unwrap();
        assert_has(finding, json!({"details": {"total": 1, "shown": [id]}}));
    }
}

#[test]
fn group_narrows_the_audit_and_names_may_hold_colons() {
    let server = Server::start();
    server.create_group("a:b", "c:d");
    server.create_group("a:b", "other");
    let groups = |line| {
        column(
            items(&server.redlq(line).run().exits(0).json()["groups"]),
            "group",
        )
    };
    assert_eq!(groups("audit --stream a:b --json"), json!(["c:d", "other"]));
    assert_eq!(
        groups("audit a:b --stream a:b --group a:b:c:d --json"),
        json!(["c:d"])
    );
    server
        .redlq("audit a:b --group a:b:nope")
        .run()
        .exits(3)
        .says("nope");
}

#[test]
fn an_error_outranks_a_critical_finding_and_the_other_streams_are_still_audited() {
    let server = group(1, 1);
    server.cmd("XDEL s 1-0");
    server.xadd("groupless", "*", &fields(&[("f", "v")]));
    let report = server
        .redlq("audit missing s groupless --json")
        .run()
        .exits(3)
        .json();
    assert_has(
        &report,
        json!({"exit_code": 3, "groups": [{"findings": [{"kind": "orphaned-pel-entry"}]}]}),
    );
    server
        .redlq("audit missing")
        .run()
        .exits(3)
        .prints("nothing was audited");
    let errors = report["errors"].to_string();
    assert!(
        errors.contains("missing") && errors.contains("groupless"),
        "{errors}"
    );
}
