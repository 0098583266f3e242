//! `triage --baseline` fails on new causes, and on nothing else.

use serde_json::{Value, json};

use crate::support::{Server, column, items};

fn fail(server: &Server, error: &str) {
    server.rpush_all(
        "q:dlq",
        [json!({"type": "charge", "error": error, "attempts": 3}).to_string()],
    );
}

fn with_a_baseline() -> (Server, Value) {
    let server = Server::start();
    fail(&server, "timeout after 30s for order 17");
    fail(&server, "KeyError: 'email'");
    server
        .shell("redlq triage --json > before.json")
        .run()
        .exits(0);
    let baseline =
        serde_json::from_slice(&std::fs::read(server.folder().join("before.json")).unwrap());
    (server, baseline.unwrap())
}

#[test]
fn more_of_a_known_cause_passes_and_a_new_one_fails_in_every_format() {
    let (server, _) = with_a_baseline();
    let gate = |flags: &str| {
        server
            .redlq(&format!("triage --baseline before.json {flags}"))
            .run()
    };
    fail(&server, "timeout after 2s for order 4711");
    gate("").exits(0).prints("No new cause");

    fail(&server, "KeyError: 'price'");
    let text = gate("").exits(1).stdout;
    let (_, verdict) = text.split_once("1 new cause since the baseline").unwrap();
    assert!(
        verdict.contains("'price'") && !verdict.contains("'email'"),
        "{text}"
    );
    let report = gate("--json").exits(1).json();
    let new = items(&report["causes"])
        .iter()
        .filter(|cause| cause["new"] == true);
    assert_eq!(
        column(new, "pattern")
            .to_string()
            .matches("'price'")
            .count(),
        1,
        "{report}"
    );
    assert_eq!(
        column(items(&report["causes"]), "new")
            .to_string()
            .matches("false")
            .count(),
        2
    );
    gate("-o markdown").exits(1).prints("1 new cause");
    gate("-o csv").exits(3).complains("--baseline");
}

#[test]
fn a_baseline_of_an_older_release_is_matched_by_what_its_causes_are() {
    let (server, mut baseline) = with_a_baseline();
    baseline
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "error_groups" && key != "states");
    for cause in baseline["causes"].as_array_mut().unwrap() {
        cause
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key != "pattern" && key != "states");
        cause["id"] = "0123456789".into();
    }
    let utf_16 = format!("\u{feff}{baseline:#}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [baseline.to_string().into_bytes(), utf_16] {
        server
            .redlq("triage --baseline old.json")
            .file("old.json", bytes)
            .run()
            .exits(0);
    }
    fail(&server, "card declined");
    server.redlq("triage --baseline old.json").run().exits(1);
}

#[test]
fn any_other_file_is_refused_with_the_command_that_makes_a_baseline() {
    let (server, _) = with_a_baseline();
    for maker in [
        "true",
        "redlq triage",
        "redlq status --json",
        "redlq triage q:dlq -o jsonl",
        "redlq triage q:dlq --json --group-by .nothing",
        "redlq triage gone:dlq --json --must-exist",
        "rm other.json",
    ] {
        let script =
            format!("{maker} > other.json 2> /dev/null; redlq triage --baseline other.json");
        server
            .shell(&script)
            .run()
            .exits(3)
            .complains("`redlq triage --json > FILE`");
    }
}
