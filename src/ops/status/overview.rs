//! One line for each queue, beside its DLQ, with the worst first.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Counts, Pace, Role, Row, census};
use crate::framework::{self, Queue};
use crate::model::{ContainerKind, Finding, KeyType, Kind, Name, Severity, State, StoreError};
use crate::ops::audit::{self, Counted, GroupReport, QueueReport};
use crate::ops::identify;
use crate::policy::{Overrides, Policy};
use crate::store::Reader;

/// What is `None` could not be seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub key: Name,
    /// What it is called, which works as an argument.
    pub label: Name,
    pub states: Counts,
    /// Its DLQ is reached by its name, and need not be shown.
    pub is_of_jobs: bool,
    /// It has no locations if the line stands for a DLQ, or for a key that is no queue.
    pub queue: Queue,
    pub is_paused: bool,
    /// Its framework, or else the type of its key.
    pub kind: String,
    /// How many messages wait. For a stream, that is what its slowest group has not read.
    pub depth: Option<u64>,
    pub delay: Option<i64>,
    pub workers: Option<u64>,
    /// Each DLQ with its depth, the deepest first. A DLQ that has no one queue is a line of its own.
    pub dlqs: Vec<(Name, u64)>,
    /// The worst comes first.
    pub findings: Vec<Finding>,
    pub is_judged: bool,
    /// It is set only in a watch.
    pub pace: Option<Pace>,
}

impl Line {
    pub(crate) fn dead(&self) -> Option<u64> {
        self.dlqs
            .iter()
            .map(|(_, depth)| *depth)
            .reduce(u64::saturating_add)
    }

    /// The finding that says most: one about work that has stopped, if there is one.
    pub(crate) fn headline(&self) -> Option<&Finding> {
        let is_telling = |finding: &&Finding| {
            finding.kind != Kind::DeadLetters && finding.severity > Severity::Info
        };
        self.stoppage()
            .or(self.findings.iter().find(is_telling))
            .or(self.findings.first())
    }

