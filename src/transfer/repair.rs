//! `repair`: carries out the audit's remedies. Each write re-checks its condition on the server.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::quarantine::{Subscription, dead_letter_stream, existing_stream};
use super::targets::fan_out_skip;
use super::{Action, Decision, Decoded, Drain, Flow, Hooks, Move, Planner, Run};
use crate::format::record::History;
use crate::limits::LISTED_CONSUMERS;
use crate::model::{Container, Entry, Name, Skip};
use crate::policy::{Key, Overrides, Policy, Thresholds};
use crate::queue::{Claims, Dlq, PelWalk, PendingPage, Reading, Stranded, Stream};
use crate::store::streams::{self, Pending};
use crate::store::{Destination, Guard, Put, Scanner, Source, Take, query};
use crate::words::counted;

/// How many consumers one script deletes.
const CONSUMER_BATCH: usize = 500;

#[derive(Clone, Debug)]
pub(crate) enum StaleRemedy {
    ClaimTo(Name),
    Requeue { fan_out: bool },
}

#[derive(Clone, Debug)]
pub(crate) enum Repair {
    Orphans,
    Poison { to: Option<Name> },
    Stale { owners: Vec<Name>, remedy: StaleRemedy },
    Consumers,
}

pub(crate) struct Options {
    pub stream: Name,
    pub group: Name,
    pub repair: Repair,
    pub thresholds: Overrides,
}

struct Job<'a> {
    stream: Stream,
    group: &'a Name,
    policy: &'a Policy,
    thresholds: Thresholds,
}

pub(crate) fn repair(run: &mut Run, options: &Options, policy: &Policy) -> Result<()> {
    let (key, group) = (&options.stream, &options.group);
    run.resume(key)?;
    let stream = Stream::read(run.reader, key)?.ok_or_else(|| Stream::missing(key))?;
    stream.group(group)?;
    let job = Job {
        stream,
        group,
        policy,
        thresholds: Thresholds::new(&options.thresholds, policy.settings_for(key, group)),
    };
    let outcome = match &options.repair {
        Repair::Orphans => job.orphans(run),
        Repair::Poison { to } => job.poison(run, to.as_ref()),
        Repair::Stale { owners, remedy } => job.stale(run, owners, remedy),
        Repair::Consumers => job.consumers(run),
    };
    run.report.remaining = Some(run.report.skipped());
    outcome
}

