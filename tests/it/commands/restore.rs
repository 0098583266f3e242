//! Restore checks the whole file first: it forgives what editors and crashes do, and refuses damage.

use serde_json::json;

use crate::support::{Container, DLQ, Server, assert_has, moves, read_file, timeouts, write};

/// An empty server, and the lines of an archive of four entries.
fn purged(container: Container) -> (Server, Vec<String>) {
    let server = container.stage(timeouts(4));
    moves(
        &server,
        "purge orders:dlq --all --archive whole.jsonl",
        4,
        0,
    );
    server.cmd("FLUSHALL");
    let lines = read_file(&server, "whole.jsonl")
        .lines()
        .map(str::to_owned)
        .collect();
    (server, lines)
}

fn save(server: &Server, content: impl AsRef<[u8]>) {
    std::fs::write(server.folder().join("a.jsonl"), content).unwrap();
}

#[test]
fn crlf_a_bom_and_blank_lines_restore_the_same() {
    for container in Container::ALL {
        let (server, lines) = purged(container);
        for (start, separator, end) in [
            ("", "\r\n", "\r\n"),
            ("\u{feff}", "\n", "\n"),
            ("\n\n", "\n \t\n", "\n\n\n"),
            ("\u{feff}\r\n", "\r\n\r\n", "\r\n "),
            ("", "\n", ""),
        ] {
            save(&server, format!("{start}{}{end}", lines.join(separator)));
            assert_has(
                &moves(&server, "restore a.jsonl", 4, 0).json(),
                json!({"warnings": []}),
            );
            container.assert_holds(&server, DLQ, timeouts(4));
            server.cmd("FLUSHALL");
        }
    }
}

#[test]
fn a_last_line_cut_off_by_a_crash_is_reported_and_the_rest_restored() {
    let (server, lines) = purged(Container::Stream);
    let (last, whole) = lines.split_last().unwrap();
    for cut in [1, last.len() / 2, last.len() - 1] {
        save(&server, format!("{}\n{}", whole.join("\n"), &last[..cut]));
        let report = moves(&server, "restore a.jsonl", 3, 0)
            .complains(&format!("line {}", lines.len()))
            .json();
        assert_ne!(report["warnings"], json!([]));
        Container::Stream.assert_holds(&server, DLQ, timeouts(3));
        server.cmd("FLUSHALL");
    }
}

#[test]
fn damage_is_refused_with_its_line_number_before_anything_is_restored() {
    let (server, lines) = purged(Container::Stream);
    let (at, good) = (lines.len() - 2, &lines[lines.len() - 2]);
    let deep = "[".repeat(100_000);
    for damaged in [
        &good[..good.len() / 2],
        "not json",
        "{}",
        "[1]",
        "\0\0\0",
        &good.repeat(2),
        &deep,
    ] {
        let mut lines = lines.clone();
        lines[at] = damaged.to_owned();
        save(&server, format!("\n{}\n", lines.join("\n")));
        write(&server, "restore a.jsonl")
            .exits(3)
            .says(&format!("line {}", at + 2));
        assert_eq!(server.keys(), [""; 0]);
    }
}

#[test]
fn a_last_line_that_is_whole_but_wrong_is_damage() {
    let (server, lines) = purged(Container::List);
    for last in ["{}\n", "{}", "not json\n"] {
        save(&server, format!("{}\n{last}", lines.join("\n")));
        write(&server, "restore a.jsonl")
            .exits(3)
            .says(&format!("line {}", lines.len() + 1));
        assert_eq!(server.keys(), [""; 0]);
    }
}

#[test]
fn an_archive_from_a_newer_release_is_not_called_damaged() {
    let (server, lines) = purged(Container::List);
    save(&server, lines.join("\n").replace(r#""v":1"#, r#""v":4"#));
    write(&server, "restore a.jsonl")
        .exits(3)
        .says("upgrade")
        .never_says("damaged")
        .never_says("delete");
    assert_eq!(server.keys(), [""; 0]);
}

#[test]
fn what_is_not_an_archive_is_refused() {
    let server = Container::Stream.stage(timeouts(2));
    server
        .shell("redlq triage orders:dlq -o jsonl > triage.jsonl; printf hello > note.txt")
        .run()
        .exits(0);
    let before = server.dump();
    for path in ["triage.jsonl", "note.txt", "absent.jsonl", "."] {
        write(&server, &format!("restore {path}"))
            .exits(3)
            .says(path);
    }
    assert_eq!(server.dump(), before);
}

#[test]
fn a_destination_of_another_type_is_refused() {
    for (container, occupy) in [
        (Container::Stream, "RPUSH orders:dlq x"),
        (Container::List, "XADD orders:dlq * a b"),
    ] {
        let (server, _) = purged(container);
        server.cmds(&format!("{occupy}; SET counter 1"));
        let before = server.dump();
        write(&server, "restore whole.jsonl").exits(3).says(DLQ);
        write(&server, "restore whole.jsonl --to counter")
            .exits(3)
            .says("counter");
        assert_eq!(server.dump(), before);
    }
}

#[test]
fn archives_joined_end_to_end_restore_each_to_its_own_dlq() {
    let server = Container::Stream.stage(timeouts(2));
    Container::List.add(&server, "mail:dlq", timeouts(3));
    moves(&server, "purge orders:dlq --all --archive 1.jsonl", 2, 0);
    moves(&server, "purge mail:dlq --all --archive 2.jsonl", 3, 0);
    let stayed = "{\"v\":1,\"not_removed\":[2]}\n";
    save(
        &server,
        read_file(&server, "1.jsonl") + stayed + &read_file(&server, "2.jsonl"),
    );
    let plan = server.redlq("restore a.jsonl --yes").run().exits(0);
    plan.prints("4 entries from a.jsonl to mail:dlq, orders:dlq");
    Container::Stream.assert_holds(&server, DLQ, timeouts(1));
    Container::List.assert_holds(&server, "mail:dlq", timeouts(3));
}

#[test]
fn an_empty_file_is_pointed_out() {
    let server = Server::start();
    save(&server, "\n");
    moves(&server, "restore a.jsonl", 0, 0).complains("empty");
}

#[test]
fn entries_whose_only_time_was_their_id_are_said_to_be_young_again() {
    for (time, is_warned) in [("", true), ("failed_at 2023-11-14T22:13:20Z", false)] {
        let server = Server::start();
        server.cmd(&format!(
            "XADD {DLQ} 1700000000000-0 payload 1 error boom {time}"
        ));
        moves(&server, "purge orders:dlq --all --archive a.jsonl", 1, 0);
        let output = moves(&server, "restore a.jsonl", 1, 0);
        assert_eq!(output.stderr.contains("age counts from now"), is_warned);
    }
}
