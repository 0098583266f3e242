//! Each action shows its plan, waits for `y`, and then does what the plan said.

use serde_json::json;

use super::driver::{Console, ENTER, ESC, command};
use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{
    Babel, Container, DLQ, QUEUE, Server, archived, archives, contents, set_policy, staged,
    wait_until,
};

/// Five orders that timed out, and two that were declined.
pub fn incident(container: Container) -> Server {
    let dead = |n: usize| {
        let error = if n < 5 {
            "gateway timeout"
        } else {
            "card declined"
        };
        json!({"payload": {"order": n, "city": if n == 1 { "Bonn" } else { "Oslo" }}, "dlq_error": error})
    };
    let server = container.stage((0..7).map(dead));
    if container == Container::List {
        set_policy(&server, "[dead_letters.'orders:dlq']\nto = 'orders'");
    }
    server
}

fn on_errors(server: &Server) -> Console {
    let mut console = Console::open(server, DLQ);
    console.shows("7 dead letters, 2 errors");
    console
}

#[test]
fn from_the_overview_to_a_cause_to_a_redrive() {
    for container in Container::ALL {
        let server = incident(container);
        let before = server.dump();
        let mut console = Console::open(&server, "");
        console
            .shows("7 dead letters")
            .press(ENTER, "2 errors")
            .press("r", "Would move 5 entries");
        console.shows("redlq redrive orders:dlq --cause");
        assert_eq!(server.dump(), before);

        // What dies after the plan was made is not part of it.
        container.add(
            &server,
            DLQ,
            [json!({"payload": {"order": 9}, "dlq_error": "gateway timeout"})],
        );
        console
            .agree("Moved 5 entries")
            .press(ESC, "3 dead letters");
        assert_eq!((server.depth(QUEUE), server.depth(DLQ)), (5, 3));
        console
            .quit()
            .prints("5 entries done")
            .prints("redlq redrive orders:dlq --cause");
        let runs = server.redlq("history --json").run().json();
        assert_eq!(
            (&runs["runs"][0]["command"], &runs["runs"][0]["moved"]),
            (&json!("redrive"), &json!(5))
        );
    }
}

#[test]
fn the_jobs_of_a_dead_set_go_back() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(3);
    let mut console = Console::open(&server, "");
    console
        .shows("3 dead letters")
        .press(ENTER, "1 error")
        .press("r", "Would move 3 entries")
        .agree("Moved 3 entries");
    assert_eq!((queue.waiting(), queue.dead()), (vec![0, 1, 2], 0));
    console.quit();
}

#[test]
fn the_line_that_a_plan_shows_does_the_same_in_a_shell() {
    let server = incident(Container::List);
    let mut console = on_errors(&server);
    console
        .press(ENTER, "5 jobs")
        .press("/bonn\r", "1 job matching")
        .press("r", "Would move 1 entry");
    let text = console
        .resize(200, 30)
        .shows("Press y")
        .shows("q quit")
        .text();
    let (_, line) = text.split_once("in a shell:").unwrap();
    let (line, _) = line.split_once("y go ahead").unwrap();
    console.quit();
    server
        .shell(&format!("{} --yes", line.trim()))
        .run()
        .exits(0);
    Container::List.assert_holds(
        &server,
        QUEUE,
        [json!({"payload": {"order": 1, "city": "Bonn"}})],
    );
}

#[test]
fn marked_entries_are_purged_into_an_archive_and_a_cause_is_exported() {
    let server = incident(Container::Stream);
    let before = contents(&server, DLQ);
    let mut console = on_errors(&server);
    console
        .press(ENTER, "5 jobs")
        .press(" j ", "2 marked")
        .press("p", "Would purge 2 entries");
    assert_eq!(server.depth(DLQ), 7);
    console.agree("Purged 2 entries");
    let archive = archives(&server, "").remove(0);
    assert_eq!(
        archived(&server, archive.to_str().unwrap()),
        [before[0].clone(), before[2].clone()]
    );

    console
        .press(ESC, "3 jobs")
        .press("x\x15copy.jsonl\r", "Would export 3 entries")
        .agree("Exported 3 entries");
    assert_eq!(
        (archived(&server, "copy.jsonl").len(), server.depth(DLQ)),
        (3, 5)
    );
    console
        .quit()
        .prints("redlq purge orders:dlq --id")
        .prints("redlq export");
}

