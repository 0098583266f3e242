//! Whether the server answers, and whether it would take a write. Read-only.

use crate::model::{Fault, Name, Result};
use crate::store::{Reader, query};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Nothing shows that a write would be refused.
    Open,
    Replica,
    ReadOnlyUser,
}

/// It takes the connection, which a user who may not end a transaction would leave unusable.
pub(crate) fn access(reader: Reader, key: Option<&Name>) -> Access {
    if reader.is_replica() {
        Access::Replica
    } else if reader.may_only_read(key.unwrap_or(&"redlq".into())) {
        Access::ReadOnlyUser
    } else {
        Access::Open
    }
}

/// A refusal is an answer too.
pub(crate) fn answers(reader: &Reader) -> Result<()> {
    match reader.ask(query::clock()) {
        Err(error) if !matches!(error.fault(), Fault::Denied | Fault::Other) => Err(error.into()),
        _ => Ok(()),
    }
}
