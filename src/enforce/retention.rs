//! Retention: a DLQ's `ttl` and `max_len` remove its oldest entries.

use anyhow::{Result, ensure};

use super::Clock;
use crate::archive::Place;
use crate::format::Detail;
use crate::model::{Container, Entry, Name, Skip, StreamId};
use crate::policy::{Key, Policy};
use crate::queue::{Claims, Dlq, Reading};
use crate::store::{Reader, Scanner, Take, query};
use crate::transfer::{Action, Decision, Decoded, Drain, Flow, Hooks, Move, Planner, Run};

struct Retention<'a> {
    dlq: &'a Dlq,
    clock: Clock,
    ttl: Option<i64>,
    max_len: Option<u64>,
    drop_unread: bool,
    /// In a dry run, the entries that this pass would have added.
    arrivals: u64,
    /// The entries that came within the clock's grace, which `enforce` may not have seen yet.
    latecomers: u64,
    /// How many entries, from the one being decided, lie outside the newest `max_len`.
    excess: u64,
}

pub(crate) fn retain(run: &mut Run, policy: &Policy, key: &Name, clock: Clock) -> Result<()> {
    let Some(declared) = policy.dead_letters.get(key).filter(|_| !run.reader.stop().requested()) else {
        return Ok(());
    };
    ensure!(declared.broken.is_empty(), "{key} is not enforced: {}", declared.broken.join("; "));
    let settings = &declared.settings;
    let (ttl, max_len) = (settings.millis(Key::Ttl), settings.count(Key::MaxLen));
    if ttl.is_none() && max_len.is_none() {
        return Dlq::open(run.reader, key, &Reading::default(), policy).map(drop);
    }
    run.resume(key)?;
    let dlq = Dlq::open(run.reader, key, &Reading::default(), policy)?;
    let arrivals = if run.is_dry() { run.report.count(|flow| flow.to.as_ref() == Some(key)) } else { 0 };
    let drop_unread = settings.is_on(Key::DropUnread);
    let latecomers = max_len.map_or(Ok(0), |max_len| latecomers(run.reader, &dlq, max_len, clock))?;
    let mut job = Retention { dlq: &dlq, clock, ttl, max_len, drop_unread, arrivals, latecomers, excess: 0 };

    run.archive_to(settings.archive().map(|folder| Place::Folder(folder.to_owned())));
    let outcome = job.walk(run);
    run.archive_to(None);
    // A dry run can't read arrivals that it did not make, so those over the limit are counted.
    let surplus = max_len.map_or(0, |max_len| arrivals.saturating_sub(max_len));
    match dlq.stream.as_ref().and_then(|stream| stream.groups.first()).filter(|_| !drop_unread) {
        Some(group) => run.report.foresee_skips(&spared(key, &group.name), surplus),
        None => run
            .report
            .add(Flow { from: key.clone(), group: None, action: Action::Removed, to: None }, surplus),
    }
    outcome
}

fn spared(key: &Name, group: &Name) -> Skip {
    let reason = format!(
        "it is past the limits of {key}, but group {group} has not finished it; drop_unread = true removes it anyway"
    );
    Skip::new("unread", reason)
}

/// A list does not record arrivals, so there the time of failure stands in.
fn arrival(dlq: &Dlq, entry: &Entry) -> Option<i64> {
    entry.stream_id().map(StreamId::time).or_else(|| dlq.decode(entry, Detail::Summary).failed_at)
}

/// How much of the excess over `max_len` came within the grace, or may have. A full DLQ is over its
/// limit from each new dead letter until the next pass.
fn latecomers(reader: &Reader, dlq: &Dlq, max_len: u64, clock: Clock) -> Result<u64> {
    let excess = if clock.grace > 0 { dlq.extent.length.saturating_sub(max_len) } else { 0 };
    let mut scanner = match dlq.extent.container {
        Container::Stream => {
            Scanner::between(&dlq.key, StreamId::last_before(clock.cutoff(0)), dlq.extent.end)
        }
        Container::List => Scanner::slice(&dlq.key, max_len, excess),
    };
    let is_late = |entry: &Entry| !arrival(dlq, entry).is_some_and(|arrived| clock.is_past(arrived, 0));
    Ok(scanner.count(reader, excess, is_late)?)
}

impl Retention<'_> {
    /// Entries that another `enforce` took use up the excess without lowering it, so such a walk
    /// can end short, and is repeated. One that spared entries is not, as it would report them twice.
    fn walk(&mut self, run: &mut Run) -> Result<()> {
        let skipped = run.report.skipped();
        loop {
            let mut drain = Drain::new(self.dlq, Scanner::new(&self.dlq.key, self.dlq.extent));
            drain.until(run, self, None)?;
            if !drain.overtaken || run.report.skipped() > skipped {
                return Ok(());
            }
        }
    }
}

impl Hooks for Retention<'_> {}

impl Planner for Retention<'_> {
    /// Another `enforce` may be at work, so the length is read anew for each page.
    fn begin_page(&mut self, run: &mut Run, left_behind: u64) -> Result<()> {
        let Some(max_len) = self.max_len else { return Ok(()) };
        let length = run.reader.ask(query::length(&self.dlq.key, self.dlq.extent.container))?;
        let ahead = (length + self.arrivals).saturating_sub(left_behind + self.latecomers);
        self.excess = ahead.saturating_sub(max_len);
        Ok(())
    }

    fn decide(
        &mut self,
        run: &mut Run,
        entry: &Entry,
        _: Option<Decoded>,
        claims: &Claims,
    ) -> Result<Option<Decision>> {
        let arrived = arrival(self.dlq, entry);
        let old = self.ttl.zip(arrived).is_some_and(|(ttl, arrived)| self.clock.is_past(arrived, ttl));
        let surplus = self.excess > 0;
        let key = &self.dlq.key;
        let decision = match claims.on(entry).next().filter(|_| !self.drop_unread) {
            _ if !old && !surplus && (arrived.is_some() || self.ttl.is_none()) => return Ok(None),
            _ if !old && !surplus => {
                run.warn(format!("{key} holds entries with no known time, to which its ttl can't apply; name the field with fields = {{ failed_at = \"…\" }}"));
                Decision::Pass
            }
            Some((group, _)) => Decision::Skip(spared(key, group), None),
            None => {
                Move::away(Action::Removed, Take::Whole { floor: self.max_len.filter(|_| !old).unwrap_or(0) })
                    .into()
            }
        };
        self.excess = self.excess.saturating_sub(1);
        Ok(Some(decision))
    }
}
