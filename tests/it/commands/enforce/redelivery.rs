//! Redelivery with back-off, and dead-lettering once the attempts are spent.

use std::time::{Duration, Instant};

use crate::support::{
    BACK_OFF, HOUR, MINUTE, Server, Signal, enforce, field, field_values, fields, governed,
    holdings, length, let_pass, play, play_on, set_policy, tally, wait_for,
};

const TWO_GROUPS: &str = r#"
[dead_letters.dead]

[queues.s]
ack_timeout = "100ms"
redelivery_delay = "100ms"
redelivery_delay_multiplier = 2
max_delivery_attempts = 10
dead_letter = "dead"

[queues.s.groups.g]
redeliver = true
max_delivery_attempts = 3
retry_to = "retry"
"#;

/// Reads `>` and never acks, until the message is dead. Returns the least that each wait can have been.
fn fail_until_dead(server: &Server) -> Vec<Duration> {
    let mut reads = Vec::new();
    wait_for("a dead letter", || {
        let is_dead = length(server, "dead") > 0;
        for stream in ["s", "retry"] {
            let start = Instant::now();
            reads.extend(
                server
                    .read_group(stream, "g", "c", 9)
                    .iter()
                    .map(|_| (start, Instant::now())),
            );
        }
        is_dead.then(|| reads.windows(2).map(|pair| pair[1].1 - pair[0].0).collect())
    })
}

#[test]
fn a_failing_consumer_gets_its_attempts_after_their_delays_and_as_many_again_after_a_redrive() {
    let server = governed(
        TWO_GROUPS,
        "G; XGROUP CREATE s other 0; XGROUP CREATE retry g 0 MKSTREAM; ADD 1",
    );
    let enforcing = server.redlq("enforce --every 20ms --yes").spawn();
    for _ in 0..2 {
        let waits = fail_until_dead(&server);
        assert_eq!(waits.len() + 1, 3, "deliveries");
        // The server counts whole milliseconds.
        assert!(
            waits[0].as_millis() >= 199 && waits[1].as_millis() >= 299,
            "{waits:?}"
        );

        let triaged = server.redlq("triage dead --json").run().exits(0).json();
        assert_eq!(triaged["total"], 1);
        let entry = &triaged["entries"][0];
        assert_eq!(
            [&entry["source"], &entry["handler"], &entry["reason"]],
            ["s", "g", "max_deliveries"]
        );
        assert_eq!(entry["attempts"], 3);

        let redriven = server
            .redlq("redrive dead --yes --json")
            .run()
            .exits(0)
            .json();
        assert_eq!(redriven["targets"][0]["key"], "retry");
        assert_eq!(
            server.stream_fields("retry").pop().unwrap(),
            fields(&[("n", "1")])
        );
    }
    assert_eq!(server.read_group("s", "other", "o", 9).len(), 1);
    enforcing.stop(Signal::TERM).exits(143);
}

#[test]
fn the_delay_grows_by_the_multiplier_up_to_its_cap_and_the_last_attempt_waits_only_for_its_ack() {
    let server = governed(BACK_OFF, "ADD 1; G");
    for (minutes, outcome) in [
        (20, "redelivered"),
        (30, "redelivered"),
        (40, "redelivered"),
        (40, "redelivered"),
        (10, "dead_lettered"),
    ] {
        assert_eq!(server.read_group("s", "g", "c", 9).len(), 1);
        let_pass(&server, "s", MINUTE * (minutes - 1));
        assert_eq!(tally(&enforce(&server, 0)), "", "before {minutes} minutes");
        let_pass(&server, "s", MINUTE);
        assert_eq!(
            tally(&enforce(&server, 0)),
            format!("{outcome} 1"),
            "after {minutes} minutes"
        );
        assert_eq!(server.pending("s", "g"), []);
    }
    assert_eq!(server.read_group("s", "g", "c", 9), []);
    assert_eq!(field_values(&server, "dead", "redlq.attempts"), ["5"]);
}

#[test]
fn a_redelivery_keeps_the_fields_and_replaces_its_own_marks() {
    let server = governed(BACK_OFF, "G");
    let original = fields(&[(&b"z"[..], &b"\xff\x00"[..]), (b"a", b"1.10"), (b"z", b"")]);
    server.xadd("s", "1000-0", &original);
    for attempts in ["1", "2"] {
        play(&server, "READ 1; LATER");
        enforce(&server, 0);
        let entry = server.stream("s").pop().unwrap();
        assert_eq!(entry.fields[..3], original);
        assert_eq!(entry.fields.len(), 3 + 4, "{entry:?}");
        assert_eq!(
            ["redlq.v", "redlq.attempts"].map(|name| field(&entry, name)),
            ["1", attempts]
        );
    }
    let born: Vec<_> = server.stream("s")[1..]
        .iter()
        .map(|entry| field(entry, "redlq.born"))
        .collect();
    assert_eq!(born[0], born[1]);
}

#[test]
fn claims_by_the_application_count_as_attempts_too() {
    let server = governed(BACK_OFF, "ADD 1; G; READ 1; TRIES 1-0 3; LATER");
    assert_eq!(tally(&enforce(&server, 0)), "redelivered 1");
    let id = server.read_group("s", "g", "c", 1).remove(0).id;
    play(&server, &format!("TRIES {id} 2; LATER"));
    assert_eq!(tally(&enforce(&server, 0)), "dead_lettered 1");
}

