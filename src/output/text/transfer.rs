//! The plan or the result of any command that writes.

use std::collections::{BTreeMap, BTreeSet};

use super::style;
use super::triage::by_state;
use super::{TextPage, diff, entry};
use crate::archive::COPIES_KEPT;
use crate::engine::{Action, CanaryProof, Flow, Preview, Report};
use crate::model::{Error, Skip};
use crate::output::CommandLine;
use crate::output::wording::Worded;
use crate::time;
use crate::words::{clipped, counted, joined, listed, number};

/// What is said after a run that stopped early, unless its flags make that untrue.
pub(crate) const RERUN_IS_SAFE: &str = "Running again is safe, and does the rest";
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
fn success(page: &mut TextPage, head: &str, text: &str) {
    page.headed(0, head, style::STRONG.green(), text);
}

fn flow(page: &mut TextPage, report: &Report, flow: &Flow, count: u64) {
    let (from, action) = (&flow.from, flow.action);
    if matches!(action, Action::Paused | Action::Resumed) {
        return success(page, &verb(report, action), &from.to_string());
    }
    let mut text = match action {
        Action::Deleted => counted(count, "consumer"),
        Action::Destroyed => counted(count, "group"),
        _ => counted(count, "entry"),
    };
    if action != Action::Restored {
        text += &format!(" from {from}");
    }
    text.extend(flow.group.iter().map(|group| format!(" / {group}")));
    text.extend(flow.to.iter().map(|to| format!(" to {to}")));
    if let Some(groups) = flow.to.as_ref().and_then(|to| report.readers.get(to)) {
        text += &if groups.is_empty() {
            ", which has no consumer group".into()
        } else {
            format!(", read by {}", clipped(&listed(groups), 200))
        };
    }
    if action == Action::Destroyed {
        let records = &report.preview.first_moves;
        let names: Vec<_> = records.iter().map(|record| &record.id).collect();
        text += &format!(": {}", listed(&names));
        if count > names.len() as u64 {
            text += ", … (-o jsonl lists each)";
        }
    }
    success(page, &verb(report, action), &text);
}

fn keys_taken_from(report: &Report) -> u64 {
    BTreeSet::from_iter(report.flows.keys().map(|flow| &flow.from)).len() as u64
}

/// With many keys, the start of a plan is off the screen by the time of the question.
fn total_of_many(page: &mut TextPage, report: &Report) {
    let keys = keys_taken_from(report);
    let live = report.live.values().sum::<u64>();
    if keys > 1 {
        let entries = counted(report.moved(), "entry");
        let mut text = format!("In all: {entries} from {}", counted(keys, "key"));
        if live > 0 {
            text += &format!(", of which {} live", number(live));
        }
        page.strong(text + ".");
    }
}

fn cell(text: &Option<String>) -> String {
    text.as_deref().map_or("-".into(), |text| clipped(text, 40))
}

/// The destination heads its moves, which leaves a line room for a whole trace id to search by.
fn first_moves(page: &mut TextPage, report: &Report) {
    let moves: Vec<_> = report
        .preview
        .first_moves
        .iter()
        .filter(|record| record.outcome == Action::Moved)
        .collect();
    for same_way in moves.chunk_by(|a, b| a.destination == b.destination) {
        page.blank();
        let destination = same_way[0].destination.clone().unwrap_or_default();
        page.text(format!("To {destination}:"));
        // Home-made layouts have neither a type nor a trace.
        let has_traces = same_way.iter().any(|record| record.trace_id.is_some());
        let has_types = same_way.iter().any(|record| record.kind.is_some());
        let records = same_way.iter();
        if has_traces {
            let rows = records.map(|it| [cell(&it.kind), cell(&it.trace_id)]);
            page.table(["TYPE", "TRACE ID"], rows);
        } else if has_types {
            let rows = records.map(|it| [cell(&it.kind), cell(&it.message_id)]);
            page.table(["TYPE", "MESSAGE ID"], rows);
        } else {
            let rows = records.map(|it| [it.id.clone(), cell(&it.message_id)]);
            page.table(["ID", "MESSAGE ID"], rows);
        }
    }
    let more = report
        .count(|flow| flow.action == Action::Moved)
        .saturating_sub(moves.len() as u64);
    if more > 0 && !moves.is_empty() {
        page.aside(format!("… and {} more (-o jsonl lists each)", number(more)));
    }
}

/// Whoever takes jobs that are not dead should see plainly which ones.
fn live_jobs(page: &mut TextPage, report: &Report) {
    let states = by_state(&report.live);
    page.blank();
    page.caution(format!("These jobs are live, not dead: {states}."));
    causes(page, report);
}

