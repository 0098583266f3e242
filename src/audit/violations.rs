//! Finds what is past due by asking what a dry run of `enforce` would have done a while ago.

use super::checks::policy_violation;
use super::scope::Scope;
use super::{Audit, Kind};
use crate::enforce::{self, Clock};
use crate::model::Name;
use crate::policy::Policy;
use crate::transfer::Run;

type Part = fn(&mut Run, &Policy, &Name, Clock) -> anyhow::Result<()>;

impl Audit<'_> {
    pub(super) fn check_policy(&mut self, scope: &Scope) {
        let policy = self.policy;
        if policy.path.is_none() || !self.options.wants(Kind::PolicyViolation) {
            return;
        }
        let queues = policy
            .queues
            .keys()
            .filter(|key| scope.keys.contains(key))
            .map(|key| (key, enforce::enforce_queue as Part));
        let dlqs = policy
            .dead_letters
            .keys()
            .filter(|key| scope.dlqs.contains(key))
            .map(|key| (key, enforce::retain as Part));
        let clock = Clock::read(self.reader);
        for (key, part) in queues.chain(dlqs) {
            let clock = clock.with_grace(self.thresholds_for(key).stale_after);
            let pass = Run::dry(self.reader, &mut ()).perform(|run| part(run, policy, key, clock));
            self.report
                .findings
                .extend(pass.misconfigured.iter().map(|problem| policy_violation::broken(key, problem)));
            if !self.reader.is_replica() {
                self.report.findings.extend(policy_violation::overdue(key, &pass, &self.tools));
            }
            for error in pass.errors.iter().filter(|error| !pass.misconfigured.contains(error)) {
                self.report.warn(format!("policy-violation could not be checked: {error}"));
            }
        }
        for stream in &scope.streams {
            let unknown = policy.queues.get(&stream.key).map(|queue| enforce::unknown_groups(stream, queue));
            let finding = |problem: String| policy_violation::unknown_group(&stream.key, &problem);
            self.report.findings.extend(unknown.into_iter().flatten().map(finding));
        }
    }
}
