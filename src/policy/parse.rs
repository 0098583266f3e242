//! Reads the policy file. Every refusal names the file and line, and suggests a way out.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::settings::{DLQ, GROUP, Key, PLAN, QUEUE, SCHEMA, Setting, Settings, Type, Value};
use super::{GroupPolicy, Policy};
use crate::framework::Mapping;
use crate::model::{End, Error, Name, Reshape, Result};
use crate::time;
use crate::words::{closest, suggestion};

const SECTIONS: [&str; 4] = ["plans", "queues", "dead_letters", "journal"];

type Item<'a> = Spanned<DeValue<'a>>;

struct File<'a> {
    path: &'a Path,
    text: &'a str,
    /// The offset of each newline.
    newlines: Vec<usize>,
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
        let text = text.trim_start_matches('\u{feff}');
        File {
            path,
            text,
            newlines: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        }
        .policy()
    }
}

impl File<'_> {
    fn line(&self, span: &Range<usize>) -> usize {
        1 + self
            .newlines
            .partition_point(|&newline| newline < span.start)
    }

    fn error(&self, line: usize, problem: impl Into<String>) -> Error {
        Error::Policy {
            path: self.path.to_owned(),
            line,
            problem: problem.into(),
        }
    }

    /// Text pasted from a web page or a chat has spaces and quotes that only look like TOML's.
    fn syntax_hint(&self, line: usize) -> String {
        let is_lookalike =
            |c: &char| (c.is_whitespace() && !c.is_ascii()) || "\u{200b}‘’“”".contains(*c);
        match self
            .text
            .lines()
            .nth(line - 1)
            .and_then(|line| line.chars().find(is_lookalike))
        {
            Some(c) => {
                format!(
                    "the line holds U+{:04X}; type it again with plain spaces and quotes",
                    u32::from(c)
                )
            }
            None => r#"quote names and durations, like [queues."a:b"] and ttl = "7d""#.into(),
        }
    }

    fn policy(&self) -> Result<Policy> {
        let root = DeTable::parse(self.text).map_err(|error| {
            let line = self.line(&error.span().unwrap_or_default());
            self.error(
                line,
                format!(
                    "not valid TOML: {}; {}",
                    error.message(),
                    self.syntax_hint(line)
                ),
            )
        })?;
        let root = root.get_ref();
        if let Some(name) = root
            .keys()
            .find(|name| !SECTIONS.contains(&name.get_ref().as_ref()))
        {
            let hint = suggestion(name.get_ref(), SECTIONS.into_iter());
            return Err(self.error(
                self.line(&name.span()),
                format!("unknown key {}; {hint}", name.get_ref()),
            ));
        }

        let mut plans = BTreeMap::new();
        for (name, table) in self.tables(root.get("plans"))? {
            plans.insert(
                name.clone(),
                self.settings(table, PLAN, &format!("plan {name}"))?,
            );
        }
        let mut policy = Policy {
            path: Some(self.path.to_owned()),
            ..Policy::default()
        };
        let mut plans_of_queues = Vec::new();
        for (_, table) in self.tables(root.get("queues"))? {
            plans_of_queues.extend(
                table
                    .get("plan")
                    .and_then(|plan| plan.get_ref().as_str())
                    .map(Name::from),
            );
        }
        for (name, table) in self.tables(root.get("dead_letters"))? {
            let own = self.settings(table, DLQ, &format!("dead letter queue {name}"))?;
            let (settings, mut broken) = self.inherit(&own, DLQ, &plans);
            if let Some(plan) = own
                .name(Key::Plan)
                .filter(|plan| plans_of_queues.contains(plan))
                && let (None, Some(ttl)) = (own.0.get(&Key::Ttl), settings.0.get(&Key::Ttl))
            {
                let problem = format!(
                    "the ttl of the plan {plan} is when a queue's messages expire, and would delete the dead letters of {name} too; give that table a ttl of its own, as in ttl = \"{}\"",
                    ttl.value
                );
                broken.push(self.error(own.0[&Key::Plan].line, problem));
            }
            policy.dead_letters.insert(name, settings.into_dlq(broken));
        }
        for (name, table) in self.tables(root.get("queues"))? {
            let own = self.settings(table, QUEUE, &format!("queue {name}"))?;
            let (settings, broken) = self.inherit(&own, QUEUE, &plans);
            let mut groups = BTreeMap::new();
            for (group, table) in self.tables(table.get("groups"))? {
                let own = self.settings(table, GROUP, &format!("group {group}"))?;
                groups.insert(group, settings.clone().overlaid(&own).into_group());
            }
            let mut queue = settings.into_queue(groups, broken);
            // An undeclared plan may be where the timeout was meant to come from.
            let has_its_plan = queue.broken.is_empty();
            for group in [&queue.defaults].into_iter().chain(queue.groups.values()) {
                self.check_targets(&name, &group.settings, &policy, &mut queue.broken)?;
                if has_its_plan {
                    self.check_timeout(group)?;
                }
            }
            if let Some(dlq) = &queue.defaults.dead_letter {
                policy
                    .feeders
                    .entry(dlq.clone())
                    .or_default()
                    .push(name.clone());
            }
            policy.queues.insert(name, queue);
        }
        policy.retried = self.retry_streams(&policy)?;
        policy.journal = root
            .get("journal")
            .map(|item| self.journal(item, &policy))
            .transpose()?;
        Ok(policy)
    }

    fn journal(&self, item: &Item, policy: &Policy) -> Result<Name> {
        let problem = match item
            .get_ref()
            .as_str()
            .filter(|key| !key.is_empty())
            .map(Name::from)
        {
            Some(key)
                if policy.queue(&key).is_none() && !policy.dead_letters.contains_key(&key) =>
            {
                return Ok(key);
            }
            Some(_) => "journal names a declared queue; give it a key of its own",
            None => "journal: expected a stream's key in quotes, like \"redlq:journal\"",
        };
        Err(self.error(self.line(&item.span()), problem))
    }

    /// The named tables inside a section.
    fn tables<'t, 'd>(
        &self,
        section: Option<&'t Item<'d>>,
    ) -> Result<Vec<(Name, &'t DeTable<'d>)>> {
        let table = |item: &'t Item<'d>| {
            let expected = || {
                self.error(
                    self.line(&item.span()),
                    "expected a table with a name, like [queues.orders]",
                )
            };
            item.get_ref().as_table().ok_or_else(expected)
        };
        let Some(section) = section else {
            return Ok(Vec::new());
        };
        let named = table(section)?
            .iter()
            .map(|(name, item)| match name.get_ref().as_ref() {
                "" => Err(self.error(
                    self.line(&name.span()),
                    "the name is empty; write the key's name between the quotes",
                )),
                name => Ok((name.into(), table(item)?)),
            });
        named.collect()
    }

    fn settings(&self, table: &DeTable, scope: u8, from: &str) -> Result<Settings> {
        let mut settings = Settings::default();
        for (name, item) in table
            .iter()
            .filter(|(name, _)| scope != QUEUE || name.get_ref() != "groups")
        {
            let (line, name) = (self.line(&name.span()), name.get_ref().as_ref());
            let allowed = || SCHEMA.iter().filter(|(.., scopes)| scopes & scope != 0);
            let Some(&(key, _, kind, _)) = allowed().find(|(_, known, ..)| *known == name) else {
                let hint = match SCHEMA.iter().find(|(_, known, ..)| *known == name) {
                    Some((.., scopes)) => {
                        let places = [
                            (PLAN, "a plan"),
                            (QUEUE, "a queue"),
                            (GROUP, "a group"),
                            (DLQ, "a dead-letter queue"),
                        ];
                        let places: Vec<_> = places
                            .into_iter()
                            .filter(|(place, _)| scopes & place != 0)
                            .map(|(_, place)| place)
                            .collect();
                        format!("move it to {}", places.join(" or "))
                    }
                    None if name == "journal" => {
                        "move it to the top of the file, before the first table".into()
                    }
                    None if item.get_ref().is_table()
                        && closest(name, ["groups", "fields"]).is_none() =>
                    {
                        "a name with a dot needs quotes, like [queues.\"shop.orders\"]".into()
                    }
                    None => suggestion(
                        name,
                        allowed()
                            .map(|(_, name, ..)| *name)
                            .chain((scope == QUEUE).then_some("groups")),
                    ),
                };
                return Err(self.error(line, format!("unknown key {name} in {from}; {hint}")));
            };
            let value = self
                .value(item.get_ref(), kind)
                .map_err(|why| self.error(line, format!("{name}: {why}")))?;
            settings.0.insert(
                key,
                Setting {
                    value,
                    from: from.to_owned(),
                    line,
                },
            );
        }
        Ok(settings)
    }

    fn value(&self, value: &DeValue, kind: Type) -> Result<Value, String> {
        let integer = || {
            value
                .as_integer()
                .and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok())
        };
        let float = || {
            integer()
                .map(|number| number as f64)
                .or_else(|| value.as_float()?.as_str().parse().ok())
        };
        let text = |example: &str| match value.as_str() {
            Some("") => Err(format!(
                "it is empty; leave it out, or give a value like \"{example}\""
            )),
            text => text.ok_or_else(|| format!("expected text in quotes, like \"{example}\"")),
        };
        Ok(match kind {
            Type::Duration => Value::Millis(time::millis(time::parse_duration(text("90s")?)?)),
            Type::Seconds => {
                let seconds = float().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                Value::Millis(time::millis(
                    seconds.ok_or("expected a number of seconds, like 60")?,
                ))
            }
            Type::Count(least) => {
                let count = integer().filter(|&count| count >= least);
                Value::Count(count.ok_or_else(|| {
                    format!("expected a whole number of at least {least}, without quotes")
                })?)
            }
            Type::Multiplier => {
                let factor = float().filter(|factor| (1.0..f64::INFINITY).contains(factor));
                Value::Factor(
                    factor.ok_or("expected a number of at least 1; use 1 for a constant delay")?,
                )
            }
            Type::Switch => Value::Switch(
                value
                    .as_bool()
                    .ok_or("expected true or false, without quotes")?,
            ),
            Type::Name => Value::Name(text("orders:dlq")?.into()),
            Type::Path => Value::Name(Reshape::path(text("payload")?)?.as_str().into()),
            Type::End => Value::End(End::parse(text("right")?)?),
            // Beside the policy file, so that it does not depend on where cron starts.
            Type::Folder => Value::Folder(
                self.path
                    .parent()
                    .unwrap_or(Path::new(""))
                    .join(text("archives")?),
            ),
            Type::Fields => {
                const HINT: &str = "expected roles and names, like { error = \"last_error\" }";
                let mappings: Result<Mapping, _> = match value {
                    DeValue::Table(table) => table
                        .iter()
                        .map(|(role, name)| {
                            Mapping::parse(role.get_ref(), name.get_ref().as_str().ok_or(HINT)?)
                        })
                        .collect(),
                    DeValue::Array(pairs) => pairs
                        .iter()
                        .map(|pair| {
                            let (role, name) = pair
                                .get_ref()
                                .as_str()
                                .and_then(|pair| pair.split_once('='))
                                .ok_or(HINT)?;
                            Mapping::parse(role, name)
                        })
                        .collect(),
                    _ => Err(HINT.into()),
                };
                Value::Fields(mappings?)
            }
        })
    }

    /// A table's own settings over those of its plan, and the error if that plan is not declared.
    fn inherit(
        &self,
        own: &Settings,
        scope: u8,
        plans: &BTreeMap<Name, Settings>,
    ) -> (Settings, Vec<Error>) {
        let Some(name) = own.name(Key::Plan) else {
            return (own.clone(), Vec::new());
        };
        let Some(mut plan) = plans.get(name).cloned() else {
            return (own.clone(), vec![self.undeclared(own, Key::Plan, "plans")]);
        };
        plan.0.retain(|key, _| key.applies_to(scope));
        (plan.overlaid(own), Vec::new())
    }

    fn undeclared(&self, settings: &Settings, key: Key, section: &str) -> Error {
        let Setting { value, line, .. } = &settings.0[&key];
        self.error(
            *line,
            format!(
                "{} names {value}, which is not declared; add [{section}.\"{value}\"], or correct the name",
                key.as_str()
            ),
        )
    }

    fn check_targets(
        &self,
        queue: &Name,
        settings: &Settings,
        policy: &Policy,
        broken: &mut Vec<Error>,
    ) -> Result<()> {
        for key in [Key::DeadLetter, Key::Expiry] {
            let Some(target) = settings.name(key) else {
                continue;
            };
            if target == queue {
                let message = format!(
                    "{queue} would dead-letter into itself; give {} another key, like \"{queue}:dlq\"",
                    key.as_str()
                );
                return Err(self.error(settings.0[&key].line, message));
            }
            if !policy.dead_letters.contains_key(target) {
                let problem = self.undeclared(settings, key, "dead_letters");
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
            return Err(self.error(group.settings.0[&Key::Redeliver].line, message));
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
                return Err(self.error(group.settings.0[&Key::RetryTo].line, message));
            }
        }
        Ok(served)
    }
}
