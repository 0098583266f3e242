mod http;
mod monitor;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use clap::builder::PossibleValuesParser;
use strum::VariantArray;

use super::flags::{self, EntryThresholds, Format, Formats, Output};
use super::progress::Progress;
use super::session::Session;
use crate::model::{KeyGlob, Kind, Name};
use crate::ops::audit::{self, AuditOptions};
use crate::output::text::audit::Folding;
use crate::output::{AuditReport, CommandLine, junit, markdown, nagios, prometheus, text};
use crate::policy::Overrides;
use crate::time;

const EXAMPLES: &str = "\
Exit: 0 clean or info only, 1 warning, 2 critical, 3 could not audit.

Examples:
  redlq audit orders payments
  redlq audit --match 'shop.*' --dlq-since 24h
  redlq audit orders --group orders:billing --fail-on critical
  redlq audit --match 'shop.*' -o prometheus --outfile redlq.prom
  redlq audit --match '*' --listen 127.0.0.1:9469";

pub(super) struct AuditFormats;

impl Formats for AuditFormats {
    const NAMES: &[&str] = &["text", "json", "prometheus", "junit", "nagios", "markdown"];
}

/// Find what is wrong, and what fixes it (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Audit {
    /// Streams or queues to audit [default: everything in the policy file]
    #[arg(value_name = "STREAM", value_parser = flags::name())]
    streams: Vec<Name>,
    /// The same as a STREAM argument (repeatable)
    #[arg(long, value_parser = flags::name())]
    stream: Vec<Name>,
    /// Audit only this group of one of the named streams (repeatable)
    #[arg(long, value_name = "STREAM:GROUP", value_parser = flags::name())]
    group: Vec<Name>,
    /// Scan for the keys that match
    #[arg(long_help = "Scan for the queues and DLQs whose keys match (repeatable)")]
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::name())]
    patterns: Vec<Name>,
    /// Leave out the keys that match
    #[arg(long_help = "Leave out the keys that match (repeatable)")]
    #[arg(long, value_name = "GLOB", value_parser = flags::key_glob)]
    exclude: Vec<KeyGlob>,
    /// Check this list as a work queue
    #[arg(long_help = "A list that is a work queue, whose length counts as lag (repeatable)")]
    #[arg(long, value_name = "KEY", value_parser = flags::name())]
    queue: Vec<Name>,
    /// Check this dead-letter queue
    #[arg(
        long_help = "Check this dead-letter queue, and a job framework's queue with it (repeatable)"
    )]
    #[arg(long, value_name = "KEY", value_parser = flags::name())]
    dlq: Vec<Name>,
    /// Count only newer dead letters, like 24h
    #[arg(
        long_help = "Count only dead letters newer than this: 24h (ago), 2026-12-25 or RFC 3339"
    )]
    #[arg(long, value_name = "TIME", value_parser = Since::parse)]
    dlq_since: Option<Since>,
    /// Fail if a DLQ's key is missing, instead of taking it as empty
    #[arg(long)]
    must_exist: bool,
    /// Leave out these kinds of finding (repeatable, or separated by commas)
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind())]
    skip: Vec<String>,
    /// Report only these kinds of finding, each in full
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind(), hide_possible_values = true)]
    only: Vec<String>,
    /// The least severity that fails
    #[arg(long_help = "The least severity that gives an exit code other than 0")]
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
    /// The wait of the oldest unread message that makes a warning [default: 15m]
    #[arg(long, value_name = "DURATION", value_parser = flags::millis)]
    delay_warn: Option<i64>,
    /// The wait that is critical [default: 2h]
    #[arg(long, value_name = "DURATION", value_parser = flags::millis)]
    delay_critical: Option<i64>,

    /// Jobs in back-off that make a warning [default: 100]
    #[arg(long, value_name = "N")]
    retry_warn: Option<u64>,

    /// Jobs in back-off that are critical [default: 1000]
    #[arg(long, value_name = "N")]
    retry_critical: Option<u64>,

    #[command(flatten)]
    output: Output<AuditFormats>,

    /// Keep auditing, and serve /metrics and /healthz
    #[arg(
        long_help = "Keep auditing until stopped, and serve /metrics and /healthz on this address, like 127.0.0.1:9469"
    )]
    #[arg(long, value_name = "ADDR:PORT", value_parser = address, help_heading = "Output")]
    #[arg(conflicts_with_all = ["output", "json", "outfile", "quiet"])]
    listen: Option<String>,

    /// With --listen, audit this often [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = flags::positive_duration, requires = "listen", help_heading = "Output")]
    every: Option<Duration>,
    /// Print nothing when the exit code is 0, for cron
    #[arg(long_help = "Print nothing when the exit code is 0, so that cron sends no mail then")]
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    /// Write the result to this file, atomically, instead of printing it
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    outfile: Option<PathBuf>,
    /// A label for every Prometheus series (repeatable); with --outfile, check is the file's stem
    #[arg(long, value_name = "NAME=VALUE", value_parser = label, help_heading = "Output")]
    label: Vec<Label>,
}

