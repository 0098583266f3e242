//! TLS, Sentinel and Cluster, and moves that lose and double nothing when things break.
#![allow(dead_code)]

pub(crate) mod certificates;
pub(crate) mod cluster;
pub(crate) mod proxy;
pub(crate) mod sentinel;
