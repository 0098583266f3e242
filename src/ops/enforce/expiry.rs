//! Expiry of entries that outlived their queue's `ttl` unfinished.

use super::Clock;
use crate::engine::{Action, Candidate, Run, Step, Verdict, drain_stream};
use crate::framework::publishable;
use crate::framework::record::{History, Quarantine};
use crate::model::{Error, Name, Result, Skip, StreamId};
use crate::ops::quarantine::dead_letter_stream;
use crate::policy::QueuePolicy;
use crate::store::{Extent, Guard, Stream, Take, Unfinished};

pub(super) fn expire(
    run: &mut Run,
    queue: &QueuePolicy,
    stream: &Stream,
    clock: Clock,
) -> Result<()> {
    let (key, policy) = (&stream.key, run.policy);
    let Some(ttl) = queue.ttl else { return Ok(()) };
    let to = queue
        .expiry
        .as_ref()
        .map(|expiry| dead_letter_stream(run.reader, expiry))
        .transpose()?;
    let delivery = |group: &Name| policy.group(key, group).unwrap_or(&queue.defaults).delivery;
    let retried = policy.retried_by(key);

    let decide = |Candidate { entry, claims, .. }: Candidate| {
        let mut history = History::of(entry.stream_id().unwrap_or_default(), &entry.body);
        let holders: Vec<_> = claims.on(entry).collect();
        // The script knows one idle time for all groups, so it is the longest that applies.
        let timeouts = holders
            .iter()
            .map(|(group, _)| delivery(group).ack_timeout());
        let guard = Guard {
            min_idle: timeouts.max().unwrap_or(0),
            min_deliveries: 0,
        };
        let rows = || holders.iter().filter_map(|(_, row)| *row);
        let Some(born) = history.known_birth() else {
            return Verdict::Skip(Skip::NoAge(Error::BirthUnknown(key.clone()).into()));
        };
        if !clock.is_past(born, ttl) || rows().any(|row| !clock.has_idled(row.idle, guard.min_idle))
        {
            return Verdict::PASS;
        }
        let Some(to) = &to else {
            return Verdict::Skip(Skip::NoExpiry(key.clone()));
        };
        let (source, group) = match (retried, &holders[..]) {
            (Some((queue, group)), _) => (queue, Some(group)),
            (None, &[(group, _)]) => (key, Some(group)),
            (None, _) => (key, None),
        };
        let deliveries = rows().map(|row| row.deliveries).max().unwrap_or(0);
        history.attempts = history.attempts.saturating_add(deliveries);
        let why = Quarantine {
            source,
            group,
            reason: "expired",
            at: clock.now,
        };
        publishable(why.record(&entry.body, history))
            .map(|body| Step {
                guard,
                ..Step::new(Action::Expired, Take::Expired).publishing(body, to)
            })
            .into()
    };

    // A redelivery is older than its id says, so where there are any, every entry must be read.
    let mut groups = stream.groups.iter().map(|group| queue.group(&group.name));
    let redelivers = retried.is_some()
        || groups.any(|group| group.delivery.redeliver && group.retry_to.is_none());
    let newest = if redelivers {
        StreamId::MAX
    } else {
        StreamId::last_before(clock.cutoff(ttl))
    };
    let extent = Extent {
        end: newest.min(stream.info.last_generated),
        ..stream.info.extent()
    };
    let mut unfinished = Unfinished::after(key, StreamId::MIN, extent);
    drain_stream(run, key, |reader| unfinished.next_page(reader), decide)
}
