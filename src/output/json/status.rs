use serde_json::{Value, json};

use crate::policy::{self, Settings};
use crate::status::{GroupRow, Report, Row};
use crate::time;

pub(crate) fn render(report: &Report) -> String {
    super::document(
        &json!({"queues": report.rows.iter().map(row).collect::<Value>(), "errors": report.errors, "warnings": report.warnings}),
    )
}

fn row(row: &Row) -> Value {
    json!({
        "key": row.key,
        "type": row.found.to_string(),
        "role": row.role,
        "depth": row.depth,
        "oldest": row.oldest.as_ref().and_then(|(_, at)| at.map(time::rfc3339)),
        "oldest_id": row.oldest.as_ref().map(|(id, _)| id),
        "groups": row.groups.iter().map(group).collect::<Value>(),
        "settings": settings(&row.settings),
        "problems": row.problems,
    })
}

fn group(group: &GroupRow) -> Value {
    json!({
        "name": group.info.name,
        "lag": group.lag.map(|lag| lag.count),
        "lag_capped": group.lag.is_some_and(|lag| lag.capped),
        "pending": group.info.pending,
        "consumers": group.info.consumers,
        "settings": settings(&group.settings),
    })
}

fn settings(settings: &Settings) -> Value {
    let value = |value: &policy::Value| match value {
        policy::Value::Count(count) => json!(count),
        policy::Value::Factor(factor) => json!(factor),
        policy::Value::Switch(on) => json!(on),
        other => json!(other.to_string()),
    };
    settings
        .0
        .iter()
        .map(|(key, setting)| (key.as_str(), json!({"value": value(&setting.value), "from": setting.from})))
        .collect()
}
