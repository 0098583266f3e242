//! `audit`: gathers a snapshot of each group and DLQ, then runs pure checks on it. Read-only.

mod checks;
mod dead_letters;

mod gather;
mod pel;
mod remedy;
mod report;
mod scope;
mod snapshot;
mod violations;

use std::time::Duration;

pub(crate) use checks::kinds;
pub(crate) use report::{AgeStats, DlqReport, GroupReport, Report};

use super::Client;
use crate::model::{Error, Kind, Name, Result, Warning};
use crate::policy::{Overrides, Policy, Thresholds};
use crate::store::Reader;
use crate::time;
use checks::{EVICTION_RISK, Subject};
use snapshot::ServerSnapshot;

/// What to audit, and where to draw the lines. The defaults are those of `redlq audit`.
#[derive(Clone, Debug, Default)]
pub struct AuditOptions {
    pub(crate) streams: Vec<Name>,
    /// Streams that are audited in these groups only.
    pub(crate) groups: Vec<(Name, Name)>,
    pub(crate) patterns: Vec<Name>,
    pub(crate) dlqs: Vec<Name>,
    pub(crate) thresholds: Overrides,
    pub(crate) dlq_since: Option<i64>,
    pub(crate) must_exist: bool,
    pub(crate) skip: Vec<Kind>,
}

impl AuditOptions {
    /// Audits nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Audits every consumer group of this stream.
    #[must_use]
    pub fn stream(mut self, key: impl AsRef<[u8]>) -> Self {
        self.streams.push(key.as_ref().into());
        self
    }

    /// Audits the streams and DLQs that match a Redis glob.
    #[must_use]
    pub fn matching(mut self, pattern: impl AsRef<[u8]>) -> Self {
        self.patterns.push(pattern.as_ref().into());
        self
    }

    /// Checks the depth of this dead-letter queue.
    #[must_use]
    pub fn dlq(mut self, key: impl AsRef<[u8]>) -> Self {
        self.dlqs.push(key.as_ref().into());
        self
    }

    /// A pending entry that has been idle this long is stale.
    #[must_use]
    pub fn stale_after(mut self, idle: Duration) -> Self {
        self.thresholds.stale_after = Some(time::millis(idle));
        self
    }

    /// A consumer that has been idle this long may be dead.
    #[must_use]
    pub fn dead_consumer_after(mut self, idle: Duration) -> Self {
        self.thresholds.dead_after = Some(time::millis(idle));
        self
    }

    /// A pending entry that was delivered more often than this is poison.
    #[must_use]
    pub fn poison_threshold(mut self, deliveries: u64) -> Self {
        self.thresholds.poison = Some(deliveries);
        self
    }

    /// The numbers of unread entries at which a group gets a warning and a critical finding.
    #[must_use]
    pub fn lag_levels(mut self, warn: u64, critical: u64) -> Self {
        self.thresholds.lag = [Some(warn), Some(critical)];
        self
    }

    /// The same for pending entries.
    #[must_use]
    pub fn pending_levels(mut self, warn: u64, critical: u64) -> Self {
        self.thresholds.pel = [Some(warn), Some(critical)];
        self
    }

    /// The same for the depth of a dead-letter queue.
    #[must_use]
    pub fn dlq_levels(mut self, warn: u64, critical: u64) -> Self {
        self.thresholds.dlq = [Some(warn), Some(critical)];
        self
    }

    pub(crate) fn check_scope(&self, policy: &Policy) -> Result<()> {
        if self.names_nothing() && policy.is_empty() {
            return Err(Error::NothingToAudit);
        }
        Ok(())
    }

    fn names_nothing(&self) -> bool {
        self.streams.is_empty() && self.patterns.is_empty() && self.dlqs.is_empty()
    }

    fn wants(&self, kind: Kind) -> bool {
        !self.skip.contains(&kind)
    }
}

/// One audit in progress.
struct Audit<'a> {
    reader: &'a Reader,
    options: &'a AuditOptions,
    policy: &'a Policy,
    now: i64,
    report: Report,
}

impl Audit<'_> {
    fn thresholds(&self, key: &Name) -> Thresholds {
        self.policy.thresholds(key, &self.options.thresholds)
    }
}

pub(crate) fn audit(
    reader: &Reader,
    options: &AuditOptions,
    Client { policy, cancel, .. }: Client,
) -> Report {
    reader.obey(cancel);
    let mut audit = Audit {
        reader,
        options,
        policy,
        now: reader.now(),
        report: Report::default(),
    };
    if reader.is_replica() {
        audit.report.warn(Warning::Replica);
    }
    let mut scope = audit.scope();
    let mut groups = audit.gather(&scope.streams);
    let retry_streams = audit.follow_frameworks(&groups, &mut scope);
    groups.extend(audit.gather(&retry_streams));
    for group in groups {
        let findings = checks::judge(Subject::Group(&group));
        audit.report.groups.push(GroupReport::new(group, findings));
    }
    scope.streams.extend(retry_streams);
    audit.check_dlqs(&scope.dlqs);
    audit.check_reservations(&scope);
    audit.check_policy(&scope);

    let mut report = audit.report;
    if options.wants(EVICTION_RISK) {
        match reader.eviction_policy() {
            Ok(eviction_policy) => {
                report
                    .findings
                    .extend(checks::judge(Subject::Server(&ServerSnapshot {
                        eviction_policy,
                    })))
            }
            Err(error) => report.unchecked(EVICTION_RISK, error),
        }
    }
    for findings in report.each_list() {
        findings.retain(|finding| options.wants(finding.kind));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    }
    if reader.is_cancelled() {
        report.warn(Warning::Interrupted);
    }
    report
}