impl Job<'_> {
    /// Carries out `decide` for each pending entry that is `wanted`.
    fn walk(
        &self,
        run: &mut Run,
        wanted: impl Fn(&Pending) -> bool,
        decide: impl Fn(&Pending, &Entry) -> Decision,
    ) -> Result<()> {
        let (source, mut walk) = (Source::stream(&self.stream.key), PelWalk::new(&self.stream, self.group));
        while let Some(PendingPage { rows, entries }) = walk.next_page(run.reader, &wanted)? {
            let decisions: Vec<_> =
                rows.iter().zip(&entries).map(|(row, entry)| decide(row, entry)).collect();
            run.carry_out_on_stream(&source, &entries, &decisions)?;
        }
        Ok(())
    }

    fn flow(&self, action: Action) -> Flow {
        Flow { from: self.stream.key.clone(), group: Some(self.group.clone()), action, to: None }
    }

    fn policy_name(&self, key: Key) -> Option<&Name> {
        self.policy.settings_for(&self.stream.key, self.group)?.name(key)
    }

    fn orphans(&self, run: &mut Run) -> Result<()> {
        let ack = |_: &Pending, entry: &Entry| match entry.is_gone() {
            true => Move::away(Action::Acked, Take::Orphan(self.group.clone())).into(),
            false => Decision::Pass,
        };
        self.walk(run, |row| self.stream.info.has(row.id) != Some(true), ack)
    }

    fn poison(&self, run: &mut Run, to: Option<&Name>) -> Result<()> {
        let key = &self.stream.key;
        let to = to
            .or_else(|| self.policy_name(Key::DeadLetter))
            .cloned()
            .unwrap_or_else(|| key.with_suffix(":dlq"));
        ensure!(to != *key, "--to names the stream itself; give a dead-letter queue, like {key}:dlq");
        let to = dead_letter_stream(run.reader, &to)?;
        let (subscription, now) = (Subscription::new(key, self.group, self.policy), run.reader.now());
        let guard = Guard { min_idle: 0, min_deliveries: self.thresholds.poison.saturating_add(1) };
        let quarantine = |row: &Pending, entry: &Entry| match entry.is_gone() {
            true => Decision::Pass,
            false => subscription.quarantine(row, entry, &to, guard, now).into(),
        };
        self.walk(run, |row| self.thresholds.is_poison(row), quarantine)
    }

    fn stale(&self, run: &mut Run, owners: &[Name], remedy: &StaleRemedy) -> Result<()> {
        let (key, thresholds) = (&self.stream.key, &self.thresholds);
        let wanted = |row: &Pending| {
            !thresholds.is_poison(row)
                && thresholds.is_stale(row, 0)
                && (owners.is_empty() || owners.contains(&row.owner))
        };
        // Orphans are left for their own repair: from Redis 7.0, XCLAIM would silently drop them.
        let stale_from = |row: &Pending, entry: &Entry| {
            let carried = History::of(row.id, &entry.body).attempts;
            (!entry.is_gone() && thresholds.is_stale(row, carried))
                .then(|| thresholds.stale_from(row, carried))
        };
        let fan_out = match remedy {
            StaleRemedy::Requeue { fan_out } => *fan_out,
            StaleRemedy::ClaimTo(consumer) => {
                run.warn(format!("claimed entries are not delivered anew: {consumer} gets them only if it reads its own pending entries (XREADGROUP with id 0)"));
                let mut walk = PelWalk::new(&self.stream, self.group);
                while let Some(PendingPage { rows, entries }) = walk.next_page(run.reader, wanted)? {
                    let ids: Vec<_> = rows
                        .iter()
                        .zip(&entries)
                        .filter(|(row, entry)| stale_from(row, entry).is_some())
                        .map(|(row, _)| row.id)
                        .collect();
                    let claimed = match run.writer.filter(|_| !ids.is_empty()) {
                        Some(writer) => {
                            writer.claim(key, self.group, consumer, thresholds.stale_after, &ids)?
                        }
                        None => ids,
                    };
                    run.record_each(self.flow(Action::Claimed), claimed.iter().map(ToString::to_string))?;
                }
                return Ok(());
            }
        };
        let retry_to = self.policy_name(Key::RetryTo).filter(|retry| *retry != key);
        let target = match retry_to {
            Some(retry) => Stream::read(run.reader, retry)?.ok_or_else(|| Stream::missing(retry))?,
            None => self.stream.clone(),
        };
        run.report
            .groups
            .insert(target.key.clone(), target.groups.iter().map(|group| group.name.clone()).collect());
        let (to, subscription) =
            (existing_stream(&target.key), Subscription::new(key, self.group, self.policy));
        let under_policy = self.policy.settings_for(key, self.group).is_some();
        self.walk(run, wanted, |row, entry| {
            let Some(min_idle) = stale_from(row, entry) else { return Decision::Pass };
            let guard = Guard { min_idle, min_deliveries: 0 };
            match () {
                () if target.groups.len() > 1 && !fan_out => Err(fan_out_skip(&target)),
                () if under_policy => subscription.redeliver(row, entry, &to, guard),
                () => subscription.send(Action::Redelivered, entry.body.clone(), &to, guard),
            }
            .into()
        })
    }

    fn consumers(&self, run: &mut Run) -> Result<()> {
        let (key, idle) = (&self.stream.key, self.thresholds.dead_after);
        let listable = self.stream.group(self.group)?.consumers <= LISTED_CONSUMERS;
        if !listable {
            run.warn(
                "the group has so many consumers that listing them, once, blocks the server for a moment",
            );
        }
        let listed = run.reader.ask(streams::consumers(key, self.group))?;
        let leaked: Vec<_> = listed
            .into_iter()
            .filter(|consumer| consumer.pending == 0 && consumer.idle >= idle)
            .map(|consumer| consumer.name)
            .collect();
        for names in leaked.chunks(CONSUMER_BATCH).take_while(|_| !run.reader.stop().requested()) {
            let deleted = match run.writer {
                Some(writer) => writer.delete_consumers(key, self.group, names, listable.then_some(idle))?,
                None => vec![true; names.len()],
            };
            run.record_each(
                self.flow(Action::Deleted),
                names.iter().zip(deleted).filter(|(_, deleted)| *deleted).map(|(name, _)| name.to_string()),
            )?;
        }
        Ok(())
    }
}

