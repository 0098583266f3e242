//! `triage`: what is in a DLQ, and why. Read-only.

mod histogram;
mod summary;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc;

use anyhow::Result;

pub(crate) use histogram::Histogram;
pub(crate) use summary::{Cause, Summary};

use crate::format::Detail;
use crate::jq::Jq;
use crate::limits;
use crate::model::{Container, DeadLetter, Entry, Name};
use crate::policy::Policy;
use crate::queue::{Dlq, Lag, LagQuestion, Reading, Stranded, true_lags};
use crate::select::{CauseId, Causes, Document, Selection, Selector};
use crate::store::{Reader, Scanner, query};
use crate::words::{counted, number};

/// How far the lag of a DLQ's own group is counted.
const LAG_CAP: u64 = 100_000;

pub(crate) struct Options {
    pub dlqs: Vec<Name>,
    pub reading: Reading,
    pub selection: Selection,
    pub group_by: Option<Jq>,
    /// How many of the newest entries to keep for the report.
    pub limit: usize,
}

pub(crate) struct GroupProgress {
    pub name: Name,
    pub unread: Option<Lag>,
    pub pending: u64,
}

pub(crate) struct Surveyed {
    pub dlq: Dlq,
    pub groups: Vec<GroupProgress>,
    newest: VecDeque<Kept>,
}

/// An entry kept for the report. It is decoded again when shown, so that only one is held decoded.
struct Kept {
    entry: Entry,
    failed_at: Option<i64>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub dlqs: Vec<Surveyed>,
    pub total: u64,
    pub summary: Summary,
    limit: usize,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

impl Report {
    /// The newest selected entries of all the DLQs, newest first.
    pub(crate) fn newest(&self) -> impl Iterator<Item = (&Name, &Entry, DeadLetter, CauseId)> {
        let mut queues: Vec<_> = self
            .dlqs
            .iter()
            .map(|surveyed| (&surveyed.dlq, surveyed.newest.iter().rev().peekable()))
            .collect();
        let mut causes = Causes::default();
        let next = move || {
            let heads = queues.iter_mut().filter_map(|queue| Some((queue.1.peek()?.failed_at, queue)));
            let (_, (dlq, entries)) = heads.max_by_key(|(failed_at, _)| *failed_at)?;
            let entry = &entries.next()?.entry;
            let letter = dlq.decode(entry, Detail::Full);
            let cause = causes.of(&letter);
            Some((&dlq.key, entry, letter, cause))
        };
        std::iter::from_fn(next).take(self.limit)
    }
}

/// Receives every selected entry, oldest first, and may end the scan.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&Document) -> ControlFlow<()>;

/// With a `sink`, entries are streamed to it instead of being summed up.
pub(crate) fn triage(
    reader: &mut Reader,
    options: &Options,
    policy: &Policy,
    mut sink: Option<Sink>,
) -> Report {
    let mut report = Report { limit: options.limit, ..Report::default() };
    let mut selector = Selector::new(&options.selection);
    let detail = if sink.is_some() || options.group_by.is_some() { Detail::Full } else { Detail::Summary };
    for key in &options.dlqs {
        let mut surveyed = match survey(reader, key, options, policy, &mut report.warnings) {
            Ok(surveyed) => surveyed,
            Err(error) => {
                report.errors.push(format!("{error:#}"));
                continue;
            }
        };
        report.total += surveyed.dlq.extent.length;
        let Surveyed { dlq, newest, .. } = &mut surveyed;
        let mut scanner = options.selection.scanner(dlq);
        let scanned = read_ahead(reader, &mut scanner, |entry| {
            let Some(letter) = selector.select(dlq, &entry, detail) else { return ControlFlow::Continue(()) };
            let cause = selector.causes.of(&letter);
            if let Some(sink) = &mut sink {
                report.summary.matched += 1;
                return sink(&Document::new(key, &entry, &letter, cause));
            }
            let group = options
                .group_by
                .as_ref()
                .map(|program| program.single(&Document::new(key, &entry, &letter, cause).to_json()));
            report.summary.add(key, &letter, cause, group);
            newest.push_back(Kept { entry, failed_at: letter.failed_at });
            if newest.len() > options.limit {
                newest.pop_front();
            }
            ControlFlow::Continue(())
        });
        report.warnings.extend(scanner.warning());
        report.dlqs.push(surveyed);
        match scanned {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => break,
            Err(error) => report.errors.push(error.to_string()),
        }
    }
    report.warnings.extend(selector.warnings());
    report.warnings.extend(report.summary.warnings());
    if report.summary.matched == 0 && report.total > 0 && !options.selection.ids.is_empty() {
        report.warnings.push("no selected entry has that id; --id takes the id that triage shows, and --message-id the message's own".into());
    }
    if report.summary.distinct.overflowed {
        report.warnings.push(format!(
            "duplicates are counted exactly only among the first {} distinct messages; there may be more",
            number(limits::DISTINCT_MESSAGES as u64)
        ));
    }
    report
}

fn survey(
    reader: &Reader,
    key: &Name,
    options: &Options,
    policy: &Policy,
    warnings: &mut Vec<String>,
) -> Result<Surveyed> {
    let dlq = Dlq::open(reader, key, &options.reading, policy)?;
    warnings.extend(dlq.missing_warning());
    match reader.ask(query::reservation(key)) {
        Ok(open) => warnings.extend(open.map(|open| {
            let entries = counted(open.count, "entry");
            format!("an open reservation holds {entries} on the way from {key} to {}; if no redrive is running, finish it with `redlq repair reservations`", open.to)
        })),
        Err(error) => warnings.push(format!("could not check {key} for an open reservation: {error}")),
    }
    if dlq.extent.container == Container::List && key.as_bytes().ends_with(b".dlq") {
        match Stranded::read(reader, key, 0) {
            Ok(stranded) => warnings.extend(stranded.map(|Stranded { key, held, .. }| {
                let entries = counted(held, "more dead letter");
                format!("{key} holds {entries}, taken by BabelQueue's own redrive; if that is not running, give them back with `redlq repair reservations`")
            })),
            Err(error) => warnings.push(format!("could not check {key} for entries stranded by BabelQueue's own redrive: {error}")),
        }
    }
    let mut groups = Vec::new();
    if let Some(stream) = &dlq.stream {
        let questions: Vec<_> =
            stream.groups.iter().map(|group| LagQuestion { stream, group, cap: LAG_CAP }).collect();
        let progress = stream.groups.iter().zip(true_lags(reader, &questions));
        groups.extend(progress.map(|(group, lag)| GroupProgress {
            name: group.name.clone(),
            unread: lag.ok(),
            pending: group.pending,
        }));
    }
    Ok(Surveyed { dlq, groups, newest: VecDeque::new() })
}

/// Visits each entry on this thread, while another reads the next page.
fn read_ahead(
    reader: &mut Reader,
    scanner: &mut Scanner,
    mut visit: impl FnMut(Entry) -> ControlFlow<()>,
) -> crate::store::Result<ControlFlow<()>> {
    let (sender, pages) = mpsc::sync_channel(1);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while !reader.stop().requested() {
                let page = scanner.next_page(reader);
                let last = !page.as_ref().is_ok_and(|page| !page.is_empty());
                if sender.send(page).is_err() || last {
                    break;
                }
            }
        });
        for page in pages {
            if page?.into_iter().try_for_each(&mut visit).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })
}
