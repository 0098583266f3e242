use std::collections::{BTreeMap, BTreeSet};

use owo_colors::Style;

use super::next_step::next_step;
use super::{Page, entry};
use crate::model::{End, State};
use crate::ops::triage::{Cause, ErrorGroup, Report, Surveyed, Triage};
use crate::output::{CommandLine, group_line};
use crate::select::{Causes, Document};
use crate::time;
use crate::words::{counted, number};

const CAUSES_SHOWN: usize = 10;
/// The lines below the error groups, which say what to do next.
const GROUPS_FRAME: usize = 7;
const COLUMNS: usize = 24;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// What a report ends on, in the fullest form that fits the `screen`, which is an empty page.
/// `context` is the flags that reach the same server and read the DLQ the same way.
pub(crate) fn answer(
    screen: &Page,
    report: &Report,
    options: &Triage,
    context: &CommandLine,
) -> Page {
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
                page.text(0, heading);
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

fn entries_in_full(page: &mut Page, report: &Report) {
    headings(page, report);
    if report.summary.matched == 0 && report.total > 0 {
        page.text(0, "None is selected.");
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

fn headings(page: &mut Page, report: &Report) {
    let mut of_queues = report.total;
    for surveyed in report.dlqs.iter().filter(|each| each.is_named) {
        dlq(page, surveyed);
        of_queues = of_queues.saturating_sub(surveyed.held);
    }
    let what = match &report.queues[..] {
        [] if !report.dlqs.is_empty() || !report.errors.is_empty() => return,
        [] if report.warnings.is_empty() => {
            return page.text(
                0,
                "No queue was found. If that is a surprise, check the server and --db.",
            );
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
pub(crate) fn newest(page: &mut Page, report: &Report, options: &Triage) {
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
    page.styled(0, Style::new().bold(), heading);
    for (key, stored, letter, cause) in report.newest() {
        page.blank();
        let document = Document::new(key, stored, &letter, cause);
        entry::brief(
            page,
            &document,
            &letter,
            (report.dlqs.len() > 1).then_some(key),
        );
    }
    page.blank();
}

fn dlq(
    page: &mut Page,
    Surveyed {
        dlq,
        groups,
        looks_live,
        ..
    }: &Surveyed,
) {
    let noun = if *looks_live || !dlq.context.view.is_dead() {
        "entry"
    } else {
        "dead letter"
    };
    let container = if dlq.exists {
        match (dlq.context.claimed, dlq.extent.oldest) {
            (Some(framework), _) => format!(" of {}", framework.title),
            (None, End::Right) => " in a list, oldest on the right".into(),
            (None, End::Left) => format!(" in a {}", dlq.extent.kind),
        }
    } else {
        String::new()
    };
    page.styled(
        0,
        Style::new().bold(),
        format!(
            "{}: {}{container}",
            dlq.key,
            counted(dlq.extent.length, noun)
        ),
    );
    for group in groups {
        page.text(
            2,
            format!(
                "its own group {} has {} unread and {} pending",
                group.name,
                super::lag(group.unread),
                number(group.pending)
            ),
        );
    }
}

/// Like `900 retrying, 5 dead`.
pub(crate) fn by_state(states: &BTreeMap<State, u64>) -> String {
    Vec::from_iter(
        states
            .iter()
            .map(|(state, &count)| format!("{} {state}", number(count))),
    )
    .join(", ")
}

/// The same, unless they are all dead, which goes without saying.
pub(super) fn unless_all_dead(states: &BTreeMap<State, u64>) -> Option<String> {
    states
        .keys()
        .any(|&state| state != State::Dead)
        .then(|| by_state(states))
}

fn error_groups(page: &mut Page, groups: &[ErrorGroup], matched: u64) {
    let Some(largest) = groups.first() else {
        return;
    };
    page.blank();
    let (digits, room) = (
        number(largest.count).len(),
        page.height.saturating_sub(page.lines() + GROUPS_FRAME) / 2,
    );
    let (shown, rest) = groups.split_at(groups.len().min(room.max(3)));
    for group in shown {
        let figures = format!(
            "{:>digits$}  {:>4}  ",
            number(group.count),
            share(group.count, matched)
        );
        page.clipped(0, &figures, Style::new().yellow().bold(), &group.pattern);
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
        page.marked(
            &" ".repeat(figures.len()),
            Style::new().dimmed(),
            &facts.join("; "),
            1,
        );
    }
    if !rest.is_empty() {
        let jobs = counted(rest.iter().map(|group| group.count).sum(), "job");
        page.text(
            0,
            format!(
                "… and {} more, with {jobs}; --json lists all",
                number(rest.len() as u64)
            ),
        );
    }
}

fn facts(page: &mut Page, report: &Report, options: &Triage, groups: usize) {
    let summary = &report.summary;
    let causes = summary.causes();
    let span = span(causes.iter().copied());
    let facts = [
        (summary.matched < report.total).then(|| format!("{} selected", number(summary.matched))),
        unless_all_dead(&summary.states),
        (groups > 0).then(|| counted(groups as u64, "error group")),
        Some(counted(
            causes.len() as u64,
            if options.group_by.is_some() {
                "group"
            } else {
                "cause"
            },
        )),
        (summary.duplicates > 0).then(|| counted(summary.duplicates, "duplicate")),
        span.filter(|(first, last)| first < last)
            .map(|(first, last)| format!("over {}", time::rough(last - first))),
    ];
    page.text(
        0,
        facts.into_iter().flatten().collect::<Vec<_>>().join(", "),
    );
}

fn causes(page: &mut Page, report: &Report, options: &Triage, form: Form) {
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
        let figures = format!(
            "{:>digits$}  {:>4}",
            number(cause.count),
            share(cause.count, summary.matched)
        );
        let beside = if form == Form::OneLine {
            headline(cause)
        } else {
            bars(cause, span, COLUMNS)
        };
        page.clipped(
            0,
            &id,
            Style::new().yellow().bold(),
            format!("{figures}  {beside}").trim_end(),
        );
        describe(page, cause, form);
    }
    if let Some(rest) = causes.get(shown..).filter(|rest| !rest.is_empty()) {
        let entries = counted(rest.iter().map(|cause| cause.count).sum(), "entry");
        page.blank();
        page.text(
            0,
            format!(
                "… and {} more, with {entries}; --json lists all",
                number(rest.len() as u64)
            ),
        );
    }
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

fn describe(page: &mut Page, cause: &Cause, form: Form) {
    let most = if form == Form::Full { 3 } else { 1 };
    if form != Form::OneLine {
        page.labelled(2, "", headline(cause), most);
    }
    if let (Form::Full | Form::Short, Some(origin)) = (form, origin(cause)) {
        page.marked("  ", Style::new().dimmed(), &origin, most);
    }
    if let (Form::Full, Some(times)) = (form, &cause.times) {
        let (first, last) = (time::local(times.first), time::local(times.last));
        page.styled(
            2,
            Style::new().dimmed(),
            format!("first {first}, last {last}"),
        );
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

/// A cause's counts on the time axis that all causes share, in so many columns.
pub(crate) fn bars(cause: &Cause, span: Option<(i64, i64)>, width: usize) -> String {
    let (Some(times), Some((first, last))) =
        (&cause.times, span.filter(|(first, last)| first < last))
    else {
        return String::new();
    };
    let mut columns = vec![0u64; width];
    for (start, count) in times.buckets() {
        columns[((start - first) * width as i64 / (last - first + 1)) as usize] += u64::from(count);
    }
    sparkline(&columns)
}

/// One bar for each count, as tall as its share of the largest. A count of 0 is a dot.
pub(crate) fn sparkline(counts: &[u64]) -> String {
    let tallest = u128::from(counts.iter().copied().max().unwrap_or(0));
    let bar = |&count: &u64| match u128::from(count) {
        0 => '·',
        count => BARS[((count * BARS.len() as u128 - 1) / tallest) as usize],
    };
    counts.iter().map(bar).collect()
}
