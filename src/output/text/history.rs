//! The journal as text for an incident report. The newest run comes last, next to the prompt.

use super::TextPage;
use super::style;
use crate::journal::{Done, Record};
use crate::time;
use crate::words::{counted, number};

const UNDOS_SHOWN: usize = 5;
const CAUSES_SHOWN: usize = 5;

/// `runs` are the newest first, and `earlier` more are left out.
pub(crate) fn render(page: &mut TextPage, runs: &[Record], earlier: usize) {
    if runs.is_empty() {
        page.text("No such run is recorded.");
    }
    if earlier > 0 {
        let runs = counted(earlier as u64, "earlier run");
        page.text(format!("{runs} left out; --limit or --since shows more."));
    }
    for run in runs.iter().rev() {
        page.blank();
        let at = time::parse_timestamp(&run.at).map_or_else(|| run.at.clone(), time::local);
        let mut command = run.command.clone();
        command.extend(run.key.iter().map(|key| format!(" {key}")));
        page.headed(0, &format!("{at}  "), style::STRONG, &command);
        details(page, run);
    }
}

fn details(page: &mut TextPage, run: &Record) {
    let mut field = |label: &str, text: String| page.labelled(2, &format!("{label:10}"), &text, 6);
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
        let error = cause.headline().unwrap_or("no error was recorded");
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

pub(crate) fn done(done: &Done) -> String {
    let what = match done.action.as_str() {
        "deleted" => counted(done.count, "consumer"),
        "destroyed" => counted(done.count, "group"),
        _ => number(done.count),
    };
    let mut text = format!("{} {what}", done.action.replace('_', " "));
    if done.action != "restored" {
        text += &format!(" from {}", done.key);
    }
    if let Some(to) = &done.to {
        text += &format!(" to {to}");
    }
    text
}

pub(crate) fn outcome(run: &Record) -> String {
    let (Some(code), Some(finished)) = (run.exit_code, &run.finished_at) else {
        return "unfinished: it was killed, or is still running, so its counts are not known"
            .into();
    };
    let mut facts = Vec::new();
    facts.extend(run.actions.is_empty().then(|| "changed nothing".to_owned()));
    facts.extend(run.rewritten.then(|| "with edits".to_owned()));
    if let Some(count @ 1..) = run.skipped {
        facts.push(format!("skipped {}", number(count)));
    }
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
