//! What every writing command goes through: the plan, the question, the run and its result.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;

use super::flags::{self, Format};
use super::progress::Progress;
use super::request::{Bound, Request};
use super::session::Session;
use crate::engine::{Action, Agreement, Report, Sink};
use crate::framework::{Dlq, Reading};
use crate::model::{Error, StoreError};
use crate::ops::Operation;
use crate::ops::journal::{self, Heading};
use crate::output::wording::{self, Worded};
use crate::output::{CommandLine, Ending, json, text};
use crate::policy::Policy;
use crate::store::{Reader, Writer};
use crate::words::{counted, printable};

#[derive(Args)]
#[command(next_help_heading = "Safety")]
pub(super) struct Safety {
    /// Show the plan and write nothing
    #[arg(long_help = "Show the plan and write nothing; a user who may only read can run it")]
    #[arg(long)]
    pub dry_run: bool,
    /// Wait for this many replicas after each step [default: 1 across cluster slots, if there is one; else 0]
    #[arg(long, value_name = "N")]
    wait_replicas: Option<u32>,
    /// Why this is done, for the journal
    #[arg(long_help = "Why this is done, for the journal; `redlq history` shows it")]
    #[arg(long, value_name = "TEXT", value_parser = flags::text)]
    note: Option<String>,
}

impl Safety {
    pub(super) fn writer(&self, reader: Reader) -> Writer {
        Writer::new(reader, self.wait_replicas)
    }

    pub(super) fn writing<'a>(
        &'a self,
        session: &'a Session,
        format: Format,
        request: Request,
    ) -> Writing<'a> {
        Writing {
            session,
            safety: self,
            format,
            request,
        }
    }
}

/// One writing command.
pub(super) struct Writing<'a> {
    pub session: &'a Session,
    pub safety: &'a Safety,
    pub format: Format,
    pub request: Request,
}

/// A report, and the flags for any command that it suggests.
#[derive(Default)]
pub(super) struct Finished {
    pub report: Report,
    pub ending: Ending,
    pub context: CommandLine,
    /// Whether it got as far as the server. If not, text has nothing to add to the error.
    pub started: bool,
}

impl Finished {
    pub(super) fn text(&self, writing: &Writing) -> String {
        let (session, request) = (writing.session, &writing.request);
        let report = &self.report;
        let did_nothing = report.selected() + report.resumed == 0 && report.archives.is_empty();
        if !self.started || (!report.errors.is_empty() && did_nothing) {
            return String::new();
        }
        let mut page = session.terminal.page();
        text::transfer::render(&mut page, report, &self.context);
        if report.cancelled {
            text::transfer::interrupted(&mut page, request.rerun);
        }
        if report.dry_run {
            page.text("This was a dry run: nothing was written.");
        }
        session.terminal.for_stdout(page)
    }
}