    /// A pause stops work even while it is too young for a warning.
    fn stoppage(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| match finding.kind {
            Kind::DeadLetters | Kind::RetryingJobs | Kind::KeptJobs | Kind::UntrimmedStream => {
                false
            }
            Kind::PausedQueue => true,
            _ => finding.severity > Severity::Info,
        })
    }

    /// The severity of its worst finding, unless that is only for information.
    pub(crate) fn alarm(&self) -> Option<Severity> {
        let worst = self.findings.first()?.severity;
        (worst > Severity::Info).then_some(worst)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Overview {
    pub lines: Vec<Line>,
    /// The findings about the server itself.
    pub server: Vec<Finding>,
}

impl Overview {
    /// `shown` says which rows that the audit did not judge get a line.
    pub(super) fn new(
        rows: &[Row],
        audit: audit::Report,
        policy: &Policy,
        shown: impl Fn(&Row) -> bool,
    ) -> Self {
        let mut groups: HashMap<Name, Vec<GroupReport>> = HashMap::new();
        for group in audit.groups {
            groups.entry(group.stream.clone()).or_default().push(group);
        }
        let mut queues: HashMap<_, _> = audit
            .queues
            .into_iter()
            .map(|queue| (queue.key.clone(), queue))
            .collect();
        let mut lines = Vec::new();
        // For each DLQ, the lines of the queues that feed it.
        let mut feeders: HashMap<Name, Vec<usize>> = HashMap::new();
        for row in rows.iter().filter(|row| row.role != Role::DeadLetter) {
            let mut line = Line::of(row);
            if let Some(queue) = queues.remove(&row.key) {
                line.add_queue(queue);
            } else if let Some(groups) = groups.remove(&row.key) {
                line.add_groups(groups, policy);
            } else if !shown(row) {
                continue;
            }
            for dlq in &row.dlqs {
                feeders.entry(dlq.clone()).or_default().push(lines.len());
            }
            lines.push(line);
        }
        let mut places: HashMap<_, _> = lines
            .iter()
            .enumerate()
            .map(|(at, line)| (line.key.clone(), at))
            .collect();
        for row in rows.iter().filter(|row| row.role == Role::DeadLetter) {
            let by_name = framework::dlq_stem(&row.key).and_then(|stem| places.get(&stem).copied());
            let at = match (feeders.get(&row.key).map(Vec::as_slice), by_name) {
                (Some(&[only]), _) | (None, Some(only)) => only,
                _ => {
                    lines.push(Line {
                        depth: None,
                        is_judged: true,
                        ..Line::of(row)
                    });
                    lines.len() - 1
                }
            };
            lines[at].add_dlq(row, policy);
            places.insert(row.key.clone(), at);
        }

        let mut server = Vec::new();
        for finding in audit.findings {
            let Some(key) = finding.stream.clone() else {
                server.push(finding);
                continue;
            };
            let at = *places.entry(key.clone()).or_insert(lines.len());
            if at == lines.len() {
                lines.push(Line {
                    label: key.clone(),
                    key,
                    kind: "-".into(),
                    ..Line::default()
                });
            }
            lines[at].findings.push(finding);
        }
        for line in &mut lines {
            line.dlqs.sort_by_key(|(_, depth)| Reverse(*depth));
            // Dead letters have a column of their own, so any other finding says more.
            line.findings.sort_by_key(|finding| {
                (Reverse(finding.severity), finding.kind == Kind::DeadLetters)
            });
        }
        Self { lines, server }
    }

    /// Counts the states of the queues that the audit has not `counted`, and ranks them all.
    /// The result says why some counts are missing.
    pub(super) fn count_states(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        rows: &[Row],
        counted: Vec<Counted>,
    ) -> Option<StoreError> {
        let rows: HashMap<_, _> = rows.iter().map(|row| (&row.key, row)).collect();
        let mut queues = Vec::new();
        for line in &self.lines {
            let row = rows.get(&line.key).filter(|row| row.role == Role::Queue);
            queues.push(match row.map(|row| (&row.queue, &row.found)) {
                Some((Some(queue), _)) => queue.clone(),
                Some((_, KeyType::Queue(ContainerKind::List))) => {
                    identify::of_key(&line.key, None, policy)
                }
                _ => Queue::default(),
            });
        }
        let mut counted: HashMap<_, _> = counted
            .into_iter()
            .map(|each| (each.key.clone(), each))
            .collect();
        let lines = self.lines.iter().zip(&queues);
        let uncounted = lines.filter(|(line, _)| !counted.contains_key(&line.key));
        let (counts, failure) = census::count(
            reader,
            &Vec::from_iter(uncounted.map(|(_, queue)| queue)),
            true,
        );
        let mut counts = counts.into_iter();
        for (line, queue) in self.lines.iter_mut().zip(queues) {
            line.is_of_jobs = queue.is_of_jobs;
            if let Some(counted) = counted.remove(&line.key) {
                (line.label, line.states) = (counted.name, counted.counts);
                line.states
                    .add(State::Dead, line.dead().filter(|_| !queue.is_of_jobs));
            } else {
                line.states = counts.next().unwrap_or_default();
                line.add_states(rows.get(&line.key).copied(), &queue);
            }
            line.queue = queue;
        }
        self.lines
            .sort_by_cached_key(|line| (Reverse(line.urgency()), line.label.clone()));
        failure
    }
}

impl Line {
    fn of(row: &Row) -> Self {
        Self {
            key: row.key.clone(),
            label: row.key.clone(),
            kind: row
                .framework
                .map_or_else(|| row.found.to_string(), str::to_owned),
            depth: row.depth,
            ..Self::default()
        }
    }

    /// Work that has stopped comes first, then work that is failing, and only then dead letters.
    fn urgency(&self) -> impl Ord + use<> {
        let stoppage = self.stoppage().map(|finding| finding.severity);
        let count = |state| self.states.of(state).unwrap_or(0);
        (
            stoppage,
            count(State::Retrying),
            self.alarm(),
            count(State::Dead),
            self.depth > Some(0),
        )
    }

    /// Adds the counts that its row and its DLQs give.
    pub(super) fn add_states(&mut self, row: Option<&Row>, queue: &Queue) {
        if !self.is_of_jobs {
            self.states.add(State::Dead, self.dead());
        }
        let Some(row) = row.filter(|row| row.role != Role::DeadLetter) else {
            return;
        };
        if row.groups.is_empty() {
            let is_queue = !queue.locations.is_empty() || row.found == KeyType::Missing;
            return self
                .states
                .add(State::Waiting, self.depth.filter(|_| is_queue));
        }
        let groups = Vec::from_iter(
            row.groups
                .iter()
                .map(|group| (group.lag, group.info.pending)),
        );
        self.states
            .add_entries(row.depth.unwrap_or(0), &groups, row.role == Role::Retry);
    }

    fn add_queue(&mut self, queue: QueueReport) {
        (self.delay, self.workers, self.is_paused) = (queue.delay, queue.workers, queue.is_paused);
        (self.findings, self.is_judged) = (queue.findings, !queue.is_partial);
    }

    fn add_groups(&mut self, groups: Vec<GroupReport>, policy: &Policy) {
        let dead_after = policy
            .thresholds(&self.key, &Overrides::default())
            .dead_after;
        let consumers = groups.iter().flat_map(|group| &group.consumers);
        let workers = consumers
            .filter(|consumer| consumer.idle < dead_after)
            .count() as u64;
        self.depth = groups
            .iter()
            .filter_map(|group| Some(group.lag?.count))
            .max();
        // On a quiet stream, a live consumer may have been idle for long, or not be listed at all.
        self.workers = (workers > 0 || self.depth > Some(0)).then_some(workers);
        self.delay = groups.iter().filter_map(|group| group.delay).max();
        self.is_judged = groups.iter().all(|group| !group.is_partial);
        self.findings
            .extend(groups.into_iter().flat_map(|group| group.findings));
    }

    /// Where a DLQ has groups of its own, only what they have not finished counts.
    pub(super) fn add_dlq(&mut self, row: &Row, policy: &Policy) {
        let unfinished = row
            .groups
            .iter()
            .filter_map(|group| Some(group.lag?.count + group.info.pending));
        let Some(depth) = unfinished.max().or(row.depth) else {
            self.is_judged = false;
            return;
        };
        self.dlqs.push((row.key.clone(), depth));
        if let KeyType::Queue(kind) = row.found {
            let thresholds = policy.thresholds(&row.key, &Overrides::default());
            self.findings
                .extend(audit::judge_depth(&row.key, kind, depth, thresholds));
        }
    }
}
