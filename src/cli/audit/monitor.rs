//! `audit --listen`: audits on a clock of its own, and keeps the latest result for whoever asks.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::{Audit, Label, http, labels};
use crate::cli::session::Session;
use crate::ops::audit::{self, Discovery};
use crate::output::text::audit::verdict;
use crate::output::text::style;
use crate::output::{AuditReport, CommandLine, Ending, FAILED, prometheus};
use crate::policy::Policy;
use crate::time;

const EVERY: Duration = Duration::from_secs(30);
/// A result is stale once this many audits are missing, but never sooner than `LEAST_PATIENCE`.
const MISSED_AUDITS: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_secs(5);

/// What the latest audit came to.
struct Latest {
    metrics: String,
    has_failed: bool,
    /// When it ended, and when the last scan did, in epoch milliseconds.
    at: i64,
    scanned_at: Option<i64>,
    fresh_until: Instant,
}

pub(super) struct Board {
    latest: Mutex<Option<Latest>>,
    labels: Vec<Label>,
}

impl Board {
    /// Stale figures are not served at all, since they would go on saying that all is well.
    pub(super) fn metrics(&self) -> String {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let fresh = latest
            .as_ref()
            .filter(|latest| Instant::now() < latest.fresh_until);
        let audit = match fresh {
            Some(latest) => latest.metrics.clone(),
            None => {
                let failed =
                    AuditReport::failed(Ending::failed("no audit has ended lately".into()));
                prometheus::render_as_of(
                    latest.as_ref().map_or(0, |latest| latest.at),
                    &failed,
                    &self.labels,
                )
            }
        };
        let scanned_at = latest.as_ref().and_then(|latest| latest.scanned_at);
        audit + &prometheus::render_monitor(fresh.is_none(), scanned_at, &self.labels)
    }

    /// Why the monitor is not healthy, if it is not.
    pub(super) fn why_unhealthy(&self) -> Option<&'static str> {
        match &*self.latest.lock().unwrap_or_else(PoisonError::into_inner) {
            None => Some("starting: the first audit has not ended"),
            Some(latest) if Instant::now() >= latest.fresh_until => {
                Some("stale: no audit has ended lately")
            }
            Some(latest) => latest.has_failed.then_some("failed: redlq's log says why"),
        }
    }
}

/// A mistake in the command line or the policy ends it at once. A server that is down does not.
pub(super) fn run(command: &Audit, address: &str, session: &Session) -> Result<u8> {
    let (policy, every) = (session.policy()?, command.every.unwrap_or(EVERY));
    command.options()?.check_scope(&policy)?;
    let server = session.endpoint()?.describe();
    let listener = TcpListener::bind(address).map_err(|why| {
        anyhow!("can't listen on {address}: {why}; give --listen another address or port")
    })?;
    let address = listener
        .local_addr()
        .context("can't tell which address is listened on")?;
    let board = Arc::new(Board {
        latest: Mutex::default(),
        labels: labels(&command.label, None),
    });
    http::serve(listener, Arc::clone(&board)).context("can't start to serve HTTP")?;
    let span = time::exact(time::millis(every));
    log(
        session,
        &format!("auditing {server} every {span}, and serving http://{address}/metrics"),
    );

    let (mut discovery, mut said, mut longest) = (Discovery::default(), Vec::new(), Duration::ZERO);
    loop {
        let started = Instant::now();
        let report = audit_once(command, session, &policy, &mut discovery)
            .unwrap_or_else(|error| AuditReport::failed(session.failure(&error)));
        if let Some(code) = session.signals.exit_code() {
            return Ok(code);
        }
        let has_failed = report.exit_code() == FAILED;
        if !has_failed {
            longest = longest.max(started.elapsed());
        }
        let latest = Latest {
            metrics: prometheus::render(&report, &board.labels),
            has_failed,
            at: time::now(),
            scanned_at: discovery.scanned_at(),
            fresh_until: Instant::now() + LEAST_PATIENCE.max(every * MISSED_AUDITS) + 2 * longest,
        };
        *board.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(latest);
        log_what_changed(session, &report, &mut said);
        drop(report);
        if let Some(code) = session.signals.await_round(started, every) {
            return Ok(code);
        }
    }
}

/// Each audit connects anew. So it follows a failover or a new address, and reads a password file again.
fn audit_once(
    command: &Audit,
    session: &Session,
    policy: &Policy,
    discovery: &mut Discovery,
) -> Result<AuditReport> {
    let (options, reader) = (command.options()?, session.connect()?);
    let found = audit::audit_again(
        &reader,
        &options,
        session.client(policy, &mut ()),
        discovery,
    );
    let mut report = AuditReport::new(found, &CommandLine::default(), &options.thresholds);
    report.passes_warnings = command.fail_on == "critical";
    Ok(report)
}

fn log(session: &Session, message: &str) {
    session
        .terminal
        .notice(&time::rfc3339(time::now()), style::DIM, message);
}

/// `said` is what the audit before this one had to say.
fn log_what_changed(session: &Session, report: &AuditReport, said: &mut Vec<String>) {
    let mut lines = Vec::new();
    for (label, messages) in [("warning", report.warnings()), ("error", report.errors())] {
        lines.extend(messages.iter().map(|message| format!("{label}: {message}")));
    }
    lines.push(verdict(report));
    for line in lines.iter().filter(|line| !said.contains(line)) {
        log(session, line);
    }
    *said = lines;
}
