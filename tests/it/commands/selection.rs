//! The same flags select the same entries in triage, redrive and purge.

use serde_json::{Value, json};

use crate::support::{
    Babel, Container, DLQ, Eggai, Server, assert_has, assert_same, column, contents, failed, flat,
    listed, moves, poisoned, summary, timeouts, watermill,
};

const DAY_MS: i64 = 86_400_000;
/// 2023-11-14 12:00 UTC
const NOON_MS: i64 = 1_699_963_200_000;

/// Five letters, a day apart.
fn stage_list(server: &Server) {
    let letters = [
        (
            "orders",
            "urn:order:created",
            "failed",
            "HTTP 500 from /pay",
        ),
        ("orders", "urn:order:paid", "failed", "HTTP 429 from /pay"),
        ("mail", "urn:mail:send", "unknown_urn", "no handler"),
        (
            "orders.eu/north",
            "urn:order:created",
            "expired",
            "too late",
        ),
        ("mail", "urn:mail:send", "failed", "HTTP 500 from /smtp"),
    ];
    let dead = letters
        .iter()
        .enumerate()
        .map(|(n, &(queue, job, reason, error))| {
            let (queue, job, reason, error) =
                (queue.into(), job.into(), reason.into(), error.into());
            let (message_id, failed_at_ms) = (format!("m-{n}"), NOON_MS + DAY_MS * n as i64);
            Babel {
                queue,
                job,
                reason,
                error,
                message_id,
                failed_at_ms,
                ..Babel::new(n)
            }
            .dead()
        });
    server.rpush_all("dead", dead);
}

/// Four entries in three formats. Only the last is younger than a day.
fn stage_stream(server: &Server) {
    let old = json!({"data": {"n": 1}, "error": "disk full", "group": "billing-eu", "failed_at": NOON_MS});
    server.xadd("dead", "1-0", &Eggai::new(0).dead());
    server.xadd("dead", "2-0", &flat(&old));
    server.xadd(
        "dead",
        "2-1",
        &watermill(
            "w-2",
            &poisoned("orders", "billing-us", "Disk slow"),
            b"text",
        ),
    );
    server.xadd(
        "dead",
        "*",
        &flat(&json!({"data": {"n": 3}, "error": "disk full", "stream": "mail"})),
    );
}

fn check(stage: fn(&Server), cases: &[(&str, &[usize])]) {
    let server = Server::start();
    for (flags, chosen) in cases {
        for command in [
            "redrive dead --to elsewhere --create",
            "purge dead --no-archive",
        ] {
            server.cmd("FLUSHALL");
            stage(&server);
            let mut rest = contents(&server, "dead");
            if command.starts_with("redrive") {
                let all = listed(&server, "dead");
                let expected = column(chosen.iter().map(|&index| &all[index]), "id");
                assert_eq!(
                    column(&listed(&server, &format!("dead {flags}")), "id"),
                    expected,
                    "{flags}"
                );
            }
            moves(&server, &format!("{command} {flags}"), chosen.len(), 0);
            for &index in chosen.iter().rev() {
                rest.remove(index);
            }
            assert_same(&contents(&server, "dead"), &rest);
        }
    }
}

#[test]
fn on_a_list() {
    check(
        stage_list,
        &[
            ("--message-id m-1 --message-id m-3", &[1, 3]),
            ("--message-id m", &[]),
            ("--reason unknown_urn --reason expired", &[2, 3]),
            ("--source orders", &[0, 1]),
            ("--source 'orders*'", &[0, 1, 3]),
            ("--type '*:created' --type '*:pai?'", &[0, 1, 3]),
            (r"--error 'HTTP 5\d\d'", &[0, 4]),
            ("--error ^too --error handler$", &[2, 3]),
            ("--reason failed --source mail", &[4]),
            ("--since 2023-11-17", &[3, 4]),
            ("--until '2023-11-15 12:01'", &[0, 1]),
            (
                "--since 2023-11-15T14:00:00+03:00 --older-than 2023-11-17",
                &[1, 2],
            ),
            ("--where '.payload.order_id % 2 == 1'", &[1, 3]),
            (
                r#"--where '.payload.order_id == 0' --where '.metadata.reason == "expired"'"#,
                &[0, 3],
            ),
            (
                r#"--where '.error | test("smtp|late")' --type 'urn:mail:*'"#,
                &[4],
            ),
        ],
    );
}

