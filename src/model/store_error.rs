//! What can go wrong in reaching the server, or on it.

use std::path::PathBuf;

use super::Name;
use crate::time;
use crate::words::counted;

/// The class of a [`StoreError`], which decides whether a command may be sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// No connection could be made, so nothing was sent.
    Unreachable,
    /// The connection broke. A command in flight may or may not have run.
    Dropped,
    /// No reply came in time. A command in flight may still run.
    Timeout,
    /// A cluster, a failover or a restart needs a moment. The command did not run.
    NotReady,
    Login,
    Denied,
    WrongType,
    NoSuchKey,
    NoSuchGroup,
    NoScript,
    CrossSlot,
    ReadOnly,
    Full,
    /// A move across slots stopped with its reservation open.
    Unfinished,
    /// A script failed on the server, which does not undo the writes that it had made.
    InScript,
    Other,
}

/// How far a connection had come. Before the first reply, the two ends may disagree about TLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handshake {
    Answered,
    SilentOverTls,
    SilentInPlain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PemFile {
    Authority,
    Certificate,
    Key,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TlsFailure {
    #[error("its certificate is signed by an unknown CA")]
    UnknownIssuer,
    #[error("its certificate is for another host name ({0})")]
    WrongName(String),
    #[error("it requires a client certificate")]
    CertificateRequired,
    #[error("it refused the handshake or the client certificate ({0})")]
    Refused(String),
    #[error("its certificate is self-signed")]
    SelfSigned,
    #[error(
        "its certificate lists no host name: it lacks a subjectAltName, or is of X.509 version 1"
    )]
    Nameless,
    #[error("{0}; renew the server's certificate, or check this machine's clock")]
    OutOfDate(String),
    #[error("{0}")]
    BadCertificate(String),
    #[error("the port does not speak TLS")]
    NotTls,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("can't connect to {address}: {why}")]
    Unreachable { address: String, why: String },
    #[error("timeout: {address} did not answer within {}", time::exact(*.waited))]
    Timeout {
        address: String,
        waited: i64,
        handshake: Handshake,
    },
    #[error("the connection to {address} was lost ({why}); check the server and the network")]
    Dropped {
        address: String,
        why: String,
        handshake: Handshake,
    },
    #[error("{address} does not answer like Redis; check the port")]
    NotRedis {
        address: String,
        handshake: Handshake,
    },
    #[error("TLS to {address} failed: {failure}")]
    Tls {
        address: String,
        failure: TlsFailure,
    },
    #[error("the TLS settings are unusable: {0}")]
    TlsSettings(String),
    #[error("{0} is not a name that a certificate could be checked against")]
    TlsName(String),
    #[error("can't use {}: {why}", path.display())]
    TlsFile {
        file: PemFile,
        path: PathBuf,
        why: String,
    },
    #[error("the server requires a password")]
    PasswordRequired,
    #[error("a password was given, but {0} has none")]
    NoPasswordSet(String),
    #[error(
        "authentication failed at {address}: wrong password, or user {user} is unknown or disabled"
    )]
    LoginFailed { address: String, user: String },
    #[error("can't select database {db}: {said}")]
    Database { db: u32, said: String },
    #[error("can't select database {db} for the results: {said}")]
    RecordsDatabase { db: u32, said: String },

    #[error("{0} is a Sentinel, not a data server")]
    IsSentinel(String),
    #[error("Sentinel {0} is not a Sentinel")]
    NotSentinel(String),
    #[error("Sentinel {0} refused the login: wrong or missing password")]
    SentinelLogin(String),
    #[error("Sentinel {address} knows no master called {master}")]
    UnknownMaster { address: String, master: String },
    #[error("no Sentinel answered: {0}")]
    NoSentinel(Box<Self>),
    #[error("Sentinel names {0}, which is still a replica; try again when the failover is over")]
    StillReplica(String),

    #[error("permission denied for {subject}: {said}")]
    Denied { subject: String, said: String },
    #[error("permission denied for {subject}: {said} (redlq writes with scripts: +eval +evalsha)")]
    ScriptsDenied { subject: String, said: String },
    #[error("permission denied: this user may not run {command}{}, which the move needs", .key.as_ref().map_or(String::new(), |key| format!(" on {key}")))]
    WriteDenied {
        command: String,
        key: Option<String>,
    },
    #[error("wrong key type for {subject}: {said}")]
    WrongType { subject: String, said: String },
    #[error("{0} found no such key")]
    NoSuchKey(String),
    #[error("{0}")]
    NoSuchGroup(String),
    #[error("this server is a read-only replica")]
    Replica,
    #[error(
        "the server is out of memory (maxmemory) and refuses writes; free memory or raise maxmemory, then run again"
    )]
    Full,
    #[error("the server dropped a script; run again")]
    NoScript,
    #[error("the keys of {0} are in different cluster slots; give them one hash tag")]
    CrossSlot(String),
    #[error(
        "{0} and {1} are in different cluster slots, so no script can move a job between them; give the framework's keys one hash tag"
    )]
    JobAcrossSlots(Name, Name),
    #[error("the request is larger than this server takes ({0})")]
    TooLarge(String),
    #[error("the server is not ready ({0}); try again when it is")]
    NotReady(String),
    #[error("the server refused {subject}: {said}; settle that on the server, then run again")]
    Refused { subject: String, said: String },
    #[error(
        "the server's reply to {0} has an unexpected shape; check that it is Redis 6.2 or later, or Valkey"
    )]
    UnexpectedReply(&'static str),

    #[error("this server's INFO does not give its maxmemory; look in its provider's console")]
    NoMemoryFigures,

    #[error("only {confirmed} of the {wanted} replicas that must confirm each step answered")]
    TooFewReplicas { confirmed: u64, wanted: u32 },
    #[error("the destination {to} has the wrong type: it is a {found}")]
    DestinationType { to: Name, found: String },
    #[error("the destination {0} no longer exists")]
    DestinationGone(Name),
    #[error(
        "the destination {to} has lost its consumer group {group} since the run began, so the messages might never be read; check the group, then run again"
    )]
    ReaderGone { to: Name, group: String },
    #[error(
        "the destination {0} has gained a consumer group since the run began, and all its groups would get the messages"
    )]
    ReaderAdded(Name),
    #[error("the destination {0} has run out of stream ids")]
    OutOfIds(Name),
    #[error("entry {id} of {to} was just deleted or handed to a consumer; run again")]
    OriginalTaken { to: Name, id: String },
    #[error("an entry of {0} fields can't be written")]
    TooManyFields(usize),
    #[error(
        "another run has begun to restore into this DLQ, or this run's helper key was removed; let any such run finish first"
    )]
    RestoreUnderWay,
    #[error("the stream holds other entries than a journal's; give the journal a key of its own")]
    NotAJournal,
    #[error("the system gave no random bytes: {0}")]
    NoRandomness(String),
    #[error("{0} is damaged or comes from a newer redlq; upgrade, and run again")]
    UnreadableReservation(Name),
    #[error("the move was aborted by another run")]
    Aborted,

    /// The connection broke before the login was over, so no command of ours was in flight.
    #[error(transparent)]
    WhileGreeting(Box<Self>),
    #[error(transparent)]
    InScript(Box<Self>),
    /// An earlier reply was lost, so this failure does not prove that nothing was written.
    #[error(transparent)]
    AfterLostReply(Box<Self>),
    #[error("{0}. The entries in flight were given back")]
    GivenBack(Box<Self>),
    #[error("{cause}, and {from} can no longer take the entries back")]
    CannotGiveBack { cause: Box<Self>, from: Name },
    #[error("{cause}. A reservation beside {from} safely holds {} bound for {to}", counted(*.count, "entry"))]
    LeftReserved {
        cause: Box<Self>,
        from: Name,
        to: Name,
        count: u64,
    },
}

