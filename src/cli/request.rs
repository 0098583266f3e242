//! What a command that writes asks for, before anything is read or written.

use anyhow::Result;

use super::places;
use super::selection::{Queues, Select};
use crate::model::Name;
use crate::ops::Operation;
use crate::ops::journal::Heading;
use crate::output::CommandLine;
use crate::output::text::transfer::RERUN_IS_SAFE;

/// How the flags bound the work. A bound counts as consent where nobody can be asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    None,
    Max,
    /// So many entries are named. That holds only if no more than those match.
    Ids(u64),
}

pub(super) struct Request {
    /// It is an error if the options were refused.
    pub operation: Result<Box<dyn Operation>>,
    pub heading: Heading,
    /// What is about to be done, for a run that nobody is asked about.
    pub intent: String,
    /// The key is a DLQ, whose depth belongs in that announcement.
    pub is_on_dlq: bool,
    pub bound: Bound,
    /// There may be work later even if there is none now.
    pub repeats: bool,
    /// What else the person who is asked should know.
    pub caveat: Option<String>,
    /// What running again would do.
    pub rerun: &'static str,
    /// The exit code of a run that selected nothing.
    pub if_empty: u8,
}

impl Request {
    pub(super) fn new(
        command: &str,
        key: Option<&Name>,
        intent: String,
        operation: Result<impl Operation + 'static>,
    ) -> Self {
        Self {
            operation: operation.map(|operation| Box::new(operation) as Box<dyn Operation>),
            heading: Heading {
                file: places::journal(),
                command: command.to_owned(),
                key: key.cloned(),
                ..Heading::default()
            },
            intent,
            is_on_dlq: false,
            bound: Bound::None,
            repeats: false,
            caveat: None,
            rerun: RERUN_IS_SAFE,
            if_empty: 0,
        }
    }

    /// For a command that works on some entries of a DLQ. `more` is any further flags that choose them.
    pub(super) fn selecting(
        mut self,
        queues: &Queues,
        select: &Select,
        more: &CommandLine,
    ) -> Self {
        let selection = CommandLine::selecting_with_causes(&select.selection().unwrap_or_default());
        let words = queues.flags().then(&selection).then(more).shell_words();
        self.heading.selection = words
            .filter(|words| !words.is_empty())
            .map(|words| words.join(" "));
        self.is_on_dlq = queues.are_dead();
        self
    }
}
