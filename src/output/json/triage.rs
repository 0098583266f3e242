use serde::ser::{Serialize, SerializeSeq, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::ops::baseline::NewCauses;
use crate::ops::triage::{Cause, ErrorGroup, Report, Surveyed};
use crate::output::{CommandLine, Ending, group_line};
use crate::select::{CauseId, Document, Selection};
use crate::time;

#[derive(serde::Serialize)]
struct Triage<'a> {
    total: u64,
    matched: u64,
    duplicates: u64,
    ungrouped: u64,
    states: Value,
    dlqs: Vec<Value>,
    error_groups: Vec<Value>,
    causes: Vec<CauseView<'a>>,
    entries: Entries<'a>,
    errors: &'a [String],
    warnings: &'a [String],
}

#[derive(serde::Serialize)]
struct CauseView<'a> {
    id: CauseId,
    count: u64,
    share: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'a RawValue>,
    source: &'a Option<String>,
    handler: &'a Option<String>,
    #[serde(rename = "type")]
    kind: &'a Option<String>,
    reason: &'a Option<String>,
    exception: &'a Option<String>,
    error: &'a Option<String>,
    pattern: &'a Option<String>,
    states: Value,
    problem: &'a Option<String>,
    first_seen: Option<String>,
    last_seen: Option<String>,
    redrive: Option<String>,
    redrive_problem: Option<String>,
}

/// Decodes one entry at a time.
struct Entries<'a>(&'a Report);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = serializer.serialize_seq(None)?;
        for (dlq, entry, letter, cause) in self.0.newest() {
            entries.serialize_element(&Document::new(dlq, entry, &letter, cause))?;
        }
        entries.end()
    }
}

/// The entries may be large, so it is for printing piece by piece.
pub(crate) fn document<'a>(
    report: &'a Report,
    new: Option<&NewCauses>,
    selection: &Selection,
    context: &CommandLine,
    ending: &'a Ending,
) -> impl Serialize + use<'a> {
    let summary = &report.summary;
    let mut error_groups = Vec::new();
    for group in summary.error_groups() {
        let line = group_line::redriving(&group, report, selection, context);
        error_groups.push(error_group(&group, line));
    }
    let mut causes = Vec::new();
    for each in summary.causes() {
        let line = CommandLine::redriving(each, selection, context);
        let is_new = new.map(|new| new.contains(&each.id));
        causes.push(cause(each, summary.matched, is_new, line));
    }
    let is_dlq = |each: &&Surveyed| each.dlq.context.view.is_dead();
    Triage {
        total: report.total,
        matched: summary.matched,
        duplicates: summary.duplicates,
        ungrouped: summary.ungrouped,
        states: super::states(|state| {
            let none_found = report.states.contains(&state).then_some(0);
            summary.states.get(&state).copied().or(none_found)
        }),
        dlqs: report.dlqs.iter().filter(is_dlq).map(dlq).collect(),
        error_groups,
        causes,
        entries: Entries(report),
        errors: &ending.errors,
        warnings: &ending.warnings,
    }
}

/// The document of a triage that could not start.
pub(crate) fn failure(ending: &Ending) -> String {
    let (report, selection, context) = Default::default();
    super::document(&document(&report, None, &selection, &context, ending))
}

fn error_group(group: &ErrorGroup, line: Option<CommandLine>) -> Value {
    json!({
        "pattern": group.pattern,
        "count": group.count,
        "causes": Vec::from_iter(group.causes.iter().map(|cause| cause.id)),
        "queues": group.queues(),
        "redrive": line.and_then(|line| line.shell_words()).map(|words| words.join(" ")),
    })
}

fn dlq(Surveyed { dlq, groups, .. }: &Surveyed) -> Value {
    let groups = groups.iter().map(|group| json!({"name": group.name, "lag": group.unread.map(|lag| lag.count), "pending": group.pending}));
    json!({"key": dlq.key, "type": dlq.exists.then_some(dlq.extent.kind.as_str()), "total": dlq.extent.length, "groups": groups.collect::<Value>()})
}

fn cause(
    cause: &Cause,
    matched: u64,
    new: Option<bool>,
    line: Result<Vec<String>, String>,
) -> CauseView<'_> {
    CauseView {
        redrive: line.as_ref().ok().map(|words| words.join(" ")),
        redrive_problem: line.err(),
        id: cause.id,
        new,
        count: cause.count,
        share: cause.count as f64 / matched as f64,
        key: cause
            .key
            .as_deref()
            .and_then(|key| serde_json::from_str(key).ok()),
        source: &cause.source,
        handler: &cause.handler,
        kind: &cause.kind,
        reason: &cause.reason,
        exception: &cause.exception,
        error: &cause.error,
        pattern: &cause.pattern,
        states: super::states(|state| cause.states.get(&state).copied()),
        problem: &cause.problem,
        first_seen: cause.times.as_ref().map(|times| time::rfc3339(times.first)),
        last_seen: cause.times.as_ref().map(|times| time::rfc3339(times.last)),
    }
}
