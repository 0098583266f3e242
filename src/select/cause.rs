//! A cause is what dead letters have in common once the details of each are masked.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::fixed;
use super::mask::masked;
use super::telling::telling_part;
use crate::model::DeadLetter;
use crate::words::clipped;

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

/// The first digits of a cause's id, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CausePrefix {
    value: u64,
    digits: usize,
}

impl CausePrefix {
    pub(super) fn fits(self, id: CauseId) -> bool {
        id.0 >> (4 * (DIGITS - self.digits)) == self.value
    }

    pub(super) fn is_whole(self) -> bool {
        self.digits == DIGITS
    }
}

impl From<CauseId> for CausePrefix {
    fn from(id: CauseId) -> Self {
        Self {
            value: id.0,
            digits: DIGITS,
        }
    }
}

impl fmt::Display for CausePrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:01$x}", self.value, self.digits)
    }
}

impl FromStr for CausePrefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (text, is_hex) = (text.trim(), |byte: u8| byte.is_ascii_hexdigit());
        match u64::from_str_radix(text, 16) {
            Ok(value) if text.len() <= DIGITS && text.bytes().all(is_hex) => Ok(Self {
                value,
                digits: text.len(),
            }),
            _ => Err(format!(
                "a cause is {DIGITS} hex digits, or the first few of them"
            )),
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

    /// An exception and the telling line of its error, without saying the exception twice.
    pub(crate) fn failure(exception: Option<&str>, error: Option<&str>) -> Option<String> {
        match (exception, error.map(Self::summary)) {
            (Some(exception), Some(error)) if !error.starts_with(exception) => {
                Some(format!("{exception}: {error}"))
            }
            (exception, error) => error.or(exception.map(str::to_owned)),
        }
    }

    /// Why the letter died, in one short line.
    pub(crate) fn headline(letter: &DeadLetter) -> Option<String> {
        let failure = Self::failure(letter.exception.as_deref(), letter.error.as_deref());
        let text = letter.problem.as_ref().or(failure.as_ref());
        Some(clipped(text.or(letter.reason.as_ref())?, 200))
    }

    /// The name of the letter's exception, if that is a class's name and so can't quote any data.
    pub(crate) fn class(letter: &DeadLetter) -> Option<String> {
        let is_of_a_name = |c: char| c.is_ascii_alphanumeric() || "_.:\\$".contains(c);
        let is_class = |name: &String| name.len() <= 200 && name.chars().all(is_of_a_name);
        letter.exception.clone().filter(is_class)
    }

    /// The line that sums an error up, with its varying parts masked.
    pub(crate) fn pattern(error: &str) -> String {
        masked(&telling_part(error))
    }

    /// The same, with all that it quotes or assigns masked too.
    pub(crate) fn discreet_pattern(error: &str) -> String {
        static VALUE: LazyLock<Regex> = LazyLock::new(|| {
            fixed(r#""[^"]*"|\B'[^']*'|`[^`]*`|(?<name>\w=|\bBearer )[^\s,;&"'`)]+"#)
        });
        let pattern = Self::pattern(error);
        VALUE.replace_all(&pattern, "${name}#").into_owned()
    }
}
