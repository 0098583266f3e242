//! A table with a selected row. Where it is too wide, columns are left out, and then narrowed.

use std::ops::Range;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::scroll::{moved, scrollbar};
use super::take_top;
use crate::console::theme;
use crate::output::text::grid::elided;

/// The columns left of a row, for the cursor and the mark.
const GUTTER: u16 = 2;
/// A column is left out sooner than a name or some prose is narrowed below these widths.
const NAME: usize = 18;
const PROSE: usize = 30;
const NARROWEST: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Name,
    Prose,
    Fixed,
    Figure,
    Bars,
}

pub(in crate::console) struct Column {
    heading: String,
    content: Content,
    /// The columns with the highest figure are left out first, and those with 0 never are.
    spare: u8,
    is_sorted: bool,
}

impl Column {
    fn new(heading: &str, content: Content) -> Self {
        Self {
            heading: heading.into(),
            content,
            spare: 0,
            is_sorted: false,
        }
    }

    /// It loses its middle where it is narrowed.
    pub(in crate::console) fn name(heading: &str) -> Self {
        Self::new(heading, Content::Name)
    }

    /// It loses its end where it is narrowed.
    pub(in crate::console) fn prose(heading: &str) -> Self {
        Self::new(heading, Content::Prose)
    }

    pub(in crate::console) fn fixed(heading: &str) -> Self {
        Self::new(heading, Content::Fixed)
    }

    pub(in crate::console) fn figure(heading: &str) -> Self {
        Self::new(heading, Content::Figure)
    }

    /// It keeps its own colours in the selected row, where a background would turn its bars upside down.
    pub(in crate::console) fn bars(heading: &str) -> Self {
        Self::new(heading, Content::Bars)
    }

    /// It may be left out, and always is while it is empty in every row in view.
    pub(in crate::console) fn spare(self, spare: u8) -> Self {
        Self { spare, ..self }
    }

    /// The rows are in its order, so it is never left out.
    pub(in crate::console) fn sorted(self) -> Self {
        Self {
            heading: self.heading + "▾",
            spare: 0,
            is_sorted: true,
            ..self
        }
    }

    /// The width that it should have, of the `natural` one that its widest cell has.
    fn need(&self, natural: usize) -> usize {
        match self.content {
            Content::Name => natural.min(NAME),
            Content::Prose => natural.min(PROSE),
            Content::Fixed | Content::Figure | Content::Bars => natural,
        }
    }
}

pub(in crate::console) struct Row {
    pub cells: Vec<Span<'static>>,
    pub is_marked: bool,
}

impl From<Vec<Span<'static>>> for Row {
    fn from(cells: Vec<Span<'static>>) -> Self {
        Self {
            cells,
            is_marked: false,
        }
    }
}

/// The index and the width of each column that is shown, and the gap between two.
fn fit(columns: &[Column], rows: &[Row], room: usize) -> (Vec<(usize, usize)>, usize) {
    let mut shown = Vec::new();
    for (at, column) in columns.iter().enumerate() {
        let cells = rows.iter().filter_map(|row| row.cells.get(at));
        let widest = cells.map(Span::width).max().unwrap_or(0);
        if widest > 0 || column.spare == 0 {
            shown.push((at, widest.max(column.heading.width())));
        }
    }
    let needed = |shown: &[(usize, usize)], gap: usize| {
        let widths = shown
            .iter()
            .map(|&(at, width)| columns[at].need(width) + gap);
        widths.sum::<usize>().saturating_sub(gap)
    };
    while needed(&shown, 1) > room {
        match (0..shown.len()).max_by_key(|&place| columns[shown[place].0].spare) {
            Some(place) if columns[shown[place].0].spare > 0 => drop(shown.remove(place)),
            _ => break,
        }
    }
    let gap = if needed(&shown, 2) <= room { 2 } else { 1 };
    let total: usize = shown.iter().map(|(_, width)| width + gap).sum();
    for _ in room + gap..total {
        // Prose says more than a name for the same room, so it is left twice as much.
        let excess = |&(at, width): &(usize, usize)| match columns[at].content {
            Content::Name if width > NARROWEST => 2 * width,
            Content::Prose if width > NARROWEST => width,
            _ => 0,
        };
        match shown.iter_mut().max_by_key(|column| excess(column)) {
            Some(widest) if excess(widest) > 0 => widest.1 -= 1,
            _ => break,
        }
    }
    (shown, gap)
}

fn draw_cell(area: Rect, buffer: &mut Buffer, cell: &Span, content: Content) {
    let (room, width) = (usize::from(area.width), cell.width());
    let (x, text) = match content {
        _ if area.is_empty() => return,
        Content::Figure => (
            area.x + room.saturating_sub(width) as u16,
            cell.content.to_string(),
        ),
        Content::Prose if width > room => {
            let end = buffer.set_stringn(area.x, area.y, &cell.content, room - 1, cell.style);
            (end.0, "…".into())
        }
        _ => (area.x, elided(&cell.content, room)),
    };
    buffer.set_stringn(x, area.y, text, (area.right() - x).into(), cell.style);
}

