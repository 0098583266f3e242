//! Every queue on the server, counted as time goes by.

mod detail;
mod table;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub(super) use detail::pace;

use super::QueueView;
use super::policy::PolicyView;
use super::queue::{pause_hint, pause_or_resume};
use crate::console::question::Question;
use crate::console::view::{Context, Hint, News, Step, View, hint};
use crate::console::watch::{Shared, Watch};
use crate::console::widgets::{self, Cursor, panes};
use crate::model::Name;
use crate::ops::identify::Wanted;
use crate::ops::status::Line;
use crate::output::text::{NO_QUEUE, TextPage, audit};
use crate::words::{counted, listed, number};
use table::Order;

pub(in crate::console) struct Queues {
    watch: Shared,
    filter: String,
    order: Order,
    cursor: Cursor,
    /// The key of the selected line, which the cursor stays on wherever that moves to.
    selected: Option<Name>,
    on_screen: Vec<Name>,
}

impl Queues {
    pub(in crate::console) fn new(patterns: &[Name]) -> Self {
        Self {
            watch: Watch::new(Wanted {
                patterns: patterns.to_vec(),
                ..Wanted::default()
            }),
            filter: String::new(),
            order: Order::default(),
            cursor: Cursor::default(),
            selected: None,
            on_screen: Vec::new(),
        }
    }

    /// The lines whose names hold the filter's text, in their order.
    fn lines<'a>(&self, watch: &'a Watch) -> Vec<&'a Line> {
        let filter = self.filter.to_lowercase();
        let matches =
            |name: &Name| filter.is_empty() || name.to_string().to_lowercase().contains(&filter);
        let mut lines = Vec::from_iter(watch.lines());
        lines.retain(|line| matches(&line.label) || line.dlqs.iter().any(|(dlq, _)| matches(dlq)));
        self.order.sort(&mut lines, watch);
        lines
    }

    fn summarise(&self, page: &mut TextPage, watch: &Watch, lines: &[&Line]) {
        if watch.is_starting() {
            return page.aside(format!(
                "Looking for queues, about {} keys so far…",
                number(watch.keys_seen())
            ));
        }
        let troubled = lines.iter().filter(|line| line.alarm().is_some()).count();
        let mut text = counted(lines.len() as u64, "queue");
        if !self.filter.is_empty() {
            text += &format!(" matching “{}”", self.filter);
        }
        text += &format!(", {} with a problem.", number(troubled as u64));
        if lines.iter().any(|line| !line.states.estimated.is_empty()) {
            text += " ~ is an estimate.";
        }
        page.aside(text);
        if let Some(report) = &watch.report {
            for finding in report.overview.server.iter().take(2) {
                widgets::finding(page, finding.kind, finding);
            }
            if !report.unchecked.is_empty() {
                page.labelled(0, "not checked  ", &audit::families(&report.unchecked), 1);
            }
            if lines.is_empty() && self.filter.is_empty() {
                page.text(NO_QUEUE);
                if !report.other_databases.is_empty() {
                    let databases = listed(&report.other_databases);
                    page.labelled(0, "other databases with keys  ", &databases, 1);
                }
            }
        }
        widgets::problems(page, &watch.ending, 1);
        watch.warn_if_stale(page);
    }
}

impl View for Queues {
    fn title(&self) -> String {
        "Queues".into()
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = vec![
            hint("Enter", "open"),
            hint("/", "filter"),
            hint("←→", "sort"),
        ];
        let watch = self.watch.borrow();
        hints.extend(
            self.selected
                .as_ref()
                .and_then(|key| pause_hint(watch.line(key)?)),
        );
        hints.extend([hint("o", "policy"), hint("s", "scan now")]);
        hints
    }

    fn is_busy(&self) -> bool {
        self.watch.borrow().is_starting()
    }

    fn subject(&self) -> Option<Name> {
        let watch = self.watch.borrow();
        let line = watch.line(self.selected.as_ref()?)?;
        line.findings.first()?.stream.clone()
    }

    fn hear(&mut self, news: News) {
        self.watch.borrow_mut().hear(news);
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.watch.borrow_mut().tick(context, &self.on_screen);
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        if key == KeyCode::Char('s') {
            self.watch.borrow_mut().refresh();
        }
        let watch = self.watch.borrow();
        let lines = self.lines(&watch);
        if self.cursor.press(key, lines.len()) {
            self.selected = lines.get(self.cursor.at).map(|line| line.key.clone());
        }
        match (key, self.selected.as_ref().and_then(|key| watch.line(key))) {
            (KeyCode::Enter, Some(line)) => return Step::open(QueueView::of(line, &self.watch)),
            (KeyCode::Char('o'), Some(line)) => {
                let rows = watch.report.as_ref().map_or(&[][..], |report| &report.rows);
                return Step::open(PolicyView::new(line, rows));
            }
            (KeyCode::Char('P'), Some(line)) => return pause_or_resume(line, context),
            (KeyCode::Char('r' | 'p'), Some(_)) => {
                return Step::say("Open the queue with Enter first, and choose some of its jobs.");
            }
            (KeyCode::Char('/'), _) => {
                let answer = |text: &str| Ok(Step::Tell(text.to_owned()));
                return Step::Ask(Question::typed(
                    "Show the queues whose names hold",
                    &self.filter,
                    answer,
                ));
            }
            (KeyCode::Left | KeyCode::Right | KeyCode::Char('h' | 'l' | '<' | '>'), _) => {
                let is_left = matches!(key, KeyCode::Left | KeyCode::Char('h' | '<'));
                self.order = self.order.step(if is_left { -1 } else { 1 }, &lines);
                // A new order is asked for in order to see its top.
                (self.cursor.at, self.selected) = (0, None);
            }
            (KeyCode::Esc, _) => self.filter.clear(),
            _ => {}
        }
        Step::Stay
    }

    fn answered(&mut self, text: String) {
        (self.filter, self.cursor, self.selected) = (text, Cursor::default(), None);
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        let watch = self.watch.borrow();
        let lines = self.lines(&watch);
        let place = lines
            .iter()
            .position(|line| Some(&line.key) == self.selected.as_ref());
        self.cursor.at = place
            .unwrap_or(self.cursor.at)
            .min(lines.len().saturating_sub(1));
        let selected = lines.get(self.cursor.at);
        self.selected = selected.map(|line| line.key.clone());

        let inside = Rect {
            width: area.width.saturating_sub(4),
            ..area
        };
        let summary = widgets::lines(inside, |page| self.summarise(page, &watch, &lines));
        let preview =
            selected.and_then(|_| panes::below(&mut area, summary.len() + lines.len() + 4));
        let mut list = panes::focused(area, buffer, &context.path);
        widgets::top_lines(&mut list, buffer, &summary);
        widgets::take_top(&mut list, preview.is_some().into());
        match (selected, preview) {
            (Some(line), Some(preview)) => detail::draw_panes(preview, buffer, line, &watch),
            (Some(line), None) => {
                let foot = widgets::foot(&mut list, buffer, detail::FOOT);
                detail::draw_foot(foot, buffer, line, watch.trend(line));
            }
            (None, _) => {}
        }
        table::draw(list, buffer, &mut self.cursor, &lines, self.order, &watch);
        let in_view = &lines[self.cursor.in_view(lines.len())];
        self.on_screen = in_view.iter().map(|line| line.key.clone()).collect();
    }
}
