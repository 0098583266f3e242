//! Keeps a place in a list, whose indexes shift whenever another client changes it.

use super::error::{Fault, Result};
use super::query;
use super::reader::Reader;
use crate::model::{Body, Container, Entry, Locator, Name};

/// How far past its old index an element is looked for, after others pushed to the head.
const SHIFT_SEARCH: u64 = 10_000;
/// How often the place is sought for one page. A list can shift again in every round trip.
const SEARCHES: usize = 4;

/// A shift is noticed by `anchor`, and by `length` too, since a twin can pass for the anchor.
#[derive(Clone)]
pub(super) struct Bookmark {
    index: u64,
    /// How many elements are still to be read.
    left: u64,
    /// The element just before `index`.
    anchor: Option<Vec<u8>>,
    /// The length last seen, less what we removed since.
    length: u64,
    /// The place was lost and had to be estimated.
    pub estimated: bool,
}

impl Bookmark {
    pub(super) fn new(index: u64, left: u64) -> Self {
        Self { index, left, anchor: None, length: 0, estimated: false }
    }

    /// Up to `count` elements from this place, wherever it is by now.
    pub(super) fn read(&mut self, reader: &Reader, key: &Name, count: usize) -> Result<Vec<Entry>> {
        let (mut anchor_is_unique, mut searches) = (false, 0);
        loop {
            let (page, removed) = self.look(reader, key, count, anchor_is_unique)?;
            let is_sure = removed == 0 || self.index == 0 || anchor_is_unique;
            match page {
                Some(page) if is_sure || searches > SEARCHES => return Ok(page),
                _ if searches < SEARCHES => anchor_is_unique = self.relocate(reader, key, removed)?,
                _ => self.go_back(removed),
            }
            searches += 1;
        }
    }

    /// The elements after `page`, the latest, without moving on. None if the list may have shifted.
    pub(super) fn read_past(
        &mut self,
        reader: &Reader,
        key: &Name,
        count: usize,
        page: &[Entry],
    ) -> Result<Vec<Entry>> {
        let mut scout = self.clone();
        scout.pass(page, |_| false);
        let (Some(next), 0) = scout.look(reader, key, count, false)? else { return Ok(Vec::new()) };
        self.length = scout.length;
        Ok(next)
    }

    /// The elements after the anchor, unless it has moved; and by how many the list has shrunk.
    /// An anchor that is known to have no twin is followed if it has moved by less than a page.
    fn look(
        &mut self,
        reader: &Reader,
        key: &Name,
        count: usize,
        anchor_is_unique: bool,
    ) -> Result<(Option<Vec<Entry>>, u64)> {
        if self.left == 0 {
            return Ok((Some(Vec::new()), 0));
        }
        let wanted = (count as u64).min(self.left);
        let slack = if anchor_is_unique && self.anchor.is_some() { count as u64 } else { 0 };
        let first = self.index.saturating_sub(u64::from(self.anchor.is_some()) + slack);
        let elements = reader.ask(query::elements(key, first, self.index - first + wanted + slack))?;
        // Read second, so that it shows every removal that came before the elements.
        let length = reader.ask(query::length(key, Container::List))?;
        let removed = std::mem::replace(&mut self.length, length).saturating_sub(length);
        let mut elements = (first..).zip(elements);
        if let Some(anchor) = &self.anchor {
            let mut near = elements.by_ref().take((self.index - first + slack) as usize);
            let Some((at, _)) = near.find(|(_, element)| element == anchor) else {
                return Ok((None, removed));
            };
            self.index = at + 1;
        }
        let entry = |(index, bytes)| Entry { locator: Locator::Index(index), body: Body::Element(bytes) };
        Ok((Some(elements.take(wanted as usize).map(entry).collect()), removed))
    }

    /// Finds the place again, after others took `removed` elements. In doubt it goes back, since
    /// reading an element twice is better than missing one. Says whether it is sure.
    fn relocate(&mut self, reader: &Reader, key: &Name, removed: u64) -> Result<bool> {
        let search = |anchor| reader.ask(query::positions(key, anchor, self.index + SHIFT_SEARCH));
        let found = match self.anchor.as_deref().map(search).transpose() {
            Err(error) if error.fault == Fault::Denied => None,
            found => found?,
        };
        match found.as_deref() {
            Some(&[at]) if removed == 0 || at < self.index => {
                self.index = at + 1;
                return Ok(true);
            }
            Some([]) => self.go_back(self.index),
            _ => self.go_back(removed),
        }
        Ok(false)
    }

    /// Gives up on the anchor.
    fn go_back(&mut self, count: u64) {
        let back = count.min(self.index);
        (self.index, self.left) = (self.index - back, self.left + back);
        (self.anchor, self.estimated) = (None, true);
    }

    /// Gives `page` the indexes that start at this place.
    pub(super) fn renumber(&self, page: &mut [Entry]) {
        page.iter_mut().zip(self.index..).for_each(|(entry, index)| entry.locator = Locator::Index(index));
    }

    pub(super) fn pass(&mut self, examined: &[Entry], removed: impl Fn(usize) -> bool) {
        let kept = || examined.iter().enumerate().filter(|(at, _)| !removed(*at));
        let count = kept().count() as u64;
        self.forget(examined.len() as u64 - count);
        (self.index, self.left) = (self.index + count, self.left.saturating_sub(count));
        if let Some((_, Entry { body: Body::Element(last), .. })) = kept().next_back() {
            self.anchor = Some(last.clone());
        }
    }

    /// Notes that we removed `count` elements at or after this place.
    pub(super) fn forget(&mut self, count: u64) {
        (self.left, self.length) = (self.left.saturating_sub(count), self.length.saturating_sub(count));
    }
}
