//! The findings that several job frameworks share. Each framework gives its own evidence and advice.

use super::IDS_CHECKED;
use crate::framework::jobs::DEAD_SET_CAP;
use crate::limits::SHOWN_IDS;
use crate::model::{
    ContainerKind, Details, End, Finding, Fix, Kind, Name, RedisCommand, Remedy, Severity,
};
use crate::store::{Reader, Result, list, query};
use crate::words::{counted, listed, number};

/// The jobs in this sorted set that score no more than `due`. Only a worker can move them on.
pub(in crate::framework) fn overdue(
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
    Ok((count > 0).then(|| {
        Finding::new(Kind::OverdueJobs, Severity::Warning, message)
            .on(key)
            .with(Details::figure("total", count), Remedy::new(look, advice))
    }))
}

pub(in crate::framework) fn lowest_scores(key: &Name) -> RedisCommand {
    RedisCommand::new("ZRANGE")
        .arg(key)
        .args(["0", "9", "WITHSCORES"])
}

/// `count` jobs of the queue `key` are held by a worker that is gone. `look` only reads.
pub(in crate::framework) fn stalled(
    key: &Name,
    count: u64,
    look: RedisCommand,
    advice: &str,
) -> Option<Finding> {
    let message = format!(
        "{} taken by a worker that has stopped answering for it.",
        counted(count, "job")
    );
    (count > 0).then(|| {
        Finding::new(Kind::StalledJobs, Severity::Warning, message)
            .on(key)
            .with(Details::figure("total", count), Remedy::new(look, advice))
    })
}

/// A set that is larger than the cap shows that the application has raised it.
pub(in crate::framework) fn dead_set_full(
    reader: &Reader,
    dlq: &Name,
    advice: &str,
) -> Result<Option<Finding>> {
    let count = reader.ask(query::scored_up_to(dlq, f64::INFINITY))?;
    let message = format!(
        "{} dead jobs is the framework's default cap, so each new death deletes the oldest.",
        number(count)
    );
    let remedy = Remedy::new(RedisCommand::new("ZCARD").arg(dlq), advice).by(Fix::Triage);
    Ok((DEAD_SET_CAP - 1..=DEAD_SET_CAP).contains(&count).then(|| {
        Finding::new(Kind::DeadSetFull, Severity::Critical, message)
            .on(dlq)
            .with(Details::figure("total", count), remedy)
    }))
}

/// Where the ids of jobs are kept.
#[derive(Clone, Copy)]
pub(in crate::framework) enum Ids<'a> {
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
pub(in crate::framework) fn missing_jobs(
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
    let (key, severity, remedy) = match place {
        Ids::Queue(key, _) => {
            let advice = "The data is gone; find out what evicts or deletes it, and enqueue the jobs again. This removes the first such id.";
            let command = RedisCommand::new("LREM").arg(key).arg("0").arg(first);
            (key, Severity::Critical, Remedy::new(command, advice))
        }
        Ids::Dead(key, _) => {
            let advice = "The data is gone, so nothing can be re-driven; purge the ids, and find out what evicts or deletes it.";
            let command = RedisCommand::new("ZSCORE").arg(key).arg(first);
            let shown = missing.iter().take(SHOWN_IDS).cloned().collect();
            let remedy = Remedy::new(command, advice).by(Fix::Purge(shown));
            (key, Severity::Warning, remedy)
        }
    };
    let among = if ids.len() as u64 == IDS_CHECKED {
        format!(" among the oldest {IDS_CHECKED}")
    } else {
        String::new()
    };
    let kind = match place {
        Ids::Queue(..) => ContainerKind::List,
        Ids::Dead(..) => ContainerKind::SortedSet,
    };
    let message = format!(
        "{} in this {kind}{among} with no job data, such as {}.",
        counted(total, "id"),
        listed(&missing[..missing.len().min(3)])
    );
    let finding = Finding::new(Kind::MissingJob, severity, message).on(key);
    Ok(Some(finding.with(Details::figure("total", total), remedy)))
}
