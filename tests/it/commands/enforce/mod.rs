//! `enforce` carries out the policy file.

mod daemon;
mod expiry;
mod redelivery;
mod retention;
