//! A table with exactly one line for each row. Where that is too wide, names lose their middle.

use owo_colors::{OwoColorize, Style};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::words::printable;

const NARROWEST: usize = 8;
/// A column that is only an aside is narrowed to this before any other is.
const ASIDE: usize = 11;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Text,
    Aside,
    Fixed,
    Figure,
}

pub(super) struct Column(&'static str, Content);

impl Column {
    /// A column that may be narrowed.
    pub(super) fn text(heading: &'static str) -> Self {
        Self(heading, Content::Text)
    }

    pub(super) fn aside(heading: &'static str) -> Self {
        Self(heading, Content::Aside)
    }

    pub(super) fn fixed(heading: &'static str) -> Self {
        Self(heading, Content::Fixed)
    }

    pub(super) fn figure(heading: &'static str) -> Self {
        Self(heading, Content::Figure)
    }
}

pub(super) struct Grid {
    columns: Vec<Column>,
    /// The cells of each row, and the style of its last cell.
    rows: Vec<(Vec<String>, Style)>,
}

/// The text, with an ellipsis in place of its middle if it is wider than `width`.
pub(crate) fn elided(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let fitting = |graphemes: &mut dyn Iterator<Item = &str>, room: usize| {
        let (mut bytes, mut used) = (0, 0);
        for grapheme in graphemes {
            used += grapheme.width();
            if used > room {
                break;
            }
            bytes += grapheme.len();
        }
        bytes
    };
    let room = width.saturating_sub(1);
    let head = fitting(&mut text.graphemes(true), room / 2);
    let tail = fitting(&mut text.graphemes(true).rev(), room - room / 2);
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

impl Grid {
    pub(super) fn new(columns: Vec<Column>) -> Self {
        Self {
            columns,
            rows: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, cells: Vec<String>, last: Style) {
        self.rows
            .push((cells.iter().map(|cell| printable(cell)).collect(), last));
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths: Vec<_> = self.columns.iter().map(|column| column.0.len()).collect();
        for (cells, _) in &self.rows {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = cell.width().max(*width);
            }
        }
        widths
    }

    pub(super) fn fits(&self, width: usize) -> bool {
        self.widths().iter().sum::<usize>() + self.columns.len() - 1 <= width
    }

    pub(super) fn lines(&self, width: usize) -> Vec<String> {
        let mut widths = self.widths();
        let total =
            |widths: &[usize], gap: usize| widths.iter().sum::<usize>() + gap * (widths.len() - 1);
        let gap = if total(&widths, 2) <= width { 2 } else { 1 };
        while total(&widths, gap) > width {
            let can_give = |&at: &usize| match self.columns[at].1 {
                Content::Aside => widths[at] > ASIDE,
                content => content == Content::Text,
            };
            let givers = (0..widths.len()).filter(can_give);
            match givers.max_by_key(|&at| (self.columns[at].1 == Content::Aside, widths[at])) {
                Some(widest) if widths[widest] > NARROWEST => widths[widest] -= 1,
                _ => break,
            }
        }
        let line = |cells: &[String], last: Style| {
            let mut line = String::new();
            for (at, cell) in cells.iter().enumerate() {
                let cell = elided(cell, widths[at]);
                let padding = " ".repeat(widths[at].saturating_sub(cell.width()));
                line += &match self.columns[at].1 {
                    _ if at + 1 == cells.len() && !cell.is_empty() => cell.style(last).to_string(),
                    Content::Figure => format!("{padding}{cell}{:gap$}", ""),
                    _ => format!("{cell}{padding}{:gap$}", ""),
                };
            }
            line.trim_end().to_owned()
        };
        let headings: Vec<_> = self
            .columns
            .iter()
            .map(|column| column.0.to_owned())
            .collect();
        let mut lines = vec![line(&headings, Style::new()).dimmed().to_string()];
        lines.extend(self.rows.iter().map(|(cells, last)| line(cells, *last)));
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
