//! Which archived jobs can come back, and in what form.

use crate::engine::{Event, Run};
use crate::model::{Body, Entry, Fault, Result, Shape, Skip, Warning};
use crate::store::parts;

/// How long the keys of a job are kept whose time ran out while it was in the archive.
const GRACE: i64 = 86_400_000;

/// Leaves out the jobs whose keys exist, and the locks that have run out or passed to another job.
pub(super) fn keep_restorable(run: &mut Run, entries: &mut Vec<Entry>, now: i64) -> Result<()> {
    let mut questions = Vec::new();
    for job in entries.iter().filter_map(|entry| entry.body.job()) {
        for part in &job.parts {
            let shape = if part.shape == Shape::Field {
                Shape::Field
            } else {
                Shape::Presence
            };
            questions.push(parts::rows(&part.key, shape, &job.member));
        }
    }
    let mut answers = run.reader.ask_all(questions).into_iter();
    for mut entry in std::mem::take(entries) {
        let mut is_free = true;
        if let Body::Job(job) = &mut entry.body {
            for (mut part, found) in std::mem::take(&mut job.parts).into_iter().zip(&mut answers) {
                let exists = match found {
                    Err(error) if error.fault() == Fault::WrongType => true,
                    rows => !rows?.is_empty(),
                };
                let has_run_out = part.expires_at.is_some_and(|at| at <= now);
                if part.shape == Shape::Lock && (exists || has_run_out) {
                    continue;
                }
                if has_run_out {
                    part.expires_at = Some(now + GRACE);
                    run.warn(Warning::RestoredExpired);
                }
                is_free &= !exists;
                job.parts.push(part);
            }
        }
        if is_free {
            entries.push(entry);
        } else {
            run.emit(Event::Skipped {
                skip: Skip::JobExists,
                count: 1,
                id: Some(entry.id()),
            });
        }
    }
    Ok(())
}
