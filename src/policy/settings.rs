//! The settings as they are written: their names and types, and how they resolve.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::delivery::DEFAULT_ACK_TIMEOUT;
use super::{Delivery, DlqPolicy, GroupPolicy, Overrides, QueuePolicy};
use crate::framework::Mapping;
use crate::model::{End, Error, Name, Reshape};
use crate::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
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
    KeepFinished,
    MaxLen,
    Archive,
    DropUnread,
    Fields,
    To,
    Unwrap,
    Wrap,
    Oldest,
    Push,
    StaleAfter,
    DeadConsumerAfter,
    PoisonThreshold,
    LagWarn,
    LagCritical,
    PelWarn,
    PelCritical,
    DlqWarn,
    DlqCritical,
    DelayWarn,
    DelayCritical,
}

#[derive(Clone, Copy)]
pub(super) enum Type {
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
    /// The name of a field, or several joined by dots.
    Path,
    End,
}

pub(super) const PLAN: u8 = 1;
pub(super) const QUEUE: u8 = 2;
pub(super) const GROUP: u8 = 4;
pub(super) const DLQ: u8 = 8;
const CONSUMED: u8 = PLAN | QUEUE | GROUP;

/// Each setting's spelling, type, and the tables that it may stand in.
pub(super) const SCHEMA: [(Key, &str, Type, u8); 34] = [
    (Key::Plan, "plan", Type::Name, QUEUE | DLQ),
    (
        Key::MaxDeliveryAttempts,
        "max_delivery_attempts",
        Type::Count(1),
        CONSUMED,
    ),
    (Key::AckTimeout, "ack_timeout", Type::Duration, CONSUMED),
    (Key::Redeliver, "redeliver", Type::Switch, CONSUMED),
    (
        Key::RedeliveryDelay,
        "redelivery_delay",
        Type::Duration,
        CONSUMED,
    ),
    (
        Key::RedeliveryDelayMultiplier,
        "redelivery_delay_multiplier",
        Type::Multiplier,
        CONSUMED,
    ),
    (
        Key::MaxRedeliveryDelay,
        "max_redelivery_delay",
        Type::Duration,
        CONSUMED,
    ),
    (Key::RetryTo, "retry_to", Type::Name, GROUP),
    (Key::DeadLetter, "dead_letter", Type::Name, CONSUMED),
    (Key::Ttl, "ttl", Type::Duration, PLAN | QUEUE | DLQ),
    (Key::Expiry, "expiry", Type::Name, PLAN | QUEUE),
    (
        Key::KeepFinished,
        "keep_finished",
        Type::Duration,
        PLAN | QUEUE,
    ),
    (Key::MaxLen, "max_len", Type::Count(0), PLAN | DLQ),
    (Key::Archive, "archive", Type::Folder, PLAN | DLQ),
    (Key::DropUnread, "drop_unread", Type::Switch, PLAN | DLQ),
    (Key::Fields, "fields", Type::Fields, PLAN | QUEUE | DLQ),
    (Key::To, "to", Type::Name, DLQ),
    (Key::Unwrap, "unwrap", Type::Path, DLQ),
    (Key::Wrap, "wrap", Type::Name, DLQ),
    (Key::Oldest, "oldest", Type::End, DLQ),
    (Key::Push, "push", Type::End, DLQ),
    (
        Key::StaleAfter,
        "stale_after",
        Type::Duration,
        CONSUMED | DLQ,
    ),
    (
        Key::StaleAfter,
        "stale_after_seconds",
        Type::Seconds,
        CONSUMED | DLQ,
    ),
    (
        Key::DeadConsumerAfter,
        "dead_consumer_after",
        Type::Duration,
        CONSUMED,
    ),
    (
        Key::DeadConsumerAfter,
        "dead_consumer_after_seconds",
        Type::Seconds,
        CONSUMED,
    ),
    (
        Key::PoisonThreshold,
        "poison_threshold",
        Type::Count(0),
        CONSUMED,
    ),
    (Key::LagWarn, "lag_warn", Type::Count(0), CONSUMED),
    (Key::LagCritical, "lag_critical", Type::Count(0), CONSUMED),
    (Key::PelWarn, "pel_warn", Type::Count(0), CONSUMED),
    (Key::PelCritical, "pel_critical", Type::Count(0), CONSUMED),
    (Key::DelayWarn, "delay_warn", Type::Duration, CONSUMED),
    (
        Key::DelayCritical,
        "delay_critical",
        Type::Duration,
        CONSUMED,
    ),
    (Key::DlqWarn, "dlq_warn", Type::Count(0), PLAN | QUEUE | DLQ),
    (
        Key::DlqCritical,
        "dlq_critical",
        Type::Count(0),
        PLAN | QUEUE | DLQ,
    ),
];

