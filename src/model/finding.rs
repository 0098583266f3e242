//! What an audit finds, and what mends it.

use strum::{Display, IntoStaticStr, VariantArray};

use super::{Error, Name, RedisCommand, State, StreamId};
use crate::limits::SHOWN_IDS;
use crate::words::listed;

/// How bad a finding is, from least to worst. It displays as `INFO`, `WARNING` or `CRITICAL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; it never fails an audit.
    Info,
    /// Needs attention.
    Warning,
    /// Messages are lost, stuck for good, or piling up.
    Critical,
}

/// Every kind of finding. Scripts know each by its name in kebab case, such as `group-lag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Kind {
    OrphanedPelEntry,
    UnreadEntriesLost,
    PoisonCandidate,
    PelGrowth,
    GroupLag,
    LagUnavailable,
    AbandonedGroup,
    NoWorker,
    PausedQueue,
    QueueDelay,
    StalePendingEntry,
    LeakedConsumers,
    DeadConsumerCandidate,
    DeadLetters,
    StrandedReservation,
    NoConsumerGroup,
    UntrimmedStream,
    MemoryPressure,
    EvictionRisk,
    PolicyViolation,
    OverdueJobs,
    StalledJobs,
    MissingJob,
    DeadSetFull,
    RetryingJobs,
    BlockedJobs,
    KeptJobs,
    RedeliveredJobs,
}

/// How many ids there are, and the lowest few.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    pub total: u64,
    pub shown: Vec<StreamId>,
}

impl Ids {
    pub(crate) fn add(&mut self, id: StreamId) {
        self.total += 1;
        if self.shown.len() < SHOWN_IDS || Some(&id) < self.shown.last() {
            let place = self.shown.partition_point(|shown| *shown < id);
            self.shown.insert(place, id);
            self.shown.truncate(SHOWN_IDS);
        }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.shown.iter().map(ToString::to_string)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Details {
    #[default]
    None,
    Ids(Ids),
    /// Named figures, some of which may be unknown.
    Figures(Vec<(&'static str, Option<u64>)>),
}

impl Details {
    pub(crate) fn figure(name: &'static str, value: u64) -> Self {
        Self::Figures(vec![(name, Some(value))])
    }
}

/// The operation of redlq's own that deals with a finding, on the finding's queue, or its key and group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fix {
    Triage,
    /// Shows the queue's jobs in this state.
    Show(State),
    /// Deletes the queue's done jobs.
    PurgeDone,
    Resume,
    /// Queues the delayed jobs that were due at this time.
    RunDue(i64),
    /// Nothing mends it but the operator, who can have the policy in force shown.
    ShowPolicy,
    Enforce,
    AckOrphans,
    QuarantinePoison,
    QuarantineUnclaimed,
    DeleteConsumers,
    DestroyGroups,
    Trim,
    /// Deletes the entries with these ids.
    Purge(Vec<Name>),
    FinishMove,
    GiveBackBorrowed,
    /// `idle` is set where the entries must be taken sooner than the stale threshold allows.
    Rescue {
        owners: Vec<Name>,
        how: Rescue,
        idle: Option<i64>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Rescue {
    Requeue,
    ClaimTo(Name),
}

/// What to do about a finding. Neither command can harm a healthy entry or a live consumer.
#[derive(Clone, Debug)]
pub struct Remedy {
    pub(crate) command: String,
    pub(crate) explanation: String,
    pub(crate) fix: Option<Fix>,
    /// The front end fills this in with the quoted words of the line that runs `fix`.
    pub(crate) shell: Option<Vec<String>>,
}

impl Remedy {
    pub(crate) fn new(command: RedisCommand, explanation: impl Into<String>) -> Self {
        Self {
            command: command.to_string(),
            explanation: explanation.into(),
            fix: None,
            shell: None,
        }
    }

    pub(crate) fn by(self, fix: Fix) -> Self {
        Self {
            fix: Some(fix),
            ..self
        }
    }

    /// One Redis command, as `redis-cli` reads it. Where no write is safe, it only reads.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// What the commands do, or what to do by hand.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    /// A `redlq` command line that does the whole job, if there is one.
    pub fn shell(&self) -> Option<String> {
        Some(self.shell.as_ref()?.join(" "))
    }
}

/// A message that names single jobs does so last, after these words.
const EXAMPLES: &str = " For instance: ";

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) stream: Option<Name>,
    /// The name of the queue that it is about, as a command takes it.
    pub(crate) queue: Option<Name>,
    pub(crate) group: Option<Name>,
    pub(crate) consumer: Option<Name>,
    pub(crate) kind: Kind,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    /// An error that the front end words, and adds to the message.
    pub(crate) cause: Option<Error>,
    pub(crate) details: Details,
    pub(crate) remedy: Option<Remedy>,
}

impl Finding {
    pub(crate) fn new(kind: Kind, severity: Severity, message: String) -> Self {
        Self {
            stream: None,
            queue: None,
            group: None,
            consumer: None,
            kind,
            severity,
            message,
            cause: None,
            details: Details::None,
            remedy: None,
        }
    }

    pub(crate) fn with(self, details: Details, remedy: Remedy) -> Self {
        Self {
            details,
            remedy: Some(remedy),
            ..self
        }
    }

    /// Adds the ids of some of the jobs that it is about to its message.
    pub(crate) fn for_instance(mut self, ids: &[Name]) -> Self {
        self.message += &format!("{EXAMPLES}{}.", listed(&ids[..ids.len().min(3)]));
        self
    }

    pub(crate) fn message_without_ids(&self) -> &str {
        self.message.split(EXAMPLES).next().unwrap_or_default()
    }

    pub(crate) fn on(self, key: &Name) -> Self {
        Self {
            stream: Some(key.clone()),
            ..self
        }
    }

    /// Its kind, as `redlq audit` names it: `orphaned-pel-entry`, `group-lag` and so on.
    pub fn kind(&self) -> &'static str {
        self.kind.into()
    }

    /// How bad it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A sentence for people. Its wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The stream or DLQ that it is about, unless it is about the server.
    pub fn stream(&self) -> Option<&[u8]> {
        self.stream.as_ref().map(Name::as_bytes)
    }

    /// The consumer group that it is about, if any.
    pub fn group(&self) -> Option<&[u8]> {
        self.group.as_ref().map(Name::as_bytes)
    }

    /// Every warning and critical finding has one.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }
}
