//! What the user has asked to be done, and the command line that does it.

use std::path::PathBuf;

use anyhow::Result;

use super::scope::Scope;
use super::view::Context;
use crate::framework::Transform;
use crate::model::{Finding, Name, State};
use crate::ops::Operation;
use crate::ops::journal::Heading;
use crate::output::{CommandLine, audit};
use crate::policy::Overrides;

/// What a command line asks for.
pub(crate) struct Prepared {
    pub operation: Box<dyn Operation>,
    /// It is `None` for a run that the journal does not record.
    pub heading: Option<Heading>,
    /// What else the person who is asked should know.
    pub caveat: Option<String>,
}

/// Reads a command line. The second argument is what becomes of the payload under `--edit`.
pub(crate) type Prepare = fn(&CommandLine, Option<Transform>) -> Result<Prepared>;

#[derive(Clone, Default)]
pub(super) struct Redriving {
    pub scope: Scope,
    pub canary: Option<String>,
    pub watch: Option<String>,
    pub rate: Option<String>,

    /// It is `Keep` until the payload has been through the editor.
    pub by_hand: Option<Transform>,
}

#[derive(Clone)]
pub(super) enum Action {
    Redrive(Redriving),
    Purge(Scope),
    /// With the name of the file.
    Export(Scope, String),
    Repair(Finding),
    /// With the name of the queue.
    Pause(Name),
    Resume(Name),
    /// With the archive of the purge that it undoes.
    Restore(PathBuf),
}

impl Action {
    pub(super) fn redrive(scope: Scope) -> Self {
        Self::Redrive(Redriving {
            scope,
            ..Redriving::default()
        })
    }

    pub(super) fn edit(scope: Scope) -> Self {
        Self::Redrive(Redriving {
            scope,
            by_hand: Some(Transform::Keep),
            ..Redriving::default()
        })
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Redrive(Redriving { scope, .. }) => match scope.states[..] {
                [State::Waiting] => "Move",
                [] | [.., State::Dead] => "Redrive",
                _ => "Run now",
            },
            Self::Purge(_) => "Purge",
            Self::Export(..) => "Export",
            Self::Repair(_) => "Repair",
            Self::Pause(_) => "Pause",
            Self::Resume(_) => "Resume",
            Self::Restore(_) => "Undo",
        }
    }

    pub(super) fn scope(&self) -> Option<&Scope> {
        match self {
            Self::Redrive(Redriving { scope, .. })
            | Self::Purge(scope)
            | Self::Export(scope, _) => Some(scope),
            Self::Repair(_) | Self::Pause(_) | Self::Resume(_) | Self::Restore(_) => None,
        }
    }

    /// The same action, with a flag that allows what its plan left out.
    pub(super) fn allowing(&self, flag: &Name) -> Self {
        let mut action = self.clone();
        if let Self::Redrive(Redriving { scope, .. }) | Self::Purge(scope) = &mut action {
            scope.waivers.push(flag.clone());
        }
        action
    }

    pub(super) fn writes(&self) -> bool {
        !matches!(self, Self::Export(..))
    }

    pub(super) fn by_hand(&self) -> Option<Transform> {
        match self {
            Self::Redrive(redriving) => redriving.by_hand.clone(),
            _ => None,
        }
    }

    /// The command as it would be typed in a shell.
    pub(super) fn typed(&self, context: &Context) -> Vec<String> {
        let words = self.line(&context.flags()).shell_words();
        words.unwrap_or_default()
    }

    /// `context` is the flags that reach the same server.
    pub(super) fn line(&self, context: &CommandLine) -> CommandLine {
        let (command, scope, flags) = match self {
            Self::Redrive(redriving) => {
                let flags = CommandLine::default()
                    .args(redriving.by_hand.is_some().then_some("--edit"))
                    .then(&CommandLine::meeting(&redriving.scope.needs))
                    .flags("--canary", &redriving.canary)
                    .flags("--watch", &redriving.watch)
                    .flags("--rate", &redriving.rate);
                ("redlq redrive", &redriving.scope, flags)
            }
            Self::Purge(scope) => ("redlq purge", scope, CommandLine::default()),
            Self::Export(scope, file) => (
                "redlq export",
                scope,
                CommandLine::default().flag("--archive", file),
            ),
            Self::Pause(queue) => return CommandLine::new("redlq pause").with(&[queue], context),
            Self::Resume(queue) => return CommandLine::new("redlq resume").with(&[queue], context),
            Self::Restore(archive) => {
                return CommandLine::new("redlq restore")
                    .with(&[archive.as_os_str().as_encoded_bytes()], context);
            }
            Self::Repair(finding) => {
                return audit::fix_line(finding, context, &Overrides::default())
                    .unwrap_or_default();
            }
        };
        scope.line(command, &flags.then(context))
    }
}