type Label = (String, String);

/// A time that was given as so long ago moves on with each audit of a monitor.
#[derive(Clone, Copy)]
enum Since {
    Ago(i64),
    At(i64),
}

impl Since {
    fn parse(text: &str) -> Result<Self, String> {
        flags::millis(text)
            .map(Self::Ago)
            .or_else(|_| time::parse_time(text).map(Self::At))
    }

    fn time(self) -> i64 {
        match self {
            Self::Ago(span) => time::now() - span,
            Self::At(at) => at,
        }
    }
}

/// A port alone would leave it to a default who may connect.
fn address(text: &str) -> Result<String, &'static str> {
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => {
            Ok(text.to_owned())
        }
        _ => Err(
            "write it like 127.0.0.1:9469 for this machine alone, or 0.0.0.0:9469 for every network",
        ),
    }
}

fn kind() -> PossibleValuesParser {
    PossibleValuesParser::new(Kind::VARIANTS.iter().map(<&str>::from))
}

pub(super) fn label(pair: &str) -> Result<Label, String> {
    let (name, value) = pair
        .split_once('=')
        .ok_or("write it as NAME=VALUE, like env=production")?;
    let is_word = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_word || !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Err("a label's name is a letter, and then letters, digits and underscores".into());
    }
    if prometheus::OWN_LABELS.contains(&name) {
        return Err(format!(
            "redlq sets the label {name} itself; choose another name"
        ));
    }
    Ok((name.to_owned(), flags::text(value)?))
}

/// Two files in one folder would clash on every series, unless a label tells them apart.
pub(super) fn labels(given: &[Label], outfile: Option<&Path>) -> Vec<Label> {
    let stem = outfile.and_then(Path::file_stem);
    let check = stem.map(|stem| ("check".to_owned(), stem.to_string_lossy().into_owned()));
    let last_of_each: BTreeMap<_, _> = check.into_iter().chain(given.iter().cloned()).collect();
    last_of_each.into_iter().collect()
}

impl Audit {
    fn options(&self) -> Result<AuditOptions> {
        let streams = [&self.streams[..], &self.stream].concat();
        // Both names may hold colons, so the longest stream that fits is the one meant.
        let resolve = |pair: &Name| {
            let split = |stream: &Name| {
                let group = pair
                    .as_bytes()
                    .strip_prefix(stream.with_suffix(":").as_bytes())?;
                (!group.is_empty()).then(|| (stream.clone(), Name::from(group)))
            };
            let fitting = streams.iter().filter_map(split);
            let found = fitting.max_by_key(|(stream, _)| stream.as_bytes().len());
            found.ok_or_else(|| anyhow!("--group {pair} does not start with a stream that is named; write it like: redlq audit orders --group orders:billing"))
        };
        let is_skipped = |kind: &Kind| {
            let name = kind.to_string();
            self.skip.contains(&name) || !(self.only.is_empty() || self.only.contains(&name))
        };
        Ok(AuditOptions {
            groups: self.group.iter().map(resolve).collect::<Result<_>>()?,
            streams,
            patterns: self.patterns.clone(),
            exclude: self.exclude.clone(),
            dlqs: self.dlq.clone(),
            queues: self.queue.clone(),
            is_brief: false,
            thresholds: Overrides {
                lag: [self.lag_warn, self.lag_critical],
                pel: [self.pel_warn, self.pel_critical],
                dlq: [self.dlq_warn, self.dlq_critical],
                retry: [self.retry_warn, self.retry_critical],
                delay: [self.delay_warn, self.delay_critical]
                    .map(|delay| delay.map(i64::unsigned_abs)),
                ..self.thresholds.overrides()
            },
            dlq_since: self.dlq_since.map(Since::time),
            must_exist: self.must_exist,
            skip: Kind::VARIANTS.iter().copied().filter(is_skipped).collect(),
        })
    }

