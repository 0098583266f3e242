//! Memory stays bounded, in redlq and in the server, on inputs too large for the quick tests.

use std::io::{Seek, SeekFrom, Write};

use crate::support::{Container, DLQ, Server, fill, peak_memory, staged, wait_until, words};

const MIB: usize = 1 << 20;

fn figure(server: &Server, name: &str) -> usize {
    server.info(name).unwrap().parse().unwrap()
}

/// A DLQ of 10,000 small entries, followed by 600 of 1 MiB.
fn small_then_large(container: Container) -> Server {
    let server = Server::start();
    fill(&server, container, DLQ, 0..10_000);
    let large = vec![(b"payload".to_vec(), vec![b'x'; MIB])];
    for _ in 0..600 {
        container.append(&server, DLQ, vec![large.clone()]);
    }
    server
}

fn assert_read_in_small_pages(container: Container) {
    let server = small_then_large(container);
    let before = figure(&server, "used_memory");
    let peak = peak_memory(&server, "triage orders:dlq --timeout 2m");
    let growth = figure(&server, "used_memory_peak").saturating_sub(before) / MIB;
    println!("{container:?}: redlq took {peak} MiB, and the server grew by {growth} MiB");
    assert!(peak < 128 && growth < 100);
}

#[test]
fn large_entries_after_small_ones_are_read_in_small_pages_from_a_stream() {
    assert_read_in_small_pages(Container::Stream);
}

#[test]
fn large_entries_after_small_ones_are_read_in_small_pages_from_a_list() {
    assert_read_in_small_pages(Container::List);
}

#[test]
fn triage_does_not_make_the_server_evict_the_dlq() {
    let server = small_then_large(Container::Stream);
    let room = figure(&server, "used_memory") + 100 * MIB;
    server.cmds(&format!(
        "CONFIG SET maxmemory-policy allkeys-lru; CONFIG SET maxmemory {room}"
    ));
    let mut run = server
        .redlq("triage orders:dlq --json --limit 0 --timeout 2m")
        .spawn();
    // A server evicts when it is sent a command, as a live one always is.
    wait_until("triage to end", || {
        server.cmd("PING");
        !run.is_running()
    });
    assert_eq!(server.depth(DLQ), 10_600, "the DLQ was evicted");
    assert_eq!(run.wait().exits(0).json()["matched"], 10_600);
}

#[test]
fn an_archive_line_of_three_gibibytes_is_refused_at_a_stated_limit() {
    let server = Server::start();
    let mut file = std::fs::File::create(server.folder().join("a.jsonl")).unwrap();
    file.write_all(br#"{"v":1,"n":1,"key":"orders:dlq","value_b64":""#)
        .unwrap();
    // The hole takes no room on the disk.
    file.seek(SeekFrom::Start(3 << 30)).unwrap();
    file.write_all(b"\"}\n").unwrap();

    let script = "ulimit -c 0; ulimit -v 3145728; exec redlq restore a.jsonl --yes";
    let output = server.shell(script).run().exits(3).says("line 1");
    assert!(
        output.mentions("MiB") || output.mentions("GiB"),
        "no limit is stated in {output}"
    );
    assert_eq!(server.keys(), [""; 0]);
}

#[test]
fn matching_every_key_takes_no_more_memory_among_a_million_strings() {
    let server = staged("G");
    let lines = ["audit --match '*'", "status --match '*'"];
    let [few, many] = [100_000, 1_000_000].map(|count| {
        let script = "for n = 1, ARGV[1] do redis.call('SET', 'session:' .. n, 'x') end";
        server.send::<()>(words("EVAL").arg(script).arg(0).arg(count));
        lines.map(|line| peak_memory(&server, line))
    });
    for ((line, few), many) in lines.iter().zip(few).zip(many) {
        assert!(many <= few + 16, "{line} grew from {few} to {many} MiB");
    }
}

#[test]
fn a_million_lists_are_counted_in_flat_memory() {
    let server = Server::start();
    server.create_group("s", "g");
    let script =
        "for n = ARGV[1], ARGV[1] + 99999 do redis.call('RPUSH', 'recent:user:' .. n, 'x') end";
    for start in (0..1_000_000).step_by(100_000) {
        server.send::<()>(redis::cmd("EVAL").arg(script).arg(0).arg(start));
    }
    assert!(peak_memory(&server, "audit --match * --outfile out.txt") < 64);
    let report = std::fs::read_to_string(server.folder().join("out.txt")).unwrap();
    assert!(report.contains("recent:user:* ×1,000,000"), "{report}");
}
