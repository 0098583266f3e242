use std::collections::{BTreeMap, BTreeSet};

use super::next_step::next_step;
use super::style;
use super::{TextPage, entry};
use crate::model::{End, State};
use crate::ops::triage::{Cause, ErrorGroup, Report, Surveyed, Triage};
use crate::output::{CommandLine, group_line};
use crate::select::{Causes, Document};
use crate::time;
use crate::words::{counted, joined, number};

const CAUSES_SHOWN: usize = 10;
/// The lines below the error groups, which say what to do next.
const GROUPS_FRAME: usize = 7;
const COLUMNS: usize = 24;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// What a report ends on, in the fullest form that fits the `screen`, which is an empty page.
/// `context` is the flags that reach the same server and read the DLQ the same way.
pub(crate) fn answer(
    screen: &TextPage,
    report: &Report,
    options: &Triage,
    context: &CommandLine,
) -> TextPage {
    let mut page = screen.another();
    if !options.selection.ids.is_empty() || report.summary.matched == 0 {
        entries_in_full(&mut page, report);
        return page;
    }
    // Where each cause is a group of its own, listing both would only repeat them.
    let mut groups = report.summary.error_groups();
    // The line for one cause of dead jobs comes with more advice.
    let largest = groups
        .first()
        .filter(|group| group.causes.len() > 1 || group.states().contains_key(&State::Retrying));
    let line = largest.and_then(|group| {
        group_line::redriving(group, report, &options.selection, context)?.shell_words()
    });
    let heading = match largest {
        Some(group) if group.states().contains_key(&State::Retrying) => {
            "Once the largest error is fixed, run its jobs now:"
        }
        _ => "Once the largest error is fixed, send its jobs back:",
    };
    if groups.iter().all(|group| group.causes.len() == 1) && report.queues.len() <= 1 {
        groups.clear();
    }
    let forms = match groups[..] {
        [] => &[Form::Full, Form::Short, Form::TwoLines, Form::OneLine][..],
        _ if report.queues.len() > 1 => &[Form::Unlisted],
        _ => &[
            Form::Full,
            Form::Short,
            Form::TwoLines,
            Form::OneLine,
            Form::Unlisted,
        ],
    };
    for &form in forms {
        page = screen.another();
        headings(&mut page, report);
        facts(&mut page, report, options, groups.len());
        error_groups(&mut page, &groups, report.summary.matched);
        if form != Form::Unlisted {
            causes(&mut page, report, options, form);
        }
        match &line {
            Some(words) => {
                page.blank();
                page.text(heading);
                page.command(2, words);
            }
            None if options.group_by.is_none() => next_step(&mut page, report, options, context),
            None => {}
        }
        if page.lines() < page.height {
            break;
        }
    }
    page
}

fn entries_in_full(page: &mut TextPage, report: &Report) {
    headings(page, report);
    if report.summary.matched == 0 && report.total > 0 {
        page.text("None is selected.");
    }
    for (key, stored, letter, cause) in report.newest() {
        page.blank();
        entry::full(page, &Document::new(key, stored, &letter, cause), &letter);
    }
}

/// How much is said of each cause.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Full,
    Short,
    TwoLines,
    OneLine,
    /// Only the error groups are.
    Unlisted,
}

fn headings(page: &mut TextPage, report: &Report) {
    let mut of_queues = report.total;
    for surveyed in report.dlqs.iter().filter(|each| each.is_named) {
        dlq(page, surveyed);
        of_queues = of_queues.saturating_sub(surveyed.held);
    }
    let what = match &report.queues[..] {
        [] if !report.dlqs.is_empty() || !report.errors.is_empty() => return,
        [] if report.warnings.is_empty() => {
            return page.text(super::NO_QUEUE);
        }
        [] => return,
        [one] => one.to_string(),
        several => counted(several.len() as u64, "queue"),
    };
    let states = Vec::from_iter(report.states.iter().map(|state| state.as_str()));
    page.strong(match (of_queues, states.len()) {
        (0, 0) => return,
        (0, 1..=3) => format!("{what}: no {} jobs", states.join(" or ")),
        _ => format!("{what}: {}", counted(of_queues, "job")),
    });
}

