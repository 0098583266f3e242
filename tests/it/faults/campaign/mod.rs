//! The long fault campaigns, which `make test-faults` runs.

mod enforce;
mod evictions;
mod huge_inputs;
mod interference;
mod moves;
