//! Nothing is lost or doubled when runs are killed, connections drop, rivals write or input is hostile.

mod busy_lists;
mod campaign;
mod far_servers;
mod hostile_text;
mod interruptions;
mod late_guards;
mod limits;
mod lost_replies;
mod races;
mod refused_writes;
mod repeated_restores;
mod replaced_entries;
mod reservations;
mod restores;
mod runaway_programs;
mod script_cost;
mod signals;
mod stale_pages;
mod stale_scans;
