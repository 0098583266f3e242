//! The flags that say which server, and how they combine with a profile's.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::flags::{positive_duration, text};
use crate::store::{ConnectOptions, Endpoint, ProfileUse, TlsOptions, redact};

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Connection")]
pub(super) struct Connection {
    /// The server [default: $REDLQ_URL]
    #[arg(
        long_help = "redis://, rediss://, valkey:// or unix:// [default: $REDLQ_URL, $BROKER_URL, $REDIS_URL, else local port 6379]"
    )]
    #[arg(short, long, global = true, value_parser = text)]
    pub url: Option<String>,
    /// The server's host, also as -h HOST; switches the URL variables off
    #[arg(long, global = true, conflicts_with = "url", value_parser = host)]
    pub host: Option<String>,
    /// The server's port; switches the URL variables off
    #[arg(short, long, global = true, conflicts_with = "url")]
    pub port: Option<u16>,
    /// The server's Unix socket
    #[arg(short, long, global = true, value_name = "PATH", conflicts_with_all = ["url", "host", "port", "sentinel"])]
    pub socket: Option<PathBuf>,
    /// The database number
    #[arg(short = 'n', long, global = true, value_name = "N")]
    pub db: Option<u32>,
    /// The database of Celery's results, on the same server [default: the broker's]
    #[arg(long, global = true, value_name = "N", value_parser = results_db)]
    pub results_db: Option<u32>,
    /// The ACL user
    #[arg(long, global = true, value_parser = text)]
    pub user: Option<String>,
    /// The password; other users of this machine can see it, so prefer --password-file or $REDLQ_PASSWORD
    #[arg(short = 'a', long, global = true, allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    pub password: Option<String>,
    /// A file that holds the password
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "password")]
    pub password_file: Option<PathBuf>,
    /// Use TLS, trusting the system's roots
    #[arg(long, global = true)]
    pub tls: bool,
    /// Use TLS, trusting this CA or self-signed certificate instead
    #[arg(long, global = true, value_name = "FILE")]
    pub cacert: Option<PathBuf>,
    /// Use TLS with this client certificate
    #[arg(long, global = true, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// The client certificate's private key
    #[arg(long, global = true, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// Use TLS, and check certificates against this name [default: the host's]
    #[arg(long, global = true, value_name = "NAME", value_parser = host)]
    pub sni: Option<String>,
    /// Use TLS without checking the server's certificate
    #[arg(long, global = true)]
    pub insecure: bool,
    /// Find the primary through this Sentinel (repeatable)
    #[arg(long, global = true, value_name = "HOST:PORT", conflicts_with_all = ["host", "port"], value_parser = host)]
    pub sentinel: Vec<String>,
    /// The name that Sentinel knows the primary by
    #[arg(long, global = true, value_name = "NAME", value_parser = text)]
    pub master: Option<String>,
    /// Sentinel's own ACL user
    #[arg(long, global = true, value_name = "USER", value_parser = text)]
    pub sentinel_user: Option<String>,
    /// Sentinel's own password [default: $REDLQ_SENTINEL_PASSWORD]
    #[arg(
        long,
        global = true,
        value_name = "PASSWORD",
        allow_hyphen_values = true
    )]
    pub sentinel_password: Option<String>,
    /// The longest wait for a connect or a reply [default: 5s]
    #[arg(long, global = true, value_name = "DURATION", value_parser = positive_duration)]
    pub timeout: Option<Duration>,
}

pub(super) fn host(value: &str) -> Result<String, &'static str> {
    if value.contains(['/', '@']) {
        Err("that is not a host; give a URL with --url")
    } else {
        text(value)
    }
}

fn results_db(value: &str) -> Result<u32, &'static str> {
    value.trim().parse().or(Err("expected a number, like 1; results on another server can be read with --url, but can't be re-driven safely"))
}

