//! The table of groups, and what is said of the selected one.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::Groups;
use super::tally::{GROUPS_KEPT, Group, Grouping};
use crate::console::preview::Source;
use crate::console::scan::Scanned;
use crate::console::scope::Scope;
use crate::console::task::Load;
use crate::console::theme;
use crate::console::view::Context;
use crate::console::widgets::chart::{self, Chart};
use crate::console::widgets::{self, Column, Cursor, Row, panes, span};
use crate::model::State;
use crate::output::text::{TextPage, overview, triage};
use crate::time;
use crate::words::{counted, number};

/// The share of a wide screen that an example of the selected group gets.
const EXAMPLE: u16 = 40;
const EXAMPLE_TITLE: &str = "One of its jobs";
/// How many lines the selected group gets where there is no room for a pane.
const FOOT: usize = 4;
/// From this age on, a scan says how old it is.
const OLD: Duration = Duration::from_secs(120);

/// The colour of the state that most of its jobs are in.
fn colour(group: &Group) -> Style {
    let most = group.states.iter().max_by_key(|(_, count)| **count);
    theme::of_state(most.map_or(State::Dead, |(state, _)| *state))
}

fn describe(page: &mut TextPage, group: &Group, most: usize) {
    page.marked("", theme::STRONG, &group.title, most);
    let mut facts = format!("{} in {}", triage::by_state(&group.states), group.queues);
    match &group.parts[..] {
        [only] if only.kind.is_empty() || !group.has_error => {}
        [only] => facts += &format!("; type {}", only.kind),
        _ => facts += &format!("; {}", counted(group.causes.len() as u64, "cause")),
    }
    page.marked("", theme::DIM, facts.trim_start(), 1);
    if let Some(obstacle) = &group.obstacle {
        let text = format!("It can't go back yet: {obstacle}");
        page.marked("", theme::PLAIN.yellow(), &text, most);
    } else if let Some((first, last)) = group.times {
        let text = format!("first {}, last {}", time::local(first), time::local(last));
        page.marked("", theme::DIM, &text, 1);
    }
}

/// The group in words, over time, and by its causes.
fn draw_group(area: Rect, buffer: &mut Buffer, group: &Group) {
    let mut area = panes::preview(area, buffer, if group.has_error { "Error" } else { "Type" });
    widgets::top(&mut area, buffer, |page| {
        describe(page, group, 3);
        page.blank();
    });
    let rows = (group.parts.len() + 1).min(usize::from(area.height / 2));
    if let Some((first, last)) = group.times.filter(|_| !group.in_itself.is_empty()) {
        let height = usize::from(area.height).saturating_sub(rows + 1).min(14);
        let chart = Chart {
            counts: &group.in_itself,
            slots: 0,
            least_top: 0,
            style: colour(group),
            labels: [
                time::local_in_year(first),
                format!(
                    "jobs in each {}",
                    time::rough((last - first) / group.in_itself.len() as i64)
                ),
                time::local_in_year(last),
            ],
        };
        chart.render(widgets::take_top(&mut area, height), buffer);
        widgets::take_top(&mut area, 1);
    }
    let columns = [
        Column::figure("JOBS"),
        Column::name("QUEUE"),
        Column::name("TYPE").spare(1),
        Column::fixed("CAUSE"),
    ];
    Cursor::hidden().draw(area, buffer, &columns, &group.parts, |part| {
        let cells = vec![
            span(number(part.count), colour(group)),
            span(&part.queue, theme::PLAIN),
            span(&part.kind, theme::PLAIN),
            span(part.id.to_string(), theme::FAINT),
        ];
        cells.into()
    });
}

impl Groups {
    /// How wide the text in the pane of the table is.
    pub(in crate::console::views) fn list_width(mut area: Rect) -> usize {
        panes::beside(&mut area, EXAMPLE);
        usize::from(area.width).saturating_sub(4)
    }

    fn has_errors(&self) -> bool {
        let is_failing = self
            .tally
            .states
            .keys()
            .all(|state| State::FAILING.contains(state));
        is_failing || self.tally.groups.iter().any(|group| group.has_error)
    }

    fn count(&self, scanned: &Scanned) -> String {
        let (matched, distinct) = (self.tally.matched, self.tally.distinct);
        let states = &self.tally.states;
        let asked = if self.scope.states.is_empty() {
            Vec::from_iter(states.keys().copied())
        } else {
            self.scope.states.clone()
        };
        let mut text = match asked[..] {
            [] | [State::Dead] => counted(scanned.total, "dead letter"),
            [state] => counted(scanned.total, &format!("{state} job")),
            _ if self.scope.filter.is_empty() && matched > 0 => triage::by_state(states),
            _ => counted(scanned.total, "failing job"),
        };
        if !self.scope.filter.is_empty() {
            text += &format!(", {}{}", number(matched), self.scope.matching());
        }
        let noun = match self.grouping {
            Grouping::Causes => "cause",
            Grouping::Errors if self.has_errors() => "error",
            Grouping::Errors => "type",
        };
        if distinct > 0 {
            text += &format!(", {}", counted(distinct, noun));
        }
        if distinct > GROUPS_KEPT as u64 {
            text += &format!(" (the largest {} are listed)", number(GROUPS_KEPT as u64));
        }
        if let Some((first, last)) = self.tally.span {
            text += &format!(", over {}", time::rough(last - first));
        }
        text
    }

