//! `status`: what is there, and which settings are in force.

use serde_json::{Value, json};

use crate::support::{Babel, Server, governed, items, play_on, staged};

const LAYERED: &str = r#"
[plans.standard]
max_delivery_attempts = 10
ack_timeout = "2m"
redelivery_delay = "5s"

[plans.keep]
max_len = 100

[dead_letters.dead]
plan = "keep"
ttl = "14d"

[queues.s]
plan = "standard"
max_delivery_attempts = 5
dead_letter = "dead"

[queues.s.groups.billing]
max_delivery_attempts = 3
retry_to = "billing:retry"
"#;

const STATE: &str =
    "ADD 9; G; READ 3; XDEL s 5-0; XGROUP CREATE s billing $; XADD dead 86400000-0 n 1;
                     XGROUP CREATE billing:retry billing 0 MKSTREAM";

#[track_caller]
fn status(server: &Server, line: &str, code: i32) -> Value {
    server
        .redlq(&format!("status {line} --json"))
        .run()
        .exits(code)
        .json()
}

#[track_caller]
fn named<'a>(rows: &'a Value, column: &str, name: &str) -> &'a Value {
    items(rows)
        .iter()
        .find(|row| row[column] == name)
        .unwrap_or_else(|| panic!("no {name} in {rows}"))
}

#[track_caller]
fn row<'a>(report: &'a Value, key: &str) -> &'a Value {
    named(&report["queues"], "key", key)
}

fn pick<const N: usize>(row: &Value, names: [&str; N]) -> Value {
    names.iter().map(|name| row[name].clone()).collect()
}

#[test]
fn every_declared_key_has_its_depth_oldest_entry_and_groups() {
    let report = status(&governed(LAYERED, STATE), "", 0);
    assert_eq!(items(&report["queues"]).len(), 3);
    for (key, expected) in [
        ("s", json!(["stream", "queue", 8, []])),
        ("billing:retry", json!(["stream", "retry", 0, []])),
        ("dead", json!(["stream", "dead_letter", 1, []])),
    ] {
        assert_eq!(
            pick(row(&report, key), ["type", "role", "depth", "problems"]),
            expected
        );
    }
    assert!(
        row(&report, "dead")["oldest"]
            .to_string()
            .contains("1970-01-02T00:00:00"),
        "{report}"
    );
    assert!(row(&report, "billing:retry")["oldest"].is_null());
    let group = named(&row(&report, "s")["groups"], "name", "g");
    assert_eq!(
        pick(group, ["lag", "pending", "consumers"]),
        json!([5, 3, 1])
    );
}

#[test]
fn a_group_overrides_its_queue_and_a_queue_its_plan_and_each_setting_says_where_it_is_from() {
    let report = status(&governed(LAYERED, STATE), "", 0);
    let queue = row(&report, "s");
    let billing = named(&queue["groups"], "name", "billing");
    let retry = named(&row(&report, "billing:retry")["groups"], "name", "billing");
    for (owner, setting, value, from) in [
        (queue, "ack_timeout", json!("2m"), "standard"),
        (queue, "max_delivery_attempts", json!(5), "queue"),
        (queue, "redeliver", json!(false), "default"),
        (billing, "max_delivery_attempts", json!(3), "group"),
        (billing, "dead_letter", json!("dead"), "queue"),
        (billing, "redelivery_delay", json!("5s"), "standard"),
        (retry, "max_delivery_attempts", json!(3), "group"),
        (row(&report, "dead"), "max_len", json!(100), "keep"),
    ] {
        let found = &owner["settings"][setting];
        assert_eq!(found["value"], value, "{setting} of {owner}");
        assert!(
            found["from"].as_str().unwrap().contains(from),
            "{setting} of {owner}"
        );
    }
}

