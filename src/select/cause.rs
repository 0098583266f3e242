//! A cause is what dead letters have in common once the details of each are masked.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::mask::masked;
use super::telling::telling_part;
use crate::model::DeadLetter;

const DIGITS: usize = 10;
const REMEMBERED_ERRORS: usize = 4_096;

/// A short hash that is the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct CauseId(u64);

impl CauseId {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes) >> (64 - 4 * DIGITS))
    }
}

impl fmt::Display for CauseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0DIGITS$x}", self.0)
    }
}

impl Serialize for CauseId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for CauseId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match u64::from_str_radix(text, 16) {
            Ok(id) if text.len() == DIGITS => Ok(Self(id)),
            _ => Err(format!("a cause is {DIGITS} hex digits")),
        }
    }
}

/// Works out causes. Masking is the slow part, and errors repeat, so recent ones are remembered.
#[derive(Debug, Default)]
pub(crate) struct Causes {
    masked: HashMap<u64, u64>,
    scratch: Vec<u8>,
}

impl Causes {
    pub(crate) fn of(&mut self, letter: &DeadLetter) -> CauseId {
        self.scratch.clear();
        for part in [&letter.source, &letter.handler, &letter.kind] {
            self.scratch
                .extend(part.as_deref().unwrap_or("").as_bytes());
            self.scratch.push(0xff);
        }
        // A problem stands in for the error, so that what can't be decoded is a cause of its own.
        for part in [
            &letter.reason,
            &letter.exception,
            &letter.error,
            &letter.problem,
        ] {
            let hash = part.as_deref().map_or(0, |text| self.hash_masked(text));
            self.scratch.extend(hash.to_le_bytes());
        }
        CauseId::of_bytes(&self.scratch)
    }

    fn hash_masked(&mut self, text: &str) -> u64 {
        if self.masked.len() >= REMEMBERED_ERRORS {
            self.masked.clear();
        }
        *self
            .masked
            .entry(xxh3_64(text.as_bytes()))
            .or_insert_with(|| xxh3_64(Self::pattern(text).as_bytes()))
    }

    /// The one line that sums an error up.
    pub(crate) fn summary(error: &str) -> String {
        telling_part(error)
    }

    /// That line with its varying parts masked.
    pub(crate) fn pattern(error: &str) -> String {
        masked(&telling_part(error))
    }
}
