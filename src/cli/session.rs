//! What every command starts from: the terminal, the signals, the policy file and the server.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::connection::Connection;
use super::flags::Globals;
use super::places;
use super::profile::Profile;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::engine::{Report, Sink};
use crate::jq;
use crate::model::Error;
use crate::ops::Client;
use crate::output::Ending;
use crate::output::text::style;
use crate::output::text::{TextPage, secrets};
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

fn text_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn read_profile(globals: &Globals) -> Result<Option<Profile>> {
    let from_env = || text_variable("REDLQ_PROFILE");
    let Some(name) = globals.profile.clone().or_else(from_env) else {
        return Ok(None);
    };
    let path = places::profiles()
        .context("there is no home folder to look for profiles in; set XDG_CONFIG_HOME")?;
    Profile::load(&path, &name).map(Some)
}

/// With one variable left over from earlier work, either could be the one that is meant.
fn require_no_other_url(of_profile: &Endpoint, name: &str) -> Result<()> {
    let Some(url) = text_variable("REDLQ_URL") else {
        return Ok(());
    };
    let of_url = Endpoint::resolve(&ConnectOptions::new(url), |_| None);
    ensure!(
        of_url.is_ok_and(|other| other.place() == of_profile.place()),
        "REDLQ_PROFILE names {name}, and REDLQ_URL another server; unset one of them, or choose with --profile {name}"
    );
    Ok(())
}

/// A policy file can send messages anywhere, so one that is merely lying there must be the user's own.
#[cfg(unix)]
fn require_own_file(path: &str) -> Result<()> {
    use std::os::unix::fs::MetadataExt;

    let context = || format!("can't read the policy file {path}");
    let link = std::fs::symlink_metadata(path).with_context(context)?;
    let file = std::fs::metadata(path).with_context(context)?;
    let trusted = [rustix::process::geteuid().as_raw(), 0];
    ensure!(
        trusted.contains(&link.uid()) && trusted.contains(&file.uid()),
        "the policy file {path} belongs to another user; if you trust it, give --config {path}, or else work in another folder"
    );
    ensure!(
        file.mode() & 0o022 == 0,
        "other users may write the policy file {path}; run `chmod go-w {path}`, or give --config {path}"
    );
    Ok(())
}

#[cfg(not(unix))]
fn require_own_file(_: &str) -> Result<()> {
    Ok(())
}

impl Session {
    pub(super) fn new(globals: Globals) -> Self {
        if globals.verbose {
            tracing_subscriber::fmt()
                .with_max_level(tracing::Level::DEBUG)
                .with_writer(std::io::stderr)
                // It would report a closed stderr on stderr, and panic.
                .log_internal_errors(false)
                .with_target(false)
                .with_level(false)
                .with_timer(tracing_subscriber::fmt::time::uptime())
                .init();
        }
        secrets::reveal(globals.reveal);
        let signals = Signals::watch();
        jq::isolate(&signals.cancel);
        Self {
            terminal: Terminal::new(globals.color),
            profile: read_profile(&globals).map_err(|error| format!("{error:#}")),
            globals,
            signals,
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
        if let Some(profile) = self.profile()?.filter(|profile| profile.read_only) {
            bail!(
                "the profile {} is read-only, so nothing was written; use another profile, or --dry-run to see the plan",
                profile.name
            );
        }
        Ok(())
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
        require_own_file(IMPLICIT_FILE)?;
        self.note(&format!("using the policy file {IMPLICIT_FILE}"));
        Ok(Policy::load(Path::new(IMPLICIT_FILE))?)
    }

    fn note(&self, text: &str) {
        if !self.quiet {
            self.terminal.notice("note", style::STRONG, text);
        }
    }

    pub(super) fn endpoint(&self) -> Result<Endpoint> {
        let flags = self.globals.connection.clone();
        let Some(profile) = self.profile()? else {
            return flags.resolve(None);
        };
        let mut used = ProfileUse {
            name: profile.name.clone(),
            is_overridden: flags != Connection::default(),
            withholds_url_login: flags.url.is_none(),
        };
        let bare = profile.connection.clone().without_login();
        let own = bare.clone().resolve(Some(used.clone()))?;
        let reached = flags.clone().over(bare).resolve(Some(used.clone()))?;
        if self.globals.profile.is_none() && !flags.names_a_server() {
            require_no_other_url(&reached, &profile.name)?;
        }
        if !reached.is_as_safe_as(&own) {
            let name = &profile.name;
            self.note(&format!("the login of the profile {name} is not used, since it is for {} alone, as securely as the profile says", own.place()));
            return Ok(reached);
        }
        used.withholds_url_login = false;
        flags.over(profile.connection.clone()).resolve(Some(used))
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
    pub(super) fn page(&self, reader: &Reader) -> TextPage {
        let mut page = self.terminal.page();
        page.aside(format!("Server {}", reader.endpoint().describe()));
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
}
