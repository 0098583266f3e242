//! Checks each destination before anything is sent to it. Metadata is untrusted.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Gate;
use crate::engine::{Decision, Event, Page, Run, Step, Target, Verdict};
use crate::framework::{self, Decoded, Dlq, Effort, KeyInfo, Naming, Queue, Route};
use crate::model::{
    Body, ContainerKind, DeadLetter, Doubt, End, Error, Fault, KeyType, Name, Result, Skip,
};
use crate::store::{Destination, Location, Put, Readers, Stream, container, query};

/// Forged names are without number, so the verdicts on them are not all kept.
const REMEMBERED: usize = 10_000;
const LONGEST_KEY: usize = 1_000;

/// What the operator allowed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub to: Option<Name>,
    /// `to` comes from the policy file, so it is no slip of the finger.
    pub is_declared: bool,
    pub to_group: Option<Name>,
    pub fan_out: bool,
    pub create: bool,
    /// The end of a list to push to, in place of the one at which the DLQ grows.
    pub push: Option<End>,
}

pub(crate) struct Destinations<'a> {
    dlq: &'a Dlq,
    rules: &'a Rules,
    /// The messages are given a header, which not every queue can carry.
    pub adds_header: bool,
    verdicts: HashMap<Route, Result<Arc<Target>, Skip>>,
}

impl Gate for Destinations<'_> {
    fn screen(&mut self, run: &mut Run, page: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        self.resolve_new_routes(run, page, decisions)?;
        for Decision {
            verdict,
            letter,
            route,
            ..
        } in decisions
        {
            let (Some(target), Some(letter)) = (
                route.as_ref().and_then(|route| self.verdicts.get(route)),
                letter,
            ) else {
                continue;
            };
            let outcome = match (target, &mut *verdict) {
                (Ok(target), Verdict::Write(step)) => send_to(target, step, letter),
                (Ok(_), _) => Ok(()),
                (Err(skip), _) => Err(skip.clone()),
            };
            if let Err(skip) = outcome {
                *verdict = Verdict::Skip(skip);
            }
        }
        Ok(())
    }
}

/// Gives the step its target, unless the consumers there could not read the message.
fn send_to(target: &Arc<Target>, step: &mut Step, letter: &DeadLetter) -> Result<(), Skip> {
    if let (Some(framework), Some(message), Put::Append(_)) = (
        target.queue.framework,
        &mut step.body,
        &target.destination.put,
    ) && let Some(intake) = framework.intake
    {
        let adopted = intake.adopt(&target.queue.id, letter, message)?;
        *message =
            Body::Element(adopted.ok_or_else(|| framework.turns_away(&target.destination.key))?);
        step.doubt = step
            .doubt
            .or(letter.guess.is_some().then_some(Doubt::Rebuilt));
    }
    if let Some(message) = &step.body {
        let doubt = framework::of(letter)
            .moves
            .vet(&target.queue, letter, message)?;
        step.doubt = step.doubt.or(doubt);
    }
    step.to = Some(Arc::clone(target));
    Ok(())
}

/// Whether the list is a queue whose framework makes a message of its own from what it is given.
fn takes_any_kind(run: &Run, list: &Name) -> Result<bool> {
    let owner = framework::owner(run.reader, list, ContainerKind::List, Effort::Contents)?;
    Ok(owner.is_some_and(|framework| framework.intake.is_some()))
}