    fn audit(&self, session: &Session) -> Result<(AuditReport, String)> {
        let (options, policy) = (self.options()?, session.policy()?);
        options.check_scope(&policy)?;
        let reader = session.connect()?;
        let mut progress = Progress::new(&session.terminal, Format::Text);
        let found = audit::audit(&reader, &options, session.client(&policy, &mut progress));
        drop(progress);
        let context = CommandLine::reaching(&policy, &reader.endpoint());
        let mut report = AuditReport::new(found, &context, &options.thresholds);
        report.passes_warnings = self.fail_on == "critical";
        report.signal = session.signals.received();
        if self.output.format() == Format::Markdown {
            let result = markdown::audit::render(&report, &reader.endpoint().describe());
            return Ok((report, result));
        }
        if self.output.format() != Format::Text {
            let result = self.machine_readable(&report);
            return Ok((report, result));
        }
        let mut page = session.page(&reader);
        let folding = if self.only.is_empty() {
            Folding::Fold
        } else {
            Folding::ListAll
        };
        text::audit::render(&mut page, &report, folding);
        if self.outfile.is_none() {
            return Ok((report, session.terminal.for_stdout(page)));
        }
        for (label, messages) in [("error", report.errors()), ("warning", report.warnings())] {
            for message in messages {
                page.text(format!("{label}: {message}"));
            }
        }
        Ok((report, page.plain()))
    }

    pub(super) fn run(&self, session: &mut Session) -> Result<u8> {
        if let Some(address) = &self.listen {
            return monitor::run(self, address, session);
        }
        session.quiet = self.quiet;
        let format = self.output.format();
        let (mut report, mut result) = self.audit(session).unwrap_or_else(|error| {
            let report = AuditReport::failed(session.failure(&error));
            let result = if self.outfile.is_some() && format == Format::Text {
                format!(
                    "error: {}\n",
                    crate::words::printable(&report.errors().concat())
                )
            } else {
                self.machine_readable(&report)
            };
            (report, result)
        });
        if let Some(path) = &self.outfile
            && let Err(error) = write_atomically(path, &std::mem::take(&mut result))
        {
            let path = path.display();
            report.ending.errors.push(format!(
                "can't write {path}: {error}; check --outfile, and that its folder exists and is writable"
            ));
            result = self.machine_readable(&report);
        }
        report.ending.exit_code = report.exit_code();
        if self.quiet && report.exit_code() == 0 {
            return Ok(0);
        }
        Ok(session.terminal.finish_on_result(&result, &report.ending))
    }

    fn machine_readable(&self, report: &AuditReport) -> String {
        let labels = labels(&self.label, self.outfile.as_deref());
        machine_readable(self.output.format(), report, &labels)
    }
}

pub(super) fn machine_readable(format: Format, report: &AuditReport, labels: &[Label]) -> String {
    match format {
        Format::Json => report.to_json(),
        Format::Prometheus => prometheus::render(report, labels),
        Format::Nagios => nagios::render(report),
        Format::Junit => junit::render(report),
        Format::Markdown => markdown::audit::render(report, ""),
        _ => String::new(),
    }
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
    let path = path
        .canonicalize()
        .unwrap_or_else(|_| Path::new(".").join(path));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
}
