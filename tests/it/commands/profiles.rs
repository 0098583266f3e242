//! Profiles choose the server, and can forbid writing to it.

use crate::support::{Babel, Redlq, Server, audit, string};

fn with_profiles(server: &Server, line: &str, profiles: &str) -> Redlq {
    std::fs::create_dir_all(server.folder().join(".config/redlq")).unwrap();
    server
        .redlq(line)
        .file(".config/redlq/profiles.toml", profiles)
}

fn guarded() -> (Server, String) {
    let server = Server::with("--requirepass hunter2");
    Babel::stage(&server, 3);
    let url = server.url();
    let profiles = format!(
        "\u{feff}[prod]\r\nurl = '{url}'\r\npassword_file = '~/secret'\r\n\r\n\
         [look]\r\nurl = '{url}'\r\npassword = 'hunter2'\r\nread_only = true\r\n[bare]\r\nurl = '{url}'\r\n"
    );
    std::fs::write(server.folder().join("secret"), "hunter2\n").unwrap();
    (server, profiles)
}

#[test]
fn a_profile_switches_the_variables_off_and_flags_win_over_it() {
    let ((server, profiles), other) = (guarded(), Server::start());
    let run = |line: &str| {
        let command = with_profiles(&server, &format!("triage orders.dlq {line}"), &profiles);
        command
            .env("REDLQ_URL", other.url())
            .env("REDLQ_PASSWORD", "hunter2")
    };
    run("--profile prod")
        .run()
        .exits(0)
        .prints("(profile prod)")
        .prints("3 dead letters")
        .never_says("hunter2");
    run("")
        .env("REDLQ_PROFILE", "look")
        .without_env("REDLQ_URL")
        .run()
        .exits(0)
        .prints("3 dead letters");
    run("--profile bare")
        .run()
        .exits(3)
        .complains("requires a password");
    run("--profile prod -n 1")
        .run()
        .exits(0)
        .prints("0 dead letters");
    run(&format!("--profile bare -p {}", other.port()))
        .run()
        .exits(0)
        .prints("0 dead letters");
}

#[test]
fn plans_prompts_and_suggested_lines_name_the_profile() {
    let (server, profiles) = guarded();
    let mut terminal =
        with_profiles(&server, "redrive orders.dlq --profile prod", &profiles).on_terminal();
    terminal.expect("Proceed on prod?");
    terminal.type_in("n\n");
    terminal.wait().exits(3).prints("(profile prod)");
    let report = audit(&server, "--dlq orders.dlq --profile prod");
    let remedy = string(&report.the("dead-letters")["remedy"]["shell"]);
    assert_eq!(remedy, "redlq triage orders.dlq --profile prod");
    server.shell(remedy).run().exits(0);
}

#[test]
fn a_read_only_profile_refuses_every_write_and_allows_every_read() {
    let (server, profiles) = guarded();
    let run = |line: &str| {
        let command = with_profiles(&server, &format!("{line} --profile look --yes"), &profiles);
        command
            .file("policy.toml", "[dead_letters.'orders.dlq']\nmax_len = 0")
            .run()
    };
    let before = server.dump();
    run("export orders.dlq --archive copy.jsonl").exits(0);
    run("redrive orders.dlq --dry-run").exits(0);
    for line in [
        "redrive orders.dlq",
        "redrive orders.dlq --id 1 --edit",
        "purge orders.dlq --all",
        "restore copy.jsonl --again",
        "repair trim s",
        "enforce --config policy.toml",
        "enforce --config policy.toml --every 1s",
    ] {
        run(line).exits(3).complains("look is read-only");
    }
    assert_eq!(server.dump(), before);
}

#[test]
fn a_fault_in_the_file_is_named_with_its_line_and_shows_no_password() {
    let server = Server::start();
    server
        .redlq("status --profile a")
        .run()
        .exits(3)
        .complains("profiles.toml");
    for (profiles, words) in [
        ("[eu]\n[us]", "it has eu, us"),
        (
            "[a]\n\nreadonly = true",
            "profiles.toml:3: unknown key readonly; did you mean read_only?",
        ),
        (
            "[a]\nread_only = 'true'",
            ":2: read_only: expected true or false",
        ),
        ("[a]\npassword = hunter2", ":2: not valid TOML"),
        ("[a]\nport = 99999", ":2: port"),
        ("url = 'redis://:hunter2@h'", ":1: url is in no profile"),
        ("[a]\nsentinel = 'h'", ":1: --sentinel needs"),
        ("[a.eu]\nport = 1", "needs quotes"),
    ] {
        let output = with_profiles(&server, "status --profile a --json", profiles).run();
        assert_eq!(
            output
                .exits(3)
                .complains(words)
                .never_says("hunter2")
                .json()["queues"],
            serde_json::json!([])
        );
    }
}
