//! The queues of BullMQ and of Bull, which have the same keys.

mod flows;
mod schedulers;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::BULLMQ;
use super::keys::{self, CHILDREN, LISTS, Variant, key};
use super::record::DELAY_SCALE;
use crate::framework::Framework;
use crate::framework::bull::BULL;
use crate::framework::inspect::{
    self, IDS_CHECKED, Inspection, Inspector, Installation, JobQueue, texts, which_exist,
};
use crate::framework::{Effort, KeyMatch, QueueId, Queues};
use crate::json::Object;
use crate::model::{End, Fault, Finding, Kind, Name, RedisCommand, State, Tolerate, Warning};
use crate::store::{Reader, Result, list, query};

/// How many waiting jobs are looked at for one whose time says how long it has waited.
const TIMED: u64 = 8;

impl Queues for Variant {
    /// BullMQ is asked first, so Bull gets the queues that have no sign of it.
    fn confirms(&self, reader: &Reader, found: &KeyMatch, _: Effort) -> Result<bool> {
        let (base, key) = (&found.proof, |name: &str| found.proof.with_suffix(name));
        let has_setting = || field(reader, &key(keys::META), "opts.maxLenEvents");
        if matches!(self, Self::BullMq)
            && !reader.ask(query::exists(&key(keys::EVENTS)))?
            && !has_setting()?
        {
            return Ok(false);
        }
        let has_default_prefix = base.without_prefix(keys::DEFAULT_PREFIX).is_some();
        let [has_meta, has_counter] =
            which_exist(reader, [keys::META, keys::COUNTER].map(key).into_iter())?[..]
        else {
            return Ok(false);
        };
        if !(has_meta || has_counter || has_default_prefix) {
            return Ok(false);
        }
        if (has_default_prefix && has_counter) || has_setting()? {
            return Ok(true);
        }
        let lists = LISTS
            .split(' ')
            .map(|name| list::elements(&key(name), 0, 1));
        let sets = [keys::FAILED, keys::COMPLETED, keys::DELAYED]
            .map(|name| query::members(&key(name), 0, 1));
        for id in reader
            .ask_all(lists.chain(sets))
            .into_iter()
            .flatten()
            .flatten()
        {
            if field(reader, &base.with_suffix(id), "opts")? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn inspect(&self, inspector: &Inspector, installations: &[Installation]) -> Inspection {
        let clients = inspector.reader.client_names();
        let framework = match self {
            Self::BullMq => &BULLMQ,
            Self::Bull => &BULL,
        };
        inspector.each_queue(installations, |_, id| {
            queue(inspector, framework, id, &clients)
        })
    }
}

/// Whether the key is a hash with this field.
fn field(reader: &Reader, key: &Name, name: &str) -> Result<bool> {
    let values = reader.ask(query::fields(key, &[name]));
    let values = values.or_on(&[Fault::WrongType], Vec::new())?;
    Ok(values.iter().any(Option::is_some))
}

fn queue(
    inspector: &Inspector,
    framework: &'static Framework,
    id: &QueueId,
    clients: &Result<Vec<String>>,
) -> JobQueue {
    let (reader, base) = (inspector.reader, &key(id, ""));
    let mut queue = JobQueue::of(framework, id);

    queue.start_worker = "Start a worker for this queue.".into();

    queue.keep_fewer = "Set removeOnComplete for its jobs.";
    let signs = [keys::BULL_PAUSE, keys::STALLED_CHECK].map(|word| key(id, word));
    let signs = queue.read(Kind::PausedQueue, which_exist(reader, signs.into_iter()));
    let [has_pause_key, is_checked] =
        [0, 1].map(|at| signs.as_ref().is_some_and(|signs| signs[at]));
    let has_pause_field = queue.read(
        Kind::PausedQueue,
        field(reader, &key(id, keys::META), "paused"),
    );
    if has_pause_key || has_pause_field == Some(true) {
        queue.paused =
            Some("The application's queue.resume() does that too; do not edit its keys by hand.");
    }
    let oldest = queue.read_backlog(reader, TIMED);
    queue.since = queue
        .read(Kind::QueueDelay, since(reader, base, &oldest))
        .flatten();

    // Only a worker renews `stalled-check`, so that shows one which could not name its connection.
    queue.workers = match clients.as_ref().map(|names| workers(base, names)) {
        Ok(count @ 1..) => Some(count),
        _ if is_checked => None,
        Ok(_) => Some(0),
        Err(why) => {
            let what =
                "the workers' connections, so they were judged by their stalled-check key alone";
            queue
                .checked
                .doubts
                .push(Warning::unchecked(what, why.clone()));
            Some(0)
        }
    };
    let is_attended = queue.workers != Some(0);
    if queue.paused.is_none() {
        let due = inspector.now.saturating_sub(inspector.grace(queue.workers)) as f64 * DELAY_SCALE;
        let advice = "Only a worker moves delayed jobs on; start one, or add more if all are busy.";
        let overdue = inspect::delayed(inspector, &key(id, keys::DELAYED), due, advice);
        let is_drained = queue.waiting == Some(0) && matches!(overdue, Ok(None));
        queue.check(Kind::OverdueJobs, overdue);
        queue.check(
            Kind::OverdueJobs,
            schedulers::stopped(inspector, id, is_drained),
        );
    }
    if let Some(parents) = queue.queue.only(State::Blocked).next() {
        let blocked = flows::blocked(reader, base, &parents.key);
        queue.checked.check(Kind::BlockedJobs, blocked);
    }
    let patience = is_attended.then_some(inspector.stale_after);
    queue.check(Kind::StalledJobs, stalled(inspector, base, patience));
    queue.check_ids(reader, base, f64::NEG_INFINITY);
    queue
}

/// A worker calls its connection `PREFIX:base64(QUEUE)`, or in Python `PREFIX:QUEUE`. Both parts may hold colons.
fn workers(base: &Name, clients: &[String]) -> u64 {
    let whole = base.to_string();
    let whole = whole.trim_end_matches(':');
    let mut names = vec![whole.to_owned()];
    for (colon, _) in whole.match_indices(':') {
        let (prefix, queue) = whole.split_at(colon + 1);
        names.push(prefix.to_owned() + &BASE64_STANDARD.encode(queue));
    }
    let is_worker = |client: &&String| {
        let mut suffixes = names.iter().filter_map(|name| client.strip_prefix(name));
        suffixes.any(|rest| rest.is_empty() || rest.starts_with(":w:"))
    };
    clients.iter().filter(is_worker).count() as u64
}

/// A job records only when it was made, so one that has run before says nothing of the wait.
/// Nor does a flow's parent, which was queued only when its last child ended.
fn since(reader: &Reader, base: &Name, ids: &[Vec<u8>]) -> Result<Option<i64>> {
    let hashes: Vec<_> = ids.iter().map(|id| base.with_suffix(id)).collect();
    let names = ["timestamp", "opts", "retriedOn", "processedOn"];
    let jobs = reader.ask_all(hashes.iter().map(|hash| query::fields(hash, &names)));
    let stacks = reader.ask_all(
        hashes
            .iter()
            .map(|hash| query::has_field(hash, b"stacktrace")),
    );
    let ended_children = hashes
        .iter()
        .flat_map(|hash| CHILDREN[1..].iter().map(|state| hash.with_suffix(state)));
    let ended_children = which_exist(reader, ended_children)?;
    let are_parents = ended_children
        .chunks(CHILDREN.len() - 1)
        .map(|signs| signs.contains(&true));
    let mut earliest = None;
    for ((job, has_stack), is_parent) in jobs.into_iter().zip(stacks).zip(are_parents) {
        let [made, options, retried, processed] = texts(job?);
        let number = |text: Option<String>| text?.parse::<i64>().ok();
        let delay =
            options.and_then(|json| Object::parse(json.as_bytes())?.get("delay")?.integer());
        let queued = if processed.is_some() || is_parent {
            None
        } else if retried.is_some() || has_stack? {
            number(retried)
        } else {
            number(made).map(|made| made.saturating_add(delay.unwrap_or(0)))
        };
        earliest = earliest.into_iter().chain(queued).min();
    }
    Ok(earliest)
}

/// Live workers recover a stalled job within a minute, so beside them it gets that much `patience`.
fn stalled(inspector: &Inspector, base: &Name, patience: Option<i64>) -> Result<Option<Finding>> {
    let (reader, active) = (inspector.reader, base.with_suffix(keys::ACTIVE));
    let oldest = || reader.ask(list::elements_from(End::Right, &active, 0, IDS_CHECKED));
    let mut ids = oldest()?;
    // A job enters the list a moment before it is locked, and leaves it as its lock goes.
    for _ in 0..2 {
        if !ids.is_empty() {
            let locks = ids
                .iter()
                .map(|id| base.with_suffix(id).with_suffix(keys::LOCK));
            let mut is_locked = which_exist(reader, locks)?.into_iter();
            let still_active = oldest()?;
            ids.retain(|id| is_locked.next() == Some(false) && still_active.contains(id));
        }
    }
    let mut count = 0;
    let starts = ids
        .iter()
        .map(|id| query::fields(&base.with_suffix(id), &["processedOn"]));
    for job in reader.ask_all(starts) {
        let [started] = texts(job?);
        let age = started.and_then(|at| inspector.now.checked_sub(at.parse().ok()?));
        count += u64::from(patience.is_none() || age >= patience);
    }
    Ok(inspect::stalled(
        &active,
        count,
        RedisCommand::new("LRANGE").arg(&active).args(["-10", "-1"]),
        "Start a worker: it takes stalled jobs back within about a minute. Do not move them by hand.",
    ))
}
