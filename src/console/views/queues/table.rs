//! The columns of the list of queues, and the orders that it can be in.

use std::cmp::Reverse;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::console::theme;
use crate::console::watch::Watch;
use crate::console::widgets::{Column, Cursor, chart, span};
use crate::model::State;
use crate::ops::status::Line;
use crate::ops::trend::{Rate, Trend};
use crate::output::text::overview;
use crate::time;

/// A handful of jobs is drawn low, and not as a full queue.
pub(super) const LEAST_TOP: u64 = 50;

/// Each order but the one by name puts the worst first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Order {
    Name,
    Count(State),
    Rate,
    Delay,
    #[default]
    Problem,
}

impl Order {
    /// The order of the column that is so many to the right.
    pub(super) fn step(self, by: isize, lines: &[&Line]) -> Self {
        let mut orders = vec![Self::Name];
        for &state in State::ALL {
            if overview::is_used(state, lines.iter().copied()) {
                orders.push(Self::Count(state));
            }
        }
        orders.extend([Self::Rate, Self::Delay, Self::Problem]);
        let at = orders.iter().position(|&order| order == self).unwrap_or(0);
        orders[(at as isize + by).rem_euclid(orders.len() as isize) as usize]
    }

    /// The lines must come as the overview ranks them, which then settles ties.
    pub(super) fn sort(self, lines: &mut [&Line], watch: &Watch) {
        let rate = |line| {
            watch
                .trend(line)
                .and_then(Trend::rate)
                .map_or(0.0, |Rate(rate)| rate)
        };
        match self {
            Self::Name => lines.sort_by_key(|line| &line.label),
            Self::Count(state) => lines.sort_by_key(|line| Reverse(line.states.of(state))),
            Self::Rate => lines.sort_by(|a, b| rate(b).total_cmp(&rate(a))),
            Self::Delay => lines.sort_by_key(|line| Reverse(line.delay)),
            Self::Problem => {}
        }
    }
}

/// Yellow grows, and green drains.
pub(super) fn direction(trend: Option<&Trend>) -> Style {
    match trend.and_then(Trend::rate) {
        Some(Rate(rate)) if rate > 0.0 => theme::PLAIN.yellow(),
        Some(Rate(rate)) if rate < 0.0 => theme::PLAIN.green(),
        _ => theme::FAINT,
    }
}

/// A count has its state's colour, unless it is 0 or can't be seen.
pub(super) fn count(line: &Line, state: State) -> Span<'static> {
    let style = if line.states.of(state) > Some(0) {
        theme::of_state(state)
    } else {
        theme::FAINT
    };
    span(overview::count(line, state), style)
}

/// How soon the column of a state is left out. The foot of the list still has its count.
fn spare(state: State) -> u8 {
    match state {
        State::Waiting | State::Retrying | State::Dead => 0,
        State::Active => 2,
        State::Scheduled => 3,
        State::Blocked => 4,
        State::Done => 5,
    }
}

pub(super) fn draw(
    area: Rect,
    buffer: &mut Buffer,
    cursor: &mut Cursor,
    lines: &[&Line],
    order: Order,
    watch: &Watch,
) {
    let is_wide = area.width >= 125;
    let bars = if is_wide { 12 } else { 6 };
    let mut states = Vec::from(overview::STATES);
    states.retain(|&(state, _)| is_wide || overview::is_used(state, lines.iter().copied()));
    let by = |its: Order, column: Column| {
        if its == order {
            column.sorted()
        } else {
            column
        }
    };
    let mut columns = vec![
        by(Order::Name, Column::name("QUEUE")),
        Column::fixed("KIND").spare(8),
    ];
    for &(state, heading) in &states {
        columns.push(by(
            Order::Count(state),
            Column::figure(heading).spare(spare(state)),
        ));
    }
    columns.extend([
        Column::bars("TREND").spare(1),
        by(Order::Rate, Column::figure("RATE")),
        Column::figure("EMPTY IN").spare(1),
        by(Order::Delay, Column::figure("DELAY").spare(6)),
        Column::figure("WORKERS").spare(7),
        by(Order::Problem, Column::fixed("PROBLEM")),
    ]);
    cursor.draw(area, buffer, &columns, lines, |line| {
        let trend = watch.trend(line);
        let name = if line.alarm().is_some() {
            theme::STRONG
        } else {
            theme::PLAIN
        };
        let mut cells = vec![
            span(line.label.to_string(), name),
            span(&line.kind, theme::FAINT),
        ];
        cells.extend(states.iter().map(|&(state, _)| count(line, state)));
        let counts = trend.map(Trend::counts).unwrap_or_default();
        let latest = chart::bars(&counts, LEAST_TOP);
        let latest = String::from_iter(latest.chars().skip(counts.len().saturating_sub(bars)));
        let rate = trend.and_then(Trend::rate).map(|rate| rate.to_string());
        let left = trend
            .and_then(Trend::time_to_empty)
            .map(|left| format!("~{}", time::rough(left.max(1_000))));
        let figure = |text: String| match text.as_str() {
            "-" => span(text, theme::FAINT),
            _ => span(text, theme::PLAIN),
        };
        cells.extend([
            span(format!("{latest:bars$}"), direction(trend)),
            span(rate.unwrap_or_default(), direction(trend)),
            // The column keeps its place while it is empty, so that the others do not jump.
            span(left.as_deref().unwrap_or(" "), direction(trend)),
            figure(overview::delay(line)),
            figure(overview::workers(line)),
            span(
                overview::problem(line),
                line.headline()
                    .map_or(theme::FAINT, |finding| theme::of_severity(finding.severity)),
            ),
        ]);
        cells.into()
    });
}
