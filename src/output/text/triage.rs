use owo_colors::Style;

use super::{Page, entry};
use crate::model::End;
use crate::ops::triage::{Cause, Histogram, Report, Surveyed, Triage, WayBack};
use crate::output::CommandLine;
use crate::select::Document;
use crate::time;
use crate::words::{clipped, counted, number};

const CAUSES_SHOWN: usize = 10;
const COLUMNS: usize = 24;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// `context` is the flags that reach the same server and read the DLQ the same way.
pub(crate) fn render(page: &mut Page, report: &Report, options: &Triage, context: &CommandLine) {
    for surveyed in &report.dlqs {
        dlq(page, surveyed);
    }
    let in_full = !options.selection.ids.is_empty();
    let summary = &report.summary;
    if summary.matched == 0 && report.total > 0 {
        page.text(0, "None is selected.");
    }
    if summary.matched > 0 && !in_full {
        causes(page, report, options);
    }
    for (at, (key, stored, letter, cause)) in report.newest().enumerate() {
        page.blank();
        let document = Document::new(key, stored, &letter, cause);
        if in_full {
            entry::full(page, &document, letter.failed_at);
            continue;
        }
        if at == 0 {
            let shown = summary.matched.min(options.limit as u64);
            page.styled(
                0,
                Style::new().bold(),
                format!(
                    "Newest {} of {} (--id ID shows one in full)",
                    number(shown),
                    number(summary.matched)
                ),
            );
            page.blank();
        }
        entry::brief(
            page,
            &document,
            letter.failed_at,
            (report.dlqs.len() > 1).then_some(key),
        );
    }
    if !in_full && options.group_by.is_none() {
        next_step(page, report, options, context);
    }
}

/// Ends on the line that sends the largest cause back, or on what stands in its way.
fn next_step(page: &mut Page, report: &Report, options: &Triage, context: &CommandLine) {
    let causes = report.summary.causes();
    let Some(largest) = causes.iter().find(|cause| cause.stuck < cause.count) else {
        return;
    };
    if report
        .dlqs
        .iter()
        .any(|surveyed| surveyed.looks_live && surveyed.dlq.key == largest.dlq)
        && matches!(largest.way_back, WayBack::Blocked(_))
    {
        return;
    }
    page.blank();
    if !largest.text_fields.is_empty() {
        let names = clipped(&largest.text_fields.join(", "), 100);
        page.text(0, format!("No error was found. If one of its fields holds it ({names}), add --field error=NAME."));
    }
    match CommandLine::redriving(largest, &options.selection, context) {
        Ok(words) => {
            let heading = if causes.len() == 1 {
                "Once the cause is fixed, send it back:"
            } else if largest.id == causes[0].id {
                "Once the largest cause is fixed, send it back:"
            } else {
                "Once it is fixed, send back the largest cause that is not poison:"
            };
            page.text(0, heading);
            page.command(2, &words);
        }
        Err(problem) => {
            page.text(
                0,
                format!(
                    "Before `redlq redrive` can send {} back, settle this:",
                    largest.id
                ),
            );
            page.text(2, problem);
        }
    }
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
    let noun = if *looks_live { "entry" } else { "dead letter" };
    let container = if dlq.exists {
        match (dlq.context.jobs(), dlq.extent.oldest) {
            (Some(jobs), _) => format!(" of {}", jobs.title()),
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

fn causes(page: &mut Page, report: &Report, options: &Triage) {
    let summary = &report.summary;
    let causes = summary.causes();
    let times = || causes.iter().filter_map(|cause| cause.times.as_deref());
    let span = times()
        .map(|times| times.first)
        .min()
        .zip(times().map(|times| times.last).max());
    let facts = [
        (summary.matched < report.total).then(|| format!("{} selected", number(summary.matched))),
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

    let shown = CAUSES_SHOWN.max(options.limit);
    let digits = causes
        .first()
        .map_or(0, |largest| number(largest.count).len());
    for cause in causes.iter().take(shown) {
        let bars = cause
            .times
            .as_deref()
            .zip(span)
            .map(|(times, span)| bars(times, span))
            .unwrap_or_default();
        let share = match cause.count as f64 * 100.0 / summary.matched as f64 {
            ..1.0 => "<1%".into(),
            share if share > 99.0 && cause.count < summary.matched => ">99%".into(),
            share => format!("{share:.0}%"),
        };
        page.blank();
        page.headed(
            0,
            // A group's id is not a cause, and --cause would not select it.
            &if cause.key.is_some() {
                String::new()
            } else {
                format!("{}  ", cause.id)
            },
            Style::new().yellow().bold(),
            format!("{:>digits$}  {share:>4}  {bars}", number(cause.count)).trim_end(),
        );
        describe(page, cause);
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

fn describe(page: &mut Page, cause: &Cause) {
    let failure = entry::failure(cause.exception.as_deref(), cause.error.as_deref());
    let headline = cause
        .key
        .as_ref()
        .or(cause.problem.as_ref())
        .or(failure.as_ref())
        .or(cause.reason.as_ref());
    page.labelled(
        2,
        "",
        headline.map_or("no error was recorded", String::as_str),
        3,
    );
    let reason = cause
        .reason
        .as_ref()
        .filter(|&reason| Some(reason) != headline);
    let origin = [
        ("source", cause.source.as_ref()),
        ("handler", cause.handler.as_ref()),
        ("type", cause.kind.as_ref()),
        ("reason", reason),
    ];
    let origin: Vec<_> = origin
        .into_iter()
        .filter_map(|(label, value)| Some(format!("{label} {}", value?)))
        .collect();
    if !origin.is_empty() {
        page.styled(2, Style::new().dimmed(), origin.join(", "));
    }
    if let Some(times) = &cause.times {
        page.styled(
            2,
            Style::new().dimmed(),
            format!(
                "first {}, last {}",
                time::local(times.first),
                time::local(times.last)
            ),
        );
    }
}

/// A cause's counts on the time axis that all causes share.
fn bars(times: &Histogram, (first, last): (i64, i64)) -> String {
    if first == last {
        return String::new();
    }
    let mut columns = [0u64; COLUMNS];
    for (start, count) in times.buckets() {
        columns[((start - first) * COLUMNS as i64 / (last - first + 1)) as usize] +=
            u64::from(count);
    }
    let tallest = columns.into_iter().max().unwrap_or(0).max(1);
    columns
        .map(|count| {
            if count == 0 {
                '·'
            } else {
                BARS[((count * BARS.len() as u64 - 1) / tallest) as usize]
            }
        })
        .into_iter()
        .collect()
}
