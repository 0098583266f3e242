//! A dialog that is only read, such as the help or one run of the history.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::console::view::{Context, Hint, Step, View, hint};
use crate::console::widgets::Scroll;
use crate::output::text::TextPage;

pub(super) struct TextView<W> {
    title: String,
    write: W,
    scroll: Scroll,
}

impl<W: Fn(&mut TextPage, &Context)> TextView<W> {
    pub(super) fn new(title: &str, write: W) -> Self {
        Self {
            title: title.to_owned(),
            write,
            scroll: Scroll::default(),
        }
    }
}

impl<W: Fn(&mut TextPage, &Context)> View for TextView<W> {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        vec![hint("Esc", "back"), hint("↑↓", "scroll")]
    }

    fn press(&mut self, key: KeyCode, _: &mut Context) -> Step {
        self.scroll.press(key);
        match key {
            KeyCode::Esc | KeyCode::Enter => Step::Back,
            _ => Step::Stay,
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context) {
        self.scroll
            .draw(area, buffer, |page| (self.write)(page, context));
    }
}
