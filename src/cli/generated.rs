//! `completions/` and `man/` are generated from the clap definitions; `make generate` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, completions};

fn man_pages(command: &clap::Command, files: &mut BTreeMap<PathBuf, String>) {
    // The generator's own synopsis lists every flag, and none of their values.
    let usage = command
        .clone()
        .render_usage()
        .to_string()
        .replace("Usage: ", "");
    let man = clap_mangen::Man::new(command.clone().override_usage(usage)).source("redlq");
    let mut page = Vec::new();
    man.render(&mut page).unwrap();
    // The text after the help is the exit codes, if it has any, and then examples. Those are laid
    // out by hand, so they must not be refilled.
    let page = String::from_utf8(page)
        .unwrap()
        .replace(".SH EXTRA\nExit: ", ".SH EXIT STATUS\n")
        .replace(".SH EXTRA\nExit", ".SH EXIT STATUS\nExit")
        .replace(".SH EXTRA\n", "\n")
        .replace("\n\nExamples:\n", "\n.SH EXAMPLES\n.nf\n")
        .replace(".SH VERSION\n", ".fi\n.SH VERSION\n");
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
    let mut command = Cli::command().disable_help_subcommand(true);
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
