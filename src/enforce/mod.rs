//! `enforce`: one pass over the policy file, on the engine that redrive uses.

mod delivery;
mod expiry;
mod retention;

use anyhow::{Context, Result, bail, ensure};

use crate::model::Name;
use crate::policy::{Key, Policy, Queue};
use crate::queue::Stream;
use crate::store::Reader;
use crate::transfer::Run;
use crate::transfer::quarantine::dead_letter_stream;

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
        Self { now: reader.now(), grace: 0 }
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

/// A queue that fails does not stop the others. Retention comes last, to count this pass's arrivals.
pub(crate) fn enforce(run: &mut Run, policy: &Policy) -> Result<()> {
    let clock = Clock::read(run.reader);
    for key in policy.queues.keys() {
        run.attempt(|run| enforce_queue(run, policy, key, clock));
    }
    for key in policy.dead_letters.keys() {
        run.attempt(|run| retention::retain(run, policy, key, clock));
    }
    Ok(())
}

pub(crate) use retention::retain;

pub(crate) fn enforce_queue(run: &mut Run, policy: &Policy, key: &Name, clock: Clock) -> Result<()> {
    let Some(queue) = policy.queues.get(key).filter(|_| !run.reader.stop().requested()) else {
        return Ok(());
    };
    ensure!(queue.declared.broken.is_empty(), "{key} is not enforced: {}", queue.declared.broken.join("; "));
    for target in queue.dead_letter_targets() {
        dead_letter_stream(run.reader, target).with_context(|| format!("{key} is not enforced"))?;
    }
    let mut streams = Vec::new();
    for key in [key].into_iter().chain(queue.retry_streams().map(|(retry, _)| retry)) {
        run.resume(key)?;
        streams.extend(Stream::read(run.reader, key)?);
    }
    match streams.first().filter(|stream| stream.key == *key) {
        Some(stream) => unknown_groups(stream, queue).into_iter().for_each(|warning| run.warn(warning)),
        None => run.warn(format!("the stream {key} does not exist, so there is nothing to enforce on it")),
    }
    for stream in &streams {
        expiry::expire(run, policy, queue, stream, clock)?;
    }
    for stream in &streams {
        for group in &stream.groups {
            run.attempt(|run| delivery::deliver(run, policy, stream, &group.name, clock));
        }
    }
    Ok(())
}

/// A misspelt group would silently fall back on its queue's settings.
pub(crate) fn unknown_groups(stream: &Stream, queue: &Queue) -> Vec<String> {
    let missing = queue.groups.keys().filter_map(|group| stream.group(group).err());
    missing.map(|error| format!("the policy has settings for a group that does not exist: {error}")).collect()
}

/// The stream that a group's entries are redelivered on. Only that group may be reading it.
pub(crate) fn redelivery_stream(
    reader: &Reader,
    policy: &Policy,
    stream: &Stream,
    group: &Name,
) -> Result<Name> {
    let key = &stream.key;
    let Some(retry) = policy.settings_for(key, group).and_then(|settings| settings.name(Key::RetryTo)) else {
        if stream.groups.len() > 1 || policy.dead_letters.contains_key(key) {
            bail!(
                "group {group} of {key} can't be redelivered to, since other readers would get the messages too; give it a retry_to stream in the policy file"
            );
        }
        return Ok(key.clone());
    };
    match Stream::read(reader, retry)?.map_or(0, |stream| stream.groups.len()) {
        1 => Ok(retry.clone()),
        0 => bail!(
            "retry_to names {retry}, which has no consumer group, so nothing would read it; create one with XGROUP CREATE … 0 MKSTREAM"
        ),
        _ => bail!(
            "retry_to names {retry}, which has several consumer groups that would all get the messages; give the group a stream of its own"
        ),
    }
}
