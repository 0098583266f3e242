//! What the list of queues says of the selected one.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{self, Span};
use ratatui::widgets::Widget;

use super::table::{LEAST_TOP, count, direction};
use crate::console::theme;
use crate::console::watch::Watch;
use crate::console::widgets::chart::Chart;
use crate::console::widgets::{self, Lines, panes, span};
use crate::model::State;
use crate::ops::status::Line;
use crate::ops::trend::{Rate, Trend};
use crate::output::text::{TextPage, audit};
use crate::time;
use crate::words::counted;

/// How many lines it gets where there is no room for panes.
pub(super) const FOOT: usize = 4;
/// From this height on, its panes have room for a bar for each state.
const STATES_FROM: u16 = 20;
/// A chart has room for this many counts at the least, so that the first few do not fill it.
const FEWEST_SLOTS: usize = 16;

/// Where the queue is heading, in words.
pub(in crate::console::views) fn pace(trend: Option<&Trend>) -> Span<'static> {
    let left = trend.and_then(Trend::time_to_empty);
    let text = match (trend.and_then(Trend::rate), left) {
        (None, _) => String::new(),
        (Some(rate), Some(left)) => {
            format!("{rate}, empty in about {}", time::rough(left.max(1_000)))
        }
        (Some(Rate(0.0)), None) => "steady".into(),
        (Some(rate), None) => rate.to_string(),
    };
    span(text, direction(trend))
}

/// Its framework, its workers, how long jobs wait, and its DLQs.
fn facts(line: &Line) -> String {
    let mut facts = vec![line.kind.clone()];
    facts.extend(line.is_paused.then(|| "paused".into()));
    facts.extend(line.workers.map(|count| counted(count, "worker")));
    facts.extend(
        line.delay
            .map(|delay| format!("its oldest job has waited {}", time::rough(delay))),
    );
    for (dlq, depth) in line.dlqs.iter().filter(|_| !line.is_of_jobs) {
        facts.push(format!("{dlq} holds {}", counted(*depth, "dead letter")));
    }
    facts.join(", ")
}

fn verdict(page: &mut TextPage, line: &Line) {
    if !line.is_judged {
        page.caution("Not everything could be checked; 3 says why.");
    } else if line.findings.is_empty() {
        page.styled(0, theme::PLAIN.green(), "Nothing wrong was found.");
    }
}

pub(super) fn draw_foot(mut area: Rect, buffer: &mut Buffer, line: &Line, trend: Option<&Trend>) {
    let mut counts = text::Line::default();
    for &state in State::ALL {
        if line.states.of(state) > Some(0) {
            counts.push_span(count(line, state));
            counts.push_span(span(format!(" {state}  "), theme::PLAIN));
        }
    }
    if counts.spans.is_empty() {
        counts.push_span(span("No job is to be seen.  ", theme::FAINT));
    }
    if trend.and_then(Trend::time_to_empty).is_some() {
        counts.push_span(pace(trend));
    }
    widgets::top(&mut area, buffer, |page| {
        page.labelled(0, "", &format!("{}: {}", line.label, facts(line)), 1);
    });
    widgets::top_lines(&mut area, buffer, &[counts]);
    widgets::top(&mut area, buffer, |page| {
        for finding in &line.findings {
            widgets::finding(page, finding.severity, finding);
        }
        verdict(page, line);
    });
}

pub(super) fn draw_panes(mut area: Rect, buffer: &mut Buffer, line: &Line, watch: &Watch) {
    if let Some(right) = panes::beside(&mut area, 42) {
        draw_trends(right, buffer, line, watch);
    }
    if area.height >= STATES_FROM {
        let states = widgets::take_bottom(&mut area, State::ALL.len() + 2);
        let mut states = panes::preview(states, buffer, "Jobs");
        let bars = state_bars(line, states.width.into());
        widgets::top_lines(&mut states, buffer, &bars);
    }
    let area = panes::preview(area, buffer, &line.label.to_string());
    let lines = widgets::lines(area, |page| {
        page.aside(facts(line));
        for finding in &line.findings {
            page.blank();
            audit::finding(page, finding);
        }
        if line.findings.is_empty() {
            page.blank();
        }
        verdict(page, line);
    });
    widgets::cut_off(area, buffer, lines, "… and more; 3 shows every finding");
}

/// A line for each state, with a bar for its share of the largest.
fn state_bars(line: &Line, width: usize) -> Lines {
    let counts = Vec::from_iter(State::ALL.iter().map(|&state| count(line, state)));
    let digits = counts.iter().map(Span::width).max().unwrap_or(0);
    let largest = State::ALL
        .iter()
        .filter_map(|&state| line.states.of(state))
        .fold(1, u64::max);
    let (room, mut lines) = (width.saturating_sub(digits + 12) as u64, Lines::new());
    for (&state, count) in State::ALL.iter().zip(counts) {
        let bar = match line.states.of(state) {
            Some(jobs) => "━".repeat(jobs.saturating_mul(room).div_ceil(largest) as usize),
            None => String::new(),
        };
        let label = span(format!("{:10}", state.as_str()), theme::PLAIN);
        lines.push(text::Line::from_iter([
            label,
            span(format!("{:>digits$}  {bar}", count.content), count.style),
        ]));
    }
    lines
}

/// A chart of the jobs that wait, and one of those that fail, as far as the line has either.
fn draw_trends(mut area: Rect, buffer: &mut Buffer, line: &Line, watch: &Watch) {
    let failing = |state| line.states.of(state).is_some();
    let mut charts = Vec::new();
    charts.extend(
        line.depth
            .map(|_| ("Waiting", State::Waiting, watch.trend(line))),
    );
    charts.extend(match (failing(State::Retrying), failing(State::Dead)) {
        (true, true) => Some(("Retrying and dead", State::Retrying, watch.failing(line))),
        (true, false) => Some(("Retrying", State::Retrying, watch.failing(line))),
        (false, true) => Some(("Dead", State::Dead, watch.failing(line))),
        (false, false) => None,
    });
    let mut left = charts.len();
    for (title, state, trend) in charts {
        let height = usize::from(area.height) / left;
        let mut title = title.to_owned();
        if line.states.estimated.contains(&state) {
            title += " (estimated)";
        }
        let mut room = panes::preview(widgets::take_top(&mut area, height), buffer, &title);
        left -= 1;
        let Some(trend) = trend.filter(|trend| !trend.counts().is_empty()) else {
            continue;
        };
        // Dead jobs never drain by themselves, so only those that wait get a time to empty.
        let pace = match trend.rate() {
            Some(rate @ Rate(..0.0)) if state != State::Waiting => {
                span(rate.to_string(), direction(Some(trend)))
            }
            _ => pace(Some(trend)),
        };
        widgets::top_lines(&mut room, buffer, &[pace.into()]);
        let span = time::rough(trend.span().max(1_000));
        let chart = Chart {
            counts: &trend.counts(),
            slots: FEWEST_SLOTS,
            least_top: LEAST_TOP,
            style: theme::of_state(state),
            labels: [String::new(), String::new(), format!("the last {span}")],
        };
        chart.render(room, buffer);
    }
}
