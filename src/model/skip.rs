//! Why a selected entry stays where it is.

use super::{Error, Name};
use crate::words::{clipped, counted, listed};

/// What the operator can do about a skip that a framework gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NextStep {
    None,
    NameDestination,
    SayStandalone,
    StripHeaders,
    LeaveHeaders,
    WaitOrLowerStaleAfter,
}

/// The edits that give a dead letter the shape of its queue's messages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reshape {
    /// The names that lead to the wrapped message, joined by dots.
    pub unwrap: Option<String>,
    pub wrap: Option<String>,
}

impl Reshape {
    /// Checks a path to unwrap. It may start with a dot, as in jq.
    pub(crate) fn path(text: &str) -> Result<String, &'static str> {
        let path = text.trim_start_matches('.');
        if path.split('.').any(str::is_empty) {
            return Err("expected names joined by dots, like payload or message.body");
        }
        Ok(path.to_owned())
    }
}

fn elsewhere(missing: Option<&Name>, candidates: &[Name], is_clear: bool) -> String {
    let cause = match missing {
        Some(key) => format!("the DLQ's name points to {key}, which does not exist"),
        None if candidates.len() > 1 => "nothing settles which queue it came from".into(),
        None => "nothing names an existing queue that it came from".into(),
    };
    if let (Some(key), [others @ .., last]) = (missing, candidates)
        && key == last
    {
        let names = clipped(&listed(others), 200);
        return format!("{cause}; its queue may be {names}, or {key} if that has only run empty");
    }
    let names = clipped(&listed(candidates), 200);
    match candidates {
        [_] if is_clear => format!("{cause}, and its queue seems to be {names}"),
        [_] => format!("{cause}, and its queue may be {names}"),
        _ => format!("{cause}, and its queue may be one of {names}"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Skip {
    /// A reason that only one framework has. `why` names no option.
    #[error("{why}")]
    Framework {
        code: &'static str,
        why: String,
        next: NextStep,
    },
    #[error("it can't be re-driven: {0}")]
    Undecodable(String),
    #[error("it is poison, which its consumer could not parse")]
    Poison,
    #[error("the DLQ's own consumer group {0} has not finished it")]
    Unread(Name),
    #[error("the consumer group {0} has been handed it, and may be at work on it")]
    HandedOut(Name),
    #[error(
        "it is past the limits of {dlq}, but group {group} has not finished it; drop_unread = true removes it anyway"
    )]
    Spared { dlq: Name, group: Name },
    #[error("its payload has changed since it was opened for editing; edit it again")]
    ChangedSinceEdit,
    #[error("it is larger than this server takes in one request ({0})")]
    TooLarge(String),
    #[error("the policy file declares the group; remove it there first")]
    DeclaredGroup,
    #[error(
        "the group is not known to have been abandoned for a day, and its service may be about to start"
    )]
    GroupMayStart,
    #[error("the group still holds pending entries; settle those first")]
    GroupHolds,

    #[error("neither the entry nor the DLQ's name says where it came from")]
    NoDestination,
    #[error("the destination that it names is too long to be a key")]
    DestinationTooLong,
    #[error("the DLQ's name says it came from {by_key}, but the entry says {}", clipped(.by_entry, 100))]
    Ambiguous { by_key: Name, by_entry: String },
    /// Other keys point to a queue that neither the entry nor the DLQ's key names.
    #[error("{}", elsewhere(.missing.as_ref(), .candidates, *.is_clear))]
    Elsewhere {
        missing: Option<Name>,
        candidates: Vec<Name>,
        is_clear: bool,
    },
    #[error("it is not shaped like the messages in {key}, so their consumer would fail on it")]
    Misfit { key: Name, fit: Option<Reshape> },
    /// `are_times` says that the fields only tell when a message was sent.
    #[error("the messages in {key} all have fields that it lacks: {}", clipped(&listed(.names), 100))]
    Lacking {
        key: Name,
        names: Vec<Name>,
        are_times: bool,
    },
    #[error(
        "{key} holds no message to compare it with, and its field {field} may wrap the message"
    )]
    MayBeWrapped { key: Name, field: String },
    #[error("{0} holds no message to compare it with, and it seems only to tell of a message")]
    MayBeRecord(Name),
    #[error(
        "{key} holds no message to compare it with, and its field {field} may be a count of tries that are spent"
    )]
    MayBeSpent { key: Name, field: String },
    #[error(
        "{0} holds no message to compare it with, and it records no error, so the fields that would be edited may be its own"
    )]
    MayBeUnfailed(Name),
    #[error(transparent)]
    FrameworkKey(Box<Error>),
    #[error("its destination {0} is a dead-letter queue")]
    DeadLetterDestination(Name),
    #[error("the destination {0} does not exist")]
    MissingDestination(Name),
    #[error("{0} has no retry group for its handler, so nothing would deliver the message")]
    NoRetryGroup(Name),
    #[error("{key} has {} consumer groups ({}), and all would get the message again", groups.len(), clipped(&listed(.groups), 100))]
    FanOut { key: Name, groups: Vec<Name> },
    #[error(transparent)]
    Denied(Box<Error>),
    #[error(transparent)]
    WrongType(Box<Error>),
    #[error(transparent)]
    NoGroup(Box<Error>),

    #[error("it does not record the id of its original entry")]
    NoOriginalId,
    #[error("its original entry belongs to {original}, not to {to}")]
    OriginalElsewhere { original: Name, to: Name },
    #[error("its original entry is no longer in {0}")]
    OriginalGone(Name),
    #[error("its original entry is already pending or unread in group {0}")]
    OriginalUnfinished(Name),
    #[error("it failed in group {0}, which would never get it")]
    OtherGroup(Name),
    #[error("it duplicates an entry that this run did not publish; run again")]
    Duplicate,
    #[error(
        "another record of the same job has gone back, and this may be only an earlier or later try of it"
    )]
    SameJob,
    #[error("it has been re-driven {} already", counted(*.0, "time"))]
    MaxRedrives(u64),

    #[error("it has nothing at {0}")]
    NothingToUnwrap(String),
    #[error("failed on it: {0}")]
    TransformFailed(String),
    /// The engine stops at this, rather than go on to the next entry.
    #[error(transparent)]
    Fatal(Box<Error>),
    #[error("its id is in the dead set, but its data is missing")]
    MissingJob,
    #[error(
        "a job with its id exists, which may be this one or another, and a restore never overwrites one; `redlq find ID` shows it"
    )]
    JobExists,
    #[error("the dead set is near {0}'s cap, at which each new death deletes the oldest job")]
    DeadSetFull(&'static str),
    #[error("must give a JSON object for this entry, and did not")]
    NotAnObject,
    #[error("{0}")]
    NotEditable(&'static str),
    #[error("no field would be left to publish")]
    Empty,
    #[error("the result would be past a limit, so it can't be re-published: {0}")]
    PastLimit(String),

    #[error(
        "it has used its attempts in group {group} of {stream}, which has no dead_letter to move it to; set one in the policy file"
    )]
    NoDeadLetter { stream: Name, group: Name },
    #[error(
        "it is past the ttl of {0}, which has no expiry to move it to; set one in the policy file"
    )]
    NoExpiry(Name),
    #[error(transparent)]
    NoAge(Box<Error>),
    #[error("nothing shows for sure when it failed, and it may be newer than its time suggests")]
    GuessedAge,
    #[error(
        "its purge was cut short, and this server has no receipt to tell whether it was taken or went on to run"
    )]
    MayHaveStayed,
    #[error("it was only copied from this server, where it may have run since")]
    MayHaveRun,
    #[error(
        "it was held by a worker or tied to other jobs when it was copied, and can't be put back alone; enqueue it anew if it is wanted"
    )]
    NotRestorable,
    #[error("it does not say which queue it belongs to, and all the queues share {0}")]
    QueueUnknown(Name),
    #[error("a newer job holds its unique lock, and both would run")]
    LockHasPassed,
    #[error("every group had finished it, and would get it again")]
    WouldRunAgain,
}