#[test]
fn on_a_stream_of_mixed_formats() {
    check(
        stage_stream,
        &[
            ("--id 2-1 --id 1-0 --id 1-0 --id 9-9", &[0, 2]),
            ("--id 2-0 --error slow", &[]),
            ("--message-id w-2", &[2]),
            ("--reason max_retries", &[0]),
            ("--handler 'billing-*'", &[1, 2]),
            ("--handler '*'", &[0, 1, 2]),
            ("--error '(?i)^disk'", &[1, 2, 3]),
            ("--since 1d", &[3]),
            ("--older-than 1d", &[0, 1, 2]),
            ("--since 2023-11-14 --until 2023-11-15", &[0, 1]),
            (r#"--where '.format == "fields" and .payload.n > 1'"#, &[3]),
            (r#"--where '.headers["content-type"]'"#, &[0]),
            ("--where empty", &[]),
            ("--where '.payload.n? == (1, 3)'", &[1, 3]),
        ],
    );
}

#[test]
fn a_time_without_a_zone_is_local() {
    let server = Server::start();
    stage_list(&server);
    for (zone, matched) in [("UTC0", 4), ("JST-9", 5)] {
        let triage = server
            .redlq("triage dead --since '2023-11-14 14:00' --json")
            .env("TZ", zone);
        assert_has(
            &triage.run().exits(0).json(),
            json!({"total": 5, "matched": matched}),
        );
    }
}

#[test]
fn an_element_with_no_time_is_neither_old_nor_new() {
    let server = Container::List.stage(timeouts(2));
    for flags in ["--older-than 1s", "--since 7d"] {
        moves(&server, &format!("purge {DLQ} {flags} --no-archive"), 0, 0);
    }
}

#[test]
fn a_where_that_fails_selects_nothing_and_is_counted() {
    let payloads = [
        json!({"n": 5}),
        json!("text"),
        json!("more text"),
        json!([1]),
    ];
    for command in ["triage", "redrive --yes", "purge --yes --no-archive"] {
        let server =
            Container::Stream.stage(payloads.iter().map(|payload| json!({"payload": payload})));
        let line = format!("{command} {DLQ} --where '.payload.n != 4' --json");
        let report = server
            .redlq(&line)
            .run()
            .exits(0)
            .complains("--where")
            .json();
        assert_eq!(
            report[if command == "triage" {
                "matched"
            } else {
                "moved"
            }],
            1
        );
        let warnings = report["warnings"].as_array().unwrap();
        let counts = |warning: &Value| warning.as_str().unwrap().split(' ').any(|word| word == "3");
        assert!(warnings.iter().any(counts), "{report}");
    }
}

/// Two threads share the entries of a long DLQ, and a slow program makes sure that both get some.
#[test]
fn a_slow_where_judges_each_entry_of_a_long_dlq_once_and_in_order() {
    let server = Container::Stream.stage(timeouts(3000));
    let program = r#".payload.n as $n | [range(20)] | if $n % 7 == 6 then error("no \($n)") else $n % 3 == 0 end"#;
    let line = format!("{DLQ} --where '{program}'");
    let selected = (0..3000).filter(|n| n % 7 != 6 && n % 3 == 0);
    let payloads: Value = selected.map(|n| json!({"n": n})).collect();
    assert_eq!(column(&listed(&server, &line), "payload"), payloads);

    let report = summary(&server, &line);
    assert_has(&report, json!({"total": 3000, "matched": 857}));
    let warnings = report["warnings"].to_string();
    assert!(
        warnings.contains(" 428 ") && warnings.contains("no 6"),
        "{report}"
    );
}

#[test]
fn jq_keeps_big_numbers_apart_and_cannot_read_the_environment() {
    let ids = [393_087_288_629_462_191_u64, 393_087_288_629_462_192];
    let server = Container::Stream.stage(ids.map(|id| json!({"payload": {"id": id}})));
    assert_eq!(
        summary(
            &server,
            "orders:dlq --where '.payload.id == 393087288629462192'"
        )["matched"],
        1
    );
    for program in ["env.SECRET", "$ENV.SECRET"] {
        let triage = server.redlq("triage orders:dlq --group-by").arg(program);
        triage.env("SECRET", "hunter2").run().never_says("hunter2");
    }
}

#[test]
fn the_id_of_a_list_element_selects_it_and_its_twins() {
    let server = Container::List.stage([1, 2, 1].map(|n| failed(n, "boom")));
    let id = listed(&server, DLQ)[0]["id"].clone();
    moves(
        &server,
        &format!("purge {DLQ} --id {id} --no-archive"),
        2,
        0,
    );
    Container::List.assert_holds(&server, DLQ, [failed(2, "boom")]);
}

#[test]
fn a_selection_that_matches_nothing_says_so() {
    let server = Server::start();
    Babel::stage(&server, 3);
    for command in ["redrive", "purge --no-archive"] {
        let line = format!("{command} orders.dlq --cause deadbeef00 --yes");
        let output = server.redlq(&line).run().exits(0);
        assert!(output.stdout.contains("No entry matched."), "{output}");
    }
    assert_eq!(server.depth(Babel::DLQ), 3);
}
