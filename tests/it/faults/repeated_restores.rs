//! A restore adds only what the DLQ does not hold, however often and after whatever it is run.

use serde_json::json;

use crate::support::{
    Container, DLQ, Filter, Output, Proxy, Rig, Server, Signal, assert_each_once, failed, fill,
    moves, numbers_archived, numbers_in, scripts, words, write,
};

const RESTORE: &str = "restore a.jsonl --yes --json";
/// Several batches.
const COUNT: usize = 1500;

/// Leaves the server empty, and the messages `0..count` in `a.jsonl`.
fn archive(server: &Server, container: Container, count: usize) {
    fill(server, container, DLQ, 0..count);
    moves(server, "purge orders:dlq --all --archive a.jsonl", count, 0);
    server.cmd("FLUSHALL");
}

#[test]
fn a_second_restore_adds_nothing_and_says_how_many_it_passed_over() {
    for container in Container::ALL {
        let server = Server::start();
        archive(&server, container, 7);
        moves(&server, "restore a.jsonl", 7, 0);
        let output = write(&server, "restore a.jsonl");
        assert_each_once(&numbers_in(&server, DLQ), 0..7, &output);
        assert_eq!(output.exits(0).json()["moved"], 0);

        let output = server.redlq("restore a.jsonl --yes").run().exits(0);
        let said = format!("{}{}", output.stdout, output.stderr).to_lowercase();
        let tells = |line: &str| line.contains("already") && line.contains('7');
        assert!(said.lines().any(tells), "{output}");
    }
}

#[test]
fn again_appends_regardless() {
    for container in Container::ALL {
        let server = Server::start();
        archive(&server, container, 3);
        moves(&server, "restore a.jsonl", 3, 0);
        moves(&server, "restore a.jsonl --again", 3, 0);
        assert_eq!(numbers_in(&server, DLQ), [0, 1, 2, 0, 1, 2]);
    }
}

#[test]
fn an_interrupted_restore_with_again_is_not_called_safe_to_repeat() {
    let rig = Rig::single();
    archive(&rig.site, Container::List, COUNT);
    let mut run = rig.hold_once("restore a.jsonl --again --yes", |site| site.depth(DLQ) > 0);
    run.signal(Signal::INT);
    run.finish().exits(130).never_says("again is safe");
}

#[test]
fn identical_entries_are_counted() {
    for container in Container::ALL {
        let twins = |count| vec![failed(0, "timeout"); count];
        let server = container.stage(twins(5));
        moves(&server, "purge orders:dlq --all --archive a.jsonl", 5, 0);
        container.add(&server, DLQ, twins(2));
        let output = write(&server, "restore a.jsonl").exits(0);
        container.assert_holds(&server, DLQ, twins(5));
        assert_eq!(output.json()["moved"], 3);
    }
}

#[test]
fn two_restores_at_once_and_a_rerun_add_each_entry_once() {
    for container in Container::ALL {
        let rig = Rig::single();
        archive(&rig.site, container, COUNT);
        let mut runs = [rig.start(RESTORE), rig.start(RESTORE)];
        while runs.iter().any(|run| !run.is_over()) {
            for run in runs.iter_mut().filter(|run| !run.is_over()) {
                run.advance();
            }
        }
        let mut moved = 0;
        for output in runs
            .map(|run| run.finish())
            .into_iter()
            .chain([rig.run(RESTORE).exits(0)])
        {
            assert!([0, 3].contains(&output.code), "{output}");
            moved += output.json()["moved"].as_u64().unwrap();
        }
        assert_each_once(&numbers_in(&rig.site, DLQ), 0..COUNT, "after the rerun");
        assert_eq!(moved, COUNT as u64);
    }
}

#[test]
fn a_restore_whose_first_batch_arrives_after_another_has_ended_adds_nothing() {
    for container in Container::ALL {
        let rig = Rig::single();
        archive(&rig.site, container, COUNT);
        let late = rig.start(RESTORE);
        rig.run(RESTORE).exits(0);
        let output = late.finish();
        assert_each_once(&numbers_in(&rig.site, DLQ), 0..COUNT, &output);
        assert_eq!(output.json()["moved"], 0);
    }
}

/// A purge into `a.jsonl` that ended with one batch both archived and still in the DLQ.
fn after_a_broken_purge(container: Container) -> Rig<Server> {
    let rig = Rig::single();
    fill(&rig.site, container, DLQ, 0..COUNT);
    let mut run = rig.start("purge orders:dlq --all --archive a.jsonl --yes");
    loop {
        let gone = COUNT - rig.site.depth(DLQ);
        if gone > 0 && numbers_archived(&rig.site.folder().join("a.jsonl")).len() > gone {
            break;
        }
        assert!(
            !run.is_over(),
            "no batch was archived before it was deleted"
        );
        run.advance();
    }
    run.kill();
    rig
}

