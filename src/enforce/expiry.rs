//! Expiry of entries that outlived their queue's `ttl` unfinished.

use anyhow::Result;

use super::Clock;
use crate::format::record::{History, Quarantine};
use crate::model::{Entry, Name, Skip, StreamId};
use crate::policy::{Key, Policy, Queue};
use crate::queue::{Claims, Stream, Unfinished};
use crate::store::{Guard, Source, Take};
use crate::transfer::quarantine::{dead_letter_stream, writable};
use crate::transfer::{Action, Decision, Move, Run};

pub(super) fn expire(
    run: &mut Run,
    policy: &Policy,
    queue: &Queue,
    stream: &Stream,
    clock: Clock,
) -> Result<()> {
    let (key, settings) = (&stream.key, &queue.declared.settings);
    let Some(ttl) = settings.millis(Key::Ttl) else { return Ok(()) };
    let to = settings.name(Key::Expiry).map(|expiry| dead_letter_stream(run.reader, expiry)).transpose()?;
    let delivery = |group: &Name| policy.settings_for(key, group).unwrap_or(settings).delivery();
    let retried = policy.retried_by(key);

    let decide = |entry: &Entry, claims: &Claims| {
        let history = History::of(entry.stream_id().unwrap_or_default(), &entry.body);
        let holders: Vec<_> = claims.on(entry).collect();
        // The script knows one idle time for all groups, so it is the longest that applies.
        let timeouts = holders.iter().map(|(group, _)| delivery(group).ack_timeout);
        let guard = Guard { min_idle: timeouts.max().unwrap_or(0), min_deliveries: 0 };
        let rows = || holders.iter().filter_map(|(_, row)| *row);
        if !clock.is_past(history.born, ttl) || rows().any(|row| !clock.has_idled(row.idle, guard.min_idle)) {
            return Decision::Pass;
        }
        let Some(to) = &to else {
            let reason = format!(
                "it is past the ttl of {key}, which has no expiry to move it to; set one in the policy file"
            );
            return Decision::Skip(Skip::new("no-expiry", reason), None);
        };
        let only_group = if let [(group, _)] = holders[..] { Some(group) } else { None };
        let (source, group) = retried.map_or((key, only_group), |(queue, group)| (queue, Some(group)));
        let attempts = history.attempts.saturating_add(rows().map(|row| row.deliveries).max().unwrap_or(0));
        let record = Quarantine { source, group, expired: true, at: clock.now }
            .record(&entry.body, History { attempts, ..history });
        writable(record)
            .map(|body| Move { guard, ..Move::to(Action::Expired, Take::Expired, to, body) })
            .into()
    };

    // A redelivery is older than its id says, so where there are any, every entry must be read.
    let mut groups = stream.groups.iter().map(|group| queue.settings_for(&group.name));
    let redelivers = retried.is_some()
        || groups.any(|group| group.is_on(Key::Redeliver) && group.name(Key::RetryTo).is_none());
    let newest = if redelivers { StreamId::MAX } else { StreamId::last_before(clock.cutoff(ttl)) };
    let (source, mut walk) = (
        Source::stream(key),
        Unfinished::between(key, StreamId::MIN, newest.min(stream.info.last_generated)),
    );
    while let Some((entries, claims)) = walk.next_page(run.reader)? {
        let decisions: Vec<_> = entries.iter().map(|entry| decide(entry, &claims)).collect();
        run.carry_out_on_stream(&source, &entries, &decisions)?;
    }
    Ok(())
}
