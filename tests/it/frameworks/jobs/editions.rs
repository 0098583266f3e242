//! What paid editions, plugins and unusual settings change about a dead job.

use serde_json::json;

use super::support::{Framework, Queue, assert_one_skip, now_ms, symfony_message};
use crate::support::{Server, assert_has, moves, wait_until, words};

#[test]
fn the_version_of_bullmq_pro_is_not_that_of_bullmq() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(3);
    server.cmd("HSET bull:orders:meta version bullmq-pro:7.46.0 paused 1");
    queue.moves("", 3, 0);
    assert_eq!(server.depth("bull:orders:paused"), 3);
}

#[test]
fn a_job_of_a_bullmq_pro_group_stays() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(2);
    server.cmd("HSET bull:orders:job-0 gid tenant-7");
    assert_one_skip(&queue.moves("", 1, 1).json(), "group");
    assert_eq!(queue.waiting(), [1]);
}

fn resque_record(queue: &str, minute: u32) -> String {
    json!({
        "failed_at": format!("2026/12/20 10:{minute:02}:00 UTC"), "queue": queue,
        "payload": {"class": "Mail", "args": [{"n": 1}]},
        "exception": "Timeout", "error": "timeout", "backtrace": [], "worker": "w:1:mail",
    })
    .to_string()
}

#[test]
fn a_colon_in_a_resque_queues_name_is_no_namespace() {
    let server = Server::start();
    server.rpush_all("resque:mail:high_failed", [resque_record("mail:high", 0)]);
    moves(&server, "redrive resque:mail:high_failed", 1, 0);
    assert_eq!(server.keys(), ["resque:queue:mail:high", "resque:queues"]);
}

#[test]
fn of_the_records_that_resque_retry_left_of_one_job_only_one_goes_back() {
    let server = Server::start();
    server.rpush_all("resque:failed", (0..3).map(|at| resque_record("mail", at)));
    moves(&server, "redrive resque:failed", 1, 2).says("--again");
    moves(&server, "redrive resque:failed", 0, 2);
    assert_eq!(server.depth("resque:queue:mail"), 1);
    moves(&server, "redrive resque:failed --again", 2, 0);
}

#[test]
fn a_resque_job_that_waits_for_its_retry_fails_the_canary() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::Resque).with_dead(3);
    let line = queue.line("--canary 1 --watch 1h --yes --json");
    let run = server.redlq(&line).spawn();
    wait_until("the canary", || server.depth(&queue.destination()) == 1);
    let due = now_ms() / 1000 + 600;
    let delayed = json!({"class": "charge", "args": [{"n": 0}], "queue": "orders"});
    server.cmds(&format!(
        "RPUSH resque:delayed:{due} '{delayed}'; ZADD resque:delayed_queue_schedule {due} {due}"
    ));
    queue.take();
    assert_has(
        &run.wait().exits(2).json(),
        json!({"moved": 1, "remaining": 2}),
    );
}

#[test]
fn symfony_messages_of_several_transports_go_back_one_transport_at_a_time() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::Symfony).with_dead(2);
    let (message, _) = symfony_message(server.stream("failed")[0].get("message").unwrap());
    let other = message.to_string().replace("async", "mails");
    server.send::<()>(words("XADD failed * message").arg(other));
    queue.redrive("").exits(3).says("--source");
    assert_eq!(queue.dead(), 3);
    queue.moves("--source async", 2, 0);
}
