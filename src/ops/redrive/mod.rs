//! `redrive`: sends dead letters back for a clean run.

mod advice;
mod decide;

use std::collections::BTreeSet;
use std::time::Duration;

use super::Operation;
use super::identify::open_dead;
use crate::archive::Place;
use crate::engine::gates::{
    Backlog, Canary, Dedupe, Destinations, Gate, Ledger, Limit, MaxBacklog, Originals, Rate, Rules,
    Shapes, Tries,
};
use crate::engine::{Counting, Drain, Event, Run, Scan};
use crate::framework::{Detail, Dlq, Edits, Naming, Reading};
use crate::model::{ContainerKind, Error, JobOption, Name, Purpose, Reshape, Result, Warning};
use crate::policy::Policy;
use crate::select::{Selection, Selector};
use crate::store::{Standing, query};
use crate::words::closest;
pub(crate) use advice::Needs;
use advice::Obstacles;
use decide::Decider;

/// How many names of queues are searched for a near one, and how many sources an error lists.
const LISTED_QUEUES: u64 = 10_000;
const LISTED_SOURCES: usize = 10;

#[derive(Clone, Default)]
pub(crate) struct Redrive {
    pub dlq: Name,
    pub reading: Reading,
    pub selection: Selection,
    pub max: Option<u64>,
    pub rules: Rules,
    pub edits: Edits,
    pub include_poison: bool,
    pub take_unread: bool,
    pub max_backlog: MaxBacklog,
    pub watch: Duration,
    pub rate: Option<f64>,
    pub canary: Option<u64>,
    pub dedupe: bool,
    pub max_redrives: Option<u64>,
    /// Send every record of a job, even those that may be only tries of it.
    pub again: bool,
    /// Where the originals go.
    pub archive: Option<Place>,
    /// Where they go instead if the operator has them rewritten.
    pub archive_if_rewritten: Option<Place>,
}

impl Operation for Redrive {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        self.clone().under(run.policy).send_back(run)
    }
}

impl Redrive {
    /// These options, with what the policy says of the DLQ wherever they say nothing.
    pub(crate) fn under(mut self, policy: &Policy) -> Self {
        if let Some(declared) = policy.dead_letters.get(&self.dlq) {
            self.rules.is_declared |= self.rules.to.is_none() && declared.to.is_some();
            self.rules.to = self.rules.to.or_else(|| declared.to.clone());
            self.rules.push = self.rules.push.or(declared.push);
            if self.rules.to_group.is_none() {
                self.edits.reshape(&Reshape {
                    unwrap: self
                        .edits
                        .unwrap
                        .as_ref()
                        .map(|path| path.join("."))
                        .or_else(|| declared.reshape.unwrap.clone()),
                    wrap: self
                        .edits
                        .wrap
                        .clone()
                        .or_else(|| declared.reshape.wrap.clone()),
                });
            }
        }
        if self.edits.rewrites() {
            self.archive = self.archive_if_rewritten.take().or(self.archive);
        }
        self
    }

    /// The kind of queue that the messages are made for.
    fn published_as(&self, dlq: &Dlq) -> ContainerKind {
        if self.edits.wrap.is_some() {
            ContainerKind::Stream
        } else {
            dlq.message_kind()
        }
    }

    fn send_back(&self, run: &mut Run) -> Result<()> {
        run.resume(&self.dlq)?;
        let dlq = open_dead(run.reader, run.policy, &self.dlq, &self.reading)?;
        let dlq = run.begin_on(dlq, &self.reading)?;
        self.refuse_what_cannot_be_honoured(&dlq)?;
        self.require_known_queue(run, &dlq)?;
        self.require_one_source(run, &dlq)?;
        run.emit(Event::Sending);
        let mut drain = Drain::new();
        drain.gates = self.gates(run, &dlq)?;
        if self.max.or(self.canary).or(self.max_redrives).is_none() && !self.dedupe {
            drain.counting = Counting::Roughly;
        }
        if self.rules.to_group.is_some() && dlq.exists {
            if dlq.stream.is_none() {
                return Err(Error::GroupNeedsStream {
                    key: dlq.key.clone(),
                    kind: dlq.extent.kind,
                });
            }
            run.warn(Warning::OnlyReclaimers);
        }
        self.selection.require_unique_causes(run.reader, &dlq)?;
        if let Some(place) = self.archive.as_ref().filter(|_| !run.is_dry()) {
            place.tidy();
        }
        run.archive_to(self.archive.clone(), &dlq);
        let mut decider = Decider::new(self, run.policy, &dlq);
        // Dropping a duplicate deletes a job, which takes the same keys as archiving it.
        let purpose = if run.has_exact_archive() || self.dedupe {
            Purpose::Archive
        } else {
            Purpose::Redrive
        };
        let mut scan = Scan::new(&dlq, self.selection.span(), purpose);
        if self.take_unread {
            scan.take_unread();
        }
        let outcome = drain.run(run, &mut scan, |candidate| decider.decide(candidate));
        run.count_remaining(&dlq);
        if let Some(stream) = dlq
            .stream
            .as_ref()
            .filter(|_| dlq.has_groups() && !self.take_unread)
            && dlq.standing == Standing::Finished
            && let count @ 1.. = run.moved()
        {
            let groups = stream.group_names();
            run.warn(Warning::AlreadyFinished { count, groups });
        }
        outcome
    }

