//! A change to the policy file, which is saved on `y`.

use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::console::view::{Context, Hint, LogEntry, News, Step, View, hint, writing};
use crate::console::widgets::Scroll;
use crate::output::text::diff;
use crate::output::wording::Worded;
use crate::policy::{Change, Edit};

pub(super) struct ChangeView {
    change: Change,
    edit: Edit,
    scroll: Scroll,
}

impl ChangeView {
    pub(super) fn new(change: Change, edit: Edit) -> Self {
        Self {
            change,
            edit,
            scroll: Scroll::default(),
        }
    }

    fn save(&self, context: &mut Context) -> Step {
        match self.edit.save() {
            Ok(policy) => context.site.policy = Arc::new(policy),
            Err(error) => return Step::BackWith(error.worded()),
        }
        let what = match &self.change {
            Change::Declare(dlq) => format!("declared the DLQ {dlq}"),
            Change::Remove(dlq) => format!("removed the DLQ {dlq}"),
            Change::Choose(queue, target, Some(dlq)) => {
                format!("set the {target} of {queue} to {dlq}")
            }
            Change::Choose(queue, target, None) => format!("removed the {target} of {queue}"),
        };
        let outcome = format!("{}: {what}", self.edit.path.display());
        context.news.push(News::Written);
        context.log.push(LogEntry {
            command: Vec::new(),
            outcome: outcome.clone(),
        });
        Step::BackWith(format!(
            "Saved {outcome}. Restart any `redlq enforce --every` to apply it."
        ))
    }
}

impl View for ChangeView {
    fn title(&self) -> String {
        "Change".into()
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        vec![writing("y", "save"), hint("Esc", "cancel")]
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.scroll.press(key);
        match key {
            KeyCode::Esc | KeyCode::Char('n') => Step::Back,
            KeyCode::Char('y') => self.save(context),
            _ => Step::Stay,
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, _: &Context) {
        self.scroll.draw(area, buffer, |page| {
            page.blank();
            page.text(format!(
                "{} would change like this:",
                self.edit.path.display()
            ));
            page.blank();
            diff::texts(page, &self.edit.before, &self.edit.after);
            page.blank();
            page.strong("Nothing has been written. Press y to save it.");
        });
    }
}
