//! What the audit read about each subject that has more to it than a check's few arguments.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::AgeStats;

use crate::limits::LISTED_CONSUMERS;
use crate::model::{ContainerKind, Ids, Name, StoreError, StreamId};
use crate::policy::{Levels, Thresholds};
use crate::store::stream::{ConsumerInfo, GroupInfo, Pending};
use crate::store::{Lag, Stream};

pub(super) struct DlqSnapshot<'a> {
    pub key: &'a Name,
    pub kind: ContainerKind,
    /// The DLQ's own consumer groups, and how many of its entries they have all finished.
    pub groups: &'a [Name],
    pub finished: u64,
    pub depth: u64,
    /// Counting stopped before the end.
    pub capped: bool,
    pub since: Option<i64>,
    pub thresholds: Thresholds,
}

/// One primary. Sizes are in bytes.
pub(super) struct ServerSnapshot {
    pub used_memory: u64,
    /// It is 0 if there is no limit.
    pub maxmemory: u64,
    pub eviction_policy: String,
    /// Clients were refused for lack of memory, at some time and during the audit.
    pub has_refused: bool,
    pub is_refusing: bool,
    /// How many keys it has in the audited database.
    pub keys: u64,
    pub has_other_databases: bool,
    /// The families of keys that take up the most, which are read only under pressure.
    pub holders: Vec<Holder>,
    /// The audited keys that have a TTL, which are read only where that lets them be evicted.
    pub expiring: Vec<Name>,
}

/// A key or a family of keys. Its figures may be scaled from a sample.
#[derive(Clone, Debug)]
pub(super) struct Holder {
    pub pattern: Name,
    pub keys: f64,
    pub bytes: u64,
}

impl ServerSnapshot {
    pub(super) fn is_at(&self, percent: u64) -> bool {
        self.maxmemory > 0 && self.used_memory >= self.maxmemory / 100 * percent
    }
}

pub(super) struct StreamSnapshot<'a> {
    pub stream: &'a Stream,
    /// The groups that the policy declares, if it declares the stream.
    pub declared: Option<Vec<&'a Name>>,
    /// Some client of the server got `NOGROUP` during the audit.
    pub nogroup_now: bool,
    /// At least this many entries are finished by every group.
    pub finished: u64,
    /// The bytes that those take up, and the server's limit, where both are known.
    pub memory: Option<(u64, u64)>,
}

pub(super) struct RetrySnapshot<'a> {
    /// The key in which the jobs wait for their next try.
    pub key: &'a Name,
    pub count: u64,
    pub is_estimate: bool,
    pub is_of_one_queue: bool,
    pub levels: Levels,
}

/// What one consumer holds, leaving out healthy entries.
#[derive(Debug, Default)]
pub(super) struct Holding {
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
    /// Stale entries that a redrive made pending, and that nobody has reclaimed.
    pub unclaimed: Ids,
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
    pub lag: Result<Lag, StoreError>,
    pub oldest_unread: Option<StreamId>,
    /// Its pending entries, or the oldest unread one, could not be read.
    pub is_partial: bool,
    /// Another group of its stream has a consumer that was seen lately, and the policy does not declare this one.
    pub may_be_leaked: bool,
    pub pel: Pel,
}

impl GroupSnapshot {
    /// The thresholds for taking a dead consumer's entries, which may be dead before they are stale.
    pub(super) fn rescue_thresholds(&self) -> Thresholds {
        let mut thresholds = self.thresholds;
        thresholds.stale_after = thresholds.stale_after.min(thresholds.dead_after);
        thresholds
    }

    /// The consumers, where their idle times can be trusted.
    pub(super) fn judged_consumers(&self) -> Option<&[ConsumerInfo]> {
        if self.replica {
            None
        } else {
            self.consumers.as_deref()
        }
    }

    /// How long the oldest unread entry has waited, if its id is a time.
    pub(super) fn delay(&self) -> Option<i64> {
        Some((self.now - self.oldest_unread?.clock_time()?).max(0))
    }

    /// Whether it is known that no consumer was seen lately.
    pub(super) fn is_unattended(&self) -> bool {
        let consumers = self.judged_consumers();
        consumers.is_some_and(|all| all.iter().all(|consumer| self.is_silent(consumer)))
    }

    pub(super) fn is_silent(&self, consumer: &ConsumerInfo) -> bool {
        consumer.idle >= self.thresholds.dead_after
    }

    /// Counts a pending entry that no longer exists.
    pub(super) fn fold_orphan(&mut self, row: Pending) {
        self.pel.add_age(&row);
        self.pel.orphans.add(row.id);
        self.pel.holding(row.owner);
    }

    /// Counts an entry once: as poison, else as stale. `carried` is the attempts of its earlier redeliveries.
    pub(super) fn fold(&mut self, row: Pending, carried: i64) {
        self.pel.add_age(&row);
        if self.replica {
            return;
        }
        if row.awaits_reclaim() {
            if self.thresholds.is_stale(&row, carried) {
                self.pel.unclaimed.add(row.id);
            }
        } else if self.thresholds.is_poison(&row) {
            self.pel.poison.add(row.id);
            if let Some(holding) = self.pel.holding(row.owner) {
                holding.poison += 1;
            }
        } else if self.rescue_thresholds().is_stale(&row, carried) {
            let is_stale = self.thresholds.is_stale(&row, carried);
            if is_stale {
                self.pel.stale.add(row.id);
            }
            if let Some(holding) = self.pel.holding(row.owner) {
                holding.movable.add(row.id);
                holding.stale += u64::from(is_stale);
            }
        }
    }
}

impl Pel {
    fn add_age(&mut self, row: &Pending) {
        match row.idle {
            Some(idle) => self.ages.add(idle),
            None => self.released += 1,
        }
    }

    /// Starts to track the owner if need be. The result is `None` once too many are tracked.
    fn holding(&mut self, owner: Name) -> Option<&mut Holding> {
        if self.holdings.len() as u64 >= LISTED_CONSUMERS {
            return None;
        }
        Some(self.holdings.entry(owner).or_default())
    }
}
