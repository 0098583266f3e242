//! One job in full.

use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::console::scope::Scope;
use crate::console::sheet::{Brief, Sheet, SheetView};
use crate::console::task::Load;
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, panes};

pub(super) struct JobView {
    label: String,
    /// It selects one id.
    scope: Scope,
    job: Load<Option<Arc<Sheet>>>,
    is_stale: bool,
    view: SheetView,
}

impl JobView {
    /// The job is read from the server, unless it was `kept`.
    pub(super) fn new(brief: &Brief, scope: Scope, kept: Option<Arc<Sheet>>) -> Self {
        Self {
            label: brief.label.clone(),
            scope,
            job: if kept.is_some() {
                Load::Done(kept)
            } else {
                Load::Wanted
            },
            is_stale: false,
            view: SheetView::default(),
        }
    }
}

impl View for JobView {
    fn title(&self) -> String {
        self.label.clone()
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = Scope::hints(&self.scope.states);
        hints.extend(self.scope.is_dead().then(|| writing("e", "edit")));
        let frames = if self.view.is_unfolded {
            "fold frames"
        } else {
            "all frames"
        };
        hints.extend([
            hint("v", "secrets"),
            hint("z", frames),
            hint("x", "export"),
            hint("Esc", "back"),
            hint("↑↓", "scroll"),
        ]);
        hints
    }

    fn is_busy(&self) -> bool {
        self.job.is_busy()
    }

    fn hear(&mut self, news: News) {
        self.is_stale |= news == News::Written;
        if matches!(self.job, Load::Failed(_)) {
            self.job = Load::Wanted;
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        if self.is_stale {
            return Step::Back;
        }
        self.job.advance(|| Sheet::read(&context.site, &self.scope));
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.view.press(key);
        if key == KeyCode::Esc {
            Step::Back
        } else {
            self.scope.clone().act(key, context)
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context) {
        if let Load::Done(Some(sheet)) = &self.job {
            return self.view.draw(area, buffer, &context.path, sheet);
        }
        let mut area = panes::focused(area, buffer, &context.path);
        widgets::top(&mut area, buffer, |page| match &self.job {
            Load::Done(_) => page.text("This job has moved on. f finds it in any other state."),
            job => widgets::unfinished(page, job, "Reading"),
        });
    }
}
