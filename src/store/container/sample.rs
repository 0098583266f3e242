//! Counts the jobs of a location, and reads a few that stand for all, at a cost that does not grow with it.

use super::sweep::{Holder, nested};
use super::{Location, Nest, RecordScan, Span, Storage, list, parts};
use crate::model::{ContainerKind, Entry, Name};
use crate::store::query::{self, Query};
use crate::store::{Reader, Result};

/// A sample is smaller than was asked for if it would pass this size, but never smaller than `FEWEST`.
const SAMPLE_BYTES: u64 = 2 << 20;
const FEWEST: u64 = 4;
/// How many of the keys of a nest are looked at.
const NESTED_KEYS: u64 = 100;

pub(crate) struct Sample<T> {
    /// How many jobs the location holds.
    pub total: u64,
    /// That figure was scaled up from some of a nest's keys.
    pub is_scaled: bool,
    /// What was made of each job that was read. If the location is small, those are all.
    pub jobs: Vec<T>,
}

fn length(key: &Name, holder: Holder) -> Query<u64> {
    match holder {
        Holder::List => query::length(key, ContainerKind::List),
        Holder::SortedSet => query::scored_up_to(key, f64::INFINITY),
        Holder::Set => query::set_size(key),
        Holder::String => query::presence(key),
    }
}

/// Some place in the stretch `step` of `count` equal ones. A fixed stride could keep meeting the same
/// queue, where several take turns.
fn place(step: u64, count: u64, length: u64) -> u64 {
    let (first, end) = (step * length / count, (step + 1) * length / count);
    first + xxhash_rust::xxh3::xxh3_64(&step.to_le_bytes()) % (end - first).max(1)
}

/// Queries for `count` of a key's `length` strings, which are spread evenly over it.
fn spread(key: &Name, holder: Holder, length: u64, count: u64) -> Vec<Query<Vec<Vec<u8>>>> {
    let range = |first, count| match holder {
        Holder::List => list::elements(key, first, count),
        Holder::SortedSet => query::members(key, first, count),
        Holder::Set => query::some_members(key, count),
        Holder::String => query::string_as_list(key),
    };
    match count {
        0 => Vec::new(),
        _ if count >= length || holder == Holder::Set => vec![range(0, count)],
        _ => (0..count)
            .map(|step| range(place(step, count, length), 1))
            .collect(),
    }
}

/// How many of the key's jobs fit in a sample.
fn affordable(reader: &Reader, key: &Name, length: u64, most: u64) -> u64 {
    let most = most.min(length);
    if most <= FEWEST {
        return most;
    }
    match reader.ask(query::footprint(key, query::QUICK_LOOK)) {
        Ok(bytes) => most.min(FEWEST.max(SAMPLE_BYTES * length / (bytes as u64).max(1))),
        Err(_) => most,
    }
}

impl Location {
    /// Reads up to `most` jobs, and keeps what `keep` makes of each. The result is `None` for a
    /// location that can't be counted.
    pub(crate) fn sample<T>(
        &self,
        reader: &Reader,
        most: u64,
        keep: impl Fn(Entry) -> T,
    ) -> Result<Option<Sample<T>>> {
        let key = &self.key;
        let holder = match (&self.storage, self.kind()) {
            (Storage::Nested(nest), _) => {
                return sample_nest(reader, key, nest, most, keep).map(Some);
            }
            (Storage::Pattern, _) => {
                let sample = RecordScan::new(key).sample(reader, most)?;
                return Ok(sample.map(
                    |Sample {
                         total,
                         is_scaled,
                         jobs,
                     }| Sample {
                        total,
                        is_scaled,
                        jobs: jobs.into_iter().map(keep).collect(),
                    },
                ));
            }
            (Storage::HashValues, _) => return self.sample_hash(reader, most, keep).map(Some),
            (_, Some(ContainerKind::List)) => Holder::List,
            (_, Some(ContainerKind::SortedSet)) => Holder::SortedSet,
            _ => return Ok(None),
        };
        let total = reader.ask(length(key, holder))?;
        let count = if self.holds_ids() {
            most.min(total)
        } else {
            affordable(reader, key, total, most)
        };
        let convert = |found: Vec<Vec<u8>>| {
            Vec::from_iter(found.into_iter().map(|job| keep(nested(job, b"0"))))
        };
        let mut jobs = Vec::new();
        for found in reader.ask_all_into(spread(key, holder, total, count), convert) {
            jobs.extend(found?);
        }
        Ok(Some(Sample {
            total,
            is_scaled: false,
            jobs,
        }))
    }

    /// A hash hands out its fields in no order that matters, so its first few are a sample.
    fn sample_hash<T>(
        &self,
        reader: &Reader,
        most: u64,
        keep: impl Fn(Entry) -> T,
    ) -> Result<Sample<T>> {
        let total = reader.ask(parts::hash_length(&self.key))?;
        let (count, mut jobs) = (affordable(reader, &self.key, total, most), Vec::new());
        if count > 0 {
            let mut scanner = self.scanner(self.extent(reader)?, Span::All);
            while (jobs.len() as u64) < count
                && let Some(page) = scanner.page_unless_stopped(reader)?
            {
                jobs.extend(page.into_iter().map(&keep));
            }
        }
        Ok(Sample {
            total,
            is_scaled: false,
            jobs,
        })
    }
}

fn sample_nest<T>(
    reader: &Reader,
    index: &Name,
    nest: &Nest,
    most: u64,
    keep: impl Fn(Entry) -> T,
) -> Result<Sample<T>> {
    let listed = reader.ask(length(index, nest.index))?;
    let mut keys = Vec::new();
    for members in reader.ask_all(spread(index, nest.index, listed, NESTED_KEYS.min(listed))) {
        keys.extend(members?.iter().map(|member| nest.key(member)));
    }
    let lengths = reader.ask_all(keys.iter().map(|key| length(key, nest.each)));
    let lengths: Vec<u64> = lengths.into_iter().collect::<Result<_>>()?;
    let (seen, mut queries) = (lengths.iter().sum::<u64>(), Vec::new());
    for (key, &length) in keys.iter().zip(&lengths) {
        let share = (length * most).div_ceil(seen.max(1)).min(length);
        queries.extend(spread(key, nest.each, share, share));
    }
    let convert =
        |found: Vec<Vec<u8>>| Vec::from_iter(found.into_iter().map(|job| keep(nested(job, b"0"))));
    let mut jobs = Vec::new();
    for found in reader.ask_all_into(queries, convert) {
        jobs.extend(found?);
    }
    Ok(Sample {
        total: seen * listed / (keys.len() as u64).max(1),
        is_scaled: listed > NESTED_KEYS,
        jobs,
    })
}