    fn refuse_what_cannot_be_honoured(&self, dlq: &Dlq) -> Result<()> {
        let Rules { to, to_group, .. } = &self.rules;
        let (mut options, mut what) = (
            Vec::new(),
            "messages that are not a framework's jobs".to_owned(),
        );
        if let Some(framework) = dlq.context.claimed {
            if let Some(to) = to
                && framework.naming == Naming::Queue
                && (to.as_bytes().starts_with(b"queue:") || to.to_string().contains(":queue:"))
            {
                return Err(Error::KeyForQueueName(to.clone(), framework.title));
            }
            options = framework.refuses(&self.edits, to.as_ref(), to_group.as_ref());
            options.extend(self.rules.push.map(|_| JobOption::Push));
            what = format!("the jobs of {}", framework.title);
        } else if dlq.stream.is_some() && self.edits.wrap.is_some() && self.edits.unwrap.is_none() {
            options.push(JobOption::Wrap);
            what = "a stream's entries, unless a message is unwrapped from them".into();
        } else if dlq.exists && self.edits.retries.is_some() {
            options.push(JobOption::Retries);
        }
        if options.is_empty() {
            Ok(())
        } else {
            Err(Error::NotHonoured { options, what })
        }
    }

    /// A queue is registered with its first job, so an unknown name may be a new queue or a slip.
    fn require_known_queue(&self, run: &mut Run, dlq: &Dlq) -> Result<()> {
        let (Some(name), Some(framework)) = (&self.rules.to, dlq.context.claimed) else {
            return Ok(());
        };
        let Some(set_of_queues) = framework.set_of_queues.filter(|_| !self.rules.create) else {
            return Ok(());
        };
        let set = set_of_queues(&dlq.context.queue);
        let is_member = run.reader.ask(query::is_member(&set, name));
        if is_member.unwrap_or(false) {
            return Ok(());
        }
        // A user who may not ask for one member may still list them.
        let known = run.reader.ask(query::set_members(&set, LISTED_QUEUES))?;
        if known.contains(name) {
            return Ok(());
        }
        let known: Vec<_> = known.iter().map(Name::to_string).collect();
        let closest = closest(&name.to_string(), known.iter().map(String::as_str));
        Err(Error::UnknownQueue {
            framework: framework.title,
            name: name.clone(),
            closest: closest.map(String::from),
        })
    }

    /// Where a job does not name its queue's key, the one that the operator gives would get them all.
    fn require_one_source(&self, run: &Run, dlq: &Dlq) -> Result<()> {
        let needs_key = dlq
            .context
            .claimed
            .is_some_and(|framework| framework.naming == Naming::Key);
        if !needs_key || self.rules.to.is_none() || !self.selection.sources.is_empty() {
            return Ok(());
        }
        let (mut selector, mut sources) = (Selector::new(&self.selection), BTreeSet::new());
        dlq.scanner(self.selection.span(), Purpose::Show)
            .each(run.reader, |entry| {
                if sources.len() < LISTED_SOURCES
                    && let Ok(letter) = selector.select(dlq, entry, Detail::Summary)
                {
                    sources.extend(letter.source);
                }
            })?;
        if sources.len() > 1 {
            return Err(Error::SeveralSources(sources.into_iter().collect()));
        }
        Ok(())
    }

    /// The gates that can skip an entry come before those that count entries.
    fn gates<'a>(&'a self, run: &Run, dlq: &'a Dlq) -> Result<Vec<Box<dyn Gate + 'a>>> {
        let mut destinations = Destinations::new(run, dlq, &self.rules, self.published_as(dlq))?;
        destinations.adds_header = self.edits.bypass;
        let mut gates: Vec<Box<dyn Gate>> = vec![Box::new(destinations)];
        let mut shapes = Shapes::new(dlq, &self.edits);
        shapes.only_warns = self.rules.to.is_some();
        shapes.may_create = self.rules.create;
        gates.push(Box::new(shapes));
        gates.push(Box::new(Obstacles::new(self, dlq)));
        if let Some(group) = &self.rules.to_group {
            gates.push(Box::new(Originals::new(group)));
        }
        if self.dedupe {
            gates.push(Box::new(Dedupe::default()));
        }
        if let Some(framework) = dlq.context.claimed.filter(|_| !self.again)
            && let Some(plugin) = framework.retry_plugin
        {
            let plugin = plugin(&dlq.context.queue);
            gates.push(Box::new(Tries::new(run, dlq, framework, &plugin)?));
        }
        if let Some(limit) = self.max_redrives {
            gates.push(Box::new(Ledger::new(limit, run.reader.now(), &dlq.context)));
        }
        if let Some(max) = self.max {
            gates.push(Box::new(Limit(max)));
        }
        if let Some(size) = self.canary {
            gates.push(Box::new(Canary::new(dlq, size, self.watch)));
        }
        gates.push(Box::new(Backlog::new(
            self.max_backlog,
            self.watch,
            dlq.extent.length,
        )));
        if let Some(per_second) = self.rate
            && !run.is_dry()
        {
            gates.push(Box::new(Rate::new(per_second)));
        }
        Ok(gates)
    }
}
