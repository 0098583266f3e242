//! Jobs grouped by their error, or else by their type. The groups fill in while they are scanned.
//!
//! It is the body of a queue's tab, and of the screen of all failures.

mod draw;
mod tally;

use std::collections::BTreeSet;
use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Jobs;
use crate::console::preview::Preview;
use crate::console::scan::Scanned;
use crate::console::scope::{SMALL_QUEUE, Scope};
use crate::console::task::{Load, locked};
use crate::console::view::{Context, Hint, News, Step, View, hint};
use crate::console::widgets::{Cursor, Lines};
use crate::model::State;
use crate::select::CauseId;
use tally::{Group, Grouping, Latest, Tally};

#[derive(Default)]
pub(in crate::console) struct Groups {
    /// What is shown above the table.
    pub heading: Lines,
    scope: Scope,
    grouping: Grouping,
    scan: Load<Scanned>,
    latest: Latest,
    tally: Tally,
    /// A run has changed the jobs since they were scanned.
    is_stale: bool,
    cursor: Cursor,
    /// The group that the user moved to. Until then, the largest is selected.
    followed: Option<String>,
    marked: BTreeSet<String>,
    example: Preview<CauseId>,
}

fn states_of(groups: &[&Group]) -> Vec<State> {
    let states = groups.iter().flat_map(|group| group.states.keys().copied());
    Vec::from_iter(BTreeSet::from_iter(states))
}

impl Groups {
    pub(super) fn new(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }

    /// Everything that is failing on the server.
    pub(in crate::console) fn failures(context: &Context) -> Self {
        Self::new(Scope::everywhere(context, State::FAILING))
    }

    fn scan_again(&mut self) {
        *self = Self {
            followed: self.followed.take(),
            grouping: self.grouping,
            ..Self::new(self.scope.clone())
        };
    }

    fn selected(&self) -> Option<&Group> {
        self.tally.groups.get(self.cursor.at)
    }

    /// The groups that an action takes: those that are marked, or else the selected one.
    fn chosen(&self) -> Vec<&Group> {
        let mut marked = Vec::from_iter(&self.tally.groups);
        marked.retain(|group| self.marked.contains(&group.key));
        if marked.is_empty() {
            Vec::from_iter(self.selected())
        } else {
            marked
        }
    }

    /// The scope narrowed to these groups, with what all of them need to go back.
    fn scope_of(&self, groups: &[&Group]) -> Scope {
        let mut scope = self.scope.clone();
        let states = states_of(groups);
        if !states.is_empty() {
            scope.states = states;
        }
        scope.selection.causes = groups
            .iter()
            .flat_map(|group| &group.causes)
            .map(|&id| id.into())
            .collect();
        let Some(first) = groups.first() else {
            return scope;
        };
        if scope.name.is_none()
            && groups
                .iter()
                .all(|group| group.is_in_one_dlq && group.first_key == first.first_key)
        {
            (scope.name, scope.patterns) = (Some(first.first_key.clone()), Vec::new());
        }
        // What one DLQ's entries need, such as a destination, would misroute another's.
        if scope.name.is_some() && groups.iter().all(|group| group.needs == first.needs) {
            scope.needs = first.needs.clone().unwrap_or_default();
        }
        scope
    }
}

impl View for Groups {
    /// In a queue's tab, the queue gives the title instead.
    fn title(&self) -> String {
        "Failures".into()
    }

    fn hints(&self) -> Vec<Hint> {
        let (chosen, mut hints) = (self.chosen(), Vec::new());
        if !chosen.is_empty() {
            hints.push(hint("Enter", "jobs"));
            hints.extend(Scope::hints(&states_of(&chosen)));
            hints.push(hint("x", "export"));
        }
        hints.push(hint("/", "filter"));
        if !chosen.is_empty() {
            let other = if self.grouping == Grouping::Errors {
                "by cause"
            } else {
                "by error"
            };
            hints.extend([hint("Space", "mark"), hint("c", other)]);
        }
        hints.extend([hint("s", "scan again"), hint("Esc", "back")]);
        hints
    }

    fn is_busy(&self) -> bool {
        self.scan.is_busy() || self.example.is_busy()
    }

    fn hear(&mut self, news: News) {
        let (size, is_whole) = match &self.scan {
            Load::Done(scanned) => (scanned.total, scanned.ending.errors.is_empty()),
            scan => (scan.progress().expected, false),
        };
        match news {
            News::Written if size > SMALL_QUEUE => {
                self.is_stale = true;
                self.marked.clear();
            }
            News::Reconnected if is_whole || size > SMALL_QUEUE => {}
            _ => self.scan_again(),
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        let latest = Arc::clone(&self.latest);
        let start = || tally::scan(&context.site, &self.scope, self.grouping, latest);
        self.scan.advance(start);
        if let Some(tally) = locked(&self.latest).take() {
            let followed = tally
                .groups
                .iter()
                .position(|group| Some(&group.key) == self.followed.as_ref());
            (self.cursor.at, self.tally) = (followed.unwrap_or(0), tally);
        }
        self.example.tick(&context.site);
        Step::Stay
    }

    fn answered(&mut self, filter: String) {
        if let Ok(scope) = self.scope.filtered(&filter) {
            *self = Self {
                grouping: self.grouping,
                ..Self::new(scope)
            };
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context) {
        self.draw_panes(area, buffer, context);
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        if self.cursor.press(key, self.tally.groups.len()) {
            self.followed = self.selected().map(|group| group.key.clone());
        }
        match (key, self.selected()) {
            (KeyCode::Esc, _) => return Step::Back,
            (KeyCode::Char('s' | 'c'), _) if !self.marked.is_empty() => {
                self.marked.clear();
                return Step::say(
                    "That changes the list, so the marks are cleared. Press it again.",
                );
            }
            (KeyCode::Char('s'), _) => self.scan_again(),
            (KeyCode::Char('c'), _) => {
                self.grouping = if self.grouping == Grouping::Errors {
                    Grouping::Causes
                } else {
                    Grouping::Errors
                };
                self.scan_again();
            }
            (KeyCode::Char('/'), _) => return self.scope.ask_filter(),
            (KeyCode::Enter, Some(group)) => {
                return Step::open(Jobs::of_group(&group.title, self.scope_of(&[group])));
            }
            (KeyCode::Char(' '), Some(group)) => {
                let key = group.key.clone();
                if !self.marked.remove(&key) {
                    self.marked.insert(key);
                }
                return self.press(KeyCode::Down, context);
            }
            (KeyCode::Char(_), Some(_)) => return self.scope_of(&self.chosen()).act(key, context),
            (KeyCode::Char('r' | 'p' | 'x'), None) => {
                return Step::say("There are no jobs to act on.");
            }
            _ => {}
        }
        Step::Stay
    }
}
