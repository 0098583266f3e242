use super::{Details, Finding, Fix, GroupSnapshot, Kind, Remedy, Severity, groups_of};
use crate::limits::LISTED_CONSUMERS;
use crate::time;
use crate::words::number;

pub(in crate::ops::audit) const MANY: u64 = 1_000;

/// The Redis command only reads: `XGROUP DELCONSUMER` drops whatever its consumer has just been handed.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let (total, message) = match group.judged_consumers() {
        Some(consumers) => {
            let total = consumers
                .iter()
                .filter(|consumer| consumer.pending == 0 && group.is_silent(consumer))
                .count() as u64;
            let (count, idle) = (number(total), time::rough(group.thresholds.dead_after));
            let message =
                format!("{count} consumers hold nothing and have been idle for {idle} or more.");
            (total, message)
        }
        None if group.group.consumers > LISTED_CONSUMERS && !group.replica => {
            let total = group.group.consumers.saturating_sub(group.group.pending);
            (
                total,
                format!(
                    "At least {} consumers hold nothing; they are too many to list, so their idle times were not read.",
                    number(total)
                ),
            )
        }
        None => return None,
    };
    let explanation =
        "Delete the idle ones that hold nothing, and give consumers names that outlast a restart.";
    let remedy = Remedy::new(groups_of(group), explanation).by(Fix::DeleteConsumers);
    (total >= MANY).then(|| {
        Finding::new(Kind::LeakedConsumers, Severity::Warning, message)
            .with(Details::figure("total", total), remedy)
    })
}
