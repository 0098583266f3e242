//! `audit` under a policy file.

use serde_json::json;

use crate::support::{
    BACK_OFF, Babel, HOUR, MINUTE, Server, ago, audit, enforce, governed, let_pass, play, play_on,
    set_policy, tally,
};

#[test]
fn with_no_arguments_it_checks_every_queue_retry_stream_and_dlq_of_the_file() {
    let policy = format!("{BACK_OFF}[queues.s.groups.g]\nretry_to = 'retry'\n[queues.second]");
    let server = governed(&policy, "G; XADD dead * n 1");
    ["retry", "second", "undeclared"]
        .iter()
        .for_each(|key| server.create_group(key, "g"));
    let report = audit(&server, "").exits(1).raises(&["dead-letters"]);
    assert_eq!(report.audited(), ["retry/g", "s/g", "second/g"]);
    assert_eq!(audit(&server, "second").exits(0).audited(), ["second/g"]);
}

#[test]
fn thresholds_come_from_the_plan_then_the_queue_then_the_flags() {
    let policy = "[plans.p]\nlag_warn = 2\nlag_critical = 3\n[dead_letters.dead]\ndlq_warn = 2\n[queues.s]\nplan = 'p'\n";
    let server = governed(policy, "ADD 4; G; READ 1; XADD dead * n 1");
    audit(&server, "").exits(2).raises(&["group-lag"]);
    set_policy(&server, &format!("{policy}lag_critical = 9"));
    audit(&server, "").exits(1);
    audit(&server, "s").exits(1);
    audit(&server, "--lag-warn 4").exits(0);
    // A flag wins even when it is given its default value.
    audit(&server, "--lag-warn 1000 --lag-critical 10000 --dlq-warn 1").raises(&["dead-letters"]);
}

#[test]
fn fields_in_the_file_map_a_home_made_layout_and_the_flag_wins() {
    let server = governed(
        "[dead_letters.s]\nfields = { error = 'why' }",
        "XADD s * why first oops second",
    );
    for (flag, error) in [("", "first"), ("--field error=oops", "second")] {
        let triaged = server
            .redlq(&format!("triage s --json {flag}"))
            .run()
            .exits(0)
            .json();
        assert_eq!(triaged["entries"][0]["error"], error);
    }
}

#[test]
fn an_entry_inside_its_back_off_is_not_stale_and_one_past_it_shows_that_enforce_is_not_running() {
    let server = governed(BACK_OFF, "ADD 1; G; READ 1; LATER");
    enforce(&server, 0);
    play(&server, "READ 1");
    let_pass(&server, "s", MINUTE * 29);
    audit(&server, "--skip dead-consumer-candidate").exits(0);

    let_pass(&server, "s", MINUTE * 3);
    let report = audit(&server, "");
    assert!(
        report
            .the("policy-violation")
            .to_string()
            .contains("enforce"),
        "{report}"
    );
}

#[test]
fn each_overdue_limit_is_a_violation_whose_remedy_clears_it() {
    let server = Server::start();
    let expiring = format!("{BACK_OFF}ttl = '1d'\nexpiry = 'dead'");
    for (policy, script) in [
        (BACK_OFF, "ADD 1; G; READ 1; LATER"),
        (BACK_OFF, "ADD 1; G; READ 1; TRIES 1-0 5; LATER"),
        (&expiring, "OLD 1; G"),
        ("[dead_letters.s]\nttl = '1d'", "OLD 1"),
        ("[dead_letters.s]\nmax_len = 1", "ADD 3"),
    ] {
        play(&server, &format!("FLUSHALL; {script}"));
        std::fs::write(server.folder().join("my policy.toml"), policy).unwrap();
        let report = audit(&server, "--config 'my policy.toml'");
        let remedy = &report.the("policy-violation")["remedy"];
        server.cmd(remedy["command"].as_str().unwrap());
        server
            .shell(&format!("{} --yes", remedy["shell"].as_str().unwrap()))
            .run()
            .exits(0);
        let after = audit(&server, "--config 'my policy.toml'");
        assert!(
            after.all("policy-violation").is_empty(),
            "{script}: {after}"
        );
    }
}

