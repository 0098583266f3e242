//! What the servers say of themselves: their memory, their errors and their clients.

use redis::cmd;

use super::connection::Route;
use super::query::Query;
use super::{Reader, Result, reply};
use crate::model::Name;

/// One server's answer to `INFO`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Info(pub String);

impl Info {
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        let mut lines = self.0.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
    }

    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }

    /// How often clients have been answered with this error, such as `OOM`.
    pub(crate) fn errors(&self, code: &str) -> u64 {
        let counted = self.text(&format!("errorstat_{code}"));
        counted
            .and_then(|text| text.strip_prefix("count=")?.split(',').next()?.parse().ok())
            .unwrap_or(0)
    }
}

/// Each line of `CLUSTER NODES` starts with a node's id, its address, its flags and the id of its primary.
fn lists_own_replica(nodes: &str) -> Option<bool> {
    let word = |line, at| str::split(line, ' ').nth(at);
    let own = nodes
        .lines()
        .find(|line| word(line, 2).is_some_and(|flags| flags.contains("myself")))?;
    Some(nodes.lines().any(|line| word(line, 3) == word(own, 0)))
}

impl Reader {
    /// The default sections of `INFO`, from every primary.
    pub(crate) fn infos(&self) -> Result<Vec<Info>> {
        self.ask_primaries(&["INFO"])
            .map(|texts| texts.into_iter().map(Info).collect())
    }

    /// Whether the primary of this key has a replica, even one that is cut off from it just now. A
    /// server that would not say may have one.
    pub(super) fn may_have_replica(&self, key: &Name) -> bool {
        let ask = |words: &[&str]| {
            let mut command = cmd(words[0]);
            self.ask(Query::routed(
                Route::Key(key.clone()),
                command.arg(&words[1..]),
                reply::text,
            ))
        };
        // A cluster hears of a new replica only some time after that has connected.
        let is_listed = ask(&["CLUSTER", "NODES"])
            .ok()
            .and_then(|nodes| lists_own_replica(&nodes));
        let info = ask(&["INFO", "replication"]).map(Info).unwrap_or_default();
        match info.number("connected_slaves") {
            Some(connected) => connected > 0 || is_listed == Some(true),
            None => is_listed != Some(false),
        }
    }

    /// What tells these very servers from any others, unless they would not say.
    pub(crate) fn run_ids(&self) -> Option<Vec<String>> {
        let mut ids = Vec::new();
        for text in self.ask_primaries(&["INFO", "server"]).ok()? {
            ids.push(Info(text).text("run_id")?.to_owned());
        }
        ids.sort();
        Some(ids)
    }

    /// Hashes of this database's address, and of what its servers call themselves. If one of them is
    /// found again later, that may be the same database.
    pub(crate) fn identities(&self) -> Vec<String> {
        let endpoint = self.endpoint();
        let mut names = vec![endpoint.place()];
        names.extend(
            self.run_ids()
                .map(|ids| format!("{} {}", ids.join(" "), endpoint.login.db)),
        );
        names
            .iter()
            .map(|name| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes())))
            .collect()
    }

    /// The names that the clients of this database have given themselves, on every primary.
    pub(crate) fn client_names(&self) -> Result<Vec<String>> {
        let db = format!("db={}", self.endpoint().login.db);
        let mut names = Vec::new();
        for list in self.ask_primaries(&["CLIENT", "LIST"])? {
            for client in list.lines() {
                if client.split(' ').any(|word| word == db) {
                    let name = client
                        .split(' ')
                        .find_map(|word| word.strip_prefix("name="));
                    names.extend(name.filter(|name| !name.is_empty()).map(str::to_owned));
                }
            }
        }
        Ok(names)
    }

    fn ask_primaries(&self, words: &[&str]) -> Result<Vec<String>> {
        let nodes = self.router.borrow_mut().primaries()?;
        let queries = nodes.into_iter().map(|node| {
            Query::routed(node, cmd(words[0]).arg(&words[1..]), |value| {
                Some(String::from_utf8_lossy(&reply::bytes(value)?).into_owned())
            })
        });
        self.ask_all(queries).into_iter().collect()
    }
}
