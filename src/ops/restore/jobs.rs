//! Which archived jobs can come back, and in what form.

use std::collections::HashSet;

use super::copies::Copies;
use crate::engine::{Event, Run};
use crate::framework::Context;
use crate::model::{Body, Entry, Fault, Job, Part, Result, Shape, Skip, Tolerate, Warning};
use crate::store::{Effect, parts};

/// A job that is restored stays at least this long, in milliseconds.
const GRACE: i64 = 86_400_000;
/// A dead set is left this far below its cap, so that the next deaths delete nothing.
const ROOM_FOR_DEATHS: u64 = 100;

/// The key that jobs are restored to, which most often is a dead set.
pub(super) struct DeadSet<'a> {
    context: &'a Context,
    now: i64,
    lowest_score: Option<f64>,
    /// How many more jobs it can be given.
    room: u64,
    copies: Option<Copies>,
    /// How many entries were passed over, because it holds them already.
    pub(super) already_held: u64,
}

/// Whether the part holds the job itself, without which its id is worth nothing.
fn is_main(part: &Part) -> bool {
    matches!(part.shape, Shape::Hash | Shape::Field) && !part.rows.is_empty()
}

impl<'a> DeadSet<'a> {
    /// It holds `length` jobs, and the archive holds `archived`.
    pub(super) fn new(context: &'a Context, now: i64, length: u64, archived: u64) -> Self {
        let sets = context
            .claimed
            .and_then(|framework| framework.dead_sets)
            .filter(|_| context.view.live.is_none());
        let cap = sets.and_then(|sets| sets.cap(length.max(archived)));
        Self {
            context,
            now,
            lowest_score: sets.and_then(|sets| sets.lowest_score(now)),
            copies: Some(Copies::default()),
            room: cap.map_or(u64::MAX, |cap| cap.saturating_sub(length + ROOM_FOR_DEATHS)),
            already_held: 0,
        }
    }

    /// For an operator who wants every job back, whatever the set holds.
    pub(super) fn unguarded(self) -> Self {
        Self {
            room: u64::MAX,
            copies: None,
            ..self
        }
    }

    /// The jobs that can come back. Each comes with whether the set holds its member.
    pub(super) fn restorable(
        &mut self,
        run: &mut Run,
        mut entries: Vec<(Entry, bool)>,
    ) -> Result<Vec<Entry>> {
        let mut questions = Vec::new();
        for (entry, _) in &mut entries {
            let size = entry.body.size();
            if let Body::Job(job) = &mut entry.body {
                self.add_guards(job);
                for part in &job.parts {
                    questions.push(match part.shape {
                        Shape::Field | Shape::Record => {
                            parts::rows(&part.key, part.shape, &job.member).weighing(size)
                        }
                        _ => parts::rows(&part.key, Shape::Presence, &job.member),
                    });
                }
            }
        }
        let mut answers = run
            .reader
            .ask_all_into(questions, |rows| !rows.is_empty())
            .into_iter();
        let (mut restorable, mut ids) = (Vec::new(), HashSet::new());
        for (mut entry, is_held) in entries {
            let mut exist = Vec::new();
            let parts = entry.body.job().map_or(0, |job| job.parts.len());
            for answer in answers.by_ref().take(parts) {
                exist.push(answer.or_on(&[Fault::WrongType], true)?);
            }
            // An id may be queued twice. What this page writes for the first is in the way of the second.
            let keyed = entry.body.job().filter(|job| !job.parts.is_empty());
            let is_repeated = keyed.is_some_and(|job| !ids.insert(job.member.clone()));
            let is_elsewhere = match &mut self.copies {
                Some(copies) if !is_held => copies.include(run, self.context, &entry)?,
                _ => false,
            };
            let verdict = match &mut entry.body {
                _ if is_elsewhere => Err(Skip::JobExists),
                _ if is_repeated && is_held => Ok(false),
                _ if is_repeated => Err(Skip::JobExists),
                Body::Job(job) => self.prepare(run, job, &exist, is_held),
                _ => Ok(!is_held),
            };
            match verdict {
                Ok(true) => restorable.push(entry),
                Ok(false) => {
                    self.already_held += 1;
                    run.emit(Event::AlreadyHeld(1));
                }
                Err(skip) => run.skip(skip, entry.id()),
            }
        }
        Ok(restorable)
    }

    /// Adds, as empty parts, the keys in which the job would show if it were alive.
    fn add_guards(&self, job: &mut Job) {
        for part in self.context.parts_of(job) {
            if matches!(part.shape, Shape::Field | Shape::Presence)
                && job.parts.iter().all(|own| own.key != part.key)
            {
                job.parts.push(part);
            }
        }
    }

    /// Leaves in the job only what is to be written, and says whether that is needed at all.
    /// `exist` says which of its parts the server has.
    fn prepare(
        &mut self,
        run: &mut Run,
        job: &mut Job,
        exist: &[bool],
        is_held: bool,
    ) -> Result<bool, Skip> {
        let parts = || job.parts.iter().zip(exist);
        // Eviction may have taken a job's data and left its id.
        if is_held && !parts().any(|(part, exists)| is_main(part) && !exists) {
            return Ok(false);
        }
        let is_in_the_way =
            |part: &Part| part.shape != Shape::Lock && (!is_held || part.rows.is_empty());
        if parts().any(|(part, &exists)| exists && is_in_the_way(part)) {
            return Err(Skip::JobExists);
        }
        if !is_held {
            let title = self.context.claimed.map_or("its framework", |it| it.title);
            self.room = self.room.checked_sub(1).ok_or(Skip::DeadSetFull(title))?;
        }
        // A lock that has run out, or passed to another job, is not given back.
        let mut exist = exist.iter();
        job.parts.retain(|part| {
            let has_run_out =
                part.shape == Shape::Lock && part.expires_at.is_some_and(|at| at <= self.now);
            exist.next() == Some(&false) && !has_run_out
        });
        if self.prolong(job) {
            run.warn(Warning::RestoredExpired);
        }
        Ok(true)
    }

    /// Moves up whatever would have the job deleted within the grace, and says whether there was any.
    fn prolong(&self, job: &mut Job) -> bool {
        let mut is_prolonged = false;
        // A score that is no time, or has the other sign, means that the job is kept for ever.
        if let Some(lowest) = self.lowest_score
            && (f64::MIN_POSITIVE..1.0).contains(&(job.score() / lowest))
        {
            (job.score, is_prolonged) = (lowest.to_string(), true);
        }
        for part in &mut job.parts {
            if part.shape != Shape::Lock && part.expires_at.is_some_and(|at| at < self.now + GRACE)
            {
                (part.expires_at, is_prolonged) = (Some(self.now + GRACE), true);
            }
        }
        is_prolonged
    }
}

/// The writes that bring back all of a job but its member.
pub(super) fn restoring(context: &Context, job: &Job, now: i64) -> Vec<Effect> {
    let mut effects = Effect::restoring(job, now);
    if let Some(framework) = context.claimed {
        effects.extend(framework.records.restoration(&context.queue, job));
    }
    effects
}
