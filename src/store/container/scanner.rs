//! Pages through any container, oldest first, in bounded memory.

use std::time::{Duration, Instant};

use super::parts::Parts;
use super::sweep::{self, Sweep};
use super::{Cursor, Extent, PageSize, Span, container, list, sorted_set};
use crate::model::{Body, ContainerKind, Entry, Job, Locator, Name, Warning};
use crate::store::groups::pending_bytes;
use crate::store::stream::GroupInfo;
use crate::store::{Reader, Result};

/// While replies must be tiny, a page is put together from several: up to so many entries or bytes,
/// for so long. Otherwise each entry would be written, and synced to an archive, on its own.
const JOINED_ENTRIES: usize = 250;
const JOINED_BYTES: usize = 1 << 20;
const JOINING: Duration = Duration::from_millis(100);

pub(crate) struct Scanner {
    parts: Option<Parts>,
    key: Name,
    cursor: Box<dyn Cursor>,
    size: PageSize,
    /// How many entries the latest page has.
    page_length: usize,
    has_fixed_places: bool,
    /// What the key held at the start, unless the cursor is a sweep.
    extent: Option<Extent>,
}

impl Scanner {
    pub(crate) fn new(key: &Name, extent: Extent, span: Span) -> Self {
        let cursor = container(extent.kind).cursor(key, extent, span);
        let wanted = match span {
            Span::Oldest(count) | Span::Recent { count, .. } => count,
            Span::All | Span::Ids(_) | Span::After(_) => u64::MAX,
        };
        Self {
            key: key.clone(),
            cursor,
            size: PageSize::new(key, extent.length).at_most(wanted),
            page_length: 0,
            parts: None,
            extent: Some(extent),
            has_fixed_places: container(extent.kind).traits().has_fixed_places,
        }
    }

    pub(super) fn sweeping(key: &Name, length: u64, sweep: Sweep) -> Self {
        let extent = Extent {
            length,
            ..Extent::empty(ContainerKind::List)
        };
        Self {
            cursor: Box::new(sweep),
            extent: None,
            ..Self::new(key, extent, Span::All)
        }
    }

    /// Reads each id together with the other keys of its job, if it has any.
    pub(crate) fn with_parts(self, parts: Parts) -> Self {
        if (parts.layout)(&Job::default()).is_empty() {
            return self;
        }
        Self {
            parts: Some(parts),
            // The members are ids, and their parts are measured as they come.
            size: if self.extent.is_some() {
                self.size.of_ids()
            } else {
                self.size
            },
            ..self
        }
    }

    /// For a stream whose groups are known.
    pub(crate) fn beside(mut self, groups: &[GroupInfo]) -> Self {
        self.size.allow_for(pending_bytes(groups));
        self
    }

    /// Completes the leading jobs of the page, and drops the others. It returns those that left the
    /// key meanwhile, since their parts would look damaged.
    fn read_parts(&self, reader: &Reader, page: &mut Vec<Entry>) -> Result<Vec<Entry>> {
        let Some(parts) = &self.parts else {
            return Ok(Vec::new());
        };
        let mut jobs = Vec::new();
        for entry in page.iter_mut() {
            if let Body::Element(id) = &mut entry.body {
                entry.body = sweep::nested(std::mem::take(id), b"0").body;
            }
            if let Body::Job(job) = &mut entry.body {
                jobs.push(&mut **job);
            }
        }
        let read = parts.read(reader, &mut jobs)?;
        page.truncate(read);
        let is_whole = |entry: &Entry| entry.body.job().is_some_and(Job::has_data);
        let mut still_there = Vec::new();
        match self.extent {
            Some(Extent {
                kind: ContainerKind::SortedSet,
                ..
            }) => return sorted_set::take_out_departed(reader, &self.key, page),
            // Workers take from the oldest end of a list, so an id that is still in it has only moved that way.
            Some(extent) if !page.iter().all(is_whole) => {
                if let Some(Locator::Index(last)) = page.last().map(|entry| &entry.locator) {
                    let count = (last + 1).min(4 * page.len() as u64);
                    still_there = reader.ask(list::elements_from(
                        extent.oldest,
                        &self.key,
                        last + 1 - count,
                        count,
                    ))?;
                }
            }
            _ => {}
        }
        // A cursor must pass every entry in turn, so one that has left stays in the page, marked as gone.
        for entry in page.iter_mut().filter(|entry| !is_whole(entry)) {
            if let Body::Job(job) = &mut entry.body
                && !still_there.contains(&job.member)
            {
                job.score = Job::DEPARTED.into();
            }
        }
        Ok(Vec::new())
    }

