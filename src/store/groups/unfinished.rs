//! Entries that some consumer group has not finished: it has not read them, or not acked them.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Entry, Fault, Name, StreamId};
use crate::store::stream::{self, GroupInfo, PENDING_PAGE, Pending};
use crate::store::{PageSize, Reader, Result};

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
        Self(vec![GroupClaims { name: group.clone(), cursor: StreamId::MAX, held }])
    }

    /// Cursors are read before the PELs, so that an entry delivered in between is seen in one or both.
    pub(crate) fn read(reader: &Reader, key: &Name, page: &[Entry]) -> Result<Self> {
        let ids: Vec<_> = page.iter().filter_map(Entry::stream_id).collect();
        let (Some(first), Some(&last)) = (ids.first(), ids.last()) else { return Ok(Self::default()) };
        let mut claims = Vec::new();
        for group in groups(reader, key)? {
            let mut held = HashMap::new();
            let mut after = (group.pending > 0).then(|| first.previous());
            while let Some(from) = after {
                let rows = reader.ask(stream::pending(key, &group.name, from, last, PENDING_PAGE))?;
                after = rows.get(PENDING_PAGE - 1).map(|last| last.id);
                held.extend(
                    rows.into_iter()
                        .filter(|row| ids.binary_search(&row.id).is_ok())
                        .map(|row| (row.id, row)),
                );
            }
            claims.push(GroupClaims { name: group.name, cursor: group.cursor, held });
        }
        Ok(Self(claims))
    }

    /// The groups that have not finished the entry, each with its pending row if it was delivered.
    pub(crate) fn on(&self, entry: &Entry) -> impl Iterator<Item = (&Name, Option<&Pending>)> {
        let id = entry.stream_id();
        self.0.iter().filter_map(move |group| {
            let row = group.held.get(&id?);
            (row.is_some() || id? > group.cursor).then_some((&group.name, row))
        })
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
}

impl Unfinished {
    pub(crate) fn between(key: &Name, after: StreamId, until: StreamId) -> Self {
        Self { key: key.clone(), after, until, size: PageSize::default() }
    }

    /// A page may be empty before the end, which is `None`.
    pub(crate) fn next_page(&mut self, reader: &Reader) -> Result<Option<(Vec<Entry>, Claims)>> {
        if self.after >= self.until || reader.is_cancelled() {
            return Ok(None);
        }
        let groups = groups(reader, &self.key)?;
        let Some(read_by_all) = groups.iter().map(|group| group.cursor.min(self.until)).min() else {
            return Ok(None);
        };
        let mut page = if self.after < read_by_all {
            self.pending_page(reader, &groups, read_by_all)?
        } else {
            let page = reader.ask(stream::entries(&self.key, self.after, self.until, self.size.entries()))?;
            self.after = page.last().and_then(Entry::stream_id).unwrap_or(self.until);
            page
        };
        self.size.adapt(&page);
        let claims = Claims::read(reader, &self.key, &page)?;
        page.retain(|entry| claims.is_unfinished(entry));
        Ok(Some((page, claims)))
    }

    /// The next entries that are pending in any group, up to `limit`.
    fn pending_page(&mut self, reader: &Reader, groups: &[GroupInfo], limit: StreamId) -> Result<Vec<Entry>> {
        let count = self.size.entries();
        let mut ids = BTreeSet::new();
        for rows in reader.ask_all(
            groups.iter().map(|group| stream::pending(&self.key, &group.name, self.after, limit, count)),
        ) {
            ids.extend(rows?.into_iter().map(|row| row.id));
        }
        let ids: Vec<_> = ids.into_iter().take(count).collect();
        self.after = ids.get(count - 1).copied().unwrap_or(limit);
        let found = reader.ask_all(ids.into_iter().map(|id| stream::entry_at(&self.key, id)));
        found.into_iter().filter_map(Result::transpose).collect()
    }
}
