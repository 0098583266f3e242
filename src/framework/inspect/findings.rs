//! The findings that several job frameworks share. Each framework gives its own evidence and advice.

use super::{IDS_CHECKED, Inspector};
use crate::framework::jobs::DEAD_SET_CAP;
use crate::limits::SHOWN_IDS;
use crate::model::{
    ContainerKind, Details, End, Finding, Fix, Kind, Name, RedisCommand, Remedy, Severity, State,
};
use crate::store::{Reader, Result, list, query};
use crate::words::{counted, number};

/// A warning about `count` jobs in a key, unless there are none.
fn about_jobs(kind: Kind, key: &Name, count: u64, message: String, fix: Remedy) -> Option<Finding> {
    let finding = Finding::new(kind, Severity::Warning, message).on(key);
    (count > 0).then(|| finding.with(Details::figure("total", count), fix))
}

/// The jobs in this sorted set that score no more than `due`. Only a worker can move them on.
pub(crate) fn overdue(
    reader: &Reader,
    key: &Name,
    due: f64,
    advice: &str,
) -> Result<Option<Finding>> {
    let count = reader.ask(query::scored_up_to(key, due))?;
    let message = format!("{} well past due, and not queued.", counted(count, "job"));
    let look = RedisCommand::new("ZRANGE")
        .arg(key)
        .args(["0", "4", "WITHSCORES"]);
    let remedy = Remedy::new(look, advice);
    Ok(about_jobs(Kind::OverdueJobs, key, count, message, remedy))
}

/// The same for a set of delayed jobs that redlq can queue, as their framework would have done.
pub(crate) fn delayed(
    inspector: &Inspector,
    key: &Name,
    due: f64,
    advice: &str,
) -> Result<Option<Finding>> {
    let advice = format!("{advice} Meanwhile, those that are due can be queued.");
    let mut finding = overdue(inspector.reader, key, due, &advice)?;
    if let Some(remedy) = finding.as_mut().and_then(|it| it.remedy.as_mut()) {
        remedy.fix = Some(Fix::RunDue(inspector.now));
    }
    Ok(finding)
}

pub(crate) fn lowest_scores(key: &Name) -> RedisCommand {
    RedisCommand::new("ZRANGE")
        .arg(key)
        .args(["0", "9", "WITHSCORES"])
}

pub(crate) fn first_elements(list: &Name) -> RedisCommand {
    RedisCommand::new("LRANGE").arg(list).args(["0", "9"])
}

/// `count` jobs of the queue `key` are held by a worker that is gone. `look` only reads.
pub(crate) fn stalled(key: &Name, count: u64, look: RedisCommand, advice: &str) -> Option<Finding> {
    let message = format!(
        "{} taken by a worker that has stopped answering for it.",
        counted(count, "job")
    );
    let remedy = Remedy::new(look, advice);
    about_jobs(Kind::StalledJobs, key, count, message, remedy)
}

/// The same for a sorted set that is scored by deadlines, of which those up to `ended` count.
pub(crate) fn expired(
    reader: &Reader,
    key: &Name,
    ended: f64,
    advice: &str,
) -> Result<Option<Finding>> {
    let count = reader.ask(query::scored_up_to(key, ended))?;
    Ok(stalled(key, count, lowest_scores(key), advice))
}

/// Where the cap `can_be_raised`, a set that is larger than it shows that the application has done so.
pub(crate) fn dead_set_full(
    reader: &Reader,
    dlq: &Name,
    can_be_raised: bool,
    advice: &str,
) -> Result<Option<Finding>> {
    let count = reader.ask(query::scored_up_to(dlq, f64::INFINITY))?;
    let message = format!(
        "It holds {} dead jobs and the framework's cap is {}, so the next death deletes the oldest.",
        number(count),
        number(DEAD_SET_CAP)
    );
    let remedy = Remedy::new(RedisCommand::new("ZCARD").arg(dlq), advice).by(Fix::Triage);
    let is_full = count >= DEAD_SET_CAP - 1 && (count <= DEAD_SET_CAP || !can_be_raised);
    Ok(is_full.then(|| {
        Finding::new(Kind::DeadSetFull, Severity::Critical, message)
            .on(dlq)
            .with(Details::figure("total", count), remedy)
    }))
}

/// How many of the oldest blocked jobs are asked what they wait for.
pub(crate) const BLOCKED_CHECKED: u64 = 50;

/// What the blocked jobs that can never run are waiting for.
#[derive(Default)]
pub(crate) struct Blockers {
    /// The jobs that wait for a dead one.
    pub dead: Vec<Name>,
    /// The jobs that wait for nothing that can still run.
    pub stranded: Vec<Name>,
}

