//! Checks a destination before anything is sent to it. Metadata is untrusted.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Result, bail};

use super::Run;
use crate::format::{Route, babelqueue, eggai};
use crate::model::{Container, Name, Skip};
use crate::policy::Policy;
use crate::queue::Stream;
use crate::store::{Destination, Fault, KeyType, Put, query};
use crate::words::clipped;

/// Forged names are without number, so the verdicts on them are not all kept.
const REMEMBERED: usize = 10_000;

/// What the operator allowed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub to: Option<Name>,
    pub to_group: Option<Name>,
    pub fan_out: bool,
    pub create: bool,
}

/// A destination that passed, as it was then.
#[derive(Debug)]
pub(super) struct Target {
    pub destination: Rc<Destination>,
    pub stream: Option<Stream>,
    /// The retry stream of an eggai handler, which its SDK trims.
    pub retry_stream: bool,
}

pub(super) struct Targets<'a> {
    source: &'a Name,
    container: Container,
    rules: &'a Rules,
    policy: &'a Policy,
    verdicts: HashMap<Route, Result<Rc<Target>, Skip>>,
}

pub(super) fn fan_out_skip(stream: &Stream) -> Skip {
    let names: Vec<_> = stream.groups.iter().map(|group| group.name.to_string()).collect();
    let (key, count, names) = (&stream.key, names.len(), clipped(&names.join(", "), 100));
    Skip::new(
        "fan-out",
        format!(
            "{key} has {count} consumer groups ({names}), and all would get the message again; allow that with --fan-out"
        ),
    )
}

impl<'a> Targets<'a> {
    pub(super) fn new(source: &'a Name, container: Container, rules: &'a Rules, policy: &'a Policy) -> Self {
        Self { source, container, rules, policy, verdicts: HashMap::new() }
    }

    /// Refuses a `--to` that no entry could ever go to.
    pub(super) fn check_explicit(&self, run: &Run, source_exists: bool) -> Result<()> {
        let Some(to) = &self.rules.to else { return Ok(()) };
        if to == self.source {
            bail!("--to names the DLQ itself; give the queue that the messages should go back to");
        }
        if self.policy.dead_letters.contains_key(to) {
            bail!(
                "--to names {to}, which the policy file declares as a dead-letter queue, for consuming only; choose another destination"
            );
        }
        match run.reader.ask(query::key_type(to))? {
            KeyType::Queue(container) if container == self.container || !source_exists => Ok(()),
            KeyType::Missing => Ok(()),
            found => bail!(self.wrong_type(to, &found)),
        }
    }

    fn wrong_type(&self, key: &Name, found: &KeyType) -> String {
        format!(
            "the destination {key} has the wrong type: it is a {found}, not a {}; check its name, or choose another with --to",
            self.container
        )
    }

    pub(super) fn resolve(&mut self, run: &mut Run, route: Route) -> Result<Result<Rc<Target>, Skip>> {
        if let Some(verdict) = self.verdicts.get(&route) {
            return Ok(verdict.clone());
        }
        if self.verdicts.len() >= REMEMBERED {
            self.verdicts.retain(|_, verdict| verdict.is_ok());
        }
        let verdict = self.examine(run, &route)?.map(Rc::new);
        if let Ok(Target { stream: Some(stream), .. }) = verdict.as_deref() {
            let groups = self.rules.to_group.clone().map_or_else(
                || stream.groups.iter().map(|group| group.name.clone()).collect(),
                |group| vec![group],
            );
            run.report.groups.insert(route.key.clone(), groups);
        }
        self.verdicts.insert(route, verdict.clone());
        Ok(verdict)
    }

    fn examine(&self, run: &Run, route: &Route) -> Result<Result<Target, Skip>> {
        let (key, rules) = (&route.key, self.rules);
        let skip = |code, reason: String| Ok(Err(Skip::new(code, reason)));
        if key.as_bytes().len() > 1_000 && !route.from_key {
            return skip(
                "no-destination",
                "the destination that it names is too long to be a key; name one with --to".into(),
            );
        }
        if key == self.source || self.policy.dead_letters.contains_key(key) {
            return skip(
                "dead-letter-destination",
                format!("its destination {key} is a dead-letter queue; choose another with --to"),
            );
        }
        let found = match run.reader.ask(query::key_type(key)) {
            Err(error) if error.fault == Fault::Denied && !route.from_key => {
                return skip("denied", error.to_string());
            }
            found => found?,
        };
        let exists = match found {
            KeyType::Missing => false,
            KeyType::Queue(container) if container == self.container => true,
            _ if route.from_key => bail!(self.wrong_type(key, &found)),
            _ => return skip("wrong-type", self.wrong_type(key, &found)),
        };
        let stream =
            if exists && self.container == Container::Stream { Stream::read(run.reader, key)? } else { None };
        let groups = stream.as_ref().map_or(&[][..], |stream| &stream.groups);
        let retry_stream = groups.iter().any(|group| eggai::owner(key, &group.name).is_some());
        if route.retry_stream && !retry_stream {
            return skip(
                "no-retry-group",
                format!(
                    "{key} has no retry group for its handler, so nothing would deliver the message; if the handler was renamed, name its retry stream with --to"
                ),
            );
        }
        // Redis deletes a list with its last element, so the one that the DLQ's key names may be missing.
        let named_by_dlq =
            self.container == Container::List && crate::format::queue_of(self.source).as_ref() == Some(key);
        if !(exists || named_by_dlq || rules.create) {
            return skip(
                "missing-destination",
                format!(
                    "the destination {key} does not exist; check the name, then allow it with --create, or choose another with --to"
                ),
            );
        }
        let put = match (&rules.to_group, &stream) {
            (Some(group), Some(stream)) => match stream.group(group) {
                Ok(_) => Put::Group(group.clone()),
                Err(error) => return skip("no-group", format!("{error}; check --to-group")),
            },
            (None, Some(stream)) if groups.len() > 1 && !rules.fan_out => {
                return Ok(Err(fan_out_skip(stream)));
            }
            _ if self.container == Container::Stream => Put::Stream,
            _ => Put::List { notify: babelqueue::is_laravel(key) },
        };
        let create = !exists || self.container == Container::List;
        Ok(Ok(Target {
            destination: Rc::new(Destination { key: key.clone(), put, create }),
            stream,
            retry_stream,
        }))
    }
}
