//! Archive files: JSON Lines that hold entries byte for byte. `docs/compatibility.md` has the format.

mod job;
mod live;
mod read;
mod write;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

pub(crate) use live::Custody;
pub(crate) use read::{Archive, Archived, looks_like_one};
#[cfg(any(test, feature = "unstable-fuzzing"))]
pub(crate) use read::{check, entries};
pub(crate) use write::{ArchiveWriter, COPIES_KEPT, Place};

use crate::model::Body;

/// Streams and lists are written in the first version, so that earlier releases can restore them.
const VERSION: u64 = 1;
const VERSION_WITH_JOBS: u64 = 2;
/// An earlier release would restore a job that was not dead as if it had been.
const VERSION_WITH_STATES: u64 = 3;

/// One line: an entry, or a note that earlier entries did not leave their queue after all.
/// Bytes are base64.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Line {
    v: u64,
    /// The entry's number in the file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    n: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    /// In place of `key`, for one that is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    key_b64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Vec<(String, String)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_b64: Option<String>,
    /// The end from which a list was read, unless that is the left.
    #[serde(skip_serializing_if = "Option::is_none")]
    oldest: Option<String>,
    /// The job framework that the whole DLQ belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    framework: Option<String>,
    /// The source and the handler that the DLQ belongs to, where the keys around it said so.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<(String, String)>,
    /// The last id of a stream when the run began.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    job: Option<job::StoredJob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    live: Option<live::StoredLive>,
    /// The id of an archive of live jobs, whose lines up to here say all that became of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    settled: Option<String>,
    /// A checksum of the entry's bytes: damaged base64 often still decodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    xxh3: Option<String>,
    /// The numbers of entries that were archived and then not removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_removed: Option<Vec<u64>>,
}

fn encode(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

fn decode(text: &str) -> anyhow::Result<Vec<u8>> {
    BASE64_STANDARD
        .decode(text)
        .map_err(|_| anyhow::anyhow!("its base64 is damaged"))
}

fn checksum(body: &Body) -> String {
    format!("{:016x}", body.digest().digest())
}
