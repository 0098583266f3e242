//! What every command starts from: the terminal, the signals, the policy file and the server.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use owo_colors::Style;

use super::connection::Connection;
use super::flags::Globals;
use super::places;
use super::profile::Profile;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::engine::{Report, Sink};
use crate::model::Error;
use crate::ops::Client;
use crate::output::Ending;
use crate::output::text::Page;
use crate::output::wording;
use crate::policy::{IMPLICIT_FILE, Policy};
use crate::store::{ConnectOptions, Endpoint, ProfileUse, Reader};

pub(super) struct Session {
    globals: Globals,
    /// It is read at once, but a fault in it is reported in the command's own output format.
    profile: Result<Option<Profile>, String>,
    pub terminal: Terminal,
    pub signals: Signals,
    /// Notes, such as which policy file is used, are left out.
    pub quiet: bool,
}

fn read_profile(globals: &Globals) -> Result<Option<Profile>> {
    let from_env = || {
        std::env::var("REDLQ_PROFILE")
            .ok()
            .filter(|name| !name.is_empty())
    };
    let Some(name) = globals.profile.clone().or_else(from_env) else {
        return Ok(None);
    };
    let path = places::profiles()
        .context("there is no home folder to look for profiles in; set XDG_CONFIG_HOME")?;
    Profile::load(&path, &name).map(Some)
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
            profile: read_profile(&globals).map_err(|error| format!("{error:#}")),
            globals,
            signals: Signals::watch(),
            quiet: false,
        }
    }

    pub(super) fn says_yes(&self) -> bool {
        self.globals.yes
    }

    pub(super) fn is_verbose(&self) -> bool {
        self.globals.verbose
    }

    pub(super) fn profile(&self) -> Result<Option<&Profile>> {
        self.profile
            .as_ref()
            .map(Option::as_ref)
            .map_err(|why| anyhow!("{why}"))
    }

    /// Refuses to go on under a profile that is read-only.
    pub(super) fn require_writable(&self) -> Result<()> {
        match self.profile()? {
            Some(Profile {
                name,
                read_only: true,
                ..
            }) => {
                bail!(
                    "the profile {name} is read-only, so nothing was written; use another profile, or --dry-run to see the plan"
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn policy(&self) -> Result<Policy> {
        let from_profile = self.profile()?.and_then(|profile| profile.config.clone());
        let named = self.globals.config.clone().or(from_profile);
        if let Some(path) = named.or_else(|| places::variable("REDLQ_CONFIG")) {
            return Ok(Policy::load(&path)?);
        }
        if !Path::new(IMPLICIT_FILE).exists() {
            return Ok(Policy::default());
        }
        if !self.quiet {
            self.terminal.notice(
                "note",
                Style::new().bold(),
                &format!("using the policy file {IMPLICIT_FILE}"),
            );
        }
        Ok(Policy::load(Path::new(IMPLICIT_FILE))?)
    }

    pub(super) fn endpoint(&self) -> Result<Endpoint> {
        let (mut connection, mut used) = (self.globals.connection.clone(), None);
        if let Some(profile) = self.profile()? {
            used = Some(ProfileUse {
                name: profile.name.clone(),
                is_overridden: connection != Connection::default(),
            });
            connection = connection.over(profile.connection.clone());
        }
        connection.check().map_err(|why| anyhow!(why))?;
        let options = ConnectOptions {
            profile: used,
            ..connection.into_options()
        };
        Ok(Endpoint::resolve(&options, |name| {
            std::env::var(name).ok()
        })?)
    }

    pub(super) fn connect(&self) -> Result<Reader> {
        Ok(Reader::connect(&self.endpoint()?).map_err(Error::from)?)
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

    /// The ending of a run. A signal counts only if it cut the run short.
    pub(super) fn ending(&self, report: &Report) -> Ending {
        Ending::of_run(report).after(self.signals.received().filter(|_| report.cancelled))
    }

    /// The ending of a command that failed before it had a report.
    pub(super) fn failure(&self, error: &anyhow::Error) -> Ending {
        Ending::failed(wording::explain(error)).after(self.signals.received())
    }

    /// Ends such a command. `render` puts the error in its output format.
    pub(super) fn fail(&self, error: &anyhow::Error, render: impl FnOnce(&Ending) -> String) -> u8 {
        let ending = self.failure(error);
        self.terminal.finish(&render(&ending), &ending)
    }
}
