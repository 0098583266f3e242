//! Assertions on JSON reports, and short ways to read them.

use serde_json::{Value, json};

const EXACTLY: &str = "$exactly";

/// Marks a value in the expectation of [`assert_has`] that must be equal, with no further members.
pub fn exactly(value: Value) -> Value {
    json!({EXACTLY: value})
}

/// Asserts that `actual` has the members of `expected`, at any depth. Arrays must be as long.
///
/// A nested object may have more members than expected, unless it is wrapped in [`exactly`].
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        if let Some(whole) = expected.get(EXACTLY) {
            return actual == whole;
        }
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) if !expected.is_empty() => expected
                .iter()
                .all(|(key, value)| actual.get(key).is_some_and(|found| has(found, value))),
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len()
                    && actual.iter().zip(expected).all(|(a, e)| has(a, e))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, &expected), "expected {expected}\nin {actual:#}");
}

/// One member of each object.
pub fn column<'a>(rows: impl IntoIterator<Item = &'a Value>, name: &str) -> Value {
    rows.into_iter().map(|row| row[name].clone()).collect()
}

/// The size of each cause in a triage report, in its order.
pub fn cause_counts(report: &Value) -> Value {
    column(report["causes"].as_array().unwrap(), "count")
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .unwrap_or_else(|| panic!("not an array: {value}"))
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("not a string: {value}"))
}

#[test]
fn a_nested_object_may_have_more_members_unless_it_is_expected_exactly() {
    let report = json!({"payload": {"a": 1, "b": 2}, "more": true});
    assert_has(&report, json!({"payload": {"a": 1}}));
    assert_has(
        &report,
        json!({"payload": exactly(json!({"a": 1, "b": 2}))}),
    );
    let too_few = || assert_has(&report, json!({"payload": exactly(json!({"a": 1}))}));
    assert!(std::panic::catch_unwind(too_few).is_err());
}
