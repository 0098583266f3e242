use serde_json::{Value, json};

use crate::journal::Record;
use crate::output::Ending;

pub(crate) fn render(runs: &[Record], ending: &Ending) -> String {
    super::document(&json!({
        "runs": runs.iter().map(run).collect::<Value>(),
        "errors": ending.errors,
        "warnings": ending.warnings,
    }))
}

fn run(run: &Record) -> Value {
    json!({
        "at": run.at,
        "finished_at": run.finished_at,
        "user": run.user,
        "host": run.host,
        "server": run.server,
        "profile": run.profile,
        "command": run.command,
        "key": run.key,
        "selection": run.selection,
        "note": run.note,
        "moved": run.moved,
        "skipped": run.skipped,
        "actions": run.actions,
        "targets": run.targets,
        "causes": run.causes,
        "archive": run.archive,
        "undo": run.undo,
        "exit_code": run.exit_code,
    })
}
