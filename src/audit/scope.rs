//! Works out which streams, groups and DLQs an audit covers.

use std::collections::{BTreeSet, HashSet};

use super::Audit;
use super::snapshot::GroupSnapshot;
use crate::format::{self, eggai};
use crate::model::{Container, Name};
use crate::queue::Stream;
use crate::store::{Fault, KeyType, query};

/// How many of a group's consumers are searched for the name of its eggai handler.
const CONSUMERS_SEARCHED: usize = 20;

#[derive(Default)]
pub(super) struct Scope {
    pub streams: Vec<Stream>,
    pub dlqs: Vec<Name>,
    /// Every key that was taken up, also those that could not be read.
    pub keys: HashSet<Name>,
}

impl Scope {
    fn add_dlq(&mut self, key: &Name) {
        if !self.dlqs.contains(key) {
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
        let (named, dlqs): (Vec<_>, Vec<_>) = match options.names_nothing() {
            true => (policy.queues.keys().cloned().collect(), policy.dead_letters.keys().collect()),
            false => (options.streams.clone(), options.dlqs.iter().collect()),
        };
        dlqs.into_iter().for_each(|key| scope.add_dlq(key));
        scope.streams = self.read_streams(named, true, &mut scope.keys);
        for pattern in &options.patterns {
            if let Err(error) = self.add_matches(pattern, &mut scope) {
                self.report.fail(error);
            }
        }
        let declared =
            scope.streams.iter().filter(|stream| !options.groups.iter().any(|(key, _)| *key == stream.key));
        let retries = declared
            .filter_map(|stream| policy.queues.get(&stream.key))
            .flat_map(|queue| queue.retry_streams());
        let retries =
            self.read_streams(retries.map(|(retry, _)| retry.clone()).collect(), false, &mut scope.keys);
        scope.streams.extend(retries);
        scope
    }

    /// Reads the keys that are not in `seen`. One that is `required` must be a stream with groups.
    fn read_streams(&mut self, mut keys: Vec<Name>, required: bool, seen: &mut HashSet<Name>) -> Vec<Stream> {
        keys.retain(|key| seen.insert(key.clone()));
        let mut streams = Vec::new();
        for (key, stream) in keys.iter().zip(Stream::read_all(self.reader, &keys)) {
            match stream {
                Ok(Some(stream)) if !stream.groups.is_empty() => streams.push(stream),
                Err(error) if error.fault != Fault::WrongType => self.report.fail(error),
                _ if !required => {}
                Ok(Some(_)) => self.report.fail(format!("the stream {key} has no consumer groups; check its name, or audit it as a DLQ with --dlq")),
                Ok(None) => self.report.fail(Stream::missing(key)),
                Err(_) => self.report.fail(format!("{key} has the wrong type: it is not a stream; check its name, or if it is a DLQ, give it with --dlq")),
            }
        }
        streams
    }

    fn add_matches(&mut self, pattern: &Name, scope: &mut Scope) -> crate::store::Result<()> {
        let keys = self.reader.matching(pattern)?;
        let (mut streams, mut any) = (Vec::new(), false);
        for (key, found) in keys.iter().zip(self.reader.ask_all(keys.iter().map(query::key_type))) {
            match found {
                Ok(KeyType::Queue(_) | KeyType::Missing)
                    if format::queue_of(key).is_some() || self.policy.dead_letters.contains_key(key) =>
                {
                    scope.add_dlq(key);
                    any = true;
                }
                Ok(KeyType::Queue(Container::Stream)) => {
                    any |= scope.streams.iter().any(|stream| stream.key == *key);
                    streams.push(key.clone());
                }
                Ok(_) => {}
                Err(error) => self.report.fail(error),
            }
        }
        let streams = self.read_streams(streams, false, &mut scope.keys);
        if !any && streams.is_empty() {
            self.report.fail(format!("--match {pattern} matches no stream with consumer groups and no DLQ; check the pattern and --db"));
        }
        scope.streams.extend(streams);
        Ok(())
    }

    /// Adds the DLQs of the groups' eggai handlers to the scope, and returns their retry streams.
    pub(super) fn follow_eggai(&mut self, groups: &[GroupSnapshot], scope: &mut Scope) -> Vec<Stream> {
        let stems: BTreeSet<_> = groups.iter().flat_map(handler_stems).collect();
        let keys = [".retry", ".dlq"]
            .into_iter()
            .flat_map(|suffix| stems.iter().map(move |stem| stem.with_suffix(suffix)));
        let keys: Vec<_> =
            keys.filter(|key| !scope.keys.contains(key) && !scope.dlqs.contains(key)).collect();
        let mut retry_streams = Vec::new();
        for (key, stream) in keys.iter().zip(Stream::read_all(self.reader, &keys)) {
            match stream {
                Ok(Some(_)) if key.as_bytes().ends_with(b".dlq") => scope.add_dlq(key),
                Ok(Some(stream)) => retry_streams.push(stream),
                Err(error) if error.fault == Fault::Denied => {
                    self.report.warn(format!("eggai's retry streams and DLQs could not be followed: {error}"))
                }
                Err(error) if error.fault != Fault::WrongType => self.report.fail(error),
                Ok(None) | Err(_) => {}
            }
        }
        retry_streams
    }
}

/// `{source}.{handler}` for each handler that may be behind the group. A group is named after its
/// handler unless it was given a name; then only its consumers, `{handler}-{instance}`, tell.
fn handler_stems(group: &GroupSnapshot) -> Vec<Name> {
    let key = &group.stream.key;
    if eggai::owner(key, &group.group.name).is_some() {
        return Vec::from_iter(key.without_suffix(".retry"));
    }
    let mut handlers = vec![group.group.name.as_bytes()];
    if group.stream.info.has_envelopes || group.stream.info.length == 0 {
        for consumer in group.consumers.iter().flatten().take(CONSUMERS_SEARCHED) {
            let name = consumer.name.as_bytes();
            handlers.extend(
                memchr::memchr_iter(b'-', name)
                    .map(|dash| &name[..dash])
                    .find(|start| eggai::is_handler(start)),
            );
        }
    }
    handlers
        .into_iter()
        .filter(|name| eggai::is_handler(name))
        .map(|handler| key.with_suffix(".").with_suffix(handler))
        .collect()
}
