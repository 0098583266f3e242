//! Entries that outlive their queue's `ttl`.

use crate::support::{
    BACK_OFF, HOUR, ago, audit, enforce, field_values, fields, governed, holdings, play, play_on,
    set_policy, tally,
};

const EXPIRING: &str =
    "[dead_letters.expired]\n[queues.s]\nttl = '1d'\nexpiry = 'expired'\nack_timeout = '10m'\n";

#[test]
fn an_old_entry_expires_once_if_a_group_has_not_finished_it_and_nobody_is_working_on_it() {
    let server = governed(
        EXPIRING,
        "OLD 6; XADD s * n young; G; READ 4; XACK s g @1 @2; XGROUP CREATE s other 0;
         XREADGROUP GROUP other o COUNT 5 STREAMS s >; XACK s other @1; LATER;
         XCLAIM s other o 0 @4",
    );
    assert_eq!(tally(&enforce(&server, 0)), "expired 4");
    assert_eq!(field_values(&server, "expired", "n"), ["2", "3", "5", "6"]);
    assert_eq!(field_values(&server, "s", "n"), ["1", "4", "young"]);
    assert_eq!(holdings(&server, "s", "g"), ["1600000000000-4 c 1"]);
    assert_eq!(holdings(&server, "s", "other"), ["1600000000000-4 o 2"]);
    assert_eq!(tally(&enforce(&server, 0)), "");
}

#[test]
fn an_expired_entry_shows_in_triage_and_re_drives_as_a_young_one() {
    let server = governed(EXPIRING, "OLD 1; G");
    enforce(&server, 0);
    let triaged = server.redlq("triage expired --json").run().exits(0).json();
    assert_eq!(
        [
            &triaged["entries"][0]["reason"],
            &triaged["entries"][0]["source"]
        ],
        ["expired", "s"]
    );

    server.redlq("redrive expired --yes").run().exits(0);
    assert_eq!(tally(&enforce(&server, 0)), "");
    assert_eq!(server.stream_fields("s"), [fields(&[("n", "1")])]);
}

#[test]
fn without_an_expiry_queue_it_stays_and_is_reported_even_beside_a_dead_letter_queue() {
    let server = governed(&EXPIRING.replace("expiry =", "dead_letter ="), "OLD 2; G");
    let report = enforce(&server, 1);
    assert_eq!(tally(&report), "skipped 2");
    assert!(
        report["skips"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("expiry"),
        "{report}"
    );
    assert_eq!((server.keys().len(), server.depth("s")), (1, 2));
}

#[test]
fn redelivery_does_not_restart_an_entrys_age() {
    for (retry_to, stream) in [("", "s"), ("retry_to = 'retry'", "retry")] {
        let policy = |ttl| {
            format!(
                "{BACK_OFF}ttl = '{ttl}'\nexpiry = 'old'\n[dead_letters.old]\n[queues.s.groups.g]\n{retry_to}"
            )
        };
        let server = governed(&policy("1d"), "G; XGROUP CREATE retry g 0 MKSTREAM");
        // A young entry ahead of it, so that the old one is not at the head of what is unread.
        play(
            &server,
            &format!(
                "XADD s {}-0 n old; READ 1; LATER; XADD {stream} * n young",
                ago(HOUR * 5)
            ),
        );
        assert_eq!(tally(&enforce(&server, 0)), "redelivered 1");

        set_policy(&server, &policy("4h"));
        assert_eq!(tally(&enforce(&server, 0)), "expired 1", "in {stream}");
        assert_eq!(field_values(&server, "old", "n"), ["old"]);
        assert_eq!(server.read_group(stream, "g", "c", 9).len(), 1);
    }
}

#[test]
fn an_entry_that_is_both_old_and_due_is_moved_once() {
    let policy = format!("{BACK_OFF}ttl = '1d'\nexpiry = 'old'\n[dead_letters.old]");
    let server = governed(&policy, "OLD 2; G; READ 2; TRIES @2 5; LATER");
    let report = enforce(&server, 0);
    assert_eq!(report["redelivered"], 0, "{report}");
    assert_eq!(server.depth("old") + server.depth("dead"), 2);
}

#[test]
fn expiring_thousands_leaves_nothing_for_an_audit_to_call_lost_or_orphaned() {
    let server = governed(EXPIRING, "OLD 3000; G; READ 1200; LATER; XADD s * n young");
    play_on(&server, "s", "other", "G; READ 1; XACK s g @1");
    assert_eq!(tally(&enforce(&server, 0)), "expired 3000");
    assert_eq!(
        field_values(&server, "expired", "n"),
        (1..=3000).map(|n| n.to_string()).collect::<Vec<_>>()
    );
    audit(&server, "").raises(&["dead-letters"]);
}

#[test]
fn a_stream_that_has_no_group_yet_keeps_its_entries() {
    let server = governed(EXPIRING, "ADD 2");
    server.redlq("enforce --yes").run();
    assert_eq!(server.depth("s"), 2);
}