#[test]
fn text_shows_the_same_within_80_columns_and_changes_nothing() {
    let server = governed(LAYERED, STATE);
    let before = server.dump();
    let reader = server.user("reader", "~* +@read");
    let output = server
        .redlq(&format!("status --url {reader}"))
        .run()
        .exits(0);
    for word in [
        "billing:retry",
        "dead",
        "max_delivery_attempts",
        "standard",
        "14d",
        &server.address(),
    ] {
        assert!(output.stdout.contains(word), "no {word} in {output}");
    }
    assert!(
        output.stdout.lines().all(|line| line.chars().count() <= 80),
        "{output}"
    );
    assert_eq!(server.dump(), before);
}

#[test]
fn a_broken_reference_or_a_wrong_type_shows_on_its_own_row() {
    for (lines, code, problem) in [
        ("[queues.q]\ndead_letter = 'nowhere'", 0, "nowhere"),
        ("[queues.q]\nexpiry = 'nowhere'", 0, "nowhere"),
        (
            "[queues.q]\ndead_letter = 'text'\n[dead_letters.text]",
            3,
            "string",
        ),
        ("[queues.text]", 3, "string"),
    ] {
        let server = governed(
            &format!("{LAYERED}{lines}"),
            &format!("{STATE}; SET text x; XADD q * n 1"),
        );
        let report = status(&server, "", code);
        let broken = row(
            &report,
            if lines.contains("queues.q") {
                "q"
            } else {
                "text"
            },
        );
        assert!(
            broken["problems"].to_string().contains(problem),
            "{lines}: {broken}"
        );
        assert_eq!(
            pick(row(&report, "s"), ["depth", "problems"]),
            json!([8, []])
        );
        server.redlq("status").run().exits(code).prints(problem);
    }
}

#[test]
fn a_declared_key_that_does_not_exist_yet_is_empty() {
    let report = status(&governed(LAYERED, "G"), "", 0);
    assert_eq!(
        pick(row(&report, "dead"), ["depth", "oldest", "problems"]),
        json!([0, null, []])
    );
}

#[test]
fn without_a_policy_it_shows_the_streams_and_dlqs_that_match() {
    let server = staged("XADD shop.log * n 1; SET shop.cache x; XADD other * n 1");
    play_on(&server, "shop.\x1b[2J", "g\x07", "ADD 4; G; READ 1");
    server.rpush_all(
        "shop.mail.dlq",
        [Babel::new(1).dead(), Babel::new(2).dead()],
    );

    let report = status(&server, "--match shop.*", 0);
    assert_eq!(items(&report["queues"]).len(), 3, "{report}");
    assert_eq!(row(&report, "shop.\x1b[2J")["groups"][0]["lag"], 3);
    let dlq = row(&report, "shop.mail.dlq");
    assert_eq!(
        pick(dlq, ["type", "role", "depth"]),
        json!(["list", "dead_letter", 2])
    );
    assert!(
        dlq["oldest"].to_string().contains("2023-11-14T22:13:28"),
        "{dlq}"
    );

    server
        .redlq("status --match shop.*")
        .on_terminal()
        .wait()
        .exits(0)
        .never_says("\x1b[2J")
        .never_says("\x07");
    server
        .redlq("status --match typo.*")
        .run()
        .exits(3)
        .says("typo.*");
}

#[test]
fn naming_a_key_narrows_it_to_that_key_with_its_settings() {
    let report = status(&governed(LAYERED, STATE), "dead", 0);
    assert_eq!(items(&report["queues"]).len(), 1);
    assert_eq!(row(&report, "dead")["settings"]["max_len"]["value"], 100);
}

#[test]
fn it_reads_little_of_a_large_queue() {
    let server = staged("ADD 100000; G; READ 20000; XDEL s 30000-0; CONFIG RESETSTAT");
    let report = status(&server, "s", 0);
    let sent: usize = server
        .info("total_net_output_bytes")
        .unwrap()
        .parse()
        .unwrap();
    assert!(sent < 1_000_000, "{sent} bytes were read");

    let group = &row(&report, "s")["groups"][0];
    assert_eq!(group["pending"], 20000);
    assert!(
        group["lag"] == 79999 || group["lag_capped"] == true,
        "{group}"
    );
}
