//! One run of an operation: its server, its policy, and where its events go.

use std::collections::{BTreeSet, HashMap};

use super::agreement::Draft;
use super::{Agreement, Event, Flow, Report, Sink};
use crate::archive::{ArchiveWriter, Custody, Place};
use crate::framework::{Dlq, Reading, Standpoint};
use crate::model::{Entry, Error, Fault, Name, Result, Skip, StreamId, Warning};
use crate::policy::Policy;
use crate::store::{
    self, Commit, Extent, Outcome, Reader, Settled, Settlement, Write, Writer, query, stream,
};

pub(crate) struct Run<'a> {
    pub reader: &'a Reader,
    pub policy: &'a Policy,
    pub(super) writer: Option<&'a Writer>,
    /// The plan that the user accepted. The run takes nothing else.
    pub(super) agreed: Option<Agreement>,
    /// What this run has counted, if it is a plan that will be put to the user.
    pub(super) draft: Option<Draft>,
    sink: &'a mut dyn Sink,
    /// The sink's first failure, which stops the run after the batch in flight.
    pub(super) sink_error: Option<Error>,
    pub(super) archive: Option<ArchiveWriter>,
    /// The key on which the server keeps a receipt for that archive.
    receipt: Option<Name>,
    /// See [`Reader::identities`]. They are asked for once live jobs are archived.
    pub(super) identities: Vec<String>,
    /// How many entries the keys that were begun on hold.
    expected: u64,
    /// In a dry run, the entries that are in each stream only because a reservation was not finished.
    reserved: HashMap<Name, BTreeSet<StreamId>>,
    report: Report,
}

impl<'a> Run<'a> {
    pub(crate) fn dry(reader: &'a Reader, policy: &'a Policy, sink: &'a mut dyn Sink) -> Self {
        Self {
            reader,
            policy,
            writer: None,
            agreed: None,
            draft: None,
            sink,
            sink_error: None,
            archive: None,
            receipt: None,
            identities: Vec::new(),
            expected: 0,
            reserved: HashMap::new(),
            report: Report::default(),
        }
    }

    pub(crate) fn live(writer: &'a Writer, policy: &'a Policy, sink: &'a mut dyn Sink) -> Self {
        Self {
            writer: Some(writer),
            ..Self::dry(writer.reader(), policy, sink)
        }
    }

    pub(crate) fn held_to(self, agreed: Option<Agreement>) -> Self {
        Self { agreed, ..self }
    }

