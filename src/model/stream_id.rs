use std::fmt;

use serde::{Serialize, Serializer};

/// The id of a stream entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StreamId {
    pub ms: u64,
    pub seq: u64,
}

impl StreamId {
    /// Below every entry: Redis refuses `0-0` as an id.
    pub(crate) const MIN: Self = Self { ms: 0, seq: 0 };
    pub(crate) const MAX: Self = Self {
        ms: u64::MAX,
        seq: u64::MAX,
    };

    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let dash = memchr::memchr(b'-', text)?;
        Some(Self {
            ms: decimal(&text[..dash])?,
            seq: decimal(&text[dash + 1..])?,
        })
    }

    /// The last id that is older than `time`.
    pub(crate) fn last_before(time: i64) -> Self {
        Self {
            ms: u64::try_from(time).unwrap_or(0),
            seq: 0,
        }
        .previous()
    }

    /// The id just below, or `MIN`.
    pub(crate) fn previous(self) -> Self {
        match (self.ms, self.seq) {
            (0, 0) => self,
            (ms, 0) => Self {
                ms: ms - 1,
                seq: u64::MAX,
            },
            (ms, seq) => Self { ms, seq: seq - 1 },
        }
    }

    /// The id just above, or `MAX`.
    pub(crate) fn next(self) -> Self {
        match (self.seq.checked_add(1), self.ms.checked_add(1)) {
            (Some(seq), _) => Self { seq, ..self },
            (None, Some(ms)) => Self { ms, seq: 0 },
            (None, None) => self,
        }
    }

    /// The id half-way to `other`.
    pub(crate) fn midpoint(self, other: Self) -> Self {
        let number = |id: Self| u128::from(id.ms) << 64 | u128::from(id.seq);
        let middle = number(self).midpoint(number(other));
        Self {
            ms: (middle >> 64) as u64,
            seq: middle as u64,
        }
    }

    /// Like `time`, but only for an id that a server's clock could have given. Producers that
    /// choose their own ids often count from 1.
    pub(crate) fn clock_time(self) -> Option<i64> {
        const YEAR_2017: i64 = 1_483_228_800_000;
        const YEAR_2100: i64 = 4_102_444_800_000;
        Some(self.time()).filter(|time| (YEAR_2017..YEAR_2100).contains(time))
    }

    /// When the entry was added, in epoch milliseconds, if the server chose its id.
    pub(crate) fn time(self) -> i64 {
        i64::try_from(self.ms).unwrap_or(i64::MAX)
    }
}

fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u64, |sum, &digit| {
        sum.checked_mul(10)?
            .checked_add(char::from(digit).to_digit(10)?.into())
    })
}

impl fmt::Display for StreamId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.ms, self.seq)
    }
}

impl Serialize for StreamId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
