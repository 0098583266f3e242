//! The command line: flags, prompts, progress and exit codes, one file to a command.

mod audit;
mod connection;
mod consent;
mod console;
mod enforce;
mod export;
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

#[derive(Subcommand)]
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
    let code = match cli.command {
        Command::Status(command) => command.run(&session),
        Command::Console(command) => command.run(&session),
        Command::Audit(command) => command.run(&mut session),
        Command::Triage(command) => command.run(&session),
        Command::Find(command) => command.run(&session),
        Command::Redrive(command) => command.run(&session),
        Command::Repair(command) => command.run(&session),
        Command::Purge(command) => command.run(&session),
        Command::Pause(command) => command.run(&session, true),
        Command::Resume(command) => command.run(&session, false),
        Command::Export(command) => command.run(&session),
        Command::History(command) => command.run(&session),
        Command::Restore(command) => command.run(&session),
        Command::Enforce(command) => command.run(&session),
        Command::Completions { shell } => session
            .terminal
            .finish(&help::completions(shell), &Ending::default()),
    };
    code.into()
}
