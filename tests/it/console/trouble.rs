//! Hostile text, lost connections, small windows and signals.

use serde_json::json;

use super::actions::{accounted_for, incident, under_way};
use super::driver::{Console, ENTER, ESC, command};
use super::outage::outage;
use crate::support::{Babel, Container, DLQ, Server, Signal, redlq};

#[test]
fn it_needs_a_terminal_and_a_server() {
    redlq("console")
        .run()
        .exits(3)
        .complains("needs a terminal");
    let server = Server::start();
    Console::open(&server, "--url unix://$PWD/nothing.sock")
        .ended()
        .exits(3)
        .prints("can't connect");
}

#[test]
fn text_from_redis_never_reaches_the_terminal_as_an_escape_sequence() {
    let evil = "订单\x1b]0;owned\x07\x1b[31m\u{9b}2J";
    let server =
        Container::List.stage([json!({"payload": {evil: evil}, "dlq_error": evil, "stack": evil})]);
    let dlq = format!("{evil}:dlq");
    server.send::<()>(redis::cmd("RENAME").arg(DLQ).arg(&dlq));
    let mut console = Console::run(command(&server, "").env("NO_COLOR", "1"));
    console
        .shows("1 dead letter")
        .shows("订单")
        .resize(160, 45)
        .press("2", "Payload")
        .press("f订单\r", "1 match")
        .press("1", "TREND")
        .press(ENTER, "1 error")
        .press(ENTER, "1 job")
        .press(ENTER, "Payload");
    console
        .press("p", "Would purge 1 entry")
        .agree("Purged 1 entry");
    console.press("4", "purge").press("\r", "archive");
    console.terminal.type_in("q");
    console.shows("1 entry done");
    let sent = console.terminal.screen();
    assert!(
        !sent.contains(['\x07', '\u{9b}']) && !sent.contains("\x1b]"),
        "{sent:?}"
    );
    let colours = regex::Regex::new(r"\x1b\[(\d+;)*(3[0-8]|4[0-8]|9\d)(;\d+)*m").unwrap();
    assert_eq!(colours.find(&sent), None);
    console.ended().exits(0);
}

#[test]
fn a_key_that_arrives_together_with_a_resize_is_not_held_back() {
    let server = incident(Container::List);
    let mut console = Console::open(&server, "");
    console.shows("7 dead letters");
    for _ in 0..50 {
        console.resize(100, 30).press("?", "Everywhere");
        console.resize(80, 24).press("?", "7 dead letters");
    }
    console.quit();
}

#[test]
fn a_lost_connection_shows_a_banner_and_the_console_recovers() {
    let mut server = incident(Container::List);
    let mut console = Console::open(&server, "");
    console.shows("7 dead letters");
    server.kill();
    console.shows("CONNECTION LOST").shows("7 dead letters");
    server.restart();
    Babel::stage(&server, 3);
    console.until("recovery", |text| {
        text.contains("orders.dlq") && !text.contains("CONNECTION LOST")
    });
    console.quit();
}

#[test]
fn a_screen_that_does_not_refresh_shows_the_banner_too_and_reads_again_afterwards() {
    let mut server = Server::with("--appendonly yes --appendfsync always");
    Babel::stage(&server, 3);
    let mut console = Console::open(&server, "orders.dlq --timeout 10m");
    console.shows("3 dead letters");
    server.kill();
    console.shows("CONNECTION LOST");
    console.terminal.type_in(ENTER);
    server.restart();
    console.until("recovery", |text| {
        text.contains("3 jobs") && !text.contains("CONNECTION LOST")
    });
    console.quit();
}

#[test]
fn a_window_that_is_too_small_says_so_and_takes_no_consent() {
    let server = incident(Container::List);
    let mut console = Console::open(&server, DLQ);
    console.shows("2 errors").press("r", "Press y");
    console
        .resize(60, 20)
        .shows("too small: 60×20")
        .terminal
        .type_in("y");
    console.quit();
    assert_eq!(server.depth(DLQ), 7);
}

#[test]
fn no_size_of_the_window_breaks_any_screen() {
    let server = outage();
    let mut console = Console::open(&server, "");
    console.shows("> pay");
    for (keys, title) in [
        ("", "TREND"),
        (ENTER, "SHARE"),
        (ENTER, "PAYLOAD"),
        (ENTER, "Payload"),
        ("2", "ERROR"),
        ("f1\r", "STATE"),
        ("?", "Everywhere"),
        ("f", "Find in"),
    ] {
        console.press(keys, title);
        for (columns, rows) in [(130, 24), (80, 32), (130, 32), (400, 120)] {
            console.resize(columns, rows).shows(title);
        }
        console
            .resize(12, 1)
            .shows("This window")
            .resize(80, 24)
            .shows(title);
    }
    console.escape("Find in");
    console.quit();
}

#[test]
fn a_signal_in_mid_run_finishes_the_batch_and_gives_the_terminal_back() {
    for (signal, code) in [(Signal::TERM, 143), (Signal::HUP, 129), (Signal::QUIT, 131)] {
        let server = Server::start();
        let mut console = under_way(&server, "5");
        console.terminal.signal(signal);
        let output = console.ended().exits(code);
        let moved = accounted_for(&server);
        output
            .prints(&format!("Redrive: {moved} entr"))
            .prints("--rate 5");
    }
}

#[test]
fn a_large_dlq_is_scanned_again_only_on_request() {
    let server = Server::start();
    server.cmd("RPUSH big {}");
    server.rpush_all(
        "big:dlq",
        (0..50_001).map(|n| {
            format!(
                r#"{{"error":"{}"}}"#,
                if n == 0 { "rare" } else { "common" }
            )
        }),
    );
    let mut console = Console::open(&server, "big:dlq");
    console
        .shows("50,001 dead letters")
        .press("j\r", "1 job")
        .press("\r", "Details")
        .press("p", "Would purge 1 entry");
    console
        .agree("Purged 1 entry")
        .press(ESC, "from before the run")
        .escape("PAYLOAD")
        .shows("These counts are from before");
    console
        .shows("50,001 dead letters")
        .press("s", "50,000 dead letters, 1 error");
    console.quit();
}
