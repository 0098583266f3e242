//! A script joins the writes of a batch into fewer calls. Each key must end as if it had not.

use super::support::{Framework, Keyspace, Queue};
use crate::support::{Server, moves, words};

each_framework!(jobs_for_either_end_of_a_queue_keep_their_order: bullmq, bull);
fn jobs_for_either_end_of_a_queue_keep_their_order(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(7);
    for id in ["job-2", "job-3", "job-5"] {
        let lifo = ["opts", r#"{"lifo":true}"#];
        server.pipeline([words("HSET").arg(queue.hash(id)).arg(&lifo).clone()]);
    }
    queue.moves("", 7, 0);
    assert_eq!(queue.waiting(), [5, 3, 2, 0, 1, 4, 6]);
}

#[test]
fn a_log_of_more_lines_than_one_call_can_take_is_restored_in_order() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(2);
    let logs = format!("{}:logs", queue.hash("job-1"));
    server.rpush_all(&logs, (0..9000).map(|line| format!("line {line}")));
    let keyspace = || Keyspace::read(&server).restorable(&queue.dlq());
    let before = keyspace();

    let purge = format!("purge {} --all --archive jobs.jsonl", queue.dlq());
    moves(&server, &purge, 2, 0);
    assert_eq!(server.depth(&logs), 0);
    moves(&server, "restore jobs.jsonl", 2, 0);
    keyspace().assert_is(&before, "the restored jobs");
}
