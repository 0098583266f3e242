use serde_json::{Value, json};

use crate::engine::{Action, Record, Report, SkipTally};
use crate::framework::FollowUp;
use crate::model::Name;
use crate::output::wording::Worded;
use crate::output::{CommandLine, Ending};

fn count(report: &Report, action: Action) -> u64 {
    report.count(|flow| flow.action == action)
}

fn skip(tally: &SkipTally) -> Value {
    json!({"reason": tally.worded(), "code": tally.code, "count": tally.count, "ids": tally.ids})
}

/// What became of one entry, as a line of JSON Lines.
pub(crate) fn record(record: &Record) -> String {
    super::line(&json!({
        "outcome": record.outcome.as_str(),
        "id": record.id,
        "new_id": record.new_id,
        "message_id": record.message_id,
        "trace_id": record.trace_id,
        "type": record.kind,
        "destination": record.destination,
        "reason": record.skip.as_ref().map(Worded::worded),
    }))
}

/// For redrive, repair, purge and restore. `key` is what the command worked on.
pub(crate) fn render(report: &Report, key: Option<&Name>, ending: &Ending) -> String {
    let follow_up = |(follow_up, ids): (&FollowUp, &Vec<String>)| json!({"why": follow_up.why, "command": CommandLine::following_up(follow_up, ids).join(" "), "ids": ids});
    let target = |(key, count): (&Name, u64)| {
        let groups = report.readers.get(key).map_or(&[][..], Vec::as_slice);
        json!({"key": key, "count": count, "groups": groups})
    };
    super::document(&json!({
        "dlq": key,
        "dry_run": report.dry_run,
        "moved": report.moved(),
        "skipped": report.skipped(),
        "remaining": report.remaining,
        "live": report.live.iter().map(|(state, count)| (state.as_str(), *count)).collect::<Value>(),
        "deduplicated": count(report, Action::Deduplicated),
        "resumed": report.resumed,
        "unconfirmed": report.unconfirmed,
        "targets": report.targets().into_iter().map(target).collect::<Value>(),
        "skips": report.skips.iter().map(skip).collect::<Value>(),
        "already_held": report.already_held,
        "changes": *report.preview.changes,
        "archive": report.archives.first().map(|path| path.to_string_lossy()),
        "undo": report.undo.iter().map(ToString::to_string).collect::<Value>(),
        "follow_ups": report.follow_ups.iter().map(follow_up).collect::<Value>(),
        "stopped": report.halted.as_ref().map(Worded::worded),
        "errors": ending.errors,
        "warnings": ending.warnings,
        "exit_code": ending.exit_code,
    }))
}

/// One pass of `enforce`.
pub(crate) fn pass(report: &Report, ending: &Ending) -> Value {
    let actions = report.flows.iter().map(|(flow, count)| {
        json!({
            "key": flow.from,
            "group": flow.group,
            "action": flow.action.as_str(),
            "count": count,
            "to": flow.to,
        })
    });
    json!({
        "dry_run": report.dry_run,
        "redelivered": count(report, Action::Redelivered),
        "dead_lettered": count(report, Action::DeadLettered),
        "expired": count(report, Action::Expired),
        "removed": count(report, Action::Removed),
        "trimmed": count(report, Action::Trimmed),
        "resumed": report.resumed,
        "skipped": report.skipped(),
        "skips": report.skips.iter().map(skip).collect::<Value>(),
        "actions": actions.collect::<Value>(),
        "archives": report.archives.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
        "errors": ending.errors,
        "warnings": ending.warnings,
        "exit_code": ending.exit_code,
    })
}