impl Key {
    pub(super) fn as_str(self) -> &'static str {
        SCHEMA
            .iter()
            .find(|(key, ..)| *key == self)
            .map_or("", |(_, name, ..)| name)
    }

    pub(super) fn applies_to(self, table: u8) -> bool {
        SCHEMA
            .iter()
            .any(|(key, _, _, tables)| *key == self && tables & table != 0)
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
    End(End),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Millis(ms) => f.write_str(&time::exact(*ms)),
            Self::Count(count) => count.fmt(f),
            Self::Factor(factor) => factor.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::End(end) => f.write_str(end.as_str()),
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
pub(crate) struct Settings(pub(super) BTreeMap<Key, Setting>);

impl Settings {
    /// Each setting with its name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, &Setting)> {
        self.0.iter().map(|(key, setting)| (key.as_str(), setting))
    }

    /// These settings, but for those that `other` has too.
    pub(crate) fn overlaid(mut self, other: &Self) -> Self {
        self.0.extend(other.0.clone());
        self
    }

    /// These settings with the defaults that a reader of `status` should see.
    fn with_defaults(mut self) -> Self {
        for (key, value) in [
            (Key::AckTimeout, Value::Millis(DEFAULT_ACK_TIMEOUT)),
            (Key::Redeliver, Value::Switch(false)),
        ] {
            self.0.entry(key).or_insert_with(|| Setting {
                value,
                from: "default".into(),
                line: 0,
            });
        }
        self
    }

    fn get(&self, key: Key) -> Option<&Value> {
        self.0.get(&key).map(|setting| &setting.value)
    }

    fn millis(&self, key: Key) -> Option<i64> {
        if let Value::Millis(ms) = self.get(key)? {
            Some(*ms)
        } else {
            None
        }
    }

    fn count(&self, key: Key) -> Option<u64> {
        if let Value::Count(count) = self.get(key)? {
            Some(*count)
        } else {
            None
        }
    }

    pub(super) fn name(&self, key: Key) -> Option<&Name> {
        if let Value::Name(name) = self.get(key)? {
            Some(name)
        } else {
            None
        }
    }

    fn text(&self, key: Key) -> Option<String> {
        Some(String::from_utf8_lossy(self.name(key)?.as_bytes()).into_owned())
    }

    fn end(&self, key: Key) -> Option<End> {
        if let Value::End(end) = self.get(key)? {
            Some(*end)
        } else {
            None
        }
    }

    fn is_on(&self, key: Key) -> bool {
        matches!(self.get(key), Some(Value::Switch(true)))
    }

    fn fields(&self) -> Mapping {
        if let Some(Value::Fields(mapping)) = self.get(Key::Fields) {
            mapping.clone()
        } else {
            Mapping::default()
        }
    }

    fn thresholds(&self) -> Overrides {
        Overrides {
            stale_after: self.millis(Key::StaleAfter),
            dead_after: self.millis(Key::DeadConsumerAfter),
            poison: self.count(Key::PoisonThreshold),
            lag: [self.count(Key::LagWarn), self.count(Key::LagCritical)],
            pel: [self.count(Key::PelWarn), self.count(Key::PelCritical)],
            dlq: [self.count(Key::DlqWarn), self.count(Key::DlqCritical)],
            delay: [Key::DelayWarn, Key::DelayCritical]
                .map(|key| self.millis(key).map(i64::unsigned_abs)),
        }
    }

    pub(super) fn into_group(self) -> GroupPolicy {
        let delivery = Delivery {
            max_attempts: self
                .count(Key::MaxDeliveryAttempts)
                .map(|count| count.try_into().unwrap_or(i64::MAX)),
            stated_timeout: self.millis(Key::AckTimeout),
            redeliver: self.is_on(Key::Redeliver),
            delay: self.millis(Key::RedeliveryDelay).unwrap_or(0),
            multiplier: match self.get(Key::RedeliveryDelayMultiplier) {
                Some(Value::Factor(factor)) => *factor,
                _ => 1.0,
            },
            max_delay: self.millis(Key::MaxRedeliveryDelay).unwrap_or(i64::MAX),
        };
        GroupPolicy {
            delivery,
            retry_to: self.name(Key::RetryTo).cloned(),
            dead_letter: self.name(Key::DeadLetter).cloned(),
            thresholds: self.thresholds(),
            settings: self.with_defaults(),
        }
    }

    pub(super) fn into_queue(
        self,
        groups: BTreeMap<Name, GroupPolicy>,
        broken: Vec<Error>,
    ) -> QueuePolicy {
        QueuePolicy {
            ttl: self.millis(Key::Ttl),
            expiry: self.name(Key::Expiry).cloned(),
            keep_finished: self.millis(Key::KeepFinished),
            fields: self.fields(),
            defaults: self.into_group(),
            groups,
            broken,
        }
    }

    pub(super) fn into_dlq(self, broken: Vec<Error>) -> DlqPolicy {
        DlqPolicy {
            ttl: self.millis(Key::Ttl),
            max_len: self.count(Key::MaxLen),
            archive: if let Some(Value::Folder(path)) = self.get(Key::Archive) {
                Some(path.clone())
            } else {
                None
            },
            drop_unread: self.is_on(Key::DropUnread),
            to: self.name(Key::To).cloned(),
            reshape: Reshape {
                unwrap: self.text(Key::Unwrap),
                wrap: self.text(Key::Wrap),
            },
            oldest: self.end(Key::Oldest),
            push: self.end(Key::Push),
            fields: self.fields(),
            thresholds: self.thresholds(),
            settings: self,
            broken,
        }
    }
}