/// Finishes or aborts the reservation open on `key`, and gives back to a BabelQueue DLQ what the
/// SDK's own redrive left stranded.
pub(crate) fn reservations(run: &mut Run, key: &Name, abort: bool, stale_after: i64) -> Result<()> {
    let flow = |action, to: &Name| Flow { from: key.clone(), group: None, action, to: Some(to.clone()) };
    match (run.reader.ask(query::reservation(key))?, run.writer) {
        (None, _) => {}
        (Some(open), None) if abort => {
            run.warn("if the entries were already published, the move will be finished instead");
            run.report.add(flow(Action::GivenBack, key), open.count);
        }
        (Some(open), None) => run.report.add(flow(Action::Moved, &open.to), open.count),
        (Some(_), Some(writer)) => match writer.settle_open(key, abort)? {
            None => {}
            Some(settled) if settled.given_back.is_none() => {
                if abort {
                    run.warn("the entries had already been published, so the move was finished instead");
                }
                run.report.add(flow(Action::Moved, &settled.to), settled.count);
            }
            Some(settled) => {
                run.report.add(flow(Action::GivenBack, key), settled.count);
                if let Some(why) = settled.given_back.filter(|_| !abort) {
                    bail!(
                        "{why}. The reservation was aborted, and {} given back",
                        counted(settled.count, "entry")
                    );
                }
            }
        },
    }
    if key.as_bytes().ends_with(b".dlq") {
        give_back_stranded(run, key, stale_after)?;
    }
    Ok(())
}

struct GiveBack(Rc<Destination>);

impl Hooks for GiveBack {}

impl Planner for GiveBack {
    fn decide(
        &mut self,
        _: &mut Run,
        entry: &Entry,
        _: Option<Decoded>,
        _: &Claims,
    ) -> Result<Option<Decision>> {
        Ok(Some(Move::to(Action::GivenBack, Take::Whole { floor: 0 }, &self.0, entry.body.clone()).into()))
    }
}

fn give_back_stranded(run: &mut Run, dlq: &Name, stale_after: i64) -> Result<()> {
    run.resume(&dlq.with_suffix(":processing"))?;
    let Some(stranded) = Stranded::read(run.reader, dlq, run.reader.now() - stale_after)? else {
        return Ok(());
    };
    let skip = match stranded {
        Stranded { sorted_set: true, .. } => "the next run of BabelQueue's own redrive takes them back",
        Stranded { held, overdue, undated, .. } if overdue + undated < held => {
            "BabelQueue's own redrive may still be running; wait, or lower --stale-after"
        }
        Stranded { key, .. } => {
            let processing = Dlq::open(run.reader, &key, &Reading::default(), &Policy::default())?;
            ensure!(processing.extent.container == Container::List, "{key} is not a list; check its name");
            let to =
                Rc::new(Destination { key: dlq.clone(), put: Put::List { notify: false }, create: true });
            return Drain::new(&processing, Scanner::new(&key, processing.extent))
                .until(run, &mut GiveBack(to), None)
                .map(drop);
        }
    };
    let skip = Skip::new("in-flight", format!("it is held in {}: {skip}", stranded.key));
    (0..stranded.held).for_each(|index| run.report.note_skip(&skip, || index.to_string()));
    Ok(())
}
