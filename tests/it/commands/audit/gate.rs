//! What a cron job or a deploy gate depends on: exit codes, silence, and the report file.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{Output, Report, Server, Signal, audit, junit_count, play, samples, staged};

const ORPHAN_AND_STALE: &str =
    "ADD 2; G; READ 2; XDEL s 1-0; XCLAIM s g c 0 2-0 IDLE 3600000 JUSTID";

#[test]
fn a_skipped_kind_is_neither_shown_nor_counted() {
    let server = staged(ORPHAN_AND_STALE);
    audit(&server, "s").exits(2);
    audit(&server, "s --skip orphaned-pel-entry")
        .exits(1)
        .raises(&["stale-pending-entry"]);
    audit(
        &server,
        "s --skip orphaned-pel-entry --skip stale-pending-entry",
    )
    .exits(0)
    .raises(&[]);
    server
        .redlq("audit s --skip orphaned-pel-entri")
        .run()
        .exits(3)
        .complains("orphaned-pel-entry");
}

#[test]
fn fail_on_critical_reports_warnings_but_passes_them() {
    let server = staged(ORPHAN_AND_STALE);
    audit(&server, "s --fail-on critical").exits(2);
    play(&server, "XACK s g 1-0");
    audit(&server, "s --fail-on critical")
        .exits(0)
        .raises(&["stale-pending-entry"]);
    audit(&server, "s --fail-on warning").exits(1);
    audit(&server, "s missing --fail-on critical").exits(3);
}

#[test]
fn quiet_prints_nothing_on_exit_0_and_everything_otherwise() {
    let server = staged(ORPHAN_AND_STALE);
    server
        .redlq("audit s --quiet")
        .run()
        .exits(2)
        .prints("orphaned-pel-entry");
    server
        .redlq("audit missing --quiet")
        .run()
        .exits(3)
        .says("missing");
    play(&server, "XACK s g 1-0");
    for flags in ["", "--json", "--dlq gone", "--outfile report"] {
        let output = server
            .redlq(&format!("audit s --quiet --fail-on critical {flags}"))
            .run()
            .exits(0);
        assert_eq!([output.stdout, output.stderr], ["", ""], "{flags}");
    }
    let report = fs::read_to_string(server.folder().join("report")).unwrap();
    assert!(
        report.contains("stale-pending-entry") && !report.contains('\x1b'),
        "{report}"
    );
}

#[test]
fn outfile_is_replaced_whole_and_a_collector_may_read_it() {
    let server = staged(ORPHAN_AND_STALE);
    let path = server.folder().join("report.json");
    let run = || {
        server
            .shell("umask 022; redlq audit s --json --outfile report.json")
            .run()
            .exits(2)
    };
    run();
    assert_eq!(
        fs::metadata(&path).unwrap().permissions().mode() & 0o777,
        0o644
    );

    fs::write(&path, "old").unwrap();
    let mut reader = fs::File::open(&path).unwrap();
    assert_eq!(run().stdout, "");
    let mut seen = String::new();
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, "old", "the file was rewritten under its reader");
    assert_eq!(
        serde_json::from_slice::<Value>(&fs::read(&path).unwrap()).unwrap()["exit_code"],
        2
    );
    assert_eq!(fs::read_dir(server.folder()).unwrap().count(), 1);

    server
        .redlq("audit s --outfile nowhere/report")
        .run()
        .exits(3)
        .complains("nowhere");
}

#[test]
fn a_failed_audit_replaces_the_last_good_outfile() {
    let mut server = staged("G");
    let line = "audit s -o prometheus --outfile redlq.prom";
    server.redlq(line).run().exits(0);
    server.kill();
    server.redlq(line).run().exits(3);
    let metrics = fs::read_to_string(server.folder().join("redlq.prom")).unwrap();
    assert_eq!(samples(&metrics, "exit_code"), [3.0]);
}

#[test]
fn an_error_outranks_a_critical_finding_which_is_still_reported() {
    let server = staged(&format!(
        "{ORPHAN_AND_STALE}; XADD ungrouped * n 1; SET text x"
    ));
    for key in ["missing", "ungrouped", "text"] {
        let report = audit(&server, &format!("{key} s")).exits(3);
        assert!(report.lists("errors", key), "{report}");
        assert_eq!(report.the("orphaned-pel-entry")["stream"], "s");
    }
}

/// Runs `audit LINE` in every format. Each must exit 3, name the `cause`, and say in its own way that it failed.
#[track_caller]
fn fails_in_every_format(server: &Server, line: &str, cause: &str) {
    let run = |format| -> Output {
        server
            .redlq(&format!("audit -o {format} {line}"))
            .run()
            .exits(3)
            .says(cause)
            .never_says("hunter2")
    };
    run("text");
    assert!(Report::of(&run("json")).lists("errors", cause));
    assert_eq!(samples(&run("prometheus").stdout, "exit_code"), [3.0]);
    assert!(junit_count(&run("junit").stdout, "error") > 0);
}

#[test]
fn a_wrong_or_missing_password_exits_3_in_every_format() {
    let server = Server::with("--requirepass right");
    play(&server, "G");
    fails_in_every_format(&server, "s --password hunter2", "password");
    fails_in_every_format(&server, "s", "password");
}

#[test]
fn a_timeout_exits_3_in_every_format() {
    let mut server = staged("G");
    server.signal(Signal::STOP);
    fails_in_every_format(&server, "s --timeout 200ms", "--timeout");
}

#[test]
fn a_missing_stream_exits_3_in_every_format() {
    fails_in_every_format(&Server::start(), "no-such-stream", "no-such-stream");
}

#[test]
fn a_bad_flag_exits_3_in_every_format() {
    let server = staged("G");
    for (line, cause) in [
        ("s --bogus", "--bogus"),
        ("s --lag-warn many", "--lag-warn"),
        ("s --dlq-since soon", "--dlq-since"),
        ("s --fail-on never", "--fail-on"),
        ("s --match ''", "--match"),
    ] {
        fails_in_every_format(&server, line, cause);
    }
}
