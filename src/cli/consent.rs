//! What every writing command goes through: the plan, the question, the run and its result.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::flags::Format;
use super::progress::Progress;
use super::session::{self, Connected, Session};
use crate::model::Name;
use crate::output::{json, text};
use crate::policy::Policy;
use crate::store::{Extent, Reader, Writer};
use crate::transfer::{Report, Run};
use crate::words::{CommandLine, counted};

#[derive(Args)]
#[command(next_help_heading = "Safety")]
pub(super) struct Safety {
    /// Show the plan and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Wait for this many replicas after each step
    #[arg(long, value_name = "N")]
    wait_replicas: Option<u32>,
}

impl Safety {
    pub(super) fn writer(&self, reader: Reader) -> Writer {
        Writer::new(reader, self.wait_replicas)
    }
}

/// The work, given what the DLQ held when its plan was shown, if one was.
pub(super) type Job<'a> = &'a dyn Fn(&mut Run, &Policy, Option<Extent>) -> Result<()>;

/// One writing command.
pub(super) struct Writing<'a> {
    pub session: &'a Session,
    pub safety: &'a Safety,
    pub format: Format,
    /// What is about to be done, for a run that nobody is asked about.
    pub intent: String,
    /// The DLQ, whose depth belongs in that announcement.
    pub dlq: Option<&'a Name>,
    /// The flags bound the work enough to count as consent.
    pub bounded: bool,
    /// There may be work later even if there is none now.
    pub repeats: bool,
    /// What else the person who is asked should know.
    pub caveat: Option<String>,
}

/// A report, and the flags for any command that it suggests.
pub(super) struct Finished {
    pub report: Report,
    pub context: CommandLine,
    /// Whether it got as far as the server. If not, text has nothing to add to the error.
    pub started: bool,
}

impl Finished {
    pub(super) fn failed(error: &anyhow::Error, session: &Session, dry_run: bool) -> Self {
        let report = Report {
            dry_run,
            errors: vec![session::message(error)],
            signal: session.stop.signal(),
            ..Report::default()
        };
        Self { report, context: CommandLine::default(), started: false }
    }

    pub(super) fn text(&self, session: &Session) -> String {
        let report = &self.report;
        if !self.started || (!report.errors.is_empty() && report.selected() == 0 && report.resumed == 0) {
            return String::new();
        }
        let mut page = session.terminal.page();
        text::transfer::render(&mut page, report, &self.context);
        if report.dry_run {
            page.text(0, "This was a dry run: nothing was written.");
        }
        session.terminal.for_stdout(page)
    }
}

