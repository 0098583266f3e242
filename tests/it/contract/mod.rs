//! The behaviours that every container must have.
//!
//! Each test here runs over `Container::OF_DLQS`, so a container that joins that list is held to them all.
//! The few that need identical entries leave out sorted sets, which can't hold any.

mod campaign;
mod exactly_once;
mod guards;
mod purge;
mod redrive;
mod rewriting;
mod selection;
mod stale_pages;
mod triage;