/// The selected row of a table, and the part of the table that is in view.
#[derive(Default)]
pub(in crate::console) struct Cursor {
    pub at: usize,
    first: usize,
    height: usize,
    is_hidden: bool,
}

impl Cursor {
    /// For a table that is only read.
    pub(in crate::console) fn hidden() -> Self {
        Self {
            is_hidden: true,
            ..Self::default()
        }
    }

    /// Says whether the key was one that moves.
    pub(in crate::console) fn press(&mut self, key: KeyCode, count: usize) -> bool {
        let to = moved(key, self.at, self.height);
        self.at = to.unwrap_or(self.at).min(count.saturating_sub(1));
        to.is_some()
    }

    /// The rows that were last drawn.
    pub(in crate::console) fn in_view(&self, count: usize) -> Range<usize> {
        self.first.min(count)..count.min(self.first + self.height)
    }

    fn scroll(&mut self, count: usize, height: usize) {
        self.at = self.at.min(count.saturating_sub(1));
        self.first = self
            .first
            .min(count.saturating_sub(height))
            .min(self.at)
            .max((self.at + 1).saturating_sub(height.max(1)));
        self.height = height;
    }

    /// Draws the items that are in view. Without any heading, there is no line for those.
    pub(in crate::console) fn draw<T>(
        &mut self,
        mut area: Rect,
        buffer: &mut Buffer,
        columns: &[Column],
        items: &[T],
        row_of: impl Fn(&T) -> Row,
    ) {
        if items.is_empty() || area.width <= GUTTER {
            return;
        }
        let has_headings = columns.iter().any(|column| !column.heading.is_empty());
        let heading = take_top(&mut area, has_headings.into());
        self.scroll(items.len(), area.height.into());
        let rows = Vec::from_iter(items[self.in_view(items.len())].iter().map(row_of));
        let (shown, gap) = fit(columns, &rows, (area.width - GUTTER).into());
        let draw_row =
            |line: Rect, buffer: &mut Buffer, cells: &[Span], highlight: Option<Style>| {
                let mut x = line.x + GUTTER;
                buffer.set_style(line, highlight.unwrap_or_default());
                for &(at, width) in &shown {
                    let room = Rect {
                        x,
                        width: width as u16,
                        ..line
                    }
                    .intersection(line);
                    let Some(cell) = cells.get(at) else { break };
                    let mut cell = cell.clone();
                    match (columns[at].content, highlight) {
                        (Content::Bars, Some(_)) => buffer.set_style(room, Style::reset()),
                        (_, Some(highlight)) => cell.style = highlight,
                        (_, None) => {}
                    }
                    draw_cell(room, buffer, &cell, columns[at].content);
                    x = x.saturating_add((width + gap) as u16);
                }
            };
        let style = |column: &Column| {
            if column.is_sorted {
                theme::KEY
            } else {
                theme::STRONG.dark_gray()
            }
        };
        let headings = columns
            .iter()
            .map(|column| Span::styled(&column.heading, style(column)));
        draw_row(heading, buffer, &Vec::from_iter(headings), None);
        for ((line, row), at) in area.rows().zip(&rows).zip(self.first..) {
            let mut highlight = None;
            if row.is_marked {
                buffer.set_string(line.x + 1, line.y, "*", theme::PLAIN);
                highlight = Some(theme::badge(Color::Magenta));
            }
            if at == self.at && !self.is_hidden {
                buffer.set_string(line.x, line.y, ">", theme::PLAIN);
                highlight = Some(theme::badge(Color::Blue));
            }
            draw_row(line, buffer, &row.cells, highlight);
        }
        scrollbar(area, buffer, self.first, items.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(room: usize) -> Vec<(usize, usize)> {
        let columns = [
            Column::name("A"),
            Column::figure("B").spare(1),
            Column::figure("C").spare(2),
            Column::fixed("NEVER FILLED").spare(1),
        ];
        let cells = [
            "a".repeat(30),
            "b".repeat(10),
            "c".repeat(10),
            String::new(),
        ];
        fit(&columns, &[Vec::from(cells.map(Span::raw)).into()], room).0
    }

    #[test]
    fn a_name_is_narrowed_a_little_before_columns_go_in_their_order() {
        assert_eq!(fitted(60), [(0, 30), (1, 10), (2, 10)]);
        assert_eq!(fitted(40), [(0, 18), (1, 10), (2, 10)]);
        assert_eq!(fitted(39), [(0, 27), (1, 10)]);
        assert_eq!(fitted(10), [(0, 10)]);
    }
}
