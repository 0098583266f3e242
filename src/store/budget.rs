//! The one limit on the bytes that are in flight.
//!
//! A reply counts against the server's `maxmemory` until it has been sent, so a large read can make
//! the server evict keys. Every [`Query`](super::query::Query) therefore has a [`Weight`], and a
//! round trip carries only as many queries as the [`Budget`] has room for.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::connection::Call;
use super::{Info, Reader, reply};

/// An entry that nothing is known about may be this large.
pub(super) const LARGE_ENTRY: usize = 5 << 20;
const MOST_BYTES: usize = 3 * LARGE_ENTRY;
/// Even a server that is full is asked for this much, and it takes no measuring to allow that.
pub(super) const LEAST_BYTES: usize = 512 << 10;
/// What the server said of its memory, or of a key's size, is trusted for this long.
const TRUSTED: Duration = Duration::from_secs(10);
const REMEMBERED_SIZES: usize = 50_000;

/// What is known of the size of a query's reply.
#[derive(Clone, Default)]
pub(super) struct Weight {
    /// The reply is no larger than this.
    pub bytes: usize,
    /// A command that tells the size of what the query reads from, which may be far smaller.
    /// Queries with the same gauge read different parts of that, and so share its size.
    pub gauge: Option<Call>,
}

/// A call, with the weight of its reply.
pub(super) type Weighed = (Call, Weight);

/// How many bytes of replies may be in flight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    /// The memory that the fullest server has left. It is `None` if a server would not say.
    pub free: Option<u64>,
}

impl Budget {
    pub(super) fn bytes(self) -> usize {
        let half = self.free.map_or(u64::MAX, |free| free / 2);
        half.clamp(LEAST_BYTES as u64, MOST_BYTES as u64) as usize
    }

    /// Whether a reply of this size could bring the server near its limit.
    pub(super) fn is_strained_by(self, bytes: u64) -> bool {
        self.free.is_some_and(|free| bytes > free / 2)
    }
}

/// What a reader has lately learnt about sizes.
#[derive(Default)]
pub(super) struct Measures {
    taken_at: Option<Instant>,
    budget: Option<Budget>,
    /// The reply to each gauge, by its hash. It is `None` if the server would not say.
    sizes: HashMap<u64, Option<usize>>,
}

impl Measures {
    fn forget_if_stale(&mut self) {
        let is_stale = self.taken_at.is_none_or(|at| at.elapsed() > TRUSTED);
        if is_stale || self.sizes.len() > REMEMBERED_SIZES {
            *self = Self {
                taken_at: Some(Instant::now()),
                ..Self::default()
            };
        }
    }
}

fn free_memory(info: &Info) -> Option<u64> {
    let limit = info.number("maxmemory")?;
    if limit == 0 {
        return Some(u64::MAX);
    }
    let uncounted = info.number("mem_not_counted_for_evict").unwrap_or(0);
    Some(limit.saturating_sub(info.number("used_memory")?.saturating_sub(uncounted)))
}

impl Reader {
    pub(super) fn budget(&self) -> Budget {
        let mut measures = self.measures.borrow_mut();
        measures.forget_if_stale();
        *measures.budget.get_or_insert_with(|| Budget {
            free: self.least_free_memory(),
        })
    }

    fn least_free_memory(&self) -> Option<u64> {
        let mut calls = Vec::new();
        for route in self.router.borrow_mut().primaries().ok()? {
            let command = redis::cmd("INFO").arg("memory").take();
            calls.push(Call { route, command });
        }
        let mut frees = Vec::new();
        self.send_at_once(&calls, &mut |_, info| {
            let text = info.ok().and_then(reply::text);
            frees.push(text.and_then(|text| free_memory(&Info(text))));
        });
        // `None` sorts first, so one server that would not say makes the answer unknown.
        frees.into_iter().min()?
    }

    /// Splits the calls into round trips that each stay within the budget, or hold one heavy call.
    /// The budget is shared evenly among so many `connections`.
    pub(super) fn rounds(&self, calls: Vec<Weighed>, connections: usize) -> Vec<Vec<Call>> {
        let (calls, weights): (Vec<_>, Vec<_>) = calls.into_iter().unzip();
        let heavy = weights.iter().filter(|weight| weight.bytes > 0).count();
        let mut sizes = Vec::new();
        if heavy > 1 && total(&weights, &sizes) > LEAST_BYTES {
            sizes = self.gauge(&weights);
        }
        if heavy <= 1 || total(&weights, &sizes) <= LEAST_BYTES {
            return vec![calls];
        }
        let room = self.budget().bytes() / connections;
        let mut calls = calls.into_iter();
        let mut rounds = Vec::new();
        for length in round_lengths(&weights, &sizes, room) {
            rounds.push(calls.by_ref().take(length).collect());
        }
        rounds
    }

