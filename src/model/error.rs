//! Why an operation, or a part of one, could not be done.

use std::path::PathBuf;

use super::{ContainerKind, Fault, KeyType, Kind, Name, State, StoreError};
use crate::limits;
use crate::words::{clipped, counted, listed, number};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// An option of a redrive that a job framework may be unable to honour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobOption {
    To,
    ToGroup,
    Bypass,
    KeepMetadata,
    Strip,
    Unwrap,
    Wrap,
    Push,
    Transform,
    Retries,
    Dedupe,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{cause}. Up to {} may have moved, each in full or not at all", counted(*.count, "more entry"))]
    InDoubt { cause: Box<StoreError>, count: u64 },
    #[error("{cause}. The script stopped part-way, so up to {} may have been half moved", counted(*.count, "more entry"))]
    HalfDone { cause: Box<StoreError>, count: u64 },
    #[error("{cause}. The reservation was aborted, and {} given back", counted(*.count, "entry"))]
    ReservationAborted { cause: Box<StoreError>, count: u64 },
    #[error("the output was closed, so the run stopped rather than go on unrecorded")]
    OutputClosed,

    /// `variable` is the environment variable that held the URL, if one did.
    #[error(
        "{why}; write it like redis://user:password@host:6379/0, rediss://… or unix:///path, with special characters in the password percent-encoded"
    )]
    Url {
        variable: Option<&'static str>,
        why: String,
    },
    /// It carries the variable that held the URL, if one did.
    #[error("a URL of Sentinels does not say which primary is meant")]
    SentinelUrl(Option<&'static str>),
    #[error("TLS does not apply to a Unix socket; drop the TLS flags or give a rediss:// URL")]
    TlsOnSocket,
    #[error("the timeout is zero")]
    ZeroTimeout,
    #[error("a Sentinel's address is not valid")]
    SentinelAddress,
    #[error("can't read the password file {}: {why}", path.display())]
    PasswordFile { path: PathBuf, why: String },

    #[error("the DLQ {0} does not exist")]
    MissingDlq(Name),
    #[error("the stream {0} does not exist")]
    MissingStream(Name),
    #[error("the stream {stream} has no consumer group {group}; it has {}", clipped(&listed(.known), 300))]
    MissingGroup {
        stream: Name,
        group: Name,
        known: Vec<Name>,
    },
    #[error("the stream {0} has no consumer groups")]
    NoGroups(Name),
    #[error(
        "the stream {0} has no consumer groups, so nothing shows which entries are finished, and none was trimmed; use XTRIM if you know"
    )]
    NothingFinished(Name),
    #[error("{0} is a DLQ, and trimming would delete its dead letters without an archive")]
    TrimOfDlq(Name),
    #[error(
        "the ids of {0} are not times, so the age of its entries is unknown, and none was trimmed"
    )]
    IdsAreNotTimes(Name),
    #[error("{0} has the wrong type: it is not a stream")]
    NotAStream(Name),
    #[error("{key} has the wrong type: it is a {found}, not {wanted}")]
    WrongType {
        key: Name,
        found: KeyType,
        wanted: &'static str,
    },
    #[error(
        "{0} has the wrong type: it is a zset, and neither named like a DLQ nor the dead set of any job framework that redlq knows"
    )]
    UnknownSortedSet(Name),
    #[error(
        "{key} is one of {framework}'s own keys, not a DLQ, and its jobs would break if it were treated as one"
    )]
    FrameworkKey { key: Name, framework: &'static str },
    #[error(
        "the destination {key} is one of {framework}'s own keys, and its workers could not read these messages"
    )]
    FrameworkDestination { key: Name, framework: &'static str },
    #[error(
        "{framework} has no queue named {name}{}, so no worker may ever take the jobs",
        .closest.as_ref().map_or(String::new(), |name| format!(" (did you mean {name}?)"))
    )]
    UnknownQueue {
        framework: &'static str,
        name: Name,
        closest: Option<String>,
    },
    #[error("the selected jobs came from several transports ({}), and all would go to one", clipped(&listed(.0), 200))]
    SeveralSources(Vec<String>),
    #[error("can't be honoured for {what}")]
    NotHonoured {
        options: Vec<JobOption>,
        what: String,
    },
    #[error("{0} is a key, but for {1} the destination is a queue's name")]
    KeyForQueueName(Name, &'static str),
    #[error("a job of {0} can't be moved to another queue, since its keys are named after its own")]
    TiedToItsQueue(&'static str),
    #[error("a job's keys are named after its queue, so it can only be restored to {0}")]
    JobsStayWithTheirSet(Name),
    #[error("no queue or key is named {name}")]
    NearName { name: Name, near: Vec<Name> },
    #[error("no queue or key is named {0}, and a name is not a pattern")]
    GlobForName(Name),
    #[error("{name} may be {}; name one of those", clipped(&listed(.choices), 400))]
    AmbiguousName { name: Name, choices: Vec<Name> },
    #[error("{key} holds {} jobs, which are not dead, so nothing was written", listed(.states))]
    LiveJobs { key: Name, states: &'static [State] },
    #[error("waiting jobs are in their queue already")]
    AlreadyQueued,
    #[error(
        "taking the selected jobs from among the others in {key} would hold the server for about {millis} ms a call"
    )]
    LongList {
        key: Name,
        millis: u64,
        can_rotate: bool,
    },
    #[error("{what} has no mark with which to pause one queue; {instead}")]
    NoPause { what: String, instead: &'static str },
    #[error("{kind} could not be checked: {why}")]
    Unjudged { kind: Kind, why: Box<StoreError> },
    #[error(
        "this server is a replica, where idle times and delivery counts drift, so {} could not be checked", listed(.0)
    )]
    UnjudgedOnReplica(Vec<Kind>),
    #[error(
        "this server is a replica that has lost its primary, so what it holds may be long out of date"
    )]
    ReplicaCutOff,
    #[error("the DLQ {key} does not exist, but {found} does")]
    MisspeltDlq { key: Name, found: Name },
    #[error("the DLQ {key} does not exist in this database, but it does in database {db}")]
    DlqElsewhere { key: Name, db: u32 },
    #[error("nothing to audit")]
    NothingToAudit,
    #[error("{pattern} matches no {wanted}")]
    NoMatch { pattern: Name, wanted: &'static str },
    #[error(
        "{0} keeps changing at its head faster than it can be read; pause whatever pushes or pops there, and run again"
    )]
    KeepsShifting(Name),

    #[error("the destination is the DLQ itself")]
    DestinationIsDlq,
    #[error("the destination is the stream itself")]
    DestinationIsStream(Name),
    #[error(
        "the destination is {0}, which the policy file declares as a dead-letter queue, for consuming only"
    )]
    DestinationIsConsumeOnly(Name),
    #[error("the destination {key} has the wrong type: it is a {found}, not a {wanted}")]
    DestinationType {
        key: Name,
        found: KeyType,
        wanted: ContainerKind,
    },
    #[error(
        "{key} has the wrong type: it is a {found}, and entries of a stream can only be set aside in a stream; choose another key"
    )]
    QuarantineType { key: Name, found: KeyType },
    #[error("{key} is a {kind}")]
    GroupNeedsStream { key: Name, kind: ContainerKind },
    #[error("{key}: {why}")]
    NoHeaders { key: Name, why: &'static str },
    #[error("whether the consumers of the list {0} finish a message")]
    CanaryBlindToList(Name),
    #[error(
        "whether messages on {0} are finished, since it has no consumer group and so nobody is consuming through one"
    )]
    CanaryBlindToStream(Name),

    #[error("can't read the policy file {}: {why}", path.display())]
    PolicyUnreadable { path: PathBuf, why: String },
    #[error("can't read the policy file {}: it is not UTF-8; save it again as UTF-8", .0.display())]
    PolicyEncoding(PathBuf),
    #[error("{} was not changed: {why}", path.display())]
    PolicyNotChanged { path: PathBuf, why: String },
    #[error("{}:{line}: {problem}", path.display())]
    Policy {
        path: PathBuf,
        line: usize,
        problem: String,
    },
    #[error("{key} is not enforced")]
    NotEnforced { key: Name, causes: Vec<Self> },
    #[error(
        "nothing shows for sure when an entry reached {0}, so its ttl can't apply; name the field that does with fields = {{ failed_at = \"…\" }} in the policy file"
    )]
    ArrivalUnknown(Name),
    #[error(
        "an id in {0} is not a time, so its ttl can't apply; let Redis choose the ids, or take ttl out of the policy file"
    )]
    BirthUnknown(Name),
    #[error(
        "{0} is over its max_len, but nothing shows which end of it is the oldest; set oldest = \"left\" in the policy file if it is written with RPUSH, or oldest = \"right\" for LPUSH"
    )]
    OldestEndUnknown(Name),
    #[error("the policy has settings for a group that does not exist: {0}")]
    UnknownPolicyGroup(Box<Self>),
    #[error(
        "group {group} of {stream} can't be redelivered to, since other readers would get the messages too; give it a retry_to stream in the policy file"
    )]
    SharedStream { stream: Name, group: Name },
    #[error(
        "retry_to names {0}, which has no consumer group, so nothing would read it; create one with XGROUP CREATE {0} GROUP 0 MKSTREAM"
    )]
    RetryStreamUnread(Name),
    #[error(
        "retry_to names {0}, which has several consumer groups that would all get the messages; give the group a stream of its own"
    )]
    RetryStreamShared(Name),

    #[error("can't read the journal {}: {why}; check REDLQ_JOURNAL", path.display())]
    JournalUnreadable { path: PathBuf, why: String },
    #[error("{} exists already, and an archive is never overwritten", .0.display())]
    ArchiveExists(PathBuf),
    #[error("can't create an archive at {}: {why}", path.display())]
    ArchiveNotCreated { path: PathBuf, why: String },
    #[error(
        "the originals must be archived first, and there is no home folder for that; set XDG_STATE_HOME"
    )]
    NoStateFolder,
    #[error("can't write the archive {}: {why}; nothing was removed that it lacks", path.display())]
    ArchiveNotWritten { path: PathBuf, why: String },
    #[error("can't open the archive {}: {why}; check the path", path.display())]
    ArchiveNotOpened { path: PathBuf, why: String },
    #[error("{} is not a regular file; save the archive to a file, and name that", .0.display())]
    ArchiveNotAFile(PathBuf),
    #[error("{} is the output of triage, which does not keep the entries' exact bytes", .0.display())]
    TriageOutput(PathBuf),
    #[error("{} is compressed; unpack it with gunzip or unzstd, and name the result", .0.display())]
    ArchiveCompressed(PathBuf),
    #[error(
        "the prefix {prefix} fits both the causes {first} and {second}; give more of its digits"
    )]
    AmbiguousCause {
        prefix: String,
        first: String,
        second: String,
    },
    #[error("{}: {why}. Nothing was taken from it", path.display())]
    ArchiveRefused { path: PathBuf, why: String },
    #[error("{0} and the archive each hold more than the limit of {limit} entries, so what is missing can't be told", limit = number(limits::COMPARED_ENTRIES))]
    TooManyToCompare(Name),
    #[error(
        "the jq program passed the limit of {0} on one entry, so the run stopped; check it for endless recursion or a huge range"
    )]
    Runaway(&'static str),
    #[error(
        "can't start a process to run the jq program in: {0}; check that redlq's binary is still there, and the limit on processes"
    )]
    NoChildProcess(String),
    #[error("the archive changed while it was read; run again")]
    ArchiveChanged,
    #[error("the archive holds entries of different types of key, which can't share one key")]
    ArchiveMixed,
    #[error("{key} has the wrong type: it is a {found}, and these entries came from a {wanted}")]
    RestoreType {
        key: Name,
        found: KeyType,
        wanted: ContainerKind,
    },
}

impl Error {
    /// Whether a script stopped part-way, after which running again may not be safe.
    pub(crate) fn is_half_done(&self) -> bool {
        match self {
            Self::Store(error) => error.is_from_inside_a_script(),
            Self::HalfDone { .. } => true,
            _ => false,
        }
    }

    /// Whether the error lies in what was asked for, so that running again would not help.
    pub(crate) fn is_in_the_request(&self) -> bool {
        match self {
            Self::Store(error) => error.fault() == Fault::WrongType,
            Self::NotEnforced { causes, .. } => causes.iter().all(Self::is_in_the_request),
            Self::InDoubt { .. } | Self::HalfDone { .. } => false,
            _ => true,
        }
    }
}
