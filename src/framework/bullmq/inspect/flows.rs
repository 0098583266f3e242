//! Parents that will wait for ever. By default a child that dies stays among its parent's dependencies.

use crate::framework::bullmq::keys::CHILDREN;
use crate::framework::inspect::{self, BLOCKED_CHECKED, Blockers, texts};
use crate::model::{Finding, Name};
use crate::store::{Reader, Result, query};

/// As its other children end, a parent is left with only those that never will.
const CHILDREN_CHECKED: u64 = 10;

const RELEASE: &str =
    "Nothing is left to release its parent: remove the flow through BullMQ, and add it again.";

/// `parents` is the sorted set of the blocked jobs, whose keys start with `base`.
pub(super) fn blocked(reader: &Reader, base: &Name, parents: &Name) -> Result<Option<Finding>> {
    let oldest = || inspect::lowest(reader, parents, BLOCKED_CHECKED);
    let ids = oldest()?;
    let sets: Vec<_> = ids
        .iter()
        .map(|id| base.with_suffix(id).with_suffix(CHILDREN[0]))
        .collect();
    let (mut children, mut childless) = (Vec::new(), Vec::new());
    let listings = reader.ask_all(
        sets.iter()
            .map(|set| query::set_members(set, CHILDREN_CHECKED)),
    );
    for (parent, listed) in listings.into_iter().enumerate() {
        let listed = listed?;
        childless.extend(listed.is_empty().then_some(parent));
        children.extend(listed.into_iter().map(|child| (parent, child)));
    }

    let mut suspects = Vec::new();
    let jobs = reader.ask_all(
        children
            .iter()
            .map(|(_, child)| query::fields(child, &["timestamp", "finishedOn"])),
    );
    for ((parent, child), job) in children.into_iter().zip(jobs) {
        let [made, ended] = texts(job?);
        if made.is_none() || ended.is_some() {
            suspects.push((parent, child, ended.is_some()));
        }
    }
    if suspects.is_empty() && childless.is_empty() {
        return Ok(None);
    }

    // A child that has just succeeded looks the same, but has left the set in the same step.
    let are_listed = reader.ask_all(
        suspects
            .iter()
            .map(|(parent, child, _)| query::is_member(&sets[*parent], child)),
    );
    let are_childless = reader.ask_all(
        childless
            .iter()
            .map(|&parent| query::set_size(&sets[parent])),
    );
    let still_blocked = oldest()?;
    let (mut has_dead_child, mut is_stranded) = (vec![false; ids.len()], vec![false; ids.len()]);
    for ((parent, _, is_dead), is_listed) in suspects.into_iter().zip(are_listed) {
        if is_listed? {
            has_dead_child[parent] |= is_dead;
            is_stranded[parent] |= !is_dead;
        }
    }
    for (parent, size) in childless.into_iter().zip(are_childless) {
        is_stranded[parent] |= size? == 0;
    }
    let mut blockers = Blockers::default();
    for (parent, id) in ids
        .iter()
        .enumerate()
        .filter(|(_, id)| still_blocked.contains(id))
    {
        if is_stranded[parent] {
            blockers.stranded.push(id[..].into());
        } else if has_dead_child[parent] {
            blockers.dead.push(id[..].into());
        }
    }
    Ok(inspect::blocked(parents, ids.len(), blockers, RELEASE))
}