#[test]
fn a_limit_that_was_only_just_reached_is_not_a_violation() {
    let policy = format!(
        "{BACK_OFF}ttl = '1h'\nexpiry = 'old'\n[dead_letters.old]\nttl = '1h'\nmax_len = 1"
    );
    let id = ago(HOUR + MINUTE);
    let server = governed(
        &policy,
        &format!("G; XADD s {id}-0 n 1; XADD old {id}-0 n 1; XADD old * n 2; READ 1"),
    );
    let_pass(&server, "s", MINUTE * 21);
    let report = audit(&server, "--stale-after 10m");
    assert!(report.all("policy-violation").is_empty(), "{report}");
}

#[test]
fn a_full_dlq_is_over_its_limit_only_by_what_arrived_before_the_last_pass_was_due() {
    let server = governed(
        "[dead_letters.s]\nmax_len = 2\n[dead_letters.l]\nmax_len = 2",
        "",
    );
    for (minutes, overdue) in [([60, 50, 2, 1], None), ([60, 50, 40, 1], Some(1))] {
        server.cmd("FLUSHALL");
        for arrival in minutes.map(|minutes| ago(MINUTE * minutes)) {
            server.cmd(&format!("XADD s {arrival}-0 n 1"));
            server.rpush_all(
                "l",
                [Babel {
                    failed_at_ms: arrival as i64,
                    ..Babel::new(1)
                }
                .dead()],
            );
        }
        let report = audit(&server, "--stale-after 10m");
        let totals = report
            .all("policy-violation")
            .into_iter()
            .map(|found| found["details"]["total"].as_u64());
        assert_eq!(
            totals.collect::<Vec<_>>(),
            vec![overdue; 2 * usize::from(overdue.is_some())],
            "{report}"
        );
    }
}

#[test]
fn a_broken_reference_is_a_violation_and_the_queue_is_still_audited() {
    let server = governed("", "ADD 2; G; READ 2; XDEL s 1-0; XGROUP CREATE s other $");
    for (lines, word) in [
        ("dead_letter = 'nowhere'", "nowhere"),
        ("expiry = 'nowhere'", "nowhere"),
        (
            "[queues.s.groups.g]\nredeliver = true\nack_timeout = '1h'",
            "retry_to",
        ),
        ("[queues.s.groups.typo]\nmax_delivery_attempts = 3", "typo"),
    ] {
        set_policy(&server, &format!("[queues.s]\n{lines}"));
        let mut kinds = vec!["orphaned-pel-entry", "policy-violation"];
        kinds.extend((word == "typo").then_some("no-consumer-group"));
        let report = audit(&server, "").exits(2).raises(&kinds);
        assert!(
            report.the("policy-violation")["message"]
                .to_string()
                .contains(word),
            "{report}"
        );
    }
}

#[test]
fn attempts_that_the_policy_allows_are_not_poison() {
    let policy = BACK_OFF.replace("max_delivery_attempts = 5", "max_delivery_attempts = 10");
    audit(&governed(&policy, "ADD 1; G; READ 1; TRIES 1-0 7"), "").exits(0);
}

#[test]
fn after_a_pass_with_every_kind_of_work_an_audit_raises_only_dead_letters() {
    let policy = format!(
        "{BACK_OFF}ttl = '1d'\nexpiry = 'old'\n[queues.s.groups.g]\nretry_to = 'retry'\n\
         [dead_letters.old]\nmax_len = 1\narchive = 'kept'\n[dead_letters.shared]\nttl = '1d'\ndrop_unread = true"
    );
    let young = ago(MINUTE);
    let script = format!(
        "OLD 2; G; XADD s {young}-1 n 3; XADD s {young}-2 n 4; READ 4; TRIES {young}-2 5; LATER;
         XGROUP CREATE retry g 0 MKSTREAM"
    );
    let server = governed(&policy, &script);
    play_on(&server, "shared", "g", "OLD 5; G; READ 2; LATER");

    let report = enforce(&server, 0);
    assert_eq!(
        tally(&report),
        "redelivered 1, dead_lettered 1, expired 2, removed 6"
    );
    let actions = report["actions"].as_array().unwrap();
    let to_retry = actions
        .iter()
        .find(|action| action["to"] == "retry")
        .unwrap();
    assert_eq!(
        json!([to_retry["key"], to_retry["group"], to_retry["count"]]),
        json!(["s", "g", 1])
    );
    audit(&server, "")
        .exits(1)
        .raises(&["dead-letters", "dead-letters"]);
}
