//! The Redis layer, and the only importer of `redis`.
//!
//! A [`Reader`] can only send a [`query::Query`], and every query is a read. So an operation that
//! is handed nothing else can't write. Every write goes through [`Writer::commit`].

mod batching;
mod budget;
mod commit;
mod connection;
mod container;
mod groups;
mod keyspace;
mod prefetch;
pub(crate) mod probes;
pub(crate) mod query;
mod reader;
mod reply;
mod rights;
mod server;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use batching::{Foreseen, Remembered};
pub(crate) use commit::{
    Batch, BatchReceipt, Commit, Destination, Effect, Guard, Item, Mark, Outcome, Put, Readers,
    Receipt, Settled, Settlement, Source, Standing, Take, Ticket, Turn, Verb, Write, Writer,
    new_token,
};
pub use connection::ConnectOptions;
pub(crate) use connection::{
    Address, Endpoint, Helper, ProfileUse, TlsOptions, helper_key, redact,
};
pub(crate) use container::{
    Extent, Holder, Location, Nest, PageSize, PendingWalk, RecordScan, Scanner, Span, Storage,
    container, list, parts, sorted_set, stream,
};
pub(crate) use groups::{Claims, Lag, LagQuestion, Stream, Unfinished, true_lags};
pub(crate) use keyspace::SCAN_STEP;
pub(crate) use prefetch::{Prefetcher, overlap, read_ahead};
pub(crate) use reader::Reader;
pub(crate) use server::Info;

pub(crate) type Result<T, E = crate::model::StoreError> = std::result::Result<T, E>;
