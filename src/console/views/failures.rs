//! Everything that is failing on the server, with one line for each error.

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::groups::Groups;
use crate::console::scope::Scope;
use crate::console::view::{Context, Hint, News, Step, View};
use crate::model::State;

pub(in crate::console) struct Failures(Groups);

impl Failures {
    pub(in crate::console) fn new(context: &Context) -> Self {
        Self(Groups::new(Scope::everywhere(context, State::FAILING)))
    }
}

impl View for Failures {
    fn title(&self) -> String {
        "Failures".into()
    }

    fn hints(&self) -> Vec<Hint> {
        self.0.hints()
    }

    fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    fn hear(&mut self, news: News) {
        self.0.hear(news);
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.0.tick(context);
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.0.press(key, context)
    }

    fn answered(&mut self, filter: String) {
        self.0.filter(&filter);
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context) {
        self.0.draw(area, buffer, context, &[]);
    }
}
