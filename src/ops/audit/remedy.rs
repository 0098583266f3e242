//! The pieces that the remedies for a group are built from.

use super::snapshot::GroupSnapshot;
use crate::limits::SHOWN_IDS;
use crate::model::{Fix, Name, RedisCommand, Remedy, Rescue};
use crate::store::stream::OWN_CONSUMER;

/// Takes the entries of dead `owners`, if there is anywhere safe to put them.
pub(super) fn rescue(group: &GroupSnapshot, owners: &[&Name]) -> Option<Remedy> {
    let idle = group.rescue_thresholds().stale_after;
    let live = group
        .judged_consumers()?
        .iter()
        .filter(|consumer| !group.is_silent(consumer) && consumer.name.as_bytes() != OWN_CONSUMER);
    let heir = live
        .min_by_key(|consumer| consumer.idle)
        .map(|consumer| &consumer.name);
    let holdings = owners
        .iter()
        .filter_map(|owner| group.pel.holdings.get(*owner));
    let ids = holdings.flat_map(|holding| holding.movable.words());
    let command = match heir {
        Some(heir) => RedisCommand::new("XCLAIM")
            .args([&group.stream.key, &group.group.name, heir])
            .arg(idle.to_string())
            .args(ids.take(SHOWN_IDS))
            .arg("JUSTID"),
        None => pending_of(group, owners.first().copied()),
    };
    let (how, action) = if group.can_requeue {
        (
            Rescue::Requeue,
            "publish its entries again and ack the old ones".to_owned(),
        )
    } else {
        let heir = heir?;
        (
            Rescue::ClaimTo(heir.clone()),
            format!(
                "hand its entries to {heir}, which must read its own pending entries to see them"
            ),
        )
    };
    let owners = owners.iter().copied().cloned().collect();
    let idle = (idle != group.thresholds.stale_after).then_some(idle);
    let explanation = format!("Once you know that the owner is gone, {action}.");
    Some(Remedy::new(command, explanation).by(Fix::Rescue { owners, how, idle }))
}

/// Lists a group's first pending entries, or one consumer's.
pub(super) fn pending_of(group: &GroupSnapshot, owner: Option<&Name>) -> RedisCommand {
    RedisCommand::new("XPENDING")
        .args([&group.stream.key, &group.group.name])
        .args(["-", "+", "20"])
        .args(owner)
}

pub(super) fn groups_of(group: &GroupSnapshot) -> RedisCommand {
    RedisCommand::new("XINFO GROUPS").arg(&group.stream.key)
}
