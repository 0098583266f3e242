//! Which server to talk to and as whom, from a URL, flags and the environment.

use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::url::{self, redact};
use crate::model::{Error, Result};

pub(super) const DEFAULT_PORT: u16 = 6379;
const SENTINEL_PORT: u16 = 26379;
const URL_VARIABLES: [&str; 3] = ["REDLQ_URL", "BROKER_URL", "REDIS_URL"];
const PASSWORD_VARIABLES: [&str; 2] = ["REDLQ_PASSWORD", "REDISCLI_AUTH"];

/// How to reach a server. The environment is not read.
#[derive(Clone, Default)]
pub struct ConnectOptions {
    pub(crate) url: Option<String>,
    pub(crate) host: Option<String>,
    pub(crate) port: Option<u16>,
    pub(crate) socket: Option<PathBuf>,
    pub(crate) db: Option<u32>,
    pub(crate) records_db: Option<u32>,
    pub(crate) user: Option<String>,
    pub(crate) password: Option<String>,
    pub(crate) password_file: Option<PathBuf>,
    pub(crate) tls: Option<TlsOptions>,
    pub(crate) sentinels: Vec<String>,
    pub(crate) master: Option<String>,
    pub(crate) sentinel_user: Option<String>,
    pub(crate) sentinel_password: Option<String>,
    pub(crate) profile: Option<ProfileUse>,
    pub(crate) timeout: Option<Duration>,
}

impl ConnectOptions {
    /// A `redis://`, `rediss://`, `valkey://` or `unix://` URL, with its user, password and database.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: Some(url.into()),
            ..Self::default()
        }
    }

    /// Bounds every connect and reply. The default is five seconds.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }
}

impl fmt::Debug for ConnectOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConnectOptions")
            .field("url", &self.url.as_deref().map(redact))
            .finish_non_exhaustive()
    }
}

