//! A declared dead-letter queue is for consuming only.

use crate::support::{Client, POLICY_DOCS, governed};

const TWO_DLQS: &str = "[dead_letters.first]\n[dead_letters.parked]";

#[test]
fn redrive_refuses_it_as_a_destination_whoever_names_it() {
    let server = governed(
        TWO_DLQS,
        "XADD first * n 1 original_stream parked; XADD parked * n 0",
    );
    let before = server.dump();
    server
        .redlq("redrive first --to parked --yes")
        .run()
        .exits(3)
        .complains("parked");
    let skipped = server
        .redlq("redrive first --yes --json")
        .run()
        .exits(1)
        .json();
    assert!(
        skipped["skips"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("dead-letter"),
        "{skipped}"
    );
    server.cmd("DEL parked");
    server
        .redlq("redrive first --to parked --create --yes")
        .run()
        .exits(3);
    assert_eq!(server.dump()["first"], before["first"]);
}

#[test]
fn the_documented_acl_rule_lets_an_application_consume_it_but_not_write_to_it() {
    let server = governed("", "");
    // Selectors came with Redis 7.0.
    let users: &[&str] = if server.version() >= (7, 0) {
        &["dlq-reader", "app"]
    } else {
        &["dlq-reader"]
    };
    for user in users {
        server.cmds("FLUSHALL; XADD orders:dlq 1-0 n 1; XGROUP CREATE orders:dlq g 0");
        server.cmd(
            POLICY_DOCS
                .lines()
                .find(|line| line.starts_with(&format!("ACL SETUSER {user} ")))
                .unwrap(),
        );
        let application = Client::new(&format!("redis://{user}:secret@{}", server.address()));
        assert_eq!(application.read_group("orders:dlq", "g", "c", 1).len(), 1);
        application
            .cmds("XAUTOCLAIM orders:dlq g d 0 0; XRANGE orders:dlq - +; XACK orders:dlq g 1-0");
        for write in [
            "XADD orders:dlq * n 2",
            "XDEL orders:dlq 1-0",
            "XTRIM orders:dlq MAXLEN 0",
            "DEL orders:dlq",
        ] {
            assert_eq!(
                application.try_cmd(write).unwrap_err().code(),
                Some("NOPERM"),
                "{write}"
            );
        }
        assert_eq!(
            application.try_cmd("XADD orders * n 1").is_ok(),
            *user == "app"
        );
    }
}