    /// For each weight that has a gauge which the server answers, that gauge's hash and answer.
    fn gauge(&self, weights: &[Weight]) -> Vec<Size> {
        let mut measures = self.measures.borrow_mut();
        measures.forget_if_stale();
        let (mut unknown, mut asked) = (Vec::new(), HashSet::new());
        for gauge in weights.iter().filter_map(|weight| weight.gauge.as_ref()) {
            let hash = gauge.hash();
            if !measures.sizes.contains_key(&hash) && asked.insert(hash) {
                unknown.push(gauge.clone());
            }
        }
        self.send_at_once(&unknown, &mut |at, size| {
            let size = size.ok().map(reply::size);
            measures.sizes.insert(unknown[at].hash(), size);
        });
        let size_of = |weight: &Weight| {
            let hash = weight.gauge.as_ref()?.hash();
            Some((hash, (*measures.sizes.get(&hash)?)?))
        };
        weights.iter().map(size_of).collect()
    }
}

/// The hash of a gauge, and its answer.
type Size = Option<(u64, usize)>;

/// Adds up the weights of the calls of one round trip.
#[derive(Default)]
struct Load {
    bytes: usize,
    /// How much of each gauge's size has been counted.
    counted: HashMap<u64, usize>,
}

impl Load {
    fn add(&mut self, weight: &Weight, size: Size) {
        let mut bytes = weight.bytes;
        if let Some((gauge, size)) = size {
            let counted = self.counted.entry(gauge).or_default();
            bytes = bytes.min(size - *counted);
            *counted += bytes;
        }
        self.bytes = self.bytes.saturating_add(bytes);
    }
}

fn total(weights: &[Weight], sizes: &[Size]) -> usize {
    let mut load = Load::default();
    for (at, weight) in weights.iter().enumerate() {
        load.add(weight, sizes.get(at).copied().flatten());
    }
    load.bytes
}

/// How many calls each round trip gets.
fn round_lengths(weights: &[Weight], sizes: &[Size], room: usize) -> Vec<usize> {
    let (mut lengths, mut length, mut load) = (Vec::new(), 0, Load::default());
    for (weight, &size) in weights.iter().zip(sizes) {
        let before = load.bytes;
        load.add(weight, size);
        if before > 0 && load.bytes > before && load.bytes > room {
            lengths.push(length);
            (length, load) = (0, Load::default());
            load.add(weight, size);
        }
        length += 1;
    }
    lengths.push(length);
    lengths
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(calls: &[(usize, Size)], room: usize) -> Vec<usize> {
        let (mut weights, mut sizes) = (Vec::new(), Vec::new());
        for &(bytes, size) in calls {
            weights.push(Weight { bytes, gauge: None });
            sizes.push(size);
        }
        round_lengths(&weights, &sizes, room)
    }

    #[test]
    fn a_round_trip_stays_within_the_budget_or_holds_one_heavy_call() {
        assert_eq!(lengths(&[(4, None); 5], 10), [2, 2, 1]);
        assert_eq!(lengths(&[(50, None), (0, None), (50, None)], 10), [2, 1]);
    }

    #[test]
    fn calls_that_read_from_one_key_weigh_no_more_than_that_key() {
        assert_eq!(lengths(&[(100, Some((1, 8))); 5], 10), [5]);
        let two_keys = [(100, Some((1, 8))), (100, Some((2, 8)))];
        assert_eq!(lengths(&two_keys, 10), [1, 1]);
    }

    #[test]
    fn the_budget_is_half_of_what_the_server_has_left() {
        let bytes = |info: &str| {
            let free = free_memory(&Info(info.into()));
            Budget { free }.bytes()
        };
        assert_eq!(bytes("used_memory:6000000\nmaxmemory:10000000"), 2_000_000);
        assert_eq!(bytes("used_memory:11\nmaxmemory:10"), LEAST_BYTES);
        assert_eq!(bytes("used_memory:11\nmaxmemory:0"), MOST_BYTES);
    }
}
