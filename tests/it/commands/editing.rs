//! `redrive --edit`, and the difference that a plan shows.

use serde_json::json;

use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{Container, DLQ, Output, QUEUE, Server, archives, listed, string};

fn first_id(server: &Server, dlq: &str) -> String {
    string(&listed(server, dlq)[0]["id"]).to_owned()
}

fn edit(server: &Server, line: &str, editor: &str) -> Output {
    server
        .redlq(&format!("{line} --edit"))
        .env("EDITOR", editor)
        .env("TMPDIR", server.folder())
        .run()
}

fn order(currency: &str) -> serde_json::Value {
    let lines: Vec<_> = (0..30).map(|n| json!({"sku": n})).collect();
    json!({"payload": {"lines": lines, "currency": currency}})
}

fn staged(container: Container) -> Server {
    let mut dead = order("eur");
    dead["dlq_error"] = "unknown currency".into();
    container.stage([dead])
}

#[test]
fn the_edited_payload_goes_back_and_the_original_is_archived() {
    for container in Container::ALL {
        let server = staged(container);
        let line = format!("redrive {DLQ} --create --id {}", first_id(&server, DLQ));
        let output = edit(&server, &line, "sed -i s/eur/EUR/").exits(0);
        output
            .prints(r#"- "currency": "eur" + "currency": "EUR""#)
            .never_says("restore");
        container.assert_holds(&server, QUEUE, [order("EUR")]);
        assert_eq!(archives(&server, "").len(), 1);
    }
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(2);
    edit(&server, &queue.line("--id job-1"), "sed -i s/1/7/").exits(0);
    assert_eq!((queue.waiting(), queue.dead()), (vec![7], 1));
}

#[test]
fn an_editor_that_fails_or_leaves_nothing_usable_moves_nothing() {
    let server = staged(Container::Stream);
    let (id, before) = (first_id(&server, DLQ), server.dump());
    let line = format!("redrive {DLQ} --id {id}");
    for (editor, words) in [
        ("false", "failed"),
        ("no-such-editor", "check $EDITOR"),
        ("true", "not changed"),
        (r"sed -i 's/$/\r/'", "not changed"),
        ("sed -i s/:/=/", "not valid JSON"),
        ("truncate -s 0", "empty"),
    ] {
        edit(&server, &line, editor).exits(3).complains(words);
    }
    edit(&server, &format!("{line} --id 9-9"), "false")
        .exits(3)
        .complains("exactly one --id");
    edit(&server, &format!("redrive {DLQ} --id 9-9"), "false")
        .exits(3)
        .complains("no entry has that id");
    edit(&server, &format!("{line} --dry-run"), "sed -i s/eur/EUR/")
        .exits(0)
        .prints("EUR");
    assert_eq!(server.dump(), before);
}

#[test]
fn a_payload_that_changes_while_the_editor_is_open_is_left_alone() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(1);
    let meddle = format!(
        "redis-cli -u {} HSET {} data '{{\"n\":5}}'",
        server.url(),
        queue.hash("job-0")
    );
    edit(
        &server,
        &queue.line("--id job-0"),
        &format!("{meddle}; sed -i s/0/7/"),
    )
    .exits(1)
    .says("has changed");
    assert_eq!(queue.listed(""), [5]);
}

#[test]
fn a_small_transform_has_a_small_plan() {
    let server = staged(Container::List);
    let line = format!("redrive {DLQ} --create --transform '.currency |= ascii_upcase' --dry-run");
    let plan = server
        .redlq(&line)
        .run()
        .exits(0)
        .prints(r#"+ "currency": "EUR""#);
    assert!(
        plan.stdout.lines().count() < 24 && !plan.stdout.contains("\"sku\": 3"),
        "{plan}"
    );
}
