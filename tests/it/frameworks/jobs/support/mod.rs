//! What the tests of dead jobs share.

mod capture;
mod keyspace;
mod queue;
mod records;
mod staged;

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;

pub use capture::{Capture, capture, captures, each_loaded};
pub use keyspace::{ANY, EXPIRY, ID, Keyspace, NOW_MS, NOW_NS, NOW_SECONDS, NOW_TEXT, printable};
pub use queue::Queue;
pub use records::{number_field, symfony_entry, text_field};
pub use staged::{assert_all_are_seen, load_staged, staged_numbers};

use crate::support::{items, string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    BullMq,
    Bull,
    Sidekiq,
    Resque,
    Rq,
    Dramatiq,
    Asynq,
    Symfony,
}

impl Framework {
    const ALL: [Self; 8] = [
        Self::BullMq,
        Self::Bull,
        Self::Sidekiq,
        Self::Resque,
        Self::Rq,
        Self::Dramatiq,
        Self::Asynq,
        Self::Symfony,
    ];

    pub fn named(name: &str) -> Self {
        Self::ALL
            .into_iter()
            .find(|framework| framework.name() == name)
            .unwrap()
    }

    /// Its name in `--format`.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub fn now_ms() -> i64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap()
        .as_millis() as i64
}

/// Asserts that a report has one skip, whose code or reason holds one of `words`, parted by `|`.
#[track_caller]
pub fn assert_one_skip(report: &Value, words: &str) {
    let [skip] = items(&report["skips"]) else {
        panic!("not one skip in {report:#}");
    };
    let (code, reason) = (string(&skip["code"]), string(&skip["reason"]));
    assert!(!code.is_empty() && !reason.is_empty(), "{skip}");
    let said = format!("{code} {reason}").to_lowercase();
    assert!(
        words.split('|').any(|word| said.contains(word)),
        "no {words:?} in {skip}"
    );
}

/// The JSON in a Symfony entry, and whether php-redis had wrapped it as `s:LENGTH:"…";`.
#[track_caller]
pub fn symfony_message(field: &[u8]) -> (Value, bool) {
    let field = std::str::from_utf8(field).unwrap();
    let Some(wrapped) = field.strip_prefix("s:") else {
        return (serde_json::from_str(field).unwrap(), false);
    };
    let (length, json) = wrapped
        .strip_suffix("\";")
        .unwrap()
        .split_once(":\"")
        .unwrap();
    assert_eq!(
        length,
        json.len().to_string(),
        "the wrapper has the wrong length"
    );
    (serde_json::from_str(json).unwrap(), true)
}