impl Skip {
    pub(crate) fn framework(code: &'static str, why: impl Into<String>, next: NextStep) -> Self {
        Self::Framework {
            code,
            why: why.into(),
            next,
        }
    }

    /// A framework can't tell where the entry goes, so the operator must.
    pub(crate) fn unplaced(why: impl Into<String>) -> Self {
        Self::framework("no-destination", why, NextStep::NameDestination)
    }

    /// Any of these may be the entry's queue.
    pub(crate) fn one_of(candidates: Vec<Name>) -> Self {
        Self::Elsewhere {
            missing: None,
            candidates,
            is_clear: false,
        }
    }

    /// The short name by which scripts know it. These names are a promise.
    pub(crate) fn code(&self) -> &'static str {
        match self {
            Self::Framework { code, .. } => code,
            Self::Undecodable(_) => "undecodable",
            Self::Poison => "poison",
            Self::Unread(_) | Self::Spared { .. } => "unread",
            Self::HandedOut(_) | Self::GroupHolds => "in-flight",
            Self::DeclaredGroup => "declared",
            Self::NoDestination | Self::DestinationTooLong => "no-destination",
            Self::Ambiguous { .. } | Self::QueueUnknown(_) => "ambiguous",
            Self::Elsewhere { missing: None, .. } => "no-destination",
            Self::Elsewhere { .. } => "missing-destination",
            Self::Misfit { .. }
            | Self::Lacking { .. }
            | Self::MayBeWrapped { .. }
            | Self::MayBeRecord(_)
            | Self::MayBeUnfailed(_)
            | Self::MayBeSpent { .. } => "shape",
            Self::FrameworkKey(_) => "framework-key",
            Self::GroupMayStart => "recent",
            Self::DeadSetFull(_) => "dead-set-full",
            Self::NoAge(_) | Self::GuessedAge => "no-age",
            Self::DeadLetterDestination(_) => "dead-letter-destination",
            Self::MissingDestination(_) => "missing-destination",
            Self::NoRetryGroup(_) => "no-retry-group",
            Self::FanOut { .. } => "fan-out",
            Self::Denied(_) => "denied",
            Self::WrongType(_) => "wrong-type",
            Self::NoGroup(_) => "no-group",
            Self::NoOriginalId
            | Self::OriginalElsewhere { .. }
            | Self::OriginalGone(_)
            | Self::OriginalUnfinished(_) => "no-original",
            Self::OtherGroup(_) => "other-group",
            Self::Duplicate | Self::SameJob => "duplicate",
            Self::MaxRedrives(_) => "max-redrives",
            Self::NothingToUnwrap(_) => "unwrap",
            Self::TransformFailed(_)
            | Self::ChangedSinceEdit
            | Self::NotAnObject
            | Self::NotEditable(_) => "transform",
            Self::Empty => "empty",
            Self::PastLimit(_) | Self::TooLarge(_) | Self::Fatal(_) => "limit",
            Self::MissingJob => "missing-job",
            Self::JobExists => "job-exists",
            Self::MayHaveStayed => "in-doubt",
            Self::LockHasPassed => "unique",
            Self::MayHaveRun => "may-have-run",
            Self::NotRestorable => "not-restorable",
            Self::WouldRunAgain => "done",
            Self::NoDeadLetter { .. } => "no-dead-letter",
            Self::NoExpiry(_) => "no-expiry",
        }
    }
}
