//! What a DLQ holds, by content, so that a restore adds only the rest.

use xxhash_rust::xxh3::xxh3_128;

use crate::archive::Archive;
use crate::limits::COMPARED_ENTRIES;
use crate::model::{Body, Error, Name, Result, StreamId};
use crate::store::{Destination, Extent, Reader, Scanner, Span, Stream, stream};

/// How often a list is counted again because another client moved it under the count.
const RECOUNTS: usize = 5;
const PUSHED_MEANWHILE: u64 = 10_000;

/// One hash for each entry, sorted. Its lowest bit is set once an archived entry has matched it.
#[derive(Default)]
pub(super) struct Held(Vec<u128>);

/// A sorted set holds a member once, whatever has become of its job.
fn hash(body: &Body) -> u128 {
    body.job()
        .map_or_else(|| body.digest().digest128(), |job| xxh3_128(&job.member))
        & !1
}

/// The same, for the very entry that has this id.
fn hash_with_id(hash: u128, id: StreamId) -> u128 {
    (hash ^ xxh3_128(id.to_string().as_bytes())) & !1
}

/// Whether the stream has shown this very id. Another stream, as on another server, may hold what an
/// earlier restore put there, under ids that are older than the archive.
fn has_had_id(reader: &Reader, key: &Name, id: StreamId) -> bool {
    let Ok(Some(Stream { info, .. })) = Stream::read(reader, key) else {
        return false;
    };
    info.last_generated == id
        || info.max_deleted == Some(id)
        || matches!(reader.ask(stream::entry_at(key, id)), Ok(Some(_)))
}

impl Held {
    /// A stream's entries up to `last_id` were there when the archive was written. So they stand
    /// only for themselves, and not for an identical entry that was taken.
    pub(super) fn count(
        reader: &Reader,
        to: &Destination,
        archive: &Archive,
        last_id: Option<StreamId>,
    ) -> Result<Self> {
        let key: &Name = &to.key;
        let last_id = last_id.filter(|&id| has_had_id(reader, key, id));
        for _ in 0..RECOUNTS {
            let extent = Extent::read(reader, key, to.kind())?;
            // Of a DLQ that is too large, only the entries that the archive has too are remembered.
            let wanted = if extent.length > COMPARED_ENTRIES {
                Some(short_hashes(archive, key)?)
            } else {
                None
            };
            let mut hashes = Vec::with_capacity(extent.length.min(COMPARED_ENTRIES) as usize);
            // Pushes to a list's head move its last elements past the length that was read.
            let span = Span::Oldest(extent.length.saturating_mul(2) + PUSHED_MEANWHILE);
            let mut scanner = Scanner::new(key, extent, span);
            let mut overflowed = false;
            scanner.each(reader, |entry| {
                let hash = hash(&entry.body);
                if wanted
                    .as_ref()
                    .is_none_or(|wanted| wanted.binary_search(&(hash as u64)).is_ok())
                {
                    overflowed |= hashes.len() as u64 == COMPARED_ENTRIES;
                    if !overflowed {
                        let old_id = entry.stream_id().filter(|&id| Some(id) <= last_id);
                        hashes.push(old_id.map_or(hash, |id| hash_with_id(hash, id)));
                    }
                }
            })?;
            if overflowed {
                return Err(Error::TooManyToCompare(key.clone()));
            }
            if scanner.warning().is_none() {
                hashes.sort_unstable();
                return Ok(Self(hashes));
            }
        }
        Err(Error::KeepsShifting(key.clone()))
    }

    pub(super) fn len(&self) -> u64 {
        self.0.len() as u64
    }

    /// Whether the DLQ holds an entry with these bytes that no earlier archived entry has matched.
    pub(super) fn matches(&mut self, body: &Body, id: Option<StreamId>) -> bool {
        let hash = hash(body);
        id.is_some_and(|id| self.take(hash_with_id(hash, id))) || self.take(hash)
    }

    fn take(&mut self, hash: u128) -> bool {
        // Marking the last of the equal hashes keeps the order.
        let end = self.0.partition_point(|&held| held <= hash);
        let is_held = end > 0 && self.0[end - 1] == hash;
        if is_held {
            self.0[end - 1] |= 1;
        }
        is_held
    }
}

fn short_hashes(archive: &Archive, key: &Name) -> Result<Vec<u64>> {
    if archive.contents.count > COMPARED_ENTRIES {
        return Err(Error::TooManyToCompare(key.clone()));
    }
    let mut hashes = Vec::new();
    for entry in archive.entries()? {
        hashes.push(hash(&entry?.body) as u64);
    }
    hashes.sort_unstable();
    Ok(hashes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_held_copy_matches_one_archived_entry() {
        let [a, b, c] = ["a", "b", "c"].map(|text| Body::Element(text.into()));
        let mut held = Held(vec![hash(&a), hash(&b), hash(&a)]);
        held.0.sort_unstable();
        assert_eq!(
            [&a, &c, &a, &a, &b, &b].map(|body| held.matches(body, None)),
            [true, false, true, false, true, false]
        );
    }
}
