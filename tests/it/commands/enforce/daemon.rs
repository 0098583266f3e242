//! Consent, and `enforce --every`.

use crate::support::{BACK_OFF, Signal, governed, length, play, set_policy, wait_until};

const SPENT: &str = "ADD 1; G; READ 1; TRIES 1-0 5; LATER";

#[test]
fn it_writes_only_with_consent_and_a_reader_may_do_a_dry_run() {
    let server = governed(BACK_OFF, SPENT);
    let (reader, before) = (server.user("reader", "~* +@read"), server.dump());
    server.redlq("enforce").run().exits(3).complains("--yes");
    server
        .redlq("enforce --every 1s")
        .run()
        .exits(3)
        .complains("--yes");
    server
        .redlq("enforce --every 0s --yes")
        .run()
        .exits(3)
        .complains("--every");
    server
        .redlq(&format!("enforce --dry-run --url {reader}"))
        .run()
        .exits(0)
        .prints("dead");
    server
        .redlq(&format!("enforce --yes --url {reader}"))
        .run()
        .exits(3);
    assert_eq!(server.dump(), before);

    let mut terminal = server.redlq("enforce").on_terminal();
    terminal.expect("[y/N]");
    terminal.type_in("y\n");
    terminal.wait().exits(0);
    assert_eq!(length(&server, "dead"), 1);
}

#[test]
fn every_outlives_a_restart_of_the_server() {
    let mut server = governed(BACK_OFF, SPENT);
    let mut enforcing = server.redlq("enforce --every 50ms --yes").spawn();
    wait_until("the first pass", || length(&server, "dead") == 1);

    let complaints = enforcing.stderr().len();
    server.kill();
    wait_until("a word about the outage", || {
        enforcing.stderr().len() > complaints
    });
    server.restart();
    play(
        &server,
        "XADD s 1-0 n 1; G; READ 1; XCLAIM s g c 0 1-0 IDLE 3600000 RETRYCOUNT 5 JUSTID",
    );
    wait_until("a pass after the restart", || {
        !enforcing.is_running() || length(&server, "dead") == 1
    });
    enforcing.stop(Signal::TERM).exits(143);
}

#[test]
fn every_goes_on_past_a_broken_queue_and_prints_a_json_line_a_pass() {
    let server = governed("", "SET text x");
    set_policy(&server, &format!("{BACK_OFF}[queues.text]\nttl = '1d'"));
    let enforcing = server.redlq("enforce --every 20ms --yes --json").spawn();
    wait_until("a first pass", || enforcing.stdout().contains("text"));
    play(
        &server,
        "ADD 1; G; READ 1; XCLAIM s g c 0 1-0 IDLE 3600000 RETRYCOUNT 5 JUSTID",
    );
    wait_until("a later pass", || length(&server, "dead") == 1);

    let passes = enforcing.stop(Signal::INT).exits(130).jsonl();
    assert_eq!(
        passes
            .iter()
            .filter(|pass| pass["dead_lettered"] == 1)
            .count(),
        1
    );
}

#[test]
fn a_signal_ends_the_wait_between_passes() {
    let server = governed(BACK_OFF, SPENT);
    let enforcing = server.redlq("enforce --every 1h --yes").spawn();
    wait_until("the first pass", || length(&server, "dead") == 1);
    enforcing.stop(Signal::TERM).exits(143).prints("dead");
}
