//! Plain types that every layer shares. Nothing here does I/O.
//!
//! Errors, warnings and skips display their cause. Where the next step is a flag or a command, the
//! front end adds it (see `output/wording`).

mod digest;
mod doubt;
mod entry;
mod error;
mod finding;
mod glob;
mod job;
mod letter;
mod name;
mod redis_command;
mod skip;
mod state;
mod store_error;
mod stream_id;
mod warning;

pub(crate) use digest::digest;
pub(crate) use doubt::Doubt;
pub(crate) use entry::{Body, ContainerKind, End, Entry, Field, KeyType, Locator};
pub(crate) use error::{Error, JobOption, Result};
pub(crate) use finding::{Details, Fix, Ids, Kind, Rescue};
pub use finding::{Finding, Remedy, Severity};
pub(crate) use glob::KeyGlob;
pub(crate) use job::{Job, Part, Purpose, Row, Shape};
pub(crate) use letter::{DeadLetter, Guess, Payload};
pub(crate) use name::Name;
pub(crate) use redis_command::RedisCommand;
pub(crate) use skip::{NextStep, Reshape, Skip};
pub(crate) use state::State;
pub(crate) use store_error::{Fault, Handshake, PemFile, StoreError, TlsFailure, Tolerate};
pub(crate) use stream_id::StreamId;
pub(crate) use warning::Warning;
