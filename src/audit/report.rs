use super::snapshot::GroupSnapshot;
use super::{Finding, Kind, Severity};
use crate::model::Name;
use crate::queue::Lag;
use crate::store::streams::ConsumerInfo;

/// How long a group's pending entries have been idle, in milliseconds.
#[derive(Clone, Debug, Default)]
pub(crate) struct AgeStats {
    pub count: u64,
    pub min: i64,
    pub max: i64,
    sum: i128,
    /// One for each of `BUCKETS`.
    pub buckets: [u64; 6],
}

impl AgeStats {
    /// Each bucket's name, and the idle time at which it ends.
    pub(crate) const BUCKETS: [(&str, i64); 6] = [
        ("<1s", 1_000),
        ("1s-10s", 10_000),
        ("10s-1m", 60_000),
        ("1m-10m", 600_000),
        ("10m-1h", 3_600_000),
        (">1h", i64::MAX),
    ];

    pub(super) fn add(&mut self, idle: i64) {
        self.min = if self.count == 0 { idle } else { self.min.min(idle) };
        self.max = self.max.max(idle);
        self.count += 1;
        self.sum += i128::from(idle);
        self.buckets[Self::BUCKETS.iter().position(|&(_, end)| idle < end).unwrap_or(5)] += 1;
    }

    pub(crate) fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }
}

#[derive(Debug)]
pub(crate) struct GroupReport {
    pub stream: Name,
    pub group: Name,
    pub pending: u64,
    pub lag: Option<Lag>,
    pub consumer_count: u64,
    /// Empty if there are too many to list.
    pub consumers: Vec<ConsumerInfo>,
    pub ages: AgeStats,
    pub findings: Vec<Finding>,
}

impl GroupReport {
    pub(super) fn new(snapshot: GroupSnapshot, findings: Vec<Finding>) -> Self {
        Self {
            stream: snapshot.stream.key.clone(),
            pending: snapshot.group.pending,
            consumer_count: snapshot.group.consumers,
            group: snapshot.group.name,
            lag: snapshot.lag.ok(),
            consumers: snapshot.consumers.unwrap_or_default(),
            ages: snapshot.pel.ages,
            findings,
        }
    }
}

#[derive(Debug)]
pub(crate) struct DlqReport {
    pub key: Name,
    /// The dead letters that count: unfinished ones, and new enough.
    pub depth: u64,
}

/// What an audit found, and what it could not check.
#[derive(Debug, Default)]
pub struct AuditReport {
    pub(crate) groups: Vec<GroupReport>,
    pub(crate) dlqs: Vec<DlqReport>,
    /// Those that belong to no group.
    pub(crate) findings: Vec<Finding>,
    pub(crate) errors: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// Some warning is about a check that did not run.
    pub(crate) incomplete: bool,
    pub(super) pass_warnings: bool,
    pub(super) signal: Option<u8>,
}

impl AuditReport {
    /// Every finding: those of each group, then the rest.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.groups.iter().flat_map(|group| &group.findings).chain(&self.findings)
    }

    /// What could not be audited at all, such as a missing stream. The rest still was.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// Single checks that could not run, and other things to know.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// As `redlq audit` exits: 0 clean or info only, 1 a warning, 2 a critical finding, 3 an error.
    pub fn exit_code(&self) -> u8 {
        match (self.signal, self.findings().map(Finding::severity).max()) {
            (Some(signal), _) => 128 + signal,
            _ if !self.errors.is_empty() => 3,
            (_, Some(Severity::Critical)) => 2,
            (_, worst) => u8::from(worst.is_some_and(|worst| self.fails_on(worst))),
        }
    }

    pub(crate) fn fails_on(&self, severity: Severity) -> bool {
        severity >= if self.pass_warnings { Severity::Critical } else { Severity::Warning }
    }

    /// A server that is down fails every stream with the same words, which are reported once.
    pub(crate) fn fail(&mut self, error: impl std::fmt::Display) {
        let error = format!("{error:#}");
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    /// Warns that something was left unchecked.
    pub(super) fn warn(&mut self, warning: String) {
        self.incomplete = true;
        self.remark(warning);
    }

    /// A warning that leaves no gap in the audit.
    pub(super) fn remark(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// A check that the user may not run is a warning, given once. Any other failure is an error.
    pub(super) fn unchecked(&mut self, kind: Kind, why: &crate::store::StoreError) {
        use crate::store::Fault;
        let opening = format!("{} could not be checked: ", kind.as_str());
        if !matches!(why.fault, Fault::Denied | Fault::Other) {
            self.fail(why);
        } else if !self.warnings.iter().any(|warning| warning.starts_with(&opening)) {
            self.warn(format!("{opening}{why}"));
        }
    }
}
