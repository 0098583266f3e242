//! Counts over time, in fixed memory, for times that come in any order and span any range.

const BUCKETS: usize = 128;

/// Buckets are a power of two milliseconds wide, and double in width whenever a time does not fit.
#[derive(Clone, Debug)]
pub(crate) struct Histogram {
    pub first: i64,
    pub last: i64,
    shift: u32,
    /// A ring: a time's bucket is `time >> shift`, modulo the length.
    counts: [u32; BUCKETS],
}

impl Histogram {
    /// Times must not be negative.
    pub(super) fn starting_at(time: i64) -> Self {
        Self {
            first: time,
            last: time,
            shift: 0,
            counts: [0; BUCKETS],
        }
    }

    /// Each bucket's start and count.
    pub(crate) fn buckets(&self) -> impl Iterator<Item = (i64, u32)> {
        let buckets = (self.first >> self.shift)..=(self.last >> self.shift);
        buckets.map(|bucket| {
            (
                (bucket << self.shift).max(self.first),
                self.counts[bucket as usize % BUCKETS],
            )
        })
    }

    pub(super) fn add(&mut self, time: i64) {
        let (first, last) = (self.first.min(time), self.last.max(time));
        let mut shift = self.shift;
        while (last >> shift) - (first >> shift) >= BUCKETS as i64 {
            shift += 1;
        }
        if shift != self.shift {
            let mut counts = [0u32; BUCKETS];
            for (start, count) in self.buckets() {
                let merged = &mut counts[(start >> shift) as usize % BUCKETS];
                *merged = merged.saturating_add(count);
            }
            (self.shift, self.counts) = (shift, counts);
        }
        (self.first, self.last) = (first, last);
        let count = &mut self.counts[(time >> shift) as usize % BUCKETS];
        *count = count.saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_keeps_every_count_in_its_place() {
        let mut histogram = Histogram::starting_at(5_000_000);
        for time in [5_000_000, 5_000_001, 9_000_000, 1_000, 9_000_000] {
            histogram.add(time);
        }
        let counts: Vec<_> = histogram
            .buckets()
            .map(|(_, count)| count)
            .filter(|&count| count > 0)
            .collect();
        assert_eq!(
            (counts, histogram.first, histogram.last),
            (vec![1, 2, 2], 1_000, 9_000_000)
        );
    }
}
