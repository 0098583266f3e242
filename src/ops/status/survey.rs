//! Identifies the keys, has their queues audited in brief, and makes a row of each.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::{Overview, Report, Role, Status};
use crate::engine::Sink;
use crate::framework::Queue;
use crate::model::{ContainerKind, Error, Fault, KeyGlob, KeyType, Name, Warning};
use crate::ops::audit::{self, AuditOptions, Discovery};
use crate::ops::identify;
use crate::policy::Policy;
use crate::store::{Reader, query};

/// Up to this many lists that matched get a line each, whether or not they look like queues.
const FEW: usize = 12;

/// What one survey leaves for the next, so that it need not scan again.
#[derive(Default)]
pub(crate) struct Found {
    discovery: Discovery,
    /// The queue that each name was found to mean, if it means any.
    named: HashMap<Name, Option<Queue>>,
    pub(super) counted_at: Option<Instant>,
}

impl Status {
    pub(super) fn survey(
        &self,
        reader: &Reader,
        policy: &Policy,
        sink: &mut dyn Sink,
        kept: &mut Found,
        report: &mut Report,
    ) {
        let (discovery, mut wanted) = (&mut kept.discovery, self.wanted.clone());
        let is_bare = wanted.keys.is_empty() && wanted.patterns.is_empty();
        if is_bare {
            wanted.patterns.push("*".into());
        }
        let options = AuditOptions {
            patterns: wanted.patterns.clone(),
            exclude: wanted.exclude.clone(),
            is_brief: true,
            ..AuditOptions::default()
        };
        let by_name = report.look_up_names(reader, policy, &mut wanted.keys, &mut kept.named, sink);

        discovery.refresh(reader, policy, &wanted, sink);
        for queue in &by_name {
            discovery.inventory.installations.add(queue);
        }
        kept.counted_at = Some(Instant::now());
        let mut audited = audit::judge(reader, &options, policy, discovery);
        discovery.note(&audited.errors);
        let found = &discovery.inventory;
        report.other_databases = std::mem::take(&mut audited.other_databases);

        let likely: HashSet<Name> = found.likely_queues().into_iter().collect();
        let mut named = wanted.keys.clone();
        if is_bare {
            for (key, queue) in &policy.queues {
                named.extend([key].into_iter().chain(queue.retry_streams()).cloned());
            }
            named.extend(policy.dead_letters.keys().cloned());
        }
        named.retain(|key| !wanted.excludes(key));
        let mut keys = named.clone();
        let named: HashSet<Name> = named.into_iter().collect();
        let mut matched: Vec<_> = audited.streams.iter().map(|(key, _)| key.clone()).collect();
        for (key, kind) in &found.others {
            if likely.contains(key) || (!is_bare && *kind != ContainerKind::SortedSet) {
                matched.push(key.clone());
            }
        }
        for queue in &audited.queues {
            matched.push(queue.key.clone());
        }
        matched.extend(audited.dlq_keys.iter().cloned());
        matched.sort();
        keys.extend(matched);
        report.add_rows(reader, keys, policy);

        let queues: HashMap<_, _> = audited
            .queues
            .iter()
            .map(|queue| (&queue.key, queue))
            .collect();
        let dlqs: HashSet<_> = audited.dlq_keys.iter().collect();
        let owners: HashMap<_, _> = audited
            .queues
            .iter()
            .filter_map(|queue| Some((queue.dlq.as_ref()?, queue.framework)))
            .collect();
        for row in &mut report.rows {
            row.is_named = wanted.keys.contains(&row.key);
            row.is_incidental = !row.is_named && wanted.patterns.is_empty();
            if let Some(queue) = queues.get(&row.key) {
                (row.role, row.framework, row.depth) = (Role::Queue, queue.framework, queue.length);
                row.dlqs.extend(queue.dlq.clone());
                row.queue = Some(queue.queue.clone());
            } else if dlqs.contains(&row.key) {
                row.role = Role::DeadLetter;
                row.framework = owners.get(&row.key).copied().flatten();
            }
        }
        report.fill_streams(reader, policy, &found.streams);
        report.fill_others(reader, policy, self.oldest);

        for error in found.errors.iter().cloned() {
            match error {
                // What the policy declares can still be shown to a user who may not scan.
                Error::Store(why)
                    if why.fault() == Fault::Denied && is_bare && !policy.is_empty() =>
                {
                    report.warnings.push(Warning::unchecked(
                        "for queues that the policy does not declare",
                        why,
                    ));
                }
                error => report.errors.push(error),
            }
        }
        for pattern in found.fruitless.iter().filter(|_| !is_bare).cloned() {
            let glob = KeyGlob::parse(&pattern.to_string());
            if !glob.is_ok_and(|glob| report.rows.iter().any(|row| glob.matches(&row.key))) {
                let wanted = "stream or list";
                report.errors.push(Error::NoMatch { pattern, wanted });
            }
        }
        let mut gaps = std::mem::take(&mut audited.warnings);
        for error in std::mem::take(&mut audited.errors) {
            match error {
                Error::Store(ref why) if why.fault() == Fault::Denied => {
                    gaps.push(Warning::Problem(error))
                }
                error => report.errors.push(error),
            }
        }
        if let Some(first) = gaps.into_iter().next() {
            report.warnings.push(Warning::Shallow(first.into()));
        }
        if !wanted.patterns.is_empty() {
            report.unchecked = std::mem::take(&mut audited.unchecked);
        }
        let is_few = found.others.len() <= FEW;
        let counted = std::mem::take(&mut audited.counted);
        report.overview = Overview::new(&report.rows, audited, policy, |row| {
            is_few
                || !found.others.contains_key(&row.key)
                || likely.contains(&row.key)
                || named.contains(&row.key)
                || row.found == KeyType::Missing
        });
        let failure = report
            .overview
            .count_states(reader, policy, &report.rows, counted);
        report
            .warnings
            .extend(failure.map(|why| Warning::unchecked("the states of some queues", why)));
    }
}

impl Report {
    /// Replaces each name of a job framework's queue with the key that stands for it, and returns those queues.
    fn look_up_names(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        names: &mut Vec<Name>,
        known: &mut HashMap<Name, Option<Queue>>,
        sink: &mut dyn Sink,
    ) -> Vec<Queue> {
        let (mut queues, exist) = (Vec::new(), reader.ask_all(names.iter().map(query::exists)));
        for (name, exists) in std::mem::take(names).into_iter().zip(exist) {
            let found = match (exists, known.get(&name)) {
                (Ok(false), Some(queue)) => Ok(queue.clone()),
                (Ok(false), None) => identify::look_up(reader, policy, &name, sink)
                    .inspect(|queue| drop(known.insert(name.clone(), queue.clone()))),
                _ => Ok(None),
            };
            match found {
                Ok(Some(queue)) => {
                    names.extend(queue.key().cloned());
                    queues.push(queue);
                }
                Ok(None) => names.push(name),
                Err(error) => self.errors.push(error),
            }
        }
        queues
    }
}
