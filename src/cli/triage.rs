mod baseline;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::failure;
use super::flags::{self, Format, Formats, Output};
use super::progress::Progress;
use super::selection::{Select, States};
use super::session::Session;
use crate::archive::{self, Archive};
use crate::jq::Jq;
use crate::model::Warning;
use crate::model::{KeyGlob, Name, State};
use crate::ops::baseline::NewCauses;
use crate::ops::triage::{self, Follow, Found, Report};
use crate::output::{CommandLine, Ending, FAILED, csv, json, markdown, text, toml};

const DEFAULT_LIMIT: usize = 10;
const EXAMPLES: &str = "\
Exit: 0 listed (whatever was found), 1 a cause is not in the --baseline, 3 error.

Examples:
  redlq triage
  redlq triage payments --state waiting
  redlq triage orders.dlq
  redlq triage orders.dlq --id 3f9a01bc22d4
  redlq triage orders:dlq --since 2h --error 'timeout|refused'
  redlq triage orders:dlq --group-by .payload.tenant
  redlq triage --json > before.json; redlq triage --baseline before.json
  redlq triage --archive old.jsonl
  redlq triage orders:dlq -o toml >> redlq.toml
  redlq triage orders:dlq payments:dlq -o csv > dead-letters.csv";

pub(super) struct TriageFormats;

impl Formats for TriageFormats {
    const NAMES: &[&str] = &["text", "json", "jsonl", "csv", "toml", "markdown"];
}

/// Explain what is failing, and why (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Triage {
    /// Queues' names, or keys. Of a queue, the dead and retrying jobs are read [default: $QUEUE.dlq, else every queue]
    #[arg(value_name = "QUEUE", value_parser = flags::name())]
    dlqs: Vec<Name>,
    /// Every queue whose name or key matches
    #[arg(long_help = "Take every queue whose name, or one of whose keys, matches (repeatable)")]
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::key_glob, conflicts_with = "archive")]
    patterns: Vec<KeyGlob>,
    #[command(flatten)]
    states: States,
    /// The archive file
    #[arg(long_help = "Read this archive file instead of a server")]
    #[arg(long, value_name = "FILE")]
    archive: Option<PathBuf>,
    /// How many of the newest to show
    #[arg(
        long_help = "How many of the newest entries to show [default: 10]; jsonl and csv give all, oldest first, unless this is set"
    )]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Group by a jq program, like .payload.tenant
    #[arg(long_help = "Group by a jq program's result instead of by cause, like .payload.tenant")]
    #[arg(long, value_name = "JQ", value_parser = Jq::compile)]
    group_by: Option<Jq>,
    /// Exit 1 if there is a cause that this earlier output of `triage --json` lacks
    #[arg(long, value_name = "FILE", conflicts_with = "group_by")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    pub output: Output<TriageFormats>,
}

impl Triage {
    fn options(&self) -> Result<triage::Triage> {
        let mut names = self.dlqs.clone();
        if names.is_empty()
            && self.patterns.is_empty()
            && self.archive.is_none()
            && let Some(queue) = std::env::var_os("QUEUE").filter(|queue| !queue.is_empty())
        {
            names.push(Name::from(queue.into_encoded_bytes()).with_suffix(".dlq"));
        }
        let summarises = matches!(self.output.format(), Format::Text | Format::Json);
        ensure!(
            summarises || self.group_by.is_none(),
            "--group-by shapes the summary of text and JSON alone; use -o text or -o json"
        );
        ensure!(
            summarises || self.output.format() == Format::Markdown || self.baseline.is_none(),
            "--baseline compares causes, which that format does not have; use -o text, json or markdown"
        );
        let selection = self.select.selection()?;
        // The errors of a whole server get the screen to themselves.
        let is_survey =
            names.is_empty() && self.archive.is_none() && self.output.format() == Format::Text;
        let usual = if is_survey { 0 } else { DEFAULT_LIMIT };
        let limit = self.limit.unwrap_or(usual.max(selection.ids.len()));
        Ok(triage::Triage {
            asked: self.states.of(&names, &self.patterns, State::FAILING),
            reading: self.select.reading(),
            selection,
            group_by: self.group_by.clone(),
            limit,
        })
    }

    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let (options, format, terminal) =
            (self.options()?, self.output.format(), &session.terminal);
        let shows_secrets = self.group_by.as_ref().is_some_and(Jq::reads_a_secret);
        ensure!(
            !shows_secrets || format != Format::Text || text::secrets::are_revealed(),
            "--group-by would print secrets, with nothing to mask them by; add --reveal, or use --json"
        );
        let baseline = self.baseline.as_deref().map(baseline::read).transpose()?;
        let policy = session.policy()?;

