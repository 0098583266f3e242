//! `status`: the queues and DLQs that there are, and the policy in force on each. Read-only.

use std::collections::{HashMap, HashSet};

use super::quarantine::dead_letter_stream;
use super::{Client, enforce};
use crate::framework::{self, Detail, Dlq, Queue, Reading};
use crate::model::{ContainerKind, End, Error, KeyType, Name, Purpose, Result, Warning};
use crate::policy::{Policy, QueuePolicy, Settings};
use crate::store::stream::GroupInfo;
use crate::store::{Lag, LagQuestion, Reader, Span, Stream, query, true_lags};
use crate::time;

/// How far lag is counted where the server's figure can't be trusted.
const LAG_CAP: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub problems: Vec<Error>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub now: i64,
    pub rows: Vec<Row>,
    pub warnings: Vec<Warning>,
    pub errors: Vec<Error>,
}

/// With no keys and no patterns, it is about everything that the policy declares.
pub(crate) struct Status {
    pub keys: Vec<Name>,
    pub patterns: Vec<Name>,
    pub oldest: Option<End>,
}

/// How a key came to be looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chosen {
    /// It gets a row whatever it is.
    ByName,
    /// It gets a row only if it holds a queue.
    ByPattern,
}

impl Status {
    pub(crate) fn read(&self, reader: &Reader, Client { policy, cancel, .. }: Client) -> Report {
        reader.obey(cancel);
        let mut report = Report {
            now: reader.now(),
            ..Report::default()
        };
        let mut named = self.keys.clone();
        if self.keys.is_empty() && self.patterns.is_empty() {
            for (key, queue) in &policy.queues {
                named.extend([key].into_iter().chain(queue.retry_streams()).cloned());
            }
            named.extend(policy.dead_letters.keys().cloned());
        }
        let mut seen = HashSet::new();
        report.add_rows(reader, named, policy, &mut seen, Chosen::ByName);
        for row in &report.rows {
            if row.found == KeyType::Missing && self.keys.contains(&row.key) {
                report.warnings.push(Warning::MissingKey(row.key.clone()));
            }
        }
        for pattern in &self.patterns {
            match reader.matching(pattern) {
                Ok(matches) => {
                    report.add_rows(
                        reader,
                        matches.iter().cloned().collect(),
                        policy,
                        &mut seen,
                        Chosen::ByPattern,
                    );
                    if !report.rows.iter().any(|row| matches.contains(&row.key)) {
                        report.errors.push(Error::NoMatch {
                            pattern: pattern.clone(),
                            wanted: "stream or list",
                        });
                    }
                }
                Err(error) => report.errors.push(error.into()),
            }
        }
        report.fill_streams(reader, policy);
        for row in &mut report.rows {
            if matches!(row.found, KeyType::Queue(kind) if kind != ContainerKind::Stream) {
                report
                    .errors
                    .extend(row.fill(reader, policy, self.oldest).err());
            }
            if row.role == Role::Queue
                && !policy.queues.contains_key(&row.key)
                && framework::is_dlq(reader, &row.key)
            {
                row.role = Role::DeadLetter;
            }
        }
        report.errors.dedup();
        report
    }
}

impl Row {
    fn new(key: Name, found: KeyType, policy: &Policy) -> Self {
        let (queue, dlq, retried) = (
            policy.queues.get(&key),
            policy.dead_letters.get(&key),
            policy.retried_by(&key),
        );
        let role = if dlq.is_some() || (queue.is_none() && framework::queue_of(&key).is_some()) {
            Role::DeadLetter
        } else if retried.is_some() {
            Role::Retry
        } else {
            Role::Queue
        };
        let inherited = retried.and_then(|(queue, group)| policy.group(queue, group));
        let in_force = queue.map(|queue| &queue.defaults).or(inherited);
        let mut settings = in_force
            .map(|group| group.settings.clone())
            .unwrap_or_default();
        let mut problems = queue.map(|queue| queue.broken.clone()).unwrap_or_default();
        if let Some(dlq) = dlq {
            settings = settings.overlaid(&dlq.settings);
            problems.extend(dlq.broken.clone());
        }
        let depth = (found == KeyType::Missing).then_some(0);
        Self {
            depth,
            key,
            found,
            role,
            oldest: None,
            groups: Vec::new(),
            settings,
            problems,
        }
    }

    /// Reads the depth and the oldest entry of a queue that has no groups.
    fn fill(&mut self, reader: &Reader, policy: &Policy, oldest: Option<End>) -> Result<()> {
        let queue = Dlq::open(
            reader,
            &self.key,
            &policy.reading(
                &self.key,
                &Reading {
                    oldest,
                    ..Reading::default()
                },
            ),
        )?;
        self.depth = Some(queue.extent.length);
        if queue.context.claimed.is_some() {
            self.role = Role::DeadLetter;
        }
        let page = queue
            .scanner(Span::Oldest(1), Purpose::Show)
            .next_page(reader)?;
        self.oldest = page
            .first()
            .map(|entry| (entry.id(), queue.decode(entry, Detail::Summary).failed_at));
        Ok(())
    }
}

