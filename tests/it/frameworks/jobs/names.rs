//! Queues' names as arguments.

use serde_json::json;

use super::support::{Framework, Queue};
use crate::console::driver::{Console, command};
use crate::support::{Server, assert_has, items, summary};

/// Queues of every framework that are all called `orders`, and some that are no framework's.
fn crowd() -> Server {
    let server = Server::start();
    for name in [
        "bullmq", "sidekiq", "resque", "rq", "dramatiq", "asynq", "symfony",
    ] {
        Queue::new(&server, Framework::named(name))
            .with_dead(3)
            .moves("--max 1", 1, 0);
    }
    Queue::new(&server, Framework::BullMq)
        .under("{eu}")
        .with_dead(2);
    server.cmds(
        "XADD events * n 1; XGROUP CREATE events audit 0; XADD events:dlq * n 2 error timeout",
    );
    server.cmds(r#"RPUSH mail_queue '{"n":3}'; RPUSH lonely:dlq '{"n":4,"error":"timeout"}'"#);
    server
}

#[test]
fn every_name_that_status_prints_works_everywhere() {
    let server = crowd();
    let (status, text) = (
        server.redlq("status --json").run().json(),
        server.redlq("status").run(),
    );
    assert!(items(&status["queues"]).len() >= 10, "{status:#}");
    for (at, row) in items(&status["queues"]).iter().enumerate() {
        let Some(name) = row["name"].as_str() else {
            continue;
        };
        assert!(text.mentions(name), "no {name} in {text}");
        let run = |line: &str| {
            server
                .redlq(line)
                .arg(name)
                .run()
                .exits(0)
                .never_says("counts as empty")
        };
        run("status").prints(name);
        let total = &run("triage --state all --json").json()["matched"];
        assert_ne!(*total, 0, "{name}");
        assert_eq!(
            run(&format!("export --state all --archive {at}.jsonl --json")).json()["moved"],
            *total
        );
        assert_eq!(run("find --json n").json()["searched"], *total);
        Console::run(command(&server, "").arg(name))
            .shows(name)
            .shows("quit");
    }
}

#[test]
fn a_name_that_is_ambiguous_or_mistyped_exits_3_with_the_choices() {
    let server = crowd();
    for command in [
        "status",
        "triage",
        "find x",
        "export --archive a.jsonl",
        "redrive --dry-run",
    ] {
        let run = |name: &str| server.redlq(command).arg(name).run().exits(3);
        run("orders")
            .complains("sidekiq/orders")
            .complains("rq/orders");
        run("rq/ordres").complains("rq/orders");
        run("ord*").complains("--match");
    }
    assert_has(&summary(&server, "drained:dlq"), json!({"total": 0}));
}

#[test]
fn a_name_takes_only_its_own_jobs_from_a_shared_dead_set() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::Sidekiq).with_dead(2);
    server.cmds(r#"SADD queues orders mail; ZADD dead 1 '{"class":"Mail","args":[],"jid":"m","queue":"mail"}'"#);
    crate::support::moves(&server, "redrive orders", 2, 0);
    assert_eq!((queue.waiting(), queue.dead()), (vec![0, 1], 1));
}
