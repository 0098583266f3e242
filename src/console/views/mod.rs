//! The screens, one to a file.

mod causes;
mod change;
mod entries;
mod entry;
mod finding;
mod findings;
mod help;
mod plan;
mod policy;
mod queues;
mod run;

pub(super) use causes::Causes;
pub(super) use help::Help;
pub(super) use plan::Plan;
pub(super) use queues::Queues;
