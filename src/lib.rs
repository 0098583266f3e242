//! Audit Redis Streams consumer groups.
