//! Horizon's keys. Their base is its own prefix, which is not that of the queues.

use super::Horizon;
use crate::framework::{KeyInfo, KeyMatch, Keys, QueueId, Reach};
use crate::model::{ContainerKind, Name, State};
use crate::store::{Location, Reader, Result, Storage, query};

// These list jobs by their ids, scored by minus their time in seconds.
pub(super) const FAILED: &str = "failed_jobs";
pub(super) const COMPLETED: &str = "completed_jobs";
pub(super) const PENDING: &str = "pending_jobs";
pub(super) const RECENT: &str = "recent_jobs";
pub(super) const SUPERVISORS: &str = "supervisors";

/// Unless the application has changed it, the base ends in this.
pub(super) const USUAL_END: &str = "horizon:";

/// The base of a key that holds failed or completed jobs.
pub(in crate::framework) fn base_of(key: &Name) -> Option<Name> {
    let base = key
        .without_suffix(FAILED)
        .or_else(|| key.without_suffix(COMPLETED))?;
    base.without_suffix("recent_").is_none().then_some(base)
}

pub(in crate::framework) fn locations(base: &Name) -> Vec<Location> {
    let set = |word, state: State| {
        let storage = Storage::Ids(ContainerKind::SortedSet);
        Location::new(base.with_suffix(word), storage, state.alone())
            .oldest_on_the_right()
            .shared()
    };
    vec![set(COMPLETED, State::Done), set(FAILED, State::Dead)]
}

pub(in crate::framework) fn parse(key: &Name, kind: &str) -> Option<KeyMatch> {
    let base = base_of(key)
        .or_else(|| key.without_suffix(SUPERVISORS))
        .or_else(|| key.without_suffix(RECENT));
    if let Some(base) = base.filter(|_| kind == "zset") {
        return Some(KeyMatch::new(base, Reach::AllQueues, key));
    }
    let base = key.split_once(USUAL_END)?.0.with_suffix(USUAL_END);
    Some(KeyMatch::new(
        base.clone(),
        Reach::Nothing,
        &base.with_suffix(RECENT),
    ))
}

/// Whether the first member of the sorted set that is the proof leads to a hash like Horizon's.
pub(in crate::framework) fn confirms(reader: &Reader, found: &KeyMatch) -> Result<bool> {
    let (base, proof) = (&found.base, &found.proof);
    let Some(first) = reader.ask(query::members(proof, 0, 1))?.pop() else {
        let has_supervisors = || reader.ask(query::exists(&base.with_suffix(SUPERVISORS)));
        return Ok(base.without_suffix(USUAL_END).is_some()
            && (found.reach == Reach::AllQueues || has_supervisors()?));
    };
    // A hash may have expired before its id was trimmed.
    Ok(base.without_suffix(USUAL_END).is_some()
        || reader.ask(query::has_field(&base.with_suffix(&first), b"connection"))?
        || reader.ask(query::has_field(&supervisor(base, &first), b"processes"))?)
}

pub(super) fn supervisor(base: &Name, name: &[u8]) -> Name {
    base.with_suffix("supervisor:").with_suffix(name)
}

impl Keys for Horizon {
    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let key = key.of_kind(ContainerKind::SortedSet)?;
        base_of(key)
            .filter(|base| base.with_suffix(FAILED) == *key)
            .map(|base| QueueId::new(base, ""))
    }
}
