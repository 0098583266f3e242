//! `status`: the queues and DLQs that there are, and the policy in force on each. Read-only.

use std::collections::{HashMap, HashSet};

use crate::format::{self, Detail, eggai};
use crate::model::{Container, Name, StreamId};
use crate::policy::{Key, Policy, Queue, Settings};
use crate::queue::{Dlq, Lag, LagQuestion, Reading, Stream, true_lags};
use crate::store::streams::GroupInfo;
use crate::store::{KeyType, Reader, Scanner, query};
use crate::transfer::quarantine::dead_letter_stream;
use crate::{enforce, time};

/// How far lag is counted where the server's figure can't be trusted.
const LAG_CAP: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Queue,
    Retry,
    DeadLetter,
}

pub(crate) struct GroupRow {
    pub info: GroupInfo,
    pub lag: Option<Lag>,
    pub settings: Settings,
}

pub(crate) struct Row {
    pub key: Name,
    pub found: KeyType,
    pub role: Role,
    pub depth: Option<u64>,
    /// The oldest entry's id, and its time if that is known.
    pub oldest: Option<(String, Option<i64>)>,
    pub groups: Vec<GroupRow>,
    pub settings: Settings,
    pub problems: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub now: i64,
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// With no keys and no patterns, everything that the policy declares.
pub(crate) fn status(reader: &Reader, keys: &[Name], patterns: &[Name], policy: &Policy) -> Report {
    let mut report = Report { now: reader.now(), ..Report::default() };
    let mut named = keys.to_vec();
    if keys.is_empty() && patterns.is_empty() {
        for (key, queue) in &policy.queues {
            named.extend([key].into_iter().chain(queue.retry_streams().map(|(retry, _)| retry)).cloned());
        }
        named.extend(policy.dead_letters.keys().cloned());
    }
    let mut seen = HashSet::new();
    report.add_rows(reader, named, policy, &mut seen, true);
    for row in report.rows.iter().filter(|row| row.found == KeyType::Missing && keys.contains(&row.key)) {
        report
            .warnings
            .push(format!("{} does not exist; if it is not an empty list, check its name and --db", row.key));
    }
    for pattern in patterns {
        match reader.matching(pattern) {
            Ok(matches) => {
                report.add_rows(reader, matches.iter().cloned().collect(), policy, &mut seen, false);
                if !report.rows.iter().any(|row| matches.contains(&row.key)) {
                    report.errors.push(format!(
                        "--match {pattern} matches no stream or list; check the pattern and --db"
                    ));
                }
            }
            Err(error) => report.errors.push(error.to_string()),
        }
    }
    report.fill_streams(reader, policy);
    report.fill_lists(reader, policy);
    report.errors.dedup();
    report
}

impl Row {
    fn new(key: Name, found: KeyType, policy: &Policy) -> Self {
        let (queue, dlq, retried) = (
            policy.queues.get(&key).map(|queue| &queue.declared),
            policy.dead_letters.get(&key),
            policy.retried_by(&key),
        );
        let role = match () {
            () if dlq.is_some() || (queue.is_none() && format::queue_of(&key).is_some()) => Role::DeadLetter,
            () if retried.is_some() => Role::Retry,
            () => Role::Queue,
        };
        let inherited = retried.and_then(|(queue, group)| policy.settings_for(queue, group));
        let mut settings =
            queue.map(|queue| &queue.settings).or(inherited).map(Settings::with_defaults).unwrap_or_default();
        settings.0.extend(dlq.map(|dlq| dlq.settings.0.clone()).unwrap_or_default());
        let problems = queue.into_iter().chain(dlq).flat_map(|declared| declared.broken.clone()).collect();
        Self {
            depth: (found == KeyType::Missing).then_some(0),
            key,
            found,
            role,
            oldest: None,
            groups: Vec::new(),
            settings,
            problems,
        }
    }
}

/// Why the policy can't work on a key of this type, or why it is no queue at all.
fn wrong_type(reader: &Reader, row: &Row, policy: &Policy) -> Vec<String> {
    let key = &row.key;
    let queue = policy.queues.get(key);
    let mut problems = Vec::new();
    let needs_stream = queue.is_some() || row.role == Role::Retry;
    if matches!(row.found, KeyType::Other(_))
        || (needs_stream && row.found == KeyType::Queue(Container::List))
    {
        let wanted = if needs_stream { "a stream" } else { "a stream or a list" };
        problems.push(format!(
            "{key} has the wrong type: it is a {}, not {wanted}; check its name and --db",
            row.found
        ));
    }
    let targets = queue.into_iter().flat_map(Queue::dead_letter_targets);
    problems.extend(targets.filter_map(|target| Some(dead_letter_stream(reader, target).err()?.to_string())));
    problems
}

impl Report {
    fn add_rows(
        &mut self,
        reader: &Reader,
        mut keys: Vec<Name>,
        policy: &Policy,
        seen: &mut HashSet<Name>,
        named: bool,
    ) {
        keys.retain(|key| seen.insert(key.clone()));
        let types = reader.ask_all(keys.iter().map(query::key_type));
        for (key, found) in keys.into_iter().zip(types) {
            match found {
                Ok(found) if named || matches!(found, KeyType::Queue(_)) => {
                    let mut row = Row::new(key, found, policy);
                    self.warnings.extend(row.problems.clone());
                    let wrong = wrong_type(reader, &row, policy);
                    self.errors.extend(wrong.clone());
                    row.problems.extend(wrong);
                    self.rows.push(row);
                }
                Ok(_) => {}
                Err(error) => self.errors.push(error.to_string()),
            }
        }
    }