impl StoreError {
    pub(crate) fn fault(&self) -> Fault {
        match self {
            Self::Unreachable { .. } | Self::NoSentinel(_) | Self::WhileGreeting(_) => {
                Fault::Unreachable
            }
            Self::Dropped { .. } | Self::AfterLostReply(_) => Fault::Dropped,
            Self::Timeout { .. } => Fault::Timeout,
            Self::NotReady(_) | Self::StillReplica(_) => Fault::NotReady,
            Self::PasswordRequired | Self::NoPasswordSet(_) | Self::LoginFailed { .. } => {
                Fault::Login
            }
            Self::Denied { .. } | Self::ScriptsDenied { .. } | Self::WriteDenied { .. } => {
                Fault::Denied
            }
            Self::WrongType { .. } | Self::DestinationType { .. } => Fault::WrongType,
            Self::NoSuchKey(_) | Self::DestinationGone(_) => Fault::NoSuchKey,
            Self::NoSuchGroup(_) => Fault::NoSuchGroup,
            Self::NoScript => Fault::NoScript,
            Self::CrossSlot(_) => Fault::CrossSlot,
            Self::Replica => Fault::ReadOnly,
            Self::Full => Fault::Full,
            Self::InScript(_) => Fault::InScript,
            Self::LeftReserved { .. } | Self::UnreadableReservation(_) => Fault::Unfinished,
            Self::GivenBack(cause) | Self::CannotGiveBack { cause, .. } => cause.fault(),
            _ => Fault::Other,
        }
    }

    /// Whether entries may have left their source even though the write failed.
    pub(crate) fn may_have_written(&self) -> bool {
        matches!(
            self.fault(),
            Fault::Dropped | Fault::Timeout | Fault::Unfinished | Fault::InScript
        )
    }

    pub(crate) fn is_from_inside_a_script(&self) -> bool {
        self.fault() == Fault::InScript || self.cause().is_some_and(Self::is_from_inside_a_script)
    }

    /// The error as it would be outside a script, for one that is known to have moved nothing.
    pub(crate) fn outside_script(self) -> Self {
        match self {
            Self::InScript(cause) => *cause,
            other => other,
        }
    }

    /// The error that this one adds to, if it is such an addition.
    pub(crate) fn cause(&self) -> Option<&Self> {
        match self {
            Self::NoSentinel(cause)
            | Self::WhileGreeting(cause)
            | Self::InScript(cause)
            | Self::AfterLostReply(cause)
            | Self::GivenBack(cause)
            | Self::CannotGiveBack { cause, .. }
            | Self::LeftReserved { cause, .. } => Some(cause),
            _ => None,
        }
    }
}

/// For a question to which a refusal, or a key of another type, is an answer too.
pub(crate) trait Tolerate<T> {
    /// The same result, with `instead` in place of an error of one of these classes.
    fn or_on(self, faults: &[Fault], instead: T) -> Self;
}

impl<T> Tolerate<T> for Result<T, StoreError> {
    fn or_on(self, faults: &[Fault], instead: T) -> Self {
        match self {
            Err(error) if faults.contains(&error.fault()) => Ok(instead),
            other => other,
        }
    }
}
