//! Lays text out to the terminal's width. Everything becomes [`Shown`] on its way in.

use std::fmt::Write;

use comfy_table::{ContentArrangement, Table, presets};
use ratatui::text::{Line, Span};
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Shown;
use super::grid::Grid;
use super::style::{self, Style};

/// What a line is never broken inside: a word with the space after it, or one grapheme. `textwrap`'s
/// own words are measured and broken by characters, which would tear an emoji apart.
#[derive(Debug)]
struct Piece<'a>(&'a str);

impl Fragment for Piece<'_> {
    fn width(&self) -> f64 {
        self.0.strip_suffix(' ').unwrap_or(self.0).width() as f64
    }

    fn whitespace_width(&self) -> f64 {
        f64::from(self.0.ends_with(' '))
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Breaks at spaces where it can, and otherwise between graphemes. Spaces that open the text are kept.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut room = width.saturating_sub(text.len() - text.trim_start_matches(' ').len());
    for word in text.split_inclusive(' ') {
        // A word too long for any line may as well start on this one.
        if Piece(word).width() > room as f64 {
            pieces.extend(word.graphemes(true).map(Piece));
        } else {
            pieces.push(Piece(word));
        }
        if word != " " {
            room = width;
        }
    }
    let (mut lines, mut rest) = (Vec::new(), text);
    for pieces in wrap_first_fit(&pieces, &[width as f64]) {
        let line;
        (line, rest) = rest.split_at(pieces.iter().map(|piece| piece.0.len()).sum());
        lines.push(
            line.strip_suffix(' ')
                .filter(|_| !rest.is_empty())
                .unwrap_or(line),
        );
    }
    lines
}

pub(crate) struct TextPage {
    lines: Vec<Line<'static>>,
    pub(super) width: usize,
    /// How many lines one screen has.
    pub(super) height: usize,
    /// No terminal will wrap a line that is too long, so even a command must be broken.
    is_clipped: bool,
}