#[test]
fn an_entry_is_edited_and_the_plan_shows_the_difference() {
    let server = incident(Container::Stream);
    let mut console = Console::run(command(&server, DLQ).env("EDITOR", "sed -i s/Bonn/Wien/"));
    console
        .shows("2 errors")
        .press(ENTER, "5 jobs")
        .press("e", "the payload was not changed");
    console
        .press("j\r", r#""city": "Bonn""#)
        .press("e", r#"+ "city": "Wien""#);
    assert_eq!(server.depth(DLQ), 7);
    console
        .shows("--edit")
        .agree("Moved 1 entry")
        .press(ESC, "4 jobs");
    Container::Stream.assert_holds(
        &server,
        QUEUE,
        [json!({"payload": {"order": 1, "city": "Wien"}})],
    );
    console.quit();
}

#[test]
fn a_destination_is_chosen_among_the_candidates() {
    let server = Server::start();
    server.rpush_all("mail:high", [r#"{"n":1}"#]);
    server.rpush_all("mail:low", [r#"{"n":2}"#]);
    server.rpush_all("mail:dead", [r#"{"n":3}"#]);
    let mut console = Console::open(&server, "mail:dead");
    console
        .shows("1 error")
        .press("r", "Press d")
        .agree("nothing to carry out");
    console
        .press("d", "> mail:high mail:low")
        .press("\x1b[B\r", "Would move 1 entry from mail:dead to mail:low");
    console.agree("Moved 1 entry");
    assert_eq!(
        (server.depth("mail:high"), server.depth("mail:low")),
        (1, 2)
    );
    console.quit().prints("--to mail:low");
}

#[test]
fn a_finding_opens_to_its_explanation_and_its_repair() {
    let server = staged("");
    server.cmds("XADD pay 1-1 a b; XGROUP CREATE pay billing 0; XREADGROUP GROUP billing w STREAMS pay >; XDEL pay 1-1");
    let mut console = Console::open(&server, "--match pay");
    console
        .shows("ORPHANS")
        .press("3", "orphaned-pel-entry")
        .press(ENTER, "The data is gone")
        .press("r", "Would ack 1 entry");
    assert_eq!(server.pending("pay", "billing").len(), 1);
    console.agree("Acked 1 entry").press(ESC, "Nothing wrong");
    assert_eq!(server.pending("pay", "billing").len(), 0);
    console.quit().prints("redlq repair orphans pay billing");
}

/// A redrive of 600 letters that has begun, at this rate.
pub fn under_way(server: &Server, rate: &str) -> Console {
    Babel::stage(server, 600);
    let mut console = Console::open(server, Babel::DLQ);
    console
        .shows("1 error")
        .press("r", "Would move 600 entries")
        .press("t0\r", "above 0");
    console
        .press(&format!("\x15{rate}\r"), &format!("--rate {rate}"))
        .shows("Press y")
        .agree("under way");
    wait_until("the first move", || server.depth("orders") > 0);
    console
}

/// Asserts that every letter is in exactly one place, and returns how many have moved.
pub fn accounted_for(server: &Server) -> usize {
    let moved = server.depth("orders");
    assert_eq!(
        server.list("orders"),
        Vec::from_iter((0..moved).map(|n| Babel::new(n).redriven()))
    );
    assert_eq!(
        server.list(Babel::DLQ),
        Vec::from_iter((moved..600).map(|n| Babel::new(n).dead()))
    );
    moved
}

#[test]
fn escape_stops_a_run_and_the_result_is_exact() {
    let server = Server::start();
    let mut console = under_way(&server, "5");
    console.press(ESC, "Interrupted");
    let moved = accounted_for(&server);
    assert!(moved < 600);
    console.shows(&format!("Moved {moved} entr"));
    console.quit().prints("stopped");
}

#[test]
fn resizing_in_mid_redrive_costs_nothing() {
    let server = Server::start();
    let mut console = under_way(&server, "300");
    let mut sizes = [(120, 40), (40, 10), (90, 30)].into_iter().cycle();
    wait_until("the end of the redrive", || {
        let (columns, rows) = sizes.next().unwrap();
        console.resize(columns, rows);
        server.depth(Babel::DLQ) == 0
    });
    console.resize(80, 24).shows("Moved 600 entries");
    assert_eq!(accounted_for(&server), 600);
    console.quit();
}

#[test]
fn a_canary_that_nobody_consumes_holds_the_rest_back() {
    let server = Server::start();
    Babel::stage(&server, 600);
    let mut console = Console::open(&server, Babel::DLQ);
    console
        .shows("1 error")
        .press("r", "Press y")
        .press("c2\r", "The first 2 go ahead")
        .press("w5m\r", "watched for up to 5m")
        .agree("2 done");
    console.shows("canary").press(ESC, "Interrupted");
    assert_eq!(accounted_for(&server), 2);
    console.quit();
}

#[test]
fn a_y_that_is_typed_before_the_plan_is_shown_is_no_consent() {
    let server = incident(Container::List);
    let mut console = on_errors(&server);
    server.cmd("CLIENT PAUSE 2000");
    console
        .press("r\x1b[By", "not ready")
        .shows("Would move 5 entries");
    console.quit();
    assert_eq!(server.depth(DLQ), 7);
}

#[test]
fn a_word_that_is_typed_by_mistake_is_no_consent() {
    let server = incident(Container::List);
    let mut console = on_errors(&server);
    console
        .press(" /payment", "> payment")
        .escape("> payment")
        .press("k\r", "Bonn")
        .press("\r", r#""city": "Oslo""#)
        .press("/payload", "no filter")
        .shows("> payload")
        .escape("no filter")
        .press("p", "Would purge 1 entry")
        .press("lay", "very quickly");
    console.quit();
    assert_eq!(server.depth(DLQ), 7);
}

#[test]
fn a_flag_a_profile_or_a_user_that_is_read_only_disables_the_actions() {
    let server = incident(Container::Stream);
    let profile = format!("[safe]\nurl = \"{}\"\nread_only = true\n", server.url());
    std::fs::create_dir_all(server.folder().join(".config/redlq")).unwrap();
    std::fs::write(server.folder().join(".config/redlq/profiles.toml"), profile).unwrap();
    let (reader, no_writer) = (
        server.user("reader", "~* +@read"),
        server.user("other", "~* +@all -@write"),
    );
    let before = server.dump();
    for (flags, why) in [
        ("--read-only".to_owned(), "started with --read-only"),
        ("--profile safe".to_owned(), "the profile safe is read-only"),
        (format!("--url {reader}"), "this user may not write"),
        (format!("--url {no_writer}"), "this user may not write"),
    ] {
        let mut console = Console::open(&server, &format!("{DLQ} {flags}"));
        console
            .shows("2 errors")
            .shows("READ-ONLY")
            .shows("(r re-drive) (p purge) x export");
        console
            .press("r", why)
            .press("yp", why)
            .press("y?", "Writing is disabled");
        console.quit();
    }
    assert_eq!(server.dump(), before);
}
