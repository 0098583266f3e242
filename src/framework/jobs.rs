//! What a job framework has beyond a format: a DLQ that is all its own, and jobs that span keys.

use super::{Context, Dlq, Edits, Framework, Metadata, Queue, Replay};
use crate::model::{
    Body, ContainerKind, DeadLetter, Error, Fault, Job, JobOption, KeyType, Name, NextStep, Part,
    Purpose, Skip,
};
use crate::store::parts::Parts;
use crate::store::{self, Effect, Reader, Span, query};

/// How many entries from each end of a DLQ are read to tell whose it is.
const SAMPLE: u64 = 20;

/// What the operator names when sending jobs elsewhere than where they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// A job can only go back to its own queue.
    Nothing,
    Queue,
    Key,
}

/// How a job that was sent back stands, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Finished,
    Waiting,
    Running,
    /// It failed, and its next try may be minutes away.
    Retrying,
    Dead,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Whole(ContainerKind),
    /// A sorted set of jobs that each hold their mark as plain text, so that the server can search it.
    MarkedMembers,
    /// A sorted set of times. Each has a list of jobs, whose key is this prefix and that time.
    Timetable(Name),
    UnfinishedEntries,
    HashValues,
}

/// A key in which a job may be found, and what it means if it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Haunt {
    pub key: Name,
    pub storage: Storage,
    pub stage: Stage,
}

/// What a framework deletes from its dead set by itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Upkeep {
    /// A job that scores less than this would be deleted within a day.
    pub lowest_score: f64,
    /// Once the set holds this many jobs, each new death deletes the oldest.
    pub cap: Option<u64>,
}

pub(super) const DAY: i64 = 86_400_000;
/// Sidekiq and asynq both trim their dead set to one less than this.
pub(super) const DEAD_SET_CAP: u64 = 10_000;

pub(crate) trait Jobs: Framework {
    /// Its name as people spell it.
    fn title(&self) -> &'static str;

    /// Whether one of its DLQs could have this name and type.
    fn may_own(&self, queue: &Queue) -> bool;

    /// Whether the key's name or its neighbours show it to be its DLQ, so that no job need be read.
    fn has_signs(&self, _reader: &Reader, _dlq: &Name) -> store::Result<bool> {
        Ok(false)
    }

    /// Whether a key without such signs is its DLQ. `sample` is a job from it that it could decode.
    fn owns(
        &self,
        _reader: &Reader,
        _dlq: &Name,
        sample: Option<&DeadLetter>,
    ) -> store::Result<bool> {
        Ok(sample.is_some())
    }

    /// When a job died, if its score in the dead set says so.
    fn died_at(&self, _job: &Job) -> Option<i64> {
        None
    }

    /// The other keys of a job in this dead set, given the parts that have been read so far.
    fn parts(&self, _dlq: &Name, _job: &Job) -> Vec<Part> {
        Vec::new()
    }

    /// What else to write when a job is deleted with its belongings, unless it must stay.
    fn removal(&self, _dlq: &Name, _job: &Job) -> Result<Vec<Effect>, Skip> {
        Ok(Vec::new())
    }

    /// What else to write when a job is restored with its belongings.
    fn restoration(&self, _dlq: &Name, _job: &Job) -> Vec<Effect> {
        Vec::new()
    }

    /// What it deletes at the time `now` by default, from a dead set that is known to have held `most` jobs.
    fn upkeep(&self, _now: i64, _most: u64) -> Upkeep {
        Upkeep {
            lowest_score: f64::NEG_INFINITY,
            cap: None,
        }
    }

    /// If a plug-in may record every try of a job as a failure: a key that shows it to be at work.
    fn retry_plugin(&self, _dlq: &Context) -> Option<Name> {
        None
    }

    fn naming(&self) -> Naming {
        Naming::Nothing
    }

    /// The set of the names of all its queues, where jobs can be sent to a queue by its name.
    fn set_of_queues(&self, _dlq: &Context) -> Option<Name> {
        None
    }

    /// Whether the operator must say how many retries a job gets.
    fn takes_retries(&self) -> bool {
        false
    }

    /// How a job that is not in the dead set stands, by its parts. Only a framework without haunts is asked.
    fn stage(&self, _job: &Job) -> Stage {
        Stage::Finished
    }

    /// Where a job that was sent to `queue` may be, in the order in which it passes through them.
    fn haunts(&self, _dlq: &Name, _queue: &Name) -> Vec<Haunt> {
        Vec::new()
    }

    /// What tells a job from others, in whichever of its haunts this value was found.
    fn mark(&self, _value: &[u8]) -> Option<Vec<u8>> {
        None
    }
}

impl dyn Jobs {
    pub(crate) fn layout(&'static self, dlq: &Name, purpose: Purpose) -> Parts {
        let dlq = dlq.clone();
        Parts {
            layout: Box::new(move |job| self.parts(&dlq, job)),
            purpose,
        }
    }

