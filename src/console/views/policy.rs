//! The settings in force for one queue, and the DLQs that the policy file declares.

use std::collections::HashSet;
use std::path::PathBuf;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::change::ChangeView;
use crate::console::question::Question;
use crate::console::theme;
use crate::console::view::{Context, Hint, Step, View, hint, writing};
use crate::console::widgets::{self, Column, Cursor, span};
use crate::model::{ContainerKind, KeyType, Name};
use crate::ops::status::{Line, Role, Row};
use crate::output::text::{TextPage, status};
use crate::output::wording::Worded;
use crate::policy::{self, Change, Edit, Policy, Settings, Target};
use crate::words::listed;

const DLQS_SHOWN: usize = 5;

pub(super) struct PolicyView {
    queue: Name,
    is_dlq: bool,
    /// The key that is offered for a new DLQ.
    suggestion: Name,
    /// The keys that exist and are no streams. `enforce` can neither serve nor fill those.
    not_streams: HashSet<Name>,
    cursor: Cursor,
    scroll: widgets::Scroll,
}

fn path(policy: &Policy) -> PathBuf {
    policy
        .path
        .clone()
        .unwrap_or_else(|| policy::IMPLICIT_FILE.into())
}

fn propose(path: &std::path::Path, change: Change) -> Result<Step, String> {
    let edit = Edit::new(path, &change).map_err(|error| error.worded())?;
    Ok(Step::open(ChangeView::new(change, edit)))
}

impl PolicyView {
    pub(super) fn new(line: &Line, rows: &[Row]) -> Self {
        let is_stream = |row: &&Row| {
            matches!(
                row.found,
                KeyType::Missing | KeyType::Queue(ContainerKind::Stream)
            )
        };
        let mut not_streams: HashSet<_> = rows
            .iter()
            .filter(|row| !is_stream(row))
            .map(|row| row.key.clone())
            .collect();
        // The queue of a job framework has no key while it is empty.
        if line.kind != ContainerKind::Stream.to_string() && line.label != line.key {
            not_streams.insert(line.key.clone());
        }
        Self {
            queue: line.key.clone(),
            is_dlq: rows
                .iter()
                .any(|row| row.key == line.key && row.role == Role::DeadLetter),
            suggestion: line
                .dlqs
                .first()
                .map_or_else(|| line.key.with_suffix(":dlq"), |(dlq, _)| dlq.clone()),
            not_streams,
            cursor: Cursor::default(),
            scroll: widgets::Scroll::default(),
        }
    }

    fn declare(&self, policy: &Policy) -> Step {
        let mut offered = self.suggestion.to_string();
        if policy.dead_letters.contains_key(&self.suggestion) {
            offered.clear();
        }
        let path = path(policy);
        let answer = move |key: &str| propose(&path, Change::Declare(key.into()));
        let (prompt, objection) = ("Declare this key as a DLQ", "Give the DLQ's key.");
        Step::Ask(Question::required(prompt, &offered, objection, answer))
    }

    fn choose(&self, target: Target, policy: &Policy) -> Step {
        if self.is_dlq || self.not_streams.contains(&self.queue) {
            return Step::Say(format!(
                "Only a stream that is a work queue has a {target} setting."
            ));
        }
        let declared = policy
            .dead_letters
            .keys()
            .filter(|dlq| !self.not_streams.contains(dlq));
        let mut choices: Vec<_> = declared.cloned().collect();
        if choices.is_empty() {
            return Step::say("No stream is declared as a DLQ. Press n to declare one.");
        }
        choices.push(Name::default());
        let (path, queue) = (path(policy), self.queue.clone());
        let prompt = format!("The {target} of {queue}");
        Step::Ask(Question::chosen(&prompt, choices, move |dlq| {
            let dlq = (!dlq.is_empty()).then(|| dlq.clone());
            propose(&path, Change::Choose(queue.clone(), target, dlq))
        }))
    }
}

fn show_settings(page: &mut TextPage, key: &Name, policy: &Policy) {
    let none = Settings::default();
    page.blank();
    if let Some(queue) = policy.queue(key) {
        status::settings(page, 0, &queue.defaults.settings, &none);
        for (name, group) in &queue.groups {
            page.text(format!("group {name}"));
            status::settings(page, 2, &group.settings, &queue.defaults.settings);
        }
        for problem in &queue.broken {
            widgets::error(page, &problem.worded());
        }
    } else if let Some(dlq) = policy.dead_letters.get(key) {
        page.text("It is declared as a DLQ.");
        status::settings(page, 0, &dlq.settings, &none);
    } else {
        page.text(format!(
            "The policy says nothing of {key}, so `redlq enforce` leaves it alone."
        ));
    }
}

impl View for PolicyView {
    fn title(&self) -> String {
        format!("Policy of {}", self.queue)
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            writing("d", "dead_letter"),
            writing("e", "expiry"),
            writing("n", "new DLQ"),
            writing("x", "remove DLQ"),
            hint("Esc", "back"),
        ]
    }

    fn hear(&mut self, _: crate::console::view::News) {
        self.scroll = widgets::Scroll::default();
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        let policy = &*context.site.policy;
        if matches!(key, KeyCode::PageUp | KeyCode::PageDown) {
            self.scroll.press(key);
        } else {
            self.cursor.press(key, policy.dead_letters.len());
        }
        match (key, policy.dead_letters.keys().nth(self.cursor.at)) {
            (KeyCode::Esc, _) => Step::Back,
            (KeyCode::Char('n'), _) => context.if_writable(|| self.declare(policy)),
            (KeyCode::Char('d'), _) => {
                context.if_writable(|| self.choose(Target::DeadLetter, policy))
            }
            (KeyCode::Char('e'), _) => context.if_writable(|| self.choose(Target::Expiry, policy)),
            (KeyCode::Char('x'), Some(dlq)) => context.if_writable(|| {
                propose(&path(policy), Change::Remove(dlq.clone())).unwrap_or_else(Step::Say)
            }),
            _ => Step::Stay,
        }
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        let policy = &*context.site.policy;
        let file = match &policy.path {
            Some(path) => format!("In force from {}", path.display()),
            None => format!(
                "There is no policy file. A change creates {}.",
                policy::IMPLICIT_FILE
            ),
        };
        widgets::top(&mut area, buffer, |page| {
            page.marked("", theme::DIM, &file, 1)
        });
        let declared: Vec<_> = policy.dead_letters.keys().collect();
        if !declared.is_empty() {
            let room = widgets::foot(&mut area, buffer, declared.len().min(DLQS_SHOWN) + 1);
            let columns = [Column::name("DECLARED DLQ"), Column::prose("USED BY")];
            self.cursor.draw(room, buffer, &columns, &declared, |dlq| {
                let users: Vec<_> = policy.users_of(dlq).collect();
                let users = if users.is_empty() {
                    "-".into()
                } else {
                    listed(&users)
                };
                vec![
                    span(dlq.to_string(), theme::PLAIN),
                    span(users, theme::PLAIN),
                ]
                .into()
            });
        }
        self.scroll.draw(area, buffer, |page| {
            show_settings(page, &self.queue, policy)
        });
    }
}