impl<'a> Destinations<'a> {
    /// Refuses a named destination that no entry could ever go to. The messages are made for a `wanted` queue.
    pub(crate) fn new(
        run: &Run,
        dlq: &'a Dlq,
        rules: &'a Rules,
        wanted: ContainerKind,
    ) -> Result<Self> {
        if let Some(to) = &rules.to
            && dlq
                .context
                .claimed
                .is_none_or(|framework| framework.naming == Naming::Key)
        {
            if *to == dlq.key {
                return Err(Error::DestinationIsDlq);
            }
            if run.policy.dead_letters.contains_key(to) {
                return Err(Error::DestinationIsConsumeOnly(to.clone()));
            }
            match run.reader.ask(query::key_type(to))? {
                KeyType::Missing => {}
                KeyType::Queue(kind) if kind == wanted || !dlq.exists => {}
                KeyType::Queue(ContainerKind::List) if takes_any_kind(run, to)? => {}
                found => {
                    return Err(Error::DestinationType {
                        key: to.clone(),
                        found,
                        wanted,
                    });
                }
            }
        }
        Ok(Self {
            dlq,
            rules,
            adds_header: false,
            verdicts: HashMap::new(),
        })
    }

    /// Judges each route that is new, by the first entry that takes it. They share their round trips.
    fn resolve_new_routes(
        &mut self,
        run: &mut Run,
        page: &Page,
        decisions: &[Decision],
    ) -> Result<()> {
        if self.verdicts.len() >= REMEMBERED {
            self.verdicts.retain(|_, verdict| verdict.is_ok());
        }
        let (mut firsts, mut seen) = (Vec::new(), HashSet::new());
        for (entry, decision) in page.entries.iter().zip(decisions) {
            if let (Some(route), Some(letter)) = (&decision.route, &decision.letter)
                && !self.verdicts.contains_key(route)
                && seen.insert(route)
            {
                let message = decision.step().and_then(|step| step.body.as_ref());
                let kind = match &route.job_queue {
                    Some(id) => Queue::of_jobs(framework::of(letter), id)
                        .locations
                        .first()
                        .and_then(Location::kind),
                    None => message.map(Body::kind),
                };
                let kind = kind.unwrap_or(self.dlq.message_kind());
                firsts.push((route, &entry.body, letter, kind));
            }
        }
        let verdicts = run
            .reader
            .side_by_side(&firsts, |&(route, body, letter, kind)| {
                self.resolve(run, route, body, letter, kind)
            });
        for ((route, ..), verdict) in firsts.into_iter().zip(verdicts) {
            let verdict = verdict?.map(|target| self.accept(run, target));
            self.verdicts.insert(route.clone(), verdict);
        }
        Ok(())
    }

    fn accept(&self, run: &mut Run, target: Target) -> Arc<Target> {
        let key = &target.destination.key;
        if let Some(stream) = &target.stream {
            let groups = self
                .rules
                .to_group
                .clone()
                .map_or_else(|| stream.group_names(), |group| vec![group]);
            run.emit(Event::Readers(key.clone(), groups));
        }
        Arc::new(target)
    }

    /// `kind` is the kind of queue that the message is made for.
    fn resolve(
        &self,
        run: &Run,
        route: &Route,
        body: &Body,
        letter: &DeadLetter,
        kind: ContainerKind,
    ) -> Result<Result<Target, Skip>> {
        let mut located = Ok(route.clone());
        if route.guess.is_some() {
            let (dlq, message) = (self.dlq, self.dlq.message(body));
            let dead = Decoded::new(&message, letter, &dlq.context);
            located = framework::of(letter).moves.locate(run.reader, dlq, dead)?;
        }
        if self.rules.create
            && let Err(Skip::Elsewhere {
                missing: Some(key), ..
            }) = located
        {
            located = Ok(Route::trusted(key));
        }
        match located {
            Ok(located) => self.examine(run, &located, letter, kind),
            Err(skip) => Ok(Err(skip)),
        }
    }

