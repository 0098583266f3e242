use super::{Details, Finding, Kind, Remedy, Severity, Tools};
use crate::model::Name;
use crate::transfer::{Action, Report};
use crate::words::{CommandLine, number};

fn look_at(key: &Name) -> CommandLine {
    CommandLine::new("TYPE").arg(key)
}

/// A part of the policy that `enforce` can't apply.
pub(in crate::audit) fn broken(key: &Name, problem: &str) -> Finding {
    let remedy = Remedy::new(
        look_at(key),
        "Correct the policy file or the key; `redlq status` shows what is in force.",
    );
    Finding::new(Kind::PolicyViolation, Severity::Critical, format!("{problem}."))
        .on(key)
        .with(Details::None, remedy)
}

/// Only a warning: the queue is still enforced, and the group may be one that is yet to be deployed.
pub(in crate::audit) fn unknown_group(key: &Name, problem: &str) -> Finding {
    Finding { severity: Severity::Warning, ..broken(key, problem) }
}

/// `pass` is a dry run of `enforce`.
pub(in crate::audit) fn overdue(key: &Name, pass: &Report, tools: &Tools) -> Option<Finding> {
    let total = Some(pass.moved()).filter(|&total| total > 0)?;
    let actions = [
        (Action::Redelivered, "redeliver"),
        (Action::DeadLettered, "dead-letter"),
        (Action::Expired, "expire"),
        (Action::Removed, "remove"),
    ];
    let due = actions
        .into_iter()
        .map(|(action, verb)| (pass.count(|flow| flow.action == action), verb))
        .filter(|(count, _)| *count > 0);
    let due: Vec<_> = due.map(|(count, verb)| format!("{} to {verb}", number(count))).collect();
    let message = format!(
        "Entries are past due by the policy, so enforce seems not to be running: {}.",
        due.join(", ")
    );
    let remedy = Remedy::new(
        look_at(key),
        "Apply the policy now, and check the cron job or service that should do so.",
    );
    let remedy = remedy.with_shell(tools.redlq("enforce", &[], CommandLine::default()));
    Some(
        Finding::new(Kind::PolicyViolation, Severity::Warning, message)
            .on(key)
            .with(Details::figure("total", total), remedy),
    )
}
