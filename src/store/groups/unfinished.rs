//! Entries that some consumer group has not finished: it has not read them, or not acked them.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Entry, Fault, Name, StreamId};
use crate::store::stream::{self, GroupInfo, PENDING_PAGE, Pending};
use crate::store::{Extent, PageSize, Reader, Result};

/// The most pending rows that the groups of one page may have between them.
const ROWS: usize = 50_000;

fn groups(reader: &Reader, key: &Name) -> Result<Vec<GroupInfo>> {
    match reader.ask(stream::groups(key)) {
        Err(error) if error.fault() == Fault::NoSuchKey => Ok(Vec::new()),
        other => other,
    }
}

/// Where each group stands with the entries of one page.
#[derive(Default)]
pub(crate) struct Claims(Vec<GroupClaims>);

struct GroupClaims {
    name: Name,
    /// The last id that was delivered to the group.
    cursor: StreamId,
    held: HashMap<StreamId, Pending>,
}

impl Claims {
    /// For a page that consists of these pending entries of one group.
    pub(crate) fn pending_in(group: &Name, rows: Vec<Pending>) -> Self {
        let held = rows.into_iter().map(|row| (row.id, row)).collect();
        Self(vec![GroupClaims {
            name: group.clone(),
            cursor: StreamId::MAX,
            held,
        }])
    }

    /// Cursors are read before the PELs, so that an entry delivered in between is seen in one or both.
    pub(crate) fn read(reader: &Reader, key: &Name, page: &[Entry]) -> Result<Self> {
        let ids: Vec<_> = page.iter().filter_map(Entry::stream_id).collect();
        let (Some(first), Some(&last)) = (ids.first(), ids.last()) else {
            return Ok(Self::default());
        };
        // A short page ends the reading, and a single id has one row at most.
        let count = if *first == last { 2 } else { PENDING_PAGE };
        let (mut claims, mut cursors) = (Vec::new(), Vec::new());
        for group in groups(reader, key)? {
            if group.pending > 0 {
                cursors.push((claims.len(), first.previous()));
            }
            claims.push(GroupClaims {
                name: group.name,
                cursor: group.cursor,
                held: HashMap::new(),
            });
        }
        while !cursors.is_empty() {
            let round = cursors.split_off(cursors.len().saturating_sub(ROWS / PENDING_PAGE));
            let answers =
                reader.ask_all(round.iter().map(|&(at, after)| {
                    stream::pending(key, &claims[at].name, after, last, count)
                }));
            for ((at, _), rows) in round.into_iter().zip(answers) {
                let rows = match rows {
                    // The group was destroyed a moment ago, so it holds nothing.
                    Err(error) if error.fault() == Fault::NoSuchGroup => continue,
                    rows => rows?,
                };
                cursors.extend(rows.get(count - 1).map(|last| (at, last.id)));
                let wanted = rows
                    .into_iter()
                    .filter(|row| ids.binary_search(&row.id).is_ok());
                claims[at].held.extend(wanted.map(|row| (row.id, row)));
            }
        }
        Ok(Self(claims))
    }

    pub(crate) fn group_count(&self) -> usize {
        self.0.len()
    }

    /// The groups that have not finished the entry, each with its pending row if it was delivered.
    pub(crate) fn on(&self, entry: &Entry) -> impl Iterator<Item = (&Name, Option<&Pending>)> {
        let id = entry.stream_id();
        self.0.iter().filter_map(move |group| {
            let row = group.held.get(&id?);
            (row.is_some() || id? > group.cursor).then_some((&group.name, row))
        })
    }

    /// A group that has been handed the entry, whether or not it has finished it.
    pub(crate) fn handed_to(&self, entry: &Entry) -> Option<&Name> {
        let id = entry.stream_id()?;
        self.0
            .iter()
            .find(|group| id <= group.cursor || group.held.contains_key(&id))
            .map(|group| &group.name)
    }

    pub(crate) fn is_unfinished(&self, entry: &Entry) -> bool {
        self.on(entry).next().is_some()
    }
}

/// Walks the unfinished entries with ids in `(after, until]`, oldest first, without reading the
/// finished ones between them.
pub(crate) struct Unfinished {
    key: Name,
    after: StreamId,
    until: StreamId,
    size: PageSize,
    has_begun: bool,
}

impl Unfinished {
    /// `extent` is what the stream held, and the walk ends at its last id.
    pub(crate) fn after(key: &Name, after: StreamId, extent: Extent) -> Self {
        Self {
            key: key.clone(),
            after,
            until: extent.end,
            size: PageSize::new(key, extent.length),
            has_begun: false,
        }
    }

    /// A page may be empty before the end, which is `None`.
    pub(crate) fn next_page(&mut self, reader: &Reader) -> Result<Option<(Vec<Entry>, Claims)>> {
        if self.after >= self.until || reader.is_cancelled() {
            return Ok(None);
        }
        let groups = groups(reader, &self.key)?;
        let Some(read_by_all) = groups
            .iter()
            .map(|group| group.cursor.min(self.until))
            .min()
        else {
            return Ok(None);
        };
        if !std::mem::replace(&mut self.has_begun, true) {
            self.size.allow_for(super::pending_bytes(&groups));
        }
        let count = self.size.entries(reader).min(ROWS / groups.len()).max(1);
        let mut page = if self.after < read_by_all {
            self.pending_page(reader, &groups, read_by_all, count)?
        } else {
            let page = reader.ask(stream::entries(&self.key, self.after, self.until, count))?;
            self.after = page.last().and_then(Entry::stream_id).unwrap_or(self.until);
            page
        };
        self.size.adapt(&page);
        let claims = Claims::read(reader, &self.key, &page)?;
        page.retain(|entry| claims.is_unfinished(entry));
        Ok(Some((page, claims)))
    }

    /// The next entries that are pending in any group, up to `limit`.
    fn pending_page(
        &mut self,
        reader: &Reader,
        groups: &[GroupInfo],
        limit: StreamId,
        count: usize,
    ) -> Result<Vec<Entry>> {
        let mut ids = BTreeSet::new();
        for rows in reader.ask_all(
            groups
                .iter()
                .map(|group| stream::pending(&self.key, &group.name, self.after, limit, count)),
        ) {
            ids.extend(rows?.into_iter().map(|row| row.id));
        }
        let ids: Vec<_> = ids.into_iter().take(count).collect();
        self.after = ids.get(count - 1).copied().unwrap_or(limit);
        let entry_at = |id| stream::entry_at(&self.key, id).weighing(self.size.weight(1));
        let found = reader.ask_all(ids.into_iter().map(entry_at));
        found.into_iter().filter_map(Result::transpose).collect()
    }
}
