//! What every screen of the console has, and what it may ask of the rest.

use std::path::PathBuf;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::action::{Action, Prepare};
use super::question::Question;
use super::task::Site;
use super::views::Plan;
use super::widgets::Lines;
use crate::model::Name;
use crate::output::CommandLine;

/// What all views share.
pub(super) struct Context {
    pub site: Site,
    pub prepare: Prepare,
    /// The globs that the console was started with, if any.
    pub wanted: Vec<Name>,
    /// The journal's file, unless that is switched off.
    pub journal: Option<PathBuf>,
    /// The titles of the open views, which head the pane of the one that is being drawn.
    pub path: String,
    /// Why nothing may be written, if that is so.
    pub read_only: Option<String>,
    /// What has just happened, for every open view to be told.
    pub news: Vec<News>,
    /// What was done, to be printed on leaving.
    pub log: Vec<LogEntry>,
}

impl Context {
    /// The flags that reach the same server under the same policy.
    pub(super) fn flags(&self) -> CommandLine {
        CommandLine::reaching(&self.site.policy, &self.site.endpoint)
    }

    /// The globs that match every queue which the console shows.
    pub(super) fn patterns(&self) -> Vec<Name> {
        if self.wanted.is_empty() {
            vec!["*".into()]
        } else {
            self.wanted.clone()
        }
    }

    /// Takes a step towards a write, unless the console is read-only.
    pub(super) fn if_writable(&self, step: impl FnOnce() -> Step) -> Step {
        match &self.read_only {
            Some(why) => Step::Say(format!("That is disabled, because {why}.")),
            None => step(),
        }
    }

    /// Opens the plan of an action that writes, unless the console is read-only.
    pub(super) fn plan(&self, action: Action) -> Step {
        self.if_writable(|| Step::open(Plan::new(action)))
    }
}

pub(super) struct LogEntry {
    /// It is empty where no command does the same.
    pub command: Vec<String>,
    pub outcome: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum News {
    /// A run has written to the server, or the policy has changed.
    Written,
    Reconnected,
}

/// What happens after a key or a tick.
pub(super) enum Step {
    Stay,
    Open(Box<dyn View>),
    Replace(Box<dyn View>),
    Back,
    /// Opens a search for this text, in place of any earlier one.
    Find(String),
    Ask(Question),
    /// Hands the answer to a question to the view that asked it.
    Tell(String),
    /// Shows a message until the next key.
    Say(String),
    /// Goes back, and shows a message there.
    BackWith(String),
    /// Gives the terminal to something else, such as an editor, and then takes the step that follows.
    Outside(Box<dyn FnOnce() -> Step>),
}

impl Step {
    pub(super) fn say(message: &str) -> Self {
        Self::Say(message.to_owned())
    }
    pub(super) fn open(view: impl View + 'static) -> Self {
        Self::Open(Box::new(view))
    }

    pub(super) fn replace(view: impl View + 'static) -> Self {
        Self::Replace(Box::new(view))
    }
}

/// A key that the bottom line offers.
pub(super) struct Hint {
    pub key: &'static str,
    pub does: &'static str,
    pub writes: bool,
}

pub(super) fn hint(key: &'static str, does: &'static str) -> Hint {
    Hint {
        key,
        does,
        writes: false,
    }
}

pub(super) fn writing(key: &'static str, does: &'static str) -> Hint {
    Hint {
        key,
        does,
        writes: true,
    }
}

pub(super) trait View {
    /// Its place in the path at the top of the screen.
    fn title(&self) -> String;

    /// The most useful come first, since a narrow screen has no room for all.
    fn hints(&self) -> Vec<Hint>;

    /// A dialog is given a frame, in front of the view that opened it. Others draw their own panes.
    fn is_dialog(&self) -> bool {
        false
    }

    /// What is shown across the foot of the screen, where no border gets in the way of copying it.
    fn footer(&mut self, _screen: Rect, _context: &Context) -> Lines {
        Lines::new()
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context);

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step;

    /// Starts tasks and takes their results. Only the view in front is given ticks.
    fn tick(&mut self, _context: &mut Context) -> Step {
        Step::Stay
    }

    fn is_busy(&self) -> bool {
        false
    }

    /// Whether a run that it started is under way.
    fn is_writing(&self) -> bool {
        false
    }

    /// The key whose findings the user would look for first.
    fn subject(&self) -> Option<Name> {
        None
    }

    fn answered(&mut self, _text: String) {}

    /// A view hears of what has happened once it is in front again.
    fn hear(&mut self, _news: News) {}

    /// The console is being left.
    fn close(&mut self, _context: &mut Context) {}
}
