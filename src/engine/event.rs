//! All that an operation tells its front end. The report is a fold over these same events.

use std::path::PathBuf;

use crate::framework::{Edits, FollowUp, Replay};
use crate::model::{
    Body, DeadLetter, Doubt, Error, Name, RedisCommand, Result, Skip, State, StreamId, Warning,
};
use crate::select::{CauseId, Causes};
use crate::words::clipped;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Moved,
    Deduplicated,
    Purged,
    Exported,
    Restored,
    Acked,
    Claimed,
    Deleted,
    Destroyed,
    Trimmed,
    GivenBack,
    Redelivered,
    DeadLettered,
    Expired,
    Removed,
    Paused,
    Resumed,
    Skipped,
}

impl Action {
    /// The name that scripts and the journal know it by.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Moved => "moved",
            Self::Deduplicated => "deduplicated",
            Self::Purged => "purged",
            Self::Exported => "exported",
            Self::Restored => "restored",
            Self::Acked => "acked",
            Self::Claimed => "claimed",
            Self::Deleted => "deleted",
            Self::Destroyed => "destroyed",
            Self::Trimmed => "trimmed",
            Self::GivenBack => "given_back",
            Self::Redelivered => "redelivered",
            Self::DeadLettered => "dead_lettered",
            Self::Expired => "expired",
            Self::Removed => "removed",
            Self::Paused => "paused",
            Self::Resumed => "resumed",
            Self::Skipped => "skipped",
        }
    }
}

/// One kind of thing that a run did.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flow {
    pub from: Name,
    pub group: Option<Name>,
    pub action: Action,
    pub to: Option<Name>,
}

impl Flow {
    /// For entries that are taken from the queue as a whole, and go to no other.
    pub(crate) fn new(action: Action, from: &Name) -> Self {
        Self {
            from: from.clone(),
            group: None,
            action,
            to: None,
        }
    }
}

/// What became of one entry.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub outcome: Action,
    pub id: String,
    pub new_id: Option<StreamId>,
    pub message_id: Option<String>,
    pub trace_id: Option<String>,
    pub kind: Option<String>,
    pub destination: Option<Name>,
    pub skip: Option<Skip>,
}

/// How many entries of one cause a run dealt with.
#[derive(Clone, Debug)]
pub(crate) struct CauseTally {
    pub count: u64,
    /// The line that sums the first one's error up.
    pub error: Option<String>,
    pub exception: Option<String>,
    pub kind: Option<String>,
}

impl CauseTally {
    pub(crate) fn of(first: &DeadLetter, count: u64) -> Self {
        Self {
            count,
            error: Causes::headline(first),
            exception: Causes::class(first),
            kind: first.kind.as_deref().map(|kind| clipped(kind, 100)),
        }
    }
}

/// What a run is waiting for. Times are milliseconds.
#[derive(Clone, Debug)]
pub(crate) enum Wait {
    Consumers {
        unfinished: u64,
    },
    /// `succeeded` is known only of jobs whose success leaves a trace.
    Canary {
        sent: u64,
        left: i64,
        succeeded: Option<u64>,
    },
}

/// Why a run stopped to protect a queue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The groups of the destination finished nothing for `watched` milliseconds.
    NothingConsumed {
        key: Name,
        unfinished: u64,
        watched: i64,
    },
    /// The same, for a queue without groups, where producers that keep up hide its consumers.
    NotShrinking {
        key: Name,
        unfinished: u64,
        watched: i64,
    },
    /// A stream without groups has been sent as much as it is known to hold.
    MayBeTrimmed { key: Name, length: u64 },
    /// A stream was trimmed during the run to less than it had been trusted with.
    Trimmed { key: Name, length: u64 },
    Canary {
        sent: u64,
        count: u64,
        key: Name,
        failure: CanaryFailure,
    },
}

/// What a canary that did not fail has shown, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CanaryProof {
    /// Each of so many jobs was seen to succeed.
    Seen(u64),
    Success,
    /// A consumer also acks a message that it drops.
    Ack,
}

/// What became of some of a canary's messages, from the worst to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CanaryFailure {
    CameBack,
    MayHaveComeBack,
    Retrying,
    Trimmed,
    InFlight,
    Unread,
}

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// The run has opened the queue that it takes from.
    Opened,
    /// This many entries will be looked at.
    Expected(u64),
    /// This many more entries have been looked at.
    Examined(u64),
    /// About this many more keys have been looked at.
    Scanned(u64),
    /// `None` says that the run goes on.
    Waiting(Option<Wait>),
    /// These groups read a destination.
    Readers(Name, Vec<Name>),
    /// A write is about to be sent.
    Writing,
    Done(Flow, u64),
    Cause(CauseId, CauseTally),
    /// This many of the jobs that were dealt with were in this state, and not dead.
    Live(State, u64),
    /// `id` is given where the skip is of one entry that exists.
    Skipped {
        skip: Skip,
        count: u64,
        id: Option<String>,
    },
    Record(Box<Record>),
    /// This many entries of another run's reservation were moved on, or would be.
    Resumed(u64),
    /// This many entries count as moved, though the reply that would prove it was lost.
    Unconfirmed(u64),
    /// One entry before and after its edits.
    Edited(Body, Body),
    /// One payload, as JSON, before and after it was rewritten.
    Rewritten(Vec<u8>, Vec<u8>),
    /// A message of a guessed layout as it will arrive, where no other is there to compare it with.
    Uncompared(Body),
    /// What happens to the fields of a guessed layout.
    Changes(String),
    Archived(PathBuf),
    /// The originals are archived, though nobody asked for that.
    Doubted(Doubt),
    /// What goes back keeps a field of this name, on which a strict consumer may choke.
    Kept(&'static str),
    /// What the run takes is sent on, so that to restore its archive would double it.
    Sending,
    /// The operator must still do this for the job with this id.
    FollowUp(FollowUp, String),
    /// A command that undoes one of the run's writes.
    Undo(RedisCommand),
    CanaryPassed(CanaryProof),
    /// A restore passed over this many entries, because the DLQ held them already.
    AlreadyHeld(u64),
    ReachedMax,
    Halted(Halt),
    /// One of the DLQs that the run took from still holds this many.
    Remaining(u64),
    Cancelled,
    Warning(Warning),
    Failed(Error),
}

impl Event {
    /// What to tell of an entry that goes back as `replay`. `before` is how it is shown unedited.
    pub(crate) fn notes_on(before: &Body, replay: &Replay, edits: &Edits) -> Vec<Self> {
        let mut notes: Vec<_> = replay.warnings.iter().cloned().map(Self::Warning).collect();
        notes.extend(replay.changes.clone().map(Self::Changes));
        notes.extend(replay.kept.map(Self::Kept));
        if let Some((before, after)) = replay.rewritten.clone() {
            notes.push(Self::Rewritten(before, after));
        }
        if edits.unwrap.is_some() || !edits.strip.is_empty() {
            notes.push(Self::Edited(before.clone(), replay.body.clone()));
        }
        notes
    }
}

/// Follows an operation as it goes.
pub(crate) trait Sink {
    /// An error stops the run after the batch in flight.
    fn send(&mut self, event: &Event) -> Result<()>;

    /// Whether it should get a [`Record`] of every entry, which takes time to make.
    fn wants_records(&self) -> bool {
        false
    }
}

/// This sink follows nothing.
impl Sink for () {
    fn send(&mut self, _: &Event) -> Result<()> {
        Ok(())
    }
}
