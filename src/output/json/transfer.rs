use serde_json::{Value, json};

use crate::model::Name;
use crate::transfer::{Action, Report};

fn count(report: &Report, action: Action) -> u64 {
    report.count(|flow| flow.action == action)
}

/// For redrive, repair, purge and restore. `key` is what the command worked on.
pub(crate) fn render(report: &Report, key: Option<&Name>, exit_code: u8) -> String {
    let target = |(key, count): (&Name, u64)| json!({"key": key, "count": count, "groups": report.groups.get(key).map_or(&[][..], Vec::as_slice)});
    super::document(&json!({
        "dlq": key,
        "dry_run": report.dry_run,
        "moved": report.moved(),
        "skipped": report.skipped(),
        "remaining": report.remaining,
        "deduplicated": count(report, Action::Deduplicated),
        "resumed": report.resumed,
        "unconfirmed": report.unconfirmed,
        "targets": report.targets().into_iter().map(target).collect::<Value>(),
        "skips": report.skips,
        "changes": report.changes,
        "archive": report.archives.first().map(|path| path.to_string_lossy()),
        "stopped": report.halted,
        "errors": report.errors,
        "warnings": report.warnings,
        "exit_code": exit_code,
    }))
}

/// One pass of `enforce`.
pub(crate) fn pass(report: &Report) -> Value {
    let actions = report.flows.iter().map(|(flow, count)| json!({"key": flow.from, "group": flow.group, "action": flow.action, "count": count, "to": flow.to}));
    json!({
        "dry_run": report.dry_run,
        "redelivered": count(report, Action::Redelivered),
        "dead_lettered": count(report, Action::DeadLettered),
        "expired": count(report, Action::Expired),
        "removed": count(report, Action::Removed),
        "resumed": report.resumed,
        "skipped": report.skipped(),
        "skips": report.skips,
        "actions": actions.collect::<Value>(),
        "archives": report.archives.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
        "errors": report.errors,
        "warnings": report.warnings,
        "exit_code": report.exit_code(),
    })
}
