//! A message is held back only on positive evidence that its consumer could not read it.

use super::{paste, texts};
use crate::support::{Server, assert_skipped, fields, moves, write};

const WRAPPED: &str = r#"{"job":{"id":1,"data":{"n":1},"attempts":3},"error":"boom"}"#;
const LIVE: &str = r#"{"id":2,"data":{"n":2},"attempts":0}"#;

fn staged(dead: &str, live: &[&str]) -> Server {
    let server = Server::start();
    server.rpush_all("orders:dlq", [dead]);
    if !live.is_empty() {
        server.rpush_all("orders", live);
    }
    server
}

#[test]
fn a_wrapper_stays_and_the_unwrap_that_fits_is_named() {
    let server = staged(WRAPPED, &[LIVE]);
    assert_skipped(&server, "orders:dlq", "", "--unwrap job");
    moves(
        &server,
        "redrive orders:dlq --unwrap job --transform .n=5",
        1,
        0,
    );
    assert_eq!(texts(&server, "orders").len(), 2);
}

#[test]
fn a_named_destination_wins_with_a_warning() {
    let server = staged(WRAPPED, &[LIVE]);
    moves(&server, "redrive orders:dlq --to orders", 1, 0).says("--unwrap job");
    assert_eq!(texts(&server, "orders"), [LIVE, WRAPPED]);
}

#[test]
fn a_message_with_no_field_in_common_stays() {
    let server = staged(r#"{"x":1}"#, &[LIVE]);
    assert_skipped(&server, "orders:dlq", "", "--to orders");
}

#[test]
fn an_id_is_lifted_out_for_a_queue_of_ids() {
    let server = staged(r#"{"job_id":"job-17","error":"boom"}"#, &["job-18"]);
    paste(&server, "orders:dlq").unwrap().exits(0);
    assert_eq!(texts(&server, "orders"), ["job-18", "job-17"]);
}

#[test]
fn a_summary_that_lacks_a_field_of_every_message_stays_and_has_no_clear_queue() {
    let summary = r#"{"run":1,"function":2,"language":"py","error":"boom"}"#;
    let live = r#"{"run":2,"function":2,"language":"py","code":"print()","attempts":0}"#;
    let server = staged(summary, &[live]);
    server.rpush_all("orders:dlq", [summary.replace(r#""run":1,"#, "")]);
    assert_skipped(&server, "orders:dlq", "", "code, run");
    moves(&server, "redrive orders:dlq --to orders", 2, 0)
        .says("missing from 2 entries")
        .says(": code, run;");

    let server = Server::start();
    server.rpush_all("dead_letter_queue", [summary]);
    server.rpush_all("job_queue", [live.replace(r#","attempts":0"#, "")]);
    assert!(paste(&server, "dead_letter_queue").is_none());
    assert_skipped(&server, "dead_letter_queue", "", "may be job_queue");
}

#[test]
fn a_transform_that_drops_a_field_is_not_taken_for_a_wrapper() {
    let server = Server::start();
    let payload = ("payload", r#"{"id":1,"amount":1,"currency":"USD"}"#);
    server.create_group("ev", "workers");
    server.xadd("ev", "*", &fields(&[payload]));
    server.xadd("ev:dlq", "*", &fields(&[payload, ("error", "boom")]));
    moves(&server, "redrive ev:dlq --transform del(.currency)", 1, 0).says("payload.currency");
}

#[test]
fn a_queue_may_carry_many_shapes_and_gain_fields() {
    let live = [
        r#"{"id":2,"sku":"a","tenant":1,"region":2,"trace":3}"#,
        r#"{"kind":"refund","data":{"id":1}}"#,
    ];
    for dead in [
        r#"{"id":1,"error":"x"}"#,
        r#"{"kind":"a","data":{"id":1,"sku":"a","tenant":1,"region":2},"error":"x"}"#,
    ] {
        moves(&staged(dead, &live), "redrive orders:dlq", 1, 0);
    }
}

#[test]
fn with_nothing_to_compare_the_plan_shows_a_message() {
    let server = staged(r#"{"n":17,"error":"boom","attempts":3}"#, &[]);
    server
        .redlq("redrive orders:dlq --create --dry-run")
        .run()
        .exits(0)
        .prints(r#"{"n":17,"error":"boom","attempts":0}"#);
}

#[test]
fn a_list_goes_to_a_stream_in_one_field() {
    let server = staged(LIVE, &[]);
    server.xadd("orders", "*", &fields(&[("data", LIVE)]));
    write(&server, "redrive orders:dlq").exits(3).says("--wrap");
    paste(&server, "orders:dlq").unwrap().exits(0);
    assert_eq!(server.stream_fields("orders")[1], fields(&[("data", LIVE)]));
}

#[test]
fn the_policy_describes_a_layout_once() {
    let server = staged(WRAPPED, &[]);
    server.create_group("work", "g");
    let policy = "[dead_letters.'orders:dlq']\nto = 'work'\nunwrap = 'job'\nwrap = 'data'\n";
    let run = server
        .redlq("redrive orders:dlq --config p.toml --yes --json")
        .file("p.toml", policy);
    assert!(run.run().exits(0).json()["archive"].is_string());
    assert_eq!(
        server.stream_fields("work"),
        [fields(&[(
            "data",
            r#"{"id":1,"data":{"n":1},"attempts":0}"#
        )])]
    );
}

#[test]
fn a_wrapper_stays_even_if_it_shares_fields_with_the_messages() {
    for (live, dead, path) in [
        (
            r#"{"id":1,"to":"b","subject":"s"}"#,
            r#"{"id":"d","task":{"to":"a","subject":"s"},"error":"x"}"#,
            "task",
        ),
        (
            r#"{"id":1,"to":1,"subject":1,"cc":1,"bcc":1}"#,
            r#"{"id":1,"payload":{"id":1,"to":1,"subject":1},"error":"x"}"#,
            "payload",
        ),
        (
            r#"{"id":1,"type":1,"attempts":0,"args":1}"#,
            r#"{"id":1,"type":1,"attempts":3,"job":{"id":1,"type":1,"attempts":3,"args":1},"error":"x"}"#,
            "job",
        ),
        (
            r#"{"id":1,"payload":{"a":1}}"#,
            r#"{"id":1,"payload":{"id":1,"payload":{"a":1}},"error":"x"}"#,
            "payload",
        ),
        (
            "100",
            r#"{"worker_id":"w-1","job_id":"99","error":"x"}"#,
            "job_id",
        ),
    ] {
        assert_skipped(
            &staged(dead, &[live]),
            "orders:dlq",
            "",
            &format!("--unwrap {path}"),
        );
    }
}
