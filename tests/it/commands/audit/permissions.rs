//! What each command needs of an ACL user.

use crate::support::{TROUBLE, audit, staged};

#[test]
fn three_commands_are_enough_to_audit_and_what_they_cannot_check_is_named() {
    let server = staged(TROUBLE);
    let url = server.user("auditor", "~s +xinfo +xpending +xrange");
    let report = audit(&server, &format!("s --url {url}"))
        .exits(2)
        .raises(&audit(&server, "s").alarms());
    assert!(report.lists("warnings", "eviction"), "{report}");
    server
        .redlq(&format!("audit s --url {url}"))
        .run()
        .exits(2)
        .says("eviction");
}

#[test]
fn an_audit_that_may_not_read_what_it_needs_names_the_command() {
    let server = staged("ADD 4; G; READ 3; XDEL s 2-0; RPUSH q.dlq x");
    for (denied, line) in [
        ("xinfo", "s"),
        ("xpending", "s"),
        ("xrange", "s"),
        ("scan", "--match s*"),
        ("llen", "--dlq q.dlq"),
    ] {
        let url = server.user("limited", &format!("~* +@all -{denied}"));
        let report = audit(&server, &format!("{line} --url {url}"));
        assert!(
            report.lists("errors", denied) || report.lists("warnings", denied),
            "{denied}: {report}"
        );
        report.exits(3);
    }
}

#[test]
fn lag_is_unavailable_when_it_can_be_neither_read_nor_counted() {
    let server = staged("ADD 4; G; READ 2; XACK s g 1-0 2-0; XDEL s 3-0");
    let url = server.user("limited", "~* +@all -xrange -xrevrange");
    let report = audit(&server, &format!("s --url {url}")).exits(3);
    assert!(report.lists("errors", "--skip group-lag"), "{report}");
    assert!(report.group()["lag"].is_null(), "{report}");
    assert_eq!(report.the("lag-unavailable")["severity"], "INFO");
}
