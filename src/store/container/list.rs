//! Lists. Elements have no ids, may be identical, and shift whenever another client changes the list.
//!
//! Every index here counts from the list's oldest end, which is the right if it is written with `LPUSH`.

use super::{Container, Cursor, Extent, LONGEST_ANCHOR, Span, Traits};
use crate::model::{Body, ContainerKind, End, Entry, Fault, Locator, Name, RedisCommand};
use crate::store::connection::Resend;
use crate::store::query::{self, Query};
use crate::store::{Batch, Reader, Result, reply};

/// How far past its old index an element is looked for, after others pushed to the head.
const SHIFT_SEARCH: u64 = 10_000;
/// How often the place is sought for one page. A list can shift again in every round trip.
const SEARCHES: usize = 4;

pub(super) struct List;

impl Container for List {
    fn traits(&self) -> Traits {
        Traits {
            vanishes_when_empty: true,
            has_groups: false,
            has_fixed_places: false,
            length_command: "LLEN",
            take: "element",
            // Sent again, the script would take the identical elements that come next.
            resend: Resend::Never,
            lua: include_str!("list.lua"),
        }
    }

    fn extent(&self, reader: &Reader, key: &Name, oldest: End) -> Result<Extent> {
        let length = reader.ask(query::length(key, ContainerKind::List))?;
        Ok(Extent {
            length,
            oldest,
            ..Extent::empty(ContainerKind::List)
        })
    }

    fn cursor(&self, key: &Name, extent: Extent, span: Span) -> Box<dyn Cursor> {
        let newest = |count: u64| {
            (
                extent.length.saturating_sub(count),
                count.min(extent.length),
            )
        };
        let (index, left) = match span {
            Span::All | Span::Ids(_) => (0, extent.length),
            Span::Oldest(count) => (0, count),
            Span::Recent { count, .. } => newest(count),
            Span::After(earlier) => newest(extent.length.saturating_sub(earlier.length)),
        };
        Box::new(Bookmark {
            key: key.clone(),
            oldest: extent.oldest,
            index,
            left,
            rereads: left,
            anchor: None,
            length: 0,
            estimated: false,
        })
    }

    fn peek_command(&self, key: &Name) -> RedisCommand {
        RedisCommand::new("LRANGE").arg(key).args(["-10", "-1"])
    }

    fn still_holds(&self, reader: &Reader, batch: &Batch) -> Result<bool> {
        let mut places = Vec::new();
        for item in &batch.items {
            if let Locator::Index(index) = item.locator {
                places.push((index, item.entry.body.element()));
            }
        }
        let (Some(&(first, _)), Some(&(last, _))) = (places.first(), places.last()) else {
            return Ok(true);
        };
        let window = reader.ask(elements_from(
            batch.source.oldest,
            &batch.source.key,
            first,
            last - first + 1,
        ))?;
        Ok(places.iter().all(|&(index, bytes)| {
            window
                .get((index - first) as usize)
                .is_some_and(|found| found == bytes)
        }))
    }
}

/// Up to `count` elements, from index `first`. `count` must not be 0.
pub(crate) fn elements(key: &Name, first: u64, count: u64) -> Query<Vec<Vec<u8>>> {
    Query::on("LRANGE", key, (first, first + count - 1), reply::strings).holding(key, count)
}

/// The same, counted from this end and in that order.
pub(crate) fn elements_from(end: End, key: &Name, first: u64, count: u64) -> Query<Vec<Vec<u8>>> {
    if end == End::Left {
        return elements(key, first, count);
    }
    let (start, stop) = (format!("-{}", first + count), format!("-{}", first + 1));
    Query::on("LRANGE", key, (start, stop), |value| {
        let mut elements = reply::strings(value)?;
        elements.reverse();
        Some(elements)
    })
    .holding(key, count)
}

/// The indexes of an element among the `within` that are nearest to this end of a list.
fn positions(
    reader: &Reader,
    end: End,
    key: &Name,
    element: &[u8],
    within: u64,
) -> Result<Vec<u64>> {
    let from_the_right = (end == End::Right).then_some(("RANK", -1));
    let args = (element, "COUNT", 1_000, "MAXLEN", within, from_the_right);
    let mut found = reader.ask(Query::on("LPOS", key, args, |value| {
        reply::each(value, reply::count)
    }))?;
    if end == End::Right {
        // LPOS counts from the left, whichever way it searches.
        let length = reader.ask(query::length(key, ContainerKind::List))?;
        for index in &mut found {
            *index = length.saturating_sub(*index + 1);
        }
    }
    Ok(found)
}

/// A place in a list. It notices a shift by the element before it, and also by the list's length,
/// since an identical element can pass for that one.
#[derive(Clone)]
struct Bookmark {
    key: Name,
    oldest: End,
    index: u64,
    /// How many elements are still to be read.
    left: u64,
    /// How many more elements may be read a second time. This ends the scan of a list that keeps turning over.
    rereads: u64,
    /// The element just before `index`, unless it is too long.
    anchor: Option<Vec<u8>>,
    /// The length last seen, less what we removed since.
    length: u64,
    /// The place was lost and had to be estimated.
    estimated: bool,
}

