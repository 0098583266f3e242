//! The console, driven through a pseudo-terminal.

mod actions;
mod agreement;
mod browsing;
pub mod driver;
mod outage;
mod policy;
mod screens;
mod trouble;
