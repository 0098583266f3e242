use anyhow::{Result, ensure};
use clap::Args;

use super::flags::{self, Format, Output, TextOrJson};
use super::session::Session;
use crate::model::Name;
use crate::output::{json, text};
use crate::status::{self, Report};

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
    #[command(flatten)]
    output: Output<TextOrJson>,
}

impl Status {
    fn status(&self, session: &Session) -> Result<u8> {
        let policy = session.policy(false)?;
        ensure!(
            !(self.keys.is_empty() && self.patterns.is_empty() && policy.is_empty()),
            "nothing to show; name a key, or give --match '*' or a policy file that declares queues (--config)"
        );
        let connected = session.connect(policy)?;
        let report = status::status(&connected.reader, &self.keys, &self.patterns, &connected.policy);
        let result = match self.output.format() {
            Format::Json => json::status::render(&report),
            _ => {
                let mut page = session.page(&connected.reader);
                text::status::render(&mut page, &report);
                session.terminal.for_stdout(page)
            }
        };
        Ok(session.terminal.finish(
            &result,
            &report.warnings,
            &report.errors,
            session.exit_code(&report.errors),
        ))
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        self.status(session)
            .unwrap_or_else(|error| session.fail(&error, |message| failure(self.output.format(), message)))
    }
}

pub(super) fn failure(format: Format, message: String) -> String {
    if format == Format::Json {
        json::status::render(&Report { errors: vec![message], ..Report::default() })
    } else {
        String::new()
    }
}
