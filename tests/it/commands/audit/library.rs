//! `redlq::audit`, called from another crate.

use redlq::{AuditOptions, ConnectOptions, Severity};

use crate::support::{HOUR, staged};

#[test]
fn another_crate_gets_findings_remedies_and_errors() {
    let server = staged("ADD 3; G; READ 3; XDEL s 2-0; LATER");
    let connection = redlq::connect(&ConnectOptions::new(server.url())).unwrap();
    let options = AuditOptions::new()
        .stream("s")
        .stale_after(HOUR * 2)
        .dead_consumer_after(HOUR * 2);

    let report = redlq::audit(&connection, &options);
    let findings: Vec<_> = report.findings().collect();
    assert_eq!((report.exit_code(), findings.len()), (2, 1));
    assert_eq!(
        (findings[0].kind(), findings[0].severity()),
        ("orphaned-pel-entry", Severity::Critical)
    );

    server.cmd(findings[0].remedy().unwrap().command());
    assert_eq!(redlq::audit(&connection, &options).exit_code(), 0);
    let failed = redlq::audit(&connection, &options.stream("missing"));
    assert_eq!((failed.exit_code(), failed.errors().len()), (3, 1));
}
