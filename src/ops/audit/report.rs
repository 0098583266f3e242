use super::AuditOptions;
use super::census::Counts;
use super::snapshot::GroupSnapshot;
use crate::framework::Queue;
use crate::model::{Error, Fault, Finding, Kind, Name, StoreError, Warning};
use crate::ops::identify::Family;

use crate::store::Lag;
use crate::store::stream::ConsumerInfo;
use crate::words::listed;

/// These checks are about the server or about redlq's own work, or other evidence stands in for
/// what they could not read. Any other that can't run leaves a queue's health unknown.
const ONLY_NOTED: [Kind; 7] = [
    Kind::MemoryPressure,
    Kind::EvictionRisk,
    Kind::NoConsumerGroup,
    Kind::UntrimmedStream,
    Kind::KeptJobs,
    Kind::StrandedReservation,
    Kind::PolicyViolation,
];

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
        if self.count == 0 || idle < self.min {
            self.min = idle;
        }
        self.max = self.max.max(idle);
        self.count += 1;
        self.sum += i128::from(idle);
        let bucket = Self::BUCKETS.iter().position(|&(_, end)| idle < end);
        self.buckets[bucket.unwrap_or(5)] += 1;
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
    /// How long the oldest unread entry has waited, if there is one and its id is a time.
    pub delay: Option<i64>,
    /// Some part of the group could not be read, so having no findings does not make it healthy.
    pub is_partial: bool,
    pub findings: Vec<Finding>,
}

impl GroupReport {
    pub(super) fn new(snapshot: GroupSnapshot, findings: Vec<Finding>) -> Self {
        Self {
            delay: snapshot.delay(),
            is_partial: snapshot.is_partial
                || (snapshot.replica && snapshot.group.pending > 0)
                || snapshot.lag.is_err()
                || snapshot.consumers.is_none(),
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

/// A job framework's queue, or a list that was named as a queue. What is `None` could not be seen.
#[derive(Debug)]
pub(crate) struct QueueReport {
    pub key: Name,
    /// What it is called, which works as an argument.
    pub name: Name,

    pub queue: Queue,
    pub framework: Option<&'static str>,
    pub dlq: Option<Name>,
    pub length: Option<u64>,
    pub delay: Option<i64>,
    pub workers: Option<u64>,
    pub is_paused: bool,
    pub(super) keep_fewer: &'static str,
    /// See [`GroupReport::is_partial`].
    pub is_partial: bool,
    pub findings: Vec<Finding>,
}

/// The jobs of one queue or stream in each state.
#[derive(Debug)]
pub(crate) struct Counted {
    pub key: Name,
    pub name: Name,
    pub framework: Option<&'static str>,
    pub counts: Counts,
}

/// What an audit found, and what it could not check.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub groups: Vec<GroupReport>,
    pub queues: Vec<QueueReport>,
    /// One for each of the `queues`, and then one for each stream.
    pub counted: Vec<Counted>,
    /// The length of each stream.
    pub streams: Vec<(Name, u64)>,
    /// Every DLQ in the scope, whether or not it was read.
    pub dlq_keys: Vec<Name>,
    pub dlqs: Vec<DlqReport>,
    pub unchecked: Vec<Family>,
    /// Those that belong to no group and no queue.
    pub findings: Vec<Finding>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
    /// Some warning is about a check that did not run.
    pub incomplete: bool,
    /// The server's other databases that hold keys.
    pub other_databases: Vec<u32>,
    /// The DLQs that were named, and that do not exist.
    pub(super) missing_dlqs: Vec<Name>,
    /// It is an overview, in which a check that can't run is no error.
    is_brief: bool,
    /// The text of each error and warning so far.
    said: std::collections::HashSet<String>,
    /// The kinds of finding that nobody asked for, or that have been reported as not checked.
    left_out: Vec<Kind>,
}

impl Report {
    pub(super) fn new(options: &AuditOptions) -> Self {
        Self {
            left_out: options.skip.clone(),
            is_brief: options.is_brief,
            ..Self::default()
        }
    }

    pub(super) fn add_dlq(&mut self, key: &Name, depth: u64) {
        let key = key.clone();
        self.dlqs.push(DlqReport { key, depth });
    }

    /// A queue that nobody takes from is often one whose workers use another database.
    pub(super) fn hint_at_other_databases(&self) -> Option<String> {
        match &self.other_databases[..] {
            [] => None,
            [only] => Some(format!(
                "Database {only} holds keys too; the workers may be using that."
            )),
            several => Some(format!(
                "Databases {} hold keys too; the workers may be using one of those.",
                listed(several)
            )),
        }
    }

    pub(super) fn name_other_databases(&mut self) {
        if !self.other_databases.is_empty() {
            let others = listed(&self.other_databases);
            self.remark(Warning::Framework(format!(
                "other databases of this server hold keys: {others}"
            )));
        }
    }

    pub(crate) fn each_list(&mut self) -> impl Iterator<Item = &mut Vec<Finding>> {
        self.groups
            .iter_mut()
            .map(|group| &mut group.findings)
            .chain(self.queues.iter_mut().map(|queue| &mut queue.findings))
            .chain([&mut self.findings])
    }

    /// A server that is down fails every stream in the same way, which is reported once.
    pub(super) fn fail(&mut self, error: impl Into<Error>) {
        let error = error.into();
        if self.said.insert(error.to_string()) {
            self.errors.push(error);
        }
    }

    /// Warns that something was left unchecked.
    pub(super) fn warn(&mut self, warning: Warning) {
        self.incomplete = true;
        self.remark(warning);
    }

    /// A warning that leaves no gap in the audit.
    pub(super) fn remark(&mut self, warning: Warning) {
        if self.said.insert(warning.to_string()) {
            self.warnings.push(warning);
        }
    }

    /// Something without which a queue's health is unknown.
    pub(super) fn give_up(&mut self, error: Error) {
        if self.is_brief {
            self.warn(Warning::Problem(error));
        } else {
            self.incomplete = true;
            self.fail(error);
        }
    }

    /// A check that could not run. Each kind is reported once.
    pub(super) fn unchecked(&mut self, kind: Kind, why: StoreError) {
        if !matches!(why.fault(), Fault::Denied | Fault::WrongType | Fault::Other) {
            return self.fail(why);
        }
        if self.left_out.contains(&kind) {
            return;
        }
        self.left_out.push(kind);
        if self.is_brief || ONLY_NOTED.contains(&kind) {
            self.warn(Warning::CheckFailed {
                kind,
                why: Box::new(why.into()),
            });
        } else {
            self.give_up(Error::Unjudged {
                kind,
                why: why.into(),
            });
        }
    }
}