    /// The next page, after which the scan moves on. Empty at the end.
    pub(crate) fn next_page(&mut self, reader: &Reader) -> Result<Vec<Entry>> {
        let page = self.peek(reader)?;
        self.pass(&page, |_| false);
        Ok(page)
    }

    /// Counts the `wanted` entries, to the end, a stop, or the page on which there are `enough`.
    pub(crate) fn count(
        &mut self,
        reader: &Reader,
        enough: u64,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Result<u64> {
        let mut count = 0;
        while count < enough
            && let Some(page) = self.page_unless_stopped(reader)?
        {
            count += page.iter().filter(|entry| wanted(entry)).count() as u64;
        }
        Ok(count)
    }

    /// Visits every entry, to the end or a stop.
    pub(crate) fn each(&mut self, reader: &Reader, mut visit: impl FnMut(&Entry)) -> Result<()> {
        while let Some(page) = self.page_unless_stopped(reader)? {
            for entry in &page {
                visit(entry);
            }
        }
        Ok(())
    }

    /// `None` at the end, or once a stop is requested.
    pub(crate) fn page_unless_stopped(&mut self, reader: &Reader) -> Result<Option<Vec<Entry>>> {
        if reader.is_cancelled() {
            return Ok(None);
        }
        Ok(Some(self.next_page(reader)?).filter(|page| !page.is_empty()))
    }

    /// The page at the current position. Empty at the end.
    pub(crate) fn peek(&mut self, reader: &Reader) -> Result<Vec<Entry>> {
        loop {
            let mut page = self.cursor.read(reader, self.size.entries(reader))?;
            let departed = self.read_parts(reader, &mut page)?;
            if !page.is_empty() || departed.is_empty() {
                self.size.adapt(&page);
                self.fill_up(reader, &mut page)?;
                self.page_length = page.len();
                return Ok(page);
            }
            self.pass(&departed, |_| true);
        }
    }

    /// Adds the replies that follow to a page that is tiny only for the server's sake.
    fn fill_up(&mut self, reader: &Reader, page: &mut Vec<Entry>) -> Result<()> {
        let size = |entries: &[Entry]| entries.iter().map(|entry| entry.body.size()).sum::<usize>();
        let started = Instant::now();
        while self.size.is_wary()
            && (1..JOINED_ENTRIES).contains(&page.len())
            && size(page) < JOINED_BYTES
            && started.elapsed() < JOINING
        {
            let count = self.size.entries(reader).min(JOINED_ENTRIES);
            let more = self.cursor.read_past(reader, count, page)?;
            if more.is_empty() {
                break;
            }
            self.size.adapt(&more);
            page.extend(more);
        }
        Ok(())
    }

    /// Starts to read the page that follows `page`: see [`Cursor::read_past`]. The function that it
    /// returns reads the rest, and may run while the entries of `page` leave.
    pub(crate) fn peek_past<'a>(
        &'a mut self,
        reader: &Reader,
        page: &'a [Entry],
    ) -> Result<impl FnOnce(&Reader) -> Result<Vec<Entry>> + Send + use<'a>> {
        // A page that is wary of large entries is left to `peek`, which knows how to fill it up.
        let count = Some(self.size.entries(reader)).filter(|_| !self.size.is_wary());
        let mut next = Vec::new();
        if let Some(count) = count.filter(|_| !self.has_fixed_places) {
            next = self.cursor.read_past(reader, count, page)?;
        }
        Ok(move |reader: &Reader| {
            if let Some(count) = count.filter(|_| self.has_fixed_places) {
                next = self.cursor.read_past(reader, count, page)?;
            }
            self.read_parts(reader, &mut next)?;
            Ok(next)
        })
    }

    /// Makes a page from `peek_past` the latest, once all of the one before it has been passed.
    pub(crate) fn catch_up(&mut self, page: &mut [Entry]) {
        self.cursor.catch_up(page);
        self.page_length = page.len();
        self.size.adapt(page);
    }

    /// See [`Cursor::pass`].
    pub(crate) fn pass(&mut self, examined: &[Entry], removed: impl Fn(usize) -> bool) {
        self.cursor.pass(examined, &removed);
        self.size.pass(examined);
        if examined.len() < self.page_length {
            self.size.shrink_to(examined.len());
        }
    }

    /// Stays in place, so that the page is read again, after we took some of its entries.
    pub(crate) fn reread(&mut self, taken: &[&Entry]) {
        self.cursor.forget(taken);
    }

    /// See [`Cursor::left_behind`].
    pub(crate) fn left_behind(&self) -> Option<(u64, &[u8])> {
        self.cursor.left_behind()
    }

    pub(crate) fn rewind(&mut self) {
        self.cursor.rewind();
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        self.cursor
            .lost_place()
            .then(|| Warning::LostPlace(self.key.clone()))
    }
}