impl Writing<'_> {
    /// Runs `job` with `options`, unless those were refused.
    pub(super) fn perform<T>(
        &self,
        options: Result<T>,
        job: impl Fn(&mut Run, &T, &Policy, Option<Extent>) -> Result<()>,
    ) -> Finished {
        match options.and_then(|options| Ok((options, self.session.policy(false)?))) {
            Ok((options, policy)) => {
                self.perform_under(policy, &|run, policy, agreed| job(run, &options, policy, agreed))
            }
            Err(error) => Finished::failed(&error, self.session, self.safety.dry_run),
        }
    }

    pub(super) fn perform_under(&self, policy: Policy, job: Job) -> Finished {
        let finished = self.connect(policy).and_then(|connected| self.run(connected, job));
        finished.unwrap_or_else(|error| Finished::failed(&error, self.session, self.safety.dry_run))
    }

    fn asks(&self) -> bool {
        !self.safety.dry_run && !self.session.says_yes() && self.session.terminal.is_interactive()
    }

    fn connect(&self, policy: Policy) -> Result<Connected> {
        if !(self.safety.dry_run || self.session.says_yes() || self.asks() || self.bounded) {
            bail!(
                "there is no terminal to ask on, so nothing was written; add --yes to go ahead, or --dry-run to see the plan"
            );
        }
        let connected = self.session.connect(policy)?;
        ensure!(
            self.safety.dry_run || !connected.reader.is_replica(),
            "this server is a read-only replica; point --url at the primary, or use --sentinel"
        );
        Ok(connected)
    }

    fn run(&self, connected: Connected, job: Job) -> Result<Finished> {
        let terminal = &self.session.terminal;
        let context = connected.flags();
        let finished = |report| Ok(Finished { report, context: context.clone(), started: true });
        let records = self.format == Format::Jsonl;
        let dry_run = |records| {
            Run::dry(&connected.reader, &mut Progress::new(terminal, records))
                .perform(|run| job(run, &connected.policy, None))
        };
        self.announce(&connected);
        if self.safety.dry_run {
            return finished(dry_run(records));
        }
        let mut agreed = None;
        if self.asks() {
            let plan = dry_run(false);
            if plan.signal.is_some() || (plan.flows.is_empty() && plan.resumed == 0 && !self.repeats) {
                return finished(Report { dry_run: plan.signal.is_some(), ..plan });
            }
            self.ask(&plan, &context)?;
            agreed = plan.extent;
        }
        let writer = self.safety.writer(connected.reader);
        let mut report = Run::live(&writer, &mut Progress::new(terminal, records))
            .perform(|run| job(run, &connected.policy, agreed));
        if self.asks() {
            // The question showed these already.
            (report.first_moves, report.sample) = (Vec::new(), None);
        }
        if report.errors.len() > report.misconfigured.len()
            || (report.moved() > 0 && !report.errors.is_empty())
        {
            let done = counted(report.count(|_| true), "entry");
            report
                .errors
                .iter_mut()
                .take(1)
                .for_each(|error| *error += &format!(". Known to have moved: {done}. Running again is safe"));
        }
        finished(report)
    }

    /// Says where, and on how much, before anything is written, without scanning the DLQ.
    fn announce(&self, Connected { reader, policy }: &Connected) {
        let mut page = self.session.page(reader);
        let depth =
            self.dlq.and_then(|key| crate::queue::Dlq::open(reader, key, &<_>::default(), policy).ok());
        let depth = depth.map(|dlq| format!(" It holds {}.", counted(dlq.extent.length, "entry")));
        page.text(0, format!("Plan: {}.{}", self.intent, depth.unwrap_or_default()));
        self.caveat.iter().for_each(|caveat| page.text(0, caveat));
        let terminal = &self.session.terminal;
        if self.format == Format::Text
            && (!self.asks() || std::io::IsTerminal::is_terminal(&std::io::stdout()))
        {
            terminal.print(&terminal.for_stdout(page));
            terminal.flush();
        } else if self.asks() {
            terminal.tell(&page.finish());
        }
    }

    fn ask(&self, plan: &Report, context: &CommandLine) -> Result<()> {
        let terminal = &self.session.terminal;
        let mut page = terminal.page();
        text::transfer::render(&mut page, plan, context);
        plan.errors.iter().for_each(|error| page.text(0, format!("It would then fail: {error}")));
        terminal.tell(&(page.finish() + "\nProceed? [y/N] "));
        // A signal does not interrupt a read, so the answer is awaited on the side.
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::stdin().lines().next()).is_ok());
        let answer = loop {
            match answers.recv_timeout(Duration::from_millis(20)) {
                Err(mpsc::RecvTimeoutError::Timeout) if !self.session.stop.requested() => {}
                answer => break answer.ok().flatten().and_then(Result::ok),
            }
        };
        if answer.is_none() {
            terminal.tell("\n");
        }
        ensure!(
            answer.is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")),
            "not confirmed, so nothing was written; answer y to go ahead"
        );
        Ok(())
    }

    /// Prints the result for `key`, and returns `code` unless that fails.
    pub(super) fn print(&self, finished: &Finished, key: Option<&Name>, code: u8) -> u8 {
        let report = &finished.report;
        let result = match self.format {
            Format::Text => finished.text(self.session),
            format => machine_readable(format, report, key, code),
        };
        self.session.terminal.finish(&result, &report.warnings, &report.errors, code)
    }
}

fn machine_readable(format: Format, report: &Report, key: Option<&Name>, code: u8) -> String {
    match format {
        Format::Json => json::transfer::render(report, key, code),
        Format::Jsonl => json::error_line(&report.errors, &report.warnings),
        _ => String::new(),
    }
}

pub(super) fn failure(format: Format, message: String) -> String {
    machine_readable(format, &Report { errors: vec![message], ..Report::default() }, None, super::FAILED)
}
