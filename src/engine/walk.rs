//! The ways of reading the entries that a run decides on.

use std::collections::BTreeSet;

use super::page::Presence;
use super::{Candidate, Run, Verdict, drain};
use crate::framework::Dlq;
use crate::model::{ContainerKind, Entry, Error, Name, Purpose, Result, StreamId, Warning};
use crate::store::stream::Pending;
use crate::store::{
    self, Claims, PendingWalk, Reader, Scanner, Source, Span, Standing, Stream, Write, container,
    query,
};

/// How often in a row a page may shift, with nothing taken by anyone, before the run gives up.
const SHIFTS: u32 = 500;
/// A shorter page is of large entries or ends the queue, so reading ahead would only cost memory.
const READ_AHEAD_FROM: usize = 100;

pub(crate) struct Page {
    pub source: Source,
    pub entries: Vec<Entry>,
    pub claims: Claims,
    /// In a dry run, the entries that a real run would have moved by finishing a reservation.
    pub(super) reserved: BTreeSet<StreamId>,
    /// See [`Candidate::from_here`]. This is the figure for the first entry.
    pub(super) from_here: u64,
}

impl Page {
    pub(crate) fn new(source: Source, entries: Vec<Entry>, claims: Claims) -> Self {
        Self {
            source,
            entries,
            claims,
            reserved: BTreeSet::new(),
            from_here: 0,
        }
    }
}

/// Finishes reading a page. It may run on another thread, while the page before it is written.
pub(crate) type ReadAhead<'a> = Box<dyn FnOnce(&Reader) -> Result<Option<Page>> + Send + 'a>;

/// A walk that leaves out the optional methods moves on with each page, so no gate may cut its pages short.
pub(crate) trait Walk {
    /// The result is `None` at the end.
    fn read(&mut self, run: &mut Run) -> Result<Option<Page>>;

    /// Starts to read the page after `page`, if that can be done before `page` is written.
    fn read_ahead<'a>(&'a mut self, _run: &Run, _page: &'a Page) -> Result<Option<ReadAhead<'a>>> {
        Ok(None)
    }

    /// Brings a page from `read_ahead` up to date, once the page before it is finished.
    fn catch_up(&mut self, _page: &mut Page) {}

    /// Moves past the leading entries of the latest page.
    fn pass(&mut self, _examined: &[Entry], _presence: &[Presence]) {}

    /// Stays in place, because the source changed under the page after we took some of its entries.
    fn reread(&mut self, _run: &Run, _taken: &[&Entry]) -> Result<()> {
        Ok(())
    }

    fn warning(&self) -> Option<Warning> {
        None
    }
}

/// A function that gives the next page is a walk.
impl<F: FnMut(&mut Run) -> Result<Option<Page>>> Walk for F {
    fn read(&mut self, run: &mut Run) -> Result<Option<Page>> {
        self(run)
    }
}

/// Walks a DLQ, oldest first.
pub(crate) struct Scan {
    source: Source,
    scanner: Scanner,
    has_groups: bool,
    counts: bool,
    is_live: bool,
    rotates: bool,
    /// The entries that were passed and are still in the queue.
    left_behind: u64,
    shifts: u32,
    /// The queue's length when the latest series of shifts began.
    length_at_shift: u64,
}

impl Scan {
    pub(crate) fn new(dlq: &Dlq, span: Span, purpose: Purpose) -> Self {
        Self {
            source: dlq.source(),
            scanner: dlq.scanner(span, purpose),
            has_groups: dlq.has_groups(),
            counts: false,
            is_live: !dlq.context.view.is_dead(),
            rotates: false,
            left_behind: dlq.handled,
            shifts: 0,
            length_at_shift: u64::MAX,
        }
    }

    /// Also takes the entries that the DLQ's own groups have not finished.
    pub(crate) fn take_unread(&mut self) {
        if self.source.standing == Standing::Finished {
            self.source.standing = Standing::Any;
        }
    }

    /// See [`Source::decisive_fields`].
    pub(crate) fn compare_only(&mut self, fields: &'static [&'static str]) {
        self.source.decisive_fields = fields;
    }

    /// Moves what stays in a list to its newest end, page by page. Every page is then at the oldest
    /// end, where taking from it is quick.
    pub(crate) fn rotate(&mut self) {
        self.rotates = true;
    }

    /// Fills in [`Candidate::from_here`]. Other runs may be at work, so the length is read anew for each page.
    pub(crate) fn counting(self) -> Self {
        Self {
            counts: true,
            ..self
        }
    }

    fn length(&self, run: &Run) -> Result<u64> {
        Ok(run
            .reader
            .ask(query::length(&self.source.key, self.source.kind))?)
    }
}

