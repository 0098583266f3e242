//! A child process whose output can be read while it runs, and which never outlives its test.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::sync::{Arc, Once};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use super::{text, wait_for};

pub struct Running {
    child: Child,
    line: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    folder: Option<Arc<TempDir>>,
}

impl Running {
    /// Starts `command`, collecting its stdout and stderr.
    pub fn spawn(command: &mut Command) -> Self {
        Self::spawn_with(command, |_| {})
    }

    /// As [`Running::spawn`], but `redirect` may send either stream elsewhere.
    pub fn spawn_with(command: &mut Command, redirect: impl FnOnce(&mut Command)) -> Self {
        let_children_hear_hangups();
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdout(stdout.reopen().unwrap());
        command.stderr(stderr.reopen().unwrap());
        redirect(command);
        let args: Vec<_> = command.get_args().collect();
        let line = format!("{} {args:?}", command.get_program().display());
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {line}: {error}"));
        Self {
            child,
            line,
            stdout,
            stderr,
            folder: None,
        }
    }

    /// Keeps its working folder in place for as long as it runs.
    pub(super) fn keeping(mut self, folder: Arc<TempDir>) -> Self {
        self.folder = Some(folder);
        self
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Does nothing once the process has ended, when its id may be another's.
    pub fn signal(&mut self, signal: Signal) {
        if self.is_running() {
            kill_process(Pid::from_child(&self.child), signal).unwrap();
        }
    }

    /// What it has written to stdout so far.
    pub fn stdout(&self) -> String {
        text(&std::fs::read(&self.stdout).unwrap())
    }

    /// What it has written to stderr so far.
    pub fn stderr(&self) -> String {
        text(&std::fs::read(&self.stderr).unwrap())
    }

    pub fn close_stdin(&mut self) {
        drop(self.child.stdin.take());
    }

    /// Closes its stdin and waits for it to end. A Rust panic in it fails the test.
    #[track_caller]
    pub fn wait(mut self) -> Output {
        self.close_stdin();
        let status = wait_for(&format!("the end of {}", self.line), || {
            self.child.try_wait().unwrap()
        });
        let output = Output {
            code: status.code().unwrap_or_else(|| -status.signal().unwrap()),
            stdout: self.stdout(),
            stderr: self.stderr(),
            line: self.line.clone(),
        };
        assert!(!output.stderr.contains("panicked at"), "{output}");
        output
    }

    /// Sends `signal`, then waits.
    #[track_caller]
    pub fn stop(mut self, signal: Signal) -> Output {
        self.signal(signal);
        self.wait()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A finished run. It displays as the whole transcript, for assertion messages.
pub struct Output {
    /// The exit code, or minus the signal that killed it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    line: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit {code} from {self}");
        self
    }

    /// Asserts that stdout holds `words`, whatever their case and wherever lines wrap.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(
            holds(&self.stdout, words),
            "no {words:?} in the stdout of {self}"
        );
        self
    }

    /// As [`Output::prints`], for stderr.
    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(
            holds(&self.stderr, words),
            "no {words:?} in the stderr of {self}"
        );
        self
    }

    /// As [`Output::prints`], for either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.mentions(words), "no {words:?} in the output of {self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.mentions(words), "{words:?} in the output of {self}");
        self
    }

    pub fn mentions(&self, words: &str) -> bool {
        holds(&self.stdout, words) || holds(&self.stderr, words)
    }

    /// Stdout as one strict JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }

    /// Stdout as JSON Lines.
    #[track_caller]
    pub fn jsonl(&self) -> Vec<Value> {
        let parse =
            |line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {self}"));
        self.stdout.lines().map(parse).collect()
    }
}

pub(super) fn holds(output: &str, words: &str) -> bool {
    let flat = |text: &str| {
        text.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
    };
    flat(output).contains(&flat(words))
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            code,
            stdout,
            stderr,
            line,
        } = self;
        write!(
            f,
            "{line}\nexit {code}\n--- stdout\n{stdout:.6000}\n--- stderr\n{stderr:.6000}"
        )
    }
}

/// A child inherits an ignored signal, as SIGHUP is when the tests run under `nohup`, but it starts
/// with the default action for a signal that its parent handles.
fn let_children_hear_hangups() {
    static HANDLED: Once = Once::new();
    HANDLED.call_once(|| {
        signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::default()).unwrap();
    });
}
