//! A login goes only where it belongs, and nobody else chooses the server or the policy.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Babel, Distant, Redlq, Server, set_policy};

fn with_profile(server: &Server, line: &str, url: &str) -> Redlq {
    std::fs::create_dir_all(server.folder().join(".config/redlq")).unwrap();
    let profiles = format!("[production]\nurl = '{url}'\npassword = 'hunter2'");
    server
        .redlq(line)
        .file(".config/redlq/profiles.toml", profiles)
}

#[test]
fn a_profiles_password_goes_to_no_other_server_and_never_in_clear_text() {
    let (production, other) = (Server::start(), Distant::start());
    let port = other.url.rsplit(':').next().unwrap();
    let elsewhere = format!("rediss://{}", production.address());
    for (own, flags) in [
        (&elsewhere, format!("--url {}", other.url)),
        (&production.url(), format!("--host 127.0.0.1 --port {port}")),
        (
            &other.url.replace("redis:", "rediss:"),
            format!("--url {}", other.url),
        ),
    ] {
        let line = format!("status --profile production {flags}");
        let tap = other.proxy.intercept(|_| true);
        let mut run = with_profile(&other.server, &line, own).spawn();
        while let Some(call) = tap.next(|| !run.is_running()) {
            assert!(!call.mentions("hunter2"), "{line}");
        }
        run.wait().exits(0).complains("is not used");
    }
}

#[test]
fn a_profile_and_a_url_from_the_environment_must_agree() {
    let (production, staging) = (Server::with("--requirepass hunter2"), Server::start());
    Babel::stage(&production, 2);
    let redrive = |flags: &str| {
        let line = format!("redrive orders.dlq --yes {flags}");
        let command = with_profile(&staging, &line, &production.url());
        command.env("REDLQ_PROFILE", "production").run()
    };
    redrive("").exits(3).complains("--profile production");
    assert_eq!(production.depth(Babel::DLQ), 2);
    redrive("--profile production").exits(0);
    assert_eq!(production.depth(Babel::DLQ), 0);
}

#[test]
fn a_policy_file_that_others_may_write_must_be_named() {
    let server = Server::start();
    Babel::stage(&server, 2);
    set_policy(&server, "[dead_letters.'orders.dlq']\nto = 'theirs'");
    let path = server.folder().join("redlq.toml");
    std::fs::set_permissions(path, Permissions::from_mode(0o666)).unwrap();
    let refused = server.redlq("redrive orders.dlq --yes").run();
    refused.exits(3).complains("--config");
    assert_eq!(server.keys(), [Babel::DLQ]);
    server.redlq("status --config redlq.toml").run().exits(0);
}

#[test]
fn a_policy_hides_no_queue_from_status() {
    let server = Server::start();
    Babel::stage(&server, 2);
    set_policy(&server, "[dead_letters.other]");
    let status = server.redlq("status").run().exits(0);
    status.prints("orders.dlq").prints("other");
}

#[test]
fn a_terminal_is_asked_even_if_the_output_goes_into_a_pipe() {
    let server = Server::start();
    Babel::stage(&server, 9);
    let piped = server.shell("redlq redrive orders.dlq --max 5 2>&1 | cat");
    let mut terminal = piped.on_terminal();
    terminal.expect("[y/N]");
    assert_eq!(server.depth(Babel::DLQ), 9);
    terminal.type_in("y\n");
    terminal.wait();
    assert_eq!(server.depth(Babel::DLQ), 4);
}

#[test]
fn an_id_that_many_elements_share_is_no_consent() {
    let server = Server::start();
    server.rpush_all(Babel::DLQ, vec![Babel::new(0).dead(); 500]);
    let entries = server.redlq("triage orders.dlq -o jsonl").run().jsonl();
    let line = format!("redrive orders.dlq --id {}", entries[0]["id"]);
    server.redlq(&line).run().exits(3).complains("--yes");
    assert_eq!(server.depth(Babel::DLQ), 500);
}

#[test]
fn an_entry_that_took_the_place_of_a_planned_one_is_not_purged() {
    let server = Server::start();
    server.cmd("XADD orders:dlq 1-0 n seen error timeout");
    let mut terminal = server.redlq("purge orders:dlq --all").on_terminal();
    terminal.expect("[y/N]");
    server.cmds("DEL orders:dlq; XADD orders:dlq 1-0 n unseen error timeout");
    terminal.type_in("y\n");
    terminal.wait().says("changed");
    assert_eq!(server.depth("orders:dlq"), 1);
}

#[test]
fn a_host_on_the_command_line_wins_over_a_profiles_socket_url() {
    let (production, other) = (Server::start(), Distant::start());
    Babel::stage(&other.server, 2);
    let port = other.url.rsplit(':').next().unwrap();
    let line =
        format!("redrive orders.dlq --yes --profile production --host 127.0.0.1 --port {port}");
    let url = format!("unix://{}/none.sock", production.folder().display());
    with_profile(&production, &line, &url).run().exits(0);
    assert_eq!(other.server.depth(Babel::QUEUE), 2);
}
