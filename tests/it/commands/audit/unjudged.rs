//! An audit that could not see what it was asked about fails, instead of passing.

use serde_json::json;

use super::incidents::{incident, played};
use crate::support::{audit, summary};

#[test]
fn a_check_of_a_queue_that_may_not_run_fails_even_a_quiet_audit_until_it_is_skipped() {
    let server = incident("wrong-database");
    let url = server.user("narrow", "~* +@all -srandmember");
    let line = format!("audit --match * --db 12 --quiet --url {url} --delay-warn 1d");
    server
        .redlq(&line)
        .run()
        .exits(3)
        .complains("no-worker could not be checked")
        .complains("--skip no-worker");
    let quiet = server
        .redlq(&format!("{line} --skip no-worker,paused-queue"))
        .run()
        .exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
}

#[test]
fn what_other_evidence_stands_in_for_is_only_a_note() {
    let server = incident("bullmq-parent-blocked");
    let url = server.user("managed", "~* +@all -client -info");
    let line = format!("--match '*' --skip dead-letters,blocked-jobs --url {url}");
    audit(&server, &line).exits(0);
    server.cmds("DEL bull:orders:stalled-check; LPUSH bull:orders:wait p");
    let report = audit(&server, &line).exits(2).raises(&["no-worker"]);
    assert!(report.lists("warnings", "stalled-check"), "{report}");
}

#[test]
fn a_missing_dlq_is_an_error_where_it_exists_under_another_spelling_or_in_another_database() {
    let server = played(&["RPUSH orders.dlq x", "SELECT 4", "RPUSH mail:dlq x"]);
    for slip in ["orders:dlq", "Orders_DLQ"] {
        assert!(
            audit(&server, &format!("--dlq {slip}"))
                .exits(3)
                .lists("errors", "but orders.dlq does")
        );
    }
    assert!(
        audit(&server, "--dlq mail:dlq")
            .exits(3)
            .lists("errors", "--db 4")
    );
    audit(&server, "--dlq drained:dlq").exits(0);
    audit(&server, "--dlq orders:dlq --dlq orders.dlq").exits(1);
    // Its queue is here, so the other database is another application's.
    server.cmd("RPUSH mail job");
    audit(&server, "--dlq mail:dlq").exits(0);
}

#[test]
fn dlq_since_counts_as_triage_does_where_ids_are_not_the_times_of_failure() {
    for first_id in ["1", "1600000000000"] {
        let server = played(&[
            &format!("4x XADD s:dlq {first_id}-$I error timeout failed_at $MS-172800000"),
            &format!("3x XADD s:dlq {first_id}-1$I error timeout failed_at $MS-60000"),
        ]);
        assert_eq!(summary(&server, "s:dlq --since 1h")["matched"], 3);
        let depth = || {
            audit(&server, "--dlq s:dlq --dlq-since 1h").exits(1).json["dlqs"][0]["total"].clone()
        };
        assert_eq!(depth(), json!(3));
        server.create_group("s:dlq", "g");
        assert_eq!(depth(), json!(3));
    }
}
