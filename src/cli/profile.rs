//! Profiles: named sets of connection flags, in a file of the user's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use toml::de::{DeTable, DeValue};

use super::connection::{self, Connection};
use super::flags;
use crate::words::{listed, suggestion};

const KEYS: [&str; 21] = [
    "url",
    "host",
    "port",
    "socket",
    "db",
    "user",
    "password",
    "password_file",
    "tls",
    "cacert",
    "cert",
    "key",
    "sni",
    "insecure",
    "sentinel",
    "master",
    "sentinel_user",
    "sentinel_password",
    "timeout",
    "config",
    "read_only",
];

#[derive(Clone, Default)]
pub(super) struct Profile {
    pub name: String,
    pub connection: Connection,
    pub config: Option<PathBuf>,
    pub read_only: bool,
}

impl Profile {
    /// Every profile in the file is checked, so that a misspelt `read_only` can't go unseen.
    pub(super) fn load(path: &Path, name: &str) -> Result<Self> {
        let shown = path.display();
        let text = std::fs::read_to_string(path)
            .map_err(|error| anyhow!("can't read the profiles file {shown}: {error}; it must be UTF-8, with a table [{name}]"))?;
        let text = text.trim_start_matches('\u{feff}');
        let place = |offset: usize| {
            format!(
                "{shown}:{}",
                1 + text
                    .bytes()
                    .take(offset)
                    .filter(|&byte| byte == b'\n')
                    .count()
            )
        };
        // The parser's own display quotes the line, which may hold a password.
        let tables = DeTable::parse(text).map_err(|error| {
            let place = place(error.span().unwrap_or_default().start);
            anyhow!("{place}: not valid TOML: {}; put text in plain quotes, like url = \"redis://host\"", error.message())
        })?;
        let mut profiles = Vec::new();
        for (title, table) in tables.get_ref() {
            let Some(table) = table.get_ref().as_table() else {
                bail!(
                    "{}: {} is in no profile; put it under a heading like [production]",
                    place(title.span().start),
                    title.get_ref()
                );
            };
            let mut profile = Self {
                name: title.get_ref().to_string(),
                ..Self::default()
            };
            for (key, value) in table {
                let folder = path.parent().unwrap_or(Path::new(""));
                profile
                    .set(key.get_ref(), value.get_ref(), folder)
                    .with_context(|| place(key.span().start))?;
            }
            profile
                .connection
                .check()
                .map_err(|why| anyhow!("{}: {why}", place(title.span().start)))?;
            profiles.push(profile);
        }
        let names: Vec<_> = profiles
            .iter()
            .map(|profile| profile.name.clone())
            .collect();
        let found = profiles.into_iter().find(|profile| profile.name == name);
        found.with_context(|| {
            format!(
                "there is no profile {name} in {shown}; it has {}",
                listed(&names)
            )
        })
    }

    /// A relative path starts from the `folder` of the profiles file.
    fn set(&mut self, key: &str, value: &DeValue, folder: &Path) -> Result<()> {
        let bad = |why: &str| anyhow!("{key}: {why}");
        let text = || {
            value
                .as_str()
                .filter(|text| !text.is_empty())
                .ok_or_else(|| bad("expected text in quotes"))
        };
        let string = || text().map(|text| Some(text.to_owned()));
        let switch = || {
            value
                .as_bool()
                .ok_or_else(|| bad("expected true or false, without quotes"))
        };
        let digits = value
            .as_integer()
            .map(|number| number.as_str())
            .or(value.as_str())
            .unwrap_or_default();
        let path = || {
            text().map(
                |text| match (text.strip_prefix("~/"), std::env::home_dir()) {
                    (Some(rest), Some(home)) => Some(home.join(rest)),
                    _ => Some(folder.join(text)),
                },
            )
        };
        let host = |value: &DeValue| {
            connection::host(
                value
                    .as_str()
                    .ok_or("expected text in quotes")
                    .map_err(bad)?,
            )
            .map_err(bad)
        };
        let to = &mut self.connection;
        match key {
            "url" => to.url = string()?,
            "host" => to.host = Some(host(value)?),
            "port" => {
                to.port = Some(
                    digits
                        .parse()
                        .map_err(|_| bad("expected a number, like 6379"))?,
                )
            }
            "socket" => to.socket = path()?,
            "db" => {
                to.db = Some(
                    digits
                        .parse()
                        .map_err(|_| bad("expected a number, like 0"))?,
                )
            }
            "user" => to.user = string()?,
            "password" => to.password = string()?,
            "password_file" => to.password_file = path()?,
            "tls" => to.tls = switch()?,
            "cacert" => to.cacert = path()?,
            "cert" => to.cert = path()?,
            "key" => to.key = path()?,
            "sni" => to.sni = string()?,
            "insecure" => to.insecure = switch()?,
            "sentinel" => match value.as_array() {
                Some(each) => {
                    to.sentinel = each
                        .iter()
                        .map(|one| host(one.get_ref()))
                        .collect::<Result<_>>()?
                }
                None => to.sentinel = vec![host(value)?],
            },
            "master" => to.master = string()?,
            "sentinel_user" => to.sentinel_user = string()?,
            "sentinel_password" => to.sentinel_password = string()?,
            "timeout" => {
                to.timeout = Some(flags::positive_duration(text()?).map_err(|why| bad(&why))?)
            }
            "config" => self.config = path()?,
            "read_only" => self.read_only = switch()?,
            _ if value.is_table() => {
                bail!("a profile's name with a dot needs quotes, like [\"eu.{key}\"]")
            }
            _ => bail!("unknown key {key}; {}", suggestion(key, KEYS.into_iter())),
        }
        Ok(())
    }
}
