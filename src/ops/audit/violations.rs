//! Finds what is past due by asking what a dry run of `enforce` would have done a while ago.

use super::Audit;
use super::checks;
use super::scope::Scope;
use crate::engine::Run;
use crate::model::{Kind, Name, Result, Warning};
use crate::ops::enforce::{self, Clock};

impl Audit<'_> {
    pub(super) fn check_policy(&mut self, scope: &Scope) {
        let policy = self.policy;
        if policy.path.is_none() || !self.options.wants(Kind::PolicyViolation) {
            return;
        }
        let clock = Clock::read(self.reader);
        for key in policy.queues.keys().filter(|key| scope.keys.contains(key)) {
            self.check_pass(key, clock, enforce::enforce_queue);
        }
        for key in policy.dead_letters.keys().filter(|key| scope.has_dlq(key)) {
            self.check_pass(key, clock, |run, key, clock| {
                enforce::retain(run, key, clock, None)
            });
        }
    }

    fn check_pass(
        &mut self,
        key: &Name,
        clock: Clock,
        part: fn(&mut Run, &Name, Clock) -> Result<()>,
    ) {
        let clock = clock.with_grace(self.thresholds(key).stale_after);
        let pass = Run::dry(self.reader, self.policy, &mut ()).perform(|run| part(run, key, clock));
        let findings = checks::of_policy(key, &pass, self.reader.is_replica());
        self.report.findings.extend(findings);
        for error in pass.errors.iter().cloned() {
            if !error.is_in_the_request() {
                self.report.warn(Warning::CheckFailed {
                    kind: Kind::PolicyViolation,
                    why: error.into(),
                });
            }
        }
    }
}
