//! The archive that purge writes, its consent, and the entries that it spares.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{
    Babel, Container, DLQ, Server, archived, files, moves, read_file, timeouts, write,
};

#[test]
fn the_default_archive_is_a_new_private_file_of_json_lines() {
    let server = Container::List.stage(timeouts(3));
    let url = server.user("oncall", "~* +@all");
    for n in 0..3 {
        let line =
            format!("umask 0; redlq purge {DLQ} --where '.payload.n == {n}' --yes --url {url}");
        server.shell(&line).run().exits(0).says("redlq restore");
    }
    assert_eq!(
        files(&server).len(),
        3,
        "runs within one second get a file each"
    );
    for name in files(&server) {
        assert_eq!(
            server
                .folder()
                .join(&name)
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
        let archive = read_file(&server, &name);
        assert!(
            archive
                .lines()
                .all(|line| serde_json::from_str::<Value>(line).unwrap().is_object())
        );
        assert!(!archive.contains("oncall-secret"));
    }
}

#[test]
fn an_archive_that_cannot_be_made_stops_everything() {
    let server = Container::Stream.stage(timeouts(3));
    std::fs::write(server.folder().join("taken"), "precious").unwrap();
    std::os::unix::fs::symlink("nowhere", server.folder().join("link")).unwrap();
    let before = server.dump();
    for command in ["purge orders:dlq --all", "redrive orders:dlq"] {
        for path in ["taken", "link", "no/such/folder", "."] {
            write(&server, &format!("{command} --archive {path}"))
                .exits(3)
                .says(path);
        }
    }
    assert_eq!(
        (server.dump(), read_file(&server, "taken").as_str()),
        (before, "precious")
    );
    assert_eq!(files(&server), ["link", "taken"]);
}

#[test]
fn no_file_is_left_when_none_is_wanted_or_nothing_is_deleted() {
    let server = Container::Stream.stage(timeouts(3));
    let reader = server.user("reader", "~* +@read");
    moves(
        &server,
        &format!("purge {DLQ} --all --dry-run --url {reader}"),
        3,
        0,
    );
    moves(&server, "purge orders:dlq --error absent", 0, 0);
    moves(&server, "purge missing --all", 0, 0);
    write(&server, "purge missing --all --must-exist").exits(3);
    moves(&server, "purge orders:dlq --all --no-archive", 3, 0);
    assert_eq!(files(&server), [""; 0]);
}

#[test]
fn purge_and_restore_need_consent() {
    let server = Container::Stream.stage(timeouts(3));
    let id = server.stream(DLQ)[0].id.clone();
    server
        .redlq(&format!("purge {DLQ} --id {id}"))
        .run()
        .exits(3)
        .says("--yes");
    for (answer, left) in [("n\n", 3), ("y\n", 0)] {
        let mut terminal = server
            .redlq("purge orders:dlq --all --archive a.jsonl")
            .on_terminal();
        terminal.expect("[y/N]");
        terminal.type_in(answer);
        terminal.wait();
        assert_eq!(server.depth(DLQ), left);
    }
    server.redlq("restore a.jsonl").run().exits(3).says("--yes");
    assert_eq!(server.depth(DLQ), 0);
}

#[test]
fn entries_that_a_group_of_the_dlq_has_not_finished_need_take_unread() {
    let server = Container::Stream.stage(timeouts(3));
    server.create_group(DLQ, "alerts");
    let read = server.read_group(DLQ, "alerts", "pager", 2);
    server.cmd(&format!("XACK {DLQ} alerts {}", read[0].id));
    moves(&server, "purge orders:dlq --all --archive a.jsonl", 1, 2).prints("--take-unread");
    assert_eq!(archived(&server, "a.jsonl").len(), 1);
    moves(&server, "purge orders:dlq --all --take-unread", 2, 0);
    assert_eq!(server.pending(DLQ, "alerts"), [], "no orphan is left");
}

#[test]
fn laravels_notify_list_stays_in_step() {
    let server = Server::start();
    server.rpush_all("queues:orders.dlq", (0..3).map(|n| Babel::new(n).dead()));
    server.rpush_all("queues:orders.dlq:notify", ["1"; 3]);
    moves(
        &server,
        "purge queues:orders.dlq --where '.payload.order_id > 0' --archive a.jsonl",
        2,
        0,
    );
    assert_eq!(server.depth("queues:orders.dlq:notify"), 1);
    moves(&server, "restore a.jsonl", 2, 0);
    assert_eq!(server.depth("queues:orders.dlq:notify"), 3);
}