#[test]
fn without_a_limit_attempts_are_unlimited_and_the_delay_never_overflows() {
    let unlimited = BACK_OFF.replace("max_delivery_attempts = 5", "");
    let server = governed(&unlimited, "ADD 2; G; READ 2; TRIES 1-0 5000; LATER");
    set_policy(
        &server,
        &unlimited.replace("max_redelivery_delay = \"30m\"", ""),
    );
    assert_eq!(tally(&enforce(&server, 0)), "redelivered 1");
    set_policy(&server, &unlimited);
    assert_eq!(tally(&enforce(&server, 0)), "redelivered 1");
}

#[test]
fn with_redelivery_off_it_only_dead_letters_and_waits_a_minute_for_an_ack() {
    let policy = "[dead_letters.dead]\n[queues.s]\nmax_delivery_attempts = 3\ndead_letter = 'dead'";
    let server = governed(policy, "ADD 2; G; READ 2; LATER; TRIES 2-0 3");
    assert_eq!(tally(&enforce(&server, 0)), "");
    let_pass(&server, "s", MINUTE);
    assert_eq!(tally(&enforce(&server, 0)), "dead_lettered 1");
    assert_eq!(holdings(&server, "s", "g"), ["1-0 c 1"]);
}

#[test]
fn without_a_dead_letter_queue_a_spent_entry_stays_and_is_reported() {
    let policy = BACK_OFF.replace("dead_letter = \"dead\"", "");
    let server = governed(&policy, "ADD 1; G; READ 1; TRIES 1-0 5; LATER");
    let before = server.dump();
    let report = enforce(&server, 1);
    assert_eq!(tally(&report), "skipped 1");
    assert!(
        report["skips"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("dead_letter"),
        "{report}"
    );
    assert_eq!(server.dump(), before);
}

#[test]
fn nothing_is_redelivered_where_another_group_would_get_it_or_nobody_would() {
    let server = Server::start();
    for (retry_to, script) in [
        ("", "XGROUP CREATE s other $"),
        ("retry_to = 's'", "XGROUP CREATE s other $"),
        ("retry_to = 'retry'", ""),
        ("retry_to = 'retry'", "XADD retry * n 0"),
        (
            "retry_to = 'retry'",
            "XGROUP CREATE retry g 0 MKSTREAM; XGROUP CREATE retry other 0",
        ),
        ("retry_to = 'dead'", "XGROUP CREATE dead g 0 MKSTREAM"),
    ] {
        set_policy(
            &server,
            &format!("{BACK_OFF}[queues.s.groups.g]\n{retry_to}"),
        );
        play(
            &server,
            &format!("FLUSHALL; ADD 1; G; READ 1; LATER; {script}"),
        );
        let before = server.dump();
        let output = server.redlq("enforce --yes").run().says("retry_to");
        assert!(matches!(output.code, 1 | 3), "{output}");
        assert!(server.dump() == before, "{retry_to}, {script}: {output}");
    }
}

#[test]
fn a_retry_stream_is_enforced_whatever_its_group_is_called() {
    let policy =
        format!("{BACK_OFF}[queues.s.groups.g]\nretry_to = 'retry'\nmax_delivery_attempts = 3");
    let server = governed(
        &policy,
        "ADD 1; G; READ 1; LATER; XGROUP CREATE retry again 0 MKSTREAM",
    );
    for outcome in ["redelivered 1", "redelivered 1", "dead_lettered 1"] {
        assert_eq!(tally(&enforce(&server, 0)), outcome);
        play_on(&server, "retry", "again", "READ 1; LATER");
    }
    let redriven = server
        .redlq("redrive dead --yes --json")
        .run()
        .exits(0)
        .json();
    assert_eq!(redriven["targets"][0]["key"], "retry");
}

#[test]
fn an_orphan_is_not_redelivered_and_does_not_stop_the_rest() {
    let server = governed(BACK_OFF, "ADD 3; G; READ 3; XDEL s 2-0; LATER");
    assert_eq!(
        server.redlq("enforce --yes --json").run().json()["redelivered"],
        2
    );
    let again: Vec<_> = server
        .read_group("s", "g", "c", 9)
        .iter()
        .map(|entry| field(entry, "n"))
        .collect();
    assert_eq!(again, ["1", "3"]);
}

#[test]
fn marks_that_a_publisher_forged_neither_crash_it_nor_choose_the_destination() {
    let server = governed(BACK_OFF, "G; XGROUP CREATE victim g 0 MKSTREAM");
    for attempts in ["-7", "many", "18446744073709551615"] {
        server.cmd(&format!(
            "XADD s * n 1 redlq.v 1 redlq.attempts {attempts} redlq.born x redlq.source victim"
        ));
    }
    for _ in 0..5 {
        play(&server, "READ 9");
        let_pass(&server, "s", HOUR);
        enforce(&server, 0);
    }
    assert_eq!(server.depth("dead"), 3);
    server.redlq("redrive dead --yes").run().exits(0);
    assert_eq!(server.depth("victim"), 0);
}

#[test]
fn repair_poison_uses_the_policys_dead_letter_queue() {
    let server = governed(BACK_OFF, "ADD 1; G; READ 1; TRIES 1-0 6; LATER");
    server.redlq("repair poison s g --yes").run().exits(0);
    assert_eq!(server.keys(), ["dead", "s"]);
}
