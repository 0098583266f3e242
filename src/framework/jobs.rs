//! What the job frameworks share.

use super::{Context, Edits, Framework, Metadata, Naming, Replay};
use crate::json::{self, Object, Value};
use crate::model::{
    Body, DeadLetter, Error, Fault, Job, JobOption, Name, NextStep, Skip, Tolerate,
};
use crate::store::{self, Effect, Reader, query};
use crate::time;

pub(super) const DAY: i64 = 86_400_000;
/// Sidekiq and asynq both trim their dead set to one less than this.
pub(super) const DEAD_SET_CAP: u64 = 10_000;

impl Framework {
    /// Why a message that is no job of its own is not sent to one of its keys.
    pub(crate) fn turns_away(&self, key: &Name) -> Skip {
        Skip::FrameworkKey(
            Error::FrameworkDestination {
                key: key.clone(),
                framework: self.title,
            }
            .into(),
        )
    }

    /// The options that were given and can't be honoured for its jobs.
    pub(crate) fn refuses(
        &self,
        edits: &Edits,
        to: Option<&Name>,
        to_group: Option<&Name>,
    ) -> Vec<JobOption> {
        let mut refused = Vec::new();
        if to.is_some() && self.naming == Naming::Nothing {
            refused.push(JobOption::To);
        }
        refused.extend(to_group.map(|_| JobOption::ToGroup));
        for option in edits.as_job_options() {
            let is_honoured = option == JobOption::Transform
                || (option == JobOption::Retries && self.takes_retries);
            refused.extend((!is_honoured).then_some(option));
        }
        refused
    }
}

impl Edits {
    /// The options that ask for these edits.
    pub(crate) fn as_job_options(&self) -> Vec<JobOption> {
        let given = [
            (JobOption::Bypass, self.bypass),
            (JobOption::KeepMetadata, self.metadata == Metadata::Keep),
            (JobOption::Strip, !self.strip.is_empty()),
            (JobOption::Unwrap, self.unwrap.is_some()),
            (JobOption::Wrap, self.wrap.is_some()),
            (JobOption::Transform, self.transform.is_some()),
            (JobOption::Retries, self.retries.is_some()),
        ];
        given
            .into_iter()
            .filter_map(|(option, is_given)| is_given.then_some(option))
            .collect()
    }
}

/// A key that the user may not look at is no sign of anything.
pub(super) fn exists(reader: &Reader, key: &Name) -> store::Result<bool> {
    reader
        .ask(query::exists(key))
        .or_on(&[Fault::Denied], false)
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

/// An id whose job's data is gone.
pub(super) fn missing(job: &Job, context: &Context) -> DeadLetter {
    let place = if context.view.is_dead() {
        "dead set"
    } else {
        "queue"
    };
    let problem = Some(format!("its id is in the {place}, but its data is missing"));
    DeadLetter {
        message_id: Some(super::lossy(&job.member)),
        is_missing: true,
        problem,
        ..DeadLetter::default()
    }
}

/// A time that a job keeps as a number, in whichever unit, or as text.
pub(super) fn moment(value: Option<Value>) -> Option<i64> {
    time::parse_timestamp(&super::lossy(&value?.content()))
}

pub(super) fn invalid(what: &str) -> DeadLetter {
    DeadLetter {
        problem: Some(format!("it is not a valid {what}")),
        ..DeadLetter::default()
    }
}

/// The same, with the bytes that could not be read.
pub(super) fn unparsed(what: &str, stored: &[u8]) -> DeadLetter {
    DeadLetter {
        raw: Some(stored.to_vec()),
        ..invalid(what)
    }
}

/// The members of a job's JSON, but for those that are shown elsewhere.
pub(super) fn members(object: &Object, except: &[&str]) -> Vec<(String, Vec<u8>)> {
    let mut pairs = object.to_pairs();
    pairs.retain(|(name, _)| !except.contains(&name.as_str()));
    pairs
}

/// The arguments of a call in Python, as a payload.
pub(super) fn python_call(args: Value, kwargs: Value) -> Vec<u8> {
    json::object_of([("args", args.0), ("kwargs", kwargs.0)])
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
