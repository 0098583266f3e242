//! What a plan counted is what moves, whatever happens to the queue before the user says `y`.

use super::actions::incident;
use super::driver::{Console, ENTER};
use crate::support::{Container, DLQ, QUEUE, Server, archived, text};

/// Plans a purge of a list, lets `meanwhile` happen, and gives what is left after `y`.
fn left_after_a_purge(before: &str, meanwhile: &str, result: &str) -> Vec<String> {
    let server = Server::start();
    server.cmds(before);
    let mut console = Console::open(&server, "q.dlq");
    console.shows("1 error").press("p", "Would purge 3 entries");
    server.cmds(meanwhile);
    console.agree(result);
    console.quit();
    server
        .list("q.dlq")
        .iter()
        .map(|bytes| text(bytes))
        .collect()
}

#[test]
fn elements_that_are_pushed_in_front_of_the_planned_ones_stay() {
    let left = left_after_a_purge("LPUSH q.dlq a b c", "LPUSH q.dlq x y", "Purged 3 entries");
    assert_eq!(left, ["y", "x"]);
}

#[test]
fn new_elements_do_not_fill_the_gap_that_planned_ones_have_left() {
    let meanwhile = "RPUSH q.dlq x y; LTRIM q.dlq -3 -1";
    let left = left_after_a_purge("RPUSH q.dlq a b c", meanwhile, "Purged 1 entry");
    assert_eq!(left, ["x", "y"]);
}

#[test]
fn no_more_identical_elements_go_than_were_counted() {
    let left = left_after_a_purge("RPUSH q.dlq a a b", "RPUSH q.dlq a b", "Purged 3 entries");
    assert_eq!(left, ["a", "b"]);
}

#[test]
fn an_export_holds_what_its_plan_counted() {
    let server = Server::start();
    server.cmd("LPUSH q.dlq a b c");
    let mut console = Console::open(&server, "q.dlq");
    console.shows("1 error").press("x", "Export to");
    console.press("\x15out.jsonl\r", "Would export 3 entries");
    server.cmd("LPUSH q.dlq x y");
    console.agree("Exported 3 entries");
    let lines = archived(&server, "out.jsonl");
    let values = Vec::from_iter(lines.iter().map(|fields| text(&fields[0].1)));
    assert_eq!(values, ["c", "b", "a"]);
}

#[test]
fn a_repair_leaves_what_broke_after_its_plan() {
    let server = Server::start();
    server.cmds(
        "XADD pay 1-1 a b; XADD pay 2-1 a b; XGROUP CREATE pay g 0;
         XREADGROUP GROUP g w STREAMS pay >; XDEL pay 2-1",
    );
    let mut console = Console::open(&server, "--match pay");
    console.shows("ORPHANS").press("3", "orphaned-pel-entry");
    console.press("r", "Would ack 1 entry");
    server.cmd("XDEL pay 1-1");
    console.agree("Acked 1 entry");
    assert_eq!(server.pending("pay", "g")[0].id, "1-1");
}

#[test]
fn a_redrive_to_several_groups_can_be_allowed() {
    let server = incident(Container::Stream);
    server.create_group(QUEUE, "billing");
    server.create_group(QUEUE, "shipping");
    let mut console = Console::open(&server, DLQ);
    console.shows("2 errors").press("r", "Press a to allow it");
    console
        .press("a", "> --fan-out")
        .press(ENTER, "Would move 5");
    console.agree("Moved 5 entries");
    console.quit().prints("--fan-out");
}

#[test]
fn marks_outlast_a_filter_and_a_plan_shows_its_whole_filter() {
    let server = incident(Container::List);
    let mut console = Console::open(&server, DLQ);
    console.shows("2 errors").press(ENTER, "5 jobs");
    console
        .press(" ", "1 marked")
        .press("/bonn\r", "“bonn”, 1 marked");
    console.press("p", "hides every marked job");
    console
        .press(" ", "2 marked (1 not shown)")
        .press("p", "Would purge 2");
    console.quit();

    let mut console = Console::open(&server, DLQ);
    console.shows("2 errors").press(" ", "*");
    console
        .press("/bonn\r", "1 error")
        .press("p", "Would purge 1");
    console
        .shows("plan matching “bonn”")
        .shows("contains(\"bonn\")");
    console.quit();
}