impl Connection {
    /// Refuses settings that only make sense together, of which some may come from a profile.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let is_for_sentinel = self.master.is_some()
            || self.sentinel_user.is_some()
            || self.sentinel_password.is_some();
        if self.sentinel.is_empty() && is_for_sentinel {
            Err("no Sentinel is named; give each with --sentinel HOST:PORT")
        } else if !self.sentinel.is_empty() && self.master.is_none() {
            Err("--sentinel needs the primary's name; give it with --master")
        } else if self.cert.is_some() != self.key.is_some() {
            Err("a client certificate needs both --cert and --key")
        } else {
            Ok(())
        }
    }

    /// These flags, with their gaps filled from a profile. What a flag's URL says wins too.
    pub(super) fn over(self, mut profile: Self) -> Self {
        if self.url.is_some() || self.socket.is_some() || !self.sentinel.is_empty() {
            (profile.host, profile.port) = (None, None);
        }
        if self.url.is_some() || self.socket.is_some() || self.host.is_some() || self.port.is_some()
        {
            profile.socket = None;
            // A URL of a socket has no host or port for a flag to replace.
            profile.url.take_if(|url| {
                url.split(':')
                    .next()
                    .is_some_and(|scheme| scheme.to_lowercase().ends_with("unix"))
            });
            (profile.sentinel, profile.master) = (Vec::new(), None);
            (profile.sentinel_user, profile.sentinel_password) = (None, None);
        }
        let has_login = self.url.as_ref().is_some_and(|url| redact(url) != *url);
        if has_login || self.password.is_some() || self.password_file.is_some() {
            (profile.password, profile.password_file) = (None, None);
        }
        Self {
            db: self.db.or(profile.db.filter(|_| self.url.is_none())),
            results_db: self
                .results_db
                .or(profile.results_db.filter(|_| self.url.is_none())),
            user: self.user.or(profile.user.filter(|_| !has_login)),
            url: self.url.or(profile.url),
            host: self.host.or(profile.host),
            port: self.port.or(profile.port),
            socket: self.socket.or(profile.socket),
            password: self.password.or(profile.password),
            password_file: self.password_file.or(profile.password_file),
            tls: self.tls || profile.tls,
            insecure: self.insecure || (profile.insecure && self.cacert.is_none()),
            cacert: self.cacert.or(profile.cacert),
            cert: self.cert.or(profile.cert),
            key: self.key.or(profile.key),
            sni: self.sni.or(profile.sni),
            sentinel: if self.sentinel.is_empty() {
                profile.sentinel
            } else {
                self.sentinel
            },
            master: self.master.or(profile.master),
            sentinel_user: self.sentinel_user.or(profile.sentinel_user),
            sentinel_password: self.sentinel_password.or(profile.sentinel_password),
            timeout: self.timeout.or(profile.timeout),
        }
    }

    pub(super) fn names_a_server(&self) -> bool {
        self.url.is_some()
            || self.host.is_some()
            || self.port.is_some()
            || self.socket.is_some()
            || !self.sentinel.is_empty()
    }

    /// These settings without whatever proves who the user is, but for a login inside the URL.
    pub(super) fn without_login(self) -> Self {
        Self {
            user: None,
            password: None,
            password_file: None,
            cert: None,
            key: None,
            sentinel_user: None,
            sentinel_password: None,
            // A client certificate is also a way of asking for TLS.
            tls: self.tls || self.cert.is_some(),
            ..self
        }
    }

    pub(super) fn resolve(self, profile: Option<ProfileUse>) -> anyhow::Result<Endpoint> {
        self.check().map_err(anyhow::Error::msg)?;
        let options = ConnectOptions {
            profile,
            ..self.into_options()
        };
        Ok(Endpoint::resolve(&options, |name| {
            std::env::var(name).ok()
        })?)
    }

    fn into_options(self) -> ConnectOptions {
        let is_secure = self.tls
            || self.insecure
            || self.cacert.is_some()
            || self.cert.is_some()
            || self.sni.is_some();
        ConnectOptions {
            url: self.url,
            socket: self.socket,
            host: self.host,
            port: self.port,
            db: self.db,
            records_db: self.results_db,
            user: self.user,
            password: self.password,
            password_file: self.password_file,
            tls: is_secure.then_some(TlsOptions {
                sni: self.sni,
                given_host: None,
                cacert: self.cacert,
                cert: self.cert,
                key: self.key,
                insecure: self.insecure,
            }),
            sentinels: self.sentinel,
            master: self.master,
            sentinel_user: self.sentinel_user,
            sentinel_password: self.sentinel_password,
            timeout: self.timeout,
            profile: None,
        }
    }
}
