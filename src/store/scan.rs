//! Pages through a stream or a list, oldest first, in bounded memory.

use super::bookmark::Bookmark;
use super::error::{Fault, Result};
use super::reader::Reader;
use super::streams::ENTRY_OVERHEAD;
use super::{query, streams};
use crate::model::{Container, Entry, Name, StreamId};

const PAGE_BYTES: usize = 1 << 20;
const PAGE_ENTRIES: usize = 500;

/// Entry sizes are unknown until read, so pages start small and follow what comes back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageSize(usize);

impl Default for PageSize {
    fn default() -> Self {
        Self(4)
    }
}

impl PageSize {
    /// For entries whose size in a reply is known beforehand.
    pub(crate) fn for_weight(entry_weight: usize) -> Self {
        Self((PAGE_BYTES / entry_weight.max(1)).clamp(1, PAGE_ENTRIES))
    }

    pub(crate) fn entries(self) -> usize {
        self.0
    }

    pub(crate) fn adapt<'a>(&mut self, page: impl IntoIterator<Item = &'a Entry>) {
        let (count, bytes) =
            page.into_iter().fold((0, 0), |(count, bytes), entry| (count + 1, bytes + entry.body.size()));
        if let Some(mean) = bytes.checked_div(count) {
            self.0 = Self::for_weight(mean + ENTRY_OVERHEAD).0.min(self.0 * 4);
        }
    }
}

/// What a queue held at one moment. A scan ends there, so it never meets what arrives later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub container: Container,
    pub length: u64,
    /// The last id of a stream.
    pub end: StreamId,
}

impl Extent {
    pub(crate) fn empty(container: Container) -> Self {
        Self { container, length: 0, end: StreamId::MIN }
    }

    pub(crate) fn of_stream(info: &streams::StreamInfo) -> Self {
        Self { container: Container::Stream, length: info.length, end: info.last_generated }
    }

    pub(crate) fn read(reader: &Reader, key: &Name, container: Container) -> Result<Self> {
        match container {
            Container::List => {
                Ok(Self { length: reader.ask(query::length(key, container))?, ..Self::empty(container) })
            }
            Container::Stream => match reader.ask(streams::info(key)) {
                Ok(info) => Ok(Self::of_stream(&info)),
                Err(error) if error.fault == Fault::NoSuchKey => Ok(Self::empty(container)),
                Err(error) => Err(error),
            },
        }
    }
}

enum Position {
    Stream { after: StreamId, until: StreamId },
    List(Bookmark),
}

pub(crate) struct Scanner {
    key: Name,
    position: Position,
    size: PageSize,
}

impl Scanner {
    pub(crate) fn new(key: &Name, extent: Extent) -> Self {
        match extent.container {
            Container::Stream => Self::between(key, StreamId::MIN, extent.end),
            Container::List => Self::slice(key, 0, extent.length),
        }
    }

    /// The entries of a stream with ids in `(after, until]`.
    pub(crate) fn between(key: &Name, after: StreamId, until: StreamId) -> Self {
        Self::at(key, Position::Stream { after, until })
    }

    /// `count` elements of a list, from `index`.
    pub(crate) fn slice(key: &Name, index: u64, count: u64) -> Self {
        Self::at(key, Position::List(Bookmark::new(index, count)))
    }

    fn at(key: &Name, position: Position) -> Self {
        Self { key: key.clone(), position, size: PageSize::default() }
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
            page.iter().for_each(&mut visit);
        }
        Ok(())
    }

    /// `None` at the end, or once a stop is requested.
    fn page_unless_stopped(&mut self, reader: &Reader) -> Result<Option<Vec<Entry>>> {
        if reader.stop().requested() {
            return Ok(None);
        }
        Ok(Some(self.next_page(reader)?).filter(|page| !page.is_empty()))
    }

    /// The page at the current position. Empty at the end.
    pub(crate) fn peek(&mut self, reader: &Reader) -> Result<Vec<Entry>> {
        let page = self.peek_past(reader, &[])?;
        self.size.adapt(&page);
        Ok(page)
    }

    /// The page that follows `page`, the latest, without moving on. Empty at the end, and if a list
    /// has shifted in between.
    pub(crate) fn peek_past(&mut self, reader: &Reader, page: &[Entry]) -> Result<Vec<Entry>> {
        let (key, count) = (&self.key, self.size.entries());
        match &mut self.position {
            Position::Stream { after, until } => {
                match page.last().and_then(Entry::stream_id).unwrap_or(*after) {
                    after if after >= *until => Ok(Vec::new()),
                    after => reader.ask(streams::entries(key, after, *until, count)),
                }
            }
            Position::List(bookmark) if page.is_empty() => bookmark.read(reader, key, count),
            Position::List(bookmark) => bookmark.read_past(reader, key, count, page),
        }
    }

    /// Makes a page from `peek_past` the latest, once all of the one before it has been passed.
    pub(crate) fn take_up(&mut self, page: &mut [Entry]) {
        if let Position::List(bookmark) = &self.position {
            bookmark.renumber(page);
        }
        self.size.adapt(&*page);
    }

    /// Moves past the leading entries of the latest page. `removed` says, by position in the page,
    /// which of them have left the queue.
    pub(crate) fn pass(&mut self, examined: &[Entry], removed: impl Fn(usize) -> bool) {
        match &mut self.position {
            Position::Stream { after, .. } => {
                *after = examined.last().and_then(Entry::stream_id).unwrap_or(*after)
            }
            Position::List(bookmark) => bookmark.pass(examined, removed),
        }
    }

    /// Stays in place, so that the page is read again, after `removed` of its elements left.
    pub(crate) fn reread(&mut self, removed: u64) {
        if let Position::List(bookmark) = &mut self.position {
            bookmark.forget(removed);
        }
    }

    /// What to tell the user, if the scan lost its place in a list.
    pub(crate) fn warning(&self) -> Option<String> {
        matches!(&self.position, Position::List(bookmark) if bookmark.estimated).then(|| {
            format!("another client changed {} while it was read, so some entries may have been counted twice or passed over; run again to be sure", self.key)
        })
    }
}