impl TextPage {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self {
            lines: Vec::new(),
            width,
            height,
            is_clipped: false,
        }
    }

    /// A page that is drawn on the console's screen.
    pub(crate) fn on_screen(width: usize, height: usize) -> Self {
        Self {
            is_clipped: true,
            ..Self::new(width, height)
        }
    }

    /// Whether the start of the page will have scrolled off by the time that the prompt is back.
    pub(super) fn is_full(&self) -> bool {
        self.lines() + 2 > self.height
    }

    pub(super) fn grid(&mut self, grid: Grid) {
        self.lines.extend(grid.lines(self.width));
    }

    /// A mark and its text, both in one style, cut off after `most` lines.
    pub(crate) fn marked(&mut self, mark: &str, style: Style, text: &str, most: usize) {
        self.hanging(0, (mark, style), (text, style), most);
    }

    pub(crate) fn lines(&self) -> usize {
        self.lines.len()
    }

    /// An empty page of the same size.
    pub(super) fn another(&self) -> Self {
        Self::new(self.width, self.height)
    }

    /// Like `headed`, but cut off at the end of its first line.
    pub(crate) fn clipped(&mut self, indent: usize, head: &str, style: Style, text: &str) {
        self.hanging(indent, (head, style), (text, style::PLAIN), 1);
    }

    pub(crate) fn into_lines(self) -> Vec<Line<'static>> {
        self.lines
    }

    /// Its text without any style.
    pub(crate) fn plain(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// Its text with the escape sequences of its styles.
    pub(crate) fn coloured(&self) -> String {
        let mut text = String::new();
        for line in &self.lines {
            for span in line {
                text += &style::escaped(&span.content, span.style);
            }
            text.push('\n');
        }
        text
    }

    pub(crate) fn blank(&mut self) {
        self.lines.push(Line::default());
    }

    pub(crate) fn styled(&mut self, indent: usize, style: Style, text: impl AsRef<str>) {
        let no_head = ("", style::PLAIN);
        self.hanging(indent, no_head, (text.as_ref(), style), usize::MAX);
    }

    pub(crate) fn text(&mut self, text: impl AsRef<str>) {
        self.indented(0, text);
    }

    pub(crate) fn indented(&mut self, indent: usize, text: impl AsRef<str>) {
        self.styled(indent, style::PLAIN, text);
    }

    /// A line that the eye may pass over.
    pub(crate) fn aside(&mut self, text: impl AsRef<str>) {
        self.styled(0, style::DIM, text);
    }

    /// A line that gives the answer, or says what to do now.
    pub(crate) fn strong(&mut self, text: impl AsRef<str>) {
        self.styled(0, style::STRONG, text);
    }

    pub(crate) fn caution(&mut self, text: impl AsRef<str>) {
        self.styled(0, style::CAUTION, text);
    }

    /// A heading, with the text that follows it hanging under itself.
    pub(crate) fn headed(&mut self, indent: usize, head: &str, style: Style, text: &str) {
        self.hanging(indent, (head, style), (text, style::PLAIN), usize::MAX);
    }

    /// A dim label and its text, cut off after `most` lines.
    pub(crate) fn labelled(&mut self, indent: usize, label: &str, text: &str, most: usize) {
        self.hanging(indent, (label, style::DIM), (text, style::PLAIN), most);
    }

    fn hanging(&mut self, indent: usize, head: (&str, Style), body: (&str, Style), most: usize) {
        let (head, head_style) = (Shown::exact(head.0), head.1);
        let (text, style) = body;
        let hang = indent + head.as_str().width();
        let room = self.width.saturating_sub(hang).max(20);
        let text = Shown::text(&text[..text.floor_char_boundary(most.saturating_mul(room * 8))]);
        for (at, line) in text.lines(room, most).iter().enumerate() {
            if at == 0 {
                self.line(indent, &[(&head, head_style), (line, style)]);
            } else {
                self.line(hang, &[(line, style)]);
            }
        }
    }

    fn line(&mut self, indent: usize, pieces: &[(&Shown, Style)]) {
        let mut line = Line::from(Span::raw(" ".repeat(indent)));
        for (text, style) in pieces {
            line.push_span(Span::styled(text.as_str().to_owned(), *style));
        }
        self.lines.push(line);
    }

    /// A line to paste into a shell. It is only ever broken between words, with a backslash.
    pub(crate) fn command(&mut self, indent: usize, words: &[String]) {
        let mut units: Vec<String> = Vec::new();
        for word in words {
            match units.last_mut().filter(|flag| {
                flag.starts_with("--") && !flag.contains([' ', '=']) && !word.starts_with('-')
            }) {
                Some(flag) => drop(write!(flag, " {word}")),
                None => units.push(word.clone()),
            }
        }
        let mut line = String::new();
        for (at, unit) in units.iter().enumerate() {
            let backslash = if at + 1 < units.len() { 2 } else { 0 };
            if at > 0 && indent + line.width() + 1 + unit.width() + backslash > self.width {
                self.verbatim(indent, &(line + " \\"));
                line = " ".into();
            }
            line.extend([if at > 0 { " " } else { "" }, unit]);
        }
        if !line.is_empty() {
            self.verbatim(indent, &line);
        }
    }

    /// A command that can't be broken at all.
    pub(super) fn verbatim(&mut self, indent: usize, line: &str) {
        let width = if self.is_clipped {
            self.width.saturating_sub(indent).max(1)
        } else {
            usize::MAX / 8
        };
        for part in Shown::exact(line).lines(width, usize::MAX) {
            self.line(indent, &[(&part, style::PLAIN.cyan())]);
        }
    }

    /// A table without borders, whose cells wrap.
    pub(super) fn table(&mut self, headings: [&str; 2], rows: impl Iterator<Item = [String; 2]>) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .set_content_arrangement(ContentArrangement::Dynamic);
        table.set_width(self.width.try_into().unwrap_or(u16::MAX));
        table.set_header(headings);
        for row in rows {
            table.add_row(row.map(|cell| Shown::text(&cell).as_str().to_owned()));
        }
        for (column, gap) in table.column_iter_mut().zip([0, 2]) {
            column.set_padding((gap, 0));
        }
        for (at, line) in table.trim_fmt().lines().enumerate() {
            let style = if at == 0 { style::DIM } else { style::PLAIN };
            self.line(0, &[(&Shown::exact(line), style)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_counts_columns_and_keeps_graphemes_whole() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("订单不存在", 5), ["订单", "不存", "在"]);
        assert_eq!(wrap("❤️👩‍👩‍👧❤️", 4), ["❤️👩‍👩‍👧", "❤️"]);
        assert_eq!(wrap("  a bbbbbbbb", 6), ["  a bb", "bbbbbb"]);
        assert_eq!(wrap("  bbbbbb c", 6), ["  bbbb", "bb c"]);
        assert_eq!(wrap("", 6), [""]);
    }
}
