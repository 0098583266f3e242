//! Text that may be longer than its pane, and the keys that move through text and tables.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState, StatefulWidget};

use super::{Lines, draw_lines, lines};
use crate::output::text::{TextPage, secrets};

/// Where a key that moves leads, from `at`. `None` is for any other key.
pub(super) fn moved(key: KeyCode, at: usize, screenful: usize) -> Option<usize> {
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

/// It lies on the pane's right border, if not everything is in view.
pub(super) fn scrollbar(area: Rect, buffer: &mut Buffer, first: usize, count: usize) {
    let hidden = count.saturating_sub(area.height.into());
    if hidden > 0 && !area.is_empty() {
        let mut state = ScrollbarState::new(hidden + 1).position(first);
        let with_border = Rect {
            width: area.width + 2,
            ..area
        };
        Scrollbar::new(ScrollbarOrientation::VerticalRight)
            .begin_symbol(None)
            .end_symbol(None)
            .track_symbol(None)
            .thumb_symbol("┃")
            .render(with_border.intersection(buffer.area), buffer, &mut state);
    }
}

/// Its text is laid out once, and kept until that would come out differently.
#[derive(Default)]
pub(in crate::console) struct Scroll {
    lines: Lines,
    /// The width of those lines, and whether they show secrets.
    laid_out_for: Option<(u16, bool)>,
    first: usize,
    height: usize,
}

impl Scroll {
    /// Text that ends on its answer opens there.
    pub(in crate::console) fn from_end() -> Self {
        Self {
            first: usize::MAX,
            ..Self::default()
        }
    }

    pub(in crate::console) fn press(&mut self, key: KeyCode) {
        self.first = moved(key, self.first, self.height).unwrap_or(self.first);
    }

    /// The text has changed.
    pub(in crate::console) fn renew(&mut self) {
        self.laid_out_for = None;
    }

    pub(in crate::console) fn draw(
        &mut self,
        area: Rect,
        buffer: &mut Buffer,
        write: impl FnOnce(&mut TextPage),
    ) {
        self.draw_lines(area, buffer, || lines(area, write));
    }

    pub(in crate::console) fn draw_lines(
        &mut self,
        area: Rect,
        buffer: &mut Buffer,
        lay_out: impl FnOnce() -> Lines,
    ) {
        let wanted = Some((area.width, secrets::are_revealed()));
        if self.laid_out_for != wanted {
            (self.laid_out_for, self.lines) = (wanted, lay_out());
        }
        self.height = area.height.into();
        self.first = self.first.min(self.lines.len().saturating_sub(self.height));
        draw_lines(area, buffer, &self.lines[self.first..]);
        scrollbar(area, buffer, self.first, self.lines.len());
    }
}
