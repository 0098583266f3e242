//! Archive files: JSON Lines that hold entries byte for byte. `docs/compatibility.md` has the format.

mod read;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use read::{Archived, Contents, check, entries};
pub(crate) use write::{ArchiveWriter, Place};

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

fn checksum(body: &crate::model::Body) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let mut add = |part: &[u8]| {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    };
    match body {
        crate::model::Body::Element(bytes) => add(bytes),
        crate::model::Body::Fields(fields) => {
            fields.iter().flat_map(|(name, value)| [name, value]).for_each(|part| add(part))
        }
    }
    format!("{:016x}", hasher.digest())
}
