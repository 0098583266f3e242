//! What people and scripts read: renderings of reports, one to a file, and the words for errors.
//! Text from Redis stays text in every one of them.

pub(crate) mod audit;
mod command_line;
pub(crate) mod csv;
mod ending;
pub(crate) mod group_line;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod markdown;
pub(crate) mod nagios;
pub(crate) mod prometheus;
pub(crate) mod text;
pub(crate) mod toml;
pub(crate) mod wording;

pub use audit::AuditReport;
pub(crate) use command_line::CommandLine;
pub(crate) use ending::{Ending, FAILED};
