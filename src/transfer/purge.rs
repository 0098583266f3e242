//! `purge`: deletes dead letters, each only after the archive holds it.

use anyhow::Result;

use super::{Action, Decision, Decoded, Drain, Hooks, Move, Planner, Run, drain};
use crate::archive::Place;
use crate::format::Detail;
use crate::model::{Entry, Name};
use crate::policy::Policy;
use crate::queue::{Claims, Dlq, Reading};
use crate::select::{Selection, Selector};
use crate::store::{Extent, Take};

pub(crate) struct Options {
    pub dlq: Name,
    pub reading: Reading,
    pub selection: Selection,
    pub take_unread: bool,
    pub archive: Option<Place>,
}

struct Purge<'a> {
    dlq: &'a Dlq,
    selector: Selector<'a>,
    take_unread: bool,
}

pub(crate) fn purge(run: &mut Run, options: &Options, policy: &Policy, agreed: Option<Extent>) -> Result<()> {
    let dlq = run.open_dlq(&options.dlq, &options.reading, policy, agreed)?;
    run.archive_to(options.archive.clone());
    let mut job =
        Purge { dlq: &dlq, selector: Selector::new(&options.selection), take_unread: options.take_unread };
    let mut drain = Drain::new(&dlq, options.selection.scanner(&dlq));
    let outcome = drain.until(run, &mut job, None);
    job.selector.warnings().into_iter().for_each(|warning| run.warn(warning));
    run.count_remaining(&dlq, &drain);
    outcome.map(drop)
}

impl Hooks for Purge<'_> {}

impl Planner for Purge<'_> {
    fn decide(
        &mut self,
        _: &mut Run,
        entry: &Entry,
        _: Option<Decoded>,
        claims: &Claims,
    ) -> Result<Option<Decision>> {
        let Some(letter) = self.selector.select(self.dlq, entry, Detail::Summary) else {
            return Ok(Some(Decision::Pass));
        };
        Ok(Some(match drain::unread(entry, claims).filter(|_| !self.take_unread) {
            Some(skip) => Decision::Skip(skip, Some(letter.into())),
            None => {
                Move { letter: Some(letter), ..Move::away(Action::Purged, Take::Whole { floor: 0 }) }.into()
            }
        }))
    }
}
