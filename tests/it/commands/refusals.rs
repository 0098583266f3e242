//! A bad program, pattern, time or mix of flags is refused before anything is written.

use serde_json::json;

use crate::support::{Container, files, timeouts, write};

/// Each command line must exit 3 and name the culprit.
fn assert_refused(cases: impl IntoIterator<Item = (String, &'static str)>) {
    let server = Container::Stream.stage(timeouts(3));
    let before = server.dump();
    for (line, culprit) in cases {
        assert_ne!(
            write(&server, &line).exits(3).says(culprit).json()["errors"],
            json!([]),
            "{line}"
        );
        assert!(
            server.dump() == before && files(&server).is_empty(),
            "{line} wrote something"
        );
    }
}

fn with(command: &str, cases: &[(&str, &'static str)]) -> Vec<(String, &'static str)> {
    cases
        .iter()
        .map(|(flags, culprit)| (format!("{command} orders:dlq {flags}"), *culprit))
        .collect()
}

#[test]
fn a_bad_selection_in_any_command() {
    let cases = [
        ("--where '.payload |'", "--where"),
        ("--where 'no_such_filter(1)'", "no_such_filter"),
        ("--where '$unbound'", "unbound"),
        ("--where ''", "--where"),
        ("--error '(unclosed'", "--error"),
        ("--error ''", "--error"),
        ("--source '[a'", "--source"),
        ("--handler ''", "--handler"),
        ("--type ''", "--type"),
        ("--cause ''", "--cause"),
        ("--reason ''", "--reason"),
        ("--message-id ''", "--message-id"),
        ("--id ''", "--id"),
        ("--since yesterday", "--since"),
        ("--since 5", "--since"),
        ("--since 2023-02-30", "--since"),
        ("--until 5M", "5M"),
        ("--until 99999999999999d", "--until"),
        ("--since 1h --until 2h", "--since"),
        ("--error x --field colour=c", "colour"),
        ("--error x --field error", "--field"),
        ("--error x --field error=", "--field"),
        ("--error x --format kafka", "kafka"),
    ];
    assert_refused(
        ["triage", "redrive", "purge"]
            .into_iter()
            .flat_map(|command| with(command, &cases)),
    );
}

#[test]
fn bad_flags_of_redrive() {
    assert_refused(with(
        "redrive",
        &[
            ("--transform '{a:'", "--transform"),
            ("--transform ''", "--transform"),
            ("--unwrap ''", "--unwrap"),
            ("--strip ''", "--strip"),
            ("--rate 0", "--rate"),
            ("--rate=-1", "--rate"),
            ("--rate NaN", "--rate"),
            ("--canary 0", "--canary"),
            ("--canary 1 --watch soon", "--watch"),
            ("--canary 1 --watch 0s", "--watch"),
            ("--max-redrives many", "--max-redrives"),
            ("--archive ''", "--archive"),
            ("--to-group ''", "--to-group"),
            ("--to-group workers --fan-out", "--to-group"),
            ("--to-group workers --transform .", "--to-group"),
            ("--to-group workers --unwrap payload", "--to-group"),
            ("--to-group workers --strip a", "--to-group"),
            ("--to-group workers --bypass", "--to-group"),
        ],
    ));
}

#[test]
fn bad_flags_of_purge_and_triage() {
    let purge = [
        ("", "--all"),
        ("--format raw", "--all"),
        ("--all --error timeout", "--all"),
        ("--all --archive a --no-archive", "--no-archive"),
    ];
    assert_refused(
        [
            with("purge", &purge),
            with("triage", &[("--group-by '.a['", "--group-by")]),
        ]
        .concat(),
    );
}
