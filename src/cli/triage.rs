use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{self, Format, Formats, Output};
use super::selection::Select;
use super::session::Session;
use crate::jq::Jq;
use crate::model::Name;
use crate::ops::triage::{self, Report};
use crate::output::{CommandLine, Ending, csv, json, text};
use crate::select::{Document, Selection};

const DEFAULT_LIMIT: usize = 10;
const EXAMPLES: &str = "\
Exit: 0 listed (whatever the DLQ holds), 3 error.

Examples:
  redlq triage orders.dlq
  redlq triage orders.dlq --id 3f9a01bc22d4
  redlq triage orders:dlq --since 2h --error 'timeout|refused'
  redlq triage orders:dlq --group-by .payload.tenant
  redlq triage orders:dlq payments:dlq -o csv > dead-letters.csv";

pub(super) struct TriageFormats;

impl Formats for TriageFormats {
    const NAMES: &[&str] = &["text", "json", "jsonl", "csv"];
}

/// Explain what is in a dead-letter queue, and why (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Triage {
    /// Streams, lists, or job frameworks' dead sets [default: $QUEUE.dlq]
    #[arg(value_name = "DLQ", value_parser = flags::name())]
    dlqs: Vec<Name>,
    /// How many of the newest entries to show [default: 10]; jsonl and csv give all, oldest first, unless this is set
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Group by a jq program's result instead of by cause, like .payload.tenant
    #[arg(long, value_name = "JQ", value_parser = Jq::compile)]
    group_by: Option<Jq>,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    output: Output<TriageFormats>,
}

impl Triage {
    fn options(&self) -> Result<triage::Triage> {
        let mut dlqs = Vec::new();
        for key in &self.dlqs {
            if !dlqs.contains(key) {
                dlqs.push(key.clone());
            }
        }
        if dlqs.is_empty() {
            let queue = std::env::var_os("QUEUE").filter(|queue| !queue.is_empty());
            let queue = queue.context(
                "no DLQ is named; give its key, like `redlq triage orders.dlq`, or set QUEUE",
            )?;
            dlqs.push(Name::from(queue.into_encoded_bytes()).with_suffix(".dlq"));
        }
        let summarises = matches!(self.output.format(), Format::Text | Format::Json);
        ensure!(
            summarises || self.group_by.is_none(),
            "--group-by shapes the summary, which jsonl and csv do not have; use -o text or -o json"
        );
        let selection = self.select.selection()?;
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT.max(selection.ids.len()));
        Ok(triage::Triage {
            dlqs,
            reading: self.select.reading(),
            selection,
            group_by: self.group_by.clone(),
            limit,
        })
    }

    fn triage(&self, session: &Session) -> Result<u8> {
        let (options, format, terminal) =
            (self.options()?, self.output.format(), &session.terminal);
        let policy = session.policy()?;
        let mut reader = session.connect()?;
        let mut left = self.limit.unwrap_or(usize::MAX);
        let mut stream = |entry: &Document| {
            let printed = left > 0
                && terminal.print(&if format == Format::Csv {
                    csv::row(entry)
                } else {
                    json::line(entry)
                });
            left = left.saturating_sub(1);
            if printed {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        if format == Format::Csv {
            terminal.print(&csv::header());
        }
        let listener = matches!(format, Format::Jsonl | Format::Csv)
            .then_some(&mut stream as triage::Listener);
        let report = options.read(&mut reader, session.client(&policy, &mut ()), listener);
        let ending =
            Ending::new(&report.errors, &report.warnings).after(session.signals.received());
        let context = self
            .select
            .layout_flags()
            .then(&CommandLine::reaching(&policy, &reader.endpoint()));
        let result = match format {
            Format::Json => json::triage::render(&report, &options.selection, &context, &ending),
            Format::Text => {
                let mut page = session.page(&reader);
                text::triage::render(&mut page, &report, &options, &context);
                terminal.for_stdout(page)
            }
            format => failure(format, &ending),
        };
        Ok(terminal.finish(&result, &ending))
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        self.triage(session).unwrap_or_else(|error| {
            session.fail(&error, |ending| failure(self.output.format(), ending))
        })
    }
}

/// What a format prints of a run's errors, where there is no summary to go with them.
pub(super) fn failure(format: Format, ending: &Ending) -> String {
    match format {
        Format::Json => json::triage::render(
            &Report::default(),
            &Selection::default(),
            &CommandLine::default(),
            ending,
        ),
        Format::Jsonl => json::error_line(ending),
        _ => String::new(),
    }
}
