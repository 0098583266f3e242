//! Renderings of reports, one to a file. Text from Redis stays text in every one of them.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod prometheus;
pub(crate) mod text;
