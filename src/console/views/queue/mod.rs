//! One queue, with a tab for each state that its jobs can be in.

mod tabs;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{self, Span};

use super::groups::Groups;
use super::queues::pace;
use crate::console::action::Action;
use crate::console::scope::Scope;
use crate::console::theme;
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::watch::{Shared, Watch};
use crate::console::widgets::{self, Lines, panes, span};
use crate::model::{Kind, Name, State};
use crate::ops::identify::Wanted;
use crate::ops::status::Line;
use tabs::Tab;

pub(in crate::console) struct QueueView {
    name: Name,
    watch: Shared,
    /// The state to open on, in place of that in which the trouble is.
    first_state: Option<State>,
    /// The key of its line, and the open tab. A key that is no queue has neither.
    open: Option<(Name, Tab)>,
    /// It is `None` until the name is known to be a queue's or a key's.
    groups: Option<Groups>,
}

/// The key works on any queue, and its plan then says what the framework offers instead.
pub(super) fn pause_hint(line: &Line) -> Option<Hint> {
    let framework = line.queue.framework.filter(|_| line.is_of_jobs)?;
    framework.live.switch(&line.queue.id, true)?;
    Some(writing(
        "P",
        if line.is_paused { "resume" } else { "pause" },
    ))
}

pub(super) fn pause_or_resume(line: &Line, context: &Context) -> Step {
    let name = line.label.clone();
    if line.is_paused {
        context.plan(Action::Resume(name))
    } else {
        context.plan(Action::Pause(name))
    }
}

impl QueueView {
    /// For a name that the user gave, which may be a queue's or any key's.
    pub(in crate::console) fn named(name: &Name) -> Self {
        let watch = Watch::new(Wanted {
            keys: vec![name.clone()],
            ..Wanted::default()
        });
        Self::new(name, watch)
    }

    fn new(name: &Name, watch: Shared) -> Self {
        Self {
            name: name.clone(),
            watch,
            first_state: None,
            open: None,
            groups: None,
        }
    }

    pub(super) fn at(self, state: State) -> Self {
        Self {
            first_state: Some(state),
            ..self
        }
    }

    pub(super) fn of(line: &Line, watch: &Shared) -> Self {
        let mut view = Self::new(&line.label, watch.clone());
        view.open_trouble(line);
        view
    }

    fn open_trouble(&mut self, line: &Line) {
        let findings = Vec::from_iter(
            line.headline()
                .into_iter()
                .chain(&line.findings)
                .map(|finding| (finding.severity, finding.kind)),
        );
        let state = self
            .first_state
            .or(tabs::troubled_state(&findings, |state| {
                line.states.of(state).unwrap_or(0)
            }));
        let tabs = tabs::of(line);
        match tabs
            .iter()
            .find(|tab| Some(tab.state) == state)
            .or(tabs.first())
        {
            Some(tab) => self.open_tab(line, tab),
            None => self.groups = Some(Groups::new(Scope::of(&self.name, &[]))),
        }
    }

    fn open_tab(&mut self, line: &Line, tab: &Tab) {
        self.groups = Some(Groups::new(Scope::of(&tab.name, tab.state.alone())));
        self.open = Some((line.key.clone(), tab.clone()));
    }

    /// A key that is not what its queue is called by means only the jobs in it.
    fn identify(&mut self, watch: &Watch) {
        let is_called_so = |line: &&Line| {
            let full_name = Name::from(line.kind.as_str())
                .with_suffix("/")
                .with_suffix(&line.label);
            let is_dlq = line.dlqs.iter().any(|(dlq, _)| *dlq == self.name);
            !is_dlq
                && (line.label == self.name
                    || (line.is_of_jobs
                        && (full_name == self.name || line.queue.id.name == self.name)))
        };
        match watch.lines().iter().find(is_called_so) {
            Some(line) if line.is_of_jobs || tabs::of(line).len() > 1 => self.open_trouble(line),
            _ => self.groups = Some(Groups::new(Scope::of(&self.name, &[]))),
        }
    }

