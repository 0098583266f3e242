//! Finds keys with `SCAN`, on every shard.

use std::ops::ControlFlow;

use redis::cmd;

use super::connection::{Route, slots};
use super::query::Query;
use super::{Reader, Result, reply};
use crate::model::Name;

/// How many keys the server looks at in one step.
pub(crate) const SCAN_STEP: u64 = 2_000;

/// The keys of one type, as `TYPE` names it, that match a Redis glob.
pub(crate) type Wanted<'a> = (&'a Name, &'static str);

fn step(node: &Route, cursor: &str, (pattern, kind): Wanted) -> Query<(String, Vec<Name>)> {
    let mut command = cmd("SCAN");
    command.arg(cursor).arg("MATCH").arg(pattern.as_bytes());
    command.arg("TYPE").arg(kind).arg("COUNT").arg(SCAN_STEP);
    Query::routed(node.clone(), &mut command, |value| {
        let [cursor, keys] = reply::tuple(value)?;
        Some((reply::text(cursor)?, reply::each(keys, reply::name)?))
    })
}

impl Reader {
    /// Runs the scans side by side, and hands `visit` what each round trip found, with the index
    /// of its scan. The result says whether they all reached their end.
    fn scan(
        &self,
        wanted: &[Wanted],
        mut visit: impl FnMut(Vec<(usize, Name)>) -> ControlFlow<()>,
    ) -> Result<bool> {
        let nodes = self.router.borrow_mut().primaries()?;
        let mut cursors = Vec::new();
        for node in &nodes {
            cursors.extend((0..wanted.len()).map(|scan| (node, scan, "0".to_owned())));
        }
        while !cursors.is_empty() && !self.is_cancelled() {
            let steps = cursors.iter();
            let answers =
                self.ask_all(steps.map(|(node, scan, cursor)| step(node, cursor, wanted[*scan])));
            let mut found = Vec::new();
            for ((node, scan, _), answer) in std::mem::take(&mut cursors).into_iter().zip(answers) {
                let (next, keys) = answer?;
                found.extend(keys.into_iter().map(|key| (scan, key)));
                if next != "0" {
                    cursors.push((node, scan, next));
                }
            }
            if visit(found).is_break() {
                break;
            }
        }
        Ok(cursors.is_empty())
    }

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
        self.scan(&wanted, |found| {
            let mut keys = Vec::new();
            for (scan, key) in found {
                match kinds.get(scan) {
                    Some(_) if slots::is_helper(&key) => {}
                    Some(kind) => keys.push((key, *kind)),
                    None => keys.extend(slots::reserved_from(&key).map(|source| (source, "none"))),
                }
            }
            visit(keys);
            ControlFlow::Continue(())
        })?;
        Ok(())
    }

    /// Visits the matching keys of one type, for at most `steps` steps. The result says whether
    /// that covered them all.
    pub(crate) fn each_key(
        &self,
        pattern: &Name,
        kind: &'static str,
        mut steps: usize,
        mut visit: impl FnMut(Name),
    ) -> Result<bool> {
        self.scan(&[(pattern, kind)], |found| {
            for (_, key) in found {
                visit(key);
            }
            steps = steps.saturating_sub(1);
            if steps == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }
}
