//! Reads the policy file. Every refusal names the file and line, and suggests a way out.

use std::collections::BTreeMap;
use std::path::Path;

use super::settings::{DLQ, GROUP, PLAN, QUEUE, SPELLINGS, Settings};
use super::{DlqPolicy, GroupPolicy, Policy, QueuePolicy, values};
use crate::model::{Error, Name, Result};
use crate::time;
use crate::toml_file::{self, Item};
use crate::words::{closest, suggestion};

const SECTIONS: [&str; 4] = ["plans", "queues", "dead_letters", "journal"];
const SYNTAX_HINT: &str = r#"quote names and durations, like [queues."a:b"] and ttl = "7d""#;
const TABLES: [(u8, &str); 4] = [
    (PLAN, "a plan"),
    (QUEUE, "a queue"),
    (GROUP, "a group"),
    (DLQ, "a dead-letter queue"),
];

struct File<'a> {
    path: &'a Path,
    plans: BTreeMap<Name, Settings>,
}

impl Policy {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::PolicyUnreadable {
            path: path.to_owned(),
            why: error.to_string(),
        })?;
        Self::parse(
            path,
            str::from_utf8(&bytes).map_err(|_| Error::PolicyEncoding(path.to_owned()))?,
        )
    }

    pub(crate) fn parse(path: &Path, text: &str) -> Result<Self> {
        let plans = BTreeMap::new();
        File { path, plans }.policy(text)
    }
}

fn find<'t, 'd>(table: &'t [Item<'d>], name: &str) -> Option<&'t Item<'d>> {
    table.iter().find(|item| item.name == name)
}

/// What to do about an item that is no setting of this kind of table.
fn hint_for_unknown(item: &Item, table: u8) -> String {
    let name = item.name.as_str();
    if let Some((_, allowed)) = SPELLINGS.iter().find(|(known, _)| *known == name) {
        let places = TABLES.iter().filter(|(kind, _)| allowed & kind != 0);
        let places: Vec<_> = places.map(|(_, place)| *place).collect();
        return format!("move it to {}", places.join(" or "));
    }
    if name == "journal" {
        return "move it to the top of the file, before the first table".into();
    }
    if item.table.is_some() && closest(name, ["groups", "fields"]).is_none() {
        return "a name with a dot needs quotes, like [queues.\"shop.orders\"]".into();
    }
    let groups = (table == QUEUE).then_some("groups");
    suggestion(name, spellings_in(table).chain(groups))
}

fn spellings_in(table: u8) -> impl Iterator<Item = &'static str> + Clone {
    let allowed = SPELLINGS
        .iter()
        .filter(move |(_, tables)| tables & table != 0);
    allowed.map(|(name, _)| *name)
}

