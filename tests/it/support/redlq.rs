//! Runs the real binary, cut off from the developer's environment and working folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;

use super::{Output, Running, Terminal, split};

pub const BINARY: &str = env!("CARGO_BIN_EXE_redlq");

/// `redlq LINE` with no server. See also `Server::redlq`.
pub fn redlq(line: &str) -> Redlq {
    Redlq::new(BINARY, Arc::new(TempDir::new().unwrap())).args(split(line))
}

/// A command to run. It has no stdin, its time zone is UTC, and `redlq` is on its PATH.
#[must_use]
pub struct Redlq {
    command: Command,
    folder: Arc<TempDir>,
}

impl Redlq {
    pub(super) fn new(program: &str, folder: Arc<TempDir>) -> Self {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let own = [Path::new(BINARY), super::server_program()]
            .map(|program| PathBuf::from(program.parent().unwrap()));
        let path = std::env::join_paths(own.into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", path.unwrap())
            .env("HOME", folder.path())
            .env("TZ", "UTC")
            .env("LANG", "C.UTF-8")
            // Without a URL redlq would fall back to port 6379, where a real server may be.
            .env(
                "REDLQ_URL",
                format!("unix://{}/no-server", folder.path().display()),
            )
            .current_dir(folder.path())
            .stdin(Stdio::null());
        Self { command, folder }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without_env(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    /// Writes a file into the working folder.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.folder.path().join(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn run(mut self) -> Output {
        Running::spawn(&mut self.command).wait()
    }

    /// Starts it in the background.
    pub fn spawn(self) -> Running {
        self.spawn_with(|_| {})
    }

    /// Starts it in the background, once `redirect` has changed its standard streams.
    pub fn spawn_with(mut self, redirect: impl FnOnce(&mut Command)) -> Running {
        Running::spawn_with(&mut self.command, redirect).keeping(self.folder)
    }

    /// Starts it with all three standard streams on a terminal of 80 columns.
    pub fn on_terminal(self) -> Terminal {
        Terminal::run(self.env("TERM", "xterm-256color"), 80, 50)
    }
}