impl Writing<'_> {
    /// Carries out the request, prints its result, and returns the exit code.
    pub(super) fn run(&self) -> u8 {
        self.print(&self.perform())
    }

    /// The result of a command that failed before it had a report.
    pub(super) fn failed(&self, error: &anyhow::Error) -> Finished {
        let mut finished = Finished::default();
        finished.report.dry_run = self.safety.dry_run;
        finished.ending = self.session.failure(error);
        finished
    }

    pub(super) fn perform(&self) -> Finished {
        match self.operation().and_then(|_| self.session.policy()) {
            Ok(policy) => self.perform_under(&policy),
            Err(error) => self.failed(&error),
        }
    }

    pub(super) fn perform_under(&self, policy: &Policy) -> Finished {
        let finished = self
            .connect()
            .and_then(|reader| self.plan_and_execute(reader, policy));
        finished.unwrap_or_else(|error| self.failed(&error))
    }

    fn operation(&self) -> Result<&dyn Operation> {
        self.request
            .operation
            .as_deref()
            .map_err(|error| anyhow!(wording::explain(error)))
    }

    fn asks(&self) -> bool {
        !self.safety.dry_run && !self.session.says_yes() && self.session.terminal.is_interactive()
    }

    /// Whether it is to write, though nobody has said yes and nobody can be asked.
    fn is_unattended(&self) -> bool {
        !(self.safety.dry_run || self.session.says_yes() || self.asks())
    }

    pub(super) fn connect(&self) -> Result<Reader> {
        if !self.safety.dry_run {
            self.session.require_writable()?;
        }
        if self.is_unattended() && self.request.bound == Bound::None {
            bail!(
                "there is no terminal to ask on, so nothing was written; add --yes to go ahead, or --dry-run to see the plan"
            );
        }
        let reader = self.session.connect()?;
        if reader.is_replica() && !self.safety.dry_run {
            return Err(Error::from(StoreError::Replica).into());
        }
        Ok(reader)
    }

    fn plan_and_execute(&self, reader: Reader, policy: &Policy) -> Result<Finished> {
        let (session, operation) = (self.session, self.operation()?);
        let context = CommandLine::reaching(policy, &reader.endpoint());
        let progress = |format| Progress::new(&session.terminal, format);
        self.announce(&reader);
        if self.safety.dry_run {
            let plan = operation.plan(&reader, session.client(policy, &mut progress(self.format)));
            return Ok(self.finished(plan, &context));
        }
        let mut agreed = None;
        if self.asks() {
            let (plan, agreement) =
                operation.propose(&reader, session.client(policy, &mut progress(Format::Text)));
            if plan.cancelled || (!plan.has_work() && !self.request.repeats) {
                let dry_run = plan.cancelled;
                return Ok(self.finished(Report { dry_run, ..plan }, &context));
            }
            self.ask(&plan, &context)?;
            agreed = Some(agreement);
        } else if let Bound::Ids(ids) = self.request.bound
            && self.is_unattended()
        {
            let (plan, agreement) = operation.propose(&reader, session.client(policy, &mut ()));
            ensure!(
                plan.count(|_| true) <= ids,
                "--id matches {}, since identical elements share an id, so nothing was written; add --yes to take them all, or --max {ids}",
                counted(plan.count(|_| true), "entry")
            );
            agreed = Some(agreement);
        }
        let writer = self.safety.writer(reader);
        let mut finished = self.execute(&writer, policy, agreed, &mut progress(self.format))?;
        let report = &mut finished.report;
        if self.asks() {
            // The question showed these already.
            let shown = &mut report.preview;
            shown
                .first_moves
                .retain(|record| record.outcome != Action::Moved);
            (shown.edited, shown.rewritten, shown.kept) = (None, None, None);
        }
        let was_under_way =
            report.moved() > 0 || !report.errors.iter().all(Error::is_in_the_request);
        let done = counted(report.count(|_| true), "entry");
        if was_under_way
            && !report.errors.iter().any(Error::is_half_done)
            && let Some(error) = finished.ending.errors.first_mut()
        {
            *error += &format!(". Known to have moved: {done}. {}", self.request.rerun);
        }
        Ok(finished)
    }

    /// Carries the operation out without a question, and records it in the journal.
    pub(super) fn execute(
        &self,
        writer: &Writer,
        policy: &Policy,
        agreed: Option<Agreement>,
        sink: &mut dyn Sink,
    ) -> Result<Finished> {
        let heading = Heading {
            note: self.safety.note.clone(),
            ..self.request.heading.clone()
        };
        let client = self.session.client(policy, sink);
        let exit_code = |report: &Report| self.ending(report).exit_code;
        let report = journal::recorded(
            self.operation()?,
            &heading,
            writer,
            agreed,
            client,
            exit_code,
        );
        let context = CommandLine::reaching(policy, &writer.reader().endpoint());
        Ok(self.finished(report, &context))
    }

    fn ending(&self, report: &Report) -> Ending {
        let mut ending = self.session.ending(report);
        if report.selected() == 0 && ending.exit_code == 0 {
            ending.exit_code = self.request.if_empty;
        }
        ending
    }

    fn finished(&self, report: Report, context: &CommandLine) -> Finished {
        Finished {
            ending: self.ending(&report),
            report,
            context: context.clone(),
            started: true,
        }
    }

    /// Says where, and on how much, before anything is written, without scanning the DLQ.
    fn announce(&self, reader: &Reader) {
        if self.format != Format::Text && !self.asks() {
            return;
        }
        let mut page = self.session.page(reader);
        let request = &self.request;
        let dlq = request.heading.key.as_ref().filter(|_| request.is_on_dlq);
        let depth = dlq
            .and_then(|key| Dlq::survey(reader, key, &Reading::default()).ok())
            .filter(|dlq| dlq.exists);
        let depth = depth.map(|dlq| format!(" It holds {}.", counted(dlq.extent.length, "entry")));
        let depth = depth.unwrap_or_default();
        page.text(format!("Plan: {}.{depth}", request.intent));
        if let Some(caveat) = &request.caveat {
            page.text(caveat);
        }
        let terminal = &self.session.terminal;
        if self.format == Format::Text
            && (!self.asks() || std::io::IsTerminal::is_terminal(&std::io::stdout()))
        {
            terminal.print(&terminal.for_stdout(page));
            terminal.flush();
        } else {
            terminal.prompt(&page.coloured());
        }
    }

    fn ask(&self, plan: &Report, context: &CommandLine) -> Result<()> {
        let terminal = &self.session.terminal;
        let mut page = terminal.page();
        text::transfer::render(&mut page, plan, context);
        for error in plan.errors.iter() {
            page.text(format!("It would then fail: {}", error.worded()));
        }
        let profile = self
            .session
            .profile()?
            .map(|profile| format!(" on {}", printable(&profile.name)));
        terminal.prompt(&format!(
            "{}\nProceed{}? [y/N] ",
            page.coloured(),
            profile.unwrap_or_default()
        ));
        // A signal does not interrupt a read, so the answer is awaited on the side.
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::stdin().lines().next()).is_ok());
        let answer = loop {
            match answers.recv_timeout(Duration::from_millis(20)) {
                Err(mpsc::RecvTimeoutError::Timeout)
                    if !self.session.signals.cancel.is_requested() => {}
                answer => break answer.ok().flatten().and_then(Result::ok),
            }
        };
        if answer.is_none() {
            terminal.prompt("\n");
        }
        ensure!(
            answer
                .is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")),
            "not confirmed, so nothing was written; answer y to go ahead"
        );
        Ok(())
    }

    /// Prints the result, and returns the exit code.
    pub(super) fn print(&self, finished: &Finished) -> u8 {
        let key = self.request.heading.key.as_ref();
        let result = match self.format {
            Format::Text => finished.text(self),
            Format::Json => json::transfer::render(&finished.report, key, &finished.ending),
            _ => json::error_line(&finished.ending),
        };
        self.session.terminal.finish(&result, &finished.ending)
    }
}
