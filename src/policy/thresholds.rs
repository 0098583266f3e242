//! Where the audit's checks draw their lines. What was asked for wins over the policy, and
//! that wins over the defaults.

use super::{Delivery, GroupPolicy};
use crate::model::Severity;
use crate::store::stream::Pending;

/// The thresholds that were given explicitly. Times are milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub stale_after: Option<i64>,
    pub dead_after: Option<i64>,
    pub poison: Option<u64>,
    pub lag: [Option<u64>; 2],
    pub pel: [Option<u64>; 2],
    pub dlq: [Option<u64>; 2],
    pub delay: [Option<u64>; 2],
    pub retry: [Option<u64>; 2],
}

impl Overrides {
    /// These thresholds, with their gaps filled from `other`.
    pub(super) fn or(&self, other: &Self) -> Self {
        let levels = |own: [Option<u64>; 2], other: [Option<u64>; 2]| {
            [own[0].or(other[0]), own[1].or(other[1])]
        };
        Self {
            stale_after: self.stale_after.or(other.stale_after),
            dead_after: self.dead_after.or(other.dead_after),
            poison: self.poison.or(other.poison),
            lag: levels(self.lag, other.lag),
            pel: levels(self.pel, other.pel),
            dlq: levels(self.dlq, other.dlq),
            delay: levels(self.delay, other.delay),
            retry: levels(self.retry, other.retry),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    pub warn: u64,
    pub critical: u64,
}

impl Levels {
    fn new([warn, critical]: [Option<u64>; 2], default_warn: u64, default_critical: u64) -> Self {
        Self {
            warn: warn.unwrap_or(default_warn),
            critical: critical.unwrap_or(default_critical),
        }
    }

    pub(crate) fn severity(self, value: u64) -> Option<Severity> {
        match value {
            0 => None,
            _ if value >= self.critical => Some(Severity::Critical),
            _ => (value >= self.warn).then_some(Severity::Warning),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    pub stale_after: i64,
    pub dead_after: i64,
    /// A group may be destroyed once it has been abandoned for this long.
    pub destroy_after: i64,
    pub poison: i64,
    pub lag: Levels,
    pub pel: Levels,
    pub dlq: Levels,
    pub delay: Levels,
    pub retry: Levels,
    /// Set where `enforce` redelivers.
    pub backoff: Option<Delivery>,
    /// How long the policy says that a handler may take.
    ack_timeout: i64,
}

impl Thresholds {
    pub(crate) fn new(asked: &Overrides, group: Option<&GroupPolicy>) -> Self {
        let given = group.map_or(*asked, |group| asked.or(&group.thresholds));
        let delivery = group.map(|group| group.delivery);
        // An entry that still has attempts left by the policy is not poison.
        let attempts = delivery
            .and_then(|delivery| delivery.max_attempts)
            .unwrap_or(0);
        Self {
            stale_after: given.stale_after.unwrap_or(60_000),
            dead_after: given.dead_after.unwrap_or(300_000),
            destroy_after: asked
                .dead_after
                .unwrap_or(given.dead_after.unwrap_or(0).max(86_400_000)),
            poison: given.poison.map_or(attempts.max(5), |count| {
                count.try_into().unwrap_or(i64::MAX)
            }),
            lag: Levels::new(given.lag, 1_000, 10_000),
            pel: Levels::new(given.pel, 1_000, 10_000),
            dlq: Levels::new(given.dlq, 1, 1_000),
            delay: Levels::new(given.delay, 15 * 60_000, 2 * 3_600_000),
            retry: Levels::new(given.retry, 100, 1_000),
            backoff: delivery.filter(|delivery| delivery.redeliver),
            ack_timeout: delivery
                .and_then(|delivery| delivery.stated_timeout)
                .unwrap_or(0),
        }
    }

    pub(crate) fn is_poison(&self, row: &Pending) -> bool {
        row.deliveries > self.poison
    }

    /// The idle time from which the entry is stale. `carried` counts the attempts of earlier
    /// redeliveries. `enforce` is given the stale threshold to act once a back-off has ended.
    pub(crate) fn stale_from(&self, row: &Pending, carried: i64) -> i64 {
        let due = self
            .backoff
            .and_then(|backoff| backoff.due_after(carried.saturating_add(row.deliveries)));
        due.map_or(self.stale_after.max(self.ack_timeout), |due| {
            due.saturating_add(self.stale_after)
        })
    }

    pub(crate) fn is_stale(&self, row: &Pending, carried: i64) -> bool {
        row.idle
            .is_some_and(|idle| idle >= self.stale_from(row, carried))
    }
}
