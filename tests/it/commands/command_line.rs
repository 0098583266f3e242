//! Usage errors, help, completions, colour and pipes.

use std::path::Path;
use std::process::Stdio;

use crate::support::{Babel, Server, redlq};

pub const COMMANDS: [&str; 12] = [
    "console",
    "export",
    "history",
    "status",
    "audit",
    "triage",
    "redrive",
    "repair",
    "purge",
    "restore",
    "enforce",
    "completions",
];

#[test]
fn a_usage_error_exits_3_names_the_culprit_and_writes_nothing() {
    let server = Server::start();
    Babel::stage(&server, 1);
    let before = server.dump();
    for (line, culprit) in [
        ("", "usage"),
        ("redrvie orders.dlq", "redrive"),
        ("audit", "stream"),
        ("audit ''", "empty"),
        ("audit s --poison-threshold many", "--poison-threshold"),
        ("audit s --stale-after-seconds NaN", "--stale-after-seconds"),
        ("audit s --stale-after-seconds=-1", "--stale-after-seconds"),
        ("audit s --stale-after 5M", "--stale-after"),
        ("triage --state asleep", "asleep"),
        ("find", "TEXT"),
        ("triage ''", "empty"),
        ("triage orders.dlq --limit=-1", "--limit"),
        ("triage orders.dlq -o yaml", "yaml"),
        ("triage orders.dlq --timeout soon", "--timeout"),
        ("triage orders.dlq --timeout 0s", "--timeout"),
        ("triage orders.dlq --port 70000", "--port"),
        ("redrive --yes", "DLQ"),
        ("redrive orders.dlq --yes --bypas", "--bypass"),
        ("redrive orders.dlq --yes --id ''", "empty"),
        ("redrive orders.dlq --yes --reason ''", "empty"),
        ("redrive orders.dlq --yes --to ''", "empty"),
        ("redrive orders.dlq --max ''", "--max"),
        (
            "redrive orders.dlq --yes --max-backlog lots",
            "--max-backlog",
        ),
        ("redrive orders.dlq --yes --max-backlog 0", "--max-backlog"),
        ("completions tcsh", "tcsh"),
    ] {
        server.redlq(line).run().exits(3).complains(culprit);
    }
    assert_eq!(server.dump(), before);
}

#[test]
fn a_usage_error_is_json_when_json_was_asked_for() {
    for line in [
        "audit s --nope --json",
        "triage d -o json --nope",
        "redrive d --output=json --nope",
    ] {
        let report = redlq(line).run().exits(3).json();
        assert!(
            report["errors"][0].as_str().unwrap().contains("--nope"),
            "{report}"
        );
    }
}

#[test]
fn help_fits_the_terminal_ends_with_examples_and_shows_no_password() {
    for command in COMMANDS {
        let help = redlq(&format!("{command} --help --color never"))
            .env("NO_COLOR", "1")
            .env("REDLQ_URL", "redis://:hunter2@127.0.0.1:1")
            .env("REDLQ_PASSWORD", "hunter2")
            .on_terminal()
            .wait()
            .exits(0)
            .never_says("hunter2");
        let (_, examples) = help
            .stdout
            .rsplit_once("Examples:")
            .unwrap_or_else(|| panic!("{help}"));
        assert!(
            examples.contains(&format!("redlq {command}")) && !examples.contains("Options:"),
            "{help}"
        );
        assert_eq!(
            help.stdout.lines().find(|line| line.chars().count() > 80),
            None
        );
    }
    redlq("--version")
        .run()
        .exits(0)
        .prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_committed_completions_and_man_pages_cover_every_command() {
    let read = |file: &str| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{file}: {error}"))
    };
    for (shell, file) in [
        ("bash", "redlq.bash"),
        ("zsh", "_redlq"),
        ("fish", "redlq.fish"),
        ("powershell", "_redlq.ps1"),
    ] {
        let printed = redlq("completions")
            .arg(shell)
            .run()
            .exits(0)
            .prints("keep-dead-letter");
        assert!(
            printed.stdout == read(&format!("completions/{file}")),
            "{file} is stale"
        );
    }
    for command in COMMANDS {
        assert!(read("man/redlq.1").contains(command));
        assert!(read(&format!("man/redlq-{command}.1")).contains(&format!("redlq {command}")));
    }
    for page in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("man")).unwrap() {
        let name = page.unwrap().file_name().into_string().unwrap();
        let sections = if name.ends_with(".5") {
            &["FILES", "SEE ALSO"][..]
        } else {
            &["ENVIRONMENT", "FILES", "EXIT STATUS", "SEE ALSO"]
        };
        for section in sections {
            assert!(
                read(&format!("man/{name}")).contains(&format!(".SH {section}\n")),
                "{name}: {section}"
            );
        }
    }
}

#[test]
fn colour_is_for_terminals_unless_a_flag_or_no_color_says_otherwise() {
    let server = Server::start();
    server
        .cmds("XADD s 1-0 f v; XGROUP CREATE s g 0; XREADGROUP GROUP g c STREAMS s >; XDEL s 1-0");
    let audit = |flags| server.redlq(&format!("audit s {flags}"));
    let colour = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for (output, coloured) in [
        (audit("").run(), false),
        (audit("--color always").run(), true),
        (audit("--color always --json").run(), false),
        (audit("").on_terminal().wait(), true),
        (audit("--color never").on_terminal().wait(), false),
        (audit("").env("NO_COLOR", "1").on_terminal().wait(), false),
    ] {
        assert_eq!(colour.is_match(&output.stdout), coloured, "{output}");
    }
}

#[test]
fn a_closed_pipe_ends_a_reading_command_quietly() {
    let server = Server::start();
    Babel::stage(&server, 300);
    server.create_group("s", "g");
    for line in [
        "triage orders.dlq",
        "triage orders.dlq -o jsonl",
        "audit s --json",
        "completions zsh",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let into_pipe =
            |command: &mut std::process::Command| _ = command.stdout(Stdio::from(writer));
        assert_eq!(
            server
                .redlq(line)
                .spawn_with(into_pipe)
                .wait()
                .exits(0)
                .stderr,
            "",
            "{line}"
        );
    }
}
