use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::flags::{self, EntryThresholds, Format, Formats, Output};
use super::session::{self, Session};
use super::{FAILED, terminal};
use crate::audit::{self, AuditOptions, AuditReport, Kind};
use crate::model::Name;
use crate::output::{json, junit, prometheus, text};
use crate::policy::Overrides;
use crate::time;

const EXAMPLES: &str = "\
Exit: 0 clean or info only, 1 warning, 2 critical, 3 could not audit.

Examples:
  redlq audit orders payments
  redlq audit --match 'shop.*' --dlq-since 24h
  redlq audit orders --group orders:billing --fail-on critical
  redlq audit --match 'shop.*' -o prometheus --outfile redlq.prom";

pub(super) struct AuditFormats;

impl Formats for AuditFormats {
    const NAMES: &[&str] = &["text", "json", "prometheus", "junit"];
}

/// Find what is wrong with consumer groups and DLQs, and what fixes it (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Audit {
    /// Streams to audit [default: everything in the policy file]
    #[arg(value_name = "STREAM", value_parser = flags::name())]
    streams: Vec<Name>,
    /// The same as a STREAM argument (repeatable)
    #[arg(long, value_parser = flags::name())]
    stream: Vec<Name>,
    /// Audit only this group of one of the named streams (repeatable)
    #[arg(long, value_name = "STREAM:GROUP", value_parser = flags::name())]
    group: Vec<Name>,
    /// Scan for streams and DLQs whose keys match (repeatable)
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::name())]
    patterns: Vec<Name>,
    /// Check the depth of this dead-letter queue (repeatable)
    #[arg(long, value_name = "KEY", value_parser = flags::name())]
    dlq: Vec<Name>,
    /// Count only dead letters newer than this: 24h (ago), 2026-12-25 or RFC 3339
    #[arg(long, value_name = "TIME", value_parser = time::parse_time)]
    dlq_since: Option<i64>,
    /// Fail if a DLQ's key is missing, instead of taking it as empty
    #[arg(long)]
    must_exist: bool,
    /// Leave out these kinds of finding (repeatable, or separated by commas)
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = PossibleValuesParser::new(Kind::ALL.map(|(_, name)| name)))]
    skip: Vec<String>,
    /// The least severity that gives an exit code other than 0
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = ["warning", "critical"])]
    fail_on: String,

    #[command(flatten)]
    thresholds: EntryThresholds,
    /// Unread entries that make a warning [default: 1000]
    #[arg(long, value_name = "N")]
    lag_warn: Option<u64>,
    /// Unread entries that are critical [default: 10000]
    #[arg(long, value_name = "N")]
    lag_critical: Option<u64>,
    /// Pending entries that make a warning [default: 1000]
    #[arg(long, value_name = "N")]
    pel_warn: Option<u64>,
    /// Pending entries that are critical [default: 10000]
    #[arg(long, value_name = "N")]
    pel_critical: Option<u64>,
    /// Dead letters that make a warning [default: 1]
    #[arg(long, value_name = "N")]
    dlq_warn: Option<u64>,
    /// Dead letters that are critical [default: 1000]
    #[arg(long, value_name = "N")]
    dlq_critical: Option<u64>,

    #[command(flatten)]
    output: Output<AuditFormats>,
    /// Print nothing when the exit code is 0, for cron
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    /// Write the result to this file, atomically, instead of printing it
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    outfile: Option<PathBuf>,
}

impl Audit {
    fn options(&self) -> Result<AuditOptions> {
        let streams = [&self.streams[..], &self.stream].concat();
        // Both names may hold colons, so the longest stream that fits is the one meant.
        let resolve = |pair: &Name| {
            let split = |stream: &Name| {
                Some((
                    stream.clone(),
                    Name::from(pair.as_bytes().strip_prefix(stream.with_suffix(":").as_bytes())?),
                ))
            };
            let found = streams
                .iter()
                .filter_map(split)
                .filter(|(_, group)| !group.is_empty())
                .max_by_key(|(stream, _)| stream.as_bytes().len());
            found.ok_or_else(|| anyhow!("--group {pair} does not start with a stream that is named; write it like: redlq audit orders --group orders:billing"))
        };
        Ok(AuditOptions {
            groups: self.group.iter().map(resolve).collect::<Result<_>>()?,
            streams,
            patterns: self.patterns.clone(),
            dlqs: self.dlq.clone(),
            thresholds: Overrides {
                lag: [self.lag_warn, self.lag_critical],
                pel: [self.pel_warn, self.pel_critical],
                dlq: [self.dlq_warn, self.dlq_critical],
                ..self.thresholds.overrides()
            },
            dlq_since: self.dlq_since,
            must_exist: self.must_exist,
            skip: Kind::ALL
                .into_iter()
                .filter(|(_, name)| self.skip.iter().any(|skipped| skipped == name))
                .map(|(kind, _)| kind)
                .collect(),
            pass_warnings: self.fail_on == "critical",
        })
    }

    fn audit(&self, session: &Session) -> Result<(AuditReport, String)> {
        let (options, policy) = (self.options()?, session.policy(self.quiet)?);
        options.check_scope(&policy)?;
        let connected = session.connect(policy)?;
        let report = audit::audit(&connected.reader, &options, &connected.policy);
        let result = match self.output.format() {
            Format::Text => {
                let mut page = session.page(&connected.reader);
                text::audit::render(&mut page, &report);
                if self.outfile.is_some() {
                    report.errors.iter().for_each(|error| page.text(0, format!("error: {error}")));
                    report.warnings.iter().for_each(|warning| page.text(0, format!("warning: {warning}")));
                }
                if self.outfile.is_some() { terminal::plain(page) } else { session.terminal.for_stdout(page) }
            }
            format => machine_readable(format, &report),
        };
        Ok((report, result))
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        let (mut report, mut result) = self.audit(session).unwrap_or_else(|error| {
            let (report, message) = (failed(session::message(&error)), session::message(&error));
            let to_file = self.outfile.is_some() && self.output.format() == Format::Text;
            let result = if to_file {
                format!("error: {}\n", crate::words::printable(&message))
            } else {
                machine_readable(self.output.format(), &report)
            };
            (report, result)
        });
        if let Some(path) = &self.outfile
            && let Err(error) = write_atomically(path, &std::mem::take(&mut result))
        {
            report.fail(format!(
                "can't write {}: {error}; check --outfile, and that its folder exists and is writable",
                path.display()
            ));
            return session.terminal.finish(
                &machine_readable(self.output.format(), &report),
                &report.warnings,
                &report.errors,
                FAILED,
            );
        }
        match report.exit_code() {
            0 if self.quiet => 0,
            code => session.terminal.finish(&result, &report.warnings, &report.errors, code),
        }
    }
}

fn failed(message: String) -> AuditReport {
    let mut report = AuditReport::default();
    report.fail(message);
    report
}

fn machine_readable(format: Format, report: &AuditReport) -> String {
    match format {
        Format::Json => json::audit::render(report),
        Format::Prometheus => prometheus::render(report),
        Format::Junit => junit::render(report),
        _ => String::new(),
    }
}

pub(super) fn failure(format: Format, message: String) -> String {
    machine_readable(format, &failed(message))
}

/// A reader sees the old file or the new one, never a part.
pub(super) fn write_atomically(path: &Path, content: &str) -> std::io::Result<()> {
    // Renaming over a device such as /dev/stdout would replace it.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return std::fs::write(path, content);
    }
    let mut builder = tempfile::Builder::new();
    // node_exporter usually runs as another user. The umask still applies.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let path = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
