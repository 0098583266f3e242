//! The real binary against real servers, grouped by what each test covers.
//!
//! A long test belongs in a module named `campaign`, which `make test` skips and `make test-faults` runs.

mod commands;
mod console;
mod contract;
mod defaults;
mod faults;
mod frameworks;
mod samples;
mod snapshots;
mod support;
mod topologies;
