use anyhow::{Result, ensure};
use clap::Args;

use super::flags::{self, Format, Output, TextOrJson};
use super::session::Session;
use crate::model::{End, Name};
use crate::ops::status::{self, Report};
use crate::output::{Ending, json, text};

const EXAMPLES: &str = "\
Exit: 0 listed, 3 error.

Examples:
  redlq status --match 'shop.*'
  redlq status orders orders:dlq
  redlq status --config redlq.toml --json";

/// List queues and DLQs with their depth, groups and the policy in force (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Status {
    /// Streams or lists [default: everything in the policy file]
    #[arg(id = "keys", value_name = "KEY", value_parser = flags::name())]
    keys: Vec<Name>,
    /// Scan for streams and lists whose keys match (repeatable)
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::name())]
    patterns: Vec<Name>,
    /// Which end of a list is its oldest [default: what the entries' times show, else left]
    #[arg(long, value_name = "left|right", value_parser = End::parse)]
    oldest: Option<End>,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

impl Status {
    fn status(&self, session: &Session) -> Result<u8> {
        let policy = session.policy()?;
        ensure!(
            !(self.keys.is_empty() && self.patterns.is_empty() && policy.is_empty()),
            "nothing to show; name a key, or give --match '*' or a policy file that declares queues (--config)"
        );
        let reader = session.connect()?;
        let status = status::Status {
            keys: self.keys.clone(),
            patterns: self.patterns.clone(),
            oldest: self.oldest,
        };
        let report = status.read(&reader, session.client(&policy, &mut ()));
        let ending =
            Ending::new(&report.errors, &report.warnings).after(session.signals.received());
        let result = match self.output.format() {
            Format::Json => json::status::render(&report, &ending),
            _ => {
                let mut page = session.page(&reader);
                text::status::render(&mut page, &report);
                session.terminal.for_stdout(page)
            }
        };
        Ok(session.terminal.finish(&result, &ending))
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