impl File<'_> {
    fn error(&self, line: usize, problem: impl Into<String>) -> Error {
        Error::Policy {
            path: self.path.to_owned(),
            line,
            problem: problem.into(),
        }
    }

    fn policy(mut self, text: &str) -> Result<Policy> {
        let root = toml_file::parse(text, SYNTAX_HINT)
            .map_err(|error| self.error(error.line, error.problem))?;
        for Item { name, line, .. } in &root {
            if !SECTIONS.contains(&name.as_str()) {
                let hint = suggestion(name, SECTIONS.into_iter());
                return Err(self.error(*line, format!("unknown key {name}; {hint}")));
            }
        }
        for (name, table) in self.tables(&root, "plans")? {
            let plan = self.settings(table, PLAN, &format!("plan {name}"))?;
            self.plans.insert(name, plan);
        }
        let mut policy = Policy {
            path: Some(self.path.to_owned()),
            ..Policy::default()
        };
        let queues = self.tables(&root, "queues")?;
        let mut plans_of_queues = Vec::new();
        for (_, table) in &queues {
            plans_of_queues.extend(find(table, "plan").and_then(|plan| values::name(plan).ok()));
        }
        for (name, table) in self.tables(&root, "dead_letters")? {
            let dlq = self.dlq(&name, table, &plans_of_queues)?;
            policy.dead_letters.insert(name, dlq);
        }
        for (name, table) in queues {
            let queue = self.queue(&name, table, &policy)?;
            if let Some(dlq) = queue.defaults.dead_letter.clone() {
                policy.feeders.entry(dlq).or_default().push(name.clone());
            }
            policy.queues.insert(name, queue);
        }
        policy.retried = self.retry_streams(&policy)?;
        if let Some(item) = find(&root, "journal") {
            policy.journal = Some(self.journal(item, &policy)?);
        }
        Ok(policy)
    }

    fn dlq(&self, name: &Name, table: &[Item], plans_of_queues: &[Name]) -> Result<DlqPolicy> {
        let own = self.settings(table, DLQ, &format!("dead letter queue {name}"))?;
        let (settings, mut broken) = self.inherit(&own, DLQ);
        if let (Some(plan), None, Some(ttl)) = (&own.plan, own.ttl, settings.ttl)
            && plans_of_queues.contains(plan)
        {
            let problem = format!(
                "the ttl of the plan {plan} is when a queue's messages expire, and would delete the dead letters of {name} too; give that table a ttl of its own, as in ttl = \"{}\"",
                time::exact(ttl)
            );
            broken.push(self.error(own.line_of("plan"), problem));
        }
        Ok(settings.into_dlq(broken))
    }

    /// `policy` must have its dead-letter queues already.
    fn queue(&self, name: &Name, table: &[Item], policy: &Policy) -> Result<QueuePolicy> {
        let own = self.settings(table, QUEUE, &format!("queue {name}"))?;
        let (settings, broken) = self.inherit(&own, QUEUE);
        let mut groups = BTreeMap::new();
        for (group, table) in self.tables(table, "groups")? {
            let own = self.settings(table, GROUP, &format!("group {group}"))?;
            groups.insert(group, settings.clone().overlaid(&own).into_group());
        }
        let mut queue = settings.into_queue(groups, broken);
        // An undeclared plan may be where the timeout was meant to come from.
        let has_its_plan = queue.broken.is_empty();
        for group in [&queue.defaults].into_iter().chain(queue.groups.values()) {
            self.check_targets(name, &group.settings, policy, &mut queue.broken)?;
            if has_its_plan {
                self.check_timeout(group)?;
            }
        }
        Ok(queue)
    }

    fn journal(&self, item: &Item, policy: &Policy) -> Result<Name> {
        let Ok(key) = values::name(item) else {
            let problem = "journal: expected a stream's key in quotes, like \"redlq:journal\"";
            return Err(self.error(item.line, problem));
        };
        if policy.queue(&key).is_some() || policy.dead_letters.contains_key(&key) {
            let problem = "journal names a declared queue; give it a key of its own";
            return Err(self.error(item.line, problem));
        }
        Ok(key)
    }

    /// The named tables inside a section of `parent`.
    fn tables<'t>(&self, parent: &'t [Item], section: &str) -> Result<Vec<(Name, &'t [Item<'t>])>> {
        let table = |item: &'t Item| {
            let problem = "expected a table with a name, like [queues.orders]";
            let table = item.table.as_deref();
            table.ok_or_else(|| self.error(item.line, problem))
        };
        let Some(section) = find(parent, section) else {
            return Ok(Vec::new());
        };
        let mut tables = Vec::new();
        for item in table(section)? {
            if item.name.is_empty() {
                let problem = "the name is empty; write the key's name between the quotes";
                return Err(self.error(item.line, problem));
            }
            tables.push((item.name.as_str().into(), table(item)?));
        }
        Ok(tables)
    }

    fn settings(&self, items: &[Item], table: u8, from: &str) -> Result<Settings> {
        let mut settings = Settings::default();
        for item @ Item { name, line, .. } in items {
            if spellings_in(table).any(|known| known == name) {
                let read = settings.read(item, from);
                read.map_err(|why| self.error(*line, format!("{name}: {why}")))?;
            } else if table != QUEUE || name != "groups" {
                let hint = hint_for_unknown(item, table);
                return Err(self.error(*line, format!("unknown key {name} in {from}; {hint}")));
            }
        }
        // Archives lie beside the policy file, so that it does not matter where cron starts.
        if let (Some(archive), Some(folder)) = (&mut settings.archive, self.path.parent()) {
            *archive = folder.join(&archive);
        }
        Ok(settings)
    }

    /// A table's own settings over those of its plan, and the error if that plan is not declared.
    fn inherit(&self, own: &Settings, table: u8) -> (Settings, Vec<Error>) {
        let (mut inherited, mut broken) = (Settings::default(), Vec::new());
        if let Some(name) = &own.plan {
            match self.plans.get(name) {
                Some(plan) => inherited.adopt(plan, table),
                None => broken.push(self.undeclared(own, "plan", name, "plans")),
            }
        }
        (inherited.overlaid(own), broken)
    }

    fn undeclared(&self, settings: &Settings, key: &str, name: &Name, section: &str) -> Error {
        let problem = format!(
            "{key} names {name}, which is not declared; add [{section}.\"{name}\"], or correct the name"
        );
        self.error(settings.line_of(key), problem)
    }

    fn check_targets(
        &self,
        queue: &Name,
        settings: &Settings,
        policy: &Policy,
        broken: &mut Vec<Error>,
    ) -> Result<()> {
        let (dead_letter, expiry) = (&settings.dead_letter, &settings.expiry);
        for (key, target) in [("dead_letter", dead_letter), ("expiry", expiry)] {
            let Some(target) = target else { continue };
            if target == queue {
                let message = format!(
                    "{queue} would dead-letter into itself; give {key} another key, like \"{queue}:dlq\""
                );
                return Err(self.error(settings.line_of(key), message));
            }
            if !policy.dead_letters.contains_key(target) {
                let problem = self.undeclared(settings, key, target, "dead_letters");
                if !broken.contains(&problem) {
                    broken.push(problem);
                }
            }
        }
        Ok(())
    }

    fn check_timeout(&self, group: &GroupPolicy) -> Result<()> {
        if group.delivery.redeliver && group.delivery.stated_timeout.is_none() {
            let message = "redeliver requires ack_timeout; set it to the longest that a handler may take, like ack_timeout = \"2m\"";
            return Err(self.error(group.settings.line_of("redeliver"), message));
        }
        Ok(())
    }

    /// The queue and group that each retry stream serves.
    fn retry_streams(&self, policy: &Policy) -> Result<BTreeMap<Name, (Name, Name)>> {
        let mut served = BTreeMap::new();
        for (key, queue) in &policy.queues {
            for (name, group) in &queue.groups {
                let Some(retry) = &group.retry_to else {
                    continue;
                };
                let clash = if policy.dead_letters.contains_key(retry) {
                    "a dead-letter queue, which is for consuming only"
                } else if policy.queues.contains_key(retry) {
                    "a declared queue, but a retry stream takes its group's settings"
                } else if served
                    .insert(retry.clone(), (key.clone(), name.clone()))
                    .is_some()
                {
                    "another group's retry stream"
                } else {
                    continue;
                };
                let message =
                    format!("retry_to names {retry}, {clash}; give this group a stream of its own");
                return Err(self.error(group.settings.line_of("retry_to"), message));
            }
        }
        Ok(served)
    }
}
