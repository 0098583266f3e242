use std::fmt;

use crate::limits::SHOWN_IDS;
use crate::model::{Name, StreamId};
use crate::policy::Levels;
use crate::words::CommandLine;

/// How bad a finding is, from least to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; it never fails an audit.
    Info,
    /// Needs attention.
    Warning,
    /// Messages are lost, stuck for good, or piling up.
    Critical,
}

impl Severity {
    pub(crate) fn at(value: u64, levels: Levels) -> Option<Self> {
        match value {
            0 => None,
            _ if value >= levels.critical => Some(Self::Critical),
            _ => (value >= levels.warn).then_some(Self::Warning),
        }
    }
}

/// `INFO`, `WARNING` or `CRITICAL`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "INFO",
            Self::Warning => "WARNING",
            Self::Critical => "CRITICAL",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    PelGrowth,
    Orphaned,
    Poison,
    Stale,
    DeadConsumer,
    GroupLag,
    LagUnavailable,
    UnreadLost,
    Abandoned,
    LeakedConsumers,
    DeadLetters,
    Stranded,
    EvictionRisk,
    PolicyViolation,
}

impl Kind {
    pub(crate) const ALL: [(Self, &str); 14] = [
        (Self::PelGrowth, "pel-growth"),
        (Self::Orphaned, "orphaned-pel-entry"),
        (Self::Poison, "poison-candidate"),
        (Self::Stale, "stale-pending-entry"),
        (Self::DeadConsumer, "dead-consumer-candidate"),
        (Self::GroupLag, "group-lag"),
        (Self::LagUnavailable, "lag-unavailable"),
        (Self::UnreadLost, "unread-entries-lost"),
        (Self::Abandoned, "abandoned-group"),
        (Self::LeakedConsumers, "leaked-consumers"),
        (Self::DeadLetters, "dead-letters"),
        (Self::Stranded, "stranded-reservation"),
        (Self::EvictionRisk, "eviction-risk"),
        (Self::PolicyViolation, "policy-violation"),
    ];

    pub(crate) fn as_str(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// How many ids there are, and the first few.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    pub total: u64,
    pub shown: Vec<StreamId>,
}

impl Ids {
    pub(super) fn add(&mut self, id: StreamId) {
        self.total += 1;
        if self.shown.len() < SHOWN_IDS {
            self.shown.push(id);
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
    pub(super) fn figure(name: &'static str, value: u64) -> Self {
        Self::Figures(vec![(name, Some(value))])
    }
}

/// What to do about a finding. Neither command can harm a healthy entry or a live consumer.
#[derive(Clone, Debug)]
pub struct Remedy {
    pub(crate) command: String,
    pub(crate) explanation: String,
    pub(crate) shell: Option<CommandLine>,
}

impl Remedy {
    pub(super) fn new(command: CommandLine, explanation: impl Into<String>) -> Self {
        Self { command: command.for_redis_cli(), explanation: explanation.into(), shell: None }
    }

    pub(super) fn with_shell(self, shell: CommandLine) -> Self {
        Self { shell: Some(shell), ..self }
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
        self.shell.as_ref()?.for_shell()
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) stream: Option<Name>,
    pub(crate) group: Option<Name>,
    pub(crate) consumer: Option<Name>,
    pub(crate) kind: Kind,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) details: Details,
    pub(crate) remedy: Option<Remedy>,
}

impl Finding {
    pub(super) fn new(kind: Kind, severity: Severity, message: String) -> Self {
        Self {
            stream: None,
            group: None,
            consumer: None,
            kind,
            severity,
            message,
            details: Details::None,
            remedy: None,
        }
    }

    pub(super) fn with(self, details: Details, remedy: Remedy) -> Self {
        Self { details, remedy: Some(remedy), ..self }
    }

    pub(super) fn on(self, key: &Name) -> Self {
        Self { stream: Some(key.clone()), ..self }
    }

    /// Its kind, as `redlq audit` names it: `orphaned-pel-entry`, `group-lag` and so on.
    pub fn kind(&self) -> &'static str {
        self.kind.as_str()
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
