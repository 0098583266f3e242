//! Works out which streams, groups and DLQs an audit covers.

use std::collections::{BTreeSet, HashSet};

use super::Audit;
use super::snapshot::GroupSnapshot;
use crate::framework::{self, FRAMEWORKS, KeyInfo, Queue};
use crate::model::{ContainerKind, Error, Fault, KeyType, Kind, Name, State};
use crate::ops::identify::{Installations, Inventory, look_up_without_a_scan, names_of};
use crate::store::{Stream, query};

/// How many of a group's consumers a framework is shown, to know its own group by.
const CONSUMERS_SEARCHED: usize = 20;

#[derive(Default)]
pub(super) struct Scope {
    /// Some of them may have no groups.
    pub streams: Vec<Stream>,
    /// The sorted sets in which the delayed messages of those streams wait.
    pub delayed: Vec<Name>,
    /// The lists that were named as queues.
    pub lists: Vec<Name>,
    pub dlqs: Vec<Name>,
    known_dlqs: HashSet<Name>,
    /// Every key that was taken up, also those that could not be read.
    pub keys: HashSet<Name>,
}

/// Whether it is an error for a key not to be a stream with groups.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Required,
    /// It must be a stream. If it lacks its groups, that is a finding.
    Declared,
    Optional,
}

impl Scope {
    pub(super) fn has_dlq(&self, key: &Name) -> bool {
        self.known_dlqs.contains(key)
    }

    pub(super) fn add_dlq(&mut self, key: &Name) {
        if self.known_dlqs.insert(key.clone()) {
            self.dlqs.push(key.clone());
        }
    }
}