/// The profile that connection settings came from.
#[derive(Clone, Debug)]
pub(crate) struct ProfileUse {
    pub name: String,
    /// Some of its settings were overridden, so its name alone would lead elsewhere.
    pub is_overridden: bool,
    /// The URL is the profile's, and the login in it is not to be used.
    pub withholds_url_login: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TlsOptions {
    /// The only name to check certificates against.
    pub sni: Option<String>,
    /// The host that the user named, whose certificate a node that is known by its IP may show.
    pub given_host: Option<String>,
    pub cacert: Option<PathBuf>,
    pub cert: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub insecure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Address {
    Tcp(String, u16),
    Unix(PathBuf),
}

impl Address {
    /// Reads `HOST:PORT`, where the host may be an IPv6 address, in brackets or not.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (host, port) = text.rsplit_once(':')?;
        Some(Self::Tcp(
            host.trim_matches(['[', ']']).to_owned(),
            port.parse().ok()?,
        ))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp(host, port) if host.contains(':') => write!(f, "[{host}]:{port}"),
            Self::Tcp(host, port) => write!(f, "{host}:{port}"),
            Self::Unix(path) => write!(f, "{}", path.display()),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Login {
    pub user: Option<String>,
    pub password: Option<String>,
    pub db: u32,
    /// The URL was like `redis://NAME@host`, where the name may be a user or a password.
    pub has_lone_name: bool,
    /// The URL had a name and no password, so the name is not shown unless the server accepts it.
    pub user_may_be_secret: bool,
}

impl Login {
    /// With no other password, a lone name is one, as it is to redis-cli.
    fn take_lone_name_as_password(&mut self) {
        if self.has_lone_name && self.password.is_none() {
            self.password = self.user.take();
        }
    }

    /// The other reading of a lone name that was taken as a password: a user who needs none.
    pub(super) fn as_user_without_password(&self) -> Option<Self> {
        (self.has_lone_name && self.user.is_none()).then(|| Self {
            user: self.password.clone(),
            password: None,
            ..self.clone()
        })
    }
}

#[derive(Clone)]
pub(crate) struct Sentinels {
    pub addresses: Vec<Address>,
    pub master: String,
    pub login: Login,
}

/// Everything needed to connect. It holds passwords, so it is not `Debug`.
#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(crate) address: Address,
    pub(crate) sentinels: Option<Sentinels>,
    pub(crate) login: Login,
    /// The database that holds the records of finished jobs, unless that is the login's.
    pub(crate) records_db: Option<u32>,
    pub(crate) tls: Option<TlsOptions>,
    pub(crate) timeout: Duration,
    pub(crate) password_file: Option<PathBuf>,
    pub(crate) profile: Option<ProfileUse>,
    /// The variable that chose the server.
    variable: Option<&'static str>,
}

impl Endpoint {
    pub(crate) fn resolve(
        options: &ConnectOptions,
        env: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        // What a variable holds is meant for another server than the profile's.
        let env =
            |name: &str| env(name).filter(|value| !value.is_empty() && options.profile.is_none());
        let named_by_flags = options.host.is_some()
            || options.port.is_some()
            || options.socket.is_some()
            || !options.sentinels.is_empty();
        let mut from_env = None;
        if !named_by_flags {
            from_env = URL_VARIABLES.into_iter().find_map(|name| {
                env(name)
                    .filter(|url| name != "BROKER_URL" || url::names_redis(url))
                    .map(|url| (name, url))
            });
        }
        let mut endpoint = match (&options.url, &from_env) {
            (Some(url), _) => Self::from_url(url, None)?,
            (None, Some((name, url))) => Self::from_url(url, Some(name))?,
            (None, None) => Self::at(Address::Tcp("127.0.0.1".into(), DEFAULT_PORT)),
        };
        if options
            .profile
            .as_ref()
            .is_some_and(|profile| profile.withholds_url_login)
        {
            endpoint.forget_login();
        }
        endpoint.apply(options)?;
        if endpoint.login.password.is_none() {
            // A remedy names its server by a URL with no password. Pasted into the same shell, it
            // may use the password of a variable that names that very server and user.
            let lender = from_env
                .and_then(|(_, url)| Self::from_url(&url, None).ok())
                .map(|mut other| {
                    if endpoint.login.user.is_none() {
                        other.login.take_lone_name_as_password();
                    }
                    other
                })
                .filter(|other| {
                    other.address == endpoint.address
                        && other.login.user == endpoint.login.user
                        && (other.tls.is_none() || endpoint.tls.is_some())
                });
            let lent = lender.and_then(|other| other.login.password);
            endpoint.login.password = lent.or_else(|| PASSWORD_VARIABLES.into_iter().find_map(env));
        }
        endpoint.login.take_lone_name_as_password();
        if let Some(sentinels) = &mut endpoint.sentinels {
            sentinels.login.password = options
                .sentinel_password
                .clone()
                .or_else(|| env("REDLQ_SENTINEL_PASSWORD"));
        }
        Ok(endpoint)
    }

    fn forget_login(&mut self) {
        self.login = Login {
            db: self.login.db,
            ..Login::default()
        };
        if let Some(tls) = &mut self.tls {
            (tls.cert, tls.key) = (None, None);
        }
    }

    /// Whether a login that is meant for `other` would go to the same server, no less securely.
    pub(crate) fn is_as_safe_as(&self, other: &Self) -> bool {
        let is_same = match (&self.sentinels, &other.sentinels) {
            (None, None) => self.address == other.address,
            (Some(ours), Some(theirs)) => {
                ours.master == theirs.master
                    && ours
                        .addresses
                        .iter()
                        .all(|address| theirs.addresses.contains(address))
            }
            _ => false,
        };
        let security = |endpoint: &Self| endpoint.tls.as_ref().map(|tls| !tls.insecure);
        is_same && security(self) >= security(other)
    }

    fn at(address: Address) -> Self {
        let timeout = Duration::from_secs(5);
        Self {
            address,
            sentinels: None,
            login: Login::default(),
            records_db: None,
            tls: None,
            timeout,
            password_file: None,
            profile: None,
            variable: None,
        }
    }

    fn from_url(text: &str, variable: Option<&'static str>) -> Result<Self> {
        if url::names_sentinels(text) {
            return Err(Error::SentinelUrl(variable));
        }
        let url::Parsed {
            address,
            login,
            tls,
        } = url::parse(text).map_err(|why| Error::Url { variable, why })?;
        Ok(Self {
            login,
            tls,
            variable,
            ..Self::at(address)
        })
    }

    fn apply(&mut self, options: &ConnectOptions) -> Result<()> {
        if let Address::Tcp(host, port) = &mut self.address {
            if let Some(named) = &options.host {
                *host = named.trim_matches(['[', ']']).to_owned();
            }
            *port = options.port.unwrap_or(*port);
        }
        if let Some(path) = &options.socket {
            self.address = Address::Unix(path.clone());
        }
        self.login.db = options.db.unwrap_or(self.login.db);
        self.records_db = options.records_db.filter(|&db| db != self.login.db);
        if let Some(user) = &options.user
            && self.login.user.as_ref() != Some(user)
        {
            self.login.take_lone_name_as_password();
            self.login.user = Some(user.clone());
            (self.login.has_lone_name, self.login.user_may_be_secret) = (false, false);
        }
        let from_file = options
            .password_file
            .as_deref()
            .map(read_password)
            .transpose()?;
        self.login.password = options
            .password
            .clone()
            .or(from_file)
            .or(self.login.password.take());
        self.password_file = options.password_file.clone();
        if let Some(asked) = options.tls.clone() {
            let in_url = self.tls.take().unwrap_or_default();
            self.tls = Some(TlsOptions {
                insecure: asked.insecure || (in_url.insecure && asked.cacert.is_none()),
                cacert: asked.cacert.or(in_url.cacert),
                cert: asked.cert.or(in_url.cert),
                key: asked.key.or(in_url.key),
                ..asked
            });
        }
        if self.tls.is_some() && matches!(self.address, Address::Unix(_)) {
            return Err(Error::TlsOnSocket);
        }
        self.timeout = options.timeout.unwrap_or(self.timeout);
        if self.timeout < Duration::from_millis(1) {
            return Err(Error::ZeroTimeout);
        }
        if let Some(master) = &options.master {
            let mut addresses = Vec::new();
            for text in options.sentinels.iter().flat_map(|list| list.split(',')) {
                if text.contains(':') {
                    addresses.push(Address::parse(text).ok_or(Error::SentinelAddress)?);
                } else {
                    addresses.push(Address::Tcp(text.to_owned(), SENTINEL_PORT));
                }
            }
            self.sentinels = Some(Sentinels {
                addresses,
                master: master.clone(),
                login: Login {
                    user: options.sentinel_user.clone(),
                    ..Login::default()
                },
            });
        }
        let first_sentinel = self
            .sentinels
            .iter()
            .flat_map(|sentinels| &sentinels.addresses)
            .next();
        if let (Some(tls), Address::Tcp(host, _)) =
            (&mut self.tls, first_sentinel.unwrap_or(&self.address))
        {
            tls.given_host = host.parse::<IpAddr>().is_err().then(|| host.clone());
        }
        self.profile.clone_from(&options.profile);
        Ok(())
    }

    /// The server and database, and what chose them, for the first line of text output.
    pub(crate) fn describe(&self) -> String {
        match (&self.profile, self.variable) {
            (Some(profile), _) => format!("{} (profile {})", self.place(), profile.name),
            (None, Some(name)) => format!("{} (from {name})", self.place()),
            (None, None) => self.place(),
        }
    }

    /// The server and database.
    pub(crate) fn place(&self) -> String {
        let server = match &self.sentinels {
            Some(sentinels) => format!("{} (through Sentinel)", sentinels.master),
            None => self.address.to_string(),
        };
        format!("{server}, db {}", self.login.db)
    }
}

fn read_password(path: &Path) -> Result<String> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::PasswordFile {
        path: path.to_owned(),
        why: error.to_string(),
    })?;
    Ok(text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\r', '\n'])
        .to_owned())
}
