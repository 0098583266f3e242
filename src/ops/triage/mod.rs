//! `triage`: what is failing, and why. Read-only.

mod groups;
mod histogram;
mod scan;
mod summary;
mod tally;
mod way_back;

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

pub(crate) use groups::ErrorGroup;
pub(crate) use histogram::Histogram;
pub(crate) use summary::{Cause, Summary};
pub(crate) use way_back::WayBack;

use super::Client;
use super::identify::{Asked, Family, Target, Targets};
use crate::archive::{Archive, Archived};
use crate::engine::Event;
use crate::framework::{Detail, Dlq, FRAMEWORKS, Reading};
use crate::jq::Jq;
use crate::limits::SHOWN_BYTES;
use crate::model::{DeadLetter, Entry, Error, Locator, Name, Purpose, Result, State, Warning};
use crate::policy::Policy;
use crate::select::{CauseId, Causes, Document, Selection};
use crate::store::{Lag, LagQuestion, Reader, query, true_lags};
use scan::each_page;
use tally::Tally;

/// How far the lag of a DLQ's own group is counted.
const LAG_CAP: u64 = 100_000;

pub(crate) struct Triage {
    pub asked: Asked,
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
    pub looks_live: bool,
    /// It was named by its key, and not reached through a queue.
    pub is_named: bool,
    /// How many of its entries were asked about.
    pub held: u64,
    newest: VecDeque<Kept>,
    /// The size of those entries.
    kept_bytes: usize,
}

/// An entry kept for the report. It is decoded again when shown, so that only one is held decoded.
struct Kept {
    entry: Entry,
    time: Option<i64>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub asked: Asked,
    pub dlqs: Vec<Surveyed>,
    /// See [`Targets`] for these three.
    pub queues: Vec<Name>,
    pub states: BTreeSet<State>,
    pub unknown: Vec<Family>,
    pub total: u64,
    pub summary: Summary,
    limit: usize,
    pub warnings: Vec<Warning>,
    pub errors: Vec<Error>,
}

impl Report {
    /// Forgets the oldest kept entries, until those of all the DLQs together fit in memory.
    fn fit_in_memory(&mut self) {
        while self.kept() > 1
            && self.dlqs.iter().map(|each| each.kept_bytes).sum::<usize>() > SHOWN_BYTES
        {
            let holders = self.dlqs.iter_mut().filter(|each| !each.newest.is_empty());
            if let Some(holder) = holders.min_by_key(|each| each.newest[0].time) {
                holder.forget_oldest();
            }
        }
    }

    fn kept(&self) -> usize {
        self.dlqs.iter().map(|each| each.newest.len()).sum()
    }

    /// The newest selected entries of all the DLQs, newest first.
    pub(crate) fn newest(&self) -> impl Iterator<Item = (&Name, &Entry, DeadLetter, CauseId)> {
        let mut queues: Vec<_> = self
            .dlqs
            .iter()
            .map(|surveyed| (&surveyed.dlq, surveyed.newest.iter().rev().peekable()))
            .collect();
        let mut causes = Causes::default();
        let next = move || {
            let heads = queues
                .iter_mut()
                .filter_map(|queue| Some((queue.1.peek()?.time, queue)));
            let (_, (dlq, entries)) = heads.max_by_key(|(time, _)| *time)?;
            let entry = &entries.next()?.entry;
            let letter = dlq.decode(entry, Detail::Full);
            let cause = causes.of(&letter);
            Some((&dlq.key, entry, letter, cause))
        };
        std::iter::from_fn(next).take(self.limit)
    }
}

/// A selected entry, decoded in full.
pub(crate) struct Found {
    pub dlq: Name,
    /// A key or a queue's name by which it can be read again.
    pub name: Name,
    pub entry: Entry,
    pub letter: DeadLetter,
    pub cause: CauseId,
}

impl Found {
    pub(crate) fn document(&self) -> Document<'_> {
        Document::new(&self.dlq, &self.entry, &self.letter, self.cause)
    }
}

/// Receives every selected entry, oldest first, and may end the scan.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(Found) -> ControlFlow<()>;

