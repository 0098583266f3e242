//! The console, driven through a pseudo-terminal.

mod actions;
mod agreement;
pub mod driver;
mod policy;
mod screens;
mod trouble;
