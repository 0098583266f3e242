//! A command line that can't be parsed. It exits 3 like any failure, in the output format that
//! it asked for, so that a script or a dashboard learns of it.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ColorChoice, ValueEnum};

use super::flags::Format;
use super::terminal::Terminal;
use super::{audit, consent, enforce, help, history, status, triage};
use crate::output::{Ending, FAILED};
use crate::store::redact;
use crate::words::printable;

fn value_of<'a>(args: &'a [String], long: &str, short: Option<&str>) -> Option<&'a str> {
    values_of(args, long, short).last()
}

/// The value of each use of a flag, in any of its spellings.
fn values_of<'a>(
    args: &'a [String],
    long: &str,
    short: Option<&str>,
) -> impl Iterator<Item = &'a str> {
    let value = move |(at, arg): (usize, &'a String)| match arg.strip_prefix(long) {
        Some(rest) if !rest.is_empty() => rest.strip_prefix('='),
        Some(_) => args.get(at + 1).map(String::as_str),
        None => match arg.strip_prefix(short?)? {
            "" => args.get(at + 1).map(String::as_str),
            attached => Some(attached.trim_start_matches('=')),
        },
    };
    args.iter().enumerate().filter_map(value)
}

/// Other tools have other words for these commands, which no likeness of spelling would lead to.
fn meant(word: &ContextValue) -> Option<String> {
    let command = match word.to_string().as_str() {
        "replay" | "retry" | "requeue" | "reprocess" | "resend" | "redeliver" => "redrive",
        "list" | "ls" | "queues" | "stats" => "status",
        "peek" | "inspect" | "show" => "triage",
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
    let args: Vec<_> = args
        .iter()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into_owned())
        .collect();
    let terminal = Terminal::new(ColorChoice::Auto);
    let text = match error.get(ContextKind::InvalidSubcommand).and_then(meant) {
        _ if args.is_empty() => help::command()
            .help_template(help::FIRST_SCREEN)
            .render_help()
            .to_string(),
        Some(text) => text,
        None => redact(&error.render().to_string()),
    };
    terminal.tell(
        &text
            .lines()
            .map(|line| printable(line) + "\n")
            .collect::<String>(),
    );

    let asked =
        value_of(&args, "--output", Some("-o")).and_then(|name| Format::from_str(name, false).ok());
    let format = asked.unwrap_or(if args.iter().any(|arg| arg == "--json") {
        Format::Json
    } else {
        Format::Text
    });
    let cause = text
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let ending = Ending::failed(format!("{cause}; see --help"));
    let commands = [
        "audit", "triage", "status", "enforce", "redrive", "repair", "purge", "restore", "export",
        "history",
    ];
    let result = match args
        .iter()
        .find(|arg| commands.contains(&arg.as_str()))
        .map(String::as_str)
    {
        Some("audit") => {
            let outfile = value_of(&args, "--outfile", None).filter(|path| !path.starts_with('-'));
            let given =
                values_of(&args, "--label", None).filter_map(|pair| audit::label(pair).ok());
            let labels = audit::labels(&Vec::from_iter(given), outfile.map(Path::new));
            let result = audit::failure(format, ending, &labels);
            // Left alone, the file would go on saying that all is well.
            match outfile.filter(|_| format != Format::Text) {
                Some(path) if audit::write_atomically(Path::new(path), &result).is_ok() => {
                    String::new()
                }
                _ => result,
            }
        }
        Some("triage") => triage::failure(format, &ending),
        Some("history") => history::failure(format, &ending),
        Some("status") => status::failure(format, &ending),
        Some("enforce") => enforce::failure(format, &ending),
        _ => consent::failure(format, &ending),
    };
    terminal.finish(
        &result,
        &Ending {
            exit_code: FAILED,
            ..Ending::default()
        },
    )
}
