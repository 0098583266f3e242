//! How many entries to ask for at once, so that a reply stays small whatever their sizes.
//!
//! Sizes are unknown until read. So pages start small and follow what comes back, and the memory
//! that the key takes up shows whether larger entries lie ahead.

use super::stream::ENTRY_OVERHEAD;
use crate::model::{Entry, Name};
use crate::store::{Reader, query};

const PAGE_BYTES: usize = 1 << 20;
const PAGE_ENTRIES: usize = 500;
/// From a server that is far away, pages may be larger, and grow faster.
const FAR_PAGE_BYTES: usize = 2 << 20;
const FAR_PAGE_ENTRIES: usize = 2_500;
const GROWTH: usize = 4;
const FAR_GROWTH: usize = 32;
/// If no more bytes than this are unaccounted for, even one page that holds them all does no harm.
const HARMLESS_BYTES: u64 = 32 << 20;
/// With more than this unaccounted for, a few huge entries in a row could fill the server's memory.
const DANGEROUS_BYTES: u64 = 128 << 20;
/// The size of a first page, and of every page while that danger lasts.
const FEW: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct PageSize {
    key: Name,
    /// How many entries of the key are still unread.
    ahead: u64,
    /// The part of the key's memory that is known not to lie ahead.
    bytes_read: u64,
    /// What an entry of the latest page cost in its reply.
    weight: usize,
    /// How many entries were asked for in the latest page that had any, and in the very latest.
    latest: usize,
    asked: usize,
    /// It is asked for once, when pages first grow large. It holds `None` if the server would not say.
    footprint: Option<Option<u64>>,
}

impl PageSize {
    /// The largest page while there may be large entries anywhere ahead.
    pub(crate) const CAREFUL: usize = 32;

    pub(crate) fn new(key: &Name, length: u64) -> Self {
        Self {
            key: key.clone(),
            ahead: length,
            bytes_read: 0,
            weight: 0,
            latest: 0,
            asked: 0,
            footprint: None,
        }
    }

    /// The size of a page of entries that each cost `weight` bytes in a reply.
    pub(crate) fn for_weight(weight: usize) -> usize {
        (PAGE_BYTES / weight.max(1)).clamp(1, PAGE_ENTRIES)
    }

    /// The weight to plan by, if `count` entries that seem to weigh `weight` take up `bytes` in all.
    pub(in crate::store) fn safe_weight(weight: usize, count: u64, bytes: Option<u64>) -> usize {
        let Some(bytes) = bytes else {
            return weight.max(PAGE_BYTES / (2 * Self::CAREFUL));
        };
        // The server adds a little to each entry, and its allocator rounds up.
        let stored = (weight.saturating_sub(ENTRY_OVERHEAD) as u64 + 48) * 4 / 3;
        let explained = count.saturating_mul(stored);
        let unexplained = bytes.saturating_sub(explained);
        if unexplained <= HARMLESS_BYTES {
            return weight;
        }
        let most = if unexplained > DANGEROUS_BYTES.max(explained) {
            FEW
        } else {
            Self::CAREFUL
        };
        weight
            .max((bytes / count.max(1)) as usize)
            .max(PAGE_BYTES / most)
    }

    pub(crate) fn entries(&mut self, reader: &Reader) -> usize {
        self.asked = self.next(reader);
        self.asked
    }

    fn next(&mut self, reader: &Reader) -> usize {
        let entries = if reader.is_far() {
            let fitting = (FAR_PAGE_BYTES / self.weight.max(1)).clamp(1, FAR_PAGE_ENTRIES);
            fitting.min(FEW.max(self.latest * FAR_GROWTH))
        } else {
            Self::for_weight(self.weight).min(FEW.max(self.latest * GROWTH))
        };
        if entries <= FEW || self.ahead <= Self::CAREFUL as u64 {
            return entries;
        }
        let footprint = self
            .footprint
            .get_or_insert_with(|| reader.ask(query::footprint(&self.key)).ok());
        let unread = footprint.map(|bytes| bytes.saturating_sub(self.bytes_read));
        match Self::safe_weight(self.weight, self.ahead, unread) {
            safe if safe == self.weight && unread.is_some() => entries,
            safe => entries.min(Self::for_weight(safe)),
        }
    }

    /// Notes that so much of the key's memory is not in its entries.
    pub(crate) fn allow_for(&mut self, bytes: u64) {
        self.bytes_read += bytes;
    }

    /// Learns from a page that was read.
    pub(crate) fn adapt(&mut self, page: &[Entry]) {
        let bytes: usize = page.iter().map(|entry| entry.body.size()).sum();
        if let Some(mean) = bytes.checked_div(page.len()) {
            self.weight = mean + ENTRY_OVERHEAD;
            self.latest = self.asked;
        }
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

    #[test]
    fn pages_are_tiny_while_most_of_a_large_key_is_unexplained() {
        let page =
            |bytes: u64| PageSize::for_weight(PageSize::safe_weight(200, 20_000, Some(bytes)));
        assert_eq!([4 << 20, 64 << 20, 260 << 20].map(page), [500, 32, 4]);
    }

    #[test]
    fn the_overhead_of_what_was_read_does_not_pass_for_large_entries() {
        // Redis 7.0 gives this footprint for a stream of a million entries of 386 bytes.
        let footprint: u64 = 460_957_852;
        let last_page = |footprint: u64| {
            let unread = footprint.saturating_sub(999_000 * stored_bytes(386));
            let weight = PageSize::safe_weight(386 + ENTRY_OVERHEAD, 1_000, Some(unread));
            PageSize::for_weight(weight)
        };
        assert_eq!(last_page(footprint), 500);
        assert_eq!(last_page(footprint + (200 << 20)), 4);
    }

    #[test]
    fn pages_shrink_only_where_the_footprint_is_unexplained() {
        let page = |count, bytes| {
            PageSize::for_weight(PageSize::safe_weight(300 + ENTRY_OVERHEAD, count, bytes))
        };
        assert_eq!(page(1_000_000, Some(340 << 20)), 500);
        assert_eq!(page(1_000_000, Some(700 << 20)), 32);
        assert_eq!(page(600, Some(600 << 20)), 1);
        assert_eq!(page(600, None), 64);
    }
}
