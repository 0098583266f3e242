//! The entries of one cause, oldest first. The DLQ is read only as far as the user has scrolled.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use owo_colors::Style;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::entry::EntryView;
use crate::console::scope::{SMALL_DLQ, Scope};
use crate::console::task::{Load, Task};
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Cursor};
use crate::ops::triage::{Follow, Found};
use crate::output::Ending;
use crate::output::text::Page;
use crate::output::text::grid::{Column, Grid};
use crate::time;
use crate::words::{clipped, counted, listed, number};

/// How many rows are read beyond the selected one, and how many are kept at most.
const AHEAD: usize = 200;
const MOST_ROWS: usize = 20_000;
const KEPT_CHARS: usize = 160;

struct Row {
    id: String,
    failed_at: Option<i64>,
    attempts: Option<i64>,
    payload: String,
}

impl Row {
    fn of(found: &Found) -> Self {
        let document = found.document();
        let payload = document.payload.as_ref().map(|payload| payload.get());
        Self {
            payload: clipped(
                payload
                    .or(document.problem.as_deref())
                    .unwrap_or("(not text)"),
                KEPT_CHARS,
            ),
            id: document.id,
            failed_at: found.letter.failed_at,
            attempts: document.attempts,
        }
    }
}

#[derive(Default)]
pub(super) struct Entries {
    scope: Scope,
    scan: Load<Ending>,
    /// The scan waits while this is full, and ends when it is dropped.
    found: Option<Receiver<Row>>,
    rows: Vec<Row>,
    /// How many entries the whole DLQ held.
    size: u64,
    is_stale: bool,
    cursor: Cursor,
    marked: BTreeSet<String>,
}

impl Entries {
    pub(super) fn new(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }

    /// Makes a view of another scope, so that one can search, mark, and search again.
    fn keeping_marks(&self) -> impl Fn(Scope) -> Self + use<> {
        let marked = self.marked.clone();
        move |scope| Self {
            marked: marked.clone(),
            ..Self::new(scope)
        }
    }

    fn wants_more(&self) -> bool {
        self.found.is_some() && self.rows.len() < MOST_ROWS.min(self.cursor.at + AHEAD)
    }

    fn summarise(&self, page: &mut Page) {
        let (dim, count) = (Style::new().dimmed(), self.rows.len() as u64);
        let matching = self.scope.matching();
        let mut text = match &self.scan {
            Load::Failed(why) => return widgets::error(page, why),
            Load::Done(_) if self.found.is_none() => {
                format!("{}{matching}", counted(count, "entry"))
            }
            _ if self.rows.len() >= MOST_ROWS => format!(
                "The oldest {}{matching}; a filter finds others",
                number(count)
            ),
            scan if self.wants_more() => format!(
                "{}{matching} so far {}",
                number(count),
                widgets::gauge(&scan.progress())
            ),
            _ => format!(
                "The oldest {}{matching}; more are read as you scroll",
                number(count)
            ),
        };
        if !self.marked.is_empty() {
            text += &format!(", {} marked", number(self.marked.len() as u64));
        }
        page.marked("", dim, &text, 2);
        if let Some(ending) = self.scan.done() {
            widgets::problems(page, ending, 2);
        }
        if self.is_stale {
            page.caution("This list is from before the run. Press s to scan again.");
        }
        page.blank();
    }
}

impl View for Entries {
    fn title(&self) -> String {
        format!("cause {}", listed(&self.scope.selection.causes))
    }

    fn hints(&self) -> Vec<Hint> {
        let all = self.marked.is_empty();
        vec![
            hint("Enter", "open"),
            hint("Space", "mark"),
            writing(
                "r",
                if all {
                    "re-drive all"
                } else {
                    "re-drive marked"
                },
            ),
            writing("p", "purge"),
            hint("/", "filter"),
            writing("e", "edit"),
            hint("x", "export"),
            hint("Esc", "back"),
        ]
    }

    fn is_busy(&self) -> bool {
        matches!(self.scan, Load::Wanted) || self.wants_more()
    }

    fn hear(&mut self, news: News) {
        let has_failed = match &self.scan {
            Load::Done(ending) => !ending.errors.is_empty(),
            scan => !scan.is_busy(),
        };
        if self.size <= SMALL_DLQ && (news == News::Written || has_failed) {
            *self = Self::new(self.scope.clone());
        } else if news == News::Written {
            self.is_stale = true;
            self.marked.clear();
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.size = self.size.max(self.scan.progress().expected);
        self.scan.advance(|| {
            let (triage, (sender, found)) = (self.scope.triage(), mpsc::sync_channel(AHEAD));
            self.found = Some(found);
            Task::read(&context.site, move |reader, client| {
                let mut send = |found: Found| match sender.send(Row::of(&found)) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                };
                let report = triage.read(reader, client, Follow::Entries(&mut send));
                Ending::new(&report.errors, &report.warnings)
            })
        });
        while self.wants_more()
            && let Some(found) = &self.found
        {
            match found.try_recv() {
                Ok(row) => self.rows.push(row),
                Err(mpsc::TryRecvError::Disconnected) if !self.scan.is_busy() => self.found = None,
                Err(_) => break,
            }
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.cursor.press(key, self.rows.len());
        let selected = self.rows.get(self.cursor.at).map(|row| row.id.clone());
        match (key, selected) {
            (KeyCode::Esc, _) => return Step::Back,
            (KeyCode::Char('s'), _) => *self = self.keeping_marks()(self.scope.clone()),
            (KeyCode::Char('/'), _) => return self.scope.ask_filter(self.keeping_marks()),
            (KeyCode::Enter, Some(id)) => {
                return Step::open(EntryView::new(self.scope.only(vec![id])));
            }
            (KeyCode::Char('e'), Some(id)) => return self.scope.only(vec![id]).act(key, context),
            (KeyCode::Char(' '), Some(id)) => {
                if !self.marked.remove(&id) {
                    self.marked.insert(id);
                }
                self.cursor.press(KeyCode::Down, self.rows.len());
            }
            _ if self.marked.is_empty() => return self.scope.clone().act(key, context),
            _ => {
                return self
                    .scope
                    .only(self.marked.iter().cloned().collect())
                    .act(key, context);
            }
        }
        Step::Stay
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, _: &Context) {
        widgets::top(&mut area, buffer, |page| self.summarise(page));
        let grid = Grid::new(vec![
            Column::text("ID"),
            Column::fixed("FAILED"),
            Column::figure("TRIES"),
            Column::prose("PAYLOAD"),
        ]);
        self.cursor
            .draw(area, buffer, grid, &self.rows, |grid, row| {
                let unknown = || "-".to_owned();
                let cells = vec![
                    row.id.clone(),
                    row.failed_at.map_or_else(unknown, time::local_in_year),
                    row.attempts.map_or_else(unknown, |count| count.to_string()),
                    row.payload.clone(),
                ];
                grid.add(cells, Style::new());
                self.marked.contains(&row.id)
            });
    }
}
