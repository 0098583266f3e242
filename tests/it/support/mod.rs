//! What every test needs: a server of its own, the real binary, and real-shaped dead letters.
//!
//! Command lines, for Redis and for redlq alike, are one string that is split as a shell would.
//!
//! ```text
//! let server = Server::start();
//! server.cmd("XADD s 1-0 f v");
//! let report = server.redlq("audit s --json").run().exits(3).json();
//! ```

mod backlog;
mod captures;
mod certificates;
mod client;
mod cluster;
mod commands;
mod connections;
mod container;
mod docs;
mod encodings;
mod files;
mod home_made;
mod job;
mod json;
mod letters;
mod meddling;
mod peers;
mod policy;
mod port;
mod process;
mod proxy;
mod redlq;
mod renderings;
mod report;
mod rig;
mod rivals;
mod sentinel;
mod server;
mod site;
mod stage;
mod terminal;

use std::time::{Duration, Instant};

pub use backlog::{BACKLOG, consume_all};
pub use captures::{Capture, capture, captures};
pub use certificates::Authority;
pub use client::{Client, Fields, StreamEntry, fields, words};
pub use cluster::{Cluster, Migration, disguised, one_node_cluster, wait_until_replicated};
pub use commands::{
    assert_skipped, entries, listed, moves, peak_memory, peak_memory_of, redrive, summary, write,
};
pub use connections::{PROBE, connects, fails, stocked};
pub use container::{Container, assert_same, contents};
pub use docs::{AUDIT_DOCS, POLICY_DOCS, command_lines};
pub use encodings::{gzip, msgpack, zstd};
pub use files::{archived, archives, assert_nothing_lost, files, read_file};
pub use home_made::{DLQ, QUEUE, failed, flat, poisoned, revived, timeouts, watermill};
pub use job::{APART, DEAD_LETTERS, EVERY_KIND, FEW, Job, Kind, TOGETHER};
pub use json::{assert_has, cause_counts, column, exactly, items, string};
pub use letters::{Babel, Eggai, Envelope, babel_frame};
pub use meddling::{Distant, assert_each_once, fill, number_of, numbers_archived, numbers_in};
pub use peers::Peer;
pub use policy::{BACK_OFF, enforce, field, field_values, governed, length, set_policy, tally};
pub use port::Port;
pub use process::{Output, Running};
pub use proxy::{Call, Filter, Proxy, Tap, scripts};
pub use redlq::{BINARY, Redlq, redlq};
pub use renderings::{junit_count, samples};
pub use report::{Report, audit};
pub use rig::{Rig, Run};
pub use rivals::{outlast, race, rivals};
pub use rustix::process::Signal;
pub use sentinel::{MASTER, Watched, replicated_pair, sentinel_of, through};
pub use server::{Server, server_program};
pub use site::Site;
pub use stage::{HOUR, LONG_AGO, MINUTE, TROUBLE, ago, holdings, let_pass, play, play_on, staged};
pub use terminal::Terminal;

/// How long anything may take before it counts as hung. Generous, for loaded machines.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `probe` yields a value, and panics with `what` if it never does.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        let waited = started.elapsed();
        assert!(waited < PATIENCE, "gave up waiting for: {what}");
        std::thread::sleep(
            (waited / 10).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
    }
}

/// Polls until `condition` holds, and panics with `what` if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// Bytes as text, for assertions that print readably.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn split(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_else(|| panic!("unbalanced quotes in: {line}"))
}

pub fn repository() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
}
