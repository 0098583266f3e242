//! The flags that say which dead letters, shared by triage, redrive and purge.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;

use super::flags::{self, text};
use crate::framework::{self, Mapping, Reading};
use crate::jq::Jq;
use crate::model::{End, KeyGlob, Name, State};
use crate::ops::identify::Asked;
use crate::output::CommandLine;
use crate::select::{CausePrefix, Document, Selection};
use crate::time;
use crate::words::{joined, listed};

fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let glob = GlobBuilder::new(&text(pattern)?)
        .backslash_escape(true)
        .build();
    glob.map(|glob| glob.compile_matcher())
        .map_err(|error| format!("not a glob: {}; an example is 'shop.*'", error.kind()))
}

fn regex(pattern: &str) -> Result<Regex, String> {
    Regex::new(&text(pattern)?).map_err(|error| {
        let error = error.to_string();
        let why = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        format!(
            "not a valid regex: {why}; put a backslash before brackets that are meant literally"
        )
    })
}

fn cause(text: &str) -> Result<CausePrefix, String> {
    text.parse()
        .map_err(|why| format!("{why}; copy one from `redlq triage`"))
}

fn mapping(pair: &str) -> Result<Mapping, String> {
    let (role, name) = pair
        .split_once('=')
        .ok_or("write it as ROLE=NAME, like error=last_error")?;
    Mapping::parse(role, name)
}

#[derive(Args)]
#[command(next_help_heading = "Selection (all must match; repeats of one flag are alternatives)")]
pub(super) struct Select {
    /// The entry's id, as triage shows it
    #[arg(long_help = "The entry's id, as triage shows it; --message-id takes the message's own")]
    #[arg(long, value_parser = text)]
    id: Vec<String>,
    /// The message's own id
    #[arg(long, value_name = "ID", value_parser = text)]
    message_id: Vec<String>,
    /// A cause, or its first digits
    #[arg(long_help = "A cause as triage shows it, or its first digits")]
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = cause)]
    cause: Vec<CausePrefix>,
    /// The recorded reason, like max_retries or failed
    #[arg(long, value_parser = text)]
    reason: Vec<String>,
    /// The queue that it came from
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    source: Vec<GlobMatcher>,
    /// The handler or group that failed
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    handler: Vec<GlobMatcher>,
    /// The message's type
    #[arg(long = "type", value_name = "GLOB", value_parser = glob)]
    kind: Vec<GlobMatcher>,
    /// A pattern in the error's text
    #[arg(long_help = "A pattern in the text of the error that the entry failed with")]
    #[arg(long, value_name = "REGEX", value_parser = regex)]
    error: Vec<Regex>,
    /// From this time on, like 2h or 2026-12-25
    #[arg(
        long_help = "Failed at or after: 2h (ago), 2026-12-25, '2026-12-25 14:00' (local) or RFC 3339"
    )]
    #[arg(long, value_name = "TIME", value_parser = time::parse_time)]
    since: Vec<i64>,
    /// Up to this time
    #[arg(long_help = "Failed at or before")]
    #[arg(long, visible_alias = "older-than", value_name = "TIME", value_parser = time::parse_time)]
    until: Vec<i64>,
    /// A jq condition, like '.payload.amount > 9'
    #[arg(long_help = "A jq condition on the entry's JSON, like '.payload.amount > 100'")]
    #[arg(long = "where", value_name = "JQ", value_parser = Jq::compile)]
    programs: Vec<Jq>,

    /// Read every entry in this format instead of detecting it
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(framework::names()), help_heading = "Layout")]
    format: Option<String>,
    /// Name a home-made layout's field (repeatable). Roles: source, message_id, error, attempts, failed_at, payload, handler, reason, exception, stack, type, trace_id
    #[arg(long, value_name = "ROLE=NAME", value_parser = mapping, help_heading = "Layout")]
    field: Vec<Mapping>,
    /// Which end of a list or a sorted set is its oldest [default: what the entries' times show, else left]
    #[arg(long, value_name = "left|right", value_parser = End::parse, help_heading = "Layout")]
    oldest: Option<End>,
    /// Fail if the DLQ's key is missing, instead of taking it as empty
    #[arg(long, help_heading = "Layout")]
    must_exist: bool,
}

impl Select {
    pub(super) fn ids_named(&self) -> u64 {
        self.id.len() as u64
    }

    pub(super) fn selection(&self) -> Result<Selection> {
        let since = self.since.iter().min().copied();
        let until = self.until.iter().max().copied();
        ensure!(
            since.zip(until).is_none_or(|(since, until)| since <= until),
            "--since is later than --until, so nothing could be selected; swap them"
        );
        Ok(Selection {
            ids: self.id.clone(),
            message_ids: self.message_id.clone(),
            causes: self.cause.clone(),
            reasons: self.reason.clone(),
            sources: self.source.clone(),
            handlers: self.handler.clone(),
            kinds: self.kind.clone(),
            errors: self.error.clone(),
            since,
            until,
            programs: self.programs.clone(),
            text: None,
        })
    }

