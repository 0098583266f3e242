//! One finding, with its explanation and its remedy.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Plan, QueueView};
use crate::console::action::Action;
use crate::console::view::{Context, Hint, Step, View, hint, writing};
use crate::console::widgets::Scroll;
use crate::model::{Finding, Fix};
use crate::output::text::audit;

pub(super) struct FindingView {
    finding: Finding,
    scroll: Scroll,
}

fn fix(finding: &Finding) -> Option<&Fix> {
    finding
        .remedy
        .as_ref()?
        .fix
        .as_ref()
        .filter(|fix| **fix != Fix::ShowPolicy)
}

/// Leads to the view that deals with a finding.
pub(super) fn mend(finding: &Finding, context: &Context, step: fn(Box<dyn View>) -> Step) -> Step {
    match (fix(finding), &finding.stream) {
        (Some(Fix::Triage), Some(dlq)) => step(Box::new(QueueView::named(dlq))),
        (Some(&Fix::Show(state)), Some(key)) => step(Box::new(
            QueueView::named(finding.queue.as_ref().unwrap_or(key)).at(state),
        )),
        (Some(_), _) => {
            context.if_writable(|| step(Box::new(Plan::new(Action::Repair(finding.clone())))))
        }
        (None, _) => Step::say("redlq has no repair for this. Its explanation says what to do."),
    }
}

impl FindingView {
    pub(super) fn new(finding: Finding) -> Self {
        Self {
            finding,
            scroll: Scroll::default(),
        }
    }
}

impl View for FindingView {
    fn title(&self) -> String {
        self.finding.kind.to_string()
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = match fix(&self.finding) {
            Some(Fix::Triage | Fix::Show(_)) => vec![hint("Enter", "see the jobs")],
            Some(_) => vec![writing("r", "repair")],
            None => Vec::new(),
        };
        hints.push(hint("Esc", "back"));
        hints
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.scroll.press(key);
        match key {
            KeyCode::Esc => Step::Back,
            // This view would be out of date after a repair.
            KeyCode::Char('r') | KeyCode::Enter => mend(&self.finding, context, Step::Replace),
            _ => Step::Stay,
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, _: &Context) {
        self.scroll.draw(area, buffer, |page| {
            page.blank();
            audit::finding(page, &self.finding);
        });
    }
}
