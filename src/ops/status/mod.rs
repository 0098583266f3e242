//! `status`: the queues and DLQs that there are, and the policy in force on each. Read-only.

mod overview;
mod recount;
mod survey;
mod watch;

use std::collections::{HashMap, HashSet};

pub(crate) use overview::{Line, Overview};
pub(crate) use recount::recount;
pub(crate) use survey::Found;
pub(crate) use watch::{Pace, Watch};

use super::audit::census::{self, Counts};
use super::identify::{Family, Wanted};
use super::quarantine::dead_letter_target;
use super::{Client, enforce};
use crate::framework::{self, Dlq, Effort, KeyInfo, Queue, Reading};
use crate::model::{ContainerKind, End, Error, Fault, KeyType, Name, Result, Warning};
use crate::policy::{Policy, QueuePolicy, Settings};
use crate::store::stream::GroupInfo;
use crate::store::{Lag, LagQuestion, Reader, Stream, query, true_lags};
use crate::time;

/// How far lag is counted where the server's figure can't be trusted.
const LAG_CAP: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Queue,
    Retry,
    DeadLetter,
}

#[derive(Clone)]
pub(crate) struct GroupRow {
    pub info: GroupInfo,
    pub lag: Option<Lag>,
    pub settings: Settings,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub key: Name,
    pub found: KeyType,
    pub role: Role,
    pub framework: Option<&'static str>,
    /// The DLQs that its framework or the policy gives it. They need not exist.
    pub dlqs: Vec<Name>,
    pub depth: Option<u64>,
    /// The oldest entry's id, and its time if that is known.
    pub oldest: Option<(String, Option<i64>)>,
    pub groups: Vec<GroupRow>,
    /// The queue that the key stands for, unless it is a DLQ.
    pub queue: Option<Queue>,
    pub settings: Settings,
    pub problems: Vec<Error>,
    /// The user named its key.
    pub is_named: bool,
    /// It was not asked for, and was read only because it belongs to a queue that was.
    pub is_incidental: bool,
}

#[derive(Default)]
pub(crate) struct Report {
    pub now: i64,
    pub rows: Vec<Row>,
    pub overview: Overview,
    pub unchecked: Vec<Family>,
    /// The server's other databases that hold keys.
    pub other_databases: Vec<u32>,
    pub warnings: Vec<Warning>,
    pub errors: Vec<Error>,
}

/// With no keys and no patterns, it is about the whole database and all that the policy declares.
#[derive(Clone, Default)]
pub(crate) struct Status {
    pub wanted: Wanted,
    pub oldest: Option<End>,
}

impl Status {
    pub(crate) fn read(&self, reader: &Reader, client: Client) -> Report {
        self.read_again(reader, client, &mut Found::default())
    }

    /// One of a series of readings, which scan only now and then.
    pub(crate) fn read_again(&self, reader: &Reader, client: Client, found: &mut Found) -> Report {
        reader.obey(client.cancel);
        let mut report = Report {
            now: reader.now(),
            ..Report::default()
        };
        self.survey(reader, client.policy, client.sink, found, &mut report);
        for row in &report.rows {
            if row.found == KeyType::Missing && row.is_named && row.framework.is_none() {
                report.warnings.push(Warning::MissingKey(row.key.clone()));
            }
        }
        if reader.is_cancelled() {
            report.warnings.push(Warning::Interrupted);
        }
        report.errors.dedup();
        report
    }
}

impl Row {
    fn new(key: Name, found: KeyType, policy: &Policy) -> Self {
        let queue = policy.queues.get(&key);
        let dlq = policy.dead_letters.get(&key);
        let retried = policy.retried_by(&key);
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
            framework: None,
            dlqs: queue
                .into_iter()
                .flat_map(QueuePolicy::dead_letter_targets)
                .cloned()
                .collect(),
            oldest: None,
            groups: Vec::new(),
            queue: None,
            settings,
            problems,
            is_named: false,
            is_incidental: false,
        }
    }

    /// The row with its depth and its oldest entry, for a key that is no plain stream.
    fn filled(&self, reader: &Reader, policy: &Policy, oldest: Option<End>) -> Result<Self> {
        let asked = Reading {
            oldest,
            ..Reading::default()
        };
        let mut row = self.clone();
        let queue = match Dlq::survey(reader, &self.key, &policy.reading(&self.key, &asked)) {
            // It is another key of a job framework's, whose queues have lines of their own.
            Err(Error::UnknownSortedSet(_))
                if framework::owner(
                    reader,
                    &self.key,
                    ContainerKind::SortedSet,
                    Effort::Neighbours,
                )?
                .is_some() =>
            {
                row.depth = Some(reader.ask(query::length(&self.key, ContainerKind::SortedSet))?);
                return Ok(row);
            }
            queue => queue?,
        };
        if let Some(framework) = queue.context.claimed {
            (row.role, row.framework) = (Role::DeadLetter, Some(framework.name));
        } else if queue.stream.is_some() {
            return Ok(row);
        }
        row.depth = Some(queue.extent.length);
        row.oldest = queue.oldest(reader)?;
        Ok(row)
    }

    fn needs_filling(&self) -> bool {
        match self.found {
            KeyType::Queue(ContainerKind::Stream) => self.role == Role::DeadLetter,
            KeyType::Queue(_) => self.role == Role::DeadLetter || self.framework.is_none(),
            KeyType::Missing | KeyType::Other(_) => false,
        }
    }
}

