//! The screens, one to a file or a folder.

mod change;
mod finding;
mod findings;
mod groups;
pub(super) mod help;
mod history;
mod job;
mod jobs;
mod plan;
mod policy;
mod queue;
mod queues;
mod run;
mod text;

pub(super) use findings::Findings;
pub(super) use groups::Groups;
pub(super) use history::History;
pub(super) use jobs::Jobs;
pub(super) use plan::Plan;
pub(super) use queue::QueueView;
pub(super) use queues::Queues;
