//! `repair`: carries out the audit's remedies. Each write re-checks its condition on the server.

mod groups;
mod reservations;

pub(crate) use groups::Groups;

pub(crate) use reservations::Reservations;

use super::Operation;
use super::quarantine::{Subscription, dead_letter_stream, existing_stream};
use crate::engine::{Action, Candidate, Event, Run, Step, Verdict, drain_pending, drain_stream};
use crate::framework::record::History;
use crate::limits::LISTED_CONSUMERS;
use crate::model::{Body, Entry, Error, Locator, Name, Result, Skip, Warning};
use crate::policy::{GroupPolicy, Overrides, Thresholds};
use crate::store::stream::{self, Pending};
use crate::store::{Claims, Guard, Stream, Take};

#[derive(Clone, Debug)]
pub(crate) enum StaleRemedy {
    ClaimTo(Name),
    Requeue,
    /// Requeue even on a stream whose other groups would get the message too.
    RequeueToAll,
}

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    Orphans,
    Poison {
        to: Option<Name>,
    },
    Stale {
        owners: Vec<Name>,
        remedy: StaleRemedy,
    },
    Consumers,
}

pub(crate) struct Repair {
    pub stream: Name,
    pub group: Name,
    pub problem: Problem,
    pub thresholds: Overrides,
}

/// The group that is being repaired.
struct Group<'a> {
    stream: Stream,
    name: &'a Name,
    policy: Option<&'a GroupPolicy>,
    subscription: Subscription<'a>,
    thresholds: Thresholds,
}

impl Operation for Repair {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let (key, name) = (&self.stream, &self.group);
        run.resume(key)?;
        let stream = Stream::require(run.reader, key)?;
        stream.group(name)?;
        let policy = run.policy.group(key, name);
        let thresholds = Thresholds::new(&self.thresholds, policy);
        let group = Group {
            stream,
            name,
            policy,
            subscription: Subscription::new(key, name, run.policy),
            thresholds,
        };
        let outcome = match &self.problem {
            Problem::Orphans => group.ack_orphans(run),
            Problem::Poison { to } => group.quarantine_poison(run, to.as_ref()),
            Problem::Stale {
                owners,
                remedy: StaleRemedy::ClaimTo(consumer),
            } => group.claim_stale(run, owners, consumer),
            Problem::Stale { owners, remedy } => group.requeue_stale(run, owners, remedy),
            Problem::Consumers => group.delete_consumers(run),
        };
        run.emit(Event::Remaining(run.skipped()));
        outcome
    }
}

