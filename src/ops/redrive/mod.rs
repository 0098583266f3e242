//! `redrive`: sends dead letters back for a clean run, runs delayed jobs now, or moves waiting ones.

mod advice;
mod decide;
mod refusals;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::identify::Asked;
use super::{Operation, long_list, sources};
use crate::archive::Place;
use crate::engine::gates::{
    Backlog, Canary, Dedupe, Destinations, Gate, Ledger, Limit, MaxBacklog, Once, Originals, Rate,
    Rules, Shapes, Tries,
};
use crate::engine::{Counting, Drain, Event, Run, Scan};
use crate::framework::{Dlq, Edits, Naming, Reading};
use crate::model::{ContainerKind, Error, Name, Purpose, Result, State, Warning};
use crate::policy::Policy;
use crate::select::Selection;
use crate::store::Standing;
pub(crate) use advice::Needs;
use advice::Obstacles;
use decide::Decider;

#[derive(Clone, Default)]
pub(crate) struct Redrive {
    pub asked: Asked,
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
        if self.asked.states().contains(&State::Waiting) && self.rules.to.is_none() {
            return Err(Error::AlreadyQueued);
        }
        let mut parts = Vec::new();
        for dlq in sources::open_to_take(run, &self.asked, &self.reading)? {
            let mut options = self.clone().under(run.policy, &dlq.key);
            // A queue may be called as `status` prints it.
            if let (Some(to), Some(framework)) = (&mut options.rules.to, dlq.context.claimed)
                && framework.naming == Naming::Queue
                && let Some(name) = to.without_prefix(format!("{}/", framework.name))
            {
                *to = name;
            }
            options.refuse_what_cannot_be_done(run, &dlq)?;
            parts.push((options, dlq));
        }
        let shared = Shared {
            rate: self.rate.filter(|_| !run.is_dry()).map(Rate::new),
            ..Shared::default()
        };
        for (options, dlq) in &parts {
            if run.is_over() {
                break;
            }
            options.send_back(run, dlq, &shared)?;
        }
        Ok(())
    }
}

/// What the gates of one run keep from one key to the next.
#[derive(Default)]
struct Shared {
    rate: Option<Rate>,
    canaries: RefCell<HashMap<Name, u64>>,
    sent: RefCell<HashSet<u64>>,
}

impl Redrive {
    /// These options, with what the policy says of the DLQ wherever they say nothing.
    pub(crate) fn under(mut self, policy: &Policy, dlq: &Name) -> Self {
        if let Some(declared) = policy.dead_letters.get(dlq) {
            self.rules.is_declared |= self.rules.to.is_none() && declared.to.is_some();
            self.rules.to = self.rules.to.or_else(|| declared.to.clone());
            self.rules.push = self.rules.push.or(declared.push);
            if self.rules.to_group.is_none() {
                self.edits.reshape_unless_given(&declared.reshape);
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

    fn send_back(&self, run: &mut Run, dlq: &Dlq, shared: &Shared) -> Result<()> {
        run.emit(Event::Sending);
        let mut drain = Drain::new();
        drain.gates = self.gates(run, dlq, shared)?;
        if self.max.or(self.canary).or(self.max_redrives).is_none() && !self.dedupe {
            drain.counting = Counting::Roughly;
        }
        if self.rules.to_group.is_some() && dlq.exists {
            run.warn(Warning::OnlyReclaimers);
        }

        if let Some(place) = self.archive.as_ref().filter(|_| !run.is_dry()) {
            place.tidy();
        }
        run.archive_to(self.archive.clone(), dlq);
        let mut decider = Decider::new(self, run.policy, dlq);
        // Dropping a duplicate deletes a job, which takes the same keys as archiving it.
        let purpose = if run.has_exact_archive() || self.dedupe {
            Purpose::Archive
        } else {
            Purpose::Redrive
        };
        let mut scan = Scan::new(dlq, self.selection.span(), purpose);
        if self.take_unread && dlq.context.view.is_dead() {
            scan.take_unread();
        }
        let rests_on_payload = self.edits.rewrites()
            || self.max_redrives.is_some()
            || !self.selection.programs.is_empty();
        if let Some(framework) = dlq.context.claimed
            && purpose == Purpose::Redrive
            && dlq.context.view.is_dead()
            && !rests_on_payload
        {
            scan.compare_only(framework.decisive_fields);
        }
        let outcome = drain.run(run, &mut scan, |candidate| decider.decide(candidate));
        run.count_remaining(dlq);
        if let Some(stream) = &dlq.stream
            && dlq.has_groups()
            && !self.take_unread
            && dlq.standing == Standing::Finished
            && let count @ 1.. = run.count(|flow| flow.from == dlq.key && flow.to.is_some())
        {
            let groups = stream.group_names();
            run.warn(Warning::AlreadyFinished { count, groups });
        }
        outcome
    }

    /// The gates that can skip an entry come before those that count entries.
    fn gates<'a>(
        &'a self,
        run: &Run,
        dlq: &'a Dlq,
        shared: &'a Shared,
    ) -> Result<Vec<Box<dyn Gate + 'a>>> {
        let mut destinations = Destinations::new(run, dlq, &self.rules, self.published_as(dlq))?;
        destinations.adds_header = self.edits.bypass;
        let mut gates: Vec<Box<dyn Gate>> = Vec::new();
        if self
            .asked
            .states()
            .iter()
            .any(|state| State::DELAYED.contains(state))
            || dlq.context.view.holds_records()
        {
            gates.push(Box::new(Once {
                dlq,
                sent: &shared.sent,
            }));
        }
        gates.push(Box::new(destinations));
        let is_dlq = dlq.context.view.live.is_none();
        if is_dlq {
            let mut shapes = Shapes::new(dlq, &self.edits);
            shapes.only_warns = self.rules.to.is_some();
            shapes.may_create = self.rules.create;
            gates.push(Box::new(shapes));
            gates.push(Box::new(Obstacles::new(self, dlq)));
        }
        if let Some(group) = &self.rules.to_group {
            gates.push(Box::new(Originals::new(group)));
        }
        if self.dedupe {
            gates.push(Box::new(Dedupe::default()));
        }
        if let Some(framework) = dlq.context.claimed.filter(|_| is_dlq && !self.again)
            && let Some(plugin) = framework.retry_plugin
        {
            let plugin = plugin(&dlq.context.queue);
            gates.push(Box::new(Tries::new(run, dlq, framework, &plugin)?));
        }
        if let Some(limit) = self.max_redrives {
            gates.push(Box::new(Ledger::new(limit, run.reader.now(), &dlq.context)));
        }
        if let Some(max) = self.max {
            gates.push(Box::new(Limit(max.saturating_sub(run.moved()))));
        }
        if let Some(size) = self.canary {
            gates.push(Box::new(Canary::new(
                dlq,
                size,
                self.watch,
                &shared.canaries,
            )));
        }
        gates.push(Box::new(Backlog::new(
            self.max_backlog,
            self.watch,
            dlq.extent.length,
        )));
        if let Some(rate) = shared.rate.clone() {
            gates.push(Box::new(rate));
        }
        Ok(gates)
    }
}
