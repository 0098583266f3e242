//! TLS, Sentinel and Cluster, and moves that lose and double nothing when things break.

pub(crate) mod certificates;
pub(crate) mod cluster;
mod job;
pub(crate) mod proxy;
mod rig;
pub(crate) mod sentinel;
pub(crate) mod site;

mod campaign;
mod connecting;
mod interruptions;
mod lost_replies;
mod migration;
mod races;
mod replicas;
mod reservations;
mod restores;
mod shards;
mod topologies;
