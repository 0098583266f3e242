//! Jobs in every state, as the peers' `stage` leaves them. The last digit of a job's number says its state.

use serde_json::{Value, json};

use super::capture::load_key;
use crate::support::{Server, assert_has, items, listed, repository, string};

const STATES: [&str; 7] = [
    "waiting",
    "active",
    "retrying",
    "scheduled",
    "blocked",
    "done",
    "dead",
];

/// Empties the server, and loads a case of `tests/captures/states.jsonl`. It returns the framework's own counts.
pub fn load_staged(server: &Server, framework: &str, case: &str) -> Value {
    let file = std::fs::read_to_string(repository().join("tests/captures/states.jsonl")).unwrap();
    let mut rows = file
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let row = rows
        .find(|row| row["framework"] == framework && row["case"] == case)
        .unwrap();
    server.cmd("FLUSHALL");
    for key in items(&row["keys"]) {
        load_key(
            server,
            string(&key["key"]),
            string(&key["type"]),
            &key["value"],
        );
    }
    row["counts"].clone()
}

fn number(entry: &Value) -> usize {
    let payload = entry["payload"].to_string();
    let at = payload
        .find("70000")
        .unwrap_or_else(|| panic!("no number in {entry}"));
    payload[at + 5..at + 7].parse().unwrap()
}

/// The last two digits of the numbers of the jobs that `triage LINE` lists, sorted.
#[track_caller]
pub fn staged_numbers(server: &Server, line: &str) -> Vec<usize> {
    let mut numbers: Vec<_> = listed(server, line).iter().map(number).collect();
    numbers.sort_unstable();
    numbers
}

/// Asserts that `status` has the framework's `own` counts, that `triage` shows each job, and that `find` finds it.
#[track_caller]
pub fn assert_all_are_seen(server: &Server, queue: &str, own: &Value, records_errors: bool) {
    let before = server.dump().len();
    let status = server.redlq("status --json").run().exits(0).json();
    let row = items(&status["queues"])
        .iter()
        .find(|row| row["name"] == queue);
    let states = &row.unwrap_or_else(|| panic!("no {queue} in {status:#}"))["states"];
    let mut total = 0;
    for (state, count) in own.as_object().unwrap() {
        let ours = match state.as_str() {
            "delayed" => {
                json!(states["retrying"].as_u64().unwrap() + states["scheduled"].as_u64().unwrap())
            }
            state => states[state].clone(),
        };
        assert_eq!(ours, *count, "{state} in {states}");
        total += count.as_u64().unwrap();
    }
    assert_has(states, json!({"retrying": 2, "scheduled": 2}));

    let entries = listed(server, &format!("{queue} --state all"));
    assert_eq!(entries.len() as u64, total, "{entries:#?}");
    for entry in &entries {
        let (digit, number) = (number(entry) % 10, 7_000_000 + number(entry));
        assert_has(
            entry,
            json!({"queue": queue, "state": STATES[digit], "problem": null}),
        );
        assert_eq!(
            entry["due_at"].is_string(),
            matches!(digit, 2 | 3),
            "{entry}"
        );
        if digit == 6 || (digit == 2 && records_errors) {
            assert_eq!(
                entry["error"],
                format!("gateway timeout for order {number}")
            );
        }
        for text in [number.to_string(), string(&entry["id"]).to_owned()] {
            let found = server.redlq("find --json").arg(&text).run().exits(0).json();
            let is_it =
                |found: &Value| found["id"] == entry["id"] && found["state"] == entry["state"];
            assert!(
                items(&found["matches"]).iter().any(is_it),
                "{text} in {found:#}"
            );
        }
    }
    assert!(server.dump().len() <= before, "reading made a key");
}
