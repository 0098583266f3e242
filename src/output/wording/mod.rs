//! Errors, warnings and skips as the command line words them: the cause, and then the next step,
//! which is often a flag.

mod errors;
mod runs;
mod store;

use std::fmt::Display;

pub(crate) trait Worded {
    fn worded(&self) -> String;
}

/// The text of `outer`, with the next step of the `cause` that it quotes.
fn with_cause(outer: &impl Display, cause: &(impl Worded + Display)) -> String {
    outer
        .to_string()
        .replacen(&cause.to_string(), &cause.worded(), 1)
}