        let mut left = self.limit.unwrap_or(usize::MAX);
        let mut stream = |found: Found| {
            let entry = &found.document();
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
        let follow = match format {
            Format::Jsonl | Format::Csv => Follow::Entries(&mut stream),
            _ => Follow::Not,
        };
        let start = || format == Format::Csv && terminal.print(&csv::header());
        let mut progress = match format {
            Format::Csv => Progress::new(terminal, Format::Jsonl),
            _ => Progress::new(terminal, format),
        };
        let client = session.client(&policy, &mut progress);
        let mut context = self.select.layout_flags();
        let (report, source) = if let Some(path) = &self.archive {
            let archive = Archive::read(path, client.cancel)?;
            start();
            let report = options.read_archive(&archive, client, follow);
            (report, path.display().to_string())
        } else {
            let mut reader = session.connect()?;
            context = context.then(&CommandLine::reaching(&policy, &reader.endpoint()));
            start();
            let report = options.read(&mut reader, client, follow);
            (report, reader.endpoint().describe())
        };
        drop(progress);
        let mut ending = Ending::new(&report.errors, &report.warnings);
        ending.warnings.extend(self.select.hints());
        name_files(&report, &mut ending);
        let new = baseline.map(|baseline| baseline.new_causes(&report.summary));
        if let Some(new) = &new {
            judge(&report, new, &mut ending);
        }
        let ending = ending.after(session.signals.received());
        let result = match format {
            Format::Json => {
                let selection = &options.selection;
                let document =
                    json::triage::document(&report, new.as_ref(), selection, &context, &ending);
                json::print_document(&document, &mut |piece| {
                    terminal.print(piece);
                });
                String::new()
            }
            Format::Text => {
                let mut page = terminal.page();
                match self.archive {
                    Some(_) => page.aside(format!("Archive {source}")),
                    None => page.aside(format!("Server {source}")),
                }
                // The entries may scroll off the screen. The warnings and the answer must not.
                text::triage::newest(&mut page, &report, &options);
                terminal.print(&terminal.for_stdout(page));
                let screen = terminal.page_below(&ending.warnings);
                let mut answer = text::triage::answer(&screen, &report, &options, &context);
                if let Some(new) = new
                    .as_ref()
                    .filter(|new| !new.is_empty() || ending.exit_code == 0)
                {
                    text::baseline::render(&mut answer, &report.summary, new);
                }
                terminal.for_stdout(answer)
            }
            Format::Markdown => markdown::triage::render(&report, new.as_ref(), &source, &ending),
            Format::Toml => toml::render(&report),
            format => failure::render("triage", format, &ending),
        };
        Ok(terminal.finish_on_result(&result, &ending))
    }
}

/// A gate must not pass on causes that were never told apart.
fn judge(report: &Report, new: &NewCauses, ending: &mut Ending) {
    if new.is_empty() && report.summary.ungrouped > 0 {
        ending.errors.push("there are too many causes to compare with the baseline; narrow the selection, as with --since".into());
        ending.exit_code = FAILED;
    }
    let may_be_elsewhere = |warning: &Warning| matches!(warning, Warning::NoRecords { others, .. } if !others.is_empty());
    if new.is_empty() && report.warnings.iter().any(may_be_elsewhere) {
        ending.errors.push("some failures could not be seen, so there may be a new cause; add --results-db, or name the other queues".into());
        ending.exit_code = FAILED;
    }
    if !new.is_empty() && ending.exit_code == 0 {
        ending.exit_code = 1;
    }
}

/// A key that does not exist may be the name of a file, which the user meant.
fn name_files(report: &Report, ending: &mut Ending) {
    for surveyed in report
        .dlqs
        .iter()
        .filter(|each| each.is_named && !each.dlq.exists)
    {
        let name = surveyed.dlq.key.to_string();
        let message = format!(
            "{name} is a file, and no key; read an archive with `redlq triage --archive {name}`"
        );
        if archive::looks_like_one(Path::new(&name)) {
            ending.errors.push(message);
            ending.exit_code = FAILED;
        } else if Path::new(&name).is_file() {
            ending.warnings.push(message);
        }
    }
}
