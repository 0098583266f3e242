//! Which queues a Horizon watches. It records their names, but not the prefix of their keys.
//!
//! A prefix is taken for theirs if some queue under it holds a job that Horizon knows, or if both
//! prefixes are made from one application's name in Laravel's usual way.

use std::collections::BTreeSet;

use super::keys::{self, USUAL_END};
use super::supervisors::Supervisors;
use crate::framework::inspect::{any_exists, texts};
use crate::framework::{Located, QueueId, Route, SCAN_STEPS, laravel};
use crate::model::{Fault, Name, Skip, Tolerate};
use crate::store::{Reader, Result, query};

/// How many of the newest failed jobs, and of the newest jobs of any kind, are asked for their queue.
const JOBS_READ: u64 = 200;

/// What Laravel's default settings make the prefix of the queues, up to release 11 and after it.
fn usual_prefixes(base: &Name) -> Vec<Name> {
    let Some(app) = base.without_suffix(USUAL_END) else {
        return Vec::new();
    };
    let app = app.to_string();
    if app.is_empty() {
        return vec![Name::default()];
    }
    [
        format!("{app}database_"),
        format!("{}database-", app.replace('_', "-")),
    ]
    .map(|prefix| prefix.as_str().into())
    .into()
}

/// The base of the Horizon that goes with this prefix by default, if it has left any key.
pub(in crate::framework) fn horizon_beside(reader: &Reader, prefix: &Name) -> Result<Option<Name>> {
    let prefix = prefix.to_string().replace('-', "_");
    let base =
        Name::from(prefix.strip_suffix("database_").unwrap_or(&prefix)).with_suffix(USUAL_END);
    let signs = [keys::FAILED, keys::RECENT, keys::SUPERVISORS].map(|word| base.with_suffix(word));
    let exists = any_exists(reader, &signs).or_on(&[Fault::Denied], false)?;
    Ok(exists.then_some(base))
}

/// The prefixes of those of the queues that hold a job, and that belong to this Horizon.
fn served(reader: &Reader, base: &Name, queues: &[QueueId]) -> Result<BTreeSet<Name>> {
    let (usual, mut served) = (usual_prefixes(base), BTreeSet::new());
    let is_served = |queue: &QueueId| match laravel::first_id(reader, queue) {
        Ok(Some(id)) => {
            Ok(usual.contains(&queue.base) || reader.ask(query::exists(&base.with_suffix(id)))?)
        }
        Err(error) if !matches!(error.fault(), Fault::WrongType | Fault::Denied) => Err(error),
        _ => Ok(false),
    };
    for (queue, is_served) in queues.iter().zip(reader.side_by_side(queues, is_served)) {
        if is_served? {
            served.insert(queue.base.clone());
        }
    }
    Ok(served)
}

/// The same for the queue of this name, or if that is drained, for any that a scan finds.
fn search(reader: &Reader, base: &Name, name: &Name) -> Result<BTreeSet<Name>> {
    let usual = usual_prefixes(base);
    let usual = Vec::from_iter(usual.iter().map(|prefix| QueueId::new(prefix, name)));
    let found = served(reader, base, &usual)?;
    if !found.is_empty() {
        return Ok(found);
    }
    let (pattern, mut queues) = (format!("*{}*", laravel::keys::QUEUES), BTreeSet::new());
    for kind in ["list", "zset"] {
        let note = |key| queues.extend(laravel::keys::parse(&key));
        let scanned = reader.each_key(&pattern.as_str().into(), kind, SCAN_STEPS, note);
        scanned.or_on(&[Fault::Denied], false)?;
    }
    served(reader, base, &Vec::from_iter(queues))
}

/// The list of the queue with this name. The usual prefix alone is a guess, and so is only suggested.
pub(super) fn locate(reader: &Reader, base: &Name, name: &Name) -> Result<Located> {
    let list = |prefix: Name| laravel::keys::list(&QueueId::new(prefix, name.clone()));
    let candidates = Vec::from_iter(search(reader, base, name)?.into_iter().map(list));
    if let [only] = &candidates[..] {
        return Ok(Ok(Route::trusted(only.clone())));
    }
    if candidates.is_empty() {
        let usual = match &Vec::from_iter(usual_prefixes(base).into_iter().map(list))[..] {
            [older, newer] => {
                format!("By default it is {older} up to Laravel 11, and {newer} after that. ")
            }
            _ => String::new(),
        };
        let why = format!(
            "Horizon does not record the key of the queue {name}, and no job shows it. {usual}It is the Redis prefix in config/database.php, followed by queues:{name}"
        );
        return Ok(Err(Skip::unplaced(why)));
    }
    Ok(Err(Skip::one_of(candidates)))
}

/// Whether `dlq` holds the failed jobs of a Horizon that the queue's prefix goes with.
pub(in crate::framework) fn is_served(
    reader: &Reader,
    dlq: &Name,
    queue: &QueueId,
) -> Result<bool> {
    let Some(base) = keys::base_of(dlq) else {
        return Ok(false);
    };
    let found = search(reader, &base, &queue.name)?;
    Ok(found.contains(&queue.base)
        || (found.is_empty() && usual_prefixes(&base).contains(&queue.base)))
}

/// The queues that its supervisors serve or its jobs name. They are only read, so where
/// neither they nor the `neighbours` hold a job, the usual prefix will do.
pub(in crate::framework) fn queues_of(
    reader: &Reader,
    base: &Name,
    neighbours: &[QueueId],
) -> Result<Vec<QueueId>> {
    let mut names = BTreeSet::from_iter(Supervisors::read(reader, base)?.queues());
    let newest = [keys::FAILED, keys::RECENT].map(|word| {
        query::scored_between(&base.with_suffix(word), f64::NEG_INFINITY, 0.0, JOBS_READ)
    });
    let ids = reader
        .ask_all(newest)
        .into_iter()
        .collect::<Result<Vec<_>>>()?
        .concat();
    for hash in reader.ask_all(
        ids.iter()
            .map(|id| query::fields(&base.with_suffix(id), &["queue"])),
    ) {
        let [name] = texts(hash?);
        names.extend(name.map(|name| name.as_str().into()));
    }
    names.remove(&Name::default());
    let (usual, mut candidates) = (usual_prefixes(base), neighbours.to_vec());
    for prefix in &usual {
        candidates.extend(
            names
                .iter()
                .map(|name| QueueId::new(prefix.clone(), name.clone())),
        );
    }
    let prefix = served(reader, base, &candidates)?
        .pop_first()
        .or(usual.first().cloned())
        .unwrap_or_default();
    names.extend(
        neighbours
            .iter()
            .filter(|queue| queue.base == prefix)
            .map(|queue| queue.name.clone()),
    );
    Ok(names
        .into_iter()
        .map(|name| QueueId::new(prefix.clone(), name))
        .collect())
}
