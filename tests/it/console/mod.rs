//! The console, driven through a pseudo-terminal.

mod actions;
mod agreement;
mod browsing;
pub mod driver;
mod live_jobs;
mod outage;
mod policy;
mod screens;
mod trouble;
