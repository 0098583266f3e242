//! A table with exactly one line for each row. Where that is too wide, names lose their middle.

use owo_colors::{OwoColorize, Style};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Shown;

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

pub(crate) struct Column(&'static str, Content);

impl Column {
    pub(crate) fn heading(&self) -> &'static str {
        self.0
    }

    /// A column that may be narrowed.
    pub(crate) fn text(heading: &'static str) -> Self {
        Self(heading, Content::Text)
    }

    pub(crate) fn aside(heading: &'static str) -> Self {
        Self(heading, Content::Aside)
    }

    pub(crate) fn fixed(heading: &'static str) -> Self {
        Self(heading, Content::Fixed)
    }

    pub(crate) fn figure(heading: &'static str) -> Self {
        Self(heading, Content::Figure)
    }
}

pub(crate) struct Grid {
    columns: Vec<Column>,
    /// The cells of each row, and the style of its last cell.
    rows: Vec<(Vec<Shown>, Style)>,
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

fn fitting_start(text: &str, room: usize) -> &str {
    &text[..fitting(text.graphemes(true), room)]
}

/// The text, with an ellipsis in place of its middle if it is wider than `width`.
pub(crate) fn elided(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let room = width.saturating_sub(1);
    let tail = fitting(text.graphemes(true).rev(), room - room / 2);
    format!(
        "{}…{}",
        fitting_start(text, room / 2),
        &text[text.len() - tail..]
    )
}

impl Grid {
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        Self {
            columns,
            rows: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, cells: Vec<String>, last: Style) {
        self.rows
            .push((cells.iter().map(|cell| Shown::text(cell)).collect(), last));
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths: Vec<_> = self.columns.iter().map(|column| column.0.len()).collect();
        for (cells, _) in &self.rows {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = cell.as_str().width().max(*width);
            }
        }
        widths
    }

    pub(crate) fn fits(&self, width: usize) -> bool {
        self.widths().iter().sum::<usize>() + self.columns.len() - 1 <= width
    }

    pub(crate) fn lines(&self, width: usize) -> Vec<String> {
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
        let line = |cells: &[Shown], last: Style| {
            let mut line = String::new();
            for (at, cell) in cells.iter().map(Shown::as_str).enumerate() {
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
            .map(|column| Shown::exact(column.0))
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
