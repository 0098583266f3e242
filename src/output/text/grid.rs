//! A table with exactly one line for each row. Where that is too wide, names lose their middle.

use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Shown;
use super::style::{self, Style};

const NARROWEST: usize = 8;
/// A column that is only an aside is narrowed to this before any other is.
const ASIDE: usize = 11;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// It may be narrowed.
    Text,
    Aside,
    Fixed,
    Figure,
}

pub(super) struct Column {
    pub heading: &'static str,
    pub content: Content,
    pub cells: Vec<Shown>,
}

pub(super) struct Grid {
    pub columns: Vec<Column>,
    /// For each row, the style of its last cell.
    pub styles: Vec<Style>,
}

/// How many bytes of these graphemes fit in so many columns.
fn fitting<'a>(graphemes: impl Iterator<Item = &'a str>, room: usize) -> usize {
    let (mut bytes, mut used) = (0, 0);
    for grapheme in graphemes {
        used += grapheme.width();
        if used > room {
            break;
        }
        bytes += grapheme.len();
    }
    bytes
}

/// The text, with an ellipsis in place of its middle if it is wider than `width`.
pub(crate) fn elided(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let room = width.saturating_sub(1);
    let tail = fitting(text.graphemes(true).rev(), room - room / 2);
    let head = fitting(text.graphemes(true), room / 2);
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

impl Grid {
    fn widths(&self) -> Vec<usize> {
        let widest = |column: &Column| {
            let cells = column.cells.iter().map(|cell| cell.as_str().width());
            cells.fold(column.heading.len(), usize::max)
        };
        self.columns.iter().map(widest).collect()
    }

    pub(super) fn fits(&self, width: usize) -> bool {
        self.widths().iter().sum::<usize>() + self.columns.len() - 1 <= width
    }

    pub(super) fn lines(&self, width: usize) -> Vec<Line<'static>> {
        let mut widths = self.widths();
        let total =
            |widths: &[usize], gap: usize| widths.iter().sum::<usize>() + gap * (widths.len() - 1);
        let gap = if total(&widths, 2) <= width { 2 } else { 1 };
        while total(&widths, gap) > width {
            let can_give = |&at: &usize| match self.columns[at].content {
                Content::Aside => widths[at] > ASIDE,
                content => content == Content::Text,
            };
            let givers = (0..widths.len()).filter(can_give);
            match givers.max_by_key(|&at| (self.columns[at].content == Content::Aside, widths[at]))
            {
                Some(widest) if widths[widest] > NARROWEST => widths[widest] -= 1,
                _ => break,
            }
        }
        let line = |cells: Vec<&str>, last: Style| {
            let mut start = String::new();
            for (at, cell) in cells.iter().enumerate() {
                let cell = elided(cell, widths[at]);
                if at + 1 == cells.len() && !cell.is_empty() {
                    return Line::from_iter([Span::raw(start), Span::styled(cell, last)]);
                }
                let padding = " ".repeat(widths[at].saturating_sub(cell.width()));
                start += &match self.columns[at].content {
                    Content::Figure => format!("{padding}{cell}{:gap$}", ""),
                    _ => format!("{cell}{padding}{:gap$}", ""),
                };
            }
            Line::raw(start.trim_end().to_owned())
        };
        let headings = self.columns.iter().map(|column| column.heading).collect();
        let headings = line(headings, style::PLAIN).to_string();
        let mut lines = vec![Span::styled(headings, style::DIM).into()];
        for (row, &last) in self.styles.iter().enumerate() {
            let cells = self.columns.iter().map(|column| column.cells[row].as_str());
            lines.push(line(cells.collect(), last));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        assert_eq!(elided("bull:invoices:failed", 12), "bull:…failed");
        assert_eq!(elided("订单不存在的队列", 8), "订…队列");
        assert_eq!(elided("short", 12), "short");
    }
}
