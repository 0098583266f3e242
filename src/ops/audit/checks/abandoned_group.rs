use super::{Check, Details, Finding, GroupSnapshot, Judge, Kind, Remedy, Severity, groups_of};
use crate::time;

pub(in crate::ops::audit) const KIND: Kind = Kind("abandoned-group");
pub(super) const CHECK: Check = Check {
    kinds: &[KIND],
    judge: Judge::Group(check),
};

fn check(group: &GroupSnapshot) -> Option<Finding> {
    let waited = group.now.saturating_sub(group.oldest_unread?.time());
    if waited < group.thresholds.dead_after {
        return None;
    }
    let message = format!(
        "The oldest unread entry has waited {}, and no consumer was seen in the last {}.",
        time::rough(waited),
        time::rough(group.thresholds.dead_after)
    );
    let details = Details::Figures(vec![("lag", group.lag.as_ref().ok().map(|lag| lag.count))]);
    let remedy = Remedy::new(
        groups_of(group),
        "Start this group's consumers. If the group is no longer needed, remove it with XGROUP DESTROY.",
    );
    Some(Finding::new(KIND, Severity::Warning, message).with(details, remedy))
}
