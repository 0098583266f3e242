//! The commands against the real Python SDKs.

mod audit;
mod campaign;
mod canary;
mod round_trips;
