use std::io::{IsTerminal, stderr, stdin, stdout};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;

use super::session::Session;
use super::{Cli, Command, flags, places};
use crate::cancel::Cancel;
use crate::console::{self, Prepared};
use crate::framework::Transform;
use crate::model::Name;
use crate::output::{CommandLine, Ending, wording};

const EXAMPLES: &str = "\
In the console, ? lists the keys. Nothing is written before you press y.

Exit: 0 left with q, 3 error.

Examples:
  redlq console
  redlq console payments
  redlq console --match 'shop.*' --read-only";

/// Watch, search and mend queues in the terminal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Console {
    /// Open on this queue, or on the jobs in this key [default: the list of all queues]
    #[arg(id = "dlq", value_name = "QUEUE", value_parser = flags::name())]
    name: Option<Name>,

    /// Scan for the keys that match
    #[arg(long_help = "Show only the queues whose keys match (repeatable)")]
    #[arg(long = "match", value_name = "GLOB", value_parser = flags::name())]
    patterns: Vec<Name>,
    /// Disable every action that writes
    #[arg(long_help = "Disable every action that writes, as a profile with read_only = true does")]
    #[arg(long)]
    read_only: bool,
}

/// The console's actions are command lines. Reading them here makes sure that the line which a
/// plan shows is the very thing that runs.
fn prepare(line: &CommandLine, by_hand: Option<Transform>) -> Result<Prepared> {
    let cli = Cli::read(&line.arguments()).map_err(|error| {
        let text = error.to_string();
        let first_line = text.lines().next().unwrap_or_default();
        anyhow!("{}", first_line.trim_start_matches("error: "))
    })?;
    let request = match &cli.command {
        Command::Redrive(command) => command.request(by_hand),
        Command::Purge(command) => command.request(),
        Command::Export(command) => command.request(),
        Command::Restore(command) => command.request(&Cancel::default()),
        Command::Pause(command) => command.request(true),
        Command::Resume(command) => command.request(false),
        Command::Repair(command) => command.request(),
        Command::Enforce(command) => command.request("the policy"),
        _ => bail!("the console can't run that command; run it in a shell"),
    };
    let is_journalled = !matches!(cli.command, Command::Export(_));
    Ok(Prepared {
        operation: request.operation?,
        heading: is_journalled.then_some(request.heading),
        caveat: request.caveat,
    })
}

impl Console {
    fn options(&self, session: &Session) -> Result<console::Console> {
        ensure!(
            stdin().is_terminal() && stdout().is_terminal(),
            "the console needs a terminal; in a script use `redlq status` or `redlq triage`, and over ssh add -t"
        );
        ensure!(
            !(session.is_verbose() && stderr().is_terminal()),
            "-v would write over the console's screen; send it to a file with 2>FILE"
        );
        let profile = session.profile()?.filter(|profile| profile.read_only);
        let read_only = match profile {
            Some(profile) => Some(format!("the profile {} is read-only", profile.name)),
            None if self.read_only => Some("the console was started with --read-only".into()),
            None => None,
        };
        Ok(console::Console {
            endpoint: session.endpoint()?,
            policy: session.policy()?,
            name: self.name.clone(),
            patterns: self.patterns.clone(),
            journal: places::journal(),
            read_only,
            has_colour: session.terminal.has_colour(),
            prepare,
            stop: session.signals.cancel.clone(),
        })
    }

    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let console = self.options(session)?;
        // Its default would leave the terminal as the console had set it.
        #[cfg(unix)]
        session.signals.cancel_on(signal_hook::consts::SIGQUIT);
        let mut page = session.terminal.page();
        let ending = match console.run(&mut page) {
            Ok(()) => Ending::default(),
            Err(error) => Ending::failed(wording::explain(&error)),
        };
        let record = session.terminal.for_stdout(page);
        let ending = ending.after(session.signals.received());
        Ok(session.terminal.finish(&record, &ending))
    }
}
