//! How many entries to ask for at once, so that a reply stays within the budget whatever their sizes.
//!
//! Redis can't limit a reply by its bytes, and sizes are unknown until read. So pages start small
//! and follow what comes back, and the memory that the key takes up shows whether larger entries
//! lie ahead.

use super::stream::ENTRY_OVERHEAD;
use crate::model::{Entry, Name};
use crate::store::budget::{Budget, LARGE_ENTRY, LEAST_BYTES};
use crate::store::{Reader, query};

const PAGE_BYTES: usize = 1 << 20;
const PAGE_ENTRIES: usize = 500;
/// From a server that is far away, pages may be larger, and grow faster.
const FAR_PAGE_BYTES: usize = 2 << 20;
const FAR_PAGE_ENTRIES: usize = 2_500;
const FIRST_PAGE: usize = 4;
const GROWTH: usize = 4;
const FAR_GROWTH: usize = 32;
/// Whoever wants no more entries than this is only taking a look, which must cost the server little.
const A_LOOK: u64 = 64;
/// An entry that is larger than this is no guide to the size of the others.
const TYPICAL_BYTES: usize = 64 << 10;
/// The mean size follows about this many of the latest entries.
const RECENT: usize = 512;
/// Above this size, what the server adds to an entry or saves on it does not matter.
const PLAIN_BYTES: usize = 4 << 10;

/// The sizes of the entries that have been seen.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    count: usize,
    bytes: usize,
    least: Option<usize>,
    largest: usize,
    /// The mean of the latest page alone.
    latest: usize,
}

impl Seen {
    fn add_page(&mut self, sizes: impl ExactSizeIterator<Item = usize>) {
        let (count, mut bytes) = (sizes.len(), 0);
        if self.count > RECENT {
            (self.count, self.bytes) = (self.count / 2, self.bytes / 2);
        }
        for size in sizes {
            bytes += size;
            self.count += 1;
            self.bytes += size.min(TYPICAL_BYTES);
            self.least = Some(self.least.map_or(size, |least| least.min(size)));
            self.largest = self.largest.max(size);
        }
        self.latest = bytes.checked_div(count).unwrap_or(self.latest);
    }

