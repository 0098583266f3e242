use super::{Details, Finding, Fix, GroupSnapshot, Kind, Remedy, Severity, groups_of};
use crate::time;

/// Destroying is offered only beside a group that is being read, and only after long. Otherwise the
/// service may just be down, or not deployed yet.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let waited = group.now.saturating_sub(group.oldest_unread?.time());
    if !group.is_unattended() || waited < group.thresholds.dead_after {
        return None;
    }
    let waiting = match group.delay() {
        Some(delay) => format!("The oldest unread entry has waited {}", time::rough(delay)),
        None => "There are unread entries".into(),
    };
    let message = format!(
        "{waiting}, and no consumer was seen in the last {}.",
        time::rough(group.thresholds.dead_after)
    );
    let details = Details::Figures(vec![("lag", group.lag.as_ref().ok().map(|lag| lag.count))]);
    let long = group.thresholds.destroy_after;
    let mut consumers = group.consumers.iter().flatten();
    let is_long = group.delay() >= Some(long) && consumers.all(|consumer| consumer.idle >= long);
    let remedy = if group.may_be_leaked && is_long && group.group.pending == 0 {
        let advice = "Start this group's consumers. If no abandoned group of this stream is needed any more, destroy them all.";
        Remedy::new(groups_of(group), advice).by(Fix::DestroyGroups)
    } else {
        let advice = "Start this group's consumers. If the group is no longer needed, remove it with XGROUP DESTROY.";
        Remedy::new(groups_of(group), advice)
    };
    Some(Finding::new(Kind::AbandonedGroup, Severity::Warning, message).with(details, remedy))
}