/// The entries that lead up to the answer. Those asked for by id are the answer themselves.
pub(crate) fn newest(page: &mut TextPage, report: &Report, options: &Triage) {
    let matched = report.summary.matched;
    let shown = matched.min(options.limit as u64);
    if shown == 0 || !options.selection.ids.is_empty() {
        return;
    }
    page.blank();
    let heading = format!(
        "Newest {} of {} (--id ID shows one in full)",
        number(shown),
        number(matched)
    );
    page.strong(heading);
    for (key, stored, letter, cause) in report.newest() {
        page.blank();
        let document = Document::new(key, stored, &letter, cause);
        entry::brief(page, &document, &letter, report.dlqs.len() > 1);
    }
    page.blank();
}

fn dlq(page: &mut TextPage, surveyed: &Surveyed) {
    let dlq = &surveyed.dlq;
    let noun = if surveyed.looks_live || !dlq.context.view.is_dead() {
        "entry"
    } else {
        "dead letter"
    };
    let container = match (dlq.context.claimed, dlq.extent.oldest) {
        _ if !dlq.exists => String::new(),
        (Some(framework), _) => format!(" of {}", framework.title),
        (None, End::Right) => " in a list, oldest on the right".into(),
        (None, End::Left) => format!(" in a {}", dlq.extent.kind),
    };
    let held = counted(dlq.extent.length, noun);
    page.strong(format!("{}: {held}{container}", dlq.key));
    for group in &surveyed.groups {
        let (name, unread, pending) =
            (&group.name, super::lag(group.unread), number(group.pending));
        let text = format!("its own group {name} has {unread} unread and {pending} pending");
        page.indented(2, text);
    }
}

/// Like `900 retrying, 5 dead`.
pub(crate) fn by_state(states: &BTreeMap<State, u64>) -> String {
    let each = |(state, &count): (&State, &u64)| format!("{} {state}", number(count));
    joined(states.iter().map(each), ", ")
}

/// The same, unless they are all dead, which goes without saying.
pub(super) fn unless_all_dead(states: &BTreeMap<State, u64>) -> Option<String> {
    states
        .keys()
        .any(|&state| state != State::Dead)
        .then(|| by_state(states))
}

fn error_groups(page: &mut TextPage, groups: &[ErrorGroup], matched: u64) {
    let Some(largest) = groups.first() else {
        return;
    };
    page.blank();
    let digits = number(largest.count).len();
    let room = page.height.saturating_sub(page.lines() + GROUPS_FRAME) / 2;
    let (shown, rest) = groups.split_at(groups.len().min(room.max(3)));
    for group in shown {
        let figures = figures(group.count, matched, digits) + "  ";
        page.clipped(0, &figures, style::CAUTION, &group.pattern);
        let kinds =
            BTreeSet::from_iter(group.causes.iter().filter_map(|cause| cause.kind.as_ref()));
        let mut facts = vec![by_state(&group.states())];
        for (noun, names) in [("queue", group.queues()), ("type", kinds)] {
            facts.push(match Vec::from_iter(names)[..] {
                [] => continue,
                [one] => format!("{noun} {one}"),
                [one, other] => format!("{noun}s {one} and {other}"),
                ref many => counted(many.len() as u64, noun),
            });
        }
        facts.retain(|fact| !fact.is_empty());
        let indent = " ".repeat(figures.len());
        page.marked(&indent, style::DIM, &facts.join("; "), 1);
    }
    if !rest.is_empty() {
        let jobs = counted(rest.iter().map(|group| group.count).sum(), "job");
        left_out(page, rest.len(), &jobs);
    }
}

fn facts(page: &mut TextPage, report: &Report, options: &Triage, groups: usize) {
    let summary = &report.summary;
    let causes = summary.causes();
    let span = span(causes.iter().copied());
    let noun = match options.group_by {
        Some(_) => "group",
        None => "cause",
    };
    let facts = [
        (summary.matched < report.total).then(|| format!("{} selected", number(summary.matched))),
        unless_all_dead(&summary.states),
        (groups > 0).then(|| counted(groups as u64, "error group")),
        Some(counted(causes.len() as u64, noun)),
        (summary.duplicates > 0).then(|| counted(summary.duplicates, "duplicate")),
        span.filter(|(first, last)| first < last)
            .map(|(first, last)| format!("over {}", time::rough(last - first))),
    ];
    page.text(joined(facts.iter().flatten(), ", "));
}