    /// Whether entries like these account for so many unread ones, which take up `bytes`. If so, no
    /// page can hold much more than they suggest.
    fn explain(self, count: u64, bytes: u64, budget: Budget) -> bool {
        // Where a mistake could make the server evict keys, only the smallest entry is a guide.
        let typical = if budget.is_strained_by(bytes) {
            self.least.unwrap_or(0).min(TYPICAL_BYTES)
        } else {
            self.bytes.checked_div(self.count).unwrap_or(0)
        };
        // The server adds a little to each entry, and its allocator rounds up.
        let explained = count.saturating_mul((typical as u64 + 48) * 4 / 3);
        let harmless = budget.bytes() as u64 / 4 * 3;
        let are_unlike = typical > PLAIN_BYTES && explained / 2 > bytes;
        bytes <= harmless || (bytes.saturating_sub(explained) <= harmless && !are_unlike)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PageSize {
    key: Name,
    /// How many entries of the key are still unread.
    ahead: u64,
    /// No page is larger than this.
    wanted: u64,
    /// The part of the key's memory that is known not to lie ahead.
    bytes_read: u64,
    seen: Seen,
    /// The size of the latest page, from which the next one grows.
    latest: usize,
    asked: usize,
    /// It is asked for once. It holds `None` if the server would not say.
    footprint: Option<Option<usize>>,
    /// Large entries may lie anywhere ahead.
    is_wary: bool,
}

impl PageSize {
    pub(crate) fn new(key: &Name, length: u64) -> Self {
        Self {
            key: key.clone(),
            ahead: length,
            wanted: u64::MAX,
            bytes_read: 0,
            seen: Seen::default(),
            latest: 0,
            asked: 0,
            footprint: None,
            is_wary: false,
        }
    }

    pub(super) fn at_most(self, wanted: u64) -> Self {
        Self { wanted, ..self }
    }

    /// For a key that holds nothing large.
    pub(super) fn of_ids(self) -> Self {
        Self {
            footprint: Some(Some(0)),
            ..self
        }
    }

    /// For a key whose footprint has been asked for already, along with some entries of these sizes.
    pub(in crate::store) fn knowing(mut self, footprint: Option<usize>, sizes: &[usize]) -> Self {
        self.seen.add_page(sizes.iter().copied());
        Self {
            footprint: Some(footprint),
            latest: PAGE_ENTRIES,
            ..self
        }
    }

    pub(super) fn starting_small(self) -> Self {
        Self { latest: 0, ..self }
    }

    /// How many entries to ask for next.
    pub(crate) fn entries(&mut self, reader: &Reader) -> usize {
        self.asked = self
            .next(reader)
            .min(self.wanted.try_into().unwrap_or(usize::MAX));
        self.asked.max(1)
    }

    fn next(&mut self, reader: &Reader) -> usize {
        // A key that was empty is not worth measuring, until it turns out to hold something.
        if self.wanted <= 1 || (self.ahead == 0 && self.seen.count == 0) {
            return 1;
        }
        let samples = if self.wanted <= A_LOOK {
            query::QUICK_LOOK
        } else {
            query::CLOSE_LOOK
        };
        let footprint = *self
            .footprint
            .get_or_insert_with(|| reader.ask(query::footprint(&self.key, samples)).ok());
        let budget = if footprint.is_some_and(|bytes| bytes <= LEAST_BYTES / 2) {
            Budget::default()
        } else {
            reader.budget()
        };
        self.within(budget, reader.is_far())
    }

    fn within(&mut self, budget: Budget, is_far: bool) -> usize {
        let (bytes, most, growth) = if is_far {
            (FAR_PAGE_BYTES, FAR_PAGE_ENTRIES, FAR_GROWTH)
        } else {
            (PAGE_BYTES, PAGE_ENTRIES, GROWTH)
        };
        let fitting = bytes.min(budget.bytes() / 4) / (self.seen.latest + ENTRY_OVERHEAD);
        let entries = fitting
            .clamp(1, most)
            .min(FIRST_PAGE.max(self.latest * growth));
        self.is_wary = match self.footprint.flatten() {
            Some(footprint) => {
                let unread = (footprint as u64).saturating_sub(self.bytes_read);
                !self.seen.explain(self.ahead, unread, budget)
            }
            None => true,
        };
        if self.is_wary {
            entries.min((budget.bytes() / self.seen.largest.max(LARGE_ENTRY)).max(1))
        } else {
            entries
        }
    }

    /// Whether the latest page was kept small only because large entries may lie ahead.
    pub(super) fn is_wary(&self) -> bool {
        self.is_wary && self.wanted > A_LOOK
    }

    /// How large a reply with so many entries can be, going by the latest call of `entries`.
    pub(crate) fn weight(&self, entries: usize) -> usize {
        let footprint = self.footprint.flatten().unwrap_or(usize::MAX);
        let each = if self.is_wary {
            self.seen.largest.max(LARGE_ENTRY).min(footprint)
        } else {
            self.seen.latest + ENTRY_OVERHEAD
        };
        each.saturating_mul(entries)
    }

    /// Notes that so much of the key's memory is not in its entries.
    pub(crate) fn allow_for(&mut self, bytes: u64) {
        self.bytes_read += bytes;
    }

    /// Learns from a page that was read.
    pub(crate) fn adapt(&mut self, page: &[Entry]) {
        self.adapt_to_sizes(page.iter().map(|entry| entry.body.size()));
    }

    pub(in crate::store) fn adapt_to_sizes(&mut self, sizes: impl ExactSizeIterator<Item = usize>) {
        if sizes.len() > 0 {
            self.seen.add_page(sizes);
            self.latest = self.asked;
        }
    }

    /// Notes that only so many entries of the latest page could be used, so that it grows from there.
    pub(super) fn shrink_to(&mut self, entries: usize) {
        self.latest = self.latest.min(entries);
    }

    /// Notes that these entries no longer lie ahead.
    pub(crate) fn pass(&mut self, entries: &[Entry]) {
        self.ahead = self.ahead.saturating_sub(entries.len() as u64);
        for entry in entries {
            self.bytes_read += stored_bytes(entry.body.size() as u64);
        }
    }
}

/// About how much of a key's memory an entry of this size takes. Without the server's overhead,
/// that of a million small entries would pass for huge ones at the end of the scan.
fn stored_bytes(size: u64) -> u64 {
    size + 48 + size.min(1024) / 8
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOMY: Budget = Budget {
        free: Some(u64::MAX),
    };

    /// The next page of a key with so many entries and bytes, after entries of these sizes.
    fn page(length: u64, footprint: Option<usize>, sizes: &[usize], budget: Budget) -> usize {
        let mut size = PageSize::new(&"q".into(), length).knowing(footprint, sizes);
        size.within(budget, false)
    }

    #[test]
    fn pages_are_tiny_while_the_footprint_is_unexplained() {
        let pages = [8, 30, 1_000].map(|mib| page(20_000, Some(mib << 20), &[200], ROOMY));
        assert_eq!(pages, [500, 3, 3]);
        assert_eq!(page(1_000_000, Some(340 << 20), &[300], ROOMY), 500);
        assert_eq!(page(600, Some(600 << 20), &[1 << 20], ROOMY), 1);
        assert_eq!(page(600, None, &[300], ROOMY), 3);
    }

    #[test]
    fn a_few_sizeable_entries_do_not_explain_a_key_of_tiny_and_huge_ones() {
        assert_eq!(page(5_000, Some(100 << 20), &[60_000; 4], ROOMY), 3);
    }

    #[test]
    fn a_server_with_little_room_gets_the_benefit_of_every_doubt() {
        let free = Some(8 << 20);
        let (mixed, footprint) = ([100, 1_900], Some(100 << 20));
        assert_eq!(page(100_000, footprint, &mixed, ROOMY), 500);
        assert_eq!(page(100_000, footprint, &mixed, Budget { free }), 1);
        assert_eq!(page(100_000, footprint, &[1_000], Budget { free }), 500);
    }

    #[test]
    fn the_overhead_of_what_was_read_does_not_pass_for_large_entries() {
        // Redis 7.0 gives this footprint for a stream of a million entries of 386 bytes.
        let footprint = 460_957_852;
        let last_page = |footprint: usize| {
            let unread = footprint.saturating_sub(999_000 * stored_bytes(386) as usize);
            page(1_000, Some(unread), &[386], ROOMY)
        };
        assert_eq!(last_page(footprint), 500);
        assert_eq!(last_page(footprint + (200 << 20)), 3);
    }
}
