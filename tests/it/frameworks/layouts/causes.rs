//! The errors in `tests/captures/causes*.jsonl`. The variants of a case are one cause.

use std::collections::BTreeMap;

use serde_json::json;

use super::inputs;
use crate::support::{Server, listed};

#[test]
fn each_case_is_one_cause_and_no_two_share_one() {
    let (server, cases) = (
        Server::start(),
        [inputs("causes"), inputs("causes-more")].concat(),
    );
    for case in &cases {
        let entry = |error| json!({"case": case["case"], "error": error}).to_string();
        server.rpush_all(
            "orders:dlq",
            case["variants"].as_array().unwrap().iter().map(entry),
        );
    }
    let mut causes = BTreeMap::new();
    for entry in listed(&server, "orders:dlq") {
        let case = entry["payload"]["case"].to_string();
        assert_eq!(
            *causes
                .entry(entry["cause"].to_string())
                .or_insert(case.clone()),
            case
        );
    }
    assert_eq!(causes.len(), cases.len(), "{causes:#?}");
}
