//! `enforce`: one pass over the policy file, on the engine that redrive uses.

mod delivery;
mod expiry;
mod retention;

pub(super) use retention::retain;

use std::sync::Arc;

use super::quarantine::{dead_letter_stream, existing_stream};
use super::{Operation, trim};
use crate::archive::Place;
use crate::engine::{Run, Target};
use crate::model::{Error, Name, Result, Warning};
use crate::policy::{DlqPolicy, Policy, QueuePolicy};
use crate::store::{Foreseen, Reader, Stream, query, stream};

/// The policy says all that there is to say, so this has no options.
pub(crate) struct Enforce {
    /// Where a dead letter is saved whose age is in doubt, if its DLQ has no archive.
    pub copies: Place,
}

/// The moment that a pass judges by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// The server's time, in epoch milliseconds.
    now: i64,
    /// Only what was due this long ago counts. The audit allows that much for `enforce` to come round.
    grace: i64,
}

impl Clock {
    pub(crate) fn read(reader: &Reader) -> Self {
        Self {
            now: reader.now(),
            grace: 0,
        }
    }

    pub(crate) fn with_grace(self, grace: i64) -> Self {
        Self { grace, ..self }
    }

    /// What was born before this moment has outlived `ttl`.
    fn cutoff(self, ttl: i64) -> i64 {
        self.now.saturating_sub(self.grace).saturating_sub(ttl)
    }

    fn is_past(self, born: i64, ttl: i64) -> bool {
        born < self.cutoff(ttl)
    }

    /// An entry that nobody holds, after `XNACK`, has waited long enough for anything.
    fn has_idled(self, idle: Option<i64>, wanted: i64) -> bool {
        idle.is_none_or(|idle| idle - self.grace >= wanted)
    }
}

impl Operation for Enforce {
    /// A queue that fails does not stop the others. Retention comes last, to count this pass's arrivals.
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let (policy, clock) = (run.policy, Clock::read(run.reader));
        each_with_work(run, policy.queues.keys().collect(), |run, key| {
            enforce_queue(run, key, clock)?;
            trim_finished(run, key, clock)
        });
        each_with_work(run, policy.dead_letters.keys().collect(), |run, key| {
            retain(run, key, clock, Some(&self.copies))
        });
        Ok(())
    }
}

/// Most keys have no work in most passes. Dry runs that share their round trips find out which.
fn each_with_work(run: &mut Run, keys: Vec<&Name>, work: impl Fn(&mut Run, &Name) -> Result<()>) {
    let (reader, policy) = (run.reader, run.policy);
    let foresee = |key: &&Name| first_questions(policy, key);
    let plans = reader.small_tasks(&keys, foresee, |key| {
        let plan = Run::dry(reader, policy, &mut ()).perform(|run| work(run, key));
        let is_missing = |warning: &Warning| matches!(warning, Warning::NothingToEnforce(_));
        let is_idle = plan.selected() + plan.resumed == 0
            && plan.errors.is_empty()
            && plan.warnings.iter().all(is_missing);
        is_idle.then(|| plan.warnings.to_vec())
    });
    for (key, plan) in keys.into_iter().zip(plans) {
        // A dry run has not added what it would, so only its report knows of that.
        let has_arrivals = || run.count(|flow| flow.to.as_ref() == Some(key)) > 0;
        match plan.flatten() {
            Some(warnings) if !has_arrivals() => {
                warnings.into_iter().for_each(|warning| run.warn(warning))
            }
            _ => run.attempt(|run| work(run, key)),
        }
    }
}

/// What `enforce_queue` and `retain` ask about a key before they read any of its entries.
fn first_questions(policy: &Policy, key: &Name) -> Foreseen {
    let mut questions = Foreseen::default();
    let queue = policy.queues.get(key);
    for target in queue.into_iter().flat_map(QueuePolicy::dead_letter_targets) {
        questions.add(query::key_type(target));
    }
    if queue.is_some()
        || policy
            .dead_letters
            .get(key)
            .is_some_and(DlqPolicy::has_limits)
    {
        questions.add(query::reservation(key));
    }
    questions.add(stream::info(key));
    questions.add(stream::groups(key));
    questions
}

pub(super) fn enforce_queue(run: &mut Run, key: &Name, clock: Clock) -> Result<()> {
    let Some(queue) = run.policy.queues.get(key) else {
        return Ok(());
    };
    if run.reader.is_cancelled() {
        return Ok(());
    }
    let not_enforced = |causes| Error::NotEnforced {
        key: key.clone(),
        causes,
    };
    if !queue.broken.is_empty() {
        return Err(not_enforced(queue.broken.clone()));
    }
    for target in queue.dead_letter_targets() {
        dead_letter_stream(run.reader, target).map_err(|cause| not_enforced(vec![cause]))?;
    }
    let mut streams = Vec::new();
    for key in [key].into_iter().chain(queue.retry_streams()) {
        run.resume(key)?;
        streams.extend(Stream::read(run.reader, key)?);
    }
    if let Some(stream) = streams.first()
        && stream.key == *key
    {
        for problem in unknown_groups(stream, queue) {
            run.warn(Warning::Problem(problem));
        }
    } else {
        run.warn(Warning::NothingToEnforce(key.clone()));
    }
    for stream in &streams {
        expiry::expire(run, queue, stream, clock)?;
    }
    for stream in &streams {
        for group in &stream.groups {
            run.attempt(|run| delivery::deliver(run, stream, &group.name, clock));
        }
    }
    Ok(())
}

/// The audit leaves this out: an entry that is finished late is due at once, so no grace would do.
fn trim_finished(run: &mut Run, key: &Name, clock: Clock) -> Result<()> {
    let Some(queue) = run.policy.queues.get(key) else {
        return Ok(());
    };
    let Some(kept) = queue.keep_finished else {
        return Ok(());
    };
    let older_than = (kept > 0).then(|| clock.cutoff(kept));
    for key in [key].into_iter().chain(queue.retry_streams()) {
        if let Some(stream) = Stream::read(run.reader, key)? {
            let (extent, _) = trim::finished(run, &stream, older_than)?;
            trim::trim(run, &stream, extent)?;
        }
    }
    Ok(())
}

/// A misspelt group would silently fall back on its queue's settings.
pub(super) fn unknown_groups(stream: &Stream, queue: &QueuePolicy) -> Vec<Error> {
    let missing = queue
        .groups
        .keys()
        .filter_map(|group| stream.group(group).err());
    missing
        .map(|error| Error::UnknownPolicyGroup(error.into()))
        .collect()
}

/// The stream that a group's entries are redelivered on. Only that group may be reading it.
pub(crate) fn redelivery_stream(
    reader: &Reader,
    policy: &Policy,
    stream: &Stream,
    group: &Name,
) -> Result<Arc<Target>> {
    let key = &stream.key;
    let Some(retry) = policy.retry_to(key, group) else {
        if stream.groups.len() > 1 || policy.dead_letters.contains_key(key) {
            return Err(Error::SharedStream {
                stream: key.clone(),
                group: group.clone(),
            });
        }
        return Ok(existing_stream(key, vec![group.clone()], false));
    };
    let groups = Stream::read(reader, retry)?
        .map(|stream| stream.group_names())
        .unwrap_or_default();
    match groups.len() {
        1 => Ok(existing_stream(retry, groups, false)),
        0 => Err(Error::RetryStreamUnread(retry.clone())),
        _ => Err(Error::RetryStreamShared(retry.clone())),
    }
}
