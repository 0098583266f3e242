//! What every test needs: a server of its own, the real binary, and real-shaped dead letters.
//!
//! Command lines, for Redis and for redlq alike, are one string that is split as a shell would.
//!
//! ```text
//! let server = Server::start();
//! server.cmd("XADD s 1-0 f v");
//! let report = server.redlq("audit s --json").run().exits(3).json();
//! ```

mod captures;
mod client;
mod letters;
mod peers;
mod port;
mod process;
mod redlq;
mod server;
mod terminal;

use std::time::{Duration, Instant};

pub use captures::{Capture, capture, captures};
pub use client::{Client, Fields, StreamEntry, fields, words};
pub use letters::{Babel, Eggai, Envelope, babel_frame};
pub use peers::Peer;
pub use port::Port;
pub use process::{Output, Running};
pub use redlq::{BINARY, Redlq, redlq};
pub use rustix::process::Signal;
pub use server::{Server, server_program};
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
        std::thread::sleep((waited / 10).clamp(Duration::from_millis(1), Duration::from_millis(50)));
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

fn repository() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
}
