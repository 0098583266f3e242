//! A redrive keeps ahead of a producer that trims its stream.

use crate::support::{
    Container, DLQ, QUEUE, Server, assert_each_once, fill, number_of, wait_until, words, write,
};

const DEAD: usize = 2_500;

fn produce(server: &Server, count: usize) {
    let add = words(&format!(
        r#"XADD {QUEUE} MAXLEN ~ 1000 * payload '{{"n":{DEAD}}}'"#
    ));
    server.pipeline(vec![add; count]);
}

/// The producer has sent `earlier` messages, and all of them are finished.
fn stage(earlier: usize) -> Server {
    let server = Server::start();
    produce(&server, earlier);
    server.cmd(&format!("XGROUP CREATE {QUEUE} workers $ MKSTREAM"));
    fill(&server, Container::Stream, DLQ, 0..DEAD);
    server
}

fn assert_all_are_handled(server: &Server) {
    let mut run = server.redlq(&format!("redrive {DLQ} --yes")).spawn();
    let mut handled = Vec::new();
    wait_until("the consumer to catch up", || {
        let is_over = !run.is_running();
        produce(server, 1);
        let entries = server.read_group(QUEUE, "workers", "slow", 20);
        for entry in &entries {
            server.cmd(&format!("XACK {QUEUE} workers {}", entry.id));
            handled.push(number_of(&entry.fields));
        }
        is_over && entries.len() == 1
    });
    run.wait().exits(0);
    handled.retain(|&number| number != DEAD);
    assert_each_once(&handled, 0..DEAD, "beside a producer that trims");
}

#[test]
fn before_the_cap_has_been_reached() {
    assert_all_are_handled(&stage(10));
}

#[test]
fn once_the_cap_has_been_reached() {
    assert_all_are_handled(&stage(3_000));
}

#[test]
fn after_a_deletion() {
    let server = stage(3_000);
    let id = server.stream(QUEUE).remove(500).id;
    server.cmd(&format!("XDEL {QUEUE} {id}"));
    assert_all_are_handled(&server);
}

#[test]
fn consumers_that_do_not_drain_stop_the_run_which_names_the_way_on() {
    let server = stage(0);
    let stopped = write(&server, &format!("redrive {DLQ} --watch 200ms")).exits(2);
    assert_eq!(stopped.says("--max-backlog none").json()["moved"], 500);
    write(&server, &format!("redrive {DLQ} --max-backlog none")).exits(0);
    assert_eq!(server.depth(QUEUE), DEAD);
}

#[test]
fn a_smaller_cap_that_shows_during_the_run_stops_it_with_every_original_saved() {
    let server = stage(1);
    let run = server
        .redlq(&format!("redrive {DLQ} --yes --json --watch 3s"))
        .spawn();
    wait_until("the first round", || server.depth(QUEUE) > 500);
    server.cmd(&format!("XTRIM {QUEUE} MAXLEN 300"));
    let output = run.wait();
    assert_ne!(output.code, 0, "{output}");
    let report = output.json();
    assert!(
        report["stopped"].to_string().contains("trimmed to 300"),
        "{output}"
    );
    let archive = std::fs::read_to_string(report["archive"].as_str().unwrap()).unwrap();
    assert_eq!(
        (archive.lines().count(), server.depth(DLQ)),
        (500, DEAD - 500)
    );
}
