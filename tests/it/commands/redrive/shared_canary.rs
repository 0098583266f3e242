//! On a shared DLQ, a canary that passed at one destination says nothing about another.

use serde_json::json;

use crate::support::{Container, Output, Server, wait_until};

/// Five dead letters of `orders`, whose consumer works, are followed by twenty of `mail`.
fn redrive(server: &Server) -> Output {
    server.create_group("orders", "workers");
    let letter = |n| {
        let source = if n < 5 { "orders" } else { "mail" };
        json!({"payload": {"n": n}, "dlq_error": "timeout", "original_stream": source})
    };
    Container::Stream.add(server, "app:dlq", (0..25).map(letter));
    let mut run = server
        .redlq("redrive app:dlq --canary 2 --watch 2s --yes --json")
        .spawn();
    wait_until("the redrive to end", || {
        for entry in server.read_group("orders", "workers", "w", 100) {
            server.cmd(&format!("XACK orders workers {}", entry.id));
        }
        !run.is_running()
    });
    let output = run.wait();
    let moved = server.depth("orders") + server.depth("mail");
    assert_eq!(output.json()["moved"], moved, "{output}");
    assert_eq!(server.depth("app:dlq"), 25 - moved, "{output}");
    output
}

#[test]
fn nothing_goes_to_a_later_destination_that_has_no_group() {
    let server = Server::start();
    server.cmds("XADD mail 1-0 n 1; XDEL mail 1-0");
    let output = redrive(&server);
    assert_eq!(server.depth("mail"), 0, "{output}");
    assert_ne!(output.says("mail").says("group").code, 0);
}

#[test]
fn a_later_destination_whose_consumers_are_down_gets_only_its_canary() {
    let server = Server::start();
    server.create_group("mail", "senders");
    let output = redrive(&server);
    assert_eq!(server.depth("mail"), 2, "{output}");
    output.exits(2);
}
