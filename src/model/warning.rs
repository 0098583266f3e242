//! What the operator should know, though the operation goes on.

use std::path::PathBuf;

use super::{Error, Kind, Name, Reshape, Skip, State, StoreError, StreamId};
use crate::limits;
use crate::words::{clipped, counted, listed, number};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Warning {
    /// A problem that stops one thing and not the rest.
    #[error(transparent)]
    Problem(Error),
    /// Something that only a framework knows of. Its text names no option.
    #[error("{0}")]
    Framework(String),
    /// A caveat about the bypass marker.
    #[error("{0}")]
    Bypass(&'static str),
    #[error("could not check {what}: {why}")]
    Unchecked { what: String, why: Box<StoreError> },
    #[error("{0} does not exist, so it counts as empty")]
    MissingDlq(Name),
    #[error("{0} does not exist")]
    MissingKey(Name),
    #[error(
        "another client changed {0} while it was read, so some entries may have been counted twice or passed over; run again to be sure"
    )]
    LostPlace(Name),
    #[error("interrupted, so this covers only what was read so far, and is incomplete")]
    Interrupted,

    #[error("failed on {}, which it therefore did not select; the first failure: {first}", counted(*.count, "entry"))]
    ConditionFailed { count: u64, first: String },
    #[error("failed on {}, grouped under null; the first failure: {first}", counted(*.count, "entry"))]
    GroupingFailed { count: u64, first: String },
    #[error("left out {} with no known time", counted(*.0, "entry"))]
    Undated(u64),
    #[error(
        "the field {name} was read from none of the oldest entries of {key}; check its spelling, give it without a path, and check that it is not inside the payload"
    )]
    UnseenField { key: Name, name: String },
    #[error("the entries are so large that only the newest {0} are shown; the counts cover all")]
    TooLargeToShow(u64),
    #[error("no selected entry has that id")]
    UnknownId,
    #[error("there are more than the limit of {} distinct causes, which leaves {} ungrouped", number(limits::CAUSES as u64), counted(*.0, "entry"))]
    TooManyCauses(u64),
    #[error("duplicates are counted exactly only among the first {} distinct messages; there may be more", number(limits::DISTINCT_MESSAGES as u64))]
    DuplicatesUncounted,
    #[error("{key} holds {}, taken by {by}'s own redrive", counted(*.count, "more dead letter"))]
    Borrowed {
        key: Name,
        count: u64,
        by: &'static str,
    },

    #[error("an open reservation holds {} on the way from {from} to {to}", counted(*.count, "entry"))]
    OpenReservation { from: Name, to: Name, count: u64 },
    #[error("an open reservation holds {} on the way from {from} to {to}; a real run settles that first, so this plan may be off by as many", counted(*.count, "entry"))]
    PlanBesideReservation { from: Name, to: Name, count: u64 },
    #[error("another run's reservation of {} for {to} was given back: {why}", counted(*.count, "entry"))]
    ReservationGivenBack {
        to: Name,
        count: u64,
        why: Box<StoreError>,
    },
    #[error("if the entries were already published, the move will be finished instead")]
    AbortMayFinish,
    #[error("the entries had already been published, so the move was finished instead")]
    AbortFinished,
    #[error(
        "a reply was lost in mid-run; nothing was lost or doubled, but the counts may be off by a batch"
    )]
    CountsInDoubt,
    #[error(
        "a reply was lost in mid-run; the entries that had left by then are counted as moved, though another run may have taken them"
    )]
    Unconfirmed,

    #[error(
        "makes entries pending again without publishing anything: only a consumer that reclaims (XAUTOCLAIM or XCLAIM) will see them"
    )]
    OnlyReclaimers,
    #[error("remembers {} messages; duplicates of later ones were published", number(limits::DISTINCT_MESSAGES as u64))]
    DedupeOverflowed,
    #[error("can't tell duplicates among {} with no known message id, and drops none of those", counted(*.0, "entry"))]
    DedupeBlind(u64),
    #[error("the run will wait whenever {key} holds {} unfinished messages, so its consumers must be running", number(*.limit))]
    WillWait { key: Name, limit: u64 },
    #[error("{} had been finished by the DLQ's own consumer group {}; check that this did not deal with them already", counted(*.count, "entry"), clipped(&listed(.groups), 100))]
    AlreadyFinished { count: u64, groups: Vec<Name> },
    #[error("left out {} of the plan that had gone or changed by its turn", counted(*.0, "entry"))]
    ChangedSincePlan(u64),
    #[error(
        "claimed entries are not delivered anew: {0} gets them only if it reads its own pending entries (XREADGROUP with id 0)"
    )]
    ClaimIsSilent(Name),
    #[error(
        "the group has so many consumers that listing them, once, blocks the server for a moment"
    )]
    ListingBlocks,
    #[error("trimming stops at {id}, which is still pending in the group {group}")]
    TrimHeldBack { group: Name, id: StreamId },
    #[error(
        "{0} is left without any consumer group; if its service is only stopped, it will get NOGROUP when it starts"
    )]
    NoGroupLeft(Name),
    #[error(
        "the ids of {0} are not times, so a group that only polls now and then looks abandoned too; one that reads within 5 seconds is spared"
    )]
    AbandonedUnsure(Name),
    #[error("this run can't be recorded in the journal {place}: {why}")]
    NotJournalled { place: String, why: String },
    #[error("{} of {place} can't be read and {} passed over; the first is {first}", counted(*.count, "record"), if *.count == 1 { "is" } else { "are" })]
    JournalDamaged {
        place: String,
        count: u64,
        first: String,
    },
    #[error("some problems may not be shown: {0}")]
    Shallow(Box<Self>),
    #[error("the stream {0} does not exist, so there is nothing to enforce on it")]
    NothingToEnforce(Name),

    #[error(
        "line {0}, the last, was cut off, so only the rest is read; if a crash cut it, that entry never left its queue"
    )]
    ArchiveCutOff(u64),
    #[error("{} is empty; if that is a surprise, look for another copy", .0.display())]
    ArchiveEmpty(PathBuf),
    #[error("the archive holds no entry of {0}; leave the key out to see all that it holds")]
    NotArchived(Name),
    #[error("{0} does not record a job's first budget, so each job gets one try")]
    OneTry(&'static str),
    #[error(
        "some jobs, or their results, were due to be deleted; their times were moved up, so that they stay for one more day"
    )]
    RestoredExpired,
    #[error("the canary's jobs were taken from their queue, and not seen to fail for {}; that is all that can be said, since {framework} leaves no trace of a job that is running or has succeeded", crate::time::exact(*.watched))]
    SuccessUnseen {
        framework: &'static str,
        watched: i64,
    },
    #[error(
        "entries that are restored to {0} get new ids, and these record no time of their own, so their age counts from now"
    )]
    AgeReset(Name),
    /// It `is_final` if no option would add them.
    #[error("passed over {} that the queue already holds", counted(*.count, "archived entry"))]
    AlreadyHeld { count: u64, is_final: bool },
    #[error("passed over {} that an earlier restore put back", counted(*.count, "job"))]
    RestoredBefore { count: u64, key: Name },
    #[error("{name} is {}", if *.is_paused { "paused already" } else { "not paused" })]
    AlreadySwitched { name: Name, is_paused: bool },
    #[error(
        "another client removed entries from {0} after they were counted as held; keep the archive, and run again to restore those too"
    )]
    EmptiedMeanwhile(Name),
    #[error("another client took {} from the DLQ during a move across slots; each was re-driven too, so it may be handled twice", counted(*.0, "entry"))]
    Contested(u64),

    #[error(
        "{0} looks like a live queue, not a DLQ: neither its name nor its oldest entries tell of a failure"
    )]
    LooksLive(Name),
    #[error("{state} jobs of {framework} can't be seen: {why}")]
    OutOfSight {
        framework: &'static str,
        state: State,
        why: &'static str,
    },
    /// `others` is each further database that holds keys, with their number.
    #[error("the dead and done jobs of {framework} can't be seen: it keeps them only in a result backend, and database {db} holds no {pattern}{}", other_databases(.others))]
    NoRecords {
        framework: &'static str,
        pattern: Name,
        db: u32,
        others: Vec<(u32, u64)>,
    },
    #[error(
        "the failed jobs of {0} were not judged, since only a scan of its result backend finds them"
    )]
    RecordsUnjudged(&'static str),
    #[error("{what} has no {state} jobs, since it has no such state")]
    NoSuchState { what: String, state: State },
    #[error("{key} holds only {} jobs; name its queue to see the others", listed(.states))]
    OtherState { key: Name, states: &'static [State] },
    #[error(
        "what goes to {key} is not shaped like the messages there, so their consumer may fail on it"
    )]
    Misfit { key: Name, fit: Option<Reshape> },
    #[error("the messages in {key} all have fields that are missing from {}, such as {first}: {}; check that their consumer can do without", counted(*.count, "entry"), clipped(&listed(.names), 100))]
    Lacking {
        key: Name,
        count: u64,
        first: String,
        names: Vec<Name>,
    },
    #[error("what was skipped has a further problem: {0}")]
    AlsoInTheWay(Box<Skip>),

    #[error("{kind} could not be checked: {why}")]
    CheckFailed { kind: Kind, why: Box<Error> },
    #[error(
        "this server is a replica, where idle times and delivery counts drift, so stale-pending-entry, poison-candidate, dead-consumer-candidate, abandoned-group, leaked-consumers and overdue policy limits were not judged; audit the primary for those"
    )]
    Replica,
    #[error("group {group} of {stream} has {} released by XNACK, with no idle time to judge staleness by", counted(*.count, "pending entry"))]
    Released {
        stream: Name,
        group: Name,
        count: u64,
    },
    #[error(
        "group {group} of {stream} has more consumers than the {} that are listed, so dead-consumer-candidate and abandoned-group could not be checked",
        number(limits::LISTED_CONSUMERS)
    )]
    TooManyConsumers { stream: Name, group: Name },
}

fn other_databases(others: &[(u32, u64)]) -> String {
    let describe =
        |&(db, keys): &(u32, u64)| format!(", while database {db} holds {}", counted(keys, "key"));
    others.iter().map(describe).collect()
}

impl Warning {
    pub(crate) fn unchecked(what: impl Into<String>, why: StoreError) -> Self {
        Self::Unchecked {
            what: what.into(),
            why: why.into(),
        }
    }
}
