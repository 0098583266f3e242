//! Where the consumer groups of a stream stand.

mod lag;
mod unfinished;

pub(crate) use lag::{Lag, LagQuestion, true_lags};
pub(crate) use unfinished::{Claims, Unfinished};

use super::stream::{self, GroupInfo, StreamInfo};
use super::{PageSize, Reader, Result, query};
use crate::model::{Error, Fault, Name};

/// `XINFO STREAM` returns two whole entries of unknown size.
const INFO_WEIGHT: usize = 4 << 10;

/// A stream and its groups. The stream is read first: the count of lost entries relies on that.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    pub key: Name,
    pub info: StreamInfo,
    pub groups: Vec<GroupInfo>,
}

impl Stream {
    /// The answer is `None` for a key that does not exist.
    pub(crate) fn read_all(reader: &Reader, keys: &[Name]) -> Vec<Result<Option<Self>>> {
        let infos = reader.ask_all(
            keys.iter()
                .map(|key| stream::info(key).weighing(INFO_WEIGHT)),
        );
        let groups = reader.ask_all(keys.iter().map(stream::groups));
        let mut streams = Vec::new();
        for ((key, info), groups) in keys.iter().zip(infos).zip(groups) {
            streams.push(match (info, groups) {
                (Ok(info), Ok(groups)) => Ok(Some(Self {
                    key: key.clone(),
                    info,
                    groups,
                })),
                (Err(error), _) | (_, Err(error)) if error.fault() == Fault::NoSuchKey => Ok(None),
                (Err(error), _) | (_, Err(error)) => Err(error),
            });
        }
        let mut long: Vec<_> = streams
            .iter_mut()
            .flatten()
            .flatten()
            .filter(|stream| stream.info.length > PageSize::CAREFUL as u64)
            .collect();
        let footprints = reader.ask_all(long.iter().map(|stream| query::footprint(&stream.key)));
        for (stream, footprint) in long.iter_mut().zip(footprints) {
            let info = &mut stream.info;
            info.entry_weight =
                PageSize::safe_weight(info.entry_weight, info.length, footprint.ok());
        }
        streams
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
