//! Deferred jobs that will wait for ever. Only the end of a dependency makes RQ look at them again.

use crate::framework::QueueId;
use crate::framework::inspect::{self, BLOCKED_CHECKED, Blockers, texts};
use crate::framework::rq::keys::{self, key};
use crate::model::Finding;
use crate::store::{Reader, Result, query};

/// Of a job with more dependencies than this, the rest are taken to be unfinished.
const DEPENDENCIES_CHECKED: usize = 50;

const RELEASE: &str =
    "Nothing is left to release it: enqueue it through RQ without its dependency, or delete it.";

pub(super) fn blocked(reader: &Reader, queue: &QueueId) -> Result<Option<Finding>> {
    let set = key(queue, "deferred");
    let hash = |id: &[u8]| queue.base.with_suffix(keys::JOBS).with_suffix(id);
    let oldest = || inspect::lowest(reader, &set, BLOCKED_CHECKED);
    let ids = oldest()?;
    let names = [
        "status",
        "dependency_ids",
        "dependency_id",
        "allow_dependency_failures",
    ];
    let mut dependents = Vec::new();
    for (id, job) in ids
        .iter()
        .zip(reader.ask_all(ids.iter().map(|id| query::fields(&hash(id), &names))))
    {
        let [status, all, only, allows_failures] = texts(job?);
        let all: Option<Vec<String>> = all.and_then(|json| serde_json::from_str(&json).ok());
        if status.as_deref() == Some("deferred") {
            let dependencies = all.unwrap_or_else(|| Vec::from_iter(only));
            dependents.push((id, dependencies, allows_failures.as_deref() == Some("1")));
        }
    }
    if dependents.is_empty() {
        return Ok(None);
    }

    let checked = dependents
        .iter()
        .flat_map(|(_, all, _)| all.iter().take(DEPENDENCIES_CHECKED));
    let mut statuses = reader
        .ask_all(checked.map(|id| query::fields(&hash(id.as_bytes()), &["status"])))
        .into_iter();
    // A job whose last dependency has just ended has left the set in the same step.
    let still_deferred = oldest()?;
    let mut blockers = Blockers::default();
    for (id, dependencies, allows_failures) in dependents {
        let (mut is_dead, mut is_cancelled) = (false, false);
        let mut can_run = dependencies.len() > DEPENDENCIES_CHECKED;
        for status in statuses
            .by_ref()
            .take(dependencies.len().min(DEPENDENCIES_CHECKED))
        {
            let [status] = texts(status?);
            match status.as_deref() {
                None | Some("finished") => {}
                Some("failed") if allows_failures => {}
                Some("failed" | "stopped") => is_dead = true,
                Some("canceled") => is_cancelled = true,
                Some(_) => can_run = true,
            }
        }
        if !still_deferred.contains(id) {
            continue;
        }
        if is_dead {
            blockers.dead.push(id[..].into());
        } else if is_cancelled || !can_run {
            blockers.stranded.push(id[..].into());
        }
    }
    Ok(inspect::blocked(&set, ids.len(), blockers, RELEASE))
}
