use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;

use super::flags::{self, Format, Output, TextOrJson};
use super::progress::Progress;
use super::selection::{Select, States};
use super::session::Session;
use crate::model::{Name, State};
use crate::ops::triage::{Follow, Found, Triage};
use crate::output::{CommandLine, Ending, json, text};
use crate::select::{Selection, Text};

const EXAMPLES: &str = "\
Exit: 0 found, 1 not found, 3 something could not be searched.

Examples:
  redlq find 18342
  redlq find ann@example.com mail --state retrying,dead
  redlq find timeout --since 1h --limit 20 --json";

/// Look for a text in every job of every queue (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Find {
    /// What to look for in each job's id, type, payload and error, in any case
    #[arg(id = "text", value_name = "TEXT", value_parser = needle)]
    text: Text,
    /// Queues' names, or keys [default: every queue]
    #[arg(value_name = "QUEUE", value_parser = flags::name())]
    queues: Vec<Name>,
    #[command(flatten)]
    states: States,
    /// Stop after so many matches
    #[arg(long_help = "Stop after so many matches [default: all]")]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    pub output: Output<TextOrJson>,
}

fn needle(text: &str) -> Result<Text, &'static str> {
    Text::new(&flags::text(text.trim())?)
}

/// The line that shows one match in full.
fn showing(found: &Found, context: &CommandLine) -> CommandLine {
    let state = found.letter.state.filter(|&state| state != State::Dead);
    let flags = CommandLine::default()
        .flags("--state", state.map(State::as_str))
        .flag("--id", found.entry.id());
    CommandLine::new("redlq triage").with(&[&found.name], &flags.then(context))
}

impl Find {
    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let search = Triage {
            asked: self.states.of(&self.queues, &[], State::ALL),
            reading: self.select.reading(),
            selection: Selection {
                text: Some(self.text.clone()),
                ..self.select.selection()?
            },
            group_by: None,
            limit: 0,
        };
        let (policy, mut reader, terminal) =
            (session.policy()?, session.connect()?, &session.terminal);
        let is_json = self.output.format() == Format::Json;
        let context = CommandLine::reaching(&policy, &reader.endpoint());
        if !is_json {
            terminal.print(&terminal.for_stdout(session.page(&reader)));
            // Otherwise it would come out behind the progress bar.
            terminal.flush();
        }
        let mut progress = Progress::new(terminal, Format::Text);
        let (bar, mut matched, mut first) = (progress.bar(), 0, None);
        let mut show = |found: Found| {
            let mut page = terminal.page();
            let shown = if is_json {
                json::find::entry(matched, &found.document())
            } else {
                text::find::entry(&mut page, &found);
                terminal.for_stdout(page)
            };
            first.get_or_insert_with(|| showing(&found, &context));
            matched += 1;
            let is_printed = if bar.is_hidden() {
                terminal.print(&shown)
            } else {
                bar.suspend(|| terminal.print(&shown) && terminal.flush())
            };
            if is_printed && self.limit != Some(matched) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let report = search.read(
            &mut reader,
            session.client(&policy, &mut progress),
            Follow::Entries(&mut show),
        );
        drop(progress);

        let mut ending = Ending::new(&report.errors, &report.warnings);
        ending.warnings.extend(self.select.hints());
        if matched == 0 && report.errors.is_empty() {
            ending.exit_code = 1;
        }
        let ending = ending.after(session.signals.received());
        let result = if is_json {
            json::find::end(matched, &report, &ending)
        } else if matched == 0 && report.dlqs.is_empty() && !report.errors.is_empty() {
            String::new()
        } else {
            let mut page = terminal.page();
            let is_cut_short = self.limit == Some(matched) || reader.is_cancelled();
            text::find::end(&mut page, matched, &report, first, is_cut_short);
            terminal.for_stdout(page)
        };
        Ok(terminal.finish_on_result(&result, &ending))
    }
}
