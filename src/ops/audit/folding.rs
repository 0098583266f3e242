//! Folds findings that have one cause into the finding about that cause.

use std::collections::HashSet;

use super::Report;
use crate::model::{Finding, Kind, Name, State};

/// A queue with no worker is not also too slow, and its delayed jobs are overdue for the same reason.
/// The finding that stays is as bad as the worst that it stands for.
pub(super) fn fold(report: &mut Report) {
    let overdue = |finding: &Finding| {
        finding
            .stream
            .clone()
            .filter(|_| finding.kind == Kind::OverdueJobs)
    };
    let shared: HashSet<Name> = report.findings.iter().filter_map(overdue).collect();
    let mut explained = HashSet::new();
    let hint = report.hint_at_other_databases();
    for queue in &mut report.queues {
        let Some(at) = queue
            .findings
            .iter()
            .position(|finding| finding.kind == Kind::NoWorker)
        else {
            continue;
        };
        let mut cause = queue.findings.remove(at);
        let delayed = queue
            .queue
            .locations
            .iter()
            .filter(|location| State::DELAYED.iter().any(|&state| location.holds(state)));
        let delayed: HashSet<_> = delayed.map(|location| location.key.clone()).collect();
        let mut is_overdue = !delayed.is_disjoint(&shared);
        queue.findings.retain(|finding| {
            let is_late = overdue(finding).is_some_and(|key| delayed.contains(&key));
            let follows = is_late || matches!(finding.kind, Kind::QueueDelay | Kind::GroupLag);
            if follows {
                cause.severity = cause.severity.max(finding.severity);
            }
            is_overdue |= is_late;
            !follows
        });
        if is_overdue {
            cause.message += " Delayed jobs are overdue as a result.";
        }
        if let Some(hint) = &hint {
            cause.message += &format!(" {hint}");
        }
        queue.findings.insert(0, cause);
        explained.extend(delayed);
    }
    report
        .findings
        .retain(|finding| !overdue(finding).is_some_and(|key| explained.contains(&key)));
}
