//! Where the consumer groups of a stream stand.

mod lag;
mod unfinished;

pub(crate) use lag::{Lag, LagQuestion, true_lags};
pub(crate) use unfinished::{Claims, Unfinished};

use super::stream::{self, GroupInfo, StreamInfo};
use super::{PageSize, Reader, Result, query};
use crate::model::{Error, Fault, Name};

/// How many nodes of a stream are measured. That is 200,000 entries or more, in a millisecond or two.
const SAMPLES: u64 = 20_000;
/// What `MEMORY USAGE` counts at least for a pending entry, which is in two radix trees.
const PENDING_BYTES: u64 = 560;

/// A stream and its groups. The stream is read first: the count of lost entries relies on that.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    pub key: Name,
    pub info: StreamInfo,
    pub groups: Vec<GroupInfo>,
    /// How many of its entries may be read at once.
    pub size: PageSize,
}

/// The memory of the groups' pending entries, which must not pass for that of large entries.
pub(super) fn pending_bytes(groups: &[GroupInfo]) -> u64 {
    let pending: u64 = groups.iter().map(|group| group.pending).sum();
    pending.saturating_mul(PENDING_BYTES)
}

impl Stream {
    /// The answer is `None` for a key that does not exist.
    pub(crate) fn read_all(reader: &Reader, keys: &[Name]) -> Vec<Result<Option<Self>>> {
        let (infos, groups) = reader.ask_all_of_both(
            keys.iter().map(stream::info).collect(),
            keys.iter().map(stream::groups).collect(),
        );
        // The reply has shown the first entry and the last, but nothing of those between.
        let has_middle =
            |info: &Result<StreamInfo>| info.as_ref().is_ok_and(|info| info.length > 2);
        let mut gauges = Vec::new();
        for (key, _) in keys.iter().zip(&infos).filter(|(_, info)| has_middle(info)) {
            gauges.push(query::footprint(key, SAMPLES));
        }
        let (mut streams, mut footprints) = (Vec::new(), reader.ask_all(gauges).into_iter());
        for ((key, info), groups) in keys.iter().zip(infos).zip(groups) {
            let footprint = if has_middle(&info) {
                footprints.next().and_then(Result::ok)
            } else {
                info.as_ref().ok().map(|info| info.end_sizes.iter().sum())
            };
            streams.push(match (info, groups) {
                (Ok(info), Ok(groups)) => {
                    let mut size =
                        PageSize::new(key, info.length).knowing(footprint, &info.end_sizes);
                    size.allow_for(pending_bytes(&groups));
                    let key = key.clone();
                    Ok(Some(Self {
                        key,
                        info,
                        groups,
                        size,
                    }))
                }
                (Err(error), _) | (_, Err(error)) if error.fault() == Fault::NoSuchKey => Ok(None),
                (Err(error), _) | (_, Err(error)) => Err(error),
            });
        }
        streams
    }

    /// How large a reply with any one of its entries can be.
    pub(crate) fn entry_weight(&self, reader: &Reader) -> usize {
        let mut size = self.size.clone();
        size.entries(reader);
        size.weight(1)
    }

    pub(crate) fn read(reader: &Reader, key: &Name) -> Result<Option<Self>> {
        Self::read_all(reader, std::slice::from_ref(key))
            .pop()
            .unwrap_or(Ok(None))
    }

    /// Like `read`, for a stream that must exist.
    pub(crate) fn require(reader: &Reader, key: &Name) -> Result<Self, Error> {
        Self::read(reader, key)?.ok_or_else(|| Error::MissingStream(key.clone()))
    }

    pub(crate) fn group_names(&self) -> Vec<Name> {
        self.groups.iter().map(|group| group.name.clone()).collect()
    }

    pub(crate) fn group(&self, name: &Name) -> Result<&GroupInfo, Error> {
        self.groups
            .iter()
            .find(|group| group.name == *name)
            .ok_or_else(|| Error::MissingGroup {
                stream: self.key.clone(),
                group: name.clone(),
                known: self.group_names(),
            })
    }
}
