//! Shows a job in one column, or in two where there is room.

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::{Frames, Sheet};
use crate::console::widgets::{Scroll, panes};

/// How many lines of each part of a job are shown.
const MOST_LINES: usize = 3_000;

/// Draws a frame with a title, and gives the room inside.
type Pane = fn(Rect, &mut Buffer, &str) -> Rect;

#[derive(Default)]
pub(in crate::console) struct SheetView {
    pub frames: Frames,
    /// The second is for the stack and the details, where those have a pane of their own.
    scrolls: [Scroll; 2],
}

impl SheetView {
    pub(in crate::console) fn press(&mut self, key: KeyCode) {
        if key == KeyCode::Char('z') {
            self.frames = if self.frames == Frames::Folded {
                Frames::Dimmed
            } else {
                Frames::Folded
            };
            self.scrolls.iter_mut().for_each(Scroll::renew);
        }
        for scroll in &mut self.scrolls {
            scroll.press(key);
        }
    }

    pub(in crate::console) fn draw_whole(
        &mut self,
        area: Rect,
        buffer: &mut Buffer,
        title: &str,
        sheet: &Sheet,
    ) {
        self.draw(area, buffer, (panes::focused, title), sheet, MOST_LINES);
    }

    /// No more is laid out than could come into view.
    pub(in crate::console) fn draw_preview(
        &mut self,
        area: Rect,
        buffer: &mut Buffer,
        title: &str,
        sheet: &Sheet,
    ) {
        self.draw(
            area,
            buffer,
            (panes::preview, title),
            sheet,
            area.height.into(),
        );
    }

    fn draw(
        &mut self,
        mut area: Rect,
        buffer: &mut Buffer,
        (pane, title): (Pane, &str),
        sheet: &Sheet,
        most: usize,
    ) {
        let ([front, back], right) = (&mut self.scrolls, panes::beside(&mut area, 50));
        let left = pane(area, buffer, title);
        front.draw_lines(left, buffer, || {
            let mut lines = sheet.front(left, most);
            if right.is_none() {
                sheet.add_back(&mut lines, left, self.frames, most);
            }
            lines
        });
        if let Some(right) = right {
            let right = pane(right, buffer, "More");
            back.draw_lines(right, buffer, || {
                let mut lines = Vec::new();
                sheet.add_back(&mut lines, right, self.frames, most);
                lines
            });
        }
    }
}
