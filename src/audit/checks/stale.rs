use super::{Details, Finding, GroupSnapshot, Kind, Remedy, Severity, Tools, pending_of};
use crate::limits::SHOWN_IDS;
use crate::time;
use crate::words::counted;

/// Taking an entry from a live owner would have it handled twice, so only the dead are robbed.
pub(super) fn check(group: &GroupSnapshot, tools: &Tools) -> Option<Finding> {
    let ids = Some(&group.pel.stale).filter(|ids| ids.total > 0)?;
    let message = format!(
        "{} idle for {} or more.",
        counted(ids.total, "pending entry"),
        time::rough(group.thresholds.stale_after)
    );
    let owners: Vec<_> =
        group.pel.holdings.iter().filter(|(_, holding)| holding.stale > 0).map(|(owner, _)| owner).collect();
    let consumers = group.judged_consumers().unwrap_or_default();
    let is_dead =
        |owner: &&_| consumers.iter().any(|consumer| consumer.name == **owner && group.is_silent(consumer));
    let rescue = (owners.len() <= SHOWN_IDS && owners.iter().all(is_dead))
        .then(|| tools.rescue(group, &owners))
        .flatten();
    let remedy = rescue.unwrap_or_else(|| {
        Remedy::new(pending_of(group, None), "An owner may still be working on them, so no write is safe; see who holds them, and check that consumer.")
    });
    Some(Finding::new(Kind::Stale, Severity::Warning, message).with(Details::Ids(ids.clone()), remedy))
}
