//! Purge deletes nothing that its archive lacks, and restore gives every byte back.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::stage::{
    Container, DLQ, archived, assert_has, assert_same, contents, failed, files, moves, read_file, timeouts,
    write,
};
use crate::support::{Babel, Fields, Server, Signal, captures, fields, wait_until};

fn awkward_bytes() -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(11);
    let noise = (0..50).map(|length| std::iter::repeat_with(|| random.u8(..)).take(length * 7).collect());
    let chosen: [&[u8]; 8] = [
        b"",
        b"twin",
        b"twin",
        b"\r\n",
        b"\xef\xbb\xbf",
        b"\xed\xa0\x80",
        "\u{2028}\0\"\\".as_bytes(),
        b"AP8=",
    ];
    chosen.into_iter().map(<[u8]>::to_vec).chain(noise).chain([(0..=255).collect()]).collect()
}

#[test]
fn purge_then_restore_gives_back_every_entry_byte_for_byte() {
    let server = Server::start();
    let odd = awkward_bytes()
        .into_iter()
        .map(|bytes| fields(&[(&bytes[..], &bytes[..]), (b"a", b"1"), (&bytes, b"2")]));
    server.xadd_all("stream dlq", odd.chain(captures("eggai").into_iter().map(|capture| capture.fields)));
    let real = captures("babelqueue").into_iter().map(|capture| capture.element);
    server.rpush_all("list\n死信", awkward_bytes().into_iter().chain(real));

    for key in ["stream dlq", "list\n死信"] {
        let before = contents(&server, key);
        let report = moves(&server, &format!("purge '{key}' --all"), before.len(), 0).json();
        assert_eq!(server.depth(key), 0);
        moves(&server, &format!("restore {}", report["archive"]), before.len(), 0);
        assert_same(&contents(&server, key), &before);
    }
}

#[test]
fn restore_appends_behind_what_is_there() {
    for container in Container::BOTH {
        let server = container.stage([failed(0, "old"), failed(1, "kept"), failed(2, "old")]);
        moves(&server, "purge orders:dlq --error old --archive a.jsonl", 2, 0);
        moves(&server, "restore a.jsonl --dry-run", 2, 0);
        moves(&server, "restore a.jsonl", 2, 0);
        container.assert_holds(&server, DLQ, [failed(1, "kept"), failed(0, "old"), failed(2, "old")]);
    }
}

#[test]
fn the_default_archive_is_a_new_private_file_of_json_lines() {
    let server = Container::List.stage(timeouts(3));
    let url = server.user("oncall", "~* +@all");
    for n in 0..3 {
        let line = format!("umask 0; redlq purge {DLQ} --where '.payload.n == {n}' --yes --url {url}");
        server.shell(&line).run().exits(0).says("redlq restore");
    }
    assert_eq!(files(&server).len(), 3, "runs within one second get a file each");
    for name in files(&server) {
        assert_eq!(server.folder().join(&name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let archive = read_file(&server, &name);
        assert!(archive.lines().all(|line| serde_json::from_str::<Value>(line).unwrap().is_object()));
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
            write(&server, &format!("{command} --archive {path}")).exits(3).says(path);
        }
    }
    assert_eq!((server.dump(), read_file(&server, "taken").as_str()), (before, "precious"));
    assert_eq!(files(&server), ["link", "taken"]);
}

#[test]
fn no_file_is_left_when_none_is_wanted_or_nothing_is_deleted() {
    let server = Container::Stream.stage(timeouts(3));
    let reader = server.user("reader", "~* +@read");
    moves(&server, &format!("purge {DLQ} --all --dry-run --url {reader}"), 3, 0);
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
    server.redlq(&format!("purge {DLQ} --id {id}")).run().exits(3).says("--yes");
    for (answer, left) in [("n\n", 3), ("y\n", 0)] {
        let mut terminal = server.redlq("purge orders:dlq --all --archive a.jsonl").on_terminal();
        terminal.expect("[y/N]");
        terminal.type_in(answer);
        terminal.wait();
        assert_eq!(server.depth(DLQ), left);
    }
    server.redlq("restore a.jsonl").run().exits(3).says("--yes");
    assert_eq!(server.depth(DLQ), 0);
}

#[test]
fn what_arrives_while_the_question_is_open_is_not_purged() {
    for container in Container::BOTH {
        let server = container.stage(timeouts(3));
        let mut terminal = server.redlq("purge orders:dlq --all --no-archive").on_terminal();
        terminal.expect("[y/N]");
        container.add(&server, DLQ, [failed(9, "unseen")]);
        terminal.type_in("y\n");
        terminal.wait().exits(0);
        container.assert_holds(&server, DLQ, [failed(9, "unseen")]);
    }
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
    moves(&server, "purge queues:orders.dlq --where '.payload.order_id > 0' --archive a.jsonl", 2, 0);
    assert_eq!(server.depth("queues:orders.dlq:notify"), 1);
    moves(&server, "restore a.jsonl", 2, 0);
    assert_eq!(server.depth("queues:orders.dlq:notify"), 3);
}

/// Asserts that the archive, if any, opens with all that has left the head of the DLQ.
#[track_caller]
pub fn assert_nothing_lost(server: &Server, before: &[Fields], archive: &str) {
    let left = contents(server, DLQ);
    let (gone, rest) = before.split_at(before.len() - left.len());
    assert_same(&left, rest);
    if !gone.is_empty() {
        let saved = archived(server, archive);
        assert!(saved.len() >= gone.len(), "{} deleted, but {} archived", gone.len(), saved.len());
        assert_same(&saved, &before[..saved.len()]);
    }
}

#[test]
fn with_the_disk_full_nothing_is_deleted_that_the_archive_lacks() {
    // A file size limit fails a write part way, as a full disk does. Unless its signal is ignored,
    // it also kills the process there.
    for container in Container::BOTH {
        let server = container.stage(timeouts(3000));
        for (run, (trap, blocks)) in
            [("trap '' XFSZ;", 4), ("trap '' XFSZ;", 150), ("", 100)].iter().enumerate()
        {
            let before = contents(&server, DLQ);
            let line =
                format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec redlq purge {DLQ} --all --yes --json");
            let output = server.shell(&format!("{line} --archive full-{run}")).run();
            if !trap.is_empty() {
                let report = output.exits(3).says(&format!("full-{run}")).json();
                assert_has(&report, json!({"moved": before.len() - server.depth(DLQ)}));
            }
            assert_ne!(server.depth(DLQ), 0);
            assert_nothing_lost(&server, &before, &format!("full-{run}"));
        }
    }
}

#[test]
fn killed_while_deleting_nothing_is_lost() {
    for container in Container::BOTH {
        let server = container.stage(timeouts(5000));
        let before = contents(&server, DLQ);
        let run = server.redlq("purge orders:dlq --all --archive a.jsonl --yes").spawn();
        wait_until("the first deletion", || server.depth(DLQ) < before.len());
        run.stop(Signal::KILL);
        wait_until("its last command", || server.info("connected_clients").unwrap() == "1");
        assert_nothing_lost(&server, &before, "a.jsonl");
    }
}
