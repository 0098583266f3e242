//! Finding the server, logging in, and saying why not.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{Babel, Port, Redlq, Server, assert_has, redlq};

const TRIAGE: &str = "triage orders.dlq --json";
const COMMANDS: [&str; 3] = [
    "audit orders",
    "triage orders.dlq",
    "redrive orders.dlq --yes",
];

/// Servers and databases are told apart by how many dead letters each holds.
#[track_caller]
fn total(command: Redlq) -> u64 {
    command.run().exits(0).never_says("secret").json()["total"]
        .as_u64()
        .unwrap()
}

#[test]
fn every_url_scheme_reaches_the_server_and_its_database() {
    let server = Server::start();
    server.cmd("SELECT 3");
    Babel::stage(&server, 3);
    let (address, socket, port) = (server.address(), server.socket(), server.port());
    for flags in [
        format!("--url redis://{address}/3"),
        format!("--url valkey://{address}/3"),
        format!("--url redis://{address}/1 --db 3"),
        format!("--url 'unix://{}?db=3'", socket.display()),
        format!("--url 'unix://{}' --db 3", socket.display()),
        format!("--host 127.0.0.1 --port {port} --db 3"),
        format!("--host localhost --port {port} --db 3"),
        format!("--port {port} --db 3"),
    ] {
        assert_eq!(total(redlq(&format!("{TRIAGE} {flags}"))), 3, "{flags}");
        assert_eq!(
            total(redlq(&format!("{flags} {TRIAGE}"))),
            3,
            "{flags} before the command"
        );
    }
}

#[test]
fn the_flag_outranks_the_variables_which_rank_in_order() {
    let server = Server::start();
    let variables = [("REDIS_URL", 1), ("BROKER_URL", 2), ("REDLQ_URL", 3)];
    let url = |db| format!("{}/{db}", server.url());
    for db in 1..=4 {
        server.cmd(&format!("SELECT {db}"));
        Babel::stage(&server, db);
    }
    let with = |count: usize, line| {
        let set = |command: Redlq, &(name, db)| command.env(name, url(db));
        variables[..count]
            .iter()
            .fold(redlq(line).without_env("REDLQ_URL"), set)
    };
    for (name, db) in variables {
        assert_eq!(total(with(db, TRIAGE)), db as u64);
        let text = with(db, "triage orders.dlq").run().exits(0).stdout;
        let opening = text.lines().take(2).collect::<String>();
        assert!(
            opening.contains(name) && opening.contains(&server.address()),
            "{text}"
        );
    }
    assert_eq!(total(with(3, TRIAGE).args(["--url", &url(4)])), 4);
    assert_eq!(
        total(with(1, TRIAGE).env("BROKER_URL", "amqp://127.0.0.1:1/")),
        1
    );
    assert_eq!(
        total(with(1, TRIAGE).env("BROKER_URL", url(2) + "?prefix=app&laravel=1")),
        2
    );
    assert_eq!(
        total(with(1, TRIAGE).env("REDLQ_URL", "")),
        1,
        "an empty variable is unset"
    );
}

#[test]
fn a_host_or_port_switches_off_the_variables_and_their_credentials() {
    let server = Server::with("--requirepass secret");
    Babel::stage(&server, 1);
    let url = format!("redis://:secret@{}", server.address());
    for name in ["REDLQ_URL", "BROKER_URL", "REDIS_URL"] {
        let command = || redlq(TRIAGE).without_env("REDLQ_URL").env(name, &url);
        assert_eq!(total(command()), 1);
        command()
            .args(["--port", &server.port().to_string()])
            .run()
            .exits(3)
            .says("password");
    }
}

