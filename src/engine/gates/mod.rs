//! Gates stand between a decision and its write. Each enforces one rule, and knows no other gate.

mod backlog;
mod canary;
mod dedupe;
mod destinations;
mod ledger;
mod limit;
mod once;
mod originals;
mod rate;
mod shapes;
mod tries;

pub(crate) use backlog::{Backlog, MaxBacklog};
pub(crate) use canary::Canary;
pub(crate) use dedupe::Dedupe;
pub(crate) use destinations::{Destinations, Rules};
pub(crate) use ledger::Ledger;
pub(crate) use limit::Limit;
pub(crate) use once::Once;
pub(crate) use originals::Originals;
pub(crate) use rate::Rate;
pub(crate) use shapes::Shapes;
pub(crate) use tries::Tries;

use super::{Decision, Page, Run, Step};
use crate::model::{Entry, Result, Skip, StreamId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proceed {
    Yes,
    No,
}

/// The methods are listed in the order in which they are called.
pub(crate) trait Gate {
    /// Says whether the run goes on to another page. It may wait.
    fn before_page(&mut self, _run: &mut Run) -> Result<Proceed> {
        Ok(Proceed::Yes)
    }

    /// Changes the page's decisions, or cuts some off their end, which leaves those for the next page.
    fn screen(
        &mut self,
        _run: &mut Run,
        _page: &Page,
        _decisions: &mut Vec<Decision>,
    ) -> Result<()> {
        Ok(())
    }

    /// Takes a last look at a step, once the page's steps of other kinds are settled.
    fn veto(&self, _decision: &Decision) -> Option<Skip> {
        None
    }

    /// Says how many of the next `wanted` steps like `first` may go now. It may wait; 0 ends the run.
    fn admit(&mut self, _run: &mut Run, _first: &Step, wanted: usize) -> Result<usize> {
        Ok(wanted)
    }

    /// Whether what it admits for one destination depends on what has passed to the others.
    fn counts_all_destinations(&self) -> bool {
        false
    }

    /// Notes a step that was carried out, or in a dry run would have been.
    fn passed(&mut self, _entry: &Entry, _decision: &Decision, _new_id: Option<StreamId>) {}

    /// Is called once at the end, unless the run failed.
    fn finish(&mut self, _run: &mut Run) -> Result<()> {
        Ok(())
    }
}
