//! `triage` explains a DLQ: its causes first, and then its entries.

mod causes;
mod entries;
mod summary;
