//! An entry that cannot be rewritten stays in its container.

use serde_json::json;

use crate::support::{Container, DLQ, QUEUE, failed, moves, timeouts};

#[test]
fn an_entry_with_nothing_to_unwrap_stays() {
    for container in Container::OF_DLQS {
        let server = container.stage([json!({"sku": 1}), failed(1, "boom")]);
        moves(
            &server,
            "redrive orders:dlq --create --unwrap payload",
            1,
            1,
        )
        .prints("--unwrap");
        container.assert_holds(&server, QUEUE, [json!({"n": 1})]);
        container.assert_holds(&server, DLQ, [json!({"sku": 1})]);
    }
}

#[test]
fn a_transform_that_fails_or_yields_other_than_one_value_leaves_the_entry() {
    let program = r#"if .n == 0 then error("no") elif .n == 1 then empty elif .n == 2 then (., .)
                     elif .n == 3 then repeat(.) elif .n == 4 then (., error("late")) else .n = 50 end"#;
    for container in Container::OF_DLQS {
        let server = container.stage(timeouts(6));
        moves(
            &server,
            &format!("redrive {DLQ} --create --transform '{program}'"),
            1,
            5,
        )
        .prints("--transform");
        container.assert_holds(&server, QUEUE, [json!({"payload": {"n": 50}})]);
        container.assert_holds(&server, DLQ, timeouts(5));
    }
}
