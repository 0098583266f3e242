//! `triage` explains a DLQ: its causes first, and then its entries.

mod baseline;
mod causes;
mod entries;
mod summary;
