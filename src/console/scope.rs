//! The dead letters that a view shows, and that its actions work on.

use ratatui::crossterm::event::KeyCode;

use super::action::Action;
use super::question::Question;
use super::view::{Context, Step, View};
use super::views::Plan;
use crate::framework::Reading;
use crate::jq::Jq;
use crate::model::Name;
use crate::ops::identify::Asked;
use crate::ops::redrive::Needs;
use crate::ops::triage::Triage;
use crate::select::Selection;
use crate::time;

/// A DLQ up to this size is scanned again after a run. A larger one is scanned only on request.
pub(super) const SMALL_DLQ: u64 = 50_000;
/// What a filter that is plain text is looked for in.
const SEARCHED: &str = "[.id, .message_id, .trace_id, .type, .exception, .error, .payload]";

#[derive(Clone, Default)]
pub(super) struct Scope {
    pub dlq: Name,
    pub selection: Selection,
    /// The filter as it was typed. The selection holds it as a program.
    pub filter: String,
    /// What triage found that a redrive of these entries needs.
    pub needs: Needs,
}

impl Scope {
    pub(super) fn of(dlq: &Name) -> Self {
        Self {
            dlq: dlq.clone(),
            ..Self::default()
        }
    }

    /// Only the entries with these ids, which are known to match the rest of the scope.
    pub(super) fn only(&self, ids: Vec<String>) -> Self {
        Self {
            selection: Selection {
                ids,
                ..Selection::default()
            },
            needs: self.needs.clone(),
            ..Self::of(&self.dlq)
        }
    }

    pub(super) fn triage(&self) -> Triage {
        Triage {
            asked: Asked::dead(&self.dlq),
            reading: Reading::default(),
            selection: self.selection.clone(),
            group_by: None,
            limit: 0,
        }
    }

    /// The words that say which filter is on, if any is.
    pub(super) fn matching(&self) -> String {
        if self.filter.is_empty() {
            String::new()
        } else {
            format!(" matching “{}”", self.filter)
        }
    }

    fn filtered(&self, filter: &str) -> Result<Self, String> {
        let mut scope = Self {
            filter: filter.to_owned(),
            ..self.clone()
        };
        scope.selection.programs.clear();
        if filter.starts_with('.') {
            scope.selection.programs.push(Jq::compile(filter)?);
        } else if !filter.is_empty() {
            let text = serde_json::Value::from(filter.to_ascii_lowercase());
            let program =
                format!("{SEARCHED}[] | values | tostring | ascii_downcase | contains({text})");
            scope.selection.programs.push(Jq::compile(&program)?);
        }
        Ok(scope)
    }

    /// Asks for a filter, and then replaces the view with one of the filtered scope.
    pub(super) fn ask_filter<V: View + 'static>(&self, view: impl Fn(Self) -> V + 'static) -> Step {
        let scope = self.clone();
        let prompt = "Filter by any text, or by a jq condition like .payload.amount > 9";
        Step::Ask(Question::typed(prompt, &self.filter, move |filter| {
            Ok(Step::replace(view(scope.filtered(filter)?)))
        }))
    }

    /// Leads to the plan of the action that this key stands for, if any.
    pub(super) fn act(self, key: KeyCode, context: &Context) -> Step {
        let plan = |action| context.if_writable(|| Step::open(Plan::new(action)));
        match key {
            KeyCode::Char('r') => plan(Action::redrive(self)),
            KeyCode::Char('p') => plan(Action::Purge(self)),
            KeyCode::Char('e') if self.selection.ids.len() == 1 => plan(Action::edit(self)),
            KeyCode::Char('e') => {
                Step::Say("Only one entry can be edited. Open it with Enter first.".into())
            }
            KeyCode::Char('x') => {
                let file = format!("redlq-export-{}.jsonl", time::file_stamp(time::now()));
                Step::Ask(Question::typed(
                    "Export to this new file",
                    &file,
                    move |file| {
                        if file.is_empty() {
                            return Err("Give the file's name.".into());
                        }
                        Ok(Step::open(Plan::new(Action::Export(
                            self.clone(),
                            file.to_owned(),
                        ))))
                    },
                ))
            }
            _ => Step::Stay,
        }
    }
}
