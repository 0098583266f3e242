//! What the audit read about one group, folded as it paged.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::AgeStats;
use super::finding::Ids;
use crate::limits::LISTED_CONSUMERS;
use crate::model::{Name, StreamId};
use crate::policy::Thresholds;
use crate::queue::{Lag, Stream};
use crate::store::streams::{ConsumerInfo, GroupInfo, Pending};

/// What one consumer holds, leaving out healthy entries.
#[derive(Debug, Default)]
pub(super) struct Holding {
    pub orphans: u64,
    pub poison: u64,
    pub stale: u64,
    /// Entries that `repair stale` could take from it, were it dead.
    pub movable: Ids,
}

#[derive(Debug, Default)]
pub(super) struct Pel {
    pub ages: AgeStats,
    pub orphans: Ids,
    pub poison: Ids,
    pub stale: Ids,
    /// Entries released by `XNACK`, whose idle time the server has forgotten.
    pub released: u64,
    pub holdings: BTreeMap<Name, Holding>,
}

pub(super) struct GroupSnapshot {
    pub stream: Rc<Stream>,
    pub group: GroupInfo,
    pub thresholds: Thresholds,
    pub now: i64,
    /// Idle times and delivery counts mean nothing on a replica.
    pub replica: bool,
    /// Whether an entry that is published again reaches this group alone.
    pub can_requeue: bool,
    /// `None` if they could not be listed.
    pub consumers: Option<Vec<ConsumerInfo>>,
    pub lag: Result<Lag, String>,
    /// Read only for a group with no consumer that was seen lately.
    pub oldest_unread: Option<StreamId>,
    pub pel: Pel,
}

impl GroupSnapshot {
    /// The thresholds for taking a dead consumer's entries, which may be dead before they are stale.
    pub(super) fn for_the_dead(&self) -> Thresholds {
        let mut thresholds = self.thresholds;
        thresholds.stale_after = thresholds.stale_after.min(thresholds.dead_after);
        thresholds
    }

    /// The consumers, where their idle times can be trusted.
    pub(super) fn judged_consumers(&self) -> Option<&[ConsumerInfo]> {
        self.consumers.as_deref().filter(|_| !self.replica)
    }

    pub(super) fn is_silent(&self, consumer: &ConsumerInfo) -> bool {
        consumer.idle >= self.thresholds.dead_after
    }

    /// Counts an entry once: as an orphan, else as poison, else as stale.
    pub(super) fn fold(&mut self, row: Pending, is_orphan: bool, carried: i64) {
        match row.idle {
            Some(idle) => self.pel.ages.add(idle),
            None => self.pel.released += 1,
        }
        let is_poison = !self.replica && self.thresholds.is_poison(&row);
        let is_stale = self.thresholds.is_stale(&row, carried);
        if !(is_orphan || is_poison || (!self.replica && self.for_the_dead().is_stale(&row, carried))) {
            return;
        }
        let Pel { orphans, poison, stale, holdings, .. } = &mut self.pel;
        let mut untracked = Holding::default();
        let tracked = (holdings.len() as u64) < LISTED_CONSUMERS;
        let holding = if tracked { holdings.entry(row.owner).or_default() } else { &mut untracked };
        if is_orphan {
            orphans.add(row.id);
            holding.orphans += 1;
        } else if is_poison {
            poison.add(row.id);
            holding.poison += 1;
        } else {
            holding.movable.add(row.id);
            if is_stale {
                stale.add(row.id);
                holding.stale += 1;
            }
        }
    }
}
