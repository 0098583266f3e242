//! What every command starts from: the terminal, the signals, the policy file and the server.

use std::path::{Path, PathBuf};

use anyhow::Result;
use owo_colors::Style;

use super::flags::Globals;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::engine::Sink;
use crate::model::Error;
use crate::ops::Client;
use crate::output::Ending;
use crate::output::text::Page;
use crate::output::wording::Worded;
use crate::policy::Policy;
use crate::store::{Endpoint, Reader, redact};

const IMPLICIT_POLICY: &str = "./redlq.toml";

pub(super) struct Session {
    globals: Globals,
    pub terminal: Terminal,
    pub signals: Signals,
    /// Notes, such as which policy file is used, are left out.
    pub quiet: bool,
}

impl Session {
    pub(super) fn new(globals: Globals) -> Self {
        if globals.verbose {
            tracing_subscriber::fmt()
                .with_max_level(tracing::Level::DEBUG)
                .with_writer(std::io::stderr)
                .with_target(false)
                .with_level(false)
                .with_timer(tracing_subscriber::fmt::time::uptime())
                .init();
        }
        Self {
            terminal: Terminal::new(globals.color),
            globals,
            signals: Signals::watch(),
            quiet: false,
        }
    }

    pub(super) fn says_yes(&self) -> bool {
        self.globals.yes
    }

    pub(super) fn policy(&self) -> Result<Policy> {
        let from_env = || {
            std::env::var_os("REDLQ_CONFIG")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from)
        };
        if let Some(path) = self.globals.config.clone().or_else(from_env) {
            return Ok(Policy::load(&path)?);
        }
        if !Path::new(IMPLICIT_POLICY).exists() {
            return Ok(Policy::default());
        }
        if !self.quiet {
            self.terminal.notice(
                "note",
                Style::new().bold(),
                &format!("using the policy file {IMPLICIT_POLICY}"),
            );
        }
        Ok(Policy::load(Path::new(IMPLICIT_POLICY))?)
    }

    pub(super) fn connect(&self) -> Result<Reader> {
        let endpoint = Endpoint::resolve(&self.globals.connect_options(), |name| {
            std::env::var(name).ok()
        })?;
        Ok(Reader::connect(&endpoint).map_err(Error::from)?)
    }

    pub(super) fn client<'a>(&'a self, policy: &'a Policy, sink: &'a mut dyn Sink) -> Client<'a> {
        Client {
            policy,
            cancel: &self.signals.cancel,
            sink,
        }
    }

    /// A page that opens with the server and database.
    pub(super) fn page(&self, reader: &Reader) -> Page {
        let mut page = self.terminal.page();
        page.styled(
            0,
            Style::new().dimmed(),
            format!("Server {}", reader.endpoint().describe()),
        );
        page
    }

    /// The ending of a command that failed before it had a report.
    pub(super) fn failure(&self, error: &anyhow::Error) -> Ending {
        let message = error
            .downcast_ref::<Error>()
            .map_or_else(|| format!("{error:#}"), Worded::worded);
        Ending::failed(redact(&message)).after(self.signals.received())
    }

    /// Ends such a command. `render` puts the error in its output format.
    pub(super) fn fail(&self, error: &anyhow::Error, render: impl FnOnce(&Ending) -> String) -> u8 {
        let ending = self.failure(error);
        self.terminal.finish(&render(&ending), &ending)
    }
}
