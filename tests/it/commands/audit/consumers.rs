//! Who holds what, and what can't be judged.

use serde_json::json;

use crate::support::{Server, audit, holdings, play, staged, wait_until};

const INCOMPLETE: &str = "Not everything could be checked";

#[test]
fn leaked_consumers_are_a_thousand_that_are_idle_and_hold_nothing() {
    let server = staged("G; LEAK 999; LATER; XGROUP CREATECONSUMER s g new");
    audit(&server, "s").exits(0);
    play(&server, "LATER");
    assert_eq!(
        audit(&server, "s").exits(1).the("leaked-consumers")["details"]["total"],
        1000
    );
    audit(&server, "s --dead-consumer-after 1d").exits(0);
}

#[test]
fn a_vast_number_of_consumers_is_reported_without_listing_them() {
    let server = staged("G; LEAK 25000; LATER; CONFIG RESETSTAT");
    let report = audit(&server, "s").exits(1).raises(&["leaked-consumers"]);
    assert_eq!(report.the("leaked-consumers")["details"]["total"], 25000);
    assert_eq!(report.group()["consumers"], json!([]));
    assert!(report.lists("warnings", "consumers"), "{report}");
    assert_eq!(server.info("cmdstat_xinfo|consumers"), None);
}

#[test]
fn an_entry_counts_once_as_orphaned_else_poison_else_stale() {
    let server =
        staged("ADD 4; G; READ 4; TRIES 1-0 9; TRIES 2-0 6; TRIES 3-0 5; XDEL s 1-0; LATER");
    let report = audit(&server, "s").exits(2);
    assert_eq!(
        report.the("orphaned-pel-entry")["details"]["shown"],
        json!(["1-0"])
    );
    assert_eq!(
        report.the("poison-candidate")["details"]["shown"],
        json!(["2-0"])
    );
    assert_eq!(
        report.the("stale-pending-entry")["details"]["shown"],
        json!(["3-0", "4-0"])
    );
}

#[test]
fn entries_released_by_xnack_have_no_owner_and_a_fatal_one_is_poison() {
    let server = staged("ADD 3; G; READ 3");
    let released = server.try_cmd("XNACK s g FAIL IDS 1 1-0");
    assert_eq!(released.is_ok(), server.version() >= (8, 8), "{released:?}");
    if released.is_err() {
        return;
    }
    server.redlq("audit s").run().exits(0).prints(INCOMPLETE);
    server.cmd("XNACK s g FATAL IDS 1 2-0");

    let report = audit(&server, "s --skip stale-pending-entry")
        .exits(2)
        .raises(&["poison-candidate"]);
    assert_eq!(
        report.the("poison-candidate")["details"]["shown"],
        json!(["2-0"])
    );
    let group = report.group();
    assert_eq!(group["pending_total"], 3);
    assert_eq!(group["consumers"].as_array().unwrap().len(), 1);
    assert_eq!(group["consumers"][0]["pending"], 1);
    assert!(
        group["age_stats"]["max_ms"].as_u64().unwrap() < 600_000,
        "{report}"
    );

    server.redlq("repair poison s g --yes").run().exits(0);
    assert_eq!(holdings(&server, "s", "g"), ["1-0  1", "3-0 c 1"]);
    let triaged = server.redlq("triage s:dlq --json").run().exits(0).json();
    assert_eq!(triaged["entries"][0]["message_id"], "2-0");
}

#[test]
fn on_a_replica_orphans_are_found_and_liveness_is_not_judged() {
    let primary = Server::with("--repl-diskless-sync-delay 0");
    play(&primary, "ADD 3; G; READ 3; XDEL s 2-0; LATER");
    let replica = Server::with(&format!("--replicaof 127.0.0.1 {}", primary.port()));
    wait_until("the replica to sync", || {
        replica.info("master_link_status").as_deref() == Some("up")
    });

    let skip = "--skip poison-candidate,stale-pending-entry,dead-consumer-candidate";
    let blind = audit(&replica, "s").exits(3);
    assert!(blind.lists("errors", skip), "{blind}");
    let report = audit(&replica, &format!("s {skip}")).exits(2);
    assert_eq!(
        report.the("orphaned-pel-entry")["details"]["shown"],
        json!(["2-0"])
    );
    assert!(report.lists("warnings", "replica"), "{report}");
    replica
        .redlq(&format!("audit s {skip}"))
        .run()
        .exits(2)
        .says("replica")
        .prints(INCOMPLETE);

    drop(primary);
    wait_until("the replica to notice", || {
        replica.info("master_link_status").as_deref() == Some("down")
    });
    assert!(
        audit(&replica, &format!("s {skip}"))
            .exits(3)
            .lists("errors", "lost its primary")
    );
}

#[test]
fn a_missing_dlq_is_remarked_on_but_leaves_nothing_unchecked() {
    let server = staged("G");
    server
        .redlq("audit s --dlq s:dlq")
        .run()
        .exits(0)
        .complains("does not exist")
        .never_says(INCOMPLETE);
}

#[test]
fn eviction_is_a_risk_only_with_a_limit_and_an_allkeys_policy() {
    let server = staged("G");
    for (limit, policy, risk) in [
        ("1gb", "allkeys-lru", true),
        ("1gb", "allkeys-random", true),
        ("0", "allkeys-lru", false),
        ("1gb", "volatile-lru", false),
        ("1gb", "noeviction", false),
    ] {
        server.cmds(&format!(
            "CONFIG SET maxmemory {limit}; CONFIG SET maxmemory-policy {policy}"
        ));
        let report = audit(&server, "s").exits(0);
        assert_eq!(
            report.all("eviction-risk").len(),
            usize::from(risk),
            "{limit} {policy}: {report}"
        );
        assert_eq!(report.group()["findings"], json!([]));
    }
}
