//! The one engine under redrive, repair, purge and enforce.
//!
//! A job decides what becomes of each entry of a page, and a [`Run`] carries that out in bounded
//! batches. A dry run is the same run without a writer.

mod ahead;
mod backlog;
mod canary;
mod drain;
mod ledger;
mod mover;
mod pace;
pub(crate) mod purge;
pub(crate) mod quarantine;
pub(crate) mod redrive;
pub(crate) mod repair;
mod report;
pub(crate) mod restore;
mod targets;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

pub(crate) use ahead::Decoded;
pub(crate) use backlog::MaxBacklog;
pub(crate) use drain::{Drain, Planner};
pub(crate) use mover::{Decision, Hooks, Move};
pub(crate) use report::{Action, Flow, Record, Report};

use crate::archive::{ArchiveWriter, Place};
use crate::model::{Name, StreamId};
use crate::store::{Fault, Reader, Settled, StoreError, Writer, query, streams};
use crate::words::counted;

/// Follows a run as it goes.
pub(crate) trait Observer {
    /// How many entries will be looked at.
    fn expect(&mut self, _entries: u64) {}
    fn examined(&mut self, _entries: u64) {}
    /// What the run is waiting for, or `None` once it goes on.
    fn waiting(&mut self, _reason: Option<&str>) {}
    fn warn(&mut self, _warning: &str) {}
    /// Whether `record` should be called for every entry.
    fn wants_records(&self) -> bool {
        false
    }
    /// An error stops the run.
    fn record(&mut self, _record: &Record) -> Result<()> {
        Ok(())
    }
}

/// Follows nothing.
impl Observer for () {}

pub(crate) struct Run<'a> {
    pub reader: &'a Reader,
    writer: Option<&'a Writer>,
    observer: &'a mut dyn Observer,
    archive: Option<ArchiveWriter>,
    /// In a dry run, the entries that are in each stream only because a reservation was not finished.
    reserved: HashMap<Name, BTreeSet<StreamId>>,
    pub report: Report,
}

impl<'a> Run<'a> {
    pub(crate) fn dry(reader: &'a Reader, observer: &'a mut dyn Observer) -> Self {
        Self {
            reader,
            writer: None,
            observer,
            archive: None,
            reserved: HashMap::new(),
            report: Report { dry_run: true, ..Report::default() },
        }
    }

    pub(crate) fn live(writer: &'a Writer, observer: &'a mut dyn Observer) -> Self {
        Self {
            reader: writer.reader(),
            writer: Some(writer),
            observer,
            archive: None,
            reserved: HashMap::new(),
            report: Report::default(),
        }
    }

    /// Runs a job, and reports what it did even if it failed half-way.
    pub(crate) fn perform(mut self, job: impl FnOnce(&mut Self) -> Result<()>) -> Report {
        self.attempt(job);
        self.archive_to(None);
        self.report.signal = self.reader.stop().signal();
        self.report
    }

    /// Runs a part of a job whose failure need not stop the rest.
    pub(crate) fn attempt(&mut self, part: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = part(self) {
            let message = format!("{error:#}");
            if error.downcast_ref::<StoreError>().is_none_or(|error| error.fault == Fault::WrongType) {
                self.report.misconfigured.push(message.clone());
            }
            self.report.fail(message);
        }
    }

    pub(crate) fn is_dry(&self) -> bool {
        self.writer.is_none()
    }

    pub(crate) fn warn(&mut self, warning: impl AsRef<str>) {
        let warning = warning.as_ref();
        if self.report.note_warning(warning) {
            self.observer.warn(warning);
        }
    }

    /// From now on, saves each entry there before it leaves its queue.
    pub(crate) fn archive_to(&mut self, place: Option<Place>) {
        let finished = std::mem::replace(&mut self.archive, place.map(ArchiveWriter::new));
        self.report.archives.extend(finished.as_ref().and_then(ArchiveWriter::path).map(Into::into));
    }

    /// Finishes the reservation that an earlier run left open on `key`, if there is one.
    pub(crate) fn resume(&mut self, key: &Name) -> Result<()> {
        match (self.reader.ask(query::reservation(key)), self.writer) {
            (Ok(None), _) => {}
            (Ok(Some(open)), None) => {
                self.report.resumed += open.count;
                self.reserved.insert(key.clone(), self.still_queued(key)?);
                self.warn(format!("an open reservation holds {} on the way from {key} to {}; a real run settles that first, so this plan may be off by as many; for an exact one, run `redlq repair reservations` first", counted(open.count, "entry"), open.to));
            }
            (Ok(Some(_)), Some(writer)) => {
                writer.settle_open(key, false)?.into_iter().for_each(|settled| self.note_settled(settled))
            }
            // Every script looks again before it takes anything.
            (Err(error), _) if error.fault == Fault::Denied => {
                self.warn(format!("could not check {key} for an open reservation: {error}"))
            }
            (Err(error), _) => return Err(error.into()),
        }
        Ok(())
    }

    /// The entries of the open reservation that are still in the stream `key`.
    fn still_queued(&self, key: &Name) -> Result<BTreeSet<StreamId>> {
        let ids = self.reader.ask(query::reserved_entries(key))?;
        let found = self.reader.ask_all(ids.iter().map(|&id| streams::exists(key, id)));
        let queued = ids
            .into_iter()
            .zip(found)
            .filter_map(|(id, found)| found.map(|found| found.then_some(id)).transpose());
        Ok(queued.collect::<Result<_, _>>()?)
    }

    /// The entries of `key`, from `first` on, that a real run would have moved in `resume`.
    fn reserved(&self, key: &Name, first: StreamId) -> impl Iterator<Item = StreamId> {
        self.reserved.get(key).into_iter().flat_map(move |ids| ids.range(first..)).copied()
    }

    fn note_settled(&mut self, settled: Settled) {
        match settled.given_back {
            None => self.report.resumed += settled.count,
            Some(why) => self.warn(format!(
                "another run's reservation of {} for {} was given back: {why}",
                counted(settled.count, "entry"),
                settled.to
            )),
        }
    }
}
