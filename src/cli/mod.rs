//! The command line: flags, prompts, progress and exit codes, one file to a command.

mod audit;
mod connection;
mod consent;
mod console;
mod enforce;
mod export;
mod failure;
mod find;
mod flags;
#[cfg(test)]
mod generated;
mod help;
mod history;
mod pause;
mod places;
mod profile;
mod progress;
mod purge;
mod redrive;
mod repair;
mod request;
mod restore;
mod selection;
mod session;
mod signals;
mod status;
mod terminal;
mod triage;
mod usage;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::jq;
use crate::output::Ending;
use flags::Format;
use session::Session;

const EXAMPLES: &str = "\
Exit code 3 always means that the command could not do its job.

Examples:
  redlq status                           What queues are there?
  redlq audit --match '*'                What is wrong, and what fixes it?
  redlq triage                           What is failing, and why?
  redlq find 18342                       What happened to this order?
  redlq redrive orders.dlq --max 100     Send dead letters back";

/// Audit queues on Redis, explain their dead letters, and send those back
#[derive(Parser)]
#[command(name = "redlq", bin_name = "redlq", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    globals: flags::Globals,
}

#[derive(Subcommand, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Command {
    Status(status::Status),
    Console(console::Console),
    Audit(audit::Audit),
    Triage(triage::Triage),
    Find(find::Find),
    Redrive(Box<redrive::Redrive>),
    Repair(repair::Repair),
    Purge(purge::Purge),
    /// Tell a queue's workers to take no more jobs
    Pause(pause::Pause),
    /// Let the workers of a paused queue go on
    Resume(pause::Pause),
    Export(export::Export),
    Restore(restore::Restore),
    History(history::History),
    Enforce(enforce::Enforce),
    /// Print a shell completion script
    #[command(
        after_help = "Examples:\n  source <(redlq completions bash)\n  redlq completions fish > ~/.config/fish/completions/redlq.fish"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The result is the exit code, or an error that has not been reported yet.
    fn run(&self, session: &mut Session) -> anyhow::Result<u8> {
        match self {
            Self::Status(command) => command.run(session),
            Self::Console(command) => command.run(session),
            Self::Audit(command) => command.run(session),
            Self::Triage(command) => command.run(session),
            Self::Find(command) => command.run(session),
            Self::Export(command) => command.run(session),
            Self::History(command) => command.run(session),
            Self::Enforce(command) => command.run(session),
            Self::Redrive(command) => Ok(command.run(session)),
            Self::Repair(command) => Ok(command.run(session)),
            Self::Purge(command) => Ok(command.run(session)),
            Self::Pause(command) => Ok(command.run(session, true)),
            Self::Resume(command) => Ok(command.run(session, false)),
            Self::Restore(command) => Ok(command.run(session)),
            Self::Completions { shell } => {
                let script = help::completions(*shell);
                Ok(session.terminal.finish(&script, &Ending::default()))
            }
        }
    }

    /// The format in which an error of `run` is reported.
    fn format(&self) -> Format {
        match self {
            Self::Status(command) => command.output.format(),
            Self::Triage(command) => command.output.format(),
            Self::Find(command) => command.output.format(),
            Self::Export(command) => command.output.format(),
            Self::History(command) => command.output.format(),
            Self::Enforce(command) => command.output.format(),
            _ => Format::Text,
        }
    }
}

impl Cli {
    fn read(args: &[OsString]) -> Result<Self, clap::Error> {
        let mut command = help::command();
        if args.iter().any(|arg| arg == "-h") {
            command = help::without_headings(command);
        }
        Self::from_arg_matches(&command.try_get_matches_from(args)?)
    }
}

/// Reads `-h HOST` as redis-cli does. Taken for help, it would exit 0 and keep a check green for ever.
fn spell_out_host(args: &mut [OsString]) {
    let mut command = &Cli::command();
    for at in 1..args.len() {
        if args[at] == "--" {
            return;
        }
        command = command.find_subcommand(&args[at]).unwrap_or(command);
        let is_host = |next: &OsString| {
            // A flag that only goes with a host shows that a variable for it was unset.
            let is_flag = next.as_encoded_bytes().starts_with(b"-");
            let needs_host = ["-p", "-n", "-a", "--port", "--tls", "--user"]
                .iter()
                .any(|flag| next == flag);
            needs_host || (!is_flag && command.find_subcommand(next).is_none())
        };
        let is_password = ["-a", "--password", "--sentinel-password"]
            .iter()
            .any(|flag| args[at - 1] == *flag);
        match args[at].to_str().and_then(|arg| arg.strip_prefix("-h")) {
            _ if is_password => {}
            Some("") if args.get(at + 1).is_some_and(is_host) => args[at] = "--host".into(),
            Some(host) if host.len() > 2 => args[at] = format!("--host={host}").into(),
            _ => {}
        }
    }
}

pub(crate) fn main() -> ExitCode {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    if args.get(1).is_some_and(|first| first == jq::ARGUMENT) {
        return jq::serve();
    }
    spell_out_host(&mut args);
    let cli = match Cli::read(&args) {
        Ok(cli) => cli,
        Err(error) => return usage::report(&error, &args).into(),
    };
    let mut session = Session::new(cli.globals);
    let code = cli.command.run(&mut session).unwrap_or_else(|error| {
        let ending = session.failure(&error);
        let result = failure::render((&cli.command).into(), cli.command.format(), &ending);
        session.terminal.finish(&result, &ending)
    });
    code.into()
}
