//! Streams, and the questions that can be asked about them and their consumer groups.

use redis::Value;

use super::{Container, Cursor, Extent, Span, Traits};
use crate::model::{Body, ContainerKind, End, Entry, Fault, Locator, Name, RedisCommand, StreamId};
use crate::store::connection::Resend;
use crate::store::query::{NO_ARGS, Query};
use crate::store::reply::{self, Record};
use crate::store::{Reader, Result};

/// What an entry costs in a parsed reply, beyond its own bytes.
pub(crate) const ENTRY_OVERHEAD: usize = 256;
/// The page size at which a PEL reads fastest.
pub(crate) const PENDING_PAGE: usize = 1_000;
/// The consumer under which `pending.lua` parks entries. Nothing runs under that name.
pub(crate) const OWN_CONSUMER: &[u8] = b"redlq";
/// How many field names of a stream's last entry are kept.
const FIELD_NAMES: usize = 16;

pub(super) struct Stream;

impl Container for Stream {
    fn traits(&self) -> Traits {
        Traits {
            vanishes_when_empty: false,
            has_groups: true,
            has_fixed_places: true,
            length_command: "XLEN",
            take: "entry",
            // An entry that the first script took is gone, so the second takes nothing.
            resend: Resend::Safe,
            lua: include_str!("stream.lua"),
        }
    }

    fn extent(&self, reader: &Reader, key: &Name, _: End) -> Result<Extent> {
        match reader.ask(info(key)) {
            Ok(info) => Ok(info.extent()),
            Err(error) if error.fault() == Fault::NoSuchKey => {
                Ok(Extent::empty(ContainerKind::Stream))
            }
            Err(error) => Err(error),
        }
    }

    fn cursor(&self, key: &Name, extent: Extent, span: Span) -> Box<dyn Cursor> {
        let (after, until) = match span {
            Span::All | Span::Oldest(_) => (StreamId::MIN, extent.end),
            Span::Ids(ids) => {
                let ids = || ids.iter().filter_map(|id| StreamId::parse(id.as_bytes()));
                (
                    ids().min().unwrap_or_default().previous(),
                    ids().max().unwrap_or_default().min(extent.end),
                )
            }
            Span::Recent { since, .. } => (StreamId::last_before(since), extent.end),
            Span::After(earlier) => (earlier.end, extent.end),
        };
        Box::new(IdRange {
            key: key.clone(),
            after,
            until,
        })
    }

    fn peek_command(&self, key: &Name) -> RedisCommand {
        RedisCommand::new("XREVRANGE")
            .arg(key)
            .args(["+", "-", "COUNT", "10"])
    }
}

/// The ids in `(after, until]` that are still to be read.
struct IdRange {
    key: Name,
    after: StreamId,
    until: StreamId,
}

impl Cursor for IdRange {
    fn read(&mut self, reader: &Reader, count: usize) -> Result<Vec<Entry>> {
        self.read_past(reader, count, &[])
    }

    fn read_past(&mut self, reader: &Reader, count: usize, page: &[Entry]) -> Result<Vec<Entry>> {
        let after = page.last().and_then(Entry::stream_id).unwrap_or(self.after);
        if after >= self.until {
            return Ok(Vec::new());
        }
        reader.ask(entries(&self.key, after, self.until, count))
    }

