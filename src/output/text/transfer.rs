//! The plan or the result of any command that writes.

use std::collections::{BTreeMap, BTreeSet};

use owo_colors::Style;

use super::{Page, diff, entry};
use crate::archive::COPIES_KEPT;
use crate::engine::{Action, CanaryProof, Flow, Preview, Record, Report};
use crate::model::{Error, Skip};
use crate::output::CommandLine;
use crate::output::wording::Worded;
use crate::time;
use crate::words::{clipped, counted, listed, number};

const FLOWS_SHOWN: usize = 200;
const CHANGES_SHOWN: usize = 5;
const CAUSES_SHOWN: usize = 6;
const IDS_SHOWN: usize = 3;
const UNDOS_SHOWN: usize = 10;

/// What an action is called once done, and in a plan.
fn verbs(action: Action) -> (&'static str, &'static str) {
    match action {
        Action::Moved => ("Moved", "Would move"),
        Action::Deduplicated => ("Dropped as duplicates", "Would drop as duplicates"),
        Action::Purged => ("Purged", "Would purge"),
        Action::Exported => ("Exported", "Would export"),
        Action::Restored => ("Restored", "Would restore"),
        Action::Acked => ("Acked", "Would ack"),
        Action::Claimed => ("Claimed", "Would claim"),
        Action::Deleted => ("Deleted", "Would delete"),
        Action::Destroyed => ("Destroyed", "Would destroy"),
        Action::Trimmed => ("Trimmed", "Would trim"),
        Action::GivenBack => ("Gave back", "Would give back"),
        Action::Redelivered => ("Redelivered", "Would redeliver"),
        Action::DeadLettered => ("Dead-lettered", "Would dead-letter"),
        Action::Expired => ("Expired", "Would expire"),
        Action::Removed => ("Removed", "Would remove"),
        Action::Paused => ("Paused", "Would pause"),
        Action::Resumed => ("Resumed", "Would resume"),
        Action::Skipped => ("Skipped", "Would skip"),
    }
}

fn verb(report: &Report, action: Action) -> String {
    let (done, planned) = verbs(action);
    format!("{} ", if report.dry_run { planned } else { done })
}

/// A line of good news, which opens with these words.
fn success(page: &mut Page, head: &str, text: &str) {
    page.headed(0, head, Style::new().green().bold(), text);
}

fn flow(page: &mut Page, report: &Report, flow: &Flow, count: u64) {
    let Flow {
        from,
        group,
        action,
        to,
    } = flow;
    if matches!(action, Action::Paused | Action::Resumed) {
        return success(page, &verb(report, *action), &from.to_string());
    }
    let mut text = counted(
        count,
        match action {
            Action::Deleted => "consumer",
            Action::Destroyed => "group",
            _ => "entry",
        },
    );
    if *action != Action::Restored {
        text += &format!(" from {from}");
    }
    text.extend(group.iter().map(|group| format!(" / {group}")));
    text.extend(to.iter().map(|to| format!(" to {to}")));
    if let Some(groups) = to.as_ref().and_then(|to| report.readers.get(to)) {
        let names: Vec<_> = groups.iter().map(ToString::to_string).collect();
        text += &if names.is_empty() {
            ", which has no consumer group".into()
        } else {
            format!(", read by {}", clipped(&names.join(", "), 200))
        };
    }
    if *action == Action::Destroyed {
        let names: Vec<_> = report
            .preview
            .first_moves
            .iter()
            .map(|record| &record.id)
            .collect();
        let more = if count > names.len() as u64 {
            ", … (-o jsonl lists each)"
        } else {
            ""
        };
        text += &format!(": {}{more}", listed(&names));
    }
    success(page, &verb(report, *action), &text);
}

/// With many keys, the start of a plan is off the screen by the time of the question.
fn total_of_many(page: &mut Page, report: &Report) {
    let keys = BTreeSet::from_iter(report.flows.keys().map(|flow| &flow.from)).len() as u64;
    let live = report.live.values().sum::<u64>();
    if keys > 1 {
        let live = if live > 0 {
            format!(", of which {} live", number(live))
        } else {
            String::new()
        };
        page.strong(format!(
            "In all: {} from {}{live}.",
            counted(report.moved(), "entry"),
            counted(keys, "key")
        ));
    }
}

fn cell(text: &Option<String>) -> String {
    text.as_deref().map_or("-".into(), |text| clipped(text, 40))
}

