//! Purge deletes nothing that its archive lacks, and restore gives every byte back.

use serde_json::json;

use crate::support::{
    Container, DLQ, Server, Signal, assert_has, assert_nothing_lost, assert_same, contents, failed,
    fields, moves, timeouts, wait_until,
};

fn awkward_bytes() -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(11);
    let noise = (0..50).map(|length| {
        std::iter::repeat_with(|| random.u8(..))
            .take(length * 7)
            .collect()
    });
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
    chosen
        .into_iter()
        .map(<[u8]>::to_vec)
        .chain(noise)
        .chain([(0..=255).collect()])
        .collect()
}

#[test]
fn purge_then_restore_gives_back_every_entry_byte_for_byte() {
    let odd = |bytes: Vec<u8>| fields(&[(&bytes[..], &bytes[..]), (b"a", b"1"), (&bytes, b"2")]);
    for (container, key) in Container::OF_DLQS
        .into_iter()
        .flat_map(|container| [(container, "a dlq"), (container, "dlq\n死信")])
    {
        let server = Server::start();
        container.append(
            &server,
            key,
            awkward_bytes()
                .into_iter()
                .map(odd)
                .chain(container.captured())
                .collect(),
        );
        let before = contents(&server, key);
        let report = moves(&server, &format!("purge '{key}' --all"), before.len(), 0).json();
        assert_eq!(server.depth(key), 0);
        moves(
            &server,
            &format!("restore {}", report["archive"]),
            before.len(),
            0,
        );
        assert_same(&contents(&server, key), &before);
    }
}

#[test]
fn restore_appends_behind_what_is_there() {
    for container in Container::OF_DLQS {
        let server = container.stage([failed(0, "old"), failed(1, "kept"), failed(2, "old")]);
        moves(
            &server,
            "purge orders:dlq --error old --archive a.jsonl",
            2,
            0,
        );
        moves(&server, "restore a.jsonl --dry-run", 2, 0);
        moves(&server, "restore a.jsonl", 2, 0);
        // A member of a sorted set gets its score back, and with that its place.
        let mut expected = [failed(1, "kept"), failed(0, "old"), failed(2, "old")];
        if container == Container::SortedSet {
            expected.swap(0, 1);
        }
        container.assert_holds(&server, DLQ, expected);
    }
}

#[test]
fn what_arrives_while_the_question_is_open_is_not_purged() {
    for container in Container::OF_DLQS {
        let server = container.stage(timeouts(3));
        let mut terminal = server
            .redlq("purge orders:dlq --all --no-archive")
            .on_terminal();
        terminal.expect("[y/N]");
        container.add(&server, DLQ, [failed(9, "unseen")]);
        terminal.type_in("y\n");
        terminal.wait().exits(0);
        container.assert_holds(&server, DLQ, [failed(9, "unseen")]);
    }
}

#[test]
fn with_the_disk_full_nothing_is_deleted_that_the_archive_lacks() {
    // A file size limit fails a write part way, as a full disk does. Unless its signal is ignored,
    // it also kills the process there.
    for container in Container::OF_DLQS {
        let server = container.stage(timeouts(3000));
        for (run, (trap, blocks)) in [("trap '' XFSZ;", 4), ("trap '' XFSZ;", 150), ("", 100)]
            .iter()
            .enumerate()
        {
            let before = contents(&server, DLQ);
            let line = format!(
                "{trap} ulimit -c 0; ulimit -f {blocks}; exec redlq purge {DLQ} --all --yes --json"
            );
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
    for container in Container::OF_DLQS {
        let server = container.stage(timeouts(5000));
        let before = contents(&server, DLQ);
        let run = server
            .redlq("purge orders:dlq --all --archive a.jsonl --yes")
            .spawn();
        wait_until("the first deletion", || server.depth(DLQ) < before.len());
        run.stop(Signal::KILL);
        wait_until("its last command", || {
            server.info("connected_clients").unwrap() == "1"
        });
        assert_nothing_lost(&server, &before, "a.jsonl");
    }
}
