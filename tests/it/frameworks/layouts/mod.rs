//! Home-made DLQs as people write them: finding them, their queues, their shapes and their order.

mod causes;
mod destinations;
mod directions;
mod names;
mod sample;
mod shapes;

use serde_json::Value;

use crate::support::{Output, Server, summary};

fn inputs(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/captures/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The largest cause that `triage LINE` finds.
fn first_cause(server: &Server, line: &str) -> Value {
    summary(server, line)["causes"][0].take()
}

/// Pastes the line that triage suggests, if it suggests one.
fn paste(server: &Server, dlq: &str) -> Option<Output> {
    let cause = first_cause(server, dlq);
    assert_ne!(
        cause["redrive"].is_null(),
        cause["redrive_problem"].is_null()
    );
    Some(
        server
            .shell(&format!("{} --yes", cause["redrive"].as_str()?))
            .run(),
    )
}

fn texts(server: &Server, list: &str) -> Vec<String> {
    server.query(&format!("LRANGE {list} 0 -1"))
}

/// The keys that `status` calls DLQs.
fn found(server: &Server) -> Vec<String> {
    let report = server
        .redlq("status --match * --json")
        .run()
        .exits(0)
        .json();
    let rows = report["queues"].as_array().unwrap().iter();
    rows.filter(|row| row["role"] == "dead_letter")
        .map(|row| row["key"].as_str().unwrap().into())
        .collect()
}
