//! Redelivery and dead-lettering of one group's pending entries.

use anyhow::Result;

use super::{Clock, redelivery_stream};
use crate::model::{Entry, Name, Skip};
use crate::policy::{Key, Policy};
use crate::queue::{PelWalk, PendingPage, Stream};
use crate::store::streams::Pending;
use crate::store::{Guard, Source};
use crate::transfer::quarantine::{Subscription, dead_letter_stream, existing_stream, history};
use crate::transfer::{Decision, Run};

pub(super) fn deliver(
    run: &mut Run,
    policy: &Policy,
    stream: &Stream,
    group: &Name,
    clock: Clock,
) -> Result<()> {
    let key = &stream.key;
    let Some(settings) = policy.settings_for(key, group) else { return Ok(()) };
    let delivery = settings.delivery();
    if !delivery.redeliver && delivery.max_attempts.is_none() {
        return Ok(());
    }
    let dead_letter =
        settings.name(Key::DeadLetter).map(|dlq| dead_letter_stream(run.reader, dlq)).transpose()?;
    // Dead-lettering goes on even where redelivery is impossible.
    let retry = delivery.redeliver.then(|| redelivery_stream(run.reader, policy, stream, group)).transpose();
    let retry_stream = retry.as_ref().ok().and_then(Option::as_ref).map(existing_stream);
    let expires_after = settings.millis(Key::Ttl).filter(|_| settings.name(Key::Expiry).is_some());
    let subscription = Subscription::new(key, group, policy);

    let decide = |row: &Pending, entry: &Entry| {
        let history = history(row, entry);
        let due = delivery.due_after(history.attempts).filter(|&due| clock.has_idled(row.idle, due));
        // An entry past its time to live is left for expiry.
        let expiring = expires_after.is_some_and(|ttl| clock.is_past(history.born, ttl));
        let Some(min_idle) = due.filter(|_| !entry.is_gone() && !expiring) else { return Decision::Pass };
        let guard = Guard { min_idle, min_deliveries: row.deliveries };
        match (delivery.is_exhausted(history.attempts), &dead_letter, &retry_stream) {
            (true, Some(to), _) => subscription.quarantine(row, entry, to, guard, clock.now).into(),
            (true, None, _) => {
                let reason = format!(
                    "it has used its attempts in group {group} of {key}, which has no dead_letter to move it to; set one in the policy file"
                );
                Decision::Skip(Skip::new("no-dead-letter", reason), None)
            }
            (false, _, Some(to)) => subscription.redeliver(row, entry, to, guard).into(),
            (false, _, None) => Decision::Pass,
        }
    };
    let (source, mut walk) = (Source::stream(key), PelWalk::new(stream, group));
    while let Some(PendingPage { rows, entries }) =
        walk.next_page(run.reader, |row| clock.has_idled(row.idle, delivery.ack_timeout))?
    {
        let decisions: Vec<_> = rows.iter().zip(&entries).map(|(row, entry)| decide(row, entry)).collect();
        run.carry_out_on_stream(&source, &entries, &decisions)?;
    }
    retry.map(drop)
}
