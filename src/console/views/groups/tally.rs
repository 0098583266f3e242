//! The groups that a scan has found so far, in bounded memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::console::scan::Scanned;
use crate::console::scope::Scope;
use crate::console::task::{Site, Task, locked};
use crate::model::{Name, State};
use crate::ops::redrive::Needs;
use crate::ops::triage::{Cause, ErrorGroup, Follow, Summary, WayBack};
use crate::output::text::triage;
use crate::output::wording::Worded;
use crate::select::CauseId;

pub(super) const GROUPS_KEPT: usize = 1_000;
/// How many of a group's causes are described.
const PARTS_KEPT: usize = 30;
/// How many bars a histogram has in a row, and in a pane.
const FEW_BINS: usize = 10;
const MANY_BINS: usize = 40;
/// Joining more causes than this takes so much time and memory that it waits for the end of the scan.
const MANY_CAUSES: usize = 2_000;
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
    /// Its jobs over the time of all groups, and over its own. They are empty without such a time.
    pub in_all: Vec<u64>,
    pub in_itself: Vec<u64>,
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

/// Where a scan leaves its latest tally.
pub(super) type Latest = Arc<Mutex<Option<Tally>>>;

/// Shares the count of the milliseconds in `during` out among bins that cover `span` evenly.
/// Giving it all to one would draw a steady stream as a comb.
fn share_out(bins: &mut [u64], span: (i64, i64), during: Range<i64>, count: u64) {
    let length = (span.1 - span.0 + 1) as f64 / bins.len() as f64;
    let (start, mut given) = ((during.start - span.0) as f64, 0);
    for (at, bin) in bins.iter_mut().enumerate().skip((start / length) as usize) {
        let share = ((at + 1) as f64 * length - start) / (during.end - during.start) as f64;
        let due = (share.min(1.0) * count as f64).round() as u64;
        (*bin, given) = (*bin + due - given, due);
        if given == count {
            break;
        }
    }
}

fn histogram(causes: &[&Cause], span: Option<(i64, i64)>, width: usize) -> Vec<u64> {
    let mut bins = Vec::new();
    let Some(span) = span.filter(|(first, last)| first < last) else {
        return bins;
    };
    for times in causes.iter().filter_map(|cause| cause.times.as_deref()) {
        bins.resize(width, 0);
        let ends = times
            .buckets()
            .skip(1)
            .map(|(start, _)| start)
            .chain([times.last + 1]);
        for ((start, count), end) in times.buckets().zip(ends) {
            share_out(&mut bins, span, start..end, count.into());
        }
    }
    bins
}

impl Group {
    fn of(group: &ErrorGroup, span: Option<(i64, i64)>) -> Option<Self> {
        let (key, causes) = (group.pattern.clone(), &group.causes);
        let (first, states, queues) = (causes.first()?, group.states(), group.queues());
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
        let times = triage::span(causes.iter().copied());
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
            count: group.count,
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
                && queues.len() <= 1
                && causes
                    .iter()
                    .all(|cause| cause.dlq == first.dlq && !cause.is_spread),
            needs: match &first.way_back {
                WayBack::Open(needs) if has_one_way && is_dead => Some(needs.clone()),
                _ => None,
            },
            obstacle: obstacles.into_iter().next(),
            times,
            in_all: histogram(causes, span, FEW_BINS),
            in_itself: histogram(causes, times, MANY_BINS),
        })
    }
}

impl Tally {
    fn of(summary: &Summary, grouping: Grouping) -> Self {
        let causes = summary.causes();
        let span = triage::span(causes.iter().copied()).filter(|(first, last)| first < last);
        let alone = |cause| ErrorGroup {
            causes: vec![cause],
            pattern: cause.id.to_string(),
            count: cause.count,
        };
        let all = match grouping {
            Grouping::Errors => summary.error_groups(),
            Grouping::Causes => causes.into_iter().map(alone).collect(),
        };
        let kept = all.iter().take(GROUPS_KEPT);
        Self {
            distinct: all.len() as u64,
            groups: kept.filter_map(|group| Group::of(group, span)).collect(),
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
        let (mut due, mut has_many) = (Instant::now(), false);
        let mut show = |summary: &Summary| {
            if Instant::now() >= due && !has_many {
                let tally = Tally::of(summary, grouping);
                has_many = summary.causes().len() > MANY_CAUSES;
                *locked(&latest) = Some(tally);
                due = Instant::now() + UPDATE;
            }
        };
        let report = triage.read(reader, client, Follow::Summary(&mut show));
        let tally = Tally::of(&report.summary, grouping);
        *locked(&latest) = Some(tally);
        Scanned::of(&report)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_stream_is_level_and_no_job_is_lost_or_doubled() {
        let mut bins = [0; 3];
        for start in (0..120).step_by(30) {
            share_out(&mut bins, (0, 119), start..start + 30, 30);
        }
        assert_eq!(bins, [40, 40, 40]);
        share_out(&mut bins, (0, 119), 35..65, 1);
        share_out(&mut bins, (0, 119), 119..120, 1);
        assert_eq!(bins, [40, 41, 41]);
    }
}