/// Why the policy can't work on a key of this type, or why it is no queue at all.
fn wrong_type(row: &Row, policy: &Policy) -> Option<Error> {
    let needs_stream = policy.queues.contains_key(&row.key) || row.role == Role::Retry;
    let fits = match row.found {
        KeyType::Missing | KeyType::Queue(ContainerKind::Stream) => true,
        KeyType::Queue(_) => !needs_stream,
        KeyType::Other(_) => false,
    };
    let wanted = if needs_stream {
        "a stream"
    } else {
        "a stream or a list"
    };
    (!fits).then(|| Error::WrongType {
        key: row.key.clone(),
        found: row.found.clone(),
        wanted,
    })
}

impl Report {
    fn add_rows(&mut self, reader: &Reader, mut keys: Vec<Name>, policy: &Policy) {
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
        let types = reader.ask_all(keys.iter().map(query::key_type));
        for (key, found) in keys.into_iter().zip(types) {
            match found {
                Ok(found) => self.rows.push(Row::new(key, found, policy)),
                Err(error) => self.errors.push(error.into()),
            }
        }
        // So far, the only DLQs of a row are those that the policy dead-letters into.
        let targets = self.rows.iter().flat_map(|row| &row.dlqs);
        let mut types = reader.ask_all(targets.map(query::key_type)).into_iter();
        for row in &mut self.rows {
            let mut wrong = Vec::from_iter(wrong_type(row, policy));
            for (target, found) in row.dlqs.iter().zip(types.by_ref()) {
                match found {
                    Ok(found) => wrong.extend(dead_letter_target(target, found).err()),
                    Err(error) => wrong.push(error.into()),
                }
            }
            self.warnings
                .extend(row.problems.iter().cloned().map(Warning::Problem));
            self.errors.extend(wrong.clone());
            row.problems.extend(wrong);
        }
    }

    fn fill_others(&mut self, reader: &Reader, policy: &Policy, oldest: Option<End>) {
        let rows: Vec<_> = self
            .rows
            .iter_mut()
            .filter(|row| row.needs_filling())
            .collect();
        let filled = reader.side_by_side(&rows, |row| row.filled(reader, policy, oldest));
        for (row, filled) in rows.into_iter().zip(filled) {
            match filled {
                Ok(filled) => *row = filled,
                Err(Error::Store(why))
                    if why.fault() == Fault::Denied && row.framework.is_some() =>
                {
                    self.warnings
                        .push(Warning::unchecked(row.key.to_string(), why));
                }
                Err(error) => self.errors.push(error),
            }
        }
    }

    /// The stream of each row that has one. Those that are `known` were read a moment ago.
    fn read_streams(&mut self, reader: &Reader, known: &[Stream]) -> Vec<Stream> {
        let known: HashMap<_, _> = known.iter().map(|stream| (&stream.key, stream)).collect();
        let (mut streams, mut unread) = (Vec::new(), Vec::new());
        for row in &self.rows {
            if row.found == KeyType::Queue(ContainerKind::Stream) {
                match known.get(&row.key) {
                    Some(&stream) => streams.push(stream.clone()),
                    None => unread.push(row.key.clone()),
                }
            }
        }
        for stream in Stream::read_all(reader, &unread) {
            match stream {
                Ok(stream) => streams.extend(stream),
                Err(error) => self.errors.push(error.into()),
            }
        }
        streams
    }

    fn fill_streams(&mut self, reader: &Reader, policy: &Policy, known: &[Stream]) {
        let streams = self.read_streams(reader, known);
        let (mut questions, cap) = (Vec::new(), LAG_CAP);
        for stream in &streams {
            for group in &stream.groups {
                questions.push(LagQuestion { stream, group, cap });
            }
        }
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
            let queue = Queue::at(&KeyInfo::of_stream(stream, &stream.group_names()));
            if queue.retry_backlog.is_some() {
                row.role = Role::Retry;
            } else {
                row.dlqs.extend(queue.dlqs());
            }
            row.framework = queue.framework.map(|framework| framework.name);
            row.queue = Some(queue);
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