fn holds_a_queue(reader: &Reader, key: &Name, found: &KeyType) -> bool {
    match *found {
        KeyType::Queue(kind @ ContainerKind::SortedSet) => {
            framework::job_frameworks().any(|jobs| jobs.may_own(&Queue::new(key, kind)))
                && !matches!(
                    Dlq::open(reader, key, &Reading::default()),
                    Err(Error::UnknownSortedSet(_))
                )
        }
        KeyType::Queue(_) => true,
        KeyType::Missing | KeyType::Other(_) => false,
    }
}

/// Why the policy can't work on a key of this type, or why it is no queue at all.
fn wrong_type(reader: &Reader, row: &Row, policy: &Policy) -> Vec<Error> {
    let key = &row.key;
    let queue = policy.queues.get(key);
    let mut problems = Vec::new();
    let needs_stream = queue.is_some() || row.role == Role::Retry;
    if matches!(row.found, KeyType::Other(_))
        || (needs_stream
            && matches!(row.found, KeyType::Queue(kind) if kind != ContainerKind::Stream))
    {
        let wanted = if needs_stream {
            "a stream"
        } else {
            "a stream or a list"
        };
        problems.push(Error::WrongType {
            key: key.clone(),
            found: row.found.clone(),
            wanted,
        });
    }
    let targets = queue.into_iter().flat_map(QueuePolicy::dead_letter_targets);
    problems.extend(targets.filter_map(|target| dead_letter_stream(reader, target).err()));
    problems
}

impl Report {
    fn add_rows(
        &mut self,
        reader: &Reader,
        mut keys: Vec<Name>,
        policy: &Policy,
        seen: &mut HashSet<Name>,
        chosen: Chosen,
    ) {
        keys.retain(|key| seen.insert(key.clone()));
        let types = reader.ask_all(keys.iter().map(query::key_type));
        for (key, found) in keys.into_iter().zip(types) {
            match found {
                Ok(found) if chosen == Chosen::ByName || holds_a_queue(reader, &key, &found) => {
                    let mut row = Row::new(key, found, policy);
                    self.warnings
                        .extend(row.problems.iter().cloned().map(Warning::Problem));
                    let wrong = wrong_type(reader, &row, policy);
                    self.errors.extend(wrong.clone());
                    row.problems.extend(wrong);
                    self.rows.push(row);
                }
                Ok(_) => {}
                Err(error) => self.errors.push(error.into()),
            }
        }
    }

    fn fill_streams(&mut self, reader: &Reader, policy: &Policy) {
        let rows = self
            .rows
            .iter()
            .filter(|row| row.found == KeyType::Queue(ContainerKind::Stream));
        let keys: Vec<_> = rows.map(|row| row.key.clone()).collect();
        let mut streams = Vec::new();
        for stream in Stream::read_all(reader, &keys) {
            match stream {
                Ok(stream) => streams.extend(stream),
                Err(error) => self.errors.push(error.into()),
            }
        }
        let questions: Vec<_> = streams
            .iter()
            .flat_map(|stream| {
                stream.groups.iter().map(move |group| LagQuestion {
                    stream,
                    group,
                    cap: LAG_CAP,
                })
            })
            .collect();
        let mut lags = true_lags(reader, &questions).into_iter();
        let mut rows: HashMap<_, _> = self
            .rows
            .iter_mut()
            .map(|row| (row.key.clone(), row))
            .collect();
        for stream in &streams {
            let Some(row) = rows.get_mut(&stream.key) else {
                continue;
            };
            row.depth = Some(stream.info.length);
            row.oldest = stream
                .info
                .first
                .map(|id| (id.to_string(), time::plausible(id.time())));
            let mut problems = policy
                .queues
                .get(&stream.key)
                .map(|queue| enforce::unknown_groups(stream, queue))
                .unwrap_or_default();
            if framework::places(&Queue::of_stream(stream, &stream.group_names()))
                .retry_backlog
                .is_some()
            {
                row.role = Role::Retry;
            }
            for (info, lag) in stream.groups.iter().zip(lags.by_ref()) {
                let in_force = policy.group(&stream.key, &info.name);
                if in_force.is_some_and(|group| group.delivery.redeliver) {
                    problems.extend(
                        enforce::redelivery_stream(reader, policy, stream, &info.name).err(),
                    );
                }
                if let Err(error) = &lag {
                    self.warnings
                        .push(Warning::unchecked("the lag", error.clone()));
                }
                let settings = in_force
                    .map(|group| group.settings.clone())
                    .unwrap_or_default();
                row.groups.push(GroupRow {
                    info: info.clone(),
                    lag: lag.ok(),
                    settings,
                });
            }
            self.warnings
                .extend(problems.iter().cloned().map(Warning::Problem));
            row.problems.extend(problems);
        }
    }
}