/// The destination heads its moves, which leaves a line room for a whole trace id to search by.
fn first_moves(page: &mut Page, report: &Report) {
    let moves: Vec<_> = report
        .preview
        .first_moves
        .iter()
        .filter(|record| record.outcome == Action::Moved)
        .collect();
    for same_way in moves.chunk_by(|a, b| a.destination == b.destination) {
        page.blank();
        page.text(
            0,
            format!(
                "To {}:",
                same_way[0].destination.clone().unwrap_or_default()
            ),
        );
        // Home-made layouts have neither a type nor a trace.
        let has_traces = same_way.iter().any(|record| record.trace_id.is_some());
        let has_types = same_way.iter().any(|record| record.kind.is_some());
        let (headings, row): (_, fn(&Record) -> Vec<String>) = if has_traces {
            (["TYPE", "TRACE ID"], |it| {
                vec![cell(&it.kind), cell(&it.trace_id)]
            })
        } else if has_types {
            (["TYPE", "MESSAGE ID"], |it| {
                vec![cell(&it.kind), cell(&it.message_id)]
            })
        } else {
            (["ID", "MESSAGE ID"], |it| {
                vec![it.id.clone(), cell(&it.message_id)]
            })
        };
        page.table(&headings, same_way.iter().copied().map(row));
    }
    let more = report
        .count(|flow| flow.action == Action::Moved)
        .saturating_sub(moves.len() as u64);
    if more > 0 && !moves.is_empty() {
        page.aside(format!("… and {} more (-o jsonl lists each)", number(more)));
    }
}

/// Whoever takes jobs that are not dead should see plainly which ones.
fn live_jobs(page: &mut Page, report: &Report) {
    let states = Vec::from_iter(
        report
            .live
            .iter()
            .map(|(state, &count)| format!("{} {state}", number(count))),
    );
    page.blank();
    page.caution(format!(
        "These jobs are live, not dead: {}.",
        listed(&states)
    ));
    causes(page, report);
}

/// The types and errors of what a run takes.
pub(crate) fn causes(page: &mut Page, report: &Report) {
    // The same type and error are another cause in each queue.
    let mut alike: BTreeMap<String, u64> = BTreeMap::new();
    for tally in report.causes.values() {
        let unknown = tally.error.is_none().then_some("no type");
        let what = [tally.kind.as_deref().or(unknown), tally.error.as_deref()];
        *alike
            .entry(Vec::from_iter(what.into_iter().flatten()).join(": "))
            .or_default() += tally.count;
    }
    let mut causes = Vec::from_iter(alike);
    causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let digits = causes.first().map_or(0, |(_, count)| number(*count).len());
    for (what, count) in causes.iter().take(CAUSES_SHOWN) {
        page.clipped(
            2,
            &format!("{:>digits$}  ", number(*count)),
            Style::new().bold(),
            what,
        );
    }
    if let Some(rest) = causes.get(CAUSES_SHOWN..).filter(|rest| !rest.is_empty()) {
        let jobs = counted(rest.iter().map(|(_, count)| count).sum(), "job");
        page.text(
            2,
            format!(
                "… and {jobs} of {}",
                counted(rest.len() as u64, "other cause")
            ),
        );
    }
}

fn edits(page: &mut Page, preview: &Preview) {
    if let Some((before, after)) = &preview.rewritten {
        page.blank();
        diff::payloads(page, before, after);
    }
    if let Some((before, after)) = &preview.edited {
        page.blank();
        entry::stored(page, "before", before);
        entry::stored(page, "after", after);
    } else if let (Some(message), None) = (&preview.uncompared, &preview.rewritten) {
        page.blank();
        page.text(
            0,
            "The destination holds no message to compare with. This is the first as it arrives:",
        );
        entry::stored(page, "message", message);
    }
    for changes in preview.changes.iter().take(CHANGES_SHOWN) {
        page.labelled(0, "fields: ", changes, 6);
    }
    if let more @ 1.. =
        (preview.changes.len() + preview.changes.left_out()).saturating_sub(CHANGES_SHOWN)
    {
        page.text(0, format!("… and {}", counted(more as u64, "more layout")));
    }
    if let Some(field) = preview.kept {
        let text = format!(
            "keeps {field}. If the handler forbids extra fields, it drops such messages; then add --strip {field}"
        );
        page.labelled(0, "fields: ", text, 6);
    }
}

