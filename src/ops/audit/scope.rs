//! Works out which streams, groups and DLQs an audit covers.

use std::collections::{BTreeSet, HashSet};

use super::Audit;
use super::snapshot::GroupSnapshot;
use crate::framework::{self, Queue};
use crate::model::{ContainerKind, Error, Fault, KeyType, Name, Warning};
use crate::store::{Stream, query};

/// How many of a group's consumers a framework is shown, to know its own group by.
const CONSUMERS_SEARCHED: usize = 20;

#[derive(Default)]
pub(super) struct Scope {
    pub streams: Vec<Stream>,
    pub dlqs: Vec<Name>,
    known_dlqs: HashSet<Name>,
    /// Every key that was taken up, also those that could not be read.
    pub keys: HashSet<Name>,
}

/// Whether it is an error for a key not to be a stream with groups.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Required,
    Optional,
}

impl Scope {
    pub(super) fn has_dlq(&self, key: &Name) -> bool {
        self.known_dlqs.contains(key)
    }

    fn add_dlq(&mut self, key: &Name) {
        if self.known_dlqs.insert(key.clone()) {
            self.dlqs.push(key.clone());
        }
    }
}

impl Audit<'_> {
    pub(super) fn scope(&mut self) -> Scope {
        let (options, policy) = (self.options, self.policy);
        let mut scope = Scope::default();
        if let Err(error) = options.check_scope(policy) {
            self.report.fail(error);
            return scope;
        }
        let (named, dlqs): (Vec<_>, Vec<_>) = if options.names_nothing() {
            (
                policy.queues.keys().cloned().collect(),
                policy.dead_letters.keys().collect(),
            )
        } else {
            (options.streams.clone(), options.dlqs.iter().collect())
        };
        for key in dlqs {
            scope.add_dlq(key);
        }
        scope.streams = self.read_streams(named, Need::Required, &mut scope.keys);
        for pattern in &options.patterns {
            if let Err(error) = self.add_matches(pattern, &mut scope) {
                self.report.fail(error);
            }
        }
        let declared = scope
            .streams
            .iter()
            .filter(|stream| !options.groups.iter().any(|(key, _)| *key == stream.key));
        let retries = declared
            .filter_map(|stream| policy.queues.get(&stream.key))
            .flat_map(|queue| queue.retry_streams());
        let retries =
            self.read_streams(retries.cloned().collect(), Need::Optional, &mut scope.keys);
        scope.streams.extend(retries);
        scope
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
                Ok(Some(_)) => self.report.fail(Error::NoGroups(key.clone())),
                Ok(None) => self.report.fail(Error::MissingStream(key.clone())),
                Err(_) => self.report.fail(Error::NotAStream(key.clone())),
            }
        }
        streams
    }

    fn add_matches(&mut self, pattern: &Name, scope: &mut Scope) -> crate::store::Result<()> {
        let keys = self.reader.matching(pattern)?;
        let mut streams = Vec::new();
        let mut any = scope
            .streams
            .iter()
            .any(|stream| keys.contains(&stream.key));
        for (key, found) in keys
            .iter()
            .zip(self.reader.ask_all(keys.iter().map(query::key_type)))
        {
            match found {
                Ok(KeyType::Queue(ContainerKind::SortedSet))
                    if !self.policy.dead_letters.contains_key(key) => {}
                Ok(KeyType::Queue(_) | KeyType::Missing)
                    if self.policy.dead_letters.contains_key(key)
                        || framework::is_dlq(self.reader, key) =>
                {
                    scope.add_dlq(key);
                    any = true;
                }
                Ok(KeyType::Queue(ContainerKind::Stream)) => {
                    streams.push(key.clone());
                }
                Ok(_) => {}
                Err(error) => self.report.fail(error),
            }
        }
        let streams = self.read_streams(streams, Need::Optional, &mut scope.keys);
        if !any && streams.is_empty() {
            let wanted = "stream with consumer groups and no DLQ";
            self.report.fail(Error::NoMatch {
                pattern: pattern.clone(),
                wanted,
            });
        }
        scope.streams.extend(streams);
        Ok(())
    }

    /// Adds the DLQs that the groups' frameworks keep to the scope, and returns their retry streams.
    pub(super) fn follow_frameworks(
        &mut self,
        groups: &[GroupSnapshot],
        scope: &mut Scope,
    ) -> Vec<Stream> {
        let (mut retries, mut dlqs) = (BTreeSet::new(), BTreeSet::new());
        for group in groups {
            let consumers: Vec<_> = group
                .consumers
                .iter()
                .flatten()
                .take(CONSUMERS_SEARCHED)
                .map(|consumer| consumer.name.clone())
                .collect();
            let queue = Queue::of_stream(&group.stream, std::slice::from_ref(&group.group.name));
            let places = framework::places(&Queue {
                consumers: &consumers,
                ..queue
            });
            retries.extend(places.retry_streams);
            dlqs.extend(places.dlqs);
        }
        let is_new = |key: &&Name| !scope.keys.contains(key) && !scope.has_dlq(key);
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
                Err(error) if error.fault() == Fault::Denied => self.report.warn(
                    Warning::unchecked("the handlers' retry streams and DLQs", error),
                ),
                Err(error) if error.fault() != Fault::WrongType => self.report.fail(error),
                Ok(None) | Err(_) => {}
            }
        }
        retry_streams
    }
}
