//! The pieces that views are drawn with.
//!
//! Text reaches the screen only through a [`Page`] or a [`Grid`], which escape whatever came from
//! Redis. So the only escape sequences in it are our own styles.

use std::ops::Range;

use ansi_to_tui::IntoText;
use owo_colors::Style as Ink;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState, StatefulWidget, Widget};

use super::task::{Load, Progress};
use crate::output::Ending;
use crate::output::text::Page;
use crate::output::text::grid::Grid;
use crate::words::number;

/// The columns left of a row, for the cursor and the mark.
const GUTTER: u16 = 3;

pub(super) fn take_top(area: &mut Rect, lines: usize) -> Rect {
    let height = lines.min(area.height.into()) as u16;
    let taken = Rect { height, ..*area };
    (area.y, area.height) = (area.y + height, area.height - height);
    taken
}

pub(super) fn take_bottom(area: &mut Rect, lines: usize) -> Rect {
    let height = lines.min(area.height.into()) as u16;
    area.height -= height;
    Rect {
        y: area.bottom(),
        height,
        ..*area
    }
}

fn lines(area: Rect, write: impl FnOnce(&mut Page)) -> Vec<String> {
    let mut page = Page::on_screen(area.width.into(), area.height.into());
    write(&mut page);
    page.finish().lines().map(str::to_owned).collect()
}

fn draw_lines(area: Rect, buffer: &mut Buffer, lines: &[String]) {
    for (row, line) in area.rows().zip(lines) {
        line.into_text().unwrap_or_default().render(row, buffer);
    }
}

/// Writes at the top of `area`, which then shrinks to what is left.
pub(super) fn top(area: &mut Rect, buffer: &mut Buffer, write: impl FnOnce(&mut Page)) {
    let lines = lines(*area, write);
    draw_lines(take_top(area, lines.len()), buffer, &lines);
}

/// The same, at its foot.
pub(super) fn bottom(area: &mut Rect, buffer: &mut Buffer, write: impl FnOnce(&mut Page)) {
    let lines = lines(*area, write);
    draw_lines(take_bottom(area, lines.len()), buffer, &lines);
}

pub(super) fn rule(area: &mut Rect, buffer: &mut Buffer) {
    Line::from("─".repeat(area.width.into()))
        .dim()
        .render(take_bottom(area, 1), buffer);
}

/// A pane of fixed height at the foot of `area`, so that the rows above it do not jump.
pub(super) fn pane(
    area: &mut Rect,
    buffer: &mut Buffer,
    height: usize,
    write: impl FnOnce(&mut Page),
) {
    top(&mut take_bottom(area, height), buffer, write);
    rule(area, buffer);
}

pub(super) fn error(page: &mut Page, why: &str) {
    page.headed(0, "error: ", Ink::new().red().bold(), why);
}

/// Says how far a task has got while it is `doing` something, or why it has failed.
pub(super) fn unfinished<T>(page: &mut Page, load: &Load<T>, doing: &str) {
    match load {
        Load::Failed(why) => error(page, why),
        load => page.aside(format!("{doing} {}", gauge(&load.progress()))),
    }
}

/// The first `most` errors and warnings.
pub(super) fn problems(page: &mut Page, ending: &Ending, most: usize) {
    for why in ending.errors.iter().take(most) {
        error(page, why);
    }
    for warning in ending
        .warnings
        .iter()
        .take(most.saturating_sub(ending.errors.len()))
    {
        page.headed(0, "warning: ", Ink::new().yellow().bold(), warning);
    }
    let more = (ending.errors.len() + ending.warnings.len()).saturating_sub(most);
    if more > 0 {
        page.aside(format!("… and {more} more; the command line prints all"));
    }
}

/// A bar, and how many of how many entries have been read.
pub(super) fn gauge(progress: &Progress) -> String {
    const WIDTH: u64 = 20;
    let examined = progress.examined.min(progress.expected);
    let filled = (examined * WIDTH)
        .checked_div(progress.expected)
        .unwrap_or(0);
    let bar = "█".repeat(filled as usize) + &"░".repeat((WIDTH - filled) as usize);
    format!(
        "{bar} {} of {}",
        number(examined),
        number(progress.expected)
    )
}

