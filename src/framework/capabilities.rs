//! What a framework is made of: a few small capabilities, of which it has those that it needs.
//!
//! A method that is not given a `Reader` is a pure function.

use std::fmt;

use super::inspect::{Checked, Inspection, Inspector, Installation};
use super::{
    Context, Decoded, Detail, Dlq, Edits, Effort, KeyInfo, KeyMatch, LiveJobs, Queue, QueueId,
    Replay, Route, raw,
};
use crate::model::{Body, DeadLetter, Doubt, Job, Name, Part, Skip, State};
use crate::store::{Effect, Location, Reader, Result};

/// One SDK or job framework. An SDK that only writes dead letters of its own needs two capabilities:
///
/// ```ignore
/// pub(super) static WATERMILL: Framework = Framework {
///     moves: &Watermill,
///     ..Framework::named("watermill", "Watermill", &Watermill)
/// };
/// ```
pub(crate) struct Framework {
    /// The name by which scripts know it.
    pub name: &'static str,
    /// Its name as people spell it.
    pub title: &'static str,
    pub format: &'static dyn Format,
    pub keys: &'static dyn Keys,
    pub moves: &'static dyn Moves,
    pub surroundings: &'static dyn Surroundings,
    pub dead_sets: Option<&'static dyn DeadSets>,
    pub records: &'static dyn Records,
    pub queues: Option<&'static dyn Queues>,
    pub live: &'static dyn LiveJobs,
    pub intake: Option<&'static dyn Intake>,
    /// The framework into whose queues its dead jobs are taken, where they don't say which key that is.
    pub host: Option<&'static Framework>,
    pub follow_up: Option<FollowUp>,
    /// What the key of each of its records has in it, if it keeps finished jobs as strings.
    pub record_mark: Option<&'static str>,
    /// What its keys start with, unless the application has changed that.
    pub default_base: &'static str,
    /// The states that it has, but keeps where they can't all be seen, each with the reason.
    pub hidden: &'static [(State, &'static str)],
    /// The short fields of a job's hash that `Records::has_failed` and `Records::queue_name` go by.
    pub telling_fields: &'static [&'static str],
    /// The fields of a dead job's hash that show it to be the same death, and on which its way back
    /// rests. A move that keeps no copy of the job and leaves its payload alone compares only these.
    pub decisive_fields: &'static [&'static str],
    /// How many epoch milliseconds one point of a dead job's score stands for, if that is when it died.
    pub millis_per_score: Option<f64>,
    /// What it offers instead, if `LiveJobs::switch` can't pause one of its queues.
    pub instead_of_pause: &'static str,
    pub naming: Naming,
    /// The set of the names of all its queues, where jobs can be sent to a queue by its name.
    pub set_of_queues: Option<fn(&QueueId) -> Name>,
    /// If a plug-in may record every try of a job as a failure: a key that shows it to be at work.
    pub retry_plugin: Option<fn(&QueueId) -> Name>,
    /// The operator must say how many retries a job gets.
    pub takes_retries: bool,
}

struct Lacking;

impl Keys for Lacking {}
impl Surroundings for Lacking {}

impl Records for Lacking {}

impl LiveJobs for Lacking {}

impl Framework {
    /// A framework that has no other capability yet.
    pub(super) const fn named(
        name: &'static str,
        title: &'static str,
        format: &'static dyn Format,
    ) -> Self {
        Self {
            name,
            title,
            format,
            keys: &Lacking,
            moves: &raw::Raw,
            surroundings: &Lacking,
            dead_sets: None,
            records: &Lacking,
            queues: None,
            live: &Lacking,
            intake: None,
            host: None,
            follow_up: None,
            record_mark: None,
            default_base: "",
            hidden: &[],
            telling_fields: &[],
            decisive_fields: &[],
            millis_per_score: None,
            instead_of_pause: "stop its consumers instead",
            naming: Naming::Nothing,
            set_of_queues: None,
            retry_plugin: None,
            takes_retries: false,
        }
    }

    /// Whether its DLQs are all its own. Those of an SDK may hold entries of any format.
    pub(crate) fn is_for_jobs(&self) -> bool {
        self.dead_sets.is_some()
    }
}

impl fmt::Debug for Framework {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// What the operator must still do for each job that was sent back, where redlq can't reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FollowUp {
    pub why: &'static str,
    /// It takes the id of one job.
    pub command: &'static str,
}

/// What the operator names when sending jobs elsewhere than where they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// A job can only go back to its own queue.
    Nothing,
    Queue,
    Key,
}

/// Turns stored bytes into a [`DeadLetter`], which is all that selecting and showing look at.
///
/// Sidekiq, for instance, is given the member `{"class":"Charge","jid":"7f","error_message":"timeout",…}`,
/// and answers with the type `Charge`, the message id `7f` and the error `timeout`. An entry that is
/// the framework's but is damaged comes back too, with its `problem`.
pub(crate) trait Format: Sync {
    /// The result is `None` if the entry is not this framework's.
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter>;

