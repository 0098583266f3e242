//! The kinds of key that hold a queue.
//!
//! Each is a type in a file of its own, which says how to page through it, whether a script that
//! takes from it may be sent twice, and which Lua takes from it and puts into it.

pub(crate) mod list;
mod location;
mod page_size;
pub(crate) mod parts;
mod pending;
mod records;
mod sample;
mod scanner;
pub(crate) mod sorted_set;
pub(crate) mod stream;
mod sweep;

pub(crate) use location::{Location, Nest, Storage};
pub(crate) use page_size::PageSize;
pub(crate) use pending::PendingWalk;
pub(crate) use records::RecordScan;
pub(crate) use scanner::Scanner;
pub(crate) use sweep::Holder;

use super::Result;
use super::commit::Batch;
use super::connection::Resend;
use super::reader::Reader;
use crate::model::{ContainerKind, End, Entry, Name, RedisCommand, StreamId};

/// A cursor checks its place by reading the entry before it again, unless that is longer than this.
const LONGEST_ANCHOR: usize = 256 << 10;

pub(super) const KINDS: [ContainerKind; 3] = [
    ContainerKind::Stream,
    ContainerKind::List,
    ContainerKind::SortedSet,
];

pub(crate) fn container(kind: ContainerKind) -> &'static dyn Container {
    match kind {
        ContainerKind::Stream => &stream::Stream,
        ContainerKind::List => &list::List,
        ContainerKind::SortedSet => &sorted_set::SortedSet,
    }
}

/// The Lua of every container. Each part fills in `takes` and `puts`, which `prelude.lua` describes.
pub(super) fn lua() -> String {
    let mut source = include_str!("parts.lua").to_owned();
    source.extend(KINDS.map(|kind| container(kind).traits().lua));
    source.push_str(pending::LUA);
    source
}

pub(crate) struct Traits {
    /// Redis deletes the key with its last entry, so a missing key may be an empty queue.
    pub vanishes_when_empty: bool,
    /// It is read through consumer groups, and keeps the entries that they have finished.
    pub has_groups: bool,
    /// An entry keeps its place when those before it leave, so it can be read while they do.
    pub(super) has_fixed_places: bool,
    pub(super) length_command: &'static str,
    /// The name in `takes` for removing a whole entry. Reservations store it.
    pub(super) take: &'static str,
    /// Whether a script that takes from it may be sent again after its reply was lost.
    pub(super) resend: Resend,
    lua: &'static str,
}

pub(crate) trait Container: Sync {
    fn traits(&self) -> Traits;

    /// What the queue holds now. A missing key is empty.
    fn extent(&self, reader: &Reader, key: &Name, oldest: End) -> Result<Extent>;

    fn cursor(&self, key: &Name, extent: Extent, span: Span) -> Box<dyn Cursor>;

    /// A command with which a person sees the newest entries.
    fn peek_command(&self, key: &Name) -> RedisCommand;

    /// Whether a batch whose reply was lost is still in its source. This is asked only of a
    /// container whose scripts are never sent again.
    fn still_holds(&self, _reader: &Reader, _batch: &Batch) -> Result<bool> {
        Ok(true)
    }
}

/// A place in a queue, from which its entries are read oldest first.
pub(crate) trait Cursor: Send {
    /// Up to `count` entries from this place. The result is empty at the end.
    fn read(&mut self, reader: &Reader, count: usize) -> Result<Vec<Entry>>;

    /// The entries that follow `page`, the latest, without moving on. The result is empty at the
    /// end, and wherever the cursor can't be sure of them.
    fn read_past(&mut self, reader: &Reader, count: usize, page: &[Entry]) -> Result<Vec<Entry>>;

    /// Brings a page from `read_past` up to date, once the page before it has been passed.
    fn catch_up(&self, _page: &mut [Entry]) {}

    /// Moves past `examined`. `removed` says, by position, which of them have left the queue.
    fn pass(&mut self, examined: &[Entry], removed: &dyn Fn(usize) -> bool);

    /// Stays in place, after we took these entries at or after this place.
    fn forget(&mut self, _taken: &[&Entry]) {}

    /// How many entries of a list have been passed and are still in it, and the last of them.
    fn left_behind(&self) -> Option<(u64, &[u8])> {
        None
    }

    /// Goes back to the oldest end, because those have been moved to the other.
    fn rewind(&mut self) {}

    /// Whether other clients changed the queue so that the place had to be estimated.
    fn lost_place(&self) -> bool {
        false
    }
}

/// What a queue held at one moment. A scan ends there, so it never meets what arrives later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub kind: ContainerKind,
    pub length: u64,
    /// The last id of a stream.
    pub end: StreamId,
    /// The newest score of a sorted set, which is negated if that is its lowest.
    pub top: f64,
    /// The end of a list or a sorted set at which a scan starts.
    pub oldest: End,
}

impl Extent {
    pub(crate) fn empty(kind: ContainerKind) -> Self {
        Self {
            kind,
            length: 0,
            end: StreamId::MIN,
            top: f64::NEG_INFINITY,
            oldest: End::Left,
        }
    }

    /// The part of this extent that was there at an `earlier` moment too.
    pub(crate) fn within(self, earlier: Self) -> Self {
        Self {
            kind: self.kind,
            length: self.length.min(earlier.length),
            end: self.end.min(earlier.end),
            top: self.top.min(earlier.top),
            oldest: earlier.oldest,
        }
    }

    pub(crate) fn read(reader: &Reader, key: &Name, kind: ContainerKind) -> Result<Self> {
        container(kind).extent(reader, key, End::Left)
    }
}

/// The part of an extent that a scan must cover. A container that can't narrow it reads more.
#[derive(Clone, Copy)]
pub(crate) enum Span<'a> {
    All,
    /// The entries with these ids.
    Ids(&'a [String]),
    /// At least this many of the oldest entries.
    Oldest(u64),
    /// What arrived from `since` on. Where arrivals are not recorded, it is the newest `count`.
    Recent {
        since: i64,
        count: u64,
    },
    /// What was appended after this earlier extent.
    After(Extent),
}