    /// Like `perform`, for a plan that a later run will be held to.
    pub(crate) fn propose(
        mut self,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> (Report, Agreement) {
        self.draft = Some(Draft::default());
        self.attempt(work);
        let agreement = self.draft.take().unwrap_or_default().finish();
        (self.finish(), agreement)
    }

    /// Does the work, and reports what it did even if it failed half-way.
    pub(crate) fn perform(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Report {
        self.attempt(work);
        self.finish()
    }

    fn finish(mut self) -> Report {
        self.close_archive();
        if let Some(count @ 1..) = self.writer.map(Writer::take_contested) {
            self.warn(Warning::Contested(count));
        }
        if self.reader.is_cancelled() {
            self.emit(Event::Cancelled);
        } else if self.report.errors.is_empty()
            && self.report.halted.is_none()
            && let Some(count @ 1..) = self.agreed.as_ref().map(Agreement::untaken)
        {
            self.warn(Warning::ChangedSincePlan(count));
        }
        Report {
            dry_run: self.is_dry(),
            ..self.report
        }
    }

    /// Does a part of the work whose failure need not stop the rest.
    pub(crate) fn attempt(&mut self, part: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = part(self) {
            self.emit(Event::Failed(error));
        }
    }

    pub(crate) fn is_dry(&self) -> bool {
        self.writer.is_none()
    }

    /// Whether a gate has stopped the run, to protect a queue.
    pub(crate) fn is_halted(&self) -> bool {
        self.report.halted.is_some()
    }

    /// How many entries have been dealt with so far, in the `wanted` ways.
    pub(crate) fn count(&self, wanted: impl Fn(&Flow) -> bool) -> u64 {
        self.report.count(wanted)
    }

    pub(crate) fn moved(&self) -> u64 {
        self.report.moved()
    }

    pub(crate) fn skipped(&self) -> u64 {
        self.report.skipped()
    }

    pub(crate) fn emit(&mut self, event: Event) {
        let is_news =
            !matches!(&event, Event::Warning(warning) if !self.report.warnings.is_news(warning));
        if is_news && let Err(error) = self.sink.send(&event) {
            self.sink_error.get_or_insert(error);
        }
        self.report.fold(event);
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        self.emit(Event::Warning(warning));
    }

    /// Tells of one entry that stays.
    pub(crate) fn skip(&mut self, skip: Skip, id: String) {
        let id = Some(id);
        self.emit(Event::Skipped { skip, count: 1, id });
    }

    pub(super) fn sink_wants_records(&self) -> bool {
        self.sink.wants_records()
    }

    pub(super) fn wants_record_of_move(&self) -> bool {
        self.sink_wants_records() || self.report.wants_move()
    }

    /// From now on, saves each entry there before it leaves its queue.
    pub(crate) fn archive_to(&mut self, place: Option<Place>, dlq: &Dlq) {
        if self.archive.as_ref().map(ArchiveWriter::place) != place.as_ref() {
            self.close_archive();
            self.archive = place.map(ArchiveWriter::new);
        }
        if let Some(archive) = &mut self.archive {
            archive.turn_to(dlq.origin());
            if dlq.context.view.live.is_some() && self.identities.is_empty() {
                self.identities = self.reader.identities();
            }
        }
    }

    /// Copies entries to the archive, if there is one.
    pub(crate) fn copy<'e>(
        &mut self,
        entries: impl ExactSizeIterator<Item = (&'e Entry, Option<&'e Standpoint>)>,
    ) -> Result<()> {
        match &mut self.archive {
            Some(archive) if entries.len() > 0 => archive
                .append(entries, &Custody::Copied(self.identities.clone()))
                .map(drop),
            _ => Ok(()),
        }
    }

    /// This comes before the first live job is archived, so that a missing receipt never means that none was taken.
    pub(super) fn open_receipt(&mut self, key: &Name) -> Result<()> {
        if let (Some(archive), None) = (&self.archive, &self.receipt) {
            self.commit(&Write::OpenReceipt(key, archive.id()))?;
            self.receipt = Some(key.clone());
        }
        Ok(())
    }

    /// Ends the work on a key of live jobs, all of whose batches are accounted for.
    pub(crate) fn close_receipt(&mut self) -> Result<()> {
        if let (Some(archive), Some(key)) = (&mut self.archive, self.receipt.take()) {
            archive.settle()?;
            let id = archive.id();
            self.commit(&Write::CloseReceipt(&key, id))?;
        }
        Ok(())
    }

    /// Whether the run must not go on to another key.
    pub(crate) fn is_over(&self) -> bool {
        self.is_halted() || self.report.reached_max || self.reader.is_cancelled()
    }

    /// Whether every entry is archived, so that a restore could undo the run.
    pub(crate) fn has_exact_archive(&self) -> bool {
        self.archive
            .as_ref()
            .is_some_and(|archive| !archive.is_for_doubts())
    }

    pub(crate) fn close_archive(&mut self) {
        if let Some(path) = self.archive.take().and_then(ArchiveWriter::close) {
            self.emit(Event::Archived(path));
        }
    }

    /// Tells what is to be known of a DLQ that was just opened, and holds it to what was agreed.
    pub(crate) fn begin_on(&mut self, mut dlq: Dlq, reading: &Reading) -> Result<Dlq> {
        if let Some(warning) = dlq.missing_warning() {
            self.warn(warning);
        }
        for warning in dlq.unseen_fields(self.reader, &reading.mapping)? {
            self.warn(warning);
        }
        dlq.extent = self.as_agreed(&dlq.key, dlq.extent);
        self.expected += dlq.extent.length;
        self.emit(Event::Expected(self.expected));
        Ok(dlq)
    }

    /// Reports what that DLQ holds now, or would hold.
    pub(crate) fn count_remaining(&mut self, dlq: &Dlq) {
        if dlq.context.view.live.is_some() {
            return;
        }
        if self.is_dry() {
            let gone = self.report.count(|flow| flow.from == dlq.key)
                + self.reserved(&dlq.key, StreamId::MIN).len() as u64;
            self.emit(Event::Remaining(dlq.extent.length.saturating_sub(gone)));
        } else if let Ok(length) = self.reader.ask(query::length(&dlq.key, dlq.extent.kind)) {
            self.emit(Event::Remaining(length.saturating_sub(dlq.handled)));
        }
    }

    /// Makes a write that is about no entries. A dry run leaves it out.
    pub(crate) fn commit(&self, write: &Write) -> store::Result<()> {
        match self.writer.map(|writer| writer.commit(write)).transpose()? {
            Some(Outcome::Done {
                then: Some(error), ..
            }) => Err(error),
            _ => Ok(()),
        }
    }

    /// Trims one batch of finished entries from before this id, and says whether there were any.
    pub(crate) fn trim(&mut self, flow: &Flow, before: StreamId) -> Result<bool> {
        self.emit(Event::Writing);
        let write = Write::Trim(&flow.from, before);
        let Some(Outcome::Done { receipts, then }) = self
            .writer
            .map(|writer| writer.commit(&write))
            .transpose()?
        else {
            return Ok(false);
        };
        self.emit(Event::Done(flow.clone(), receipts.len() as u64));
        self.emit(Event::Examined(receipts.len() as u64));
        then.map_or(Ok(!receipts.is_empty()), |error| Err(error.into()))
    }

    /// The extent, but for what came after the plan that was agreed to.
    pub(crate) fn as_agreed(&mut self, key: &Name, extent: Extent) -> Extent {
        self.emit(Event::Opened);
        if let Some(draft) = &mut self.draft {
            draft.extents.insert(key.clone(), extent);
        }
        self.agreed
            .as_ref()
            .map_or(extent, |agreed| agreed.within(key, extent))
    }

    /// Counts a selected entry, for work that does not go through the loop. It says whether the
    /// agreed plan, if there is one, covers the entry.
    pub(crate) fn counts_in(&mut self, key: &Name, entry: &Entry) -> bool {
        if let Some(draft) = &mut self.draft {
            draft.count(key, entry);
        }
        self.agreed
            .as_mut()
            .is_none_or(|agreed| agreed.take(key, entry))
    }

    /// Ends the reservation that is open on `key`, and says how it ended.
    pub(crate) fn settle(
        &self,
        key: &Name,
        settlement: Settlement,
    ) -> store::Result<Option<Settled>> {
        self.commit(&Write::Settle(key, settlement))?;
        Ok(self.writer.and_then(|writer| writer.take_settled().pop()))
    }

    /// Finishes the reservation that an earlier run left open on `key`, if there is one.
    pub(crate) fn resume(&mut self, key: &Name) -> Result<()> {
        let open = match self.reader.ask(query::reservation(key)) {
            // Every script looks again before it takes anything.
            Err(error) if error.fault() == Fault::Denied => {
                self.warn(Warning::unchecked(
                    format!("{key} for an open reservation"),
                    error,
                ));
                None
            }
            open => open?,
        };
        let Some(open) = open else { return Ok(()) };
        if self.is_dry() {
            self.reserved.insert(key.clone(), self.still_queued(key)?);
            self.emit(Event::Resumed(open.count));
            self.warn(Warning::PlanBesideReservation {
                from: key.clone(),
                to: open.to,
                count: open.count,
            });
            return Ok(());
        }
        self.emit(Event::Writing);
        if let Some(settled) = self.settle(key, Settlement::Finish)? {
            self.note_settled(settled);
        }
        Ok(())
    }

    /// The entries of the open reservation that are still in the stream `key`.
    fn still_queued(&self, key: &Name) -> Result<BTreeSet<StreamId>> {
        let ids = self.reader.ask(query::reserved_entries(key))?;
        let mut queued = BTreeSet::new();
        for (&id, exists) in ids.iter().zip(
            self.reader
                .ask_all(ids.iter().map(|&id| stream::exists(key, id))),
        ) {
            if exists? {
                queued.insert(id);
            }
        }
        Ok(queued)
    }

    /// The entries of `key`, from `first` on, that a real run would have moved in `resume`.
    pub(super) fn reserved(&self, key: &Name, first: StreamId) -> BTreeSet<StreamId> {
        self.reserved
            .get(key)
            .into_iter()
            .flat_map(|ids| ids.range(first..))
            .copied()
            .collect()
    }

    pub(super) fn note_settled(&mut self, settled: Settled) {
        match settled.given_back {
            None => self.emit(Event::Resumed(settled.count)),
            Some(why) => self.warn(Warning::ReservationGivenBack {
                to: settled.to,
                count: settled.count,
                why: why.into(),
            }),
        }
    }
}
