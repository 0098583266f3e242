//! `audit`: gathers a snapshot of each group and DLQ, then runs pure checks on it. Read-only.

mod checks;
mod dead_letters;
mod finding;
mod gather;
mod pel;
mod remedy;
mod report;
mod scope;
mod snapshot;
mod violations;

use std::time::Duration;

pub(crate) use finding::{Details, Kind};
pub use finding::{Finding, Remedy, Severity};
pub use report::AuditReport;
pub(crate) use report::{AgeStats, DlqReport, GroupReport};

use crate::model::Name;
use crate::policy::{Overrides, Policy};
use crate::store::Reader;
use crate::time;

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
    pub(crate) pass_warnings: bool,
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

    pub(crate) fn check_scope(&self, policy: &Policy) -> anyhow::Result<()> {
        anyhow::ensure!(
            !(self.names_nothing() && policy.is_empty()),
            "nothing to audit; name a stream, or give --match, --dlq or a policy file (--config)"
        );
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
    tools: remedy::Tools,
    now: i64,
    report: AuditReport,
}

pub(crate) fn audit(reader: &Reader, options: &AuditOptions, policy: &Policy) -> AuditReport {
    let tools = remedy::Tools::new(reader, options, policy);
    let mut audit =
        Audit { reader, options, policy, tools, now: reader.now(), report: AuditReport::default() };
    if reader.is_replica() {
        audit.report.warn("this server is a replica, where idle times and delivery counts drift, so stale-pending-entry, poison-candidate, dead-consumer-candidate, abandoned-group, leaked-consumers and overdue policy limits were not judged; audit the primary for those".into());
    }
    let mut scope = audit.scope();
    let mut groups = audit.gather(&scope.streams);
    let retry_streams = audit.follow_eggai(&groups, &mut scope);
    groups.extend(audit.gather(&retry_streams));
    for group in groups {
        let findings = checks::of_group(&group, &audit.tools);
        audit.report.groups.push(GroupReport::new(group, findings));
    }
    scope.streams.extend(retry_streams);
    audit.check_dlqs(&scope.dlqs);
    audit.check_reservations(&scope);
    audit.check_policy(&scope);
    if options.wants(Kind::EvictionRisk) {
        match reader.eviction_policy() {
            Ok(policy) => audit.report.findings.extend(policy.as_deref().map(checks::eviction_risk::check)),
            Err(error) => audit.report.unchecked(Kind::EvictionRisk, &error),
        }
    }

    let mut report = audit.report;
    for findings in report.groups.iter_mut().map(|group| &mut group.findings).chain([&mut report.findings]) {
        findings.retain(|finding| options.wants(finding.kind));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    }
    report.pass_warnings = options.pass_warnings;
    report.signal = reader.stop().signal();
    if report.signal.is_some() {
        report.warn("interrupted, so this report is incomplete".into());
    }
    report
}