    fn summarise(&self, page: &mut TextPage) {
        match &self.scan {
            Load::Done(scanned) => {
                // Where nothing could be read, there is no count, and 0 would be a wrong one.
                if scanned.total > 0 || scanned.is_seen {
                    page.marked("", theme::DIM, &self.count(scanned), 2);
                }
                scanned.problems(page);
                if scanned.at.elapsed() >= OLD && !self.is_stale {
                    let age = time::rough(scanned.at.elapsed().as_secs() as i64 / 60 * 60_000);
                    let text = format!("This is as it was {age} ago. Press s to scan again.");
                    page.styled(0, theme::PLAIN.yellow(), text);
                }
            }
            scan => widgets::unfinished(page, scan, "Scanning"),
        }
        if self.is_stale {
            page.caution("These counts are from before the run. Press s to scan again.");
        }
        page.blank();
    }

    pub(super) fn draw_panes(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        let heading = &self.heading;
        let example = panes::beside(&mut area, EXAMPLE);
        let selected = self.tally.groups.get(self.cursor.at);
        let detail = selected
            .and_then(|_| panes::below(&mut area, heading.len() + self.tally.groups.len() + 7));
        let mut list = panes::focused(area, buffer, &context.path);
        widgets::top_lines(&mut list, buffer, heading);
        widgets::top(&mut list, buffer, |page| self.summarise(page));
        if let Some(room) = example {
            panes::preview(room, buffer, EXAMPLE_TITLE);
        }
        let Some(group) = selected else { return };
        match detail {
            Some(detail) => draw_group(detail, buffer, group),
            None => {
                let mut foot = widgets::foot(&mut list, buffer, FOOT);
                widgets::top(&mut foot, buffer, |page| describe(page, group, 2));
            }
        }
        // While the scan goes on, the largest group keeps changing, and each would be read.
        if let (Some(room), Some(cause), false) =
            (example, group.causes.first(), self.scan.is_busy())
        {
            self.example.draw(room, buffer, EXAMPLE_TITLE, cause, || {
                let mut scope = self.scope.clone();
                if scope.name.is_none() {
                    scope = Scope {
                        selection: scope.selection,
                        ..Scope::of(&group.first_key, &[])
                    };
                }
                scope.selection.causes = vec![(*cause).into()];
                Source::Server(scope.into())
            });
        }
        self.draw_table(list, buffer);
    }

    /// A column for each state counts the jobs if they are in several.
    fn draw_table(&mut self, area: Rect, buffer: &mut Buffer) {
        let mut states = Vec::from(overview::STATES);
        states.retain(|(state, _)| self.tally.states.contains_key(state));
        let is_mixed = states.len() > 1;
        let mut columns = if is_mixed {
            Vec::from_iter(states.iter().map(|(_, heading)| Column::figure(heading)))
        } else {
            vec![Column::figure("JOBS"), Column::figure("SHARE").spare(4)]
        };
        columns.extend([
            Column::bars("WHEN").spare(2),
            Column::name("QUEUE").spare(1),
            Column::name("TYPE").spare(1),
            Column::prose(if self.has_errors() { "ERROR" } else { "TYPE" }),
        ]);
        let (is_everywhere, is_by_cause) =
            (self.scope.name.is_none(), self.grouping == Grouping::Causes);
        self.cursor
            .draw(area, buffer, &columns, &self.tally.groups, |group| {
                let count = |&(state, _): &(State, _)| match group.states.get(&state) {
                    Some(&count) => span(number(count), theme::of_state(state).bold()),
                    None => span("0", theme::FAINT),
                };
                let mut cells = if is_mixed {
                    Vec::from_iter(states.iter().map(count))
                } else {
                    vec![
                        span(number(group.count), colour(group).bold()),
                        span(triage::share(group.count, self.tally.matched), theme::FAINT),
                    ]
                };
                let part = group
                    .parts
                    .first()
                    .filter(|_| is_by_cause && group.has_error);
                cells.extend([
                    span(chart::bars(&group.in_all, 0), colour(group)),
                    span(if is_everywhere { &group.queues } else { "" }, theme::PLAIN),
                    span(part.map_or("", |part| &part.kind), theme::PLAIN),
                    span(&group.title, theme::PLAIN),
                ]);
                Row {
                    cells,
                    is_marked: self.marked.contains(&group.key),
                }
            });
    }
}