fn causes(page: &mut TextPage, report: &Report, options: &Triage, form: Form) {
    let (summary, causes) = (&report.summary, report.summary.causes());
    let span = span(causes.iter().copied());
    let shown = CAUSES_SHOWN.max(options.limit);
    let digits = causes
        .first()
        .map_or(0, |largest| number(largest.count).len());
    for (at, cause) in causes.iter().take(shown).enumerate() {
        if form == Form::Full || at == 0 {
            page.blank();
        }
        // A group's id is not a cause, and --cause would not select it.
        let id = if cause.key.is_some() {
            String::new()
        } else {
            format!("{}  ", cause.id)
        };
        let figures = figures(cause.count, summary.matched, digits);
        let beside = if form == Form::OneLine {
            headline(cause)
        } else {
            bars(cause, span)
        };
        let text = format!("{figures}  {beside}");
        page.clipped(0, &id, style::CAUTION, text.trim_end());
        describe(page, cause, form);
    }
    if let Some(rest) = causes.get(shown..).filter(|rest| !rest.is_empty()) {
        let entries = counted(rest.iter().map(|cause| cause.count).sum(), "entry");
        page.blank();
        left_out(page, rest.len(), &entries);
    }
}

fn left_out(page: &mut TextPage, count: usize, held: &str) {
    let count = number(count as u64);
    page.text(format!("… and {count} more, with {held}; --json lists all"));
}

/// A count and its share of the `total`, each in a column of its own.
fn figures(count: u64, total: u64, digits: usize) -> String {
    format!("{:>digits$}  {:>4}", number(count), share(count, total))
}

pub(crate) fn share(count: u64, total: u64) -> String {
    match count as f64 * 100.0 / total as f64 {
        ..1.0 => "<1%".into(),
        share if share > 99.0 && count < total => ">99%".into(),
        share => format!("{share:.0}%"),
    }
}

/// The first and the last time of failure among these causes.
pub(crate) fn span<'a>(causes: impl Iterator<Item = &'a Cause> + Clone) -> Option<(i64, i64)> {
    let times = causes.filter_map(|cause| cause.times.as_deref());
    let first = times.clone().map(|times| times.first).min()?;
    Some((first, times.map(|times| times.last).max()?))
}

pub(crate) fn headline(cause: &Cause) -> String {
    let failure = Causes::failure(cause.exception.as_deref(), cause.error.as_deref());
    let headline = cause
        .key
        .clone()
        .or(cause.problem.clone())
        .or(failure)
        .or(cause.reason.clone());
    headline.unwrap_or_else(|| cause.without_error())
}

fn describe(page: &mut TextPage, cause: &Cause, form: Form) {
    let most = if form == Form::Full { 3 } else { 1 };
    if form != Form::OneLine {
        page.labelled(2, "", &headline(cause), most);
    }
    if let (Form::Full | Form::Short, Some(origin)) = (form, origin(cause)) {
        page.marked("  ", style::DIM, &origin, most);
    }
    if let (Form::Full, Some(times)) = (form, &cause.times) {
        let (first, last) = (time::local(times.first), time::local(times.last));
        page.styled(2, style::DIM, format!("first {first}, last {last}"));
    }
}

/// Where a cause's entries came from, if they say.
pub(crate) fn origin(cause: &Cause) -> Option<String> {
    let reason = cause
        .reason
        .as_ref()
        .filter(|&reason| *reason != headline(cause));
    let origin = [
        ("source", cause.source.as_ref()),
        ("handler", cause.handler.as_ref()),
        ("type", cause.kind.as_ref()),
        ("reason", reason),
    ];
    let mut origin: Vec<_> = origin
        .into_iter()
        .filter_map(|(label, value)| Some(format!("{label} {}", value?)))
        .collect();
    origin.extend(unless_all_dead(&cause.states));
    (!origin.is_empty()).then(|| origin.join(", "))
}

/// A cause's counts on the time axis that all causes share.
fn bars(cause: &Cause, span: Option<(i64, i64)>) -> String {
    let (Some(times), Some((first, last))) =
        (&cause.times, span.filter(|(first, last)| first < last))
    else {
        return String::new();
    };
    let mut columns = [0u64; COLUMNS];
    for (start, count) in times.buckets() {
        let column = (start - first) * COLUMNS as i64 / (last - first + 1);
        columns[column as usize] += u64::from(count);
    }
    sparkline(&columns, 0, &BARS)
}

/// One of the `bars` for each count, as tall as its share of the largest or of `least_top`. A count
/// of 0 is a dot.
pub(crate) fn sparkline(counts: &[u64], least_top: u64, bars: &[char]) -> String {
    let top = u128::from(counts.iter().copied().fold(least_top, u64::max));
    let bar = |&count: &u64| match u128::from(count) {
        0 => '·',
        count => bars[((count * bars.len() as u128 - 1) / top) as usize],
    };
    counts.iter().map(bar).collect()
}