impl Audit<'_> {
    pub(super) fn scope(&mut self, found: &mut Inventory) -> Scope {
        let (options, policy) = (self.options, self.policy);
        let mut scope = Scope::default();
        if let Err(error) = options.check_scope(policy) {
            self.report.fail(error);
            return scope;
        }
        let (mut named, mut dlqs) = (options.streams.clone(), options.dlqs.clone());
        let mut need = Need::Required;
        if options.names_nothing() {
            let is_wanted = |key: &&Name| !options.excludes(key);
            named.extend(policy.queues.keys().filter(is_wanted).cloned());
            dlqs.extend(policy.dead_letters.keys().filter(is_wanted).cloned());
            need = Need::Declared;
        }
        scope.lists = options.queues.clone();
        for names in [&mut named, &mut dlqs, &mut scope.lists] {
            self.take_job_queues(names, &mut found.installations);
        }
        for key in dlqs.iter().chain(&found.dlqs) {
            scope.add_dlq(key);
        }
        scope.streams = self.read_streams(named, need, &mut scope.keys);
        for stream in &found.streams {
            if scope.keys.insert(stream.key.clone()) {
                scope.streams.push(stream.clone());
            }
        }
        let declared = scope
            .streams
            .iter()
            .filter(|stream| !options.narrows(&stream.key));
        let retries = declared
            .filter_map(|stream| policy.queues.get(&stream.key))
            .flat_map(|queue| queue.retry_streams());
        let retries =
            self.read_streams(retries.cloned().collect(), Need::Optional, &mut scope.keys);
        scope.streams.extend(retries);
        scope
    }

    /// Takes the names of job frameworks' queues out of `names`. A key that exists wins, unless it
    /// is the list of a queue of that very name.
    fn take_job_queues(&mut self, names: &mut Vec<Name>, installations: &mut Installations) {
        let reader = self.reader;
        let types = reader.ask_all(names.iter().map(query::key_type));
        let asked: Vec<_> = std::mem::take(names).into_iter().zip(types).collect();
        let found = reader.side_by_side(&asked, |(name, kind)| match kind {
            Ok(KeyType::Missing | KeyType::Queue(ContainerKind::List))
                if !framework::may_be_dlq(name) =>
            {
                look_up_without_a_scan(reader, name).unwrap_or_default()
            }
            _ => Vec::new(),
        });
        for ((name, kind), mut queues) in asked.into_iter().zip(found) {
            if kind != Ok(KeyType::Missing) {
                queues.retain(|queue| queue.key() == Some(&name));
            }
            match &queues[..] {
                [] => names.push(name),
                [queue] => installations.add(queue),
                _ => {
                    let choices = names_of(reader, self.policy, &Vec::from_iter(&queues), true);
                    self.report.fail(Error::AmbiguousName { name, choices });
                }
            }
        }
    }

    /// Reads the keys that are not in `seen`.
    fn read_streams(
        &mut self,
        mut keys: Vec<Name>,
        need: Need,
        seen: &mut HashSet<Name>,
    ) -> Vec<Stream> {
        keys.retain(|key| seen.insert(key.clone()));
        let mut streams = Vec::new();
        for (key, stream) in keys.iter().zip(Stream::read_all(self.reader, &keys)) {
            match stream {
                Ok(Some(stream)) if !stream.groups.is_empty() => streams.push(stream),
                Err(error) if error.fault() != Fault::WrongType => self.report.fail(error),
                _ if need == Need::Optional => {}
                Ok(Some(stream)) => {
                    if need == Need::Required && self.policy.queue(key).is_none() {
                        self.report.fail(Error::NoGroups(key.clone()));
                    }
                    streams.push(stream);
                }
                Ok(None) => self.report.fail(Error::MissingStream(key.clone())),
                Err(_) => self.report.fail(Error::NotAStream(key.clone())),
            }
        }
        streams
    }

    /// Adds the DLQs that the groups' frameworks keep to the scope, and returns their retry streams.
    pub(super) fn follow_frameworks(
        &mut self,
        groups: &[GroupSnapshot],
        scope: &mut Scope,
    ) -> Vec<Stream> {
        let mut consumers = Vec::new();
        for group in groups {
            let listed = group.consumers.iter().flatten().take(CONSUMERS_SEARCHED);
            consumers.push(Vec::from_iter(listed.map(|consumer| consumer.name.clone())));
        }
        let (mut keys, mut locations) = (Vec::new(), Vec::new());
        for (group, consumers) in groups.iter().zip(&consumers) {
            let key = KeyInfo::of_stream(&group.stream, std::slice::from_ref(&group.group.name));
            let key = KeyInfo { consumers, ..key };
            locations.extend(Queue::at(&key).locations);
            keys.push(key);
        }
        for framework in FRAMEWORKS.iter().filter(|_| self.options.may_search()) {
            match framework.surroundings.search(self.reader, &keys) {
                Ok(found) => locations.extend(found),
                Err(error) => self.report.unchecked(Kind::DeadLetters, error),
            }
        }
        let (mut retries, mut dlqs) = (BTreeSet::new(), BTreeSet::new());
        for location in locations {
            match location.states {
                [State::Retrying] => drop(retries.insert(location.key)),
                [State::Dead] => drop(dlqs.insert(location.key)),
                [.., State::Scheduled] => scope.delayed.push(location.key),
                _ => {}
            }
        }
        let is_new = |key: &&Name| {
            !scope.keys.contains(key) && !scope.has_dlq(key) && !self.options.excludes(key)
        };
        let keys: Vec<_> = retries
            .iter()
            .chain(&dlqs)
            .filter(is_new)
            .cloned()
            .collect();
        let mut retry_streams = Vec::new();
        for (key, stream) in keys.iter().zip(Stream::read_all(self.reader, &keys)) {
            match stream {
                Ok(Some(_)) if dlqs.contains(key) => scope.add_dlq(key),
                Ok(Some(stream)) => retry_streams.push(stream),
                Err(error) if error.fault() == Fault::Denied => {
                    self.report.unchecked(Kind::DeadLetters, error)
                }
                Err(error) if error.fault() != Fault::WrongType => self.report.fail(error),
                Ok(None) | Err(_) => {}
            }
        }
        retry_streams
    }
}