    fn pass(&mut self, examined: &[Entry], _: &dyn Fn(usize) -> bool) {
        self.after = examined
            .last()
            .and_then(Entry::stream_id)
            .unwrap_or(self.after);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StreamInfo {
    pub length: u64,
    /// `None` when the stream is empty.
    pub first: Option<StreamId>,
    pub last: Option<StreamId>,
    pub last_generated: StreamId,
    /// Redis 7.0 and later report these two.
    pub entries_added: Option<u64>,
    pub max_deleted: Option<StreamId>,
    /// The sizes of the first entry and the last.
    pub end_sizes: Vec<usize>,
    /// The first field names of the last entry, by which a framework may know its own streams.
    pub field_names: Vec<Name>,
}

impl StreamInfo {
    pub(crate) fn extent(&self) -> Extent {
        Extent {
            length: self.length,
            end: self.last_generated,
            ..Extent::empty(ContainerKind::Stream)
        }
    }

    /// Whether the stream held an id that it once had, where that can be told without asking.
    /// `XDEL` leaves holes, up to the highest id deleted; Redis 6.2 does not report that id.
    pub(crate) fn has(&self, id: StreamId) -> Option<bool> {
        match self.first {
            Some(first) if id >= first => self
                .max_deleted
                .filter(|&deleted| id > deleted)
                .map(|_| true),
            _ => Some(false),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GroupInfo {
    pub name: Name,
    pub consumers: u64,
    pub pending: u64,
    /// The last id delivered.
    pub cursor: StreamId,
    pub entries_read: Option<u64>,
    /// As the server says it, which after a trim may be too high.
    pub lag: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct ConsumerInfo {
    pub name: Name,
    pub pending: u64,
    pub idle: i64,
    /// `None` before Redis 7.2, and until the consumer's first read.
    pub inactive: Option<i64>,
    /// Whether an empty poll resets `idle`, as it does from Redis 7.2.
    pub polls_count: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Pending {
    pub id: StreamId,
    pub owner: Name,
    /// `None` for an entry released by `XNACK`, which nobody holds.
    pub idle: Option<i64>,
    pub deliveries: i64,
}

impl Pending {
    /// Whether a redrive to one group made it pending, and no consumer has had it since.
    pub(crate) fn awaits_reclaim(&self) -> bool {
        self.deliveries == 0 && self.owner.as_bytes() == OWN_CONSUMER
    }
}

fn entry(value: Value) -> Option<Entry> {
    let [id, flat] = reply::tuple(value)?;
    let flat = reply::array(flat)?;
    let mut fields = Vec::with_capacity(flat.len() / 2);
    let mut flat = flat.into_iter();
    while let (Some(name), Some(value)) = (flat.next(), flat.next()) {
        fields.push((reply::bytes(name)?, reply::bytes(value)?));
    }
    Some(Entry {
        locator: Locator::Id(reply::id(id)?),
        body: Body::Fields(fields),
    })
}

pub(crate) fn info(key: &Name) -> Query<StreamInfo> {
    Query::on("XINFO STREAM", key, NO_ARGS, |value| {
        let mut record = Record::from(value);
        let (first, last) = (
            entry(record.take("first-entry")),
            entry(record.take("last-entry")),
        );
        let ends = first.iter().chain(&last);
        let end_sizes = ends.map(|entry| entry.body.size()).collect();
        Some(StreamInfo {
            length: reply::count(record.take("length"))?,
            first: first.and_then(|entry| entry.stream_id()),
            last: last.as_ref().and_then(Entry::stream_id),
            last_generated: reply::id(record.take("last-generated-id"))?,
            entries_added: reply::count(record.take("entries-added")),
            max_deleted: reply::id(record.take("max-deleted-entry-id")),
            end_sizes,
            field_names: last
                .iter()
                .flat_map(|entry| entry.body.fields())
                .take(FIELD_NAMES)
                .map(|(name, _)| name.clone().into())
                .collect(),
        })
    })
    .holding(key, 2)
}

pub(crate) fn groups(key: &Name) -> Query<Vec<GroupInfo>> {
    Query::on("XINFO GROUPS", key, NO_ARGS, |value| {
        reply::each(value, |group| {
            let mut record = Record::from(group);
            Some(GroupInfo {
                name: reply::name(record.take("name"))?,
                consumers: reply::count(record.take("consumers"))?,
                pending: reply::count(record.take("pending"))?,
                cursor: reply::id(record.take("last-delivered-id"))?,
                entries_read: reply::count(record.take("entries-read")),
                lag: reply::count(record.take("lag")),
            })
        })
    })
}

/// Every consumer, in one reply: check `GroupInfo::consumers` first.
pub(crate) fn consumers(key: &Name, group: &Name) -> Query<Vec<ConsumerInfo>> {
    Query::on("XINFO CONSUMERS", key, group.as_bytes(), |value| {
        reply::each(value, |consumer| {
            let mut record = Record::from(consumer);
            let inactive = reply::integer(record.take("inactive"));
            Some(ConsumerInfo {
                name: reply::name(record.take("name"))?,
                pending: reply::count(record.take("pending"))?,
                idle: reply::integer(record.take("idle"))?.max(0),
                inactive: inactive.filter(|&ms| ms >= 0),
                polls_count: inactive.is_some(),
            })
        })
    })
}

/// An exclusive lower bound. Redis refuses one at the very last id, which no entry can follow.
fn past(after: StreamId) -> String {
    format!("({}", after.min(StreamId::MAX.previous()))
}

fn upper(after: StreamId, until: StreamId) -> String {
    if after == StreamId::MAX {
        StreamId::MIN
    } else {
        until
    }
    .to_string()
}

/// Up to `count` pending entries with ids in `(after, until]`. The `IDLE` filter is never used:
/// with no match it blocks the server for the whole PEL.
pub(crate) fn pending(
    key: &Name,
    group: &Name,
    after: StreamId,
    until: StreamId,
    count: usize,
) -> Query<Vec<Pending>> {
    let args = (group.as_bytes(), past(after), upper(after, until), count);
    let query = Query::on("XPENDING", key, args, |value| {
        reply::each(value, |row| {
            let [id, owner, idle, deliveries] = reply::tuple(row)?;
            Some(Pending {
                id: reply::id(id)?,
                owner: reply::name(owner)?,
                idle: Some(reply::integer(idle)?).filter(|&ms| ms >= 0),
                deliveries: reply::integer(deliveries)?,
            })
        })
    });
    query.weighing(count * ENTRY_OVERHEAD)
}

fn range<T>(
    key: &Name,
    after: StreamId,
    until: StreamId,
    count: usize,
    parse: fn(Value) -> Option<T>,
) -> Query<T> {
    Query::on(
        "XRANGE",
        key,
        (past(after), upper(after, until), "COUNT", count),
        parse,
    )
    .holding(key, count as u64)
}

/// Up to `count` entries with ids in `(after, until]`.
pub(crate) fn entries(
    key: &Name,
    after: StreamId,
    until: StreamId,
    count: usize,
) -> Query<Vec<Entry>> {
    range(key, after, until, count, |value| reply::each(value, entry))
}

/// Like `entries`, keeping only the id and the size of each.
pub(crate) fn ids(
    key: &Name,
    after: StreamId,
    until: StreamId,
    count: usize,
) -> Query<Vec<(StreamId, usize)>> {
    range(key, after, until, count, |value| {
        reply::each(value, |value| {
            let entry = entry(value)?;
            Some((entry.stream_id()?, entry.body.size()))
        })
    })
}

pub(crate) fn entry_at(key: &Name, id: StreamId) -> Query<Option<Entry>> {
    range(key, id.previous(), id, 1, |value| {
        Some(reply::each(value, entry)?.pop())
    })
}

pub(crate) fn newest(key: &Name) -> Query<Option<Entry>> {
    Query::on("XREVRANGE", key, &["+", "-", "COUNT", "1"], |value| {
        Some(reply::each(value, entry)?.pop())
    })
    .holding(key, 1)
}

pub(crate) fn exists(key: &Name, id: StreamId) -> Query<bool> {
    range(key, id.previous(), id, 1, |value| {
        Some(!reply::array(value)?.is_empty())
    })
}