    /// Adds what the keys around a DLQ say about it to its context, before any entry is decoded.
    fn open(&self, _reader: &Reader, _dlq: &mut Dlq) -> Result<()> {
        Ok(())
    }

    /// A stored value as text for a person, if it is in a binary encoding of this framework's.
    fn readable(&self, _value: &[u8]) -> Option<String> {
        None
    }
}

/// Says where a dead letter goes back to, and in what form. It is given only entries that its
/// [`Format`] read without a problem, and refuses one with a [`Skip`] that says why.
///
/// For a dead job of RQ, `route` names the list `rq:queue:default`. `replay` gives the effects that
/// push the job's id there and mark its hash as queued. The engine checks the destination, and has
/// one script take the job from its dead set and apply those effects.
pub(crate) trait Moves: Sync {
    fn route(&self, dead: Decoded) -> Result<Route, Skip>;

    /// What is published in place of the entry.
    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip>;

    /// Settles a route that is only a guess, by the keys around the DLQ.
    fn locate(&self, _reader: &Reader, _dlq: &Dlq, dead: Decoded) -> Result<Located> {
        Ok(self.route(dead))
    }

    /// The stream that held the original entry, if that is not where `route` leads.
    fn original_stream(&self, _letter: &DeadLetter) -> Option<Name> {
        None
    }

    /// Refuses a message that the consumers of a destination could not read, or says why that is in doubt.
    fn vet(
        &self,
        _to: &Queue,
        _letter: &DeadLetter,
        _message: &Body,
    ) -> Result<Option<Doubt>, Skip> {
        Ok(None)
    }
}

/// Takes messages into a job framework's queue from a DLQ that is not that queue's own dead set.
///
/// An application pushes `{"task": "charge", "args": [7], "kwargs": {}}` to a list of its own when a
/// Celery task fails. `queue_at` says that the destination `orders` is Celery's queue of that name, and
/// `adopt` turns the record into a message that Celery's workers can read.
pub(crate) trait Intake: Sync {
    /// The queue whose list has this key, and whether anything shows that it is in use.
    fn queue_at(
        &self,
        reader: &Reader,
        key: &Name,
        dlq: &Context,
    ) -> Result<Option<(QueueId, bool)>>;

    /// The result is `None` for a message that is no job of the framework's at all.
    fn adopt(
        &self,
        queue: &QueueId,
        letter: &DeadLetter,
        message: &Body,
    ) -> Result<Option<Vec<u8>>, Skip>;
}

/// Where an entry goes, or why it stays.
pub(crate) type Located = Result<Route, Skip>;

/// Knows the keys that an SDK keeps around a queue which is one stream or list.
///
/// eggai, for instance, sees its handler's group `shop-bill-0` on the stream `orders`. So it adds
/// the locations `orders.shop-bill-0.retry` and `orders.shop-bill-0.dlq`, which the audit then
/// checks and a canary watches.
pub(crate) trait Surroundings: Sync {
    /// Adds the locations that follow from the key and its groups, if it may be this framework's.
    fn locate(&self, _key: &KeyInfo, _queue: &mut Queue) {}

    /// Adds what only the server can tell of a queue that `letter`, of any framework, is sent to.
    fn survey(
        &self,
        _reader: &Reader,
        _key: &KeyInfo,
        _letter: &DeadLetter,
        _queue: &mut Queue,
    ) -> Result<()> {
        Ok(())
    }

    /// The locations of these queues that `locate` can't name, and only a scan can find.
    fn search(&self, _reader: &Reader, _keys: &[KeyInfo]) -> Result<Vec<Location>> {
        Ok(Vec::new())
    }

    /// The dead letters that the framework's own retry took from `dlq` and has not settled.
    /// Those that it took before `stale_from` count as abandoned.
    fn borrowed(
        &self,
        _reader: &Reader,
        _dlq: &Name,
        _stale_from: i64,
    ) -> Result<Option<Borrowed>> {
        Ok(None)
    }

    /// Looks for messages that are stranded in the framework's keys around an audited DLQ.
    fn check(
        &self,
        _reader: &Reader,
        _dlq: &Dlq,
        _stale_from: i64,
        _checked: &mut Checked,
    ) -> Result<()> {
        Ok(())
    }
}

/// Dead letters that a framework's own retry has taken from a DLQ.
pub(crate) struct Borrowed {
    pub key: Name,
    pub count: u64,
    /// The framework, as people spell it.
    pub by: &'static str,
    /// Why they must stay where they are for now. Otherwise `key` is a list that can be given back.
    pub hold: Option<Skip>,
}

