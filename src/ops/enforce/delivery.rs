//! Redelivery and dead-lettering of one group's pending entries.

use super::{Clock, redelivery_stream};
use crate::engine::{Run, Verdict, drain_pending};
use crate::model::{Entry, Name, Result, Skip};
use crate::ops::quarantine::{Subscription, dead_letter_stream, history};
use crate::store::stream::Pending;
use crate::store::{Guard, Stream};

pub(super) fn deliver(run: &mut Run, stream: &Stream, group: &Name, clock: Clock) -> Result<()> {
    let (key, policy) = (&stream.key, run.policy);
    let (Some(queue), Some(settings)) = (policy.queue(key), policy.group(key, group)) else {
        return Ok(());
    };
    let delivery = settings.delivery;
    if !delivery.redeliver && delivery.max_attempts.is_none() {
        return Ok(());
    }
    let dead_letter = settings
        .dead_letter
        .as_ref()
        .map(|dlq| dead_letter_stream(run.reader, dlq))
        .transpose()?;
    // Dead-lettering goes on even where redelivery is impossible.
    let retry = delivery
        .redeliver
        .then(|| redelivery_stream(run.reader, policy, stream, group))
        .transpose();
    let retry_stream = retry.clone().ok().flatten();
    let subscription = Subscription::new(key, group, policy);

    let decide = |row: &Pending, entry: &Entry| {
        let history = history(row, entry);
        let due = delivery
            .due_after(history.attempts)
            .filter(|&due| clock.has_idled(row.idle, due));
        let Some(min_idle) = due else {
            return Verdict::PASS;
        };
        // An entry past its time to live is left for expiry.
        let is_expiring = queue.expiry.is_some()
            && queue
                .ttl
                .zip(history.known_birth())
                .is_some_and(|(ttl, born)| clock.is_past(born, ttl));
        if entry.is_gone() || is_expiring {
            return Verdict::PASS;
        }
        let guard = Guard {
            min_idle,
            min_deliveries: row.deliveries,
        };
        match (
            delivery.is_exhausted(history.attempts),
            &dead_letter,
            &retry_stream,
        ) {
            (true, Some(to), _) => subscription
                .quarantine(row, entry, to, guard, clock.now)
                .into(),
            (true, None, _) => Verdict::Skip(Skip::NoDeadLetter {
                stream: key.clone(),
                group: group.clone(),
            }),
            (false, _, Some(to)) => subscription.redeliver(row, entry, to, guard).into(),
            (false, _, None) => Verdict::PASS,
        }
    };
    drain_pending(
        run,
        stream,
        group,
        |row| clock.has_idled(row.idle, delivery.ack_timeout()),
        decide,
    )?;
    retry.map(drop)
}