    fn examine(
        &self,
        run: &Run,
        route: &Route,
        letter: &DeadLetter,
        kind: ContainerKind,
    ) -> Result<Result<Target, Skip>> {
        let (key, traits) = (&route.key, container(kind).traits());
        if key.as_bytes().len() > LONGEST_KEY && !route.is_trusted {
            return Ok(Err(Skip::DestinationTooLong));
        }
        if *key == self.dlq.key || run.policy.dead_letters.contains_key(key) {
            return Ok(Err(Skip::DeadLetterDestination(key.clone())));
        }
        let exists = match run.reader.ask(query::key_type(key)) {
            Err(error) if error.fault() == Fault::Denied && !route.is_trusted => {
                return Ok(Err(Skip::Denied(Box::new(error.into()))));
            }
            Err(error) => return Err(error.into()),
            Ok(KeyType::Missing | KeyType::Queue(ContainerKind::List))
                if kind == ContainerKind::Stream
                    && letter.guess.is_some()
                    && takes_any_kind(run, key)? =>
            {
                return self.examine(run, route, letter, ContainerKind::List);
            }
            Ok(KeyType::Missing) => false,
            Ok(KeyType::Queue(found)) if found == kind => true,
            Ok(found) => {
                let error = Error::DestinationType {
                    key: key.clone(),
                    found,
                    wanted: kind,
                };
                return if route.is_trusted {
                    Err(error)
                } else {
                    Ok(Err(Skip::WrongType(error.into())))
                };
            }
        };
        let stream = if exists && traits.has_groups {
            Stream::read(run.reader, key)?
        } else {
            None
        };
        let groups = stream.as_ref().map(Stream::group_names).unwrap_or_default();
        let info = KeyInfo {
            groups: &groups,
            ..KeyInfo::new(key, kind)
        };
        let mut queue = match &route.job_queue {
            Some(id) => Queue::of_jobs(framework::of(letter), id),
            None => Queue::surveyed(run.reader, &info, letter)?,
        };
        if route.needs_retry_group && queue.retry_backlog.is_none() {
            return Ok(Err(Skip::NoRetryGroup(key.clone())));
        }
        let (mut is_in_use, mut push) = (route.job_queue.is_some(), self.rules.push);
        if route.job_queue.is_none() {
            match framework::host(run.reader, &info, &queue, letter, &self.dlq.context)? {
                Ok(Some(hosted)) => {
                    (queue, is_in_use) = hosted;
                    push = queue.locations.first().map(|list| list.oldest.opposite());
                }
                Ok(None) => {}
                Err(skip) => return Ok(Err(skip)),
            }
        }
        // A list may be missing only because it is empty. A guess never creates one.
        let is_named_by_dlq = framework::queue_of(&self.dlq.key).as_ref() == Some(key);
        let may_be_empty = traits.vanishes_when_empty
            && route.guess.is_none()
            && (is_named_by_dlq || self.rules.is_declared);
        if !(exists || may_be_empty || is_in_use || self.rules.create) {
            return Ok(Err(Skip::MissingDestination(key.clone())));
        }
        let put = match (&self.rules.to_group, &stream) {
            (Some(group), Some(stream)) => match stream.group(group) {
                Ok(_) => Put::Group(group.clone()),
                Err(error) => return Ok(Err(Skip::NoGroup(error.into()))),
            },
            _ if groups.len() > 1 && !self.rules.fan_out => {
                return Ok(Err(Skip::FanOut {
                    key: key.clone(),
                    groups,
                }));
            }
            _ if route.job_queue.is_some() => Put::Effects(kind),
            _ => Put::Append(kind),
        };
        if self.adds_header
            && let Some(why) = queue.drops_headers
        {
            return Err(Error::NoHeaders {
                key: key.clone(),
                why,
            });
        }
        let create = !exists || traits.vanishes_when_empty;
        let readers = traits.has_groups.then_some(Readers {
            groups,
            fan_out: self.rules.fan_out,
        });
        let destination = Destination {
            key: key.clone(),
            put,
            readers,
            create,
            push: push.unwrap_or(match self.dlq.extent.kind {
                ContainerKind::List => self.dlq.extent.oldest.opposite(),
                _ => End::Right,
            }),
            wake_list: queue.wake_list.clone(),
        };
        Ok(Ok(Target {
            destination,
            stream,
            queue,
        }))
    }
}
