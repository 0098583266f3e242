//! The `redlq` lines that are suggested for pasting into a shell.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::wording::Worded;
use crate::framework::FollowUp;
use crate::model::{Reshape, State};
use crate::ops::redrive::Needs;
use crate::ops::triage::{Cause, WayBack};
use crate::policy::Policy;
use crate::select::Selection;
use crate::store::{Address, Endpoint};
use crate::time;
use crate::words::{is_bare, joined, plain_text};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

#[derive(Clone, Debug, Default)]
pub(crate) struct CommandLine(Vec<Vec<u8>>);

impl CommandLine {
    /// Starts with fixed words, separated by spaces.
    pub(crate) fn new(words: &str) -> Self {
        Self(words.split_whitespace().map(Vec::from).collect())
    }

    /// The flags that bring another command to the same policy and server. They hold no password.
    pub(crate) fn reaching(policy: &Policy, endpoint: &Endpoint) -> Self {
        let line = Self::default().path("--config", policy.path.as_deref());
        let profile = endpoint.profile.as_ref();
        let line = line.flags("--profile", profile.map(|profile| &profile.name));
        if profile.is_some_and(|profile| !profile.is_overridden) {
            return line;
        }
        let db = (endpoint.login.db != 0).then(|| endpoint.login.db.to_string());
        let line = match (&endpoint.sentinels, &endpoint.address) {
            (Some(sentinels), _) => line
                .flags(
                    "--sentinel",
                    sentinels.addresses.iter().map(Address::to_string),
                )
                .flag("--master", &sentinels.master)
                .flags("--sentinel-user", &sentinels.login.user)
                .args(endpoint.tls.is_some().then_some("--tls"))
                .flags("--db", db),
            (None, Address::Unix(path)) => {
                let path =
                    utf8_percent_encode(&path.to_string_lossy(), ESCAPED_IN_PATH).to_string();
                line.flag("--url", format!("unix://{path}"))
                    .flags("--db", db)
            }
            (None, address) => {
                let scheme = if endpoint.tls.is_some() {
                    "rediss"
                } else {
                    "redis"
                };
                line.flag(
                    "--url",
                    format!("{scheme}://{address}/{}", endpoint.login.db),
                )
            }
        };
        let tls = endpoint.tls.clone().unwrap_or_default();
        line.flags("--results-db", endpoint.records_db.map(|db| db.to_string()))
            .flags("--user", &endpoint.login.user)
            .path("--password-file", endpoint.password_file.as_deref())
            .path("--cacert", tls.cacert.as_deref())
            .path("--cert", tls.cert.as_deref())
            .path("--key", tls.key.as_deref())
            .flags("--sni", &tls.sni)
            .args(tls.insecure.then_some("--insecure"))
    }

    /// The flags that select the same entries again, but for their cause.
    pub(crate) fn selecting(selection: &Selection) -> Self {
        let text = |glob: &globset::GlobMatcher| glob.glob().to_string();
        Self::default()
            .flags("--id", &selection.ids)
            .flags("--message-id", &selection.message_ids)
            .flags("--reason", &selection.reasons)
            .flags("--source", selection.sources.iter().map(text))
            .flags("--handler", selection.handlers.iter().map(text))
            .flags("--type", selection.kinds.iter().map(text))
            .flags("--error", selection.errors.iter().map(ToString::to_string))
            .flags("--since", selection.since.map(time::rfc3339))
            .flags("--until", selection.until.map(time::rfc3339))
            .flags(
                "--where",
                selection.programs.iter().map(|program| &program.source),
            )
    }

    pub(crate) fn reshaping(reshape: &Reshape) -> Self {
        Self::default()
            .flags("--unwrap", &reshape.unwrap)
            .flags("--wrap", &reshape.wrap)
    }

    /// The flags that select the same entries again.
    pub(crate) fn selecting_with_causes(selection: &Selection) -> Self {
        Self::default()
            .flags("--cause", selection.causes.iter().map(ToString::to_string))
            .then(&Self::selecting(selection))
    }

    pub(crate) fn meeting(needs: &Needs) -> Self {
        Self::default()
            .flags("--to", &needs.to)
            .then(&Self::reshaping(&needs.reshape))
            .args(needs.take_unread.then_some("--take-unread"))
    }