impl Group<'_> {
    fn ack_orphans(&self, run: &mut Run) -> Result<()> {
        let may_be_gone = |row: &Pending| self.stream.info.has(row.id) != Some(true);
        drain_pending(run, &self.stream, self.name, may_be_gone, |_, entry| {
            if !entry.is_gone() {
                return Verdict::PASS;
            }
            Verdict::Write(Step::new(Action::Acked, Take::Orphan(self.name.clone())))
        })
    }

    fn quarantine_poison(&self, run: &mut Run, to: Option<&Name>) -> Result<()> {
        let key = &self.stream.key;
        let to = to
            .or_else(|| self.policy?.dead_letter.as_ref())
            .cloned()
            .unwrap_or_else(|| key.with_suffix(":dlq"));
        if to == *key {
            return Err(Error::DestinationIsStream(to));
        }
        let (to, now) = (dead_letter_stream(run.reader, &to)?, run.reader.now());
        let thresholds = &self.thresholds;
        let wanted = |row: &Pending| {
            thresholds.is_poison(row) || (row.awaits_reclaim() && thresholds.is_stale(row, 0))
        };
        drain_pending(run, &self.stream, self.name, wanted, |row, entry| {
            if entry.is_gone() {
                return Verdict::PASS;
            }
            // A consumer that reclaims the entry resets its idle time.
            let guard = if row.awaits_reclaim() {
                Guard {
                    min_idle: thresholds.stale_from(row, 0),
                    min_deliveries: 0,
                }
            } else {
                Guard {
                    min_idle: 0,
                    min_deliveries: thresholds.poison.saturating_add(1),
                }
            };
            self.subscription
                .quarantine(row, entry, &to, guard, now)
                .into()
        })
    }

    /// Carries out `decide` for each stale entry of these owners, or of any owner if none is named.
    fn each_stale(
        &self,
        run: &mut Run,
        owners: &[Name],
        decide: impl Fn(&Pending, &Entry, Guard) -> Verdict + Sync,
    ) -> Result<()> {
        let thresholds = &self.thresholds;
        let wanted = |row: &Pending| {
            !thresholds.is_poison(row)
                && thresholds.is_stale(row, 0)
                && (owners.is_empty() || owners.contains(&row.owner))
        };
        drain_pending(run, &self.stream, self.name, wanted, |row, entry| {
            let carried = History::of(row.id, &entry.body).attempts;
            // Orphans are left for their own repair: from Redis 7.0, XCLAIM would silently drop them.
            if entry.is_gone() || !thresholds.is_stale(row, carried) {
                return Verdict::PASS;
            }
            let guard = Guard {
                min_idle: thresholds.stale_from(row, carried),
                min_deliveries: 0,
            };
            decide(row, entry, guard)
        })
    }

    fn claim_stale(&self, run: &mut Run, owners: &[Name], consumer: &Name) -> Result<()> {
        run.warn(Warning::ClaimIsSilent(consumer.clone()));
        let take = Take::Claim {
            group: self.name.clone(),
            consumer: consumer.clone(),
            min_idle: self.thresholds.stale_after,
        };
        self.each_stale(run, owners, |_, _, _| {
            Verdict::Write(Step::new(Action::Claimed, take.clone()))
        })
    }

    fn requeue_stale(&self, run: &mut Run, owners: &[Name], remedy: &StaleRemedy) -> Result<()> {
        let target = match self.policy.and_then(|policy| policy.retry_to.as_ref()) {
            Some(retry) if *retry != self.stream.key => Stream::require(run.reader, retry)?,
            _ => self.stream.clone(),
        };
        run.emit(Event::Readers(target.key.clone(), target.group_names()));
        let fan_out = matches!(remedy, StaleRemedy::RequeueToAll);
        let to = existing_stream(&target.key, target.group_names(), fan_out);
        self.each_stale(run, owners, |row, entry, guard| {
            if target.groups.len() > 1 && !fan_out {
                Verdict::Skip(Skip::FanOut {
                    key: target.key.clone(),
                    groups: target.group_names(),
                })
            } else if self.policy.is_some() {
                self.subscription.redeliver(row, entry, &to, guard).into()
            } else {
                self.subscription
                    .send(Action::Redelivered, entry.body.clone(), &to, guard)
                    .into()
            }
        })
    }

    fn delete_consumers(&self, run: &mut Run) -> Result<()> {
        let (key, idle) = (&self.stream.key, self.thresholds.dead_after);
        let is_listable = self.stream.group(self.name)?.consumers <= LISTED_CONSUMERS;
        if !is_listable {
            run.warn(Warning::ListingBlocks);
        }
        let mut leaked = Vec::new();
        for consumer in run.reader.ask(stream::consumers(key, self.name))? {
            if consumer.pending == 0 && consumer.idle >= idle {
                leaked.push(Entry {
                    locator: Locator::Name(consumer.name),
                    body: Body::Fields(Vec::new()),
                });
            }
        }
        let mut page = Some((leaked, Claims::default()));
        let take = Take::Consumer {
            group: self.name.clone(),
            min_idle: is_listable.then_some(idle),
        };
        let delete = |_: Candidate| Verdict::Write(Step::new(Action::Deleted, take.clone()));
        drain_stream(run, key, |_| Ok(page.take()), delete)
    }
}
