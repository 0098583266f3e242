//! What every command starts from: the terminal, the signals, the policy file and the server.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use owo_colors::Style;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::flags::Globals;
use super::terminal::Terminal;
use crate::output::text::Page;
use crate::policy::Policy;
use crate::stop::Stop;
use crate::store::{Endpoint, Reader, redact};
use crate::words::CommandLine;

const IMPLICIT_POLICY: &str = "./redlq.toml";

pub(super) struct Session {
    globals: Globals,
    pub terminal: Terminal,
    pub stop: Stop,
}

/// A server that answered, and the policy in force.
pub(super) struct Connected {
    pub reader: Reader,
    pub policy: Policy,
}

impl Connected {
    /// The flags that bring another `redlq` command to the same server and policy.
    pub(super) fn flags(&self) -> CommandLine {
        self.policy.flags().then(&self.reader.endpoint().flags())
    }
}

/// An error as it may be shown.
pub(super) fn message(error: &anyhow::Error) -> String {
    redact(&format!("{error:#}"))
}

/// The first signal asks to stop after the batch in flight; a second ends the process at once.
/// Where a handler can't be set, the signal simply kills, which is safe too.
fn watch_signals() -> Stop {
    let (stop, asked) = (Stop::default(), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, Arc::clone(&asked));
        let _ = flag::register(signal, Arc::clone(&asked));
        let _ = flag::register_usize(signal, Arc::clone(&stop.0), signal as usize);
    }
    // With a handler, a file that hits its size limit is an error to report instead of a kill.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    #[cfg(unix)]
    take_signals_aside();
    stop
}

/// A signal fails a read that has a timeout, and the `redis` crate then throws that reply away. So
/// an idle thread takes the signals, and this one and its later threads block them.
#[cfg(unix)]
fn take_signals_aside() {
    use nix::sys::signal::{SigSet, Signal};
    let idle = std::thread::Builder::new().spawn(|| {
        loop {
            std::thread::park();
        }
    });
    if idle.is_ok() {
        let _ = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]).thread_block();
    }
}

impl Session {
    pub(super) fn new(globals: Globals) -> Self {
        Self { terminal: Terminal::new(globals.color), globals, stop: watch_signals() }
    }

    pub(super) fn says_yes(&self) -> bool {
        self.globals.yes
    }

    /// `quiet` keeps an implicit policy file from being named.
    pub(super) fn policy(&self, quiet: bool) -> Result<Policy> {
        let from_env = || std::env::var_os("REDLQ_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from);
        match self.globals.config.clone().or_else(from_env) {
            Some(path) => Policy::load(&path),
            None if Path::new(IMPLICIT_POLICY).exists() => {
                if !quiet {
                    self.terminal.notice(
                        "note",
                        Style::new().bold(),
                        &format!("using the policy file {IMPLICIT_POLICY}"),
                    );
                }
                Policy::load(Path::new(IMPLICIT_POLICY))
            }
            None => Ok(Policy::default()),
        }
    }

    pub(super) fn endpoint(&self) -> Result<Endpoint> {
        Endpoint::resolve(&self.globals.connect_options(), |name| std::env::var(name).ok())
    }

    pub(super) fn connect(&self, policy: Policy) -> Result<Connected> {
        Ok(Connected { reader: Reader::connect(&self.endpoint()?, &self.stop)?, policy })
    }

    /// A page that opens with the server and database.
    pub(super) fn page(&self, reader: &Reader) -> Page {
        let mut page = self.terminal.page();
        page.styled(0, Style::new().dimmed(), format!("Server {}", reader.endpoint().describe()));
        page
    }

    /// Ends a command that failed before it had a report. `render` puts the error in its output format.
    pub(super) fn fail(&self, error: &anyhow::Error, render: impl FnOnce(String) -> String) -> u8 {
        let errors = [message(error)];
        self.terminal.finish(&render(errors[0].clone()), &[], &errors, self.exit_code(&errors))
    }

    /// The exit code of a read-only command without findings.
    pub(super) fn exit_code(&self, errors: &[String]) -> u8 {
        self.stop.signal().map_or(if errors.is_empty() { 0 } else { super::FAILED }, |signal| 128 + signal)
    }
}
