//! A run ends, and gets its work done, on a list that changes in every round trip.

use std::collections::BTreeSet;

use crate::support::{
    Container, DLQ, Distant, QUEUE, Server, assert_each_once, failed, fill, numbers_in, words,
};

const COUNT: usize = 1000;
const PATIENT: &str = "--timeout 10m";

fn push(server: &Server, command: &str, numbers: std::ops::Range<usize>) {
    let letters: Vec<_> = numbers.map(|n| failed(n, "timeout").to_string()).collect();
    server.send::<()>(words(command).arg(DLQ).arg(letters));
}

#[test]
fn triage_of_a_capped_list_with_a_live_producer_reads_at_most_twice_its_length() {
    let distant = Distant::start();
    let server = &distant.server;
    for (command, kept) in [("RPUSH", "-1000 -1"), ("LPUSH", "0 999")] {
        for each_trip in [5, 100, 400] {
            server.cmd("FLUSHALL");
            fill(server, Container::List, DLQ, 0..COUNT);
            let mut made = COUNT;
            let line = format!("triage {DLQ} -o jsonl {PATIENT}");
            let output = distant.run(&line, |_, run| {
                let rows = run.stdout().lines().count();
                assert!(
                    rows <= 2 * COUNT,
                    "{rows} rows so far, at {each_trip} by {command}"
                );
                assert!(made < COUNT + 500 * each_trip, "it chases the list");
                push(server, command, made..made + each_trip);
                server.cmd(&format!("LTRIM {DLQ} {kept}"));
                made += each_trip;
            });
            let output = output.exits(0);
            let rows = output.jsonl();
            assert!((1..=2 * COUNT).contains(&rows.len()), "{} rows", rows.len());
            let distinct: BTreeSet<_> = rows.iter().map(|row| row["id"].to_string()).collect();
            if distinct.len() < rows.len() {
                output.complains("warning");
            }
        }
    }
}

/// `meddle` changes the head before every command, and returns how many messages it has made.
fn assert_progress(mut meddle: impl FnMut(&Server, &mut Vec<usize>) -> usize) {
    let distant = Distant::start();
    let server = &distant.server;
    fill(server, Container::List, DLQ, 0..COUNT);
    let (mut made, mut popped) = (0, Vec::new());
    let line = format!("redrive {DLQ} --create --yes --json {PATIENT}");
    let output = distant.run(&line, |_, _| made = meddle(server, &mut popped));

    let moved = numbers_in(server, QUEUE);
    let originals = moved.iter().filter(|number| **number < COUNT).count();
    assert!(
        originals >= COUNT / 2,
        "{originals} of {COUNT} moved in {output}"
    );
    assert_eq!(output.json()["moved"], moved.len());
    let everywhere = [moved, popped, numbers_in(server, DLQ)];
    assert_each_once(&everywhere.concat(), 0..COUNT + made, &output);
    output.exits(0);
}

#[test]
fn redrive_makes_progress_beside_a_push_to_the_head_in_every_round_trip() {
    let mut made = 0;
    assert_progress(|server, _| {
        push(server, "LPUSH", COUNT + made..COUNT + made + 1);
        made += 1;
        assert!(made < 10 * COUNT, "it chases the list");
        made
    });
}

#[test]
fn redrive_makes_progress_beside_a_pop_from_the_head_in_every_round_trip() {
    assert_progress(|server, popped| {
        if server
            .try_cmd("LMOVE orders:dlq popped LEFT RIGHT")
            .unwrap()
            != redis::Value::Nil
        {
            popped.extend(numbers_in(server, "popped"));
            server.cmd("DEL popped");
        }
        0
    });
}