    /// The line that sends a cause back, or else what the user must decide first. `context` is the
    /// flags that reach the same server and read the DLQ the same way.
    pub(crate) fn redriving(
        cause: &Cause,
        selection: &Selection,
        context: &Self,
    ) -> Result<Vec<String>, String> {
        let needs = match &cause.way_back {
            WayBack::Open(needs) => Ok(needs),
            WayBack::Blocked(skip) => return Err(skip.worded()),
            WayBack::Divided => Err(
                "its entries have different shapes, which lead to different queues or edits; `redlq redrive --dry-run` shows each",
            ),
            WayBack::Archived => {
                Err("it is in an archive; `redlq restore` puts that back in its DLQ")
            }
            WayBack::Alive => Err(
                "none of its jobs is dead; its error group has the line that runs retrying ones now",
            ),
            WayBack::Unknown => {
                Err("its way back was not worked out; `redlq redrive --dry-run` shows it")
            }
        }?;
        let flags = Self::new("--cause")
            .arg(cause.id.to_string())
            .then(&Self::selecting(selection))
            .then(&Self::meeting(needs))
            .then(context);
        let line = Self::new("redlq redrive").with(&[&cause.dlq], &flags);
        line.shell_words()
            .ok_or_else(|| "one of its keys can't be typed in a shell".into())
    }

    /// The words of a shell loop that runs the command for each of these jobs.
    pub(crate) fn following_up(follow_up: &FollowUp, ids: &[String]) -> Vec<String> {
        let mut words = vec!["for id in".to_owned()];
        words.extend(ids.iter().filter_map(|id| quoted(id.as_bytes())));
        words.push(format!("; do {} -- \"$id\"; done", follow_up.command));
        words
    }

    pub(crate) fn states(self, states: Option<&[State]>) -> Self {
        self.flags("--state", states.map(|states| joined(states, ",")))
    }

    pub(crate) fn arg(mut self, word: impl AsRef<[u8]>) -> Self {
        self.0.push(word.as_ref().to_vec());
        self
    }

    pub(crate) fn args<W: AsRef<[u8]>>(self, words: impl IntoIterator<Item = W>) -> Self {
        words.into_iter().fold(self, Self::arg)
    }

    pub(crate) fn flag(self, flag: &str, value: impl AsRef<[u8]>) -> Self {
        match value.as_ref() {
            value @ [b'-', ..] => self.arg([flag.as_bytes(), b"=", value].concat()),
            value => self.arg(flag).arg(value),
        }
    }

    /// Adds the flag once for each value.
    pub(crate) fn flags<W: AsRef<[u8]>>(
        self,
        flag: &str,
        values: impl IntoIterator<Item = W>,
    ) -> Self {
        values
            .into_iter()
            .fold(self, |line, value| line.flag(flag, value))
    }

    fn path(self, flag: &str, path: Option<&std::path::Path>) -> Self {
        self.flags(flag, path.map(|path| path.as_os_str().as_encoded_bytes()))
    }

    /// Adds positional arguments and then flags, or the other way round where a name would be
    /// taken for a flag.
    pub(crate) fn with<W: AsRef<[u8]>>(self, names: &[W], flags: &Self) -> Self {
        if names.iter().any(|name| name.as_ref().starts_with(b"-")) {
            self.args(&flags.0).arg("--").args(names)
        } else {
            self.args(names).args(&flags.0)
        }
    }

    /// The words as a program would be given them.
    pub(crate) fn arguments(&self) -> Vec<std::ffi::OsString> {
        #[cfg(unix)]
        let argument = std::os::unix::ffi::OsStringExt::from_vec;
        #[cfg(not(unix))]
        let argument = |word: Vec<u8>| String::from_utf8_lossy(&word).into_owned().into();
        self.0.iter().cloned().map(argument).collect()
    }

    pub(crate) fn then(self, more: &Self) -> Self {
        self.args(&more.0)
    }

    /// The words, quoted for any POSIX shell and free of control characters. The result is `None`
    /// if a word can't be passed that way, because it holds a NUL or ends in a newline.
    pub(crate) fn shell_words(&self) -> Option<Vec<String>> {
        self.0.iter().map(|word| quoted(word)).collect()
    }
}

fn quoted(word: &[u8]) -> Option<String> {
    match plain_text(word) {
        Some(text) if is_bare(word) => Some(text.to_owned()),
        Some(text) => shlex::try_quote(text).ok().map(String::from),
        None if word.contains(&0) || word.ends_with(b"\n") => None,
        None => {
            let mut escaped = String::new();
            for &byte in word {
                if byte.is_ascii_alphanumeric() {
                    escaped.push(char::from(byte));
                } else {
                    escaped += &format!("\\{byte:03o}");
                }
            }
            Some(format!("\"$(printf '{escaped}')\""))
        }
    }
}