    /// A warning for each condition that reads a key which no entry has.
    pub(super) fn hints(&self) -> Vec<String> {
        let mut hints = Vec::new();
        for program in &self.programs {
            let mut keys = program
                .keys
                .iter()
                .flatten()
                .map(String::as_str)
                .chain(program.first_key());
            if let Some(key) = keys.find(|key| !Document::KEYS.contains(key)) {
                hints.push(format!(
                    "--where is given the whole entry, in which .{key} is always null; a member of the payload is .payload.{key}"
                ));
            }
        }
        hints
    }

    pub(super) fn reading(&self) -> Reading {
        let format = framework::names().find(|name| Some(*name) == self.format.as_deref());
        Reading {
            format,
            mapping: self.field.iter().cloned().collect(),
            must_exist: self.must_exist,
            oldest: self.oldest,
        }
    }

    /// The flags that read a DLQ this same way, on which its causes depend.
    pub(super) fn layout_flags(&self) -> CommandLine {
        CommandLine::default()
            .flags("--format", &self.format)
            .flags("--field", self.field.iter().flat_map(Mapping::words))
            .flags("--oldest", self.oldest.map(End::as_str))
    }
}

#[derive(Args)]
pub(super) struct States {
    /// Like waiting, retrying, dead or all
    #[arg(
        long_help = "The states of the jobs, separated by commas: waiting, active, retrying, scheduled, blocked, done, dead or all. A key means the states that it holds"
    )]
    #[arg(long = "state", value_name = "STATE", value_delimiter = ',', value_parser = states(), ignore_case = true, hide_possible_values = true)]
    states: Vec<&'static [State]>,
}

fn states() -> impl TypedValueParser<Value = &'static [State]> {
    let names = State::ALL.iter().map(|state| state.as_str()).chain(["all"]);
    PossibleValuesParser::new(names)
        .map(|name| name.to_lowercase().parse().map_or(State::ALL, State::alone))
}

impl States {
    /// Without a name or a pattern, every queue is asked about.
    pub(super) fn of(
        &self,
        names: &[Name],
        patterns: &[KeyGlob],
        defaults: &'static [State],
    ) -> Asked {
        let mut asked = Asked {
            patterns: patterns.to_vec(),
            defaults,
            ..Asked::default()
        };
        for name in names {
            if !asked.names.contains(name) {
                asked.names.push(name.clone());
            }
        }
        if names.is_empty() && patterns.is_empty() {
            asked.patterns.extend(KeyGlob::parse("*"));
        }
        let given = BTreeSet::from_iter(self.states.concat());
        asked.states = (!given.is_empty()).then(|| given.into_iter().collect());
        asked
    }
}

/// The queues that a command takes jobs from.
#[derive(Args)]
pub(super) struct Queues {
    /// A queue's name, or a key. Of a queue, the dead jobs are taken unless --state says otherwise
    #[arg(value_name = "QUEUE|DLQ", value_parser = flags::name(), required_unless_present = "patterns")]
    dlq: Option<Name>,
    /// Every queue whose name or key matches
    #[arg(long_help = "Take every queue whose name, or one of whose keys, matches (repeatable)")]
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::key_glob)]
    patterns: Vec<KeyGlob>,
    #[command(flatten)]
    states: States,
}

impl Queues {
    pub(super) fn asked(&self) -> Asked {
        self.states
            .of(self.dlq.as_slice(), &self.patterns, &[State::Dead])
    }

    /// What the journal and the JSON result call them.
    pub(super) fn key(&self) -> Name {
        let patterns = joined(self.patterns.iter().map(KeyGlob::as_str), " ");
        self.dlq.clone().unwrap_or_else(|| patterns.as_str().into())
    }

    /// Whether no state but dead was asked for.
    pub(super) fn are_dead(&self) -> bool {
        let asked = self.asked();
        asked.states().iter().all(|&state| state == State::Dead)
    }

    /// Like `the retrying jobs of payments`.
    pub(super) fn described(&self) -> String {
        let mut places = Vec::from_iter(self.dlq.iter().map(Name::to_string));
        places.extend(
            self.patterns
                .iter()
                .map(|glob| format!("every queue that matches {}", glob.as_str())),
        );
        match self.asked().states {
            Some(states) => format!("the {} jobs of {}", listed(&states), listed(&places)),
            None => listed(&places),
        }
    }

    /// The flags that choose them, for the journal.
    pub(super) fn flags(&self) -> CommandLine {
        CommandLine::default()
            .flags("--match", self.patterns.iter().map(KeyGlob::as_str))
            .states(self.asked().states.as_deref())
    }
}
