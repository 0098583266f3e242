//! Any DLQ, from a heap of dead letters to a few causes that are each re-driven or purged.

mod archives;
mod campaign;
mod canary;
mod causes;
mod encodings;
mod guards;
mod home_made;
mod hostile_text;
mod limits;
mod purge;
mod refusals;
mod reported;
mod rewriting;
mod samples;
mod sdk;
mod selection;
mod stage;
mod summary;
mod watermill;
