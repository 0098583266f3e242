//! Questions that only a diagnosis asks: about the server's other databases, and what fills its memory.

use redis::cmd;

use super::query::{self, Query};
use super::{Info, Reader, Result, reply};
use crate::model::Name;

/// How many keys the server looks at in one step of a sample.
const SAMPLE_STEP: usize = 500;
/// How many nodes of a sampled key are measured. That covers all the fields of a job, which differ much in size.
const NODES_MEASURED: u64 = 64;

impl Info {
    /// Each database that holds keys, with their number.
    pub(crate) fn databases(&self) -> Vec<(u32, u64)> {
        let database = |line: &str| {
            let (db, rest) = line.strip_prefix("db")?.split_once(":keys=")?;
            Some((db.parse().ok()?, rest.split(',').next()?.parse().ok()?))
        };
        self.0.lines().filter_map(database).collect()
    }
}

/// The first `most` members of a sorted set that score up to `high`, each with its score.
pub(crate) fn scores_up_to(key: &Name, high: f64, most: u64) -> Query<Vec<(Name, f64)>> {
    let range = ("-inf", high.to_string(), "WITHSCORES", "LIMIT", 0, most);
    Query::on("ZRANGEBYSCORE", key, range, |value| {
        let mut scored = Vec::new();
        for pair in reply::strings(value)?.chunks_exact(2) {
            let score = str::from_utf8(&pair[1]).ok()?.parse().ok()?;
            scored.push((Name::from(&pair[0][..]), score));
        }
        Some(scored)
    })
}

/// Roughly how many bytes a key takes up, at a cost that does not grow with it.
pub(crate) fn rough_size(key: &Name) -> Query<usize> {
    query::footprint(key, NODES_MEASURED)
}

impl Reader {
    /// About `most` keys of any type, from the primary whose answer has this place among `infos`.
    /// A scan goes by the hashes of the keys, so its start is a fair sample.
    pub(crate) fn some_keys(&self, primary: usize, most: usize) -> Result<Vec<Name>> {
        let node = self
            .router
            .borrow_mut()
            .primaries()?
            .into_iter()
            .nth(primary);
        let (mut keys, mut cursor) = (Vec::new(), Some("0".to_owned()));
        for _ in 0..most.div_ceil(SAMPLE_STEP) {
            let (Some(node), Some(from)) = (&node, cursor) else {
                break;
            };
            let mut command = cmd("SCAN");
            command.arg(from).arg("COUNT").arg(SAMPLE_STEP);
            let (next, found) = self.ask(Query::routed(node.clone(), &mut command, reply::step))?;
            keys.extend(found.into_iter().map(Name::from));
            cursor = next;
        }
        Ok(keys)
    }

    /// Whether another database of this server has the key.
    pub(crate) fn exists_in(&self, db: u32, key: &Name) -> Result<bool> {
        let mut endpoint = self.endpoint();
        endpoint.login.db = db;
        Self::connect(&endpoint)?.ask(query::exists(key))
    }
}