/// The entries as a page, with what the source's groups hold of them. It is `None` without entries.
fn page_of(
    reader: &Reader,
    source: &Source,
    has_groups: bool,
    entries: Vec<Entry>,
) -> Result<Option<Page>> {
    if entries.is_empty() {
        return Ok(None);
    }
    let claims = if has_groups {
        Claims::read(reader, &source.key, &entries)?
    } else {
        Claims::default()
    };
    Ok(Some(Page::new(source.clone(), entries, claims)))
}

impl Walk for Scan {
    fn read(&mut self, run: &mut Run) -> Result<Option<Page>> {
        if self.rotates
            && !run.is_dry()
            && let Some((count @ 1.., last)) = self.scanner.left_behind()
        {
            run.commit(&Write::Rotate {
                list: &self.source,
                count,
                last,
            })?;
            self.scanner.rewind();
        }
        let entries = self.scanner.peek(run.reader)?;
        let Some(mut page) = page_of(run.reader, &self.source, self.has_groups, entries)? else {
            return Ok(None);
        };
        let first = page.entries[0].stream_id().unwrap_or(StreamId::MAX);
        page.reserved = run.reserved(&self.source.key, first);
        if self.counts {
            page.from_here = self
                .length(run)?
                .saturating_sub(self.left_behind + page.reserved.len() as u64);
        }
        Ok(Some(page))
    }

    fn read_ahead<'a>(&'a mut self, run: &Run, page: &'a Page) -> Result<Option<ReadAhead<'a>>> {
        if self.counts
            || self.rotates
            || page.entries.len() < READ_AHEAD_FROM
            || !page.reserved.is_empty()
        {
            return Ok(None);
        }
        let (source, has_groups) = (&self.source, self.has_groups);
        let rest = self.scanner.peek_past(run.reader, &page.entries)?;
        Ok(Some(Box::new(move |reader| {
            page_of(reader, source, has_groups, rest(reader)?)
        })))
    }

    fn catch_up(&mut self, page: &mut Page) {
        self.scanner.catch_up(&mut page.entries);
    }

    fn pass(&mut self, examined: &[Entry], presence: &[Presence]) {
        self.scanner
            .pass(examined, |at| presence[at] != Presence::Stays);
        self.left_behind += presence
            .iter()
            .filter(|&&entry| entry == Presence::Stays)
            .count() as u64;
        self.length_at_shift = u64::MAX;
    }

    fn reread(&mut self, run: &Run, taken: &[&Entry]) -> Result<()> {
        self.scanner.reread(taken);
        // The change may be a group that was created since the run began.
        self.has_groups = container(self.source.kind).traits().has_groups;
        let length = self.length(run)?;
        if taken.is_empty() && length >= self.length_at_shift {
            self.shifts += 1;
        } else {
            (self.shifts, self.length_at_shift) = (0, length);
        }
        if self.shifts >= SHIFTS {
            return Err(Error::KeepsShifting(self.source.key.clone()));
        }
        Ok(())
    }

    fn warning(&self) -> Option<Warning> {
        // Workers change a live key all the time, which is no news.
        self.scanner.warning().filter(|_| !self.is_live)
    }
}

/// Carries out `decide` for each pending entry of the group that is `wanted`.
pub(crate) fn drain_pending(
    run: &mut Run,
    stream: &Stream,
    group: &Name,
    wanted: impl Fn(&Pending) -> bool,
    decide: impl Fn(&Pending, &Entry) -> Verdict + Send,
) -> Result<()> {
    let mut pending = PendingWalk::new(stream, group);
    let next_page = |reader: &Reader| pending.next_page(reader, &wanted);
    drain_stream(
        run,
        &stream.key,
        next_page,
        move |Candidate { entry, claims, .. }| match claims.on(entry).next() {
            Some((_, Some(row))) => decide(row, entry),
            _ => Verdict::PASS,
        },
    )
}

/// Carries out `decide` for each entry of the stream `key` that `next_page` gives.
pub(crate) fn drain_stream(
    run: &mut Run,
    key: &Name,
    mut next_page: impl FnMut(&Reader) -> store::Result<Option<(Vec<Entry>, Claims)>>,
    decide: impl Fn(Candidate) -> Verdict + Send,
) -> Result<()> {
    let mut walk = |run: &mut Run| {
        let source = Source::new(key, ContainerKind::Stream);
        let found = next_page(run.reader)?;
        Ok(found.map(|(entries, claims)| Page::new(source, entries, claims)))
    };
    drain(run, &mut walk, move |candidate| decide(candidate).into())
}