/// Names a job framework's keys, and reads such names.
///
/// From the list `rq:queue:default`, `parse` makes the queue `default` under the base `rq`.
/// `locations` then names every key in which that queue keeps jobs.
pub(crate) trait Keys: Sync {
    /// What the name and the type of a key suggest. Types are named as `TYPE` names them.
    fn parse(&self, _key: &Name, _kind: &str) -> Option<KeyMatch> {
        None
    }

    /// The queue whose dead set could have this name and type. A set that all queues share gives no name.
    fn of_dead_set(&self, _key: &KeyInfo) -> Option<QueueId> {
        None
    }

    /// The key that workers take from comes first, and the rest in the order in which a job passes through them.
    fn locations(&self, _queue: &QueueId) -> Vec<Location> {
        Vec::new()
    }

    /// Keys that show a queue which holds no job just now.
    fn signs(&self, _queue: &QueueId) -> Vec<Name> {
        Vec::new()
    }

    /// See [`Queue::wake_list`].
    fn wake_list(&self, _queue: &QueueId) -> Option<Name> {
        None
    }
}

/// Recognises the keys in which a job framework keeps its dead jobs.
///
/// A sorted set called `bull:mail:failed` may be the dead set of the queue `mail`, says [`Keys`].
/// It is taken for that if `has_signs` finds BullMQ's setting beside it, or else if `owns` accepts
/// a job that was read from it.
pub(crate) trait DeadSets: Sync {
    /// Whether the key's name or its neighbours show it to be its DLQ, so that no job need be read.
    fn has_signs(&self, _reader: &Reader, _dlq: &Context) -> Result<bool> {
        Ok(false)
    }

    /// Whether a key without such signs is its DLQ. `sample` is a job from it that it could decode.
    fn owns(&self, _reader: &Reader, _dlq: &Context, sample: Option<&DeadLetter>) -> Result<bool> {
        Ok(sample.is_some())
    }

    /// By default, a job that scores less than this would be deleted within a day of `now`. It is
    /// negative where scores fall with time, and a job then must not score more.
    fn lowest_score(&self, _now: i64) -> Option<f64> {
        None
    }

    /// The size at which each new death deletes the oldest job, for a set that is known to have held `most`.
    fn cap(&self, _most: u64) -> Option<u64> {
        None
    }
}

/// Says which keys make up one job, and how to know that job again.
///
/// The member `42` of `bull:mail:failed` is only an id. `parts` names the hash `bull:mail:42`, its
/// logs and its lock, which are then read with it, archived with it, and compared before any write.
pub(crate) trait Records: Sync {
    /// The other keys of a job, given the parts that have been read so far. Those that are needed
    /// to show it must be named from the start.
    fn parts(&self, _context: &Context, _job: &Job) -> Vec<Part> {
        Vec::new()
    }

    /// What else to write when a job is deleted with its belongings, unless it must stay.
    fn removal(&self, _queue: &QueueId, _job: &Job) -> Result<Vec<Effect>, Skip> {
        Ok(Vec::new())
    }

    /// What else to write when a job is restored with its belongings.
    fn restoration(&self, _queue: &QueueId, _job: &Job) -> Vec<Effect> {
        Vec::new()
    }

    /// How a job that was sent back stands, if its parts say so.
    fn state(&self, _job: &Job) -> Option<State> {
        None
    }

    /// Whether a delayed job waits for another try, where its hash says so.
    fn has_failed(&self, _job: &Job) -> bool {
        false
    }

    /// The queue that an id in a shared key belongs to, where its hash says so.
    fn queue_name(&self, _job: &Job) -> Option<String> {
        None
    }

    /// What tells a job from others in any location, where its parts do not say how it stands.
    fn mark(&self, _stored: &[u8]) -> Option<Vec<u8>> {
        None
    }
}

/// Finds a job framework's queues among the keys of a server, and judges their health.
///
/// Where [`Keys`] take the list `rq:queue:default` for a queue of RQ's, `confirms` looks for RQ's set
/// of queues. `inspect` then reads the queue's backlog, its workers and what is stuck.
pub(crate) trait Queues: Sync {
    /// Whether the server bears out what the name of a key suggests.
    fn confirms(&self, reader: &Reader, found: &KeyMatch, effort: Effort) -> Result<bool>;

    /// The names of the queues that an installation has registered.
    fn registered(&self, _reader: &Reader, _base: &Name) -> Result<Vec<Name>> {
        Ok(Vec::new())
    }

    /// The queues of an installation, for a framework of which only the server can say what they
    /// are called, or which keys they have.
    fn survey(&self, _reader: &Reader, _installation: &Installation) -> Result<Option<Vec<Queue>>> {
        Ok(None)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection;
}
