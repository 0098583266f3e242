//! The settings as they are written: their names and types, and how they resolve.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::delivery::DEFAULT_ACK_TIMEOUT;
use super::values::{self, Read, Value, count, duration, name};
use super::{Delivery, DlqPolicy, GroupPolicy, Overrides, QueuePolicy};
use crate::framework::Mapping;
use crate::model::{End, Error, Name, Reshape};
use crate::toml_file::Item;

pub(super) const PLAN: u8 = 1;
pub(super) const QUEUE: u8 = 2;
pub(super) const GROUP: u8 = 4;
pub(super) const DLQ: u8 = 8;
const CONSUMED: u8 = PLAN | QUEUE | GROUP;

/// Declares each setting once, in the order in which they are shown. A row reads:
/// `name or other_spelling: Type = how it is read => its kind of Value, in the tables that take it;`
macro_rules! settings {
    ($($name:ident $(or $alias:ident)?: $type:ty = $read:path => $shown:ident, in $tables:expr;)*) => {
        /// The settings of one table, or of several that were laid over one another.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Settings {
            $(pub(super) $name: Option<$type>,)*
            /// For each setting that is given, its table and its line.
            origins: BTreeMap<&'static str, (String, usize)>,
        }

        /// Each spelling of a setting, and the tables that it may stand in.
        pub(super) const SPELLINGS: &[(&str, u8)] = &[
            $((stringify!($name), $tables), $((stringify!($alias), $tables),)?)*
        ];

        impl Settings {
            /// Reads an item of the table `from`. Its name must be one of the `SPELLINGS`.
            pub(super) fn read(&mut self, item: &Item, from: &str) -> Read<()> {
                $(if [stringify!($name), $(stringify!($alias))?].contains(&item.name.as_str()) {
                    self.$name = Some($read(item)?);
                    self.origins.insert(stringify!($name), (from.to_owned(), item.line));
                })*
                Ok(())
            }

            /// Takes over each setting of `other` that may stand in one of these `tables`.
            pub(super) fn adopt(&mut self, other: &Self, tables: u8) {
                $(if let Some(origin) = other.origins.get(stringify!($name))
                    && tables & ($tables) != 0
                {
                    self.$name.clone_from(&other.$name);
                    self.origins.insert(stringify!($name), origin.clone());
                })*
            }

            fn values(&self) -> Vec<(&'static str, Option<Value>)> {
                vec![$((stringify!($name), self.$name.clone().map(Value::$shown)),)*]
            }
        }
    };
}

settings! {
    plan: Name = name => Name, in QUEUE | DLQ;
    max_delivery_attempts: u64 = count::<1> => Count, in CONSUMED;
    ack_timeout: i64 = duration => Millis, in CONSUMED;
    redeliver: bool = Item::switch => Switch, in CONSUMED;
    redelivery_delay: i64 = duration => Millis, in CONSUMED;
    redelivery_delay_multiplier: f64 = values::multiplier => Factor, in CONSUMED;
    max_redelivery_delay: i64 = duration => Millis, in CONSUMED;
    retry_to: Name = name => Name, in GROUP;
    dead_letter: Name = name => Name, in CONSUMED;
    ttl: i64 = duration => Millis, in PLAN | QUEUE | DLQ;
    expiry: Name = name => Name, in PLAN | QUEUE;
    keep_finished: i64 = duration => Millis, in PLAN | QUEUE;
    max_len: u64 = count::<0> => Count, in PLAN | DLQ;
    archive: PathBuf = values::folder => Folder, in PLAN | DLQ;
    drop_unread: bool = Item::switch => Switch, in PLAN | DLQ;
    fields: Mapping = values::fields => Fields, in PLAN | QUEUE | DLQ;
    to: Name = name => Name, in DLQ;
    unwrap: String = values::field_path => Text, in DLQ;
    wrap: String = values::field => Text, in DLQ;
    oldest: End = values::end => End, in DLQ;
    push: End = values::end => End, in DLQ;
    stale_after or stale_after_seconds: i64 = duration => Millis, in CONSUMED | DLQ;
    dead_consumer_after or dead_consumer_after_seconds: i64 = duration => Millis, in CONSUMED;
    poison_threshold: u64 = count::<0> => Count, in CONSUMED;
    lag_warn: u64 = count::<0> => Count, in CONSUMED;
    lag_critical: u64 = count::<0> => Count, in CONSUMED;
    pel_warn: u64 = count::<0> => Count, in CONSUMED;
    pel_critical: u64 = count::<0> => Count, in CONSUMED;
    dlq_warn: u64 = count::<0> => Count, in PLAN | QUEUE | DLQ;
    dlq_critical: u64 = count::<0> => Count, in PLAN | QUEUE | DLQ;
    delay_warn: i64 = duration => Millis, in CONSUMED;
    delay_critical: i64 = duration => Millis, in CONSUMED;
    retry_warn: u64 = count::<0> => Count, in PLAN | QUEUE | DLQ;
    retry_critical: u64 = count::<0> => Count, in PLAN | QUEUE | DLQ;
}

