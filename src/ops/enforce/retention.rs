//! Retention: a DLQ's `ttl` and `max_len` remove its oldest entries.

use super::Clock;
use crate::archive::Place;
use crate::engine::{Action, Candidate, Decision, Drain, Event, Flow, Run, Scan, Step, Verdict};
use crate::framework::{Dlq, Reading};
use crate::model::{Doubt, Entry, Error, Name, Purpose, Result, Skip};
use crate::policy::DlqPolicy;
use crate::store::{Reader, Span, Take};

struct Retention<'a> {
    dlq: &'a Dlq,
    limits: &'a DlqPolicy,
    clock: Clock,
    /// The ids of a stream are not known to be copied from the originals.
    trusts_ids: bool,
    /// In a dry run, the entries that this pass would have added.
    arrivals: u64,
    /// The entries that came within the clock's grace, which `enforce` may not have seen yet.
    latecomers: u64,
}

pub(in crate::ops) fn retain(
    run: &mut Run,
    key: &Name,
    clock: Clock,
    copies: Option<&Place>,
) -> Result<()> {
    let Some(limits) = run.policy.dead_letters.get(key) else {
        return Ok(());
    };
    if run.reader.is_cancelled() {
        return Ok(());
    }
    if !limits.broken.is_empty() {
        return Err(Error::NotEnforced {
            key: key.clone(),
            causes: limits.broken.clone(),
        });
    }
    let reading = run.policy.reading(key, &Reading::default());
    if !limits.has_limits() {
        return Dlq::open(run.reader, key, &reading).map(drop);
    }
    run.resume(key)?;
    let dlq = Dlq::open(run.reader, key, &reading)?;
    let arrivals = if run.is_dry() {
        run.count(|flow| flow.to.as_ref() == Some(key))
    } else {
        0
    };
    if !dlq.knows_oldest
        && limits
            .max_len
            .is_some_and(|max_len| dlq.extent.length > max_len)
    {
        return Err(Error::OldestEndUnknown(key.clone()));
    }
    let latecomers = limits.max_len.map_or(Ok(0), |max_len| {
        latecomers(run.reader, &dlq, max_len, clock)
    })?;
    let retention = Retention {
        dlq: &dlq,
        limits,
        clock,
        trusts_ids: limits.ttl.is_none() || !dlq.has_copied_ids(run.reader),
        arrivals,
        latecomers,
    };

    if let Some(place) = copies.filter(|_| !run.is_dry()) {
        place.tidy();
    }
    let folder = limits.archive.clone().map(Place::Folder);
    run.archive_to(folder.or(copies.cloned()), &dlq);
    let outcome = retention.walk(run);
    run.close_archive();
    // A dry run can't read arrivals that it did not make, so those over the limit are counted.
    let count = limits
        .max_len
        .map_or(0, |max_len| arrivals.saturating_sub(max_len));
    run.emit(match dlq.groups().first() {
        Some(group) if !limits.drop_unread => Event::Skipped {
            skip: retention.spared(&group.name),
            count,
            id: None,
        },
        _ => Event::Done(Flow::new(Action::Removed, key), count),
    });
    outcome
}

/// How much of the excess over `max_len` came within the grace, or may have. A full DLQ is over its
/// limit from each new dead letter until the next pass.
fn latecomers(reader: &Reader, dlq: &Dlq, max_len: u64, clock: Clock) -> Result<u64> {
    let excess = if clock.grace > 0 {
        dlq.extent.length.saturating_sub(max_len)
    } else {
        0
    };
    let is_late = |entry: &Entry| {
        !dlq.arrival(entry)
            .is_some_and(|arrived| clock.is_past(arrived, 0))
    };
    let span = Span::Recent {
        since: clock.cutoff(0),
        count: excess,
    };
    let mut scanner = dlq.scanner(span, Purpose::Show);
    Ok(scanner.count(reader, excess, is_late)?)
}

impl Retention<'_> {
    /// Entries that another `enforce` took use up the excess without lowering it, so such a walk
    /// can end short, and is repeated. One that spared entries is not, as it would report them twice.
    fn walk(&self, run: &mut Run) -> Result<()> {
        let skipped = run.skipped();
        loop {
            let mut drain = Drain::new();
            let mut scan = Scan::new(self.dlq, Span::All, Purpose::Archive).counting();
            if self.limits.drop_unread {
                scan.take_unread();
            }
            drain.run(run, &mut scan, |candidate| self.decide(candidate))?;
            if !drain.overtaken || run.skipped() > skipped {
                return Ok(());
            }
        }
    }

    fn spared(&self, group: &Name) -> Skip {
        Skip::Spared {
            dlq: self.dlq.key.clone(),
            group: group.clone(),
        }
    }

    fn decide(&self, candidate: Candidate) -> Decision {
        let Candidate {
            entry, from_here, ..
        } = candidate;
        let DlqPolicy { ttl, max_len, .. } = *self.limits;
        let arrived = ttl.and_then(|_| self.dlq.sure_arrival(entry, self.trusts_ids));
        let is_old = ttl
            .zip(arrived)
            .is_some_and(|(ttl, arrived)| self.clock.is_past(arrived, ttl));
        let is_surplus = max_len.is_some_and(|max_len| {
            (from_here + self.arrivals).saturating_sub(self.latecomers) > max_len
        });
        if !is_old && !is_surplus {
            if arrived.is_some() || ttl.is_none() {
                return Verdict::End.into();
            }
            let unknown = Error::ArrivalUnknown(self.dlq.key.clone());
            return Verdict::Skip(Skip::NoAge(unknown.into())).into();
        }
        match candidate.claimed() {
            Some(Skip::Unread(group)) => return Verdict::Skip(self.spared(&group)).into(),
            Some(skip) => return Verdict::Skip(skip).into(),
            None => {}
        }
        let floor = if is_old { 0 } else { max_len.unwrap_or(0) };
        let mut step = Step::new(Action::Removed, Take::Whole { floor });
        if !is_surplus && !self.dlq.states_failure_time(entry) {
            step.doubt = Some(Doubt::Age);
        }
        let removal = self.dlq.removal(entry);
        Verdict::from(removal.map(|effects| Step { effects, ..step })).into()
    }
}
