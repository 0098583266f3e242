//! The pieces that views are drawn with.
//!
//! Text from Redis reaches the screen only through a [`TextPage`] or [`span`], which spell out its
//! control characters and mask its secrets.

pub(super) mod chart;
pub(super) mod panes;
mod scroll;
mod table;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

pub(super) use scroll::Scroll;
pub(super) use table::{Column, Cursor, Row};

use super::task::{Load, Progress};
use super::theme;
use crate::model::Finding;
use crate::output::Ending;
use crate::output::text::{Shown, TextPage};
use crate::words::number;

pub(super) type Lines = Vec<Line<'static>>;

pub(super) fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(Shown::text(text.as_ref()).as_str().to_owned(), style)
}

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

/// What is written to a page that is as wide as `area`.
pub(super) fn lines(area: Rect, write: impl FnOnce(&mut TextPage)) -> Lines {
    let mut page = TextPage::on_screen(area.width.into(), area.height.into());
    write(&mut page);
    page.into_lines()
}

fn draw_lines(area: Rect, buffer: &mut Buffer, lines: &[Line]) {
    for (row, line) in area.rows().zip(lines) {
        line.render(row, buffer);
    }
}

/// Draws at the top of `area`, which then shrinks to what is left.
pub(super) fn top_lines(area: &mut Rect, buffer: &mut Buffer, lines: &[Line]) {
    draw_lines(take_top(area, lines.len()), buffer, lines);
}

/// The same, for what is written to a page.
pub(super) fn top(area: &mut Rect, buffer: &mut Buffer, write: impl FnOnce(&mut TextPage)) {
    let lines = lines(*area, write);
    top_lines(area, buffer, &lines);
}

/// Draws at the foot of `area`, which then shrinks to what is left.
pub(super) fn bottom_lines(area: &mut Rect, buffer: &mut Buffer, lines: &[Line]) {
    draw_lines(take_bottom(area, lines.len()), buffer, lines);
}

/// Draws the lines, with the `note` as the last if they do not all fit.
pub(super) fn cut_off(area: Rect, buffer: &mut Buffer, mut lines: Lines, note: &str) {
    if lines.len() > area.height.into() {
        lines.truncate(usize::from(area.height).saturating_sub(1));
        lines.push(span(note, theme::FAINT).into());
    }
    draw_lines(area, buffer, &lines);
}

/// Takes so many lines and a rule above them from the foot of `area`. Their number is fixed, so
/// that the rows above do not jump.
pub(super) fn foot(area: &mut Rect, buffer: &mut Buffer, height: usize) -> Rect {
    let taken = take_bottom(area, height);
    Line::styled("─".repeat(area.width.into()), theme::FAINT).render(take_bottom(area, 1), buffer);
    taken
}

/// Makes each place in `area` stand out at which this text is drawn, in any case.
pub(super) fn highlight(area: Rect, buffer: &mut Buffer, text: &str) {
    let wanted = text.to_lowercase();
    for row in area.rows().filter(|_| !wanted.is_empty()) {
        // A wide character is followed by a cell that holds nothing of its own.
        let (mut drawn, mut starts, mut x) = (String::new(), Vec::new(), row.x);
        while x < row.right() {
            let symbol = buffer[(x, row.y)].symbol();
            starts.push((drawn.len(), x));
            drawn += &symbol.to_lowercase();
            x = x.saturating_add(symbol.width().max(1) as u16);
        }
        for (at, found) in drawn.match_indices(&wanted) {
            for (_, x) in starts
                .iter()
                .filter(|(start, _)| (at..at + found.len()).contains(start))
            {
                buffer[(*x, row.y)].set_style(theme::badge(Color::Yellow).underlined());
            }
        }
    }
}

/// A finding on one line, after a `head` in the colour of its severity.
pub(super) fn finding(page: &mut TextPage, head: impl std::fmt::Display, finding: &Finding) {
    let style = theme::of_severity(finding.severity);
    page.clipped(0, &format!("{head}  "), style, &finding.message);
}

pub(super) fn error(page: &mut TextPage, why: &str) {
    page.headed(0, "error: ", theme::ALERT, why);
}

/// Says how far a task has got while it is `doing` something, or why it has failed.
pub(super) fn unfinished<T>(page: &mut TextPage, load: &Load<T>, doing: &str) {
    match load {
        Load::Failed(why) => error(page, why),
        load => page.aside(format!("{doing} {}", gauge(&load.progress()))),
    }
}

/// The first `most` errors and warnings.
pub(super) fn problems(page: &mut TextPage, ending: &Ending, most: usize) {
    for why in ending.errors.iter().take(most) {
        error(page, why);
    }
    let room = most.saturating_sub(ending.errors.len());
    for warning in ending.warnings.iter().take(room) {
        page.headed(0, "warning: ", theme::CAUTION, warning);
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
