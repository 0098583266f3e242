//! Jobs that are strings under a common prefix, and that only a scan can find.

use redis::cmd;

use super::sample::Sample;
use super::sweep::nested;
use crate::model::{Entry, KeyGlob, Name};
use crate::store::connection::Route;
use crate::store::keyspace::{KeyScan, SCAN_STEP};
use crate::store::query::Query;
use crate::store::{Reader, Result, reply};

/// A sample is drawn from so many steps of a scan.
const SAMPLED_STEPS: u64 = 10;

/// Finds the ids of the records, which are what the star at the end of their pattern stands for.
pub(crate) struct RecordScan {
    prefix: Name,
    glob: Name,
    scan: Option<KeyScan>,
}

impl RecordScan {
    pub(crate) fn new(pattern: &Name) -> Self {
        let prefix = pattern.without_suffix("*").unwrap_or_default();
        Self {
            glob: KeyGlob::escaped(&prefix).with_suffix("*"),
            prefix,
            scan: None,
        }
    }

    /// The ids that one more step finds, of which there may be none. The result is `None` at the end.
    pub(super) fn step(&mut self, reader: &Reader) -> Result<Option<Vec<Entry>>> {
        let scan = self
            .scan
            .get_or_insert_with(|| KeyScan::of_records(reader, &self.glob));
        let Some(keys) = scan.step(reader, &[(&self.glob, Some("string"))])? else {
            return Ok(None);
        };
        let ids = keys
            .iter()
            .filter_map(|(_, key)| key.without_prefix(&self.prefix));
        Ok(Some(
            ids.map(|id| nested(id.as_bytes().to_vec(), b"0")).collect(),
        ))
    }

    pub(crate) fn finds_any(mut self, reader: &Reader) -> Result<bool> {
        while !reader.is_cancelled()
            && let Some(ids) = self.step(reader)?
        {
            if !ids.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A scan goes by the hashes of the keys, so its start is a fair sample. The result is `None`
    /// without any record, since they may well be kept elsewhere.
    pub(super) fn sample(mut self, reader: &Reader, most: u64) -> Result<Option<Sample<Entry>>> {
        let mut jobs = Vec::new();
        for _ in 0..SAMPLED_STEPS {
            jobs.extend(self.step(reader)?.unwrap_or_default());
        }
        let is_scaled = !self.scan.as_ref().is_some_and(KeyScan::is_over);
        let mut total = jobs.len() as u64;
        if is_scaled && total > 0 {
            let size = Query::routed(Route::Record(self.glob), &mut cmd("DBSIZE"), reply::count);
            total =
                total.max(total.saturating_mul(reader.ask(size)?) / (SAMPLED_STEPS * SCAN_STEP));
        }
        jobs.truncate(most as usize);
        Ok((total > 0).then_some(Sample {
            total,
            is_scaled,
            jobs,
        }))
    }
}
