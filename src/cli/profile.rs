//! Profiles: named sets of connection flags, in a file of the user's own.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use clap::{Args, Command};

use super::connection::{self, Connection};
use super::flags;
use crate::toml_file::{self, Item};
use crate::words::{listed, suggestion};

const SYNTAX_HINT: &str = "put text in plain quotes, like url = \"redis://host\"";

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
        let tables = toml_file::parse(&text, SYNTAX_HINT)
            .map_err(|error| anyhow!("{shown}:{}: {}", error.line, error.problem))?;
        let (mut wanted, mut names) = (None, Vec::new());
        for table in &tables {
            let profile = Self::read(table, path)?;
            names.push(&table.name);
            if profile.name == name {
                wanted = Some(profile);
            }
        }
        let names = listed(&names);
        wanted.ok_or_else(|| anyhow!("there is no profile {name} in {shown}; it has {names}"))
    }

    fn read(table: &Item, file: &Path) -> Result<Self> {
        let (shown, name, line) = (file.display(), &table.name, table.line);
        let Some(items) = &table.table else {
            bail!(
                "{shown}:{line}: {name} is in no profile; put it under a heading like [production]"
            );
        };
        let mut profile = Self {
            name: name.clone(),
            ..Self::default()
        };
        for item @ Item { name, line, .. } in items {
            match profile.set(item, file.parent().unwrap_or(Path::new(""))) {
                Ok(true) => {}
                Ok(false) => bail!("{shown}:{line}: {}", unknown(item)),
                Err(why) => bail!("{shown}:{line}: {name}: {why}"),
            }
        }
        if let Err(why) = profile.connection.check() {
            bail!("{shown}:{line}: {why}");
        }
        Ok(profile)
    }

    /// Says whether the key is known. A relative path starts from the `folder` of the profiles file.
    fn set(&mut self, item: &Item, folder: &Path) -> Result<bool, String> {
        let text = || item.text("…");
        let path = || text().map(|text| resolved(&text, folder));
        let to = &mut self.connection;
        match item.name.as_str() {
            "url" => to.url = Some(text()?),
            "host" => to.host = Some(connection::host(&text()?)?),
            "port" => to.port = Some(number(item).ok_or("expected a number, like 6379")?),
            "socket" => to.socket = Some(path()?),
            "db" => to.db = Some(number(item).ok_or("expected a number, like 0")?),
            "results_db" => to.results_db = Some(number(item).ok_or("expected a number, like 1")?),
            "user" => to.user = Some(text()?),
            "password" => to.password = Some(text()?),
            "password_file" => to.password_file = Some(path()?),
            "tls" => to.tls = item.switch()?,
            "cacert" => to.cacert = Some(path()?),
            "cert" => to.cert = Some(path()?),
            "key" => to.key = Some(path()?),
            "sni" => to.sni = Some(text()?),
            "insecure" => to.insecure = item.switch()?,
            "sentinel" => match item.get::<Vec<String>>() {
                Some(hosts) => {
                    for host in hosts {
                        to.sentinel.push(connection::host(&host)?);
                    }
                }
                None => to.sentinel.push(connection::host(&text()?)?),
            },
            "master" => to.master = Some(text()?),
            "sentinel_user" => to.sentinel_user = Some(text()?),
            "sentinel_password" => to.sentinel_password = Some(text()?),
            "timeout" => to.timeout = Some(flags::positive_duration(&text()?)?),
            "config" => self.config = Some(path()?),
            "read_only" => self.read_only = item.switch()?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// A number may stand in quotes too.
fn number<T: FromStr + TryFrom<u64>>(item: &Item) -> Option<T> {
    match item.get::<u64>() {
        Some(number) => number.try_into().ok(),
        None => item.get::<String>()?.parse().ok(),
    }
}

fn resolved(path: &str, folder: &Path) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

fn unknown(item: &Item) -> String {
    let key = &item.name;
    if item.table.is_some() {
        return format!("a profile's name with a dot needs quotes, like [\"eu.{key}\"]");
    }
    let flags = Connection::augment_args(Command::new("profile"));
    let mut known: Vec<_> = flags
        .get_arguments()
        .map(|flag| flag.get_id().as_str())
        .collect();
    known.extend(["config", "read_only"]);
    format!("unknown key {key}; {}", suggestion(key, known.into_iter()))
}
