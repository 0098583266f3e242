//! Each setting, where it may stand, and what the delivery settings mean together.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::format::Mapping;
use crate::model::Name;
use crate::time;

const DEFAULT_ACK_TIMEOUT: i64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Plan,
    MaxDeliveryAttempts,
    AckTimeout,
    Redeliver,
    RedeliveryDelay,
    RedeliveryDelayMultiplier,
    MaxRedeliveryDelay,
    RetryTo,
    DeadLetter,
    Ttl,
    Expiry,
    MaxLen,
    Archive,
    DropUnread,
    Fields,
    StaleAfter,
    DeadConsumerAfter,
    PoisonThreshold,
    LagWarn,
    LagCritical,
    PelWarn,
    PelCritical,
    DlqWarn,
    DlqCritical,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Duration,
    /// A duration as a number of seconds.
    Seconds,
    /// A whole number, of at least this much.
    Count(u64),
    Multiplier,
    Switch,
    Name,
    Folder,
    Fields,
}

pub(super) const PLAN: u8 = 1;
pub(super) const QUEUE: u8 = 2;
pub(super) const GROUP: u8 = 4;
pub(super) const DLQ: u8 = 8;
const CONSUMED: u8 = PLAN | QUEUE | GROUP;

/// Each setting's spelling, type, and the tables that it may stand in.
pub(super) const SCHEMA: [(Key, &str, Kind, u8); 26] = [
    (Key::Plan, "plan", Kind::Name, QUEUE | DLQ),
    (Key::MaxDeliveryAttempts, "max_delivery_attempts", Kind::Count(1), CONSUMED),
    (Key::AckTimeout, "ack_timeout", Kind::Duration, CONSUMED),
    (Key::Redeliver, "redeliver", Kind::Switch, CONSUMED),
    (Key::RedeliveryDelay, "redelivery_delay", Kind::Duration, CONSUMED),
    (Key::RedeliveryDelayMultiplier, "redelivery_delay_multiplier", Kind::Multiplier, CONSUMED),
    (Key::MaxRedeliveryDelay, "max_redelivery_delay", Kind::Duration, CONSUMED),
    (Key::RetryTo, "retry_to", Kind::Name, GROUP),
    (Key::DeadLetter, "dead_letter", Kind::Name, CONSUMED),
    (Key::Ttl, "ttl", Kind::Duration, PLAN | QUEUE | DLQ),
    (Key::Expiry, "expiry", Kind::Name, PLAN | QUEUE),
    (Key::MaxLen, "max_len", Kind::Count(0), PLAN | DLQ),
    (Key::Archive, "archive", Kind::Folder, PLAN | DLQ),
    (Key::DropUnread, "drop_unread", Kind::Switch, PLAN | DLQ),
    (Key::Fields, "fields", Kind::Fields, PLAN | QUEUE | DLQ),
    (Key::StaleAfter, "stale_after", Kind::Duration, CONSUMED | DLQ),
    (Key::StaleAfter, "stale_after_seconds", Kind::Seconds, CONSUMED | DLQ),
    (Key::DeadConsumerAfter, "dead_consumer_after", Kind::Duration, CONSUMED),
    (Key::DeadConsumerAfter, "dead_consumer_after_seconds", Kind::Seconds, CONSUMED),
    (Key::PoisonThreshold, "poison_threshold", Kind::Count(0), CONSUMED),
    (Key::LagWarn, "lag_warn", Kind::Count(0), CONSUMED),
    (Key::LagCritical, "lag_critical", Kind::Count(0), CONSUMED),
    (Key::PelWarn, "pel_warn", Kind::Count(0), CONSUMED),
    (Key::PelCritical, "pel_critical", Kind::Count(0), CONSUMED),
    (Key::DlqWarn, "dlq_warn", Kind::Count(0), PLAN | QUEUE | DLQ),
    (Key::DlqCritical, "dlq_critical", Kind::Count(0), PLAN | QUEUE | DLQ),
];

