use super::{Details, Finding, Fix, Kind, RedisCommand, Remedy, Severity};
use crate::engine::{Action, Report};
use crate::model::{Error, Name, Skip, Warning};
use crate::words::number;

/// `pass` is a dry run of `enforce` on the key.
pub(in crate::ops::audit) fn check(key: &Name, pass: &Report, replica: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    for error in pass.errors.iter() {
        if error.is_in_the_request() {
            findings.push(misconfigured(key, error, Severity::Critical));
        }
    }
    if !replica {
        findings.extend(overdue(key, pass));
    }
    for tally in &pass.skips {
        if let Some(Skip::NoAge(error)) = &tally.skip {
            findings.push(misconfigured(key, error, Severity::Warning));
        }
    }
    // The queue is still enforced, and the group may be one that is yet to be deployed.
    for warning in pass.warnings.iter() {
        if let Warning::Problem(error @ Error::UnknownPolicyGroup(_)) = warning {
            findings.push(misconfigured(key, error, Severity::Warning));
        }
    }
    findings
}

fn look_at(key: &Name) -> RedisCommand {
    RedisCommand::new("TYPE").arg(key)
}

/// A part of the policy that `enforce` can't apply.
fn misconfigured(key: &Name, error: &Error, severity: Severity) -> Finding {
    let remedy = Remedy::new(look_at(key), "Correct the policy file or the key.");
    let finding = Finding::new(Kind::PolicyViolation, severity, String::new())
        .on(key)
        .with(Details::None, remedy.by(Fix::ShowPolicy));
    Finding {
        cause: Some(error.clone()),
        ..finding
    }
}

fn overdue(key: &Name, pass: &Report) -> Option<Finding> {
    let total = pass.moved();
    if total == 0 {
        return None;
    }
    let mut due = Vec::new();
    for (action, verb) in [
        (Action::Redelivered, "redeliver"),
        (Action::DeadLettered, "dead-letter"),
        (Action::Expired, "expire"),
        (Action::Removed, "remove"),
    ] {
        if let count @ 1.. = pass.count(|flow| flow.action == action) {
            due.push(format!("{} to {verb}", number(count)));
        }
    }
    let message = format!(
        "Entries are past due by the policy, so enforce seems not to be running: {}.",
        due.join(", ")
    );
    let remedy = Remedy::new(
        look_at(key),
        "Apply the policy now, and check the cron job or service that should do so.",
    );
    let remedy = remedy.by(Fix::Enforce);
    Some(
        Finding::new(Kind::PolicyViolation, Severity::Warning, message)
            .on(key)
            .with(Details::figure("total", total), remedy),
    )
}
