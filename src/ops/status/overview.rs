//! One line for each queue, beside its DLQ, with the worst first.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Counts, Role, Row, census};
use crate::framework::{self, Queue};
use crate::model::{ContainerKind, Finding, KeyType, Kind, Name, Severity, State, StoreError};
use crate::ops::audit::{self, GroupReport, QueueReport};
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
}

impl Line {
    pub(crate) fn dead(&self) -> Option<u64> {
        self.dlqs
            .iter()
            .map(|(_, depth)| *depth)
            .reduce(u64::saturating_add)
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

    /// Names the queues, counts their states, and ranks them. The result says why some counts are missing.
    pub(super) fn count_states(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        rows: &[Row],
        are_all: bool,
    ) -> Option<StoreError> {
        let rows: HashMap<_, _> = rows.iter().map(|row| (&row.key, row)).collect();
        let mut queues = Vec::new();
        for line in &self.lines {
            queues.push(match rows.get(&line.key) {
                Some(Row {
                    queue: Some(queue),
                    role: Role::Queue,
                    ..
                }) => queue.clone(),
                Some(Row {
                    found: KeyType::Queue(ContainerKind::List),
                    role: Role::Queue,
                    ..
                }) => identify::of_key(&line.key, None, policy),
                _ => Queue::default(),
            });
        }
        let queues = Vec::from_iter(&queues);
        let names = identify::names_of(reader, policy, &queues, are_all);
        let (counts, failure) = census::count(reader, &queues);
        for (at, (line, counts)) in self.lines.iter_mut().zip(counts).enumerate() {
            (line.states, line.is_of_jobs) = (counts, queues[at].is_of_jobs);
            line.label = if line.is_of_jobs {
                names[at].clone()
            } else {
                line.key.clone()
            };
            line.add_states(rows.get(&line.key).copied(), queues[at]);
            line.queue = queues[at].clone();
        }
        // Jobs that workers hold are counted in their queues, so such a key needs a line only for a finding.
        self.lines.retain(|line| {
            !line.findings.is_empty()
                || !rows
                    .get(&line.key)
                    .is_some_and(|row| row.holds_only_active_jobs())
        });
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
        let others = self
            .findings
            .iter()
            .filter(|finding| finding.kind != Kind::DeadLetters);
        let stoppage = others
            .map(|finding| finding.severity)
            .max()
            .filter(|&worst| worst > Severity::Info);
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
        let Some(row) =
            row.filter(|row| row.role != Role::DeadLetter && !row.holds_only_active_jobs())
        else {
            return;
        };
        if row.groups.is_empty() {
            let is_queue = !queue.locations.is_empty() || row.found == KeyType::Missing;
            return self
                .states
                .add(State::Waiting, self.depth.filter(|_| is_queue));
        }
        let groups = || row.groups.iter();
        let unfinished = groups()
            .map(|group| Some(group.lag?.count + group.info.pending))
            .max()
            .flatten();
        let is_capped = groups().any(|group| group.lag.is_some_and(|lag| lag.capped));
        if row.role == Role::Retry {
            return self.states.add(State::Retrying, unfinished);
        }
        self.states.add(State::Waiting, self.depth);
        self.states.add(
            State::Active,
            groups().map(|group| group.info.pending).max(),
        );
        self.states.add(
            State::Done,
            row.depth
                .zip(unfinished)
                .map(|(length, left)| length.saturating_sub(left))
                .filter(|_| !is_capped),
        );
        // Which entries several groups hold in common could be told only by reading them all.
        if groups().filter(|group| group.info.pending > 0).count() > 1 {
            self.states.estimated.insert(State::Active);
        }
        if row.groups.len() > 1 && self.states.of(State::Active) > Some(0) {
            self.states.estimated.insert(State::Done);
        }
        if is_capped {
            self.states.estimated.insert(State::Waiting);
        }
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
