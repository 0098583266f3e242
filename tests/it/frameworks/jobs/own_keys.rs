//! A framework's key is never read, exported or written as a plain list.

use super::support::{Framework, Keyspace, Queue};
use crate::support::{Server, write};

each_framework!(a_queue_is_no_dlq: bullmq, bull, resque, rq, dramatiq, asynq);
fn a_queue_is_no_dlq(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    queue.moves("--max 2", 2, 0);
    let (key, before) = (queue.destination(), Keyspace::read(&server));
    for line in [
        format!("redrive {key} --to other --create --yes"),
        format!("purge {key} --all --yes"),
    ] {
        server
            .redlq(&line)
            .run()
            .exits(3)
            .complains("--state waiting");
    }
    before.assert_unchanged(&server, "after the refusals");
}

each_framework!(a_queue_gets_no_home_made_message);
fn a_queue_gets_no_home_made_message(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(2);
    queue.moves("--max 1", 1, 0);
    let record = r#"{"n":7,"error":"timeout"}"#;
    server.cmd(&format!("RPUSH mine:dlq '{record}'"));
    let wrap = match framework {
        Framework::Symfony => "--wrap message",
        _ => "",
    };
    let line = format!("redrive mine:dlq --to {} {wrap}", queue.destination());
    let output = write(&server, &line).says("own keys");
    assert_ne!(output.code, 0);
    assert_eq!(queue.waiting(), [0]);
}
