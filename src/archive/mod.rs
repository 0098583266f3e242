//! Archive files: JSON Lines that hold entries byte for byte. `docs/compatibility.md` has the format.

mod read;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use read::{Archive, Archived};
#[cfg(any(test, feature = "unstable-fuzzing"))]
pub(crate) use read::{check, entries};
pub(crate) use write::{ArchiveWriter, Place};

use crate::model::Body;

const VERSION: u64 = 1;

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
    /// A checksum of the entry's bytes: damaged base64 often still decodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    xxh3: Option<String>,
    /// The numbers of entries that were archived and then not removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_removed: Option<Vec<u64>>,
}

fn checksum(body: &Body) -> String {
    format!("{:016x}", body.digest().digest())
}