    fn keys_of(&self, container: Container) -> Vec<Name> {
        self.rows
            .iter()
            .filter(|row| row.found == KeyType::Queue(container))
            .map(|row| row.key.clone())
            .collect()
    }

    fn fill_streams(&mut self, reader: &Reader, policy: &Policy) {
        let read = Stream::read_all(reader, &self.keys_of(Container::Stream));
        let streams: Vec<_> = read
            .into_iter()
            .filter_map(|stream| stream.map_err(|error| self.errors.push(error.to_string())).ok()?)
            .collect();
        let questions: Vec<_> = streams
            .iter()
            .flat_map(|stream| {
                stream.groups.iter().map(move |group| LagQuestion { stream, group, cap: LAG_CAP })
            })
            .collect();
        let mut lags = true_lags(reader, &questions).into_iter();
        let mut rows: HashMap<_, _> = self.rows.iter_mut().map(|row| (row.key.clone(), row)).collect();
        for stream in &streams {
            let Some(row) = rows.get_mut(&stream.key) else { continue };
            row.depth = Some(stream.info.length);
            row.oldest = stream.info.first.map(|id| (id.to_string(), time::plausible(StreamId::time(id))));
            let mut problems = policy
                .queues
                .get(&stream.key)
                .map(|queue| enforce::unknown_groups(stream, queue))
                .unwrap_or_default();
            for (info, lag) in stream.groups.iter().zip(lags.by_ref()) {
                let settings = policy
                    .settings_for(&stream.key, &info.name)
                    .map(Settings::with_defaults)
                    .unwrap_or_default();
                if settings.is_on(Key::Redeliver) {
                    problems.extend(
                        enforce::redelivery_stream(reader, policy, stream, &info.name)
                            .err()
                            .map(|error| error.to_string()),
                    );
                }
                if eggai::owner(&stream.key, &info.name).is_some() {
                    row.role = Role::Retry;
                }
                let lag = lag
                    .map_err(|error| self.warnings.push(format!("lag could not be counted: {error}")))
                    .ok();
                row.groups.push(GroupRow { info: info.clone(), lag, settings });
            }
            self.warnings.extend(problems.clone());
            row.problems.extend(problems);
        }
    }

    fn fill_lists(&mut self, reader: &Reader, policy: &Policy) {
        for row in self.rows.iter_mut().filter(|row| row.found == KeyType::Queue(Container::List)) {
            let filled = Dlq::open(reader, &row.key, &Reading::default(), policy).and_then(|list| {
                row.depth = Some(list.extent.length);
                let head = Scanner::slice(&row.key, 0, 1).next_page(reader)?.pop();
                row.oldest = head.map(|entry| (entry.id(), list.decode(&entry, Detail::Summary).failed_at));
                Ok(())
            });
            self.errors.extend(filled.err().map(|error| error.to_string()));
        }
    }
}
