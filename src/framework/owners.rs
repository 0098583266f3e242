//! Tells a job framework's own keys from plain lists and streams.
//!
//! Such a key may hold only ids, or jobs that only its framework's workers can read. So it is never
//! treated as a home-made DLQ or queue.

use super::inspect::INSPECTORS;
use super::{Places, celery, is_named_dlq, job_frameworks};
use crate::model::{ContainerKind, DeadLetter, Fault, Name};
use crate::store::{Reader, Result};

/// A key that may not be looked at, or that has another type, is no sign of anything.
fn is_sign(found: Result<bool>) -> Result<bool> {
    match found {
        Err(error) if matches!(error.fault(), Fault::Denied | Fault::WrongType) => Ok(false),
        found => found,
    }
}

/// The job framework that a key of this kind belongs to, as people spell it. The key need not exist.
pub(crate) fn owner(
    reader: &Reader,
    key: &Name,
    kind: ContainerKind,
) -> Result<Option<&'static str>> {
    for inspector in INSPECTORS {
        if let Some(clue) = inspector.clue(key, kind.as_str())
            && is_sign(inspector.confirms(reader, &clue))?
        {
            return Ok(Some(inspector.title()));
        }
    }
    // An application may well keep Celery's messages in a DLQ of its own.
    let may_be_celery = kind == ContainerKind::List && !is_named_dlq(key);
    Ok((may_be_celery && is_sign(celery::holds_tasks(reader, key))?).then_some(celery::TITLE))
}

/// The job framework that a destination belongs to, if its workers could not read this letter.
pub(crate) fn foreign_owner(
    reader: &Reader,
    key: &Name,
    kind: ContainerKind,
    places: &Places,
    letter: &DeadLetter,
) -> Result<Option<&'static str>> {
    if kind == ContainerKind::Stream {
        // What a known format took from a stream may go back to it, whoever's that is.
        if letter.guess.is_none() && letter.format != super::raw::NAME {
            return Ok(None);
        }
        if let Some(jobs) = job_frameworks().find(|jobs| places.framework == Some(jobs.name())) {
            return Ok(Some(jobs.title()));
        }
    }
    owner(reader, key, kind)
}