/// `context` is the flags that reach the same server.
pub(crate) fn render(page: &mut Page, report: &Report, context: &CommandLine) {
    if report.live.is_empty() {
        first_moves(page, report);
    } else {
        live_jobs(page, report);
    }
    edits(page, &report.preview);
    for (follow_up, ids) in &report.follow_ups {
        page.blank();
        page.caution(format!("{}. To prevent that, run:", follow_up.why));
        page.command(2, &CommandLine::following_up(follow_up, ids));
    }
    page.blank();
    if report.resumed > 0 {
        let verb = if report.dry_run {
            "Would finish "
        } else {
            "Finished "
        };
        success(
            page,
            verb,
            &format!(
                "another run's open move of {}",
                counted(report.resumed, "entry")
            ),
        );
    }
    match report.canary_passed {
        Some(CanaryProof::Seen(count)) => success(
            page,
            "The canary passed. ",
            &format!("{} succeeded.", counted(count, "job")),
        ),
        Some(CanaryProof::Success) => success(page, "The canary passed.", ""),
        Some(CanaryProof::Ack) => {
            let caveat = "It did not come back, but a consumer also acks what it drops.";
            success(page, "The canary was acked. ", caveat);
        }
        None => {}
    }
    for (each, &count) in report.flows.iter().take(FLOWS_SHOWN) {
        flow(page, report, each, count);
    }
    if let more @ 1.. = report.flows.len().saturating_sub(FLOWS_SHOWN) {
        page.text(
            0,
            format!("… and {more} more destinations; --json lists all"),
        );
    }
    total_of_many(page, report);
    let mut skips: Vec<_> = report.skips.iter().collect();
    skips.sort_by_key(|skip| std::cmp::Reverse(skip.count));
    for skip in skips {
        page.headed(
            0,
            &verb(report, Action::Skipped),
            Style::new().yellow().bold(),
            format!("{}: {}", number(skip.count), skip.worded()),
        );
        let (shown, lines) = if skip.skip == Some(Skip::MayHaveStayed) {
            (skip.ids.len(), usize::MAX)
        } else {
            (IDS_SHOWN, 2)
        };
        let more = if skip.count > shown as u64 {
            " …"
        } else {
            ""
        };
        page.labelled(
            2,
            "ids ",
            format!("{}{more}", skip.ids[..skip.ids.len().min(shown)].join(" ")),
            lines,
        );
    }
    totals(page, report);
    if !report.follow_ups.is_empty() {
        page.caution("One step is left: run the `for` loop above.");
    }
    archives(page, report, context);
    undo(page, report);
    if let Some(why) = &report.halted {
        page.headed(0, "Stopped: ", Style::new().red().bold(), why.worded());
    }
}

fn archives(page: &mut Page, report: &Report, context: &CommandLine) {
    if !report.doubts.is_empty() {
        let reasons: Vec<_> = report.doubts.iter().map(ToString::to_string).collect();
        let kept = time::exact(time::millis(COPIES_KEPT));
        let verb = if report.dry_run { "would be" } else { "are" };
        let text = format!(
            "The originals {verb} kept for {kept}, since {}.",
            reasons.join(", and ")
        );
        page.text(0, text);
    }
    for archive in &report.archives {
        let file = [archive.as_os_str().as_encoded_bytes()];
        let look = CommandLine::new("redlq triage").flag("--archive", file[0]);
        // Restoring what was re-driven or only copied would double it.
        let (text, line) = if !report.doubts.is_empty() {
            ("To look at them:", look)
        } else if report.is_sending {
            ("The originals are archived. To look at them:", look)
        } else if report.count(|flow| flow.action == Action::Exported) > 0 {
            ("They are archived. To look at them:", look)
        } else {
            let restore = CommandLine::new("redlq restore").with(&file, context);
            ("The originals are archived. To put them back:", restore)
        };
        page.text(0, text);
        page.command(2, &line.shell_words().unwrap_or_default());
    }
}

fn undo(page: &mut Page, report: &Report) {
    if report.undo.is_empty() || report.dry_run {
        return;
    }
    page.text(0, "To undo this, type in redis-cli:");
    for command in report.undo.iter().take(UNDOS_SHOWN) {
        page.verbatim(2, &command.to_string());
    }
    if let more @ 1.. = report.undo.len().saturating_sub(UNDOS_SHOWN) {
        page.text(
            2,
            format!("… and {more} more, which `redlq history --json` lists"),
        );
    }
}

/// `rerun` says what running again would do.
pub(crate) fn interrupted(page: &mut Page, rerun: &str) {
    page.headed(
        0,
        "Interrupted. ",
        Style::new().yellow().bold(),
        format!("{rerun}."),
    );
}

fn totals(page: &mut Page, report: &Report) {
    if !report.has_work() {
        // After an error, a write may have happened whose reply never came.
        if report.errors.iter().any(Error::is_half_done) {
            page.text(0, "What has changed is not known.");
        } else if !report.errors.is_empty() {
            page.text(0, "Nothing is known to have changed.");
        } else if report.skips.is_empty() && report.halted.is_none() && !report.cancelled {
            page.text(0, "Nothing to do.");
            if report.opened_source && report.remaining.is_some_and(|count| count > 0) {
                page.text(
                    0,
                    "No entry matched. `redlq triage` shows what is there now.",
                );
            }
        } else if !report.dry_run {
            page.text(0, "Nothing was changed.");
        }
    }
    if let Some(remaining) = report.remaining
        && report.opened_source
    {
        page.text(
            0,
            format!(
                "{} {} in the DLQ.",
                counted(remaining, "entry"),
                if report.dry_run {
                    "would be left"
                } else {
                    "left"
                }
            ),
        );
    }
}
