//! Pages through a stream or a list, oldest first, in bounded memory.

use super::error::{Fault, Result};
use super::reader::Reader;
use super::streams::ENTRY_OVERHEAD;
use super::{query, streams};
use crate::model::{Body, Container, Entry, Locator, Name, StreamId};

const PAGE_BYTES: usize = 1 << 20;
const PAGE_ENTRIES: usize = 500;
/// How far past its old index an element is looked for, after others pushed to the head.
const SHIFT_SEARCH: u64 = 10_000;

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

#[derive(Clone)]
enum Position {
    Stream {
        after: StreamId,
        until: StreamId,
    },
    /// `anchor` is the element just before `index`, by which a shift of the list is noticed.
    List {
        index: u64,
        left: u64,
        anchor: Option<Vec<u8>>,
    },
}

#[derive(Clone)]
pub(crate) struct Scanner {
    key: Name,
    position: Position,
    size: PageSize,
    /// Another client removed the element that marked our place, so some may be read twice.
    pub restarted: bool,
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
        Self::at(key, Position::List { index, left: count, anchor: None })
    }

    fn at(key: &Name, position: Position) -> Self {
        Self { key: key.clone(), position, size: PageSize::default(), restarted: false }
    }

    /// The next page, after which the scan moves on. Empty at the end.
    pub(crate) fn next_page(&mut self, reader: &Reader) -> Result<Vec<Entry>> {
        let page = self.peek(reader)?;
        self.pass(&page, |_| false);
        Ok(page)
    }

    /// Counts the `wanted` entries, to the end, a stop, or the page on which there are `enough`.
    pub(crate) fn count(
        mut self,
        reader: &Reader,
        enough: u64,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Result<u64> {
        let mut count = 0;
        while count < enough && !reader.stop().requested() {
            match &self.next_page(reader)?[..] {
                [] => break,
                page => count += page.iter().filter(|entry| wanted(entry)).count() as u64,
            }
        }
        Ok(count)
    }

    /// The page at the current position. Empty at the end.
    pub(crate) fn peek(&mut self, reader: &Reader) -> Result<Vec<Entry>> {
        let count = self.size.entries();
        let page = match &mut self.position {
            Position::Stream { after, until } if *after >= *until => Vec::new(),
            Position::Stream { after, until } => {
                reader.ask(streams::entries(&self.key, *after, *until, count))?
            }
            Position::List { left: 0, .. } => Vec::new(),
            Position::List { index, left, anchor } => loop {
                let lead = u64::from(anchor.is_some());
                let wanted = (count as u64).min(*left) + lead;
                let mut elements = reader.ask(query::elements(&self.key, *index - lead, wanted))?.into_iter();
                let Some(expected) =
                    anchor.as_ref().filter(|expected| elements.next().as_ref() != Some(expected))
                else {
                    let entry =
                        |(index, bytes)| Entry { locator: Locator::Index(index), body: Body::Element(bytes) };
                    break (*index..).zip(elements).map(entry).collect();
                };
                let found = reader.ask(query::positions(&self.key, expected, *index + SHIFT_SEARCH))?;
                match found.into_iter().min_by_key(|at| at.abs_diff(*index - 1)) {
                    Some(at) => *index = at + 1,
                    None => {
                        // Starting again may read elements twice, but misses none.
                        (*left, *index, *anchor) = (*left + *index, 0, None);
                        self.restarted = true;
                    }
                }
            },
        };
        self.size.adapt(&page);
        Ok(page)
    }

    /// The page that follows `page`, the latest, without moving on. Empty at the end, and if a list
    /// has shifted in between.
    pub(crate) fn peek_past(&self, reader: &Reader, page: &[Entry]) -> Result<Vec<Entry>> {
        let mut scout = Self { restarted: false, ..self.clone() };
        scout.pass(page, |_| false);
        let expected = scout.index();
        let next = scout.peek(reader)?;
        Ok(if scout.restarted || scout.index() != expected { Vec::new() } else { next })
    }

    /// Makes a page from `peek_past` the latest, once all of the one before it has been passed.
    pub(crate) fn take_up(&mut self, page: &mut [Entry]) {
        if let Some(first) = self.index() {
            page.iter_mut().zip(first..).for_each(|(entry, index)| entry.locator = Locator::Index(index));
        }
        self.size.adapt(&*page);
    }

    fn index(&self) -> Option<u64> {
        match self.position {
            Position::List { index, .. } => Some(index),
            Position::Stream { .. } => None,
        }
    }

    /// Moves past the leading entries of the latest page. `removed` says, by position in the page,
    /// which of them have left the queue.
    pub(crate) fn pass(&mut self, examined: &[Entry], removed: impl Fn(usize) -> bool) {
        match &mut self.position {
            Position::Stream { after, .. } => {
                *after = examined.last().and_then(Entry::stream_id).unwrap_or(*after)
            }
            Position::List { index, left, anchor } => {
                *left = left.saturating_sub(examined.len() as u64);
                let mut kept = examined.iter().enumerate().filter(|(at, _)| !removed(*at));
                if let Some((_, Entry { body: Body::Element(last), .. })) = kept.next_back() {
                    *anchor = Some(last.clone());
                    *index += 1 + kept.count() as u64;
                }
            }
        }
    }

    /// Stays in place, so that the page is read again, after `removed` of its elements left.
    pub(crate) fn reread(&mut self, removed: u64) {
        if let Position::List { left, .. } = &mut self.position {
            *left = left.saturating_sub(removed);
        }
    }
}
