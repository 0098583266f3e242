//! Pages through any container, oldest first, in bounded memory.

use super::parts::Parts;
use super::{Cursor, Extent, PageSize, Span, container, sorted_set};
use crate::model::{Body, Entry, Name, Warning};
use crate::store::{Reader, Result};

/// The sizes of jobs are unknown until their parts are read, so that is done for so many at a time,
/// and a page ends once it holds so many bytes.
const JOBS_AT_ONCE: usize = 64;
const JOB_BYTES: usize = 4 << 20;
/// From a server that is far away, so many are read at once if the jobs before them were small.
const FAR_JOBS_AT_ONCE: usize = 512;
/// What `MEMORY USAGE` counts at least for a pending entry, which is in two radix trees.
const PENDING_BYTES: u64 = 560;

pub(crate) struct Scanner {
    parts: Option<Parts>,
    key: Name,
    cursor: Box<dyn Cursor>,
    size: PageSize,
    has_fixed_places: bool,
}

impl Scanner {
    pub(crate) fn new(key: &Name, extent: Extent, span: Span) -> Self {
        let cursor = container(extent.kind).cursor(key, extent, span);
        Self {
            key: key.clone(),
            cursor,
            size: PageSize::new(key, extent.length),
            parts: None,
            has_fixed_places: container(extent.kind).traits().has_fixed_places,
        }
    }

    /// Reads each member of a sorted set together with the other keys of its job.
    pub(crate) fn with_parts(self, parts: Parts) -> Self {
        Self {
            parts: Some(parts),
            ..self
        }
    }

    /// The pending entries of a stream's groups take up memory, which must not pass for large entries.
    pub(crate) fn beside_pending(mut self, count: u64) -> Self {
        self.size.allow_for(count.saturating_mul(PENDING_BYTES));
        self
    }

    /// Completes the leading jobs of the page, and drops the others. It returns those that left the
    /// dead set meanwhile, since their parts would look damaged.
    fn read_parts(&self, reader: &Reader, page: &mut Vec<Entry>) -> Result<Vec<Entry>> {
        let Some(parts) = &self.parts else {
            return Ok(Vec::new());
        };
        let (mut read, mut bytes) = (0, 0);
        while read < page.len() && bytes < JOB_BYTES {
            let are_small = read > 0 && bytes / read * FAR_JOBS_AT_ONCE < JOB_BYTES;
            let at_once = if are_small && reader.is_far() {
                FAR_JOBS_AT_ONCE
            } else {
                JOBS_AT_ONCE
            };
            let end = page.len().min(read + at_once);
            let mut jobs = Vec::new();
            for entry in &mut page[read..end] {
                if let Body::Job(job) = &mut entry.body {
                    jobs.push(&mut **job);
                }
            }
            parts.read(reader, &mut jobs)?;
            bytes += page[read..end]
                .iter()
                .map(|entry| entry.body.size())
                .sum::<usize>();
            read = end;
        }
        page.truncate(read);
        sorted_set::take_out_departed(reader, &self.key, page)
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
                return Ok(page);
            }
            self.pass(&departed, |_| true);
        }
    }

    /// Starts to read the page that follows `page`: see [`Cursor::read_past`]. The function that it
    /// returns reads the rest, and may run while the entries of `page` leave.
    pub(crate) fn peek_past<'a>(
        &'a mut self,
        reader: &Reader,
        page: &'a [Entry],
    ) -> Result<impl FnOnce(&Reader) -> Result<Vec<Entry>> + Send + use<'a>> {
        let count = self.size.entries(reader);
        let mut next = Vec::new();
        if !self.has_fixed_places {
            next = self.cursor.read_past(reader, count, page)?;
        }
        Ok(move |reader: &Reader| {
            if self.has_fixed_places {
                next = self.cursor.read_past(reader, count, page)?;
            }
            self.read_parts(reader, &mut next)?;
            Ok(next)
        })
    }

    /// Makes a page from `peek_past` the latest, once all of the one before it has been passed.
    pub(crate) fn catch_up(&mut self, page: &mut [Entry]) {
        self.cursor.catch_up(page);
        self.size.adapt(page);
    }

    /// See [`Cursor::pass`].
    pub(crate) fn pass(&mut self, examined: &[Entry], removed: impl Fn(usize) -> bool) {
        self.cursor.pass(examined, &removed);
        self.size.pass(examined);
    }

    /// Stays in place, so that the page is read again, after we took `removed` of its entries.
    pub(crate) fn reread(&mut self, removed: u64) {
        self.cursor.forget(removed);
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        self.cursor
            .lost_place()
            .then(|| Warning::LostPlace(self.key.clone()))
    }
}