impl Key {
    pub(crate) fn as_str(self) -> &'static str {
        SCHEMA.iter().find(|(key, ..)| *key == self).map_or("", |(_, name, ..)| name)
    }

    pub(super) fn applies_to(self, table: u8) -> bool {
        SCHEMA.iter().any(|(key, _, _, tables)| *key == self && tables & table != 0)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Millis(i64),
    Count(u64),
    Factor(f64),
    Switch(bool),
    Name(Name),
    Folder(PathBuf),
    Fields(Mapping),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Millis(ms) => f.write_str(&time::exact(*ms)),
            Self::Count(count) => count.fmt(f),
            Self::Factor(factor) => factor.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Folder(path) => path.display().fmt(f),
            Self::Fields(mapping) => f.write_str(&mapping.words().collect::<Vec<_>>().join(" ")),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub value: Value,
    /// `plan standard`, `queue orders`, `group billing` and so on.
    pub from: String,
    pub(super) line: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(pub BTreeMap<Key, Setting>);

impl Settings {
    fn get(&self, key: Key) -> Option<&Value> {
        self.0.get(&key).map(|setting| &setting.value)
    }

    pub(crate) fn millis(&self, key: Key) -> Option<i64> {
        if let Value::Millis(ms) = self.get(key)? { Some(*ms) } else { None }
    }

    pub(crate) fn count(&self, key: Key) -> Option<u64> {
        if let Value::Count(count) = self.get(key)? { Some(*count) } else { None }
    }

    pub(crate) fn name(&self, key: Key) -> Option<&Name> {
        if let Value::Name(name) = self.get(key)? { Some(name) } else { None }
    }

    pub(crate) fn is_on(&self, key: Key) -> bool {
        matches!(self.get(key), Some(Value::Switch(true)))
    }

    pub(crate) fn archive(&self) -> Option<&Path> {
        if let Value::Folder(path) = self.get(Key::Archive)? { Some(path) } else { None }
    }

    pub(super) fn mapping(&self) -> Option<&Mapping> {
        if let Value::Fields(mapping) = self.get(Key::Fields)? { Some(mapping) } else { None }
    }

    /// These settings with the defaults that a reader of `status` should see.
    pub(crate) fn with_defaults(&self) -> Self {
        let mut all = self.clone();
        for (key, value) in
            [(Key::AckTimeout, Value::Millis(DEFAULT_ACK_TIMEOUT)), (Key::Redeliver, Value::Switch(false))]
        {
            all.0.entry(key).or_insert_with(|| Setting { value, from: "default".into(), line: 0 });
        }
        all
    }

    pub(crate) fn delivery(&self) -> Delivery {
        Delivery {
            max_attempts: self
                .count(Key::MaxDeliveryAttempts)
                .map(|count| count.try_into().unwrap_or(i64::MAX)),
            ack_timeout: self.millis(Key::AckTimeout).unwrap_or(DEFAULT_ACK_TIMEOUT),
            redeliver: self.is_on(Key::Redeliver),
            delay: self.millis(Key::RedeliveryDelay).unwrap_or(0),
            multiplier: if let Some(Value::Factor(factor)) = self.get(Key::RedeliveryDelayMultiplier) {
                *factor
            } else {
                1.0
            },
            max_delay: self.millis(Key::MaxRedeliveryDelay).unwrap_or(i64::MAX),
        }
    }
}

/// When a pending entry is due for what. Times are milliseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Delivery {
    pub max_attempts: Option<i64>,
    pub ack_timeout: i64,
    pub redeliver: bool,
    delay: i64,
    multiplier: f64,
    max_delay: i64,
}

impl Delivery {
    pub(crate) fn is_exhausted(&self, attempts: i64) -> bool {
        self.max_attempts.is_some_and(|max| attempts >= max)
    }

    /// How long an entry must be idle, after this many attempts, before `enforce` acts on it.
    /// `None` if it never will.
    pub(crate) fn due_after(&self, attempts: i64) -> Option<i64> {
        if self.is_exhausted(attempts) {
            return Some(self.ack_timeout);
        }
        // The cast saturates, and turns the NaN of 0 × ∞ into 0.
        let delay = (self.delay as f64 * self.multiplier.powf((attempts.max(1) - 1) as f64)) as i64;
        self.redeliver.then(|| self.ack_timeout.saturating_add(delay.min(self.max_delay)))
    }
}
