//! The long fault campaigns, which `make test-faults` runs.

mod enforce;
mod moves;
