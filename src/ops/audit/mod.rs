//! `audit`: gathers a snapshot of each group and DLQ, then runs pure checks on it. Read-only.

pub(crate) mod census;
mod checks;
mod dead_letters;
mod discovery;
mod folding;
mod gather;
mod job_queues;
mod memory;
mod misnamed;
mod pel;
mod remedy;
mod report;
mod scope;
mod second_look;
mod servers;
mod snapshot;
mod states;
mod streams;
mod violations;

use std::time::Duration;

pub(crate) use discovery::Discovery;
pub(crate) use report::{AgeStats, Counted, DlqReport, GroupReport, QueueReport, Report};

use super::Client;
use super::identify::Wanted;
use crate::model::{ContainerKind, Error, Finding, KeyGlob, Kind, Name, Result, Warning};
use crate::policy::{Overrides, Policy, Thresholds};
use crate::store::Reader;
use crate::time;

/// What to audit, and where to draw the lines. The defaults are those of `redlq audit`.
#[derive(Clone, Debug, Default)]
pub struct AuditOptions {
    pub(crate) streams: Vec<Name>,
    /// Streams that are audited in these groups only.
    pub(crate) groups: Vec<(Name, Name)>,
    pub(crate) patterns: Vec<Name>,
    pub(crate) exclude: Vec<KeyGlob>,
    pub(crate) dlqs: Vec<Name>,
    /// Lists that are work queues.
    pub(crate) queues: Vec<Name>,
    /// Only what an overview needs is read: no DLQ, no policy, and one page of each group's pending entries.
    pub(crate) is_brief: bool,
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
        let named = [&self.streams, &self.patterns, &self.dlqs, &self.queues];
        !self.is_brief && named.iter().all(|names| names.is_empty())
    }

    /// Whether a scan may look for keys that the scope does not cover yet.
    fn may_search(&self) -> bool {
        let is_only_named = self.is_brief && self.patterns.is_empty();
        !is_only_named && !self.is_about_everything()
    }

    fn is_about_everything(&self) -> bool {
        self.patterns.contains(&"*".into())
    }

    fn excludes(&self, key: &Name) -> bool {
        self.exclude.iter().any(|glob| glob.matches(key))
    }

    /// Whether only some of the stream's groups are audited.
    fn narrows(&self, stream: &Name) -> bool {
        self.groups.iter().any(|(key, _)| key == stream)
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

pub(crate) fn audit(reader: &Reader, options: &AuditOptions, client: Client) -> Report {
    audit_again(reader, options, client, &mut Discovery::default())
}

/// One of a series of audits with the same options, which scan only as often as `found` sees fit.
pub(crate) fn audit_again(
    reader: &Reader,
    options: &AuditOptions,
    client: Client,
    found: &mut Discovery,
) -> Report {
    reader.obey(client.cancel);
    let wanted = Wanted {
        patterns: options.patterns.clone(),
        exclude: options.exclude.clone(),
        ..Wanted::default()
    };
    found.refresh(reader, client.policy, &wanted, client.sink);
    let mut report = judge(reader, options, client.policy, found);
    for error in &found.inventory.errors {
        report.fail(error.clone());
    }
    for pattern in found.inventory.fruitless.iter().cloned() {
        let wanted = "stream, DLQ or job framework's queue";
        let glob = KeyGlob::parse(&pattern.to_string());
        let mut keys = options.queues.iter().chain(&found.lists);
        if !glob.is_ok_and(|glob| keys.any(|key| glob.matches(key))) {
            report.fail(Error::NoMatch { pattern, wanted });
            report.name_other_databases();
        }
    }
    if reader.is_cancelled() {
        report.warn(Warning::Interrupted);
    }
    found.note(&report.errors);
    report
}

/// The finding about a DLQ whose depth is known already, if it has one.
pub(crate) fn judge_depth(
    key: &Name,
    kind: ContainerKind,
    depth: u64,
    thresholds: Thresholds,
) -> Option<Finding> {
    checks::of_dlq(&snapshot::DlqSnapshot {
        key,
        kind,
        groups: &[],
        finished: 0,
        depth,
        capped: false,
        since: None,
        thresholds,
    })
}

/// Audits what the options name, and what their patterns were `found` to match.
pub(crate) fn judge(
    reader: &Reader,
    options: &AuditOptions,
    policy: &Policy,
    found: &mut Discovery,
) -> Report {
    let mut audit = Audit {
        reader,
        options,
        policy,
        now: reader.now(),
        report: Report::new(options),
    };
    let mut scope = audit.scope(&mut found.inventory);
    let mut groups = audit.gather(&scope.streams);
    let retry_streams = audit.follow_frameworks(&groups, &mut scope);
    groups.extend(audit.gather(&retry_streams));
    scope.streams.extend(retry_streams);
    audit.check_job_queues(found, &mut scope);
    if !options.is_brief {
        audit.check_dlqs(&scope.dlqs);
        audit.check_reservations(&scope);
        audit.check_policy(&scope);
    }
    let servers = audit.read_servers(&scope);
    audit.check_replica(&groups, &servers);
    audit.check_dlq_names(&scope);
    audit.check_streams(&scope.streams, &groups, &servers);
    audit.check_states(&scope.streams, &groups, &servers);
    audit.check_servers(&scope, servers);
    for group in groups {
        let findings = checks::of_group(&group);
        audit.report.groups.push(GroupReport::new(group, findings));
    }

    let mut report = audit.report;
    found
        .inventory
        .others
        .retain(|key, _| !scope.keys.contains(key));
    report.unchecked = found.inventory.unchecked(|key| scope.has_dlq(key));
    report.dlq_keys = scope.dlqs;
    for findings in report.each_list() {
        findings.retain(|finding| options.wants(finding.kind));
    }
    folding::fold(&mut report);
    for findings in report.each_list() {
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    }
    report
}
