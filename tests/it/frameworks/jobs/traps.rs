//! A job that can't safely go back stays where it is, with a reason, and its neighbours move.

use serde_json::json;

use super::support::{
    Framework, Keyspace, Queue, assert_one_skip, now_ms, number_field, symfony_entry, text_field,
};
use crate::support::{Server, assert_has, listed, moves, words, write};

/// Asserts that of three dead jobs, the one that `spoil` makes unsafe, job 1, is skipped unchanged.
#[track_caller]
fn assert_stays(framework: Framework, reason: &str, spoil: impl Fn(&Queue<'_>)) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    spoil(&queue);
    let own_keys = || Keyspace::read(&server).only_keys_with("job-1");
    let before = own_keys();
    for flags in ["--dry-run", ""] {
        assert_one_skip(&queue.moves(flags, 2, 1).json(), reason);
    }
    assert_eq!((queue.waiting(), queue.dead()), (vec![0, 2], 1));
    own_keys().assert_is(&before, "the skipped job was changed");

    let before = Keyspace::read(&server);
    queue.moves("", 0, 1);
    before.assert_unchanged(&server, "a skip wrote something");
}

fn lose_data(queue: &Queue<'_>) {
    match queue.framework {
        Framework::Dramatiq => queue
            .server
            .cmd(&format!("HDEL {}.msgs job-1", queue.dlq())),
        _ => queue.server.cmd(&format!("DEL {}", queue.hash("job-1"))),
    };
}

each_framework!(an_id_without_data: bullmq, bull, rq, dramatiq, asynq);
fn an_id_without_data(framework: Framework) {
    assert_stays(framework, "missing|gone|no data", lose_data);
}

each_framework!(an_id_without_data_is_listed_and_can_be_purged: bullmq, bull, rq, dramatiq, asynq);
fn an_id_without_data_is_listed_and_can_be_purged(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    lose_data(&queue);
    let problems: Vec<_> = listed(&server, &queue.dlq())
        .iter()
        .map(|entry| entry["problem"].is_string())
        .collect();
    assert_eq!(problems, [false, true, false]);
    moves(&server, &format!("purge {} --all", queue.dlq()), 3, 0);
    assert_eq!(queue.dead(), 0);
}

each_framework!(an_invalid_record: sidekiq, resque, dramatiq, asynq);
fn an_invalid_record(framework: Framework) {
    assert_stays(framework, "undecodable", |queue| {
        queue.server.cmds(match framework {
            Framework::Sidekiq => {
                r#"ZREMRANGEBYRANK dead 1 1; ZADD dead 1 '{"class":"charge","args":[1'"#
            }
            // Resque's own delete leaves an empty element for a moment.
            Framework::Resque => "LSET resque:failed 1 ''",
            Framework::Dramatiq => "HSET dramatiq:orders.XQ.msgs job-1 {cut",
            _ => "HSET asynq:{orders}:t:job-1 msg 'zz is longer than this'",
        });
    });
}

each_framework!(a_locked_job: bullmq, bull);
fn a_locked_job(framework: Framework) {
    assert_stays(framework, "lock", |queue| {
        queue.server.cmds("SET bull:orders:job-1:lock token")
    });

    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    server.cmd("SET bull:orders:job-1:lock token");
    assert_one_skip(
        &moves(&server, "purge bull:orders:failed --all", 2, 1).json(),
        "lock",
    );
    assert_eq!(queue.listed(""), [1]);
}

each_framework!(a_parent_with_unfinished_children: bullmq);
fn a_parent_with_unfinished_children(framework: Framework) {
    for children in [
        "SADD bull:orders:job-1:dependencies bull:parts:7",
        "ZADD bull:orders:job-1:unsuccessful 1 bull:parts:7",
    ] {
        assert_stays(framework, "child", |queue| queue.server.cmds(children));
    }
}

each_framework!(a_stall_count_is_reset_so_that_the_next_stall_does_not_kill: bullmq);
fn a_stall_count_is_reset_so_that_the_next_stall_does_not_kill(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1);
    let counters = ["stc", "stalledCounter", "attemptsMade", "defa"];
    server.cmd(&format!(
        "HSET bull:orders:job-0 {} 2",
        counters.join(" 2 ")
    ));
    queue.moves("", 1, 0);
    let keys = Keyspace::read(&server);
    assert_eq!(
        counters.map(|counter| keys.get("bull:orders:job-0", counter)),
        [None; 4]
    );
}

// Before BullMQ 6 a resume would overwrite `wait`, and every version resumes what is in `paused`.
each_framework!(a_paused_queue_of_unknown_version_gets_its_jobs_in_the_paused_list: bullmq);
fn a_paused_queue_of_unknown_version_gets_its_jobs_in_the_paused_list(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    server.cmds("HSET bull:orders:meta paused 1; HDEL bull:orders:meta version");
    queue.moves("", 3, 0);
    assert_eq!(
        ["paused", "wait"].map(|list| server.depth(&format!("bull:orders:{list}"))),
        [3, 0]
    );
    assert!(!server.query::<bool>("EXISTS bull:orders:marker"));
}

each_framework!(a_record_that_was_already_retried: resque);
fn a_record_that_was_already_retried(framework: Framework) {
    assert_stays(framework, "retried", |queue| {
        let record: String = queue.server.query("LINDEX resque:failed 1");
        let marked = record.replace(
            r#""worker":"#,
            r#""retried_at":"2026/01/02 03:04:05","worker":"#,
        );
        queue
            .server
            .send::<()>(words("LSET resque:failed 1").arg(marked));
    });
}

