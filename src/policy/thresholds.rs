//! Where the audit's checks draw their lines. Flags win over the policy, and that over the defaults.

use super::{Delivery, Key, Settings};
use crate::store::streams::Pending;

/// The thresholds that were given explicitly. Times are milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub stale_after: Option<i64>,
    pub dead_after: Option<i64>,
    pub poison: Option<u64>,
    pub lag: [Option<u64>; 2],
    pub pel: [Option<u64>; 2],
    pub dlq: [Option<u64>; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    pub warn: u64,
    pub critical: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    pub stale_after: i64,
    pub dead_after: i64,
    pub poison: i64,
    pub lag: Levels,
    pub pel: Levels,
    pub dlq: Levels,
    /// Set where `enforce` redelivers.
    pub backoff: Option<Delivery>,
    /// How long the policy says that a handler may take.
    ack_timeout: i64,
}

impl Thresholds {
    pub(crate) fn new(flags: &Overrides, settings: Option<&Settings>) -> Self {
        let count = |flag: Option<u64>, key| flag.or_else(|| settings?.count(key));
        let millis = |flag: Option<i64>, key| flag.or_else(|| settings?.millis(key));
        let levels = |flags: [Option<u64>; 2], keys: [Key; 2], defaults: [u64; 2]| {
            let [warn, critical] = [0, 1].map(|at| count(flags[at], keys[at]).unwrap_or(defaults[at]));
            Levels { warn, critical }
        };
        // An entry that still has attempts left by the policy is not poison.
        let attempts = count(None, Key::MaxDeliveryAttempts).unwrap_or(0);
        Self {
            stale_after: millis(flags.stale_after, Key::StaleAfter).unwrap_or(60_000),
            dead_after: millis(flags.dead_after, Key::DeadConsumerAfter).unwrap_or(300_000),
            poison: count(flags.poison, Key::PoisonThreshold)
                .unwrap_or(attempts.max(5))
                .try_into()
                .unwrap_or(i64::MAX),
            lag: levels(flags.lag, [Key::LagWarn, Key::LagCritical], [1_000, 10_000]),
            pel: levels(flags.pel, [Key::PelWarn, Key::PelCritical], [1_000, 10_000]),
            dlq: levels(flags.dlq, [Key::DlqWarn, Key::DlqCritical], [1, 1_000]),
            backoff: settings.map(Settings::delivery).filter(|delivery| delivery.redeliver),
            ack_timeout: millis(None, Key::AckTimeout).unwrap_or(0),
        }
    }

    pub(crate) fn is_poison(&self, row: &Pending) -> bool {
        row.deliveries > self.poison
    }

    /// The idle time from which the entry is stale. `carried` counts the attempts of earlier
    /// redeliveries. `enforce` is given the stale threshold to act once a back-off has ended.
    pub(crate) fn stale_from(&self, row: &Pending, carried: i64) -> i64 {
        let due = self.backoff.and_then(|backoff| backoff.due_after(carried.saturating_add(row.deliveries)));
        due.map_or(self.stale_after.max(self.ack_timeout), |due| due.saturating_add(self.stale_after))
    }

    pub(crate) fn is_stale(&self, row: &Pending, carried: i64) -> bool {
        row.idle.is_some_and(|idle| idle >= self.stale_from(row, carried))
    }
}
