//! Flags and value parsers that several commands share.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};

use super::connection::Connection;
use crate::model::{KeyGlob, Name};
use crate::store::redact;
use crate::time;

const EMPTY: &str = "it is empty; is a shell variable unset?";

/// A key, group or consumer: any bytes but none.
pub(super) fn name() -> impl TypedValueParser<Value = Name> {
    OsStringValueParser::new().try_map(|text: OsString| match text.to_string_lossy() {
        text if text.is_empty() => Err(EMPTY),
        text if redact(&text) != text
            || text.starts_with("redis://")
            || text.starts_with("rediss://") =>
        {
            Err("that is a URL, not a name; give it with --url")
        }
        _ => Ok(Name::from(text.into_encoded_bytes())),
    })
}

pub(super) fn text(text: &str) -> Result<String, &'static str> {
    if text.is_empty() {
        Err(EMPTY)
    } else {
        Ok(text.to_owned())
    }
}

pub(super) fn key_glob(pattern: &str) -> Result<KeyGlob, String> {
    KeyGlob::parse(&text(pattern)?)
}

pub(super) fn millis(text: &str) -> Result<i64, String> {
    time::parse_duration(text).map(time::millis)
}

pub(super) fn positive_duration(text: &str) -> Result<Duration, String> {
    Some(time::parse_duration(text)?)
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "it must be longer than zero".into())
}

fn seconds(text: &str) -> Result<i64, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .map(time::millis)
        .ok_or("not a number of seconds; write it like 60 or 0.5")
}

#[derive(Args, Clone)]
#[command(next_display_order = 100)]
pub(super) struct Globals {
    #[command(flatten)]
    pub connection: Connection,
    /// Connection flags from the profiles file
    #[arg(long_help = "Connection flags from the profiles file [default: $REDLQ_PROFILE]")]
    #[arg(long, global = true, value_name = "NAME", value_parser = text, help_heading = "Connection")]
    pub profile: Option<String>,

    /// The policy file [default: $REDLQ_CONFIG, else ./redlq.toml if it exists]
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    pub config: Option<PathBuf>,
    /// When to colour the output; auto honours $NO_COLOR
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "General"
    )]
    pub color: ColorChoice,
    /// Show the passwords, tokens and card numbers that text output masks
    #[arg(long, global = true, help_heading = "General")]
    pub reveal: bool,
    /// Write without asking, except in the console
    #[arg(long_help = "Write without asking; the console always asks")]
    #[arg(short, long, global = true, help_heading = "General")]
    pub yes: bool,
    /// Show on stderr which nodes are asked, and each step of a move
    #[arg(short, long, global = true, help_heading = "General")]
    pub verbose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Jsonl,
    Csv,
    Prometheus,
    Junit,
    Nagios,
    Toml,
    Markdown,
}

/// The output formats that a command has.
pub(super) trait Formats: Send + Sync + 'static {
    const NAMES: &[&str];
}

#[derive(Args)]
pub(super) struct Output<F: Formats> {
    /// Print as
    #[arg(long_help = "How to print the result")]
    #[arg(
        short,
        long,
        value_name = "FORMAT",
        default_value = "text",
        help_heading = "Output"
    )]
    #[arg(value_parser = PossibleValuesParser::new(F::NAMES.iter().copied()).try_map(|name| Format::from_str(&name, false)))]
    output: Format,
    /// The same as -o json
    #[arg(long, conflicts_with = "output", help_heading = "Output")]
    json: bool,
    #[arg(skip)]
    formats: PhantomData<F>,
}

impl<F: Formats> Output<F> {
    pub(super) fn format(&self) -> Format {
        if self.json { Format::Json } else { self.output }
    }
}

pub(super) struct TextOrJson;

impl Formats for TextOrJson {
    const NAMES: &[&str] = &["text", "json"];
}

pub(super) struct WithMarkdown;

impl Formats for WithMarkdown {
    const NAMES: &[&str] = &["text", "json", "markdown"];
}

pub(super) struct WithRecords;

impl Formats for WithRecords {
    const NAMES: &[&str] = &["text", "json", "jsonl"];
}

#[derive(Args)]
#[command(next_help_heading = "Thresholds")]
pub(super) struct EntryThresholds {
    /// A pending entry idle this long is stale [default: 60s]
    #[arg(long, value_name = "DURATION", value_parser = millis)]
    stale_after: Option<i64>,
    /// The same, in seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "stale_after")]
    stale_after_seconds: Option<i64>,
    /// A consumer idle this long may be dead [default: 5m]
    #[arg(long, value_name = "DURATION", value_parser = millis)]
    dead_consumer_after: Option<i64>,
    /// The same, in seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "dead_consumer_after")]
    dead_consumer_after_seconds: Option<i64>,
    /// A pending entry delivered more often than this is poison [default: 5]
    #[arg(long, value_name = "N")]
    poison_threshold: Option<u64>,
}

impl EntryThresholds {
    pub(super) fn overrides(&self) -> crate::policy::Overrides {
        crate::policy::Overrides {
            stale_after: self.stale_after.or(self.stale_after_seconds),
            dead_after: self
                .dead_consumer_after
                .or(self.dead_consumer_after_seconds),
            poison: self.poison_threshold,
            ..<_>::default()
        }
    }
}