/// Where a key that moves leads, from `at`. `None` is for any other key.
fn moved(key: KeyCode, at: usize, screenful: usize) -> Option<usize> {
    match key {
        KeyCode::Up | KeyCode::Char('k') => Some(at.saturating_sub(1)),
        KeyCode::Down | KeyCode::Char('j') => Some(at.saturating_add(1)),
        KeyCode::PageUp => Some(at.saturating_sub(screenful)),
        KeyCode::PageDown => Some(at.saturating_add(screenful)),
        KeyCode::Home | KeyCode::Char('g') => Some(0),
        KeyCode::End | KeyCode::Char('G') => Some(usize::MAX),
        _ => None,
    }
}

/// It goes in the margin to the right of `area`, if not everything is in view.
fn scrollbar(area: Rect, buffer: &mut Buffer, first: usize, count: usize) {
    let hidden = count.saturating_sub(area.height.into());
    if hidden > 0 && !area.is_empty() {
        let mut state = ScrollbarState::new(hidden + 1).position(first);
        let with_margin = Rect {
            width: area.width + 1,
            ..area
        };
        Scrollbar::new(ScrollbarOrientation::VerticalRight)
            .track_symbol(Some("│"))
            .render(with_margin.intersection(buffer.area), buffer, &mut state);
    }
}

/// The selected row of a table, and the part of the table that is in view.
#[derive(Default)]
pub(super) struct Cursor {
    pub at: usize,
    first: usize,
    height: usize,
    count: usize,
}

impl Cursor {
    /// Says whether the key was one that moves.
    pub(super) fn press(&mut self, key: KeyCode, count: usize) -> bool {
        let to = moved(key, self.at, self.height);
        self.at = to.unwrap_or(self.at).min(count.saturating_sub(1));
        to.is_some()
    }

    fn window(&mut self, count: usize, height: usize) -> Range<usize> {
        self.at = self.at.min(count.saturating_sub(1));
        self.first = self
            .first
            .min(count.saturating_sub(height))
            .min(self.at)
            .max((self.at + 1).saturating_sub(height.max(1)));
        (self.height, self.count) = (height, count);
        self.first..count.min(self.first + height)
    }

    /// Draws the rows that are in view. `add` puts one in the grid, and says whether it is marked.
    pub(super) fn draw<T>(
        &mut self,
        mut area: Rect,
        buffer: &mut Buffer,
        mut grid: Grid,
        rows: &[T],
        add: impl Fn(&mut Grid, &T) -> bool,
    ) {
        if rows.is_empty() {
            return;
        }
        let inset = |area: Rect| Rect {
            x: area.x + GUTTER,
            width: area.width - GUTTER,
            ..area
        };
        let heading = take_top(&mut area, grid.has_headings().into());
        let window = self.window(rows.len(), area.height.into());
        let marks: Vec<_> = rows[window].iter().map(|row| add(&mut grid, row)).collect();
        let lines = grid.lines(inset(area).width.into());
        draw_lines(inset(heading), buffer, &lines[..1]);
        draw_lines(inset(area), buffer, &lines[1..]);
        for ((row, is_marked), at) in area.rows().zip(marks).zip(self.first..) {
            if is_marked {
                buffer.set_string(row.x + 1, row.y, "*", Style::new().yellow().bold());
            }
            if at == self.at {
                buffer.set_string(row.x, row.y, ">", Style::new().bold());
                buffer.set_style(row, Style::new().reversed().not_dim());
            }
        }
        scrollbar(area, buffer, self.first, self.count);
    }
}

/// Text that may be longer than the screen. It is laid out again only when the width changes.
#[derive(Default)]
pub(super) struct Scroll {
    lines: Vec<String>,
    width: u16,
    first: usize,
    height: usize,
}

impl Scroll {
    /// Text that ends on its answer opens there.
    pub(super) fn from_end() -> Self {
        Self {
            first: usize::MAX,
            ..Self::default()
        }
    }

    pub(super) fn press(&mut self, key: KeyCode) {
        self.first = moved(key, self.first, self.height).unwrap_or(self.first);
    }

    pub(super) fn draw(&mut self, area: Rect, buffer: &mut Buffer, write: impl FnOnce(&mut Page)) {
        if self.width != area.width {
            (self.width, self.lines) = (area.width, lines(area, write));
        }
        self.height = area.height.into();
        self.first = self.first.min(self.lines.len().saturating_sub(self.height));
        draw_lines(area, buffer, &self.lines[self.first..]);
        scrollbar(area, buffer, self.first, self.lines.len());
    }
}
