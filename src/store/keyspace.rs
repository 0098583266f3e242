//! Finds keys with `SCAN`, on every shard.

use redis::cmd;

use super::connection::{Route, slots};
use super::query::Query;
use super::{Reader, Result, reply};
use crate::model::Name;

/// How many keys the server looks at in one step.
pub(crate) const SCAN_STEP: u64 = 2_000;

/// The keys of one type, as `TYPE` names it, that match a Redis glob.
pub(crate) type Wanted<'a> = (&'a Name, &'static str);

fn step(
    node: &Route,
    cursor: &str,
    (pattern, kind): Wanted,
) -> Query<(Option<String>, Vec<Vec<u8>>)> {
    let mut command = cmd("SCAN");
    command.arg(cursor).arg("MATCH").arg(pattern.as_bytes());
    command.arg("TYPE").arg(kind).arg("COUNT").arg(SCAN_STEP);
    Query::routed(node.clone(), &mut command, reply::step)
}

/// Several scans of every shard, which run side by side.
#[derive(Default)]
pub(super) struct KeyScan {
    /// Each shard's cursor in each scan that has not ended there. It is `None` before the first step.
    cursors: Option<Vec<(Route, usize, String)>>,
}

impl KeyScan {
    /// What one more round trip finds, each key with the index of its scan. It is `None` at the end.
    pub(super) fn step(
        &mut self,
        reader: &Reader,
        wanted: &[Wanted],
    ) -> Result<Option<Vec<(usize, Name)>>> {
        let cursors = match &mut self.cursors {
            Some(cursors) => cursors,
            None => {
                let mut first = Vec::new();
                for node in reader.router.borrow_mut().primaries()? {
                    first
                        .extend((0..wanted.len()).map(|scan| (node.clone(), scan, "0".to_owned())));
                }
                self.cursors.insert(first)
            }
        };
        if cursors.is_empty() {
            return Ok(None);
        }
        let answers = reader.ask_all(
            cursors
                .iter()
                .map(|(node, scan, cursor)| step(node, cursor, wanted[*scan])),
        );
        let mut found = Vec::new();
        for ((node, scan, _), answer) in std::mem::take(cursors).into_iter().zip(answers) {
            let (next, keys) = answer?;
            found.extend(keys.into_iter().map(|key| (scan, key.into())));
            cursors.extend(next.map(|next| (node, scan, next)));
        }
        Ok(Some(found))
    }
}

impl Reader {
    /// Visits the keys of these types that match a glob, some at a time. A list that is missing
    /// only because all of its elements are in a reservation comes with the type `none`.
    pub(crate) fn each_match(
        &self,
        pattern: &Name,
        kinds: &[&'static str],
        mut visit: impl FnMut(Vec<(Name, &'static str)>),
    ) -> Result<()> {
        let reservations = slots::reservations_matching(pattern);
        let mut wanted: Vec<_> = kinds.iter().map(|&kind| (pattern, kind)).collect();
        wanted.push((&reservations, "hash"));
        let mut scan = KeyScan::default();
        while !self.is_cancelled()
            && let Some(found) = scan.step(self, &wanted)?
        {
            let mut keys = Vec::new();
            for (scan, key) in found {
                match kinds.get(scan) {
                    Some(_) if slots::is_helper(&key) => {}
                    Some(kind) => keys.push((key, *kind)),
                    None => keys.extend(slots::reserved_from(&key).map(|source| (source, "none"))),
                }
            }
            visit(keys);
        }
        Ok(())
    }

    /// Visits the matching keys of one type, for at most `steps` steps. The result says whether
    /// that covered them all.
    pub(crate) fn each_key(
        &self,
        pattern: &Name,
        kind: &'static str,
        steps: usize,
        mut visit: impl FnMut(Name),
    ) -> Result<bool> {
        let mut scan = KeyScan::default();
        for _ in 0..steps {
            let Some(found) = scan
                .step(self, &[(pattern, kind)])?
                .filter(|_| !self.is_cancelled())
            else {
                break;
            };
            for (_, key) in found {
                visit(key);
            }
        }
        Ok(scan.cursors.is_some_and(|cursors| cursors.is_empty()))
    }
}
