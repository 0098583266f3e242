//! The flags and reports of `redrive`. What it does in every container is in `contract`.

mod canary;
mod cases;
mod consume_only;
mod guards;
mod reports;
mod rewriting;
mod shared_canary;
mod to_group;
