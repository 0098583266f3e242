//! One dead letter in full.

use std::ops::ControlFlow;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use crate::console::scope::Scope;
use crate::console::task::{Load, Task};
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Scroll};
use crate::ops::triage::{Follow, Found};
use crate::output::text::entry;

pub(super) struct EntryView {
    /// It selects one id.
    scope: Scope,
    entry: Load<Option<Found>>,
    is_stale: bool,
    scroll: Scroll,
}

impl EntryView {
    pub(super) fn new(scope: Scope) -> Self {
        Self {
            scope,
            entry: Load::Wanted,
            is_stale: false,
            scroll: Scroll::default(),
        }
    }
}

impl View for EntryView {
    fn title(&self) -> String {
        self.scope.selection.ids.concat()
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            writing("r", "re-drive"),
            writing("e", "edit"),
            writing("p", "purge"),
            hint("x", "export"),
            hint("Esc", "back"),
            hint("↑↓", "scroll"),
        ]
    }

    fn is_busy(&self) -> bool {
        self.entry.is_busy()
    }

    fn hear(&mut self, news: News) {
        self.is_stale |= news == News::Written;
        if matches!(self.entry, Load::Failed(_)) {
            self.entry = Load::Wanted;
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        if self.is_stale {
            return Step::Back;
        }
        self.entry.advance(|| {
            let triage = self.scope.triage();
            Task::start(&context.site, move |site, client| {
                let mut first = None;
                let mut keep = |found| {
                    first = Some(found);
                    ControlFlow::Break(())
                };
                let mut report =
                    site.read(|reader| triage.read(reader, client, Follow::Entries(&mut keep)))?;
                report
                    .errors
                    .pop()
                    .map_or(Ok(first), |error| Err(error.into()))
            })
        });
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.scroll.press(key);
        if key == KeyCode::Esc {
            Step::Back
        } else {
            self.scope.clone().act(key, context)
        }
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, _: &Context) {
        widgets::top(&mut area, buffer, |page| {
            match &self.entry {
                Load::Done(Some(_)) => {}
                Load::Done(None) => page.text(0, "This entry is no longer in the DLQ."),
                entry => widgets::unfinished(page, entry, "Reading"),
            }
            page.blank();
        });
        if let Load::Done(Some(found)) = &self.entry {
            self.scroll.draw(area, buffer, |page| {
                entry::full(
                    page,
                    &found.document(),
                    &found.letter,
                    entry::Payload::First,
                )
            });
        }
    }
}
