use anyhow::{Result, anyhow};

use crate::model::Name;
use crate::store::streams::{self, GroupInfo, StreamInfo};
use crate::store::{self, Fault, Reader};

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
    /// `None` for a key that does not exist.
    pub(crate) fn read_all(reader: &Reader, keys: &[Name]) -> Vec<store::Result<Option<Self>>> {
        let infos = reader.ask_all(keys.iter().map(|key| streams::info(key).weighing(INFO_WEIGHT)));
        let groups = reader.ask_all(keys.iter().map(streams::groups));
        let join = |((key, info), groups): ((&Name, store::Result<_>), store::Result<_>)| match info
            .and_then(|info| Ok(Self { key: key.clone(), info, groups: groups? }))
        {
            Err(error) if error.fault == Fault::NoSuchKey => Ok(None),
            other => other.map(Some),
        };
        keys.iter().zip(infos).zip(groups).map(join).collect()
    }

    pub(crate) fn read(reader: &Reader, key: &Name) -> store::Result<Option<Self>> {
        Self::read_all(reader, std::slice::from_ref(key)).pop().unwrap_or(Ok(None))
    }

    pub(crate) fn missing(key: &Name) -> anyhow::Error {
        anyhow!(
            "the stream {key} does not exist; check its name and --db, or look for it with `redlq status --match '*'`"
        )
    }

    pub(crate) fn group(&self, name: &Name) -> Result<&GroupInfo> {
        self.groups.iter().find(|group| group.name == *name).ok_or_else(|| {
            let known: Vec<_> = self.groups.iter().take(10).map(|group| group.name.to_string()).collect();
            let known =
                if known.is_empty() { "it has none".into() } else { format!("it has {}", known.join(", ")) };
            anyhow!("the stream {} has no consumer group {name}; {known}", self.key)
        })
    }
}
