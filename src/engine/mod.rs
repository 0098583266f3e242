//! The one engine under every operation that writes.
//!
//! A [`Walk`] reads pages of entries. A pure function gives a [`Decision`] for each entry. Gates may
//! hold a decision back or change it. [`drain`] carries the rest out in bounded atomic batches, and
//! tells of all that happens in [`Event`]s. A dry run is the same run without a writer.

mod agreement;
mod decision;
mod drain;
mod event;
pub(crate) mod gates;
mod page;
mod report;
mod run;
mod walk;

pub(crate) use agreement::Agreement;
pub(crate) use decision::{Candidate, Decision, Step, Target, Verdict};
pub(crate) use drain::{Counting, Drain, drain};
pub(crate) use event::{
    Action, CanaryFailure, CanaryProof, CauseTally, Event, Flow, Halt, Record, Sink, Wait,
};
pub(crate) use report::{Preview, Report, SkipTally};
pub(crate) use run::Run;
pub(crate) use walk::{Page, Scan, Walk, drain_pending, drain_stream};
