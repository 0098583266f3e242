use anyhow::Result;
use clap::Args;

use super::flags::{self, Format, Output, TextOrJson};
use super::progress::Progress;
use super::session::Session;
use crate::model::{End, KeyGlob, Name};
use crate::ops::identify::Wanted;
use crate::ops::status::{self, Report};
use crate::output::text::overview::{self, Scope};
use crate::output::{CommandLine, Ending, json, text};

const EXAMPLES: &str = "\
Exit: 0 listed, 3 error.

Examples:
  redlq status
  redlq status --match 'shop.*' --exclude 'shop.cache.*'
  redlq status orders orders:dlq
  redlq status --config redlq.toml --json";

/// List the queues with their jobs in each state, problems first (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Status {
    /// Queues to show in detail [default: all that a scan finds, and those in the policy file]
    #[arg(id = "keys", value_name = "QUEUE", value_parser = flags::name())]
    keys: Vec<Name>,
    /// Scan for the keys that match
    #[arg(long_help = "Scan for the queues whose keys match (repeatable)")]
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::name())]
    patterns: Vec<Name>,
    /// Leave out the keys that match
    #[arg(long_help = "Leave out the keys that match (repeatable)")]
    #[arg(long, value_name = "GLOB", value_parser = flags::key_glob)]
    exclude: Vec<KeyGlob>,
    /// Which end of a list is its oldest [default: what the entries' times show, else left]
    #[arg(long, value_name = "left|right", value_parser = End::parse)]
    oldest: Option<End>,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

impl Status {
    fn status(&self, session: &Session) -> Result<u8> {
        let policy = session.policy()?;
        let reader = session.connect()?;
        let status = status::Status {
            wanted: Wanted {
                keys: self.keys.clone(),
                patterns: self.patterns.clone(),
                exclude: self.exclude.clone(),
            },
            oldest: self.oldest,
        };
        let report = status.read(
            &reader,
            session.client(&policy, &mut Progress::new(&session.terminal, Format::Text)),
        );
        let ending =
            Ending::new(&report.errors, &report.warnings).after(session.signals.received());
        let result = match self.output.format() {
            Format::Json => json::status::render(&report, &ending),
            _ => {
                let mut page = session.page(&reader);
                text::status::render(&mut page, &report);
                let context = CommandLine::reaching(&policy, &reader.endpoint());
                overview::render(
                    &mut page,
                    &report.overview,
                    &report.unchecked,
                    &self.scope(&report),
                    &context,
                );
                session.terminal.for_stdout(page)
            }
        };
        Ok(session.terminal.finish_on_result(&result, &ending))
    }

    fn scope(&self, report: &Report) -> Scope {
        let is_everything = self.patterns.is_empty() && self.keys.is_empty();
        let named = report
            .rows
            .iter()
            .filter(|row| row.is_named)
            .map(|row| KeyGlob::escaped(&row.key));
        let flags = CommandLine::default()
            .flags("--match", is_everything.then_some("*"))
            .flags("--match", named)
            .flags("--match", &self.patterns)
            .flags("--exclude", self.exclude.iter().map(KeyGlob::as_str));
        let failing = CommandLine::default()
            .args(&self.keys)
            .flags("--match", &self.patterns);
        Scope {
            flags,
            failing,
            is_everything,
        }
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        self.status(session).unwrap_or_else(|error| {
            session.fail(&error, |ending| failure(self.output.format(), ending))
        })
    }
}

pub(super) fn failure(format: Format, ending: &Ending) -> String {
    if format == Format::Json {
        json::status::render(&Report::default(), ending)
    } else {
        String::new()
    }
}