/// One setting, as it is shown.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub value: Value,
    /// `plan standard`, `queue orders`, `group billing` and so on.
    pub from: String,
}

impl Settings {
    /// Each setting with its name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, Setting)> {
        self.values().into_iter().filter_map(|(name, value)| {
            let (value, origin) = (value?, self.origins.get(name));
            let from = origin.map_or("default", |(from, _)| from).to_owned();
            Some((name, Setting { value, from }))
        })
    }

    /// These settings, but for those that `other` has too.
    pub(crate) fn overlaid(mut self, other: &Self) -> Self {
        self.adopt(other, CONSUMED | DLQ);
        self
    }

    pub(super) fn line_of(&self, name: &str) -> usize {
        self.origins.get(name).map_or(0, |(_, line)| *line)
    }

    fn thresholds(&self) -> Overrides {
        Overrides {
            stale_after: self.stale_after,
            dead_after: self.dead_consumer_after,
            poison: self.poison_threshold,
            lag: [self.lag_warn, self.lag_critical],
            pel: [self.pel_warn, self.pel_critical],
            dlq: [self.dlq_warn, self.dlq_critical],
            retry: [self.retry_warn, self.retry_critical],
            delay: [self.delay_warn, self.delay_critical].map(|ms| ms.map(i64::unsigned_abs)),
        }
    }

    pub(super) fn into_group(mut self) -> GroupPolicy {
        let attempts = self.max_delivery_attempts;
        let delivery = Delivery {
            max_attempts: attempts.map(|count| count.try_into().unwrap_or(i64::MAX)),
            stated_timeout: self.ack_timeout,
            redeliver: self.redeliver.unwrap_or(false),
            delay: self.redelivery_delay.unwrap_or(0),
            multiplier: self.redelivery_delay_multiplier.unwrap_or(1.0),
            max_delay: self.max_redelivery_delay.unwrap_or(i64::MAX),
        };
        // A reader of `status` should see these defaults.
        self.ack_timeout.get_or_insert(DEFAULT_ACK_TIMEOUT);
        self.redeliver.get_or_insert(false);
        GroupPolicy {
            delivery,
            retry_to: self.retry_to.clone(),
            dead_letter: self.dead_letter.clone(),
            thresholds: self.thresholds(),
            settings: self,
        }
    }

    pub(super) fn into_queue(
        self,
        groups: BTreeMap<Name, GroupPolicy>,
        broken: Vec<Error>,
    ) -> QueuePolicy {
        QueuePolicy {
            ttl: self.ttl,
            expiry: self.expiry.clone(),
            keep_finished: self.keep_finished,
            fields: self.fields.clone().unwrap_or_default(),
            defaults: self.into_group(),
            groups,
            broken,
        }
    }

    pub(super) fn into_dlq(self, broken: Vec<Error>) -> DlqPolicy {
        DlqPolicy {
            ttl: self.ttl,
            max_len: self.max_len,
            archive: self.archive.clone(),
            drop_unread: self.drop_unread.unwrap_or(false),
            to: self.to.clone(),
            reshape: Reshape {
                unwrap: self.unwrap.clone(),
                wrap: self.wrap.clone(),
            },
            oldest: self.oldest,
            push: self.push,
            fields: self.fields.clone().unwrap_or_default(),
            thresholds: self.thresholds(),
            settings: self,
            broken,
        }
    }
}
