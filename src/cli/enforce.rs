use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;

use super::consent::{Finished, Safety, Writing};
use super::flags::{self, Format, Output, TextOrJson};
use super::places;
use super::request::Request;
use super::session::Session;
use crate::archive::Place;
use crate::ops::enforce;
use crate::output::json;
use crate::policy::Policy;
use crate::time;

const EXAMPLES: &str = "\
Exit: 0 done, 1 some entries had to stay, 3 error.

Examples:
  redlq enforce --dry-run
  redlq enforce --config /etc/redlq.toml --yes
  redlq enforce --config /etc/redlq.toml --every 5s --yes";

/// Apply the policy file's redelivery, expiry and retention
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Enforce {
    /// Keep running, with a pass this often
    #[arg(
        long_help = "Keep running, with a pass this often; passes with nothing new print nothing"
    )]
    #[arg(long, value_name = "DURATION", value_parser = flags::positive_duration, conflicts_with = "dry_run")]
    every: Option<Duration>,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    pub output: Output<TextOrJson>,
}

fn policy(session: &Session) -> Result<Policy> {
    let policy = session.policy()?;
    ensure!(
        policy.path.is_some(),
        "there is no policy file to enforce; give one with --config or REDLQ_CONFIG, or create ./redlq.toml"
    );
    ensure!(
        !policy.is_empty(),
        "the policy file declares nothing to enforce; add a table like [queues.orders]"
    );
    Ok(policy)
}

impl Enforce {
    /// `what` names the policy.
    pub(super) fn request(&self, what: impl std::fmt::Display) -> Request {
        let every = self
            .every
            .map(|every| format!(", every {}", time::exact(time::millis(every))));
        let intent = format!("enforce {what}{}", every.unwrap_or_default());
        let copies = Place::Copies(places::copies());
        let mut request = Request::new("enforce", None, intent, Ok(enforce::Enforce { copies }));
        request.repeats = self.every.is_some();
        request
    }

    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let policy = policy(session)?;
        let request = self.request(policy.path.clone().unwrap_or_default().display());
        let writing = self.safety.writing(session, self.output.format(), request);
        let mut started = Instant::now();
        let mut last = writing.perform_under(&policy);
        let code = self.print(&writing, &last);
        // A first pass that can't even connect is a mistake to report, not an outage to sit out.
        let (Some(every), true) = (self.every, last.started) else {
            return Ok(code);
        };

        let mut writer = None;
        loop {
            if let Some(code) = session.signals.await_round(started, every) {
                return Ok(code);
            }
            started = Instant::now();
            let connect = || session.connect().map(|reader| self.safety.writer(reader));
            let pass = writer
                .take()
                .map_or_else(connect, Ok)
                .and_then(|connected| {
                    let pass = writing.execute(&connected, &policy, None, &mut ())?;
                    // After a failure the connection is made anew, which also forgets servers that were given up on.
                    if pass.report.errors.is_empty() {
                        writer = Some(connected);
                    }
                    Ok(pass)
                });
            let pass = pass.unwrap_or_else(|error| writing.failed(&error));
            if is_news(&pass, &last) {
                if self.output.format() == Format::Text {
                    let end = if pass.text(&writing).is_empty() {
                        "\n"
                    } else {
                        ""
                    };
                    let at = time::local(time::now());
                    session.terminal.print(&format!("\n{at}{end}"));
                }
                self.print(&writing, &pass);
            }
            last = pass;
        }
    }

    fn print(&self, writing: &Writing, finished: &Finished) -> u8 {
        let Finished { report, ending, .. } = finished;
        let result = match (self.output.format(), self.every) {
            (Format::Json, None) => json::document(&json::transfer::pass(report, ending)),
            (Format::Json, Some(_)) => json::line(&json::transfer::pass(report, ending)),
            _ => finished.text(writing),
        };
        writing.session.terminal.finish(&result, ending)
    }
}

fn is_news(pass: &Finished, last: &Finished) -> bool {
    pass.report.has_work()
        || pass.report.skipped() != last.report.skipped()
        || pass.ending.errors != last.ending.errors
        || pass.ending.warnings != last.ending.warnings
}