impl Cursor for Bookmark {
    fn read(&mut self, reader: &Reader, count: usize) -> Result<Vec<Entry>> {
        let (mut anchor, mut searches) = (Anchor::MayRepeat, 0);
        loop {
            let (page, removed) = self.look(reader, count, anchor)?;
            let is_sure = removed == 0 || self.index == 0 || anchor == Anchor::Unique;
            match page {
                Some(page) if is_sure || searches > SEARCHES => return Ok(page),
                _ if searches < SEARCHES => anchor = self.relocate(reader, removed)?,
                _ => self.go_back(removed),
            }
            searches += 1;
        }
    }

    fn read_past(&mut self, reader: &Reader, count: usize, page: &[Entry]) -> Result<Vec<Entry>> {
        let mut scout = self.clone();
        scout.pass(page, &|_| false);
        let (Some(next), 0) = scout.look(reader, count, Anchor::MayRepeat)? else {
            return Ok(Vec::new());
        };
        self.length = scout.length;
        Ok(next)
    }

    fn catch_up(&self, page: &mut [Entry]) {
        for (entry, index) in page.iter_mut().zip(self.index..) {
            entry.locator = Locator::Index(index);
        }
    }

    fn pass(&mut self, examined: &[Entry], removed: &dyn Fn(usize) -> bool) {
        let kept = || examined.iter().enumerate().filter(|(at, _)| !removed(*at));
        let count = kept().count() as u64;
        self.shorten(examined.len() as u64 - count);
        self.index += count;
        self.left = self.left.saturating_sub(count);
        if let Some((_, entry)) = kept().next_back() {
            let last = entry.body.element();
            self.anchor = (last.len() <= LONGEST_ANCHOR).then(|| last.to_vec());
        }
    }

    fn forget(&mut self, taken: &[&Entry]) {
        self.shorten(taken.len() as u64);
    }

    fn left_behind(&self) -> Option<(u64, &[u8])> {
        Some((self.index, self.anchor.as_deref()?))
    }

    fn rewind(&mut self) {
        (self.index, self.anchor) = (0, None);
    }

    fn lost_place(&self) -> bool {
        self.estimated
    }
}

/// Whether the list is known to hold the anchor only once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Anchor {
    Unique,
    MayRepeat,
}

impl Bookmark {
    /// Notes that we took so many elements at or after this place.
    fn shorten(&mut self, count: u64) {
        self.left = self.left.saturating_sub(count);
        self.length = self.length.saturating_sub(count);
    }

    /// The elements after the anchor, unless it has moved; and by how many the list has shrunk.
    /// A unique anchor is followed if it has moved by less than a page.
    fn look(
        &mut self,
        reader: &Reader,
        count: usize,
        anchor: Anchor,
    ) -> Result<(Option<Vec<Entry>>, u64)> {
        if self.left == 0 {
            return Ok((Some(Vec::new()), 0));
        }
        let wanted = (count as u64).min(self.left);
        let slack = if anchor == Anchor::Unique && self.anchor.is_some() {
            count as u64
        } else {
            0
        };
        let first = self
            .index
            .saturating_sub(u64::from(self.anchor.is_some()) + slack);
        let count = self.index - first + wanted + slack;
        // The length is read second, so that it shows every removal that came before the elements.
        let (elements, length) = reader.ask_both(
            elements_from(self.oldest, &self.key, first, count),
            query::length(&self.key, ContainerKind::List),
        )?;
        let removed = std::mem::replace(&mut self.length, length).saturating_sub(length);
        let mut elements = (first..).zip(elements);
        if let Some(anchor) = &self.anchor {
            let mut near = elements
                .by_ref()
                .take((self.index - first + slack) as usize);
            let Some((at, _)) = near.find(|(_, element)| element == anchor) else {
                return Ok((None, removed));
            };
            self.index = at + 1;
        }
        let entry = |(index, bytes)| Entry {
            locator: Locator::Index(index),
            body: Body::Element(bytes),
        };
        Ok((
            Some(elements.take(wanted as usize).map(entry).collect()),
            removed,
        ))
    }

    /// Finds the place again, after others took `removed` elements. In doubt it goes back, since
    /// reading an element twice is better than missing one.
    fn relocate(&mut self, reader: &Reader, removed: u64) -> Result<Anchor> {
        let search = |anchor| {
            positions(
                reader,
                self.oldest,
                &self.key,
                anchor,
                self.index + SHIFT_SEARCH,
            )
        };
        let found = match self.anchor.as_deref().map(search).transpose() {
            Err(error) if error.fault() == Fault::Denied => None,
            found => found?,
        };
        match found.as_deref() {
            Some(&[at]) if removed == 0 || at < self.index => {
                self.index = at + 1;
                return Ok(Anchor::Unique);
            }
            Some([]) => self.go_back(self.index),
            _ => self.go_back(removed),
        }
        Ok(Anchor::MayRepeat)
    }

    /// Gives up on the anchor.
    fn go_back(&mut self, count: u64) {
        let back = count.min(self.index);
        let again = back.min(self.rereads);
        self.rereads -= again;
        (self.index, self.left) = (self.index - back, self.left + again);
        (self.anchor, self.estimated) = (None, true);
    }
}
