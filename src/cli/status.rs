use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;

use super::failure;
use super::flags::{self, Format, Output, WithMarkdown};
use super::progress::Progress;
use super::session::Session;
use crate::model::{End, KeyGlob, Name};
use crate::ops::identify::Wanted;
use crate::ops::status::{self, Report, Watch};
use crate::output::text::TextPage;
use crate::output::text::overview::{self, Scope};
use crate::output::text::style;
use crate::output::{CommandLine, Ending, json, markdown, text};
use crate::policy::Policy;
use crate::store::Reader;
use crate::time;

/// These move the cursor to the top left, clear the rest of a line, and clear all below.
const HOME: &str = "\x1b[H";
const CLEAR_LINE: &str = "\x1b[K";
const CLEAR_BELOW: &str = "\x1b[J";

const EXAMPLES: &str = "\
Exit: 0 listed, 3 error.

Examples:
  redlq status
  redlq status --watch
  redlq status --match 'shop.*' --exclude 'shop.cache.*'
  redlq status orders orders:dlq
  redlq status --config redlq.toml --json";

/// List the queues and their jobs, problems first (read-only)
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
    /// Redraw this often, with each queue's net rate [default: 2s]
    #[arg(
        long_help = "Redraw this often until stopped, with the net rate of each queue's waiting jobs and its time to empty; JSON is one line each time [default: 2s]"
    )]
    #[arg(long, value_name = "TIME", num_args = 0..=1, default_missing_value = "2s", value_parser = interval)]
    watch: Option<Duration>,

    #[command(flatten)]
    pub output: Output<WithMarkdown>,
}

fn interval(text: &str) -> Result<Duration, String> {
    flags::positive_duration(text)
        .map_err(|why| format!("{why}. A queue's name goes before --watch"))
}

impl Status {
    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let format = self.output.format();
        ensure!(
            self.watch.is_none() || format != Format::Markdown,
            "Markdown is for one moment; leave out --watch, or -o markdown"
        );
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
        if let Some(every) = self.watch {
            return Ok(self.watch(session, &policy, reader, Watch::new(status), every));
        }
        let report = status.read(
            &reader,
            session.client(&policy, &mut Progress::new(&session.terminal, Format::Text)),
        );
        let ending =
            Ending::new(&report.errors, &report.warnings).after(session.signals.received());
        let result = match format {
            Format::Json => json::status::render(&report, &ending),
            Format::Markdown => {
                markdown::status::render(&report, &reader.endpoint().describe(), &ending)
            }
            _ => {
                let mut page = session.page(&reader);
                text::status::render(&mut page, &report);
                let context = CommandLine::reaching(&policy, &reader.endpoint());
                overview::render(&mut page, &report, &self.scope(&report), &context);
                session.terminal.for_stdout(page)
            }
        };
        Ok(session.terminal.finish_on_result(&result, &ending))
    }

    /// Goes on until a signal comes or the output is closed. A server that goes away is waited for.
    fn watch(
        &self,
        session: &Session,
        policy: &Policy,
        reader: Reader,
        mut watch: Watch,
        every: Duration,
    ) -> u8 {
        let (terminal, endpoint, mut connected) =
            (&session.terminal, reader.endpoint(), Some(reader));
        let context = CommandLine::reaching(policy, &endpoint);
        let mut is_first = true;
        loop {
            let (started, mut report) = (Instant::now(), Report::default());
            let ending = match connected.take().map_or_else(|| session.connect(), Ok) {
                Ok(reader) => {
                    report = watch.read(&reader, session.client(policy, &mut ()));
                    connected = report.errors.is_empty().then_some(reader);
                    Ending::new(&report.errors, &report.warnings)
                }
                Err(error) => session.failure(&error),
            };
            if let Some(code) = session.signals.exit_code() {
                return code;
            }
            // A name that means nothing will not mean more later.
            if std::mem::take(&mut is_first) && report.rows.is_empty() && !ending.errors.is_empty()
            {
                let result = failure::render("status", self.output.format(), &ending);
                return terminal.finish(&result, &ending);
            }
            let frame = if self.output.format() == Format::Json {
                json::status::frame(&report, &ending)
            } else {
                let mut page = terminal.page();
                page.aside(format!(
                    "Server {}, at {}",
                    endpoint.describe(),
                    time::local(time::now())
                ));
                self.frame(&mut page, &report, &ending, &context);
                redrawn(&terminal.for_stdout(page))
            };
            if !(terminal.print(&frame) && terminal.flush()) {
                return terminal.finish("", &Ending::default());
            }
            if let Some(code) = session.signals.await_round(started, every) {
                return code;
            }
        }
    }

    /// Errors and warnings are part of it, since the next frame would wipe them off the screen.
    fn frame(&self, page: &mut TextPage, report: &Report, ending: &Ending, context: &CommandLine) {
        for (mark, style, messages) in [
            ("error: ", style::ALERT, &ending.errors),
            ("warning: ", style::PLAIN.yellow(), &ending.warnings),
        ] {
            if let Some(first) = messages.first() {
                page.marked(mark, style, first, 2);
            }
        }
        if ending.errors.is_empty() || !report.overview.lines.is_empty() {
            overview::render(page, report, &self.scope(report), context);
        }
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
            is_cut: (is_everything || self.watch.is_some()) && std::io::stdout().is_terminal(),
        }
    }
}

/// On a terminal a frame takes the place of the last, without a blank screen between them.
fn redrawn(frame: &str) -> String {
    if std::io::stdout().is_terminal() {
        format!(
            "{HOME}{CLEAR_LINE}{}{CLEAR_BELOW}",
            frame.replace('\n', &format!("\n{CLEAR_LINE}"))
        )
    } else {
        format!("{frame}\n")
    }
}