    fn line<'a>(&self, watch: &'a Watch) -> Option<&'a Line> {
        watch.line(&self.open.as_ref()?.0)
    }

    /// The tabs, and a line about the queue as a whole.
    fn heading(&self, width: usize) -> Lines {
        let watch = self.watch.borrow();
        let (Some(line), Some((_, open))) = (self.line(&watch), &self.open) else {
            return Lines::new();
        };
        let mut status = text::Line::default();
        let pace = pace(watch.trend(line));
        if open.state == State::Waiting && line.depth > Some(0) && pace.width() > 0 {
            status.extend([pace, Span::raw("  ")]);
        }
        if let Some(finding) = line
            .headline()
            .filter(|finding| finding.kind != Kind::DeadLetters)
        {
            let room = width.saturating_sub(status.width() + 1);
            status.push_span(span(
                crate::words::clipped(&finding.message, room),
                theme::of_severity(finding.severity).not_bold(),
            ));
        }
        let mut lines = vec![tabs::bar(line, open, width), status];
        let area = Rect::new(0, 0, width as u16, 1);
        lines.extend(widgets::lines(area, |page| watch.warn_if_stale(page)));
        lines
    }
}

impl View for QueueView {
    fn title(&self) -> String {
        self.name.to_string()
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = self.groups.as_ref().map(Groups::hints).unwrap_or_default();
        let watch = self.watch.borrow();
        if let Some(line) = self.line(&watch) {
            hints.insert(0, hint("←→", "state"));
            let after_writes = hints
                .iter()
                .rposition(|hint| hint.writes)
                .map_or(1, |at| at + 1);
            hints.splice(after_writes..after_writes, pause_hint(line));
        }
        hints
    }

    fn is_busy(&self) -> bool {
        self.groups.as_ref().is_none_or(Groups::is_busy)
    }

    fn subject(&self) -> Option<Name> {
        self.open.as_ref().map(|(key, _)| key.clone())
    }

    fn hear(&mut self, news: News) {
        self.watch.borrow_mut().hear(news);
        if let Some(groups) = &mut self.groups {
            groups.hear(news);
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        let shared = self.watch.clone();
        let mut watch = shared.borrow_mut();
        if self.groups.is_none() || self.open.is_some() {
            watch.tick(context, &Vec::from_iter(self.subject()));
        }
        match &mut self.groups {
            Some(groups) => return groups.tick(context),
            None if watch.is_starting() => {}
            None => self.identify(&watch),
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        let shared = self.watch.clone();
        let watch = shared.borrow();
        if let (Some(line), Some((_, open))) = (self.line(&watch), &self.open) {
            let tabs = tabs::of(line);
            let at = tabs.iter().position(|tab| tab == open).unwrap_or(0);
            let to = match key {
                KeyCode::Char('P') => return pause_or_resume(line, context),
                KeyCode::Right | KeyCode::Tab | KeyCode::Char('l' | ']') => {
                    tabs.get(at + 1).or(tabs.first())
                }
                KeyCode::Left | KeyCode::BackTab | KeyCode::Char('h' | '[') => {
                    tabs[..at].last().or(tabs.last())
                }
                _ => None,
            };
            if let Some(tab) = to {
                self.open_tab(line, tab);
                return Step::Stay;
            }
        }
        match &mut self.groups {
            Some(groups) => groups.press(key, context),
            None if key == KeyCode::Esc => Step::Back,
            None => Step::Stay,
        }
    }

    fn answered(&mut self, filter: String) {
        if let Some(groups) = &mut self.groups {
            groups.answered(filter);
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context) {
        let heading = self.heading(Groups::list_width(area));
        match &mut self.groups {
            Some(groups) => {
                groups.heading = heading;
                groups.draw(area, buffer, context);
            }
            None => {
                let mut area = panes::focused(area, buffer, &context.path);
                widgets::top(&mut area, buffer, |page| page.aside("Looking it up…"));
            }
        }
    }
}