    /// Whether the DLQ is this framework's, by its key and a sample of its entries.
    pub(super) fn claims(&'static self, reader: &Reader, dlq: &Dlq) -> store::Result<bool> {
        let queue = dlq
            .stream
            .as_ref()
            .map_or(Queue::new(&dlq.key, dlq.extent.kind), |stream| {
                Queue::of_stream(stream, &[])
            });
        match dlq.context.forced {
            _ if !self.may_own(&queue) => return Ok(false),
            Some(name) => return Ok(name == self.name()),
            None => {}
        }
        Ok(self.has_signs(reader, &dlq.key)?
            || self.owns(reader, &dlq.key, self.sample(reader, dlq)?.as_ref())?)
    }

    /// The first job that it can decode, among the oldest few and the newest few.
    fn sample(&'static self, reader: &Reader, dlq: &Dlq) -> store::Result<Option<DeadLetter>> {
        let mut trial = dlq.clone();
        trial.context.claimed = Some(self.name());
        let newest = Span::Recent {
            since: 0,
            count: SAMPLE,
        };
        for (span, count) in [
            (Span::Oldest(1), 1),
            (Span::Oldest(SAMPLE), SAMPLE),
            (newest, SAMPLE),
        ] {
            let (mut scanner, mut seen) = (trial.scanner(span, Purpose::Show), 0);
            while seen < count.min(dlq.extent.length)
                && let Some(page) = scanner.page_unless_stopped(reader)?
            {
                seen += page.len() as u64;
                for entry in &page {
                    let letter = trial.decode(entry, super::Detail::Full);
                    if letter.problem.is_none() {
                        return Ok(Some(letter));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The options that were given and can't be honoured for its jobs.
    pub(crate) fn refuses(
        &self,
        edits: &Edits,
        to: Option<&Name>,
        to_group: Option<&Name>,
    ) -> Vec<JobOption> {
        let given = [
            (
                JobOption::To,
                to.is_some() && self.naming() == Naming::Nothing,
            ),
            (JobOption::ToGroup, to_group.is_some()),
            (JobOption::Bypass, edits.bypass),
            (JobOption::KeepMetadata, edits.metadata == Metadata::Keep),
            (JobOption::Strip, !edits.strip.is_empty()),
            (JobOption::Unwrap, edits.unwrap.is_some()),
            (JobOption::Wrap, edits.wrap.is_some()),
            (
                JobOption::Retries,
                edits.retries.is_some() && !self.takes_retries(),
            ),
        ];
        given
            .into_iter()
            .filter(|(_, is_refused)| *is_refused)
            .map(|(option, _)| option)
            .collect()
    }
}

/// A key that the user may not look at is no sign of anything.
pub(super) fn exists(reader: &Reader, key: &Name) -> store::Result<bool> {
    match reader.ask(query::key_type(key)) {
        Err(error) if error.fault() == Fault::Denied => Ok(false),
        found => Ok(found? != KeyType::Missing),
    }
}

/// A job that goes back through these writes. `shown` is what the plan shows of it.
pub(super) fn requeued(shown: Vec<u8>, effects: Vec<Effect>) -> Replay {
    Replay {
        effects,
        ..Body::Element(shown).into()
    }
}

pub(super) fn held_back(code: &'static str, why: impl Into<String>) -> Skip {
    Skip::framework(code, why, NextStep::None)
}

/// Ends a run that was asked to rewrite a payload which is not JSON.
pub(super) fn not_json(what: &str) -> Skip {
    Skip::Fatal(
        Error::NotHonoured {
            options: vec![JobOption::Transform],
            what: format!("{what}, which is not JSON"),
        }
        .into(),
    )
}

/// A member of a dead set whose job's data is gone.
pub(super) fn missing(job: &Job) -> DeadLetter {
    let problem = Some("its id is in the dead set, but its data is missing".into());
    DeadLetter {
        message_id: Some(super::lossy(&job.member)),
        is_missing: true,
        problem,
        ..DeadLetter::default()
    }
}

pub(super) fn invalid(what: &str) -> DeadLetter {
    DeadLetter {
        problem: Some(format!("it is not a valid {what}")),
        ..DeadLetter::default()
    }
}

/// The fields of the job's hash, but for those that are shown elsewhere or are binary.
pub(super) fn metadata(job: &Job, except: &[&str]) -> Vec<(String, Vec<u8>)> {
    let mut pairs = Vec::new();
    for row in job.rows("hash") {
        if let [name, value] = &row[..]
            && str::from_utf8(value).is_ok()
            && !except.iter().any(|shown| shown.as_bytes() == name)
        {
            pairs.push(super::text_pair(name, value));
        }
    }
    pairs.sort();
    pairs
}

/// Fills in the error, the exception and the stack from what Python prints of a failure.
pub(super) fn read_traceback(letter: &mut DeadLetter, text: &str) {
    let non_empty = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let Some((_, last)) = text.rsplit_once("Traceback (most recent call last):\n") else {
        letter.error = non_empty(text);
        return;
    };
    // The frames are indented, and the message that follows them may have several lines.
    let frames: usize = last
        .split_inclusive('\n')
        .take_while(|line| line.starts_with(char::is_whitespace))
        .map(str::len)
        .sum();
    let failure = last[frames..].trim();
    let (exception, error) = failure.split_once([':', '\n']).unwrap_or((failure, ""));
    (letter.exception, letter.error, letter.stack) =
        (non_empty(exception), non_empty(error), non_empty(text));
}
