//! Puts live jobs back in the state that they had.
//!
//! Such a job runs and is gone, so its queue can't show that it has been there. The archive and the
//! server's receipt tell whether it was taken, and a bitmap on the server whether it has been restored.

use std::sync::Arc;

use super::held::Held;
use super::jobs::DeadSet;
use super::{Part, Restore, restoring_step};
use crate::archive::{Archived, Custody};
use crate::engine::{Decision, Event, Page, Run, Target, Verdict, drain};
use crate::framework::{self, Decoded, Detail, Dlq, Reading};
use crate::model::{ContainerKind, Entry, Locator, Result, Shape, Skip, State, Warning};
use crate::select::Causes;
use crate::store::{BatchReceipt, Claims, Helper, Put, Source, Write, helper_key, query};
use crate::time;

/// What is known of the jobs that one archive holds of one key.
struct History {
    /// The batch of which the archive can't tell what became, and what the server says of it.
    unsettled: Option<u64>,
    receipt: Option<BatchReceipt>,
    identities: Vec<String>,
    restored: Vec<u8>,
}

impl History {
    fn is_restored(&self, number: u64) -> bool {
        self.restored
            .get((number / 8) as usize)
            .is_some_and(|byte| byte & (0x80 >> (number % 8)) != 0)
    }

    /// Whether the job has left this server without running, unless that is in doubt.
    fn is_missing(&self, custody: &Custody, number: u64) -> Result<bool, Skip> {
        match custody {
            Custody::Taken(batch) if Some(*batch) == self.unsettled => self
                .receipt
                .as_ref()
                .and_then(|receipt| receipt.took(*batch, number))
                .ok_or(Skip::MayHaveStayed),
            Custody::Copied(server) if server.iter().any(|it| self.identities.contains(it)) => {
                Err(Skip::MayHaveRun)
            }
            _ => Ok(true),
        }
    }
}

/// Whether a newer job now holds a lock that this one had, so that both would run.
fn lock_has_passed(run: &Run, entry: &Entry) -> Result<bool> {
    let Some(job) = entry.body.job() else {
        return Ok(false);
    };
    for lock in job.parts.iter().filter(|part| part.shape == Shape::Lock) {
        let holder = run.reader.ask(query::string(&lock.key))?;
        if holder.is_some_and(|holder| holder != job.member) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Restore {
    /// The result is how many of the jobs the key held already.
    pub(super) fn put_back(
        &self,
        run: &mut Run,
        part: &mut Part<impl Iterator<Item = Result<Archived>>>,
        to: &Arc<Target>,
        owner: &str,
        archive: u64,
    ) -> Result<u64> {
        let (key, kind) = (&to.destination.key, to.destination.kind());
        let marks = helper_key(key, Helper::Restored(archive));
        let known = History {
            unsettled: self.archive.contents.unsettled.get(&archive).copied(),
            receipt: BatchReceipt::read(run.reader, &part.from.key, archive)?,
            identities: if self.to.is_none() {
                run.reader.identities()
            } else {
                Vec::new()
            },
            restored: run.reader.ask(query::string(&marks))?.unwrap_or_default(),
        };
        let dlq = Dlq::archived(&part.from, kind, &Reading::default());
        let oldest = part.from.oldest;
        let mut guards = DeadSet::new(&dlq.context, time::now(), 0, 0);
        // A job that was taken is no other job that has the same bytes, but a copy may be.
        let mut held = Held::default();
        if let Some(Ok(first)) = part.entries.peek()
            && matches!(first.custody, Some((_, Custody::Copied(_))))
        {
            held = Held::count(run.reader, &to.destination, &self.archive, None)?;
        } else if self.again {
            guards = guards.unguarded();
        }

        let (source, mut restored_before) = (Source::new(&part.from.key, kind), 0);
        let mut walk = |run: &mut Run| {
            let (page, mut entries) = (part.next_page(), Vec::new());
            let count = page.len();
            for job in page {
                let (Some(standpoint), Some((_, custody))) = (job.origin.live, job.custody) else {
                    continue;
                };
                let number = job.number;
                let mut entry = Entry {
                    locator: job.id.map_or(Locator::Archived(number), Locator::Id),
                    body: job.body,
                };
                let (name, is_held) = (entry.id(), held.matches(&entry.body, None));
                entry.locator = Locator::Archived(number);
                dlq.name_parts(&mut entry);
                let would_run_again = kind == ContainerKind::Stream
                    && standpoint.state == State::Done
                    && self.to.is_none();
                match known.is_missing(&custody, number) {
                    _ if known.is_restored(number) => restored_before += 1,
                    _ if standpoint.kind.is_none() => run.skip(Skip::NotRestorable, name),
                    Ok(false) => {}
                    _ if would_run_again => run.skip(Skip::WouldRunAgain, name),
                    Err(doubt) if !self.again && !is_held => run.skip(doubt, name),
                    _ if !is_held && !self.again && lock_has_passed(run, &entry)? => {
                        run.skip(Skip::LockHasPassed, name)
                    }
                    _ => entries.push((entry, is_held)),
                }
            }
            let missing = guards.restorable(run, entries)?;
            run.emit(Event::Examined((count - missing.len()) as u64));
            Ok((count > 0).then(|| Page::new(source.clone(), missing, Claims::default())))
        };
        let mut causes = Causes::default();
        let outcome = drain(run, &mut walk, |candidate| {
            let letter = dlq.decode(candidate.entry, Detail::Summary);
            let mut step = restoring_step(to, owner, Some(archive));
            if matches!(to.destination.put, Put::Effects(_)) {
                let job = Decoded::new(&candidate.entry.body, &letter, &dlq.context);
                step.effects = framework::live::restoration(job, kind, oldest, time::now());
            }
            step.standpoint = dlq.standpoint(letter.state, true);
            Decision {
                cause: Some(causes.of(&letter)),
                letter: Some(letter),
                ..Verdict::Write(step).into()
            }
        });
        if let Some(framework) = dlq.context.claimed
            && let Some(effect) = framework.live.registration(&dlq.context.queue)
            && run.count(|flow| flow.from == *key) > 0
        {
            run.commit(&Write::Effects(
                effect.keys()[0],
                std::slice::from_ref(&effect),
            ))?;
        }
        if restored_before > 0 {
            run.emit(Event::AlreadyHeld(restored_before));
            run.warn(Warning::RestoredBefore {
                count: restored_before,
                key: marks,
            });
        }
        outcome.map(|()| guards.already_held)
    }
}