/// `looked_at` jobs of the sorted set `key` were checked. `release` says how the framework lets one go.
pub(crate) fn blocked(
    key: &Name,
    looked_at: usize,
    Blockers { dead, stranded }: Blockers,
    release: &str,
) -> Option<Finding> {
    let (mut facts, mut advice) = (Vec::new(), Vec::new());
    if !dead.is_empty() {
        let jobs = counted(dead.len() as u64, "job");
        facts.push(format!("{jobs} blocked by one that is dead."));
        advice.push("Find the dead job with `redlq triage`, and re-drive it: when it succeeds, those that wait for it run.");
    }
    if !stranded.is_empty() {
        let jobs = counted(stranded.len() as u64, "job");
        facts.push(format!("{jobs} blocked by one that is gone."));
        advice.push(release);
    }
    let total = (dead.len() + stranded.len()) as u64;
    if looked_at as u64 == BLOCKED_CHECKED {
        facts.push(format!("Only the oldest {BLOCKED_CHECKED} were looked at."));
    }
    let remedy = Remedy::new(lowest_scores(key), advice.join(" ")).by(Fix::Show(State::Blocked));
    let finding = about_jobs(Kind::BlockedJobs, key, total, facts.join(" "), remedy)?;
    Some(finding.for_instance(&[dead, stranded].concat()))
}

/// Where the ids of jobs are kept.
#[derive(Clone, Copy)]
pub(crate) enum Ids<'a> {
    /// A list, with its oldest end.
    Queue(&'a Name, End),
    /// A dead set, with the lowest score that counts.
    Dead(&'a Name, f64),
}

impl Ids<'_> {
    fn oldest(self, reader: &Reader) -> Result<Vec<Vec<u8>>> {
        reader.ask(match self {
            Self::Queue(key, end) => list::elements_from(end, key, 0, IDS_CHECKED),
            Self::Dead(key, low) => query::scored_between(key, low, f64::INFINITY, IDS_CHECKED),
        })
    }
}

/// The oldest ids whose job is gone. `have_jobs` says for each id whether its job exists.
pub(crate) fn missing_jobs(
    reader: &Reader,
    place: Ids,
    have_jobs: impl Fn(&[Vec<u8>]) -> Result<Vec<bool>>,
) -> Result<Option<Finding>> {
    let ids = place.oldest(reader)?;
    if ids.is_empty() {
        return Ok(None);
    }
    let mut missing = Vec::new();
    for (id, has_job) in ids.iter().zip(have_jobs(&ids)?) {
        // Old releases of BullMQ wake their workers with an element like `0:0`, which is no id.
        if !has_job && !id.starts_with(b"0:") {
            missing.push(Name::from(&id[..]));
        }
    }
    if !missing.is_empty() {
        // A job that finished between the two reads has lost its data too, but also its place.
        let still_there = place.oldest(reader)?;
        missing.retain(|id| still_there.iter().any(|other| other == id.as_bytes()));
    }
    let Some(first) = missing.first() else {
        return Ok(None);
    };
    let total = missing.len() as u64;
    let (key, kind, severity, remedy) = match place {
        Ids::Queue(key, _) => {
            let advice = "The data is gone; find out what evicts or deletes it, and enqueue the jobs again. This removes the first such id.";
            let command = RedisCommand::new("LREM").arg(key).arg("0").arg(first);
            let remedy = Remedy::new(command, advice);
            (key, ContainerKind::List, Severity::Critical, remedy)
        }
        Ids::Dead(key, _) => {
            let advice = "The data is gone, so nothing can be re-driven; purge the ids, and find out what evicts or deletes it.";
            let command = RedisCommand::new("ZSCORE").arg(key).arg(first);
            let shown = missing.iter().take(SHOWN_IDS).cloned().collect();
            let remedy = Remedy::new(command, advice).by(Fix::Purge(shown));
            (key, ContainerKind::SortedSet, Severity::Warning, remedy)
        }
    };
    let among = if ids.len() as u64 == IDS_CHECKED {
        format!(" among the oldest {IDS_CHECKED}")
    } else {
        String::new()
    };
    let message = format!(
        "{} in this {kind}{among} with no job data.",
        counted(total, "id")
    );
    let finding = Finding::new(Kind::MissingJob, severity, message)
        .for_instance(&missing)
        .on(key);
    Ok(Some(finding.with(Details::figure("total", total), remedy)))
}
