//! The real binary against real servers, grouped by what each test covers.
//!
//! A long test belongs in a module named `campaign`, which `make test` skips and `make test-faults` runs.

// clippy.toml exempts only the test functions themselves, and not their helpers.
#![allow(clippy::print_stdout, clippy::unwrap_used)]

mod commands;
mod console;
mod contract;
mod defaults;
mod faults;
mod frameworks;
mod manual;
mod samples;
mod snapshots;
mod support;
mod topologies;
