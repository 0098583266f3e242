//! The queues of BullMQ and of Bull, which have the same keys. Each queue is a home of its own.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::framework::inspect::{
    self, Clue, DELAY, Home, IDS_CHECKED, Ids, Inspection, Inspector, JobQueue, Look, MISSING_JOB,
    NO_WORKER, OVERDUE, PAUSED, Reach, STALLED, texts, which_exist,
};
use crate::framework::names::among;
use crate::json::Object;
use crate::model::{End, Fault, Finding, Name, RedisCommand};
use crate::store::{Reader, Result, list, query};

const LISTS: &str = "wait active paused";
const SORTED_SETS: &str =
    "failed completed delayed prioritized priority waiting-children marker repeat";
/// A score in `delayed` is the due time in milliseconds, times this, plus a counter.
const DELAY_SCALE: f64 = 4_096.0;
/// How many waiting jobs are looked at for one whose time says how long it has waited.
const TIMED: u64 = 8;

pub(in crate::framework) struct Inspect;

impl Inspector for Inspect {
    fn title(&self) -> &'static str {
        "BullMQ or Bull"
    }

    fn clue(&self, key: &Name, kind: &str) -> Option<Clue> {
        let parent = |base: &Name| Some(base.without_suffix(":")?.split_last().0);
        let (base, last) = key.split_last();
        let own = Reach::Queue(Name::default());
        let (base, reach) = match (kind, last.to_string().as_str()) {
            ("list", name) if among(name, LISTS) => (base, own),
            ("zset", name) if among(name, SORTED_SETS) => (base, own),
            ("stream", "events") => (base, own),
            ("list", "logs") | ("zset", "unsuccessful") => (parent(&base)?, Reach::Nothing),
            ("list", "data") => (parent(&base)?.without_suffix("metrics:")?, Reach::Nothing),
            _ => return None,
        };
        let has_prefix = !parent(&base)?.is_empty();
        has_prefix.then(|| Clue::new(base.clone(), reach, &base))
    }

    fn confirms(&self, reader: &Reader, Clue { base, .. }: &Clue) -> Result<bool> {
        let key = |name: &str| base.with_suffix(name);
        let has_default_prefix = base.as_bytes().starts_with(b"bull:");
        let [has_meta, has_counter] = which_exist(reader, ["meta", "id"].map(key).into_iter())?[..]
        else {
            return Ok(false);
        };
        if !(has_meta || has_counter || has_default_prefix) {
            return Ok(false);
        }
        if (has_default_prefix && has_counter) || field(reader, &key("meta"), "opts.maxLenEvents")?
        {
            return Ok(true);
        }
        let mut firsts = Vec::new();
        firsts.extend(
            LISTS
                .split(' ')
                .map(|name| list::elements(&key(name), 0, 1)),
        );
        firsts.extend(
            ["failed", "completed", "delayed"].map(|name| query::members(&key(name), 0, 1)),
        );
        for id in reader.ask_all(firsts).into_iter().flatten().flatten() {
            if field(reader, &base.with_suffix(id), "opts")? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn inspect(&self, look: &Look, homes: &[Home]) -> Inspection {
        let clients = look.reader.client_names();
        Inspection {
            queues: look.each_queue(homes, |_, base, _| queue(look, base, &clients)),
            ..Inspection::default()
        }
    }
}

/// Whether the key is a hash with this field.
fn field(reader: &Reader, key: &Name, name: &str) -> Result<bool> {
    match reader.ask(query::fields(key, &[name])) {
        Err(error) if error.fault() == Fault::WrongType => Ok(false),
        values => Ok(values?.iter().any(Option::is_some)),
    }
}

fn queue(look: &Look, base: &Name, clients: &Result<Vec<String>>) -> JobQueue {
    let (reader, key) = (look.reader, |name: &str| base.with_suffix(name));
    let mut queue = JobQueue::new("bull", key("wait"), Some(key("failed")));
    queue.label = key("*");
    queue.start_worker = "Start a worker for this queue.".into();

    let signs = ["events", "meta-paused", "stalled-check"].map(key);
    let signs = queue
        .signs
        .read(PAUSED, which_exist(reader, signs.into_iter()));
    let has = |at: usize| signs.as_ref().is_some_and(|signs| signs[at]);
    let meta = reader.ask(query::fields(
        &key("meta"),
        &["opts.maxLenEvents", "paused"],
    ));
    let [setting, paused] = texts(queue.signs.read(PAUSED, meta).unwrap_or_default());
    if has(0) || setting.is_some() {
        queue.framework = Some("bullmq");
    }
    if has(1) || paused.is_some() {
        queue.paused = Some("Call queue.resume(); do not edit its keys by hand.");
    }

    let mut oldest = queue.read_list(reader, &key("wait"), End::Right, TIMED);
    oldest.extend(queue.read_list(reader, &key("paused"), End::Right, TIMED));
    let prioritized = reader.ask(query::scored_up_to(&key("prioritized"), f64::INFINITY));
    if let Some(count @ 1..) = queue.signs.read(NO_WORKER, prioritized) {
        *queue.waiting.get_or_insert(0) += count;
        let first = reader.ask(query::members(&key("prioritized"), 0, TIMED));
        oldest.extend(queue.signs.read(DELAY, first).unwrap_or_default());
    }
    queue.since = queue
        .signs
        .read(DELAY, since(reader, base, &oldest))
        .flatten();

    // Only a worker renews `stalled-check`, so that shows one which could not name its connection.
    queue.workers = match clients.as_ref().map(|names| workers(base, names)) {
        Ok(count @ 1..) => Some(count),
        _ if has(2) => None,
        count => queue.signs.read(NO_WORKER, count.map_err(Clone::clone)),
    };
    let is_attended = queue.workers != Some(0);
    if queue.paused.is_none() {
        // Workers move delayed jobs on only between two jobs of their own.
        let grace = look
            .dead_after
            .max(if is_attended { look.delay_warn } else { 0 });
        let due = look.now.saturating_sub(grace) as f64 * DELAY_SCALE;
        let advice = "Only a worker moves delayed jobs on; start one, or add more if all are busy.";
        let overdue = inspect::overdue(reader, &key("delayed"), due, advice);
        queue.signs.check(OVERDUE, overdue);
    }
    let patience = is_attended.then_some(look.stale_after);
    queue.signs.check(STALLED, stalled(look, base, patience));
    let (wait, paused, failed) = (key("wait"), key("paused"), key("failed"));
    for place in [
        Ids::Queue(&wait, End::Right),
        Ids::Queue(&paused, End::Right),
        Ids::Dead(&failed, f64::NEG_INFINITY),
    ] {
        queue
            .signs
            .check(MISSING_JOB, place.without_key(reader, base));
    }
    queue
}

/// A worker calls its connection `PREFIX:base64(QUEUE)`. Both parts may hold colons.
fn workers(base: &Name, clients: &[String]) -> u64 {
    let whole = base.to_string();
    let whole = whole.trim_end_matches(':');
    let mut count = 0;
    for (colon, _) in whole.match_indices(':') {
        let (prefix, queue) = whole.split_at(colon + 1);
        let name = prefix.to_owned() + &BASE64_STANDARD.encode(queue);
        let suffixes = clients
            .iter()
            .filter_map(|client| client.strip_prefix(&name));
        count += suffixes
            .filter(|rest| rest.is_empty() || rest.starts_with(":w:"))
            .count();
    }
    count as u64
}

/// A job records only when it was made, so one that has run before says nothing of the wait.
fn since(reader: &Reader, base: &Name, ids: &[Vec<u8>]) -> Result<Option<i64>> {
    let hashes: Vec<_> = ids.iter().map(|id| base.with_suffix(id)).collect();
    let names = ["timestamp", "opts", "retriedOn", "processedOn"];
    let jobs = reader.ask_all(hashes.iter().map(|hash| query::fields(hash, &names)));
    let stacks = reader.ask_all(
        hashes
            .iter()
            .map(|hash| query::has_field(hash, b"stacktrace")),
    );
    let mut earliest = None;
    for (job, has_stack) in jobs.into_iter().zip(stacks) {
        let [made, options, retried, processed] = texts(job?);
        let number = |text: Option<String>| text?.parse::<i64>().ok();
        let delay =
            options.and_then(|json| Object::parse(json.as_bytes())?.get("delay")?.integer());
        let queued = if processed.is_some() {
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
fn stalled(look: &Look, base: &Name, patience: Option<i64>) -> Result<Option<Finding>> {
    let (reader, active) = (look.reader, base.with_suffix("active"));
    let oldest = || reader.ask(list::elements_from(End::Right, &active, 0, IDS_CHECKED));
    let mut ids = oldest()?;
    // A job enters the list a moment before it is locked, and leaves it as its lock goes.
    for _ in 0..2 {
        if !ids.is_empty() {
            let locks = ids
                .iter()
                .map(|id| base.with_suffix(id).with_suffix(":lock"));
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
        let age = started.and_then(|at| look.now.checked_sub(at.parse().ok()?));
        count += u64::from(patience.is_none() || age >= patience);
    }
    Ok(inspect::stalled(
        &active,
        count,
        RedisCommand::new("LRANGE").arg(&active).args(["-10", "-1"]),
        "Start a worker: it takes stalled jobs back within about a minute. Do not move them by hand.",
    ))
}
