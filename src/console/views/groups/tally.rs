//! The groups that a scan has found so far, in bounded memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::console::scope::Scope;
use crate::console::task::{Site, Task, locked};
use crate::model::{Name, State};
use crate::ops::redrive::Needs;
use crate::ops::triage::{Cause, Follow, Summary, WayBack};
use crate::output::Ending;
use crate::output::text::{audit, triage};
use crate::output::wording::Worded;
use crate::select::CauseId;

pub(super) const GROUPS_KEPT: usize = 1_000;
/// How many of a group's causes are described.
const PARTS_KEPT: usize = 30;
/// How many equal spans of time a histogram has. Each width that one is drawn in divides this.
pub(super) const BINS: usize = 60;
const UPDATE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Grouping {
    /// By error across queues and types, or by type for jobs that have not failed.
    #[default]
    Errors,
    /// By queue, type and error together.
    Causes,
}

/// One of the causes of a group.
pub(super) struct Part {
    pub id: CauseId,
    pub count: u64,
    pub queue: String,
    pub kind: String,
}

pub(super) struct Group {
    /// It stays the same while the scan goes on.
    pub key: String,
    pub title: String,
    pub has_error: bool,
    pub count: u64,
    pub states: BTreeMap<State, u64>,
    pub causes: Vec<CauseId>,
    pub parts: Vec<Part>,
    /// The one queue that its jobs are of, or how many there are.
    pub queues: String,
    /// The key that holds a job of its largest cause.
    pub first_key: Name,
    /// That key holds all of its jobs, and they are dead.
    pub is_in_one_dlq: bool,
    /// What a redrive needs, if that is the same for all of its causes.
    pub needs: Option<Needs>,
    /// Why its jobs can't go back yet, if that is so.
    pub obstacle: Option<String>,
    pub times: Option<(i64, i64)>,
    pub bins: [u64; BINS],
}

#[derive(Default)]
pub(super) struct Tally {
    /// The largest comes first.
    pub groups: Vec<Group>,
    pub distinct: u64,
    pub matched: u64,
    pub states: BTreeMap<State, u64>,
    /// The time that every group's histogram covers.
    pub span: Option<(i64, i64)>,
}

pub(super) struct Scanned {
    pub total: u64,
    /// Some state that was asked for can be seen, and was read without an error.
    pub is_seen: bool,
    pub ending: Ending,
    /// The keys that may hold jobs, and that were not read.
    pub unknown: Option<String>,
    pub at: Instant,
}

/// Where a scan leaves its latest tally.
pub(super) type Latest = Arc<Mutex<Option<Tally>>>;

impl Group {
    fn of(key: String, causes: &[&Cause], span: Option<(i64, i64)>) -> Option<Self> {
        let first = causes.first()?;
        let (mut states, mut bins, mut queues) = (BTreeMap::new(), [0; BINS], BTreeSet::new());
        for cause in causes {
            queues.extend(&cause.queues);
            for (&state, count) in &cause.states {
                *states.entry(state).or_default() += count;
            }
            if let (Some(times), Some((start, end))) = (&cause.times, span) {
                for (at, count) in times.buckets() {
                    bins[((at - start) * BINS as i64 / (end - start + 1)) as usize] +=
                        u64::from(count);
                }
            }
        }
        let part = |cause: &&Cause| Part {
            id: cause.id,
            count: cause.count,
            queue: cause
                .queues
                .first()
                .cloned()
                .unwrap_or_else(|| cause.dlq.to_string()),
            kind: cause
                .handler
                .clone()
                .or(cause.kind.clone())
                .unwrap_or_default(),
        };
        let headline = triage::headline(first);
        let has_error = headline != first.without_error();
        let is_alike = causes
            .iter()
            .all(|cause| triage::headline(cause) == headline);
        let has_one_way = causes.iter().all(|cause| cause.way_back == first.way_back);
        let is_dead = states.keys().all(|&state| state == State::Dead);
        let obstacles = causes.iter().filter_map(|cause| match &cause.way_back {
            WayBack::Blocked(skip) => Some(skip.worded()),
            _ => None,
        });
        Some(Self {
            title: match &first.kind {
                Some(kind) if !has_error && key == format!("type {kind}") => kind.clone(),
                _ if is_alike => headline,
                _ => key.clone(),
            },
            key,
            has_error,
            count: causes.iter().map(|cause| cause.count).sum(),
            states,
            causes: causes.iter().map(|cause| cause.id).collect(),
            parts: causes.iter().take(PARTS_KEPT).map(part).collect(),
            queues: match Vec::from_iter(&queues)[..] {
                [] => first.dlq.to_string(),
                [only] => (*only).clone(),
                ref many => format!("{} queues", many.len()),
            },
            first_key: first.dlq.clone(),
            is_in_one_dlq: is_dead
                && queues.len() == 1
                && causes.iter().all(|cause| cause.dlq == first.dlq),
            needs: match &first.way_back {
                WayBack::Open(needs) if has_one_way && is_dead => Some(needs.clone()),
                _ => None,
            },
            obstacle: obstacles.into_iter().next(),
            times: triage::span(causes.iter().copied()),
            bins,
        })
    }
}

impl Tally {
    fn of(summary: &Summary, grouping: Grouping) -> Self {
        let causes = summary.causes();
        let span = triage::span(causes.iter().copied()).filter(|(first, last)| first < last);
        let all: Vec<_> = match grouping {
            Grouping::Errors => summary
                .error_groups()
                .into_iter()
                .map(|group| (group.pattern, group.causes))
                .collect(),
            Grouping::Causes => causes
                .iter()
                .map(|&cause| (cause.id.to_string(), vec![cause]))
                .collect(),
        };
        Self {
            distinct: all.len() as u64,
            groups: all
                .into_iter()
                .take(GROUPS_KEPT)
                .filter_map(|(key, causes)| Group::of(key, &causes, span))
                .collect(),
            matched: summary.matched,
            states: summary.states.clone(),
            span,
        }
    }
}

pub(super) fn scan(
    site: &Site,
    scope: &Scope,
    grouping: Grouping,
    latest: Latest,
) -> Task<Scanned> {
    let triage = scope.triage();
    Task::read(site, move |reader, client| {
        let mut due = Instant::now();
        let mut show = |summary: &Summary| {
            let started = Instant::now();
            if started >= due {
                let tally = Tally::of(summary, grouping);
                *locked(&latest) = Some(tally);
                // Joining thousands of errors takes a while, and must not crowd the scan out.
                due = Instant::now() + UPDATE.max(started.elapsed() * 4);
            }
        };
        let report = triage.read(reader, client, Follow::Summary(&mut show));
        let tally = Tally::of(&report.summary, grouping);
        *locked(&latest) = Some(tally);
        Scanned {
            total: report.total,
            is_seen: !report.states.is_empty() && report.errors.is_empty(),
            ending: Ending::new(&report.errors, &report.warnings),
            unknown: (!report.unknown.is_empty()).then(|| audit::families(&report.unknown)),
            at: Instant::now(),
        }
    })
}
