//! With no flags, nothing is lost, misrouted, changed or leaked.
//!
//! What is particular to one job framework is in `frameworks::jobs`.

mod ages;
mod guesses;
mod logins;
mod originals;
mod secrets;
mod trimming;