/// How a front end follows the scan.
pub(crate) enum Follow<'a> {
    Not,
    /// Entries are handed over instead of being summed up.
    Entries(Listener<'a>),
    /// The summary is shown as it stands after each page.
    Summary(&'a mut dyn FnMut(&Summary)),
}

impl Triage {
    pub(crate) fn read(&self, reader: &mut Reader, client: Client, follow: Follow) -> Report {
        reader.obey(client.cancel);
        let mut tally = Tally::new(self, client.cancel, follow);
        let (policy, reading) = (client.policy, &self.reading);
        let targets = Targets::resolve(reader, policy, &self.asked, reading, client.sink);
        let mut report = Report {
            asked: self.asked.clone(),
            queues: targets.queues,
            states: targets.states,
            unknown: targets.unknown,
            warnings: targets.warnings,
            errors: targets.errors,
            ..Report::default()
        };
        let mut expected = 0;
        for target in targets.list {
            let mut surveyed = match survey(reader, policy, target, reading, &mut report.warnings) {
                Ok(surveyed) => surveyed,
                Err(error) => {
                    report.errors.push(error);
                    continue;
                }
            };
            expected += surveyed.dlq.extent.length;
            // Progress is a courtesy, so a sink that fails does not stop a scan.
            let _ = client.sink.send(&Event::Expected(expected));
            let dlq = surveyed.dlq.clone();
            let mut scanner = dlq.scanner(self.selection.span(), Purpose::Show);
            let scanned = each_page(
                reader,
                &mut scanner,
                &dlq,
                &self.selection,
                tally.detail,
                |entries, verdicts| {
                    let _ = client.sink.send(&Event::Examined(entries.len() as u64));
                    tally.add_page(&mut surveyed, entries, verdicts)
                },
            );
            // Workers change a live key all the time, which is no news.
            report
                .warnings
                .extend(scanner.warning().filter(|_| dlq.context.view.is_dead()));
            if dlq.context.view.is_whole() {
                surveyed.held = dlq.extent.length;
            }
            report.total += surveyed.held;
            report.dlqs.push(surveyed);
            report.fit_in_memory();
            match scanned {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(error)) => {
                    report.errors.extend(error);
                    break;
                }
                Err(error) => report.errors.push(error.into()),
            }
        }
        tally.finish(&mut report);
        if self.group_by.is_none() {
            way_back::fill_in(&mut report, reader, client.policy);
        }
        report
    }

    /// Reads an archive in place of a server. If any DLQs are named, only their entries count.
    pub(crate) fn read_archive(&self, archive: &Archive, client: Client, follow: Follow) -> Report {
        let mut tally = Tally::new(self, client.cancel, follow);
        let mut report = Report::default();
        report
            .warnings
            .extend(archive.contents.cut_off_line.map(Warning::ArchiveCutOff));
        let outcome = archive.entries().and_then(|entries| {
            for archived in entries {
                let Archived {
                    origin, id, body, ..
                } = archived?;
                let (live, Asked { names, states, .. }) = (origin.live.as_ref(), &self.asked);
                let state = live.map_or(State::Dead, |live| live.state);
                let is_named = names.is_empty()
                    || names.contains(&origin.key)
                    || live.is_some_and(|live| names.contains(&live.queue.name));
                if !is_named || states.as_ref().is_some_and(|it| !it.contains(&state)) {
                    continue;
                }
                report.states.insert(state);
                let known = report.dlqs.iter().rposition(|each| {
                    each.dlq.key == origin.key && each.dlq.context.view.held() == [state]
                });
                let at = known.unwrap_or(report.dlqs.len());
                if known.is_none() {
                    let reading = client.policy.reading(&origin.key, &self.reading);
                    report
                        .dlqs
                        .push(Surveyed::new(Dlq::archived(&origin, body.kind(), &reading)));
                }
                let surveyed = &mut report.dlqs[at];
                let mut entry = Entry {
                    locator: id.map_or(Locator::Index(0), Locator::Id),
                    body,
                };
                surveyed.dlq.name_parts(&mut entry);
                surveyed.dlq.extent.length += 1;
                report.total += 1;
                if let ControlFlow::Break(error) = tally.add_page(surveyed, vec![entry], Vec::new())
                {
                    return error.map_or(Ok(()), Err);
                }
            }
            Ok(())
        });
        report.errors.extend(outcome.err());
        if archive.contents.is_empty() {
            report
                .warnings
                .push(Warning::ArchiveEmpty(archive.path.clone()));
        }
        for key in &self.asked.names {
            if report
                .dlqs
                .iter()
                .all(|each| each.dlq.key != *key && each.dlq.context.queue.name != *key)
            {
                report.warnings.push(Warning::NotArchived(key.clone()));
            }
        }
        tally.finish(&mut report);
        for cause in report.summary.causes.values_mut() {
            cause.way_back = WayBack::Archived;
        }
        report
    }
}

