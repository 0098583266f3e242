//! Connecting, and working on a single server, over TLS, through Sentinel and in a cluster.

mod connecting;
mod every_command;
mod managed;
mod migration;
mod refused_writes;
mod replicas;
mod sentinel;
mod shards;
mod tls;
mod urls;
