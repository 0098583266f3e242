use super::{Details, Finding, GroupSnapshot, Kind, Remedy, Severity, pending_of, rescue};
use crate::limits::SHOWN_IDS;
use crate::time;
use crate::words::counted;

/// Taking an entry from a live owner would have it handled twice, so the remedy takes entries only from owners that are gone.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let ids = &group.pel.stale;
    if ids.total == 0 {
        return None;
    }
    let message = format!(
        "{} idle for {} or more.",
        counted(ids.total, "pending entry"),
        time::rough(group.thresholds.stale_after)
    );
    let owners: Vec<_> = group
        .pel
        .holdings
        .iter()
        .filter(|(_, holding)| holding.stale > 0)
        .map(|(owner, _)| owner)
        .collect();
    let consumers = group.judged_consumers().unwrap_or_default();
    let is_dead = |owner: &&_| {
        consumers
            .iter()
            .any(|consumer| consumer.name == **owner && group.is_silent(consumer))
    };
    let may_take = owners.len() <= SHOWN_IDS && owners.iter().all(is_dead);
    let remedy = if may_take {
        rescue(group, &owners)
    } else {
        None
    };
    let remedy = remedy.unwrap_or_else(|| {
        Remedy::new(pending_of(group, None), "An owner may still be working on them, so no write is safe; see who holds them, and check that consumer.")
    });
    Some(
        Finding::new(Kind::StalePendingEntry, Severity::Warning, message)
            .with(Details::Ids(ids.clone()), remedy),
    )
}
