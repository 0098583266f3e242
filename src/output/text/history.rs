//! The journal as text for an incident report. The newest run comes last, next to the prompt.

use owo_colors::Style;

use super::Page;
use crate::journal::{Done, Record};
use crate::time;
use crate::words::{counted, number};

const UNDOS_SHOWN: usize = 5;
const CAUSES_SHOWN: usize = 5;

/// `runs` are the newest first, and `earlier` more are left out.
pub(crate) fn render(page: &mut Page, runs: &[Record], earlier: usize) {
    if runs.is_empty() {
        page.text(0, "No such run is recorded.");
    }
    if earlier > 0 {
        let runs = counted(earlier as u64, "earlier run");
        page.text(
            0,
            format!("{runs} left out; --limit or --since shows more."),
        );
    }
    for run in runs.iter().rev() {
        page.blank();
        let at = time::parse_timestamp(&run.at).map_or_else(|| run.at.clone(), time::local);
        let key = run
            .key
            .as_ref()
            .map(|key| format!(" {key}"))
            .unwrap_or_default();
        page.headed(
            0,
            &format!("{at}  "),
            Style::new().bold(),
            format!("{}{key}", run.command),
        );
        details(page, run);
    }
}

fn details(page: &mut Page, run: &Record) {
    let mut field = |label: &str, text: String| page.labelled(2, &format!("{label:10}"), text, 6);
    field("by", format!("{} on {}", run.user, run.host));
    let profile = run
        .profile
        .as_ref()
        .map(|name| format!(" (profile {name})"));
    field("server", run.server.clone() + &profile.unwrap_or_default());
    for (label, text) in [("note", &run.note), ("selection", &run.selection)] {
        if let Some(text) = text {
            field(label, text.clone());
        }
    }
    let lines = run.actions.iter().map(done).chain([outcome(run)]);
    for (at, line) in lines.enumerate() {
        field(if at == 0 { "result" } else { "" }, line);
    }
    for (at, cause) in run.causes.iter().take(CAUSES_SHOWN).enumerate() {
        let error = cause.error.as_deref().or(cause.exception.as_deref());
        let error = error
            .or(cause.kind.as_deref())
            .unwrap_or("no error was recorded");
        field(
            if at == 0 { "causes" } else { "" },
            format!("{} × {error} ({})", number(cause.count), cause.id),
        );
    }
    if run.causes.len() > CAUSES_SHOWN {
        field("", "and others".into());
    }
    if let Some(archive) = &run.archive {
        field("archive", archive.clone());
    }
    for (at, command) in run.undo.iter().take(UNDOS_SHOWN).enumerate() {
        field(if at == 0 { "undo" } else { "" }, command.clone());
    }
    if run.undo.len() > UNDOS_SHOWN {
        field("", "and others, which --json lists".into());
    }
}

pub(crate) fn done(
    Done {
        action,
        count,
        key,
        to,
    }: &Done,
) -> String {
    let from = if action == "restored" {
        String::new()
    } else {
        format!(" from {key}")
    };
    let to = to
        .as_ref()
        .map(|to| format!(" to {to}"))
        .unwrap_or_default();
    let what = match action.as_str() {
        "deleted" => counted(*count, "consumer"),
        "destroyed" => counted(*count, "group"),
        _ => number(*count),
    };
    format!("{} {what}{from}{to}", action.replace('_', " "))
}

pub(crate) fn outcome(run: &Record) -> String {
    let (Some(code), Some(finished)) = (run.exit_code, &run.finished_at) else {
        return "unfinished: it was killed, or is still running, so its counts are not known"
            .into();
    };
    let mut facts = Vec::new();
    facts.extend(run.actions.is_empty().then(|| "changed nothing".to_owned()));
    facts.extend(run.rewritten.then(|| "with edits".to_owned()));
    facts.extend(
        run.skipped
            .filter(|&count| count > 0)
            .map(|count| format!("skipped {}", number(count))),
    );
    let took = time::parse_timestamp(finished).zip(time::parse_timestamp(&run.at));
    let took = took.map(|(end, start)| format!(" after {}", time::rough(end - start)));
    let how = match code {
        2 => "stopped to protect the queue",
        3 => "failed",
        128.. => "was interrupted",
        _ => "finished",
    };
    facts.push(format!("{how}{} (exit {code})", took.unwrap_or_default()));
    facts.join(", ")
}