/// The types and errors of what a run takes.
pub(crate) fn causes(page: &mut TextPage, report: &Report) {
    // The same type and error are another cause in each queue.
    let mut alike: BTreeMap<String, u64> = BTreeMap::new();
    for tally in report.causes.values() {
        let unknown = tally.error.is_none().then_some("no type");
        let what = [tally.kind.as_deref().or(unknown), tally.error.as_deref()];
        let what = joined(what.iter().flatten(), ": ");
        *alike.entry(what).or_default() += tally.count;
    }
    let mut causes = Vec::from_iter(alike);
    causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let digits = causes.first().map_or(0, |(_, count)| number(*count).len());
    for (what, count) in causes.iter().take(CAUSES_SHOWN) {
        let count = format!("{:>digits$}  ", number(*count));
        page.clipped(2, &count, style::STRONG, what);
    }
    if let Some(rest) = causes.get(CAUSES_SHOWN..).filter(|rest| !rest.is_empty()) {
        let jobs = counted(rest.iter().map(|(_, count)| count).sum(), "job");
        let causes = counted(rest.len() as u64, "other cause");
        page.indented(2, format!("… and {jobs} of {causes}"));
    }
}

fn edits(page: &mut TextPage, preview: &Preview) {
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
        page.text(format!("… and {}", counted(more as u64, "more layout")));
    }
    if let Some(field) = preview.kept {
        let text = format!(
            "keeps {field}. If the handler forbids extra fields, it drops such messages; then add --strip {field}"
        );
        page.labelled(0, "fields: ", &text, 6);
    }
}

/// `context` is the flags that reach the same server.
pub(crate) fn render(page: &mut TextPage, report: &Report, context: &CommandLine) {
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
        let entries = counted(report.resumed, "entry");
        success(page, verb, &format!("another run's open move of {entries}"));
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
        page.text(format!("… and {more} more destinations; --json lists all"));
    }
    total_of_many(page, report);
    let mut skips: Vec<_> = report.skips.iter().collect();
    skips.sort_by_key(|skip| std::cmp::Reverse(skip.count));
    for skip in skips {
        let why = format!("{}: {}", number(skip.count), skip.worded());
        page.headed(0, &verb(report, Action::Skipped), style::CAUTION, &why);
        let (shown, lines) = if skip.skip == Some(Skip::MayHaveStayed) {
            (skip.ids.len(), usize::MAX)
        } else {
            (IDS_SHOWN, 2)
        };
        let mut ids = joined(skip.ids.iter().take(shown), " ");
        if skip.count > shown as u64 {
            ids += " …";
        }
        page.labelled(2, "ids ", &ids, lines);
    }
    totals(page, report);
    if !report.follow_ups.is_empty() {
        page.caution("One step is left: run the `for` loop above.");
    }
    archives(page, report, context);
    undo(page, report);
    if let Some(why) = &report.halted {
        page.headed(0, "Stopped: ", style::ALERT, &why.worded());
    }
}

fn archives(page: &mut TextPage, report: &Report, context: &CommandLine) {
    if !report.doubts.is_empty() {
        let reasons = joined(report.doubts.iter(), ", and ");
        let kept = time::exact(time::millis(COPIES_KEPT));
        let verb = if report.dry_run { "would be" } else { "are" };
        page.text(format!(
            "The originals {verb} kept for {kept}, since {reasons}."
        ));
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
        page.text(text);
        page.command(2, &line.shell_words().unwrap_or_default());
    }
}

fn undo(page: &mut TextPage, report: &Report) {
    if report.undo.is_empty() || report.dry_run {
        return;
    }
    page.text("To undo this, type in redis-cli:");
    for command in report.undo.iter().take(UNDOS_SHOWN) {
        page.verbatim(2, &command.to_string());
    }
    if let more @ 1.. = report.undo.len().saturating_sub(UNDOS_SHOWN) {
        page.indented(
            2,
            format!("… and {more} more, which `redlq history --json` lists"),
        );
    }
}

/// `rerun` says what running again would do.
pub(crate) fn interrupted(page: &mut TextPage, rerun: &str) {
    page.headed(0, "Interrupted. ", style::CAUTION, &format!("{rerun}."));
}

fn totals(page: &mut TextPage, report: &Report) {
    if !report.has_work() {
        // After an error, a write may have happened whose reply never came.
        if report.errors.iter().any(Error::is_half_done) {
            page.text("What has changed is not known.");
        } else if !report.errors.is_empty() {
            page.text("Nothing is known to have changed.");
        } else if report.skips.is_empty() && report.halted.is_none() && !report.cancelled {
            page.text("Nothing to do.");
            if report.opened_source && report.remaining.is_some_and(|count| count > 0) {
                page.text("No entry matched. `redlq triage` shows what is there now.");
            }
        } else if !report.dry_run {
            page.text("Nothing was changed.");
        }
    }
    if let Some(remaining) = report.remaining
        && report.opened_source
    {
        let entries = counted(remaining, "entry");
        let would_be = if report.dry_run { "would be " } else { "" };
        let is_several = keys_taken_from(report) > 1;
        let place = if is_several { "DLQs together" } else { "DLQ" };
        page.text(format!("{entries} {would_be}left in the {place}."));
    }
}
