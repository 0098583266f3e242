//! The real Python SDKs, driven by the scripts in `tests/peers/`, whose `--help` lists the options.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::Once;

use serde_json::Value;

use super::{Running, Server, repository, split, wait_until};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    /// eggai 0.8.0
    Eggai,
    /// eggai 0.4.1, whose dead letters have no provenance
    OldEggai,
    /// BabelQueue 1.24.0
    BabelQueue,
}

impl Peer {
    /// Runs a subcommand, such as `deadletter --count 3`, to its end and returns its report.
    #[track_caller]
    pub fn run(self, server: &Server, line: &str) -> Value {
        self.spawn(server, line).wait().exits(0).json()
    }

    /// Starts `consume` with `options`, and returns once it is listening. It runs until stopped.
    #[track_caller]
    pub fn consume(self, server: &Server, options: &str) -> Consumer {
        let mut consumer = Consumer(self.spawn(server, &format!("consume --until-eof {options}")));
        consumer.wait_for_lines("READY", 1);
        consumer
    }

    fn spawn(self, server: &Server, line: &str) -> Running {
        let (environment, script) = match self {
            Self::Eggai => ("current", "eggai_peer.py"),
            Self::OldEggai => ("legacy", "eggai_peer.py"),
            Self::BabelQueue => ("current", "babelqueue_peer.py"),
        };
        install_sdks();
        Running::spawn(
            Command::new(repository().join(format!("target/python/{environment}/bin/python")))
                .arg(repository().join("tests/peers").join(script))
                .arg(server.url())
                .args(split(line))
                .env_clear()
                .stdin(Stdio::piped()),
        )
    }
}

/// Lets a bare `cargo test` work too. The lock is for runners that give each test a process.
fn install_sdks() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let lock = File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/sdks.lock")).unwrap();
        lock.lock().unwrap();
        let made = Command::new("make")
            .arg("sdks")
            .current_dir(repository())
            .output()
            .unwrap();
        assert!(
            made.status.success(),
            "`make sdks` failed: {}",
            super::text(&made.stderr)
        );
    });
}

pub struct Consumer(Running);

impl Consumer {
    /// Waits until handlers have been called `count` times in all, failed calls included.
    #[track_caller]
    pub fn wait_for_deliveries(&mut self, count: usize) {
        self.wait_for_lines("DELIVERED", count);
    }

    /// Shuts it down cleanly and returns its report.
    #[track_caller]
    pub fn stop(self) -> Value {
        self.0.wait().exits(0).json()
    }

    #[track_caller]
    fn wait_for_lines(&mut self, marker: &str, count: usize) {
        wait_until(&format!("{count} × {marker} from the consumer"), || {
            assert!(
                self.0.is_running(),
                "the consumer ended: {}",
                self.0.stderr()
            );
            self.0
                .stderr()
                .lines()
                .filter(|line| *line == marker)
                .count()
                >= count
        });
    }
}