#[test]
fn a_password_comes_from_the_url_a_flag_a_file_or_a_variable() {
    let password = "secret p@ss/#%";
    let server = Server::with(&format!("--requirepass '{password}'"));
    Babel::stage(&server, 2);
    let triage = || server.redlq(TRIAGE);
    for command in [
        triage().args([
            "--url",
            &format!("redis://:secret%20p%40ss%2F%23%25@{}", server.address()),
        ]),
        triage().args(["--password", password]),
        triage()
            .args(["--password", password])
            .env("REDLQ_PASSWORD", "wrong"),
        triage()
            .args(["--password-file", "lf"])
            .file("lf", format!("{password}\n")),
        triage()
            .args(["--password-file", "crlf"])
            .file("crlf", format!("{password}\r\n")),
        triage()
            .env("REDLQ_PASSWORD", password)
            .env("REDISCLI_AUTH", "wrong"),
        triage().env("REDISCLI_AUTH", password),
    ] {
        assert_eq!(total(command), 2);
    }
}

#[test]
fn an_acl_user_logs_in_by_url_or_by_flags() {
    let server = Server::with("--requirepass other");
    Babel::stage(&server, 2);
    let url = server.user("ops", "~* +@all");
    assert_eq!(total(server.redlq(TRIAGE).args(["--url", &url])), 2);
    assert_eq!(
        total(
            server
                .redlq(TRIAGE)
                .args(["--user", "ops", "--password", "ops-secret"])
        ),
        2
    );
    server
        .redlq("triage orders.dlq")
        .args(["--url", &url])
        .run()
        .exits(0)
        .never_says("ops-secret");
}

#[test]
fn a_failure_to_connect_exits_3_with_its_cause_and_no_password() {
    let server = Server::with("--requirepass right");
    let (closed, silent) = (Port::reserve(), Port::reserve());
    let _accepts_but_never_answers = TcpListener::bind(("127.0.0.1", silent.number)).unwrap();
    let address = server.address();
    for (flags, words) in [
        (
            format!("--url redis://:secret@127.0.0.1:{}", closed.number),
            &["refused", "--url"][..],
        ),
        (
            format!("--port {} --timeout 200ms", silent.number),
            &["--timeout"],
        ),
        ("--url unix:///no/such/socket".into(), &["/no/such/socket"]),
        (format!("--url redis://{address}"), &["--password"]),
        (format!("--url redis://:secret@{address}"), &["password"]),
        (format!("--url redis://nobody:secret@{address}"), &["user"]),
        (format!("--url redis://:right@{address}/99"), &["database"]),
        (format!("--url http://:secret@{address}"), &["redis://"]),
        (
            format!("--url redis://:secret@{address}/orders"),
            &["database"],
        ),
        ("--url redis://:secret@127.0.0.1:port".into(), &["URL"]),
        (
            format!("--url redis://{address} --password-file missing"),
            &["missing"],
        ),
    ] {
        for command in COMMANDS {
            let run = |output| {
                redlq(&format!("{command} {flags} {output}"))
                    .run()
                    .exits(3)
                    .never_says("secret")
            };
            words
                .iter()
                .fold(run(""), |output, word| output.complains(word));
            assert_eq!(
                run("--json").json()["errors"].as_array().unwrap().len(),
                1,
                "{command} {flags}"
            );
        }
    }
}

#[test]
fn a_server_that_stops_answering_in_mid_run_is_a_timeout() {
    let server = Server::start();
    Babel::stage(&server, 1);
    server.cmd("CLIENT PAUSE 100000 WRITE");
    server
        .redlq("redrive orders.dlq --yes --timeout 300ms")
        .run()
        .exits(3)
        .complains("--timeout");
}

#[test]
fn a_key_of_the_wrong_type_exits_3() {
    let server = Server::start();
    server.cmds("HSET orders a b; HSET orders.dlq a b");
    for command in COMMANDS {
        server
            .redlq(command)
            .run()
            .exits(3)
            .complains("wrong type")
            .complains("orders");
    }
}

#[test]
fn a_missing_dlq_is_empty_unless_it_must_exist() {
    let server = Server::start();
    for (command, empty) in [
        (TRIAGE, json!({"total": 0})),
        ("redrive orders.dlq --yes --json", json!({"moved": 0})),
    ] {
        let report = server
            .redlq(command)
            .run()
            .exits(0)
            .complains("orders.dlq")
            .json();
        assert_has(&report, empty);
        assert!(
            report["warnings"].to_string().contains("orders.dlq"),
            "{report}"
        );
        server.redlq(command).arg("--must-exist").run().exits(3);
    }
}
