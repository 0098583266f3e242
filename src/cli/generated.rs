//! `completions/` and `man/` are generated from the clap definitions; `make generate` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use clap_complete::Shell;

use super::help::{self, completions};

const ENVIRONMENT: [(&str, &str); 11] = [
    (
        "REDLQ_URL, BROKER_URL, REDIS_URL",
        "The server, unless a flag or a profile names one. The first that is set counts.",
    ),
    (
        "REDLQ_PASSWORD, REDISCLI_AUTH",
        "The password, unless it is given in another way or a profile is used.",
    ),
    ("REDLQ_SENTINEL_PASSWORD", "Sentinel's own password."),
    ("REDLQ_PROFILE", "The profile to use."),
    ("REDLQ_CONFIG", "The policy file."),
    ("REDLQ_JOURNAL", "Another file for the journal, or off."),
    (
        "XDG_CONFIG_HOME, XDG_STATE_HOME",
        "Where the profiles and the journal are kept, in place of ~/.config and ~/.local/state.",
    ),
    ("EDITOR, VISUAL", "The editor for a payload."),
    ("QUEUE", "If triage is given no key, it reads $QUEUE.dlq."),
    ("NO_COLOR", "Switches colour off."),
    (
        "SSL_CERT_FILE, SSL_CERT_DIR",
        "The system's trusted certificates.",
    ),
];
const FILES: [(&str, &str); 3] = [
    (
        "~/.config/redlq/profiles.toml",
        "The profiles. Each is a table whose keys are connection flags, config and read_only.",
    ),
    (
        "~/.local/state/redlq/journal.jsonl",
        "The journal of the runs that wrote. An older part may be in journal.jsonl.1.",
    ),
    ("./redlq.toml", "The policy file, unless another is named."),
];

fn roff(text: &str) -> String {
    let plain = regex::Regex::new(r"\[([^\]]+)\]\([^)]+\)")
        .unwrap()
        .replace_all(text, "$1");
    let line = plain
        .replace('\\', "\\e")
        .replace(['`', '*'], "")
        .replace('-', "\\-");
    format!("\\&{line}\n")
}

fn section(title: &str, items: &[(&str, &str)]) -> String {
    let item = |(term, text): &(&str, &str)| format!(".TP\n.B {}{}", roff(term), roff(text));
    format!(
        ".SH {title}\n{}",
        items.iter().map(item).collect::<String>()
    )
}

/// The page of the policy file is the section "The file" of its manual.
fn policy_page() -> String {
    let manual = include_str!("../../docs/policy.md");
    let (_, text) = manual.split_once("## The file\n").unwrap();
    let mut page = ".TH redlq.toml 5 \"\" redlq\n.SH NAME\nredlq.toml \\- the policy file of redlq\n.SH DESCRIPTION\n".to_owned();
    let mut is_code = false;
    for line in text.split("\n## ").next().unwrap().lines() {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        page += &match cells[..] {
            _ if line.starts_with("```") => {
                is_code = !is_code;
                if is_code { ".nf\n" } else { ".fi\n" }.to_owned()
            }
            [""] => ".PP\n".into(),
            ["", setting, tables, default, meaning, ""] if setting.starts_with('`') => {
                let facts = format!("It may stand in: {tables}. Default: {default}.");
                format!(
                    ".TP\n.B {}{}{}",
                    roff(setting),
                    roff(&format!("{meaning}.")),
                    roff(&facts)
                )
            }
            ["", table, meaning, ""] if table.starts_with('`') => {
                format!(".TP\n.B {}{}", roff(table), roff(meaning))
            }
            ["", ..] => String::new(),
            _ => roff(line),
        };
    }
    page + &section("FILES", &FILES[2..])
        + ".SH SEE ALSO\n.BR redlq (1),\n.BR redlq\\-enforce (1)\n"
}

fn man_pages(command: &clap::Command, files: &mut BTreeMap<PathBuf, String>) {
    // The generator's own synopsis lists every flag, and none of their values.
    let usage = command
        .clone()
        .render_usage()
        .to_string()
        .replace("Usage: ", "");
    let shown = command.clone().override_usage(usage);
    let man =
        clap_mangen::Man::new(shown.mut_args(|arg| arg.hide_short_help(false))).source("redlq");
    let mut page = Vec::new();
    man.render(&mut page).unwrap();
    // The text after the help is the exit codes, if it has any, and then examples. Those are laid
    // out by hand, so they must not be refilled.
    let name = command.get_display_name().unwrap_or("redlq");
    let exits = match name {
        "redlq-completions" => "0 done, 3 error.",
        _ => "0 done, 1 some entries were skipped, 3 error.",
    };
    let others = [
        "redlq",
        "redlq-status",
        "redlq-audit",
        "redlq-triage",
        "redlq-redrive",
    ];
    let others = others.iter().filter(|other| **other != name);
    let ending = format!(
        ".fi\n{}{}.SH SEE ALSO\n{}.BR redlq.toml (5)\n",
        section("ENVIRONMENT", &ENVIRONMENT),
        section("FILES", &FILES),
        others
            .map(|other| format!(".BR {} (1),\n", other.replace('-', "\\-")))
            .collect::<String>()
    );
    let page = String::from_utf8(page)
        .unwrap()
        .replace(".SH EXTRA\nExit: ", ".SH EXIT STATUS\n")
        .replace(".SH EXTRA\nExit", ".SH EXIT STATUS\nExit")
        .replace(".SH EXTRA\n", &format!(".SH EXIT STATUS\n{exits}\n\n"))
        .replace("\n\nExamples:\n", "\n.SH EXAMPLES\n.nf\n")
        .replace(".SH VERSION\n", ".fi\n.SH VERSION\n")
        + &ending;
    files.insert(Path::new("man").join(man.get_filename()), page);
    for command in command.get_subcommands() {
        man_pages(command, files);
    }
}

#[test]
fn the_generated_files_are_current() {
    let shells = [
        (Shell::Bash, "redlq.bash"),
        (Shell::Zsh, "_redlq"),
        (Shell::Fish, "redlq.fish"),
        (Shell::PowerShell, "_redlq.ps1"),
    ];
    let mut files: BTreeMap<_, _> = shells
        .into_iter()
        .map(|(shell, name)| (Path::new("completions").join(name), completions(shell)))
        .collect();
    files.insert("man/redlq.toml.5".into(), policy_page());
    let mut command = help::command().disable_help_subcommand(true);
    command.build();
    man_pages(&command, &mut files);

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (path, content) in &files {
        if std::env::var_os("REDLQ_REGENERATE").is_some() {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), content).unwrap();
        }
        assert!(
            fs::read_to_string(root.join(path)).is_ok_and(|found| found == *content),
            "{path:?} is stale; run `make generate`"
        );
    }
    let committed =
        ["completions", "man"].map(|folder| fs::read_dir(root.join(folder)).unwrap().count());
    assert_eq!(
        committed.iter().sum::<usize>(),
        files.len(),
        "a file in completions/ or man/ is no longer generated"
    );
}
