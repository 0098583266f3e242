//! Shows a job in one column, or in two where there is room.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Sheet;
use crate::console::widgets::{Scroll, panes};

/// How many lines of each part of a job are shown.
const MOST_LINES: usize = 3_000;

#[derive(Default)]
pub(in crate::console) struct SheetView {
    /// The frames of libraries are dimmed, instead of being folded away.
    pub is_unfolded: bool,
    is_preview: bool,
    /// The second is for the stack and the details, where those have a pane of their own.
    scrolls: [Scroll; 2],
}

impl SheetView {
    /// A view that only follows the cursor. No more is laid out than could come into view.
    pub(in crate::console) fn preview() -> Self {
        Self {
            is_preview: true,
            ..Self::default()
        }
    }
    pub(in crate::console) fn press(&mut self, key: KeyCode) {
        if key == KeyCode::Char('z') {
            self.is_unfolded = !self.is_unfolded;
            self.scrolls.iter_mut().for_each(Scroll::renew);
        }
        for scroll in &mut self.scrolls {
            scroll.press(key);
        }
    }

    pub(in crate::console) fn draw(
        &mut self,
        mut area: Rect,
        buffer: &mut Buffer,
        title: &str,
        sheet: &Sheet,
    ) {
        let (pane, most): (fn(Rect, &mut Buffer, &str) -> Rect, _) = if self.is_preview {
            (panes::preview, area.height.into())
        } else {
            (panes::focused, MOST_LINES)
        };
        let ([front, back], right) = (&mut self.scrolls, panes::beside(&mut area, 50));
        let left = pane(area, buffer, title);
        front.draw_lines(left, buffer, || {
            let mut lines = sheet.front(left, most);
            if right.is_none() {
                sheet.add_back(&mut lines, left, self.is_unfolded, most);
            }
            lines
        });
        if let Some(right) = right {
            let right = pane(right, buffer, "More");
            back.draw_lines(right, buffer, || {
                let mut lines = Vec::new();
                sheet.add_back(&mut lines, right, self.is_unfolded, most);
                lines
            });
        }
    }
}
