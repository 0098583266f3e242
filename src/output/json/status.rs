use std::collections::HashMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::model::{Finding, Name};
use crate::ops::status::{GroupRow, Line, Report, Role, Row};
use crate::output::Ending;
use crate::output::wording::Worded;
use crate::policy::{self, Settings};
use crate::time;

pub(crate) fn render(report: &Report, ending: &Ending) -> String {
    super::document(&status(report, ending))
}

/// One line of a watch.
pub(crate) fn frame(report: &Report, ending: &Ending) -> String {
    let mut status = status(report, ending);
    status.rest["at"] = time::rfc3339(time::now()).into();
    super::line(&status)
}

#[derive(Serialize)]
struct Status<'a> {
    #[serde(serialize_with = "queues")]
    queues: &'a Report,
    #[serde(flatten)]
    rest: Value,
}

fn status<'a>(report: &'a Report, ending: &Ending) -> Status<'a> {
    Status {
        queues: report,
        rest: json!({
            "other_databases": report.other_databases,
            "unchecked": super::audit::unchecked(&report.unchecked),
            "errors": ending.errors,
            "warnings": ending.warnings,
        }),
    }
}

/// There may be thousands of rows, so each is made only when it is written.
fn queues<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    let lines = report.overview.lines.iter();
    let lines: HashMap<&Name, &Line> = lines.map(|line| (&line.key, line)).collect();
    let rows = report.rows.iter().filter(|row| !row.is_incidental);
    serializer.collect_seq(rows.map(|each| queue(each, lines.get(&each.key).copied())))
}

fn queue(each: &Row, line: Option<&Line>) -> Value {
    let mut value = row(each);
    if let Some(line) = line {
        value["name"] = json!(line.label);
        value["states"] = super::states(|state| line.states.of(state));
        value["estimated"] = json!(!line.states.estimated.is_empty());
        value["delay_ms"] = json!(line.delay);
        value["workers"] = json!(line.workers);
        value["dlqs"] = line.dlqs.iter().map(|(key, _)| json!(key)).collect();
        value["dead_letters"] = json!(line.dead());
        value["findings"] = line.findings.iter().map(Finding::kind).collect();
        if let Some(pace) = line.pace {
            value["rate_per_second"] = json!(pace.rate.map(|rate| rate.0));
            value["time_to_empty_ms"] = json!(pace.time_to_empty);
        }
    }
    value
}

fn row(row: &Row) -> Value {
    json!({
        "key": row.key,
        "type": row.found.to_string(),
        "role": match row.role {
            Role::Queue => "queue",
            Role::Retry => "retry",
            Role::DeadLetter => "dead_letter",
        },
        "framework": row.framework,
        "depth": row.depth,
        "oldest": row.oldest.as_ref().and_then(|(_, at)| at.map(time::rfc3339)),
        "oldest_id": row.oldest.as_ref().map(|(id, _)| id),
        "groups": row.groups.iter().map(group).collect::<Value>(),
        "settings": settings(&row.settings),
        "problems": row.problems.iter().map(Worded::worded).collect::<Value>(),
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
        .iter()
        .map(|(key, setting)| {
            (
                key,
                json!({"value": value(&setting.value), "from": setting.from}),
            )
        })
        .collect()
}