#[test]
fn two_archives_that_share_a_batch_restore_it_once() {
    for container in Container::ALL {
        let rig = after_a_broken_purge(container);
        write(&rig.site, "purge orders:dlq --all --archive b.jsonl").exits(0);
        write(&rig.site, "restore a.jsonl").exits(0);
        let output = write(&rig.site, "restore b.jsonl").exits(0);
        assert_each_once(&numbers_in(&rig.site, DLQ), 0..COUNT, output);
    }
}

#[test]
fn the_archive_of_a_killed_list_purge_doubles_nothing() {
    let rig = after_a_broken_purge(Container::List);
    let output = write(&rig.site, "restore a.jsonl").exits(0);
    assert_each_once(&numbers_in(&rig.site, DLQ), 0..COUNT, output);
}

#[test]
fn a_restore_that_filled_the_memory_of_an_evicting_server_goes_on_without_doubling() {
    for container in Container::ALL {
        let padded = |n| json!({"payload": {"n": n}, "dlq_error": "x".repeat(4000)});
        let server = container.stage((0..COUNT).map(padded));
        moves(
            &server,
            "purge orders:dlq --all --archive a.jsonl",
            COUNT,
            0,
        );
        let used: usize = server.info("used_memory").unwrap().parse().unwrap();
        server.cmd("CONFIG SET maxmemory-policy volatile-lru");
        server.cmd(&format!("CONFIG SET maxmemory {}", used + (3 << 20)));
        write(&server, "restore a.jsonl").exits(3);
        assert!((1..COUNT).contains(&server.depth(DLQ)));

        // The server is still full, so this command evicts every key that has a TTL.
        server.cmds("CONFIG SET maxmemory 1; PING; CONFIG SET maxmemory 0");
        let output = write(&server, "restore a.jsonl").exits(0);
        assert_each_once(&numbers_in(&server, DLQ), 0..COUNT, output);
    }
}

#[test]
fn a_dlq_that_was_deleted_after_an_interrupted_restore_is_restored_whole() {
    for container in Container::ALL {
        let rig = Rig::single();
        archive(&rig.site, container, COUNT);
        let mut run = rig.hold_once(RESTORE, |site| site.depth(DLQ) > 0);
        run.signal(Signal::INT);
        run.finish().exits(130);
        rig.site.cmd("DEL orders:dlq");

        let output = rig.run(RESTORE).exits(0);
        assert_each_once(&numbers_in(&rig.site, DLQ), 0..COUNT, &output);
        assert_eq!(output.json()["moved"], COUNT);
    }
}

/// Runs a restore through a proxy, and does `meanwhile` just before the first command that is selected.
fn restore_with(
    stage: impl FnOnce(&Server),
    command: Filter,
    meanwhile: impl FnOnce(&Server),
) -> (Server, Output) {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    stage(&server);
    let calls = proxy.intercept(command);
    let mut run = server
        .redlq(&format!("{RESTORE} --url redis://127.0.0.1:{port}"))
        .spawn();
    let first = calls.next(|| !run.is_running()).unwrap();
    meanwhile(&server);
    drop(first);
    while calls.next(|| !run.is_running()).is_some() {}
    let output = run.wait();
    (server, output)
}

fn restored(server: &Server) {
    archive(server, Container::List, 5);
    moves(server, "restore a.jsonl", 5, 0);
}

#[test]
fn a_push_to_the_head_during_the_count_doubles_nothing() {
    let stage = |server: &Server| {
        restored(server);
        server.cmd("LPUSH orders:dlq early");
    };
    let (server, output) = restore_with(
        stage,
        |words| words[0] == b"LRANGE",
        |server| server.cmds("LPUSH orders:dlq late"),
    );
    assert_eq!(output.exits(0).json()["moved"], 0);
    assert_eq!(server.depth(DLQ), 7);
}

#[test]
fn entries_that_vanish_after_they_were_counted_are_reported() {
    let stage = |server: &Server| {
        restored(server);
        server.cmd("RPOP orders:dlq");
    };
    let (server, output) = restore_with(stage, scripts, |server| server.cmds("DEL orders:dlq"));
    output.says("keep the archive");
    moves(&server, "restore a.jsonl", 4, 0);
}

#[test]
fn two_restores_at_once_write_an_entry_of_very_many_fields_once() {
    let stage = |server: &Server| {
        server.send::<()>(words("XADD orders:dlq *").arg((0..4200).collect::<Vec<_>>()));
        moves(server, "purge orders:dlq --all --archive a.jsonl", 1, 0);
    };
    let (server, output) = restore_with(
        stage,
        |words| words[0] == b"XADD",
        |server| drop(moves(server, "restore a.jsonl", 1, 0)),
    );
    output.exits(3);
    assert_eq!(server.depth(DLQ), 1);
}
