//! The main job: audit, triage and redrive of eggai and BabelQueue queues on one server.

mod audit;
mod campaign;
mod captures;
mod command_line;
mod connection;
mod consent;
mod exactly_once;
mod gentleness;
mod queue;
mod redrive;
mod redrive_babelqueue;
mod redrive_eggai;
mod sdk;
mod stale_pages;
mod triage;

use serde_json::Value;

use crate::support::{Output, Server};

/// Asserts that `actual` has the members of `expected`, at any depth. Arrays must be as long.
#[track_caller]
fn assert_has(actual: &Value, expected: Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) if !expected.is_empty() => {
                expected.iter().all(|(key, value)| actual.get(key).is_some_and(|found| has(found, value)))
            }
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| has(a, e))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, &expected), "expected {expected}\nin {actual:#}");
}

/// One member of each item of a JSON array.
fn column(array: &Value, name: &str) -> Value {
    array.as_array().unwrap().iter().map(|item| item[name].clone()).collect()
}

/// `redlq redrive DLQ FLAGS --yes --json`
#[track_caller]
fn redrive(server: &Server, dlq: &str, flags: &str) -> Output {
    server.redlq(&format!("redrive --yes --json {flags}")).arg(dlq).run()
}

/// Asserts that a redrive skips everything, for a reason that holds `word`, and writes nothing.
#[track_caller]
fn assert_skipped(server: &Server, dlq: &str, flags: &str, word: &str) {
    let before = server.dump();
    let report = redrive(server, dlq, flags).exits(1).json();
    assert_has(&report, serde_json::json!({"moved": 0, "skipped": server.depth(dlq)}));
    let reasons = column(&report["skips"], "reason").to_string().to_lowercase();
    assert!(reasons.contains(word), "no {word:?} in {reasons}");
    assert!(server.dump() == before, "a skip wrote something: {report}");
}