impl Surveyed {
    fn new(dlq: Dlq) -> Self {
        Self {
            dlq,
            groups: Vec::new(),
            looks_live: false,
            is_named: true,
            held: 0,
            newest: VecDeque::new(),
            kept_bytes: 0,
        }
    }

    /// Keeps an entry as the newest, and forgets what is then beyond `limit` or takes too much memory.
    fn keep(&mut self, kept: Kept, limit: usize) {
        self.kept_bytes += kept.entry.body.size();
        self.newest.push_back(kept);
        while self.newest.len() > limit || (self.kept_bytes > SHOWN_BYTES && self.newest.len() > 1)
        {
            self.forget_oldest();
        }
    }

    fn forget_oldest(&mut self) {
        if let Some(kept) = self.newest.pop_front() {
            self.kept_bytes -= kept.entry.body.size();
        }
    }
}

fn survey(
    reader: &Reader,
    policy: &Policy,
    target: Target,
    asked: &Reading,
    warnings: &mut Vec<Warning>,
) -> Result<Surveyed> {
    let is_named = matches!(target, Target::Named(_));
    let mut dlq = target.open(reader, policy, asked)?;
    if dlq.context.view.live.is_some() {
        return Ok(Surveyed {
            is_named,
            ..Surveyed::new(dlq)
        });
    }
    let key = &dlq.key.clone();
    warnings.extend(dlq.missing_warning().filter(|_| is_named));
    warnings.extend(dlq.unseen_fields(reader, &asked.mapping)?);
    let looks_live =
        is_named && !policy.dead_letters.contains_key(key) && dlq.looks_live(reader)?;
    if looks_live {
        warnings.push(Warning::LooksLive(key.clone()));
        dlq.context.view.is_doubtful = true;
    }
    match reader.ask(query::reservation(key)) {
        Ok(None) => {}
        Ok(Some(open)) => warnings.push(Warning::OpenReservation {
            from: key.clone(),
            to: open.to,
            count: open.count,
        }),
        Err(error) => warnings.push(Warning::unchecked(
            format!("{key} for an open reservation"),
            error,
        )),
    }
    if dlq.stream.is_none() {
        for framework in FRAMEWORKS {
            match framework.surroundings.borrowed(reader, key, 0) {
                Ok(Some(held)) if held.count > 0 => warnings.push(Warning::Borrowed {
                    key: held.key,
                    count: held.count,
                    by: held.by,
                }),
                Ok(_) => {}
                Err(error) => warnings.push(Warning::unchecked(
                    format!("{key} for entries stranded by its framework's own redrive"),
                    error,
                )),
            }
        }
    }
    let mut groups = Vec::new();
    if let Some(stream) = &dlq.stream {
        let cap = LAG_CAP;
        let question = |group| LagQuestion { stream, group, cap };
        let questions: Vec<_> = stream.groups.iter().map(question).collect();
        let progress = stream.groups.iter().zip(true_lags(reader, &questions));
        groups.extend(progress.map(|(group, lag)| GroupProgress {
            name: group.name.clone(),
            unread: lag.ok(),
            pending: group.pending,
        }));
    }
    Ok(Surveyed {
        groups,
        looks_live,
        is_named,
        ..Surveyed::new(dlq)
    })
}
