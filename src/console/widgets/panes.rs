//! Frames, and how the screen is shared between a list and its preview.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Padding, Widget};

use super::span;
use crate::console::theme;
use crate::output::text::grid::elided;

/// From this width on, two panes fit side by side, and from this height on, one below the other.
const WIDE: u16 = 130;
const TALL: u16 = 30;
/// The size of a dialog, where the screen has room around that.
const DIALOG: (u16, u16) = (104, 30);

/// The result is the room inside.
fn frame(area: Rect, buffer: &mut Buffer, title: &str, border: Style) -> Rect {
    let title = span(title, theme::STRONG).content;
    let title = elided(&title, usize::from(area.width).saturating_sub(6));
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(border)
        .padding(Padding::horizontal(1))
        .title(Line::from_iter([
            span("─ ", border),
            span(title, Style::reset().bold()),
            span(" ", border),
        ]));
    let inner = block.inner(area);
    block.render(area, buffer);
    inner
}

/// The pane that the keys go to.
pub(in crate::console) fn focused(area: Rect, buffer: &mut Buffer, title: &str) -> Rect {
    frame(area, buffer, title, theme::PLAIN.blue())
}

/// A pane that only follows the cursor.
pub(in crate::console) fn preview(area: Rect, buffer: &mut Buffer, title: &str) -> Rect {
    frame(area, buffer, title, theme::FAINT)
}

/// Takes this percentage from the right of `area`, if that is wide.
pub(in crate::console) fn beside(area: &mut Rect, percentage: u16) -> Option<Rect> {
    if area.width < WIDE {
        return None;
    }
    let [left, right] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Percentage(percentage)]).areas(*area);
    *area = left;
    Some(right)
}

/// Takes what a list of so many lines does not need from the foot of `area`, if that is tall. A
/// long list keeps three fifths.
pub(in crate::console) fn below(area: &mut Rect, list: usize) -> Option<Rect> {
    let height = usize::from(area.height);
    (area.height >= TALL)
        .then(|| super::take_bottom(area, height - list.clamp(height / 4, height * 3 / 5)))
}

/// The room for a list's preview, if there is any.
pub(in crate::console) fn split(area: &mut Rect) -> Option<Rect> {
    beside(area, 42).or_else(|| below(area, usize::from(area.height) / 2))
}

/// The room for a dialog, if there is enough to show something around it.
pub(in crate::console) fn dialog(area: Rect) -> Option<Rect> {
    let (width, height) = DIALOG;
    (area.width >= WIDE && area.height >= TALL).then(|| {
        area.centered(
            Constraint::Length(width),
            Constraint::Length(height.min(area.height - 4)),
        )
    })
}

/// Greys out what is drawn in `area`, and clears the room of a `dialog` in front of it.
pub(in crate::console) fn recede(area: Rect, buffer: &mut Buffer, dialog: Rect) {
    buffer.set_style(area, Style::reset().dark_gray());
    Clear.render(dialog, buffer);
}
