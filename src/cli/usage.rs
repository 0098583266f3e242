//! A command line that can't be parsed. It exits 3 like any failure, in the output format that
//! it asked for, so that a script or a dashboard learns of it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ColorChoice, Parser};

use super::flags::Format;
use super::terminal::Terminal;
use super::{audit, failure, help};
use crate::output::{AuditReport, Ending, FAILED};
use crate::store::redact;
use crate::words::printable;

/// The flags that say how a failure is to be reported.
#[derive(Default, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Reporting {
    #[arg(short, long)]
    output: Option<Format>,
    #[arg(long)]
    json: bool,
    #[arg(long)]
    outfile: Option<PathBuf>,
    #[arg(long, value_parser = audit::label)]
    label: Vec<(String, String)>,
}

impl Reporting {
    /// clap stops at a line's first mistake, so it is given each flag on its own.
    fn among(args: &[OsString]) -> Self {
        let mut all = Self::default();
        for at in 0..args.len() {
            let flag = |words: usize| Self::try_parse_from(args.get(at..at + words)?).ok();
            if let Some(flag) = flag(1).or_else(|| flag(2)) {
                all.output = flag.output.or(all.output);
                all.json |= flag.json;
                all.outfile = flag.outfile.or(all.outfile);
                all.label.extend(flag.label);
            }
        }
        all
    }
}

/// Other tools have other words for these commands, which no similar spelling would lead to.
fn meant(word: &ContextValue) -> Option<String> {
    let command = match word.to_string().as_str() {
        "replay" | "retry" | "requeue" | "reprocess" | "resend" | "redeliver" => "redrive",
        "list" | "ls" | "queues" | "stats" => "status",
        "peek" | "inspect" | "show" => "triage",
        "search" | "grep" => "find",
        "delete" | "clear" | "rm" => "purge",
        _ => return None,
    };
    Some(format!(
        "error: there is no command '{word}' here; did you mean `redlq {command}`?\n"
    ))
}

pub(super) fn report(error: &clap::Error, args: &[OsString]) -> u8 {
    if matches!(
        error.kind(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion
    ) {
        let _ = error.print();
        return 0;
    }
    let (args, command) = (args.get(1..).unwrap_or_default(), help::command());
    let terminal = Terminal::new(ColorChoice::Auto);
    let text = match error.get(ContextKind::InvalidSubcommand).and_then(meant) {
        _ if args.is_empty() => command
            .clone()
            .help_template(help::FIRST_SCREEN)
            .render_help()
            .to_string(),
        Some(text) => text,
        None => redact(&error.render().to_string()),
    };
    let lines: Vec<_> = text.lines().map(printable).collect();
    terminal.tell(&(lines.join("\n") + "\n"));

    let asked = Reporting::among(args);
    let format = match asked.output {
        Some(format) => format,
        None if asked.json => Format::Json,
        None => Format::Text,
    };
    let (cause, _) = text.split_once("\n\n").unwrap_or((&text, ""));
    let cause: Vec<_> = cause
        .trim_start_matches("error: ")
        .split_whitespace()
        .collect();
    let ending = Ending::failed(format!("{}; see --help", cause.join(" ")));
    let named = args.iter().find_map(|arg| command.find_subcommand(arg));
    let result = match named.map(clap::Command::get_name) {
        Some("audit") => {
            let labels = audit::labels(&asked.label, asked.outfile.as_deref());
            let result = audit::machine_readable(format, &AuditReport::failed(ending), &labels);
            // Left alone, the file would go on saying that all is well.
            match asked.outfile.filter(|_| format != Format::Text) {
                Some(path) if audit::write_atomically(&path, &result).is_ok() => String::new(),
                _ => result,
            }
        }
        name => failure::render(name.unwrap_or_default(), format, &ending),
    };
    // clap's text has told of the error already.
    terminal.finish(&result, &Ending::default());
    FAILED
}
