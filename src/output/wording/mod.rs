//! Errors, warnings and skips as the command line words them: the cause, and then the next step,
//! which is often a flag. No match here has a wildcard, so a new error does not compile until it has its
//! next step.

#![warn(clippy::wildcard_enum_match_arm)]

mod errors;
mod runs;
mod store;

use std::fmt::Display;

use super::CommandLine;
use crate::model::Error;
use crate::store::redact;

pub(crate) trait Worded {
    fn worded(&self) -> String;
}

/// Any error of a front end, with its next step and without a password.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    let typed = error.downcast_ref::<Error>();
    redact(&typed.map_or_else(|| format!("{error:#}"), Worded::worded))
}

/// The text of `outer`, with the next step of the `cause` that it quotes.
fn with_cause(outer: &impl Display, cause: &(impl Worded + Display)) -> String {
    outer
        .to_string()
        .replacen(&cause.to_string(), &cause.worded(), 1)
}

/// Flags as they would be typed.
fn typed(flags: &CommandLine) -> String {
    flags.shell_words().unwrap_or_default().join(" ")
}
