//! Finds keys with `SCAN`, on every shard.

use redis::cmd;

use super::connection::{Route, slots};
use super::query::{NO_ARGS, Query};
use super::{Reader, Result, reply};
use crate::model::{Fault, KeyGlob, Name};

/// How many keys the server looks at in one step.
pub(crate) const SCAN_STEP: u64 = 2_000;

/// The keys that match a Redis glob. They may be narrowed to one type, as `TYPE` names it.
pub(crate) type Wanted<'a> = (&'a Name, Option<&'static str>);

fn step(
    node: &Route,
    cursor: &str,
    (pattern, kind): Wanted,
) -> Query<(Option<String>, Vec<Vec<u8>>)> {
    let mut command = cmd("SCAN");
    command
        .arg(cursor)
        .arg("MATCH")
        .arg(pattern.as_bytes())
        .arg("COUNT")
        .arg(SCAN_STEP);
    if let Some(kind) = kind {
        command.arg("TYPE").arg(kind);
    }
    Query::routed(node.clone(), &mut command, reply::step)
}

/// Several scans of every shard, which run side by side.
#[derive(Default)]
pub(super) struct KeyScan {
    /// Each shard's cursor in each scan that has not ended there. It is `None` before the first step.
    cursors: Option<Vec<(Route, usize, String)>>,
}

impl KeyScan {
    /// A scan for the keys that match one pattern, in the database of records.
    pub(super) fn of_records(reader: &Reader, pattern: &Name) -> Self {
        let start = || vec![(Route::Record(pattern.clone()), 0, "0".to_owned())];
        Self {
            cursors: reader.endpoint().records_db.map(|_| start()),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.cursors.as_ref().is_some_and(Vec::is_empty)
    }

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
    /// Visits the keys of these types that match a glob, some at a time, and the strings that match one of
    /// `records`. A list that is missing only because all of its elements are in a reservation comes with the type `none`.
    pub(crate) fn each_match(
        &self,
        pattern: &Name,
        kinds: &[&'static str],
        records: &[KeyGlob],
        mut visit: impl FnMut(Vec<(Name, &'static str)>),
    ) -> Result<()> {
        let reservations = slots::reservations_matching(pattern);
        let record_patterns = Vec::from_iter(records.iter().map(|glob| Name::from(glob.as_str())));
        // One pass over all the keys costs the server least. But it sends every name, so a server that is
        // far away, or that has a pattern to go by, makes a pass for each type.
        let mut by_type: Vec<_> = kinds.iter().map(|&kind| (pattern, Some(kind))).collect();
        by_type.push((&reservations, Some("hash")));
        by_type.extend(
            record_patterns
                .iter()
                .map(|pattern| (pattern, Some("string"))),
        );
        let is_one_pass = !self.is_far() && pattern.as_bytes() == b"*";
        let mut wanted = if is_one_pass {
            vec![(pattern, None)]
        } else {
            by_type.clone()
        };
        let mut scan = KeyScan::default();
        while !self.is_cancelled()
            && let Some(found) = scan.step(self, &wanted)?
        {
            let (mut keys, mut untyped) = (Vec::new(), Vec::new());
            for (scan, key) in found {
                match wanted[scan].1 {
                    _ if slots::is_helper(&key) => {
                        keys.extend(slots::reserved_from(&key).map(|source| (source, "none")))
                    }
                    Some("hash") => {}
                    Some(kind) => keys.push((key, kind)),
                    None if records.iter().any(|glob| glob.matches(&key)) => {
                        keys.push((key, "string"))
                    }
                    None => untyped.push(key),
                }
            }
            let of_kind = |found: String| kinds.iter().copied().find(|&kind| kind == found);
            let types = self.ask_all_into(
                untyped
                    .iter()
                    .map(|key| Query::on("TYPE", key, NO_ARGS, reply::text)),
                of_kind,
            );
            for (key, kind) in untyped.into_iter().zip(types) {
                match kind {
                    Ok(kind) => keys.extend(kind.map(|kind| (key, kind))),
                    // A user who may not ask for a key's type can still have the server filter by it.
                    Err(error) if error.fault() == Fault::Denied => {
                        (wanted, scan) = (by_type.clone(), KeyScan::default());
                        keys.clear();
                        break;
                    }
                    Err(error) => return Err(error),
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
                .step(self, &[(pattern, Some(kind))])?
                .filter(|_| !self.is_cancelled())
            else {
                break;
            };
            for (_, key) in found {
                visit(key);
            }
        }
        Ok(scan.is_over())
    }
}
