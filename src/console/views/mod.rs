//! The screens, one to a file or a folder.

mod change;
mod failures;
mod finding;
mod findings;
mod groups;
mod help;
mod history;
mod job;
mod jobs;
mod plan;
mod policy;
mod queue;
mod queues;
mod run;

pub(super) use failures::Failures;
pub(super) use findings::Findings;
pub(super) use help::Help;
pub(super) use history::History;
pub(super) use jobs::Jobs;
pub(super) use plan::Plan;
pub(super) use queue::QueueView;
pub(super) use queues::Queues;
