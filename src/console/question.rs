//! A question at the foot of the screen, which is answered by typing or by choosing.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::theme;
use super::view::{Hint, Step, hint};
use super::widgets::{self, Column, Cursor, panes, span};
use crate::model::Name;

const CHOICES_SHOWN: usize = 6;
const ANSWER_LINES: usize = 5;

/// Gives the step that follows from an answer, or says what is wrong with it.
type Answer = Box<dyn Fn(&Name) -> Result<Step, String>>;

pub(super) struct Question {
    prompt: String,
    /// It is `None` where only the choices will do. Once something is typed, it wins over them.
    typed: Option<String>,
    /// An empty name stands for none.
    choices: Vec<Name>,
    cursor: Cursor,
    objection: Option<String>,
    answer: Answer,
}

impl Question {
    pub(super) fn typed(
        prompt: &str,
        text: &str,
        answer: impl Fn(&str) -> Result<Step, String> + 'static,
    ) -> Self {
        let answer = move |typed: &Name| answer(&String::from_utf8_lossy(typed.as_bytes()));
        Self {
            typed: Some(text.to_owned()),
            ..Self::chosen(prompt, Vec::new(), answer)
        }
    }

    /// Like `typed`, but an empty answer is refused with this `objection`.
    pub(super) fn required(
        prompt: &str,
        text: &str,
        objection: &'static str,
        answer: impl Fn(&str) -> Result<Step, String> + 'static,
    ) -> Self {
        Self::typed(prompt, text, move |typed| match typed {
            "" => Err(objection.into()),
            typed => answer(typed),
        })
    }

    pub(super) fn chosen(
        prompt: &str,
        choices: Vec<Name>,
        answer: impl Fn(&Name) -> Result<Step, String> + 'static,
    ) -> Self {
        Self {
            prompt: prompt.to_owned(),
            typed: None,
            choices,
            cursor: Cursor::default(),
            objection: None,
            answer: Box::new(answer),
        }
    }

    pub(super) fn or_typed(self) -> Self {
        Self {
            typed: Some(String::new()),
            ..self
        }
    }

    pub(super) fn hints(&self) -> Vec<Hint> {
        let mut hints = vec![hint("Enter", "accept"), hint("Esc", "cancel")];
        hints.extend((!self.choices.is_empty()).then(|| hint("↑↓", "choose")));
        hints.extend(self.typed.is_some().then(|| hint("Ctrl-U", "clear")));
        hints
    }

    pub(super) fn clear(&mut self) -> Step {
        if let Some(typed) = &mut self.typed {
            typed.clear();
        }
        Step::Stay
    }

    fn typed_answer(&self) -> Option<&str> {
        let typed = self.typed.as_deref()?.trim();
        (!typed.is_empty() || self.choices.is_empty()).then_some(typed)
    }

    /// The step that follows, once the question is over.
    pub(super) fn press(&mut self, key: KeyCode) -> Option<Step> {
        self.objection = None;
        match (key, &mut self.typed) {
            (KeyCode::Esc, _) => return Some(Step::Stay),
            (KeyCode::Enter, _) => {
                let chosen = || self.choices.get(self.cursor.at).cloned();
                let answer = self.typed_answer().map(Name::from).or_else(chosen)?;
                match (self.answer)(&answer) {
                    Ok(step) => return Some(step),
                    Err(objection) => self.objection = Some(objection),
                }
            }
            (KeyCode::Char(character), Some(typed)) => typed.push(character),
            (KeyCode::Backspace, Some(typed)) => drop(typed.pop()),
            (key, _) => drop(self.cursor.press(key, self.choices.len())),
        }
        None
    }

    /// Takes its room from the foot of `area`.
    pub(super) fn draw(&mut self, area: &mut Rect, buffer: &mut Buffer) {
        let inside = Rect {
            width: area.width.saturating_sub(4),
            ..*area
        };
        let answer = widgets::lines(inside, |page| {
            if let Some(objection) = &self.objection {
                page.marked("", theme::ALERT, objection, 3);
            }
            if let Some(typed) = &self.typed {
                page.headed(0, "> ", theme::KEY, &format!("{typed}▏"));
            }
        });
        // The end of a very long answer is where the user types.
        let answer = &answer[answer.len().saturating_sub(ANSWER_LINES)..];
        let choices = if self.typed_answer().is_none() {
            self.choices.len().min(CHOICES_SHOWN)
        } else {
            0
        };
        let room = widgets::take_bottom(area, answer.len() + choices + 2);
        let mut room = panes::focused(room, buffer, &self.prompt);
        let list = widgets::take_top(&mut room, choices);
        self.cursor
            .draw(list, buffer, &[Column::name("")], &self.choices, |choice| {
                let label = if choice.is_empty() {
                    "(none)".into()
                } else {
                    choice.to_string()
                };
                vec![span(label, theme::PLAIN)].into()
            });
        widgets::top_lines(&mut room, buffer, answer);
    }
}
