//! Help at two levels, and what completions should offer. Both are derived from the flags' definitions.
//!
//! An everyday flag has a short line for `-h`, and a `long_help`. Only `--help` shows the others.

use clap::{Arg, Command, CommandFactory, ValueHint};

use super::Cli;

const EXAMPLES_SHOWN: usize = 2;
const MORE: &str = "--help shows every flag, and the exit codes.";

/// What bare `redlq` prints. It fits one screen.
pub(super) const FIRST_SCREEN: &str = "\
{about}

Usage: redlq COMMAND [--url URL]

{subcommands}

Start with `redlq status`. `redlq COMMAND -h` shows a command's flags.
";

pub(super) fn command() -> Command {
    in_two_levels(Cli::command())
}

/// The few flags of `-h` read better as one list.
pub(super) fn without_headings(command: Command) -> Command {
    command
        .mut_args(|arg| arg.help_heading(None))
        .mut_subcommands(without_headings)
}

fn in_two_levels(command: Command) -> Command {
    let mut command = command.mut_args(flag).mut_subcommands(in_two_levels);
    if let Some(whole) = command.get_after_help().map(ToString::to_string) {
        let (_, examples) = whole.split_once("Examples:\n").unwrap_or_default();
        let examples: Vec<_> = examples.lines().take(EXAMPLES_SHOWN).collect();
        let brief = format!("{MORE}\n\nExamples:\n{}", examples.join("\n"));
        command = command.after_long_help(whole).after_help(brief);
    }
    command
}

fn flag(mut arg: Arg) -> Arg {
    let is_file = arg
        .get_value_names()
        .is_some_and(|names| ["FILE", "PATH"].contains(&names[0].as_str()));
    if arg.get_action().takes_values() {
        let is_file = (is_file && arg.get_id() != "unwrap") || arg.get_id() == "file";
        arg = arg.value_hint(if is_file {
            ValueHint::FilePath
        } else {
            ValueHint::Other
        });
    }
    let is_rare = arg.get_long().is_some() && arg.get_long_help().is_none();
    arg.hide_short_help(is_rare)
}

/// The generator's scripts fall back on file names wherever they have nothing to offer.
pub(super) fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "redlq", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    match shell {
        clap_complete::Shell::Bash => script.replace(" -o bashdefault -o default", "").replacen(
            "    case \"${cmd}\" in\n",
            "    if [[ ${cmd} == *restore && ${cur} != -* && ${prev} != -* ]]; then\n        compopt -o default 2>/dev/null\n        return 0\n    fi\n\n    case \"${cmd}\" in\n",
            1,
        ),
        clap_complete::Shell::Fish => {
            script + "complete -c redlq -f\ncomplete -c redlq -n \"__fish_redlq_using_subcommand restore\" -F\n"
        }
        _ => script,
    }
}
