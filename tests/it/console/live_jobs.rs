//! Actions on jobs that are not dead, and on whole queues. Nothing is written before `y`.

use super::driver::{Console, ENTER, ESC, RIGHT};
use super::outage::{outage, waiting};
use crate::support::Server;

fn delayed(server: &Server) -> Vec<usize> {
    server.query("ZRANGE bull:pay:delayed 0 -1")
}

#[test]
fn from_the_overview_to_a_retrying_error_to_running_it_now() {
    let server = outage();
    server.cmd("DEL bull:pay:wait");
    let before = server.dump();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press(ENTER, "12 retrying jobs, 2 errors")
        .shows("r run now");
    console
        .press("r", "Press y")
        .shows("7 charge: Error: gateway is down 3 refund: Error: gateway is down")
        .shows("redlq redrive pay --state retrying");
    assert_eq!(server.dump(), before);
    console
        .agree("Run now result")
        .press(ESC, "2 retrying jobs, 1 error")
        .shows("waiting 10");
    assert_eq!(
        (waiting(&server), delayed(&server)),
        (Vec::from_iter(11..=20), vec![21, 22, 31])
    );
    console.quit().prints("--state retrying");
}

#[test]
fn a_whole_error_group_goes_back_in_every_queue_and_state() {
    let server = outage();
    let before = server.dump();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press("2", "2 errors")
        .press("r", "Press y")
        .shows("--match '*' --state retrying,dead");
    assert_eq!(server.dump(), before);
    console
        .agree("Redrive result")
        .press(ESC, "2 retrying, 1 error");
    let mut ids = waiting(&server);
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter((1..=6).chain(11..=20).chain([41, 42])));
    assert_eq!(
        (server.depth("queue:mail"), delayed(&server)),
        (3, vec![21, 22, 31])
    );
    console.quit();
}

#[test]
fn a_match_of_a_search_runs_now_and_no_other_job_does() {
    let server = outage();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press("f18012\r", "2 matches among")
        .press("  ", "2 marked")
        .press("r", "must be of one queue");
    console
        .press("f18021\r", "1 match among")
        .press("r", "Press y")
        .agree("result");
    assert_eq!(waiting(&server), [1, 2, 3, 4, 5, 6, 21]);
    console.quit();
}

/// Purges the two junk jobs that wait, and stays on the result.
fn junk_purged(server: &Server) -> Console {
    let before = server.dump();
    let mut console = Console::open(server, "pay");
    console
        .shows("2 types")
        .press("j", "> 2 33% junk")
        .press("p", "Press y")
        .shows("2 junk")
        .shows("live");
    assert_eq!(server.dump(), before);
    console.agree("Press u");
    assert_eq!(waiting(server), [1, 3, 4, 6]);
    console
}

fn assert_junk_is_back(server: &Server) {
    let mut ids = waiting(server);
    ids.sort_unstable();
    assert_eq!(ids, [1, 2, 3, 4, 5, 6]);
    assert_eq!(server.query::<String>("HGET bull:pay:5 name"), "junk");
}

#[test]
fn junk_is_purged_from_a_live_queue_and_the_result_undoes_that() {
    let server = outage();
    let mut console = junk_purged(&server);
    let before = server.dump();
    console.press("u", "Would restore 2").shows("2 junk");
    assert_eq!(server.dump(), before);
    console
        .agree("Restored 2")
        .press(ESC, "6 waiting jobs, 2 types");
    assert_junk_is_back(&server);
    console
        .quit()
        .prints("redlq purge pay --state waiting")
        .prints("redlq restore");
}

#[test]
fn the_history_undoes_a_purge_of_an_earlier_console_only_once() {
    let server = outage();
    junk_purged(&server).quit();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press("4", "purge pay 2 done")
        .press("u", "Would restore 2")
        .agree("Restored 2");
    assert_junk_is_back(&server);
    console
        .press(ESC, "2 runs")
        .press("ju", "undone that purge already");
    console.quit();
}

#[test]
fn a_queue_is_paused_and_resumed() {
    let server = outage();
    let is_paused = || server.query::<bool>("HEXISTS bull:pay:meta paused");
    let before = server.dump();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press("P", "Press y")
        .shows("redlq pause pay");
    assert_eq!(server.dump(), before);
    console.agree("Pause result").press(ESC, "P resume");
    assert!(is_paused());
    console
        .press(ENTER, "P resume")
        .shows("2 types")
        .press("P", "Press y");
    assert!(is_paused());
    console.agree("Resume result").press(ESC, "P pause");
    assert!(!is_paused());
    assert_eq!(waiting(&server), [1, 2, 3, 4, 5, 6]);
    console.quit().prints("redlq resume pay");
}

#[test]
fn active_jobs_are_only_read_and_a_read_only_console_pauses_nothing() {
    let server = outage();
    let before = server.dump();
    let mut console = Console::open(&server, "pay --read-only");
    console
        .shows("2 types")
        .press("P", "started with --read-only");
    console
        .press(RIGHT, "1 active job")
        .press("p", "can only be read");
    console.quit();
    assert_eq!(server.dump(), before);
}

#[test]
fn a_backlog_moves_to_a_renamed_queue() {
    let server = Server::start();
    let job =
        |queue: &str| format!(r#"{{"class":"Receipt","queue":"{queue}","args":[],"jid":"j"}}"#);
    server.cmd("SADD queues mail post");
    server.rpush_all("queue:mail", [job("mail")]);
    let mut console = Console::open(&server, "mail");
    console.shows("1 waiting job").press("mpost\r", "Press y");
    assert_eq!(server.depth("queue:mail"), 1);
    console.agree("Move result");
    assert_eq!(
        (server.depth("queue:mail"), server.depth("queue:post")),
        (0, 1)
    );
    console.quit();
}

#[test]
fn the_plan_of_every_action_on_dead_jobs_shows_their_errors() {
    let server = outage();
    let mut console = Console::open(&server, "bull:pay:failed");
    console.shows("2 dead letters");
    for keys in ["r", "x\r", "p"] {
        console
            .press(keys, "Press y")
            .shows("2 charge: Error: gateway is down")
            .escape("Press y");
    }
    console
        .press("p", "Press y")
        .agree("Press u")
        .press("u", "Press y")
        .shows("2 charge: Error: gateway is down");
    console.quit();
}

#[test]
fn one_error_in_two_home_made_dlqs_sends_no_entry_to_the_queue_of_the_other() {
    let server = Server::start();
    for queue in ["mail", "sms"] {
        server.rpush_all(queue, [format!(r#"{{"{queue}":1}}"#)]);
        server.rpush_all(
            &format!("{queue}:dlq"),
            [format!(
                r#"{{"payload":{{"{queue}":2}},"error":"timeout"}}"#
            )],
        );
    }
    let mut console = Console::open(&server, "");
    console
        .shows("2 queues")
        .press("2", "2 dead, 1 error")
        .press("r", "--match '*' --cause");
    let text = console
        .until("the plan", |text| text.contains("Would"))
        .text();
    assert!(
        !text.contains("--to ")
            && !text.contains("from sms:dlq to mail")
            && !text.contains("from mail:dlq to sms"),
        "{text}"
    );
    console.quit();
}