each_framework!(identical_records_are_each_sent_once: resque);
fn identical_records_are_each_sent_once(framework: Framework) {
    let server = Server::start();
    let (queue, at) = (Queue::new(&server, framework), now_ms());
    queue.add_dead([7; 600], |_| at);
    queue.moves("--max 400", 400, 0);
    assert_eq!((queue.waiting(), queue.dead()), (vec![7; 400], 200));
}

each_framework!(a_reused_id: rq);
fn a_reused_id(framework: Framework) {
    for status in ["queued", "started", "finished"] {
        let reuse = format!("HSET rq:job:job-1 status {status}");
        assert_stays(framework, &format!("reused|{status}"), |queue| {
            queue.server.cmds(&reuse)
        });
    }
}

each_framework!(a_purge_spares_the_new_job_of_a_reused_id: rq);
fn a_purge_spares_the_new_job_of_a_reused_id(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    server.cmds("HSET rq:job:job-1 status queued; RPUSH rq:queue:orders job-1");
    let purge = write(&server, "purge rq:failed:orders --all");
    assert!([0, 1].contains(&purge.code), "{purge}");
    assert_eq!(queue.waiting(), [1]);
}

each_framework!(jobs_that_were_stopped_or_never_expire_move: rq);
fn jobs_that_were_stopped_or_never_expire_move(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(2);
    server.cmds(
        "ZADD rq:failed:orders -1 job-0; PERSIST rq:job:job-0; HSET rq:job:job-1 status stopped",
    );
    queue.moves("", 2, 0);
    assert_eq!(queue.waiting(), [0, 1]);
}

// A worker acks the id in the body, so a job that is queued under another one runs twice.
each_framework!(a_body_that_names_another_id_is_mended_or_stays: dramatiq);
fn a_body_that_names_another_id_is_mended_or_stays(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1);
    let body: String = server.query("HGET dramatiq:orders.XQ.msgs job-0");
    server.send::<()>(
        words("HSET dramatiq:orders.XQ.msgs job-0").arg(body.replace("job-0", "other")),
    );
    let output = queue.redrive("");
    if output.code != 0 {
        assert_one_skip(&output.exits(1).json(), "id");
        return assert_eq!((queue.waiting(), queue.dead()), (vec![], 1));
    }
    let id: String = server.query("LINDEX dramatiq:orders 0");
    let (keys, part) = (
        Keyspace::read(&server).unfolded(),
        format!("{id}.options.redis_message_id"),
    );
    assert_eq!(
        keys.get("dramatiq:orders.msgs", &part),
        Some(&*format!("{id:?}"))
    );
}

fn add_to_task(queue: &Queue<'_>, id: &str, field: &[u8]) {
    let message: Vec<u8> = queue
        .server
        .send(words("HGET").arg(queue.hash(id)).arg("msg"));
    queue.server.send::<()>(
        words("HSET")
            .arg(queue.hash(id))
            .arg("msg")
            .arg([&message, field].concat()),
    );
}

each_framework!(a_deadline_that_has_passed: asynq);
fn a_deadline_that_has_passed(framework: Framework) {
    assert_stays(framework, "deadline", |queue| {
        add_to_task(queue, "job-1", &number_field(9, now_ms() / 1000 - 3600));
        add_to_task(queue, "job-2", &number_field(9, now_ms() / 1000 + 3600));
    });
}

each_framework!(a_unique_lock_that_a_twin_holds: asynq);
fn a_unique_lock_that_a_twin_holds(framework: Framework) {
    let lock = "asynq:{orders}:unique:charge:5d41402abc4b2a76b9719d911017c592";
    let hand_to_a_twin = |queue: &Queue<'_>| {
        add_to_task(queue, "job-1", &text_field(10, lock));
        queue.server.cmds(&format!(
            "HSET {} unique_key {lock}; SET {lock} twin",
            queue.hash("job-1")
        ));
    };
    assert_stays(framework, "unique", hand_to_a_twin);

    let server = Server::start();
    hand_to_a_twin(&Queue::new(&server, framework).with_dead(3));
    moves(&server, "purge asynq:{orders}:archived --all", 3, 0);
    assert_eq!(server.query::<String>(&format!("GET {lock}")), "twin");
}

each_framework!(a_signed_message: symfony);
fn a_signed_message(framework: Framework) {
    assert_stays(framework, "sign", |queue| {
        queue.server.cmd(&format!(
            "XDEL failed {}",
            queue.server.stream("failed")[1].id
        ));
        queue.server.send::<()>(&symfony_entry(
            "failed",
            1,
            Some("v2:5d41402abc4b2a76b9719d911017c592"),
        ));
    });
}

// Symfony's own retry has finished the first of these, and may be running the second.
each_framework!(messages_that_a_worker_has_read_are_not_sent_again: symfony);
fn messages_that_a_worker_has_read_are_not_sent_again(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(4);
    let read = server.read_group("failed", "symfony", "consumer", 2);
    server.cmd(&format!("XACK failed symfony {}", read[0].id));
    let output = queue.redrive("");
    assert!([0, 1].contains(&output.code), "{output}");
    assert_has(&output.json(), json!({"moved": 2}));
    assert_eq!(
        (queue.waiting(), server.stream("failed")),
        (vec![2, 3], read)
    );
    assert_eq!(server.pending("failed", "symfony").len(), 1);
}

// A message names its transport, which is not a key even where a key has that name.
each_framework!(the_stream_must_be_named: symfony);
fn the_stream_must_be_named(framework: Framework) {
    let server = Server::start();
    Queue::new(&server, framework).with_dead(3);
    server.create_group("async", "symfony");
    let before = Keyspace::read(&server);
    let output = write(&server, "redrive failed").says("--to");
    assert!([1, 3].contains(&output.code), "{output}");
    before.assert_unchanged(&server, "a refusal wrote something");
}
