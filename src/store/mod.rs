//! The Redis layer, and the only importer of `redis`.
//!
//! A [`Reader`] can only send a [`Query`], and every query is a read. Commands that are handed
//! nothing else can't write.

mod batch;
mod bookmark;
mod crossing;
mod endpoint;
mod error;
mod link;
pub(crate) mod query;
mod reader;
mod reply;
mod router;
mod scan;
mod script;
mod sentinel;
mod slots;
pub(crate) mod streams;
mod writer;

pub(crate) use batch::{Batch, Destination, Fate, Guard, Item, Mark, Outcome, Put, Source, Take};
pub(crate) use crossing::Settled;
pub use endpoint::ConnectOptions;
pub(crate) use endpoint::{Endpoint, TlsOptions, redact};
pub(crate) use error::{Fault, Result, StoreError};
pub(crate) use query::KeyType;
pub(crate) use reader::Reader;
pub(crate) use scan::{Extent, PageSize, Scanner};
pub(crate) use slots::{Helper, helper_key};
pub(crate) use writer::Writer;
