use anyhow::{Context, Result};
use clap::Args;

use super::flags::{self, Format, Output, WithMarkdown};
use super::places;
use super::session::Session;
use crate::journal::SWITCHED_OFF;
use crate::model::Name;
use crate::ops::journal;
use crate::output::{Ending, json, markdown, text};
use crate::time;

const DEFAULT_LIMIT: usize = 20;
const EXAMPLES: &str = "\
Exit: 0 listed, 3 error.

Examples:
  redlq history
  redlq history orders.dlq --since 24h";

/// Show who wrote what, and when, from the journal (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct History {
    /// Only the runs that took from this key, or added to it
    #[arg(id = "queue", value_name = "KEY", value_parser = flags::name())]
    key: Option<Name>,
    /// From this time on, like 2h or 2026-12-25
    #[arg(long_help = "Only runs from then on: 24h (ago), 2026-12-25 or RFC 3339")]
    #[arg(long, value_name = "TIME", value_parser = time::parse_time)]
    since: Option<i64>,
    /// How many of the newest to show
    #[arg(long_help = "Only the newest so many [default: 20, but all in JSON or with --since]")]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    pub output: Output<WithMarkdown>,
}

impl History {
    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let mut page = session.terminal.page();
        let (place, (mut runs, warning)) = if let Some(key) = &session.policy()?.journal {
            let reader = session.connect()?;
            (
                format!("{key} on {}", reader.endpoint().describe()),
                journal::read_shared(&reader, key)?,
            )
        } else {
            let path = places::journal().context(SWITCHED_OFF)?;
            (path.display().to_string(), journal::read_file(&path)?)
        };
        let key = self.key.as_ref().map(Name::to_string);
        let since = self.since.map(time::rfc3339);
        runs.retain(|run| {
            key.as_ref().is_none_or(|key| run.concerns(key))
                && since.as_ref().is_none_or(|since| run.at >= *since)
        });
        let format = self.output.format();
        let limit = self
            .limit
            .or((format != Format::Json && self.since.is_none()).then_some(DEFAULT_LIMIT));
        let (shown, earlier) = runs.split_at(runs.len().min(limit.unwrap_or(usize::MAX)));

        let ending = Ending::new(&[], &Vec::from_iter(warning));
        let result = match format {
            Format::Json => json::history::render(shown, &ending),
            Format::Markdown => markdown::history::render(shown, earlier.len(), &place, &ending),
            _ => {
                page.aside(format!("Journal {place}"));
                text::history::render(&mut page, shown, earlier.len());
                session.terminal.for_stdout(page)
            }
        };
        Ok(session.terminal.finish(&result, &ending))
    }
}
