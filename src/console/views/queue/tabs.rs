//! The tabs that a queue has, which of them it opens on, and the line that shows them.

use ratatui::style::Color;
use ratatui::text::{self, Span};

use crate::console::theme;
use crate::console::widgets::span;
use crate::model::{Kind, Name, Severity, State};
use crate::ops::status::Line;
use crate::output::text::overview;
use crate::words::number;

/// One job that is failing is as much trouble as so many that only wait.
const FAILURE_WEIGHT: u64 = 100;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Tab {
    pub state: State,
    /// The name by which its jobs are read.
    pub name: Name,
}

/// How much room the label of a tab takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Padded,
    Plain,
    Short,
}

/// A queue that is one key has a tab for each of its DLQs.
pub(super) fn of(line: &Line) -> Vec<Tab> {
    let mut tabs = Vec::new();
    let hidden = line
        .queue
        .framework
        .map_or(&[][..], |framework| framework.hidden);
    for &state in State::ALL {
        let is_placed = line
            .queue
            .locations
            .iter()
            .any(|location| location.holds(state));
        let is_known =
            line.is_of_jobs && (is_placed || hidden.iter().any(|(its, _)| *its == state));
        if state == State::Dead && !line.is_of_jobs {
            tabs.extend(line.dlqs.iter().map(|(dlq, _)| Tab {
                state,
                name: dlq.clone(),
            }));
        } else if is_known || line.states.of(state).is_some() {
            tabs.push(Tab {
                state,
                name: line.label.clone(),
            });
        }
    }
    tabs
}

/// The states of the jobs that a kind of finding is about.
fn states_of(kind: Kind) -> &'static [State] {
    match kind {
        Kind::NoWorker
        | Kind::PausedQueue
        | Kind::QueueDelay
        | Kind::GroupLag
        | Kind::AbandonedGroup
        | Kind::NoConsumerGroup
        | Kind::UnreadEntriesLost => &[State::Waiting],
        Kind::OrphanedPelEntry
        | Kind::PoisonCandidate
        | Kind::PelGrowth
        | Kind::StalePendingEntry
        | Kind::DeadConsumerCandidate
        | Kind::StalledJobs => &[State::Active],
        Kind::OverdueJobs | Kind::RedeliveredJobs => State::DELAYED,
        Kind::RetryingJobs => &[State::Retrying],
        Kind::BlockedJobs => &[State::Blocked],
        Kind::KeptJobs => &[State::Done],
        // Any other says nothing of the jobs, or no more than their counts do.
        _ => &[],
    }
}

/// The state in which the trouble is: that of the worst finding, or else the weightiest pile.
pub(super) fn troubled_state(
    findings: &[(Severity, Kind)],
    count: impl Fn(State) -> u64,
) -> Option<State> {
    for &(_, kind) in findings
        .iter()
        .filter(|(severity, _)| *severity > Severity::Info)
    {
        if let Some(&state) = states_of(kind).iter().find(|&&state| count(state) > 0) {
            return Some(state);
        }
    }
    let weight = |state: State| match state {
        State::Waiting => count(state),
        _ => count(state).saturating_mul(FAILURE_WEIGHT),
    };
    let heaviest = [State::Waiting, State::Dead, State::Retrying]
        .into_iter()
        .max_by_key(|&state| weight(state));
    heaviest
        .into_iter()
        .chain(State::ALL.iter().copied())
        .find(|&state| count(state) > 0)
}

fn label(line: &Line, tab: &Tab, is_open: bool, form: Form) -> [Span<'static>; 3] {
    let (title, count) = match line
        .dlqs
        .iter()
        .find(|(dlq, _)| *dlq == tab.name && tab.state == State::Dead)
    {
        Some((dlq, depth)) if line.dlqs.len() > 1 => (dlq.to_string(), number(*depth)),
        _ if form == Form::Short => (
            overview::STATES[tab.state as usize].1.to_lowercase(),
            overview::count(line, tab.state),
        ),
        _ => (tab.state.to_string(), overview::count(line, tab.state)),
    };
    let colour = theme::of_state(tab.state);
    let (word, figure) = match line.states.of(tab.state) {
        _ if is_open => {
            let badge = theme::badge(colour.fg.unwrap_or(Color::Blue));
            (badge, badge)
        }
        Some(1..) => (theme::PLAIN, colour.bold()),
        _ => (theme::FAINT, theme::FAINT),
    };
    let padding = if form == Form::Padded { " " } else { "" };
    let [before, after] = if is_open {
        ["[", "]"]
    } else {
        [padding, padding]
    };
    [
        span(format!("{before}{title} "), word),
        span(format!("{count}{after}"), figure),
        Span::raw("  "),
    ]
}

/// Every tab with its count, in the fullest form that fits.
pub(super) fn bar(line: &Line, open: &Tab, width: usize) -> text::Line<'static> {
    let tabs = of(line);
    let fit =
        |labels: &[[Span; 3]]| labels.iter().flatten().map(Span::width).sum::<usize>() <= width + 2;
    let mut labels = Vec::new();
    for form in [Form::Padded, Form::Plain, Form::Short] {
        labels = tabs
            .iter()
            .map(|tab| label(line, tab, tab == open, form))
            .collect();
        if fit(&labels) {
            break;
        }
    }
    // Tabs slide off to the left until the open one is in view.
    let mut reach = tabs.iter().position(|tab| tab == open).unwrap_or(0);
    while reach > 0 && !fit(&labels[..=reach]) {
        labels.remove(0);
        reach -= 1;
    }
    labels.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use State::{Active, Dead, Done, Retrying, Waiting};

    fn opened(findings: &[(Severity, Kind)], counts: &[(State, u64)]) -> Option<State> {
        let count = |state| {
            counts
                .iter()
                .find(|(its, _)| *its == state)
                .map_or(0, |(_, count)| *count)
        };
        troubled_state(findings, count)
    }

    #[test]
    fn a_backlog_outweighs_a_few_dead_letters_and_failures_outweigh_a_busy_queue() {
        let dead = [(Severity::Warning, Kind::DeadLetters)];
        assert_eq!(
            opened(&dead, &[(Waiting, 17_000), (Dead, 7)]),
            Some(Waiting)
        );
        assert_eq!(opened(&dead, &[(Waiting, 40), (Dead, 7)]), Some(Dead));
        assert_eq!(
            opened(&dead, &[(Waiting, 17_000), (Retrying, 900), (Dead, 7)]),
            Some(Retrying)
        );
        assert_eq!(opened(&[], &[(Done, 3)]), Some(Done));
        assert_eq!(opened(&[], &[]), None);
    }

    #[test]
    fn a_finding_decides_if_its_state_holds_any_jobs() {
        let stalled = [(Severity::Critical, Kind::StalledJobs)];
        assert_eq!(opened(&stalled, &[(Active, 1), (Dead, 500)]), Some(Active));
        assert_eq!(opened(&stalled, &[(Dead, 500)]), Some(Dead));
    }
}
