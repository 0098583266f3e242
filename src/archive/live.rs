//! A job that was in no DLQ, which is what version 3 adds.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{decode, encode};
use crate::framework::{QueueId, Standpoint};

/// How a live job came to be in an archive. That decides whether it may have run since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Custody {
    /// It was to be taken, in the batch with this number.
    Taken(u64),
    /// It stayed in the database that has these identities, or was sent on there.
    Copied(Vec<String>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredLive {
    state: String,
    base_b64: String,
    queue_b64: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    archive: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    server: Vec<String>,
}

pub(super) fn spell_id(archive: u64) -> String {
    format!("{archive:016x}")
}

pub(super) fn parse_id(text: &str) -> Result<u64> {
    u64::from_str_radix(text, 16)
        .ok()
        .context("its archive's id is damaged")
}

impl StoredLive {
    pub(super) fn new(
        Standpoint { state, queue, kind }: &Standpoint,
        archive: u64,
        custody: &Custody,
    ) -> Self {
        let (batch, server) = match custody {
            Custody::Taken(batch) => (Some(*batch), Vec::new()),
            Custody::Copied(server) => (None, server.clone()),
        };
        Self {
            state: state.to_string(),
            base_b64: encode(queue.base.as_bytes()),
            queue_b64: encode(queue.name.as_bytes()),
            kind: kind.map(|kind| kind.to_string()),
            archive: spell_id(archive),
            batch,
            server,
        }
    }

    pub(super) fn read(self) -> Result<(Standpoint, (u64, Custody))> {
        let standpoint = Standpoint {
            state: self.state.parse().context("its state is unknown")?,
            queue: QueueId::new(decode(&self.base_b64)?, decode(&self.queue_b64)?),
            kind: self
                .kind
                .map(|kind| kind.parse())
                .transpose()
                .context("its type of key is unknown")?,
        };
        let custody = self
            .batch
            .map_or(Custody::Copied(self.server), Custody::Taken);
        Ok((standpoint, (parse_id(&self.archive)?, custody)))
    }
}
