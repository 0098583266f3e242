//! JSON as byte spans.
//!
//! Messages must arrive exactly as they left, and `serde_json` can't promise that: it rejects the
//! `NaN`, `Infinity` and lone surrogates that Python writes, and it rounds, reorders and merges.
//! So members are found by their position and edited by splicing. Nothing here recurses.

mod edit;
mod object;
mod scan;
mod strict;
mod string;
#[cfg(test)]
mod tests;

pub(crate) use edit::Edit;
pub(crate) use object::{Member, Object, Value, array_of, object_of};
pub(crate) use scan::shape;
pub(crate) use strict::{compact, indented, strict};
pub(crate) use string::quote;
