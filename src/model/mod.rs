//! Plain types that every layer shares. No I/O.

mod digest;
mod entry;
mod letter;
mod name;
mod skip;
mod stream_id;

pub(crate) use digest::digest;
pub(crate) use entry::{Body, Container, Entry, Field, Locator};
pub(crate) use letter::{DeadLetter, Payload};
pub(crate) use name::Name;
pub(crate) use skip::Skip;
pub(crate) use stream_id::StreamId;
