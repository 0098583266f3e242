//! A restore gives back a job that runs once and stays for a day, or says why it can't.

use super::support::{Framework, Keyspace, Queue, assert_one_skip, capture, now_ms};
use crate::support::{Rig, Server, moves, words};

const DAY_MS: i64 = 86_400_000;

fn export(queue: &Queue<'_>, count: usize) {
    let line = format!("export {} --archive a.jsonl", queue.dlq());
    queue.server.redlq(&line).run().exits(0);
    assert_eq!(queue.dead(), count);
}

#[test]
fn stream_entries_come_back_beside_their_twins_that_stayed() {
    let server = Server::start();
    for n in 1..=6 {
        server.cmd(&format!("XADD orders:dlq {n}-0 n same error timeout"));
    }
    let purge = "purge orders:dlq --id 1-0 --id 2-0 --id 3-0 --archive a.jsonl";
    moves(&server, purge, 3, 0);
    for restored in [3, 0] {
        moves(&server, "restore a.jsonl", restored, 0);
        assert_eq!(server.depth("orders:dlq"), 6);
    }
}

#[test]
fn what_an_earlier_restore_put_in_another_stream_is_not_added_again() {
    let server = Server::start();
    server.cmd("XADD orders:dlq 9-0 n 1 error timeout");
    server
        .redlq("export orders:dlq --archive a.jsonl")
        .run()
        .exits(0);
    server.cmds("FLUSHALL; XADD orders:dlq 5-0 n 1 error timeout");
    moves(&server, "restore a.jsonl", 0, 0);
}

each_framework!(data_that_was_evicted_comes_back: bullmq, bull, rq, dramatiq, asynq);
fn data_that_was_evicted_comes_back(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(2);
    export(&queue, 2);
    server.cmd(&match framework {
        Framework::Dramatiq => format!("HDEL {}.msgs job-0", queue.dlq()),
        _ => format!("DEL {}", queue.hash("job-0")),
    });
    moves(&server, "restore a.jsonl", 1, 0);
    queue.moves("", 2, 0);
    assert_eq!(queue.waiting(), [0, 1]);
}

each_framework!(a_job_that_is_alive_again_is_not_restored: bullmq, bull, rq, dramatiq, asynq);
fn a_job_that_is_alive_again_is_not_restored(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1);
    export(&queue, 1);
    queue.moves("", 1, 0);
    moves(&server, "restore a.jsonl", 0, 1);
    assert_eq!((queue.dead(), queue.waiting()), (0, vec![0]));
}

each_framework!(a_dead_set_is_not_filled_to_its_cap: sidekiq, asynq);
fn a_dead_set_is_not_filled_to_its_cap(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(5);
    let purge = format!("purge {} --all --archive a.jsonl", queue.dlq());
    moves(&server, &purge, 5, 0);
    queue.add_dead(5..9_903, |_| now_ms());
    assert_one_skip(&moves(&server, "restore a.jsonl", 2, 3).json(), "cap");
    assert_eq!(queue.dead(), 9_900);
}

each_framework!(a_job_past_its_expiry_stays_for_a_day: rq, dramatiq, sidekiq, asynq);
fn a_job_past_its_expiry_stays_for_a_day(framework: Framework) {
    // These are the frameworks' own limits, and the units of their scores.
    let (kept_days, score_ms) = match framework {
        Framework::Rq => (0, 1000),
        Framework::Dramatiq => (7, 1),
        Framework::Sidekiq => (180, 1000),
        _ => (90, 1000),
    };
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1);
    let member: Vec<Vec<u8>> = server.query(&format!("ZRANGE {} 0 0", queue.dlq()));
    let long_ago = (now_ms() - 400 * DAY_MS) / score_ms;
    server.send::<()>(words("ZADD").arg(queue.dlq()).arg(long_ago).arg(&member));
    let purge = format!("purge {} --all --archive a.jsonl", queue.dlq());
    moves(&server, &purge, 1, 0);

    let started = now_ms();
    moves(&server, "restore a.jsonl", 1, 0).says("one more day");
    let score: f64 = server.send(words("ZSCORE").arg(queue.dlq()).arg(&member));
    let deleted_at = score as i64 * score_ms + kept_days * DAY_MS;
    assert!(deleted_at >= started + DAY_MS - 2000, "{score}");
}

#[test]
fn a_job_that_others_depend_on_is_neither_purged_nor_exported() {
    let server = Server::start();
    for job in [
        capture(Framework::Rq, "has-dependent-and-ttl"),
        capture(Framework::BullMq, "flow-child-parent-waits"),
        capture(Framework::BullMq, "flow-parent-failed-by-child"),
    ] {
        job.load(&server);
        let before = Keyspace::read(&server);
        moves(&server, &format!("purge {} --all", job.dlq), 0, 1);
        let line = format!("export {} --archive {}.jsonl --json", job.dlq, job.case);
        assert_eq!(server.redlq(&line).run().exits(1).json()["moved"], 0);
        before.assert_unchanged(&server, &job.title());
    }
}

#[test]
fn a_sidekiq_job_that_was_redriven_since_is_not_restored() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::Sidekiq).with_dead(2);
    export(&queue, 2);
    moves(&server, &format!("redrive {} --max 1", queue.dlq()), 1, 0);
    server.cmd(&format!("DEL {}", queue.dlq()));
    crate::support::write(&server, "restore a.jsonl").says("job-exists");
    assert_eq!(queue.dead(), 1);
}

#[test]
fn an_id_that_was_queued_twice_comes_back_once_and_strands_no_other_job() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::Rq).with_dead(3);
    queue.moves("", 3, 0);
    server.cmds("LINSERT rq:queue:orders AFTER job-1 job-0; XADD rq:results:job-0 * type 1");
    let purge = "purge orders --state waiting --all --archive a.jsonl";
    moves(&server, purge, 4, 0);
    moves(&server, "restore a.jsonl", 3, 1).says("job-exists");
    assert_eq!(queue.waiting(), [0, 1, 2]);
}

#[test]
fn a_job_whose_id_is_taken_at_the_last_moment_is_reported_as_skipped() {
    let rig = Rig::single();
    let queue = Queue::new(&rig.site, Framework::BullMq).with_dead(3);
    let purge = format!("purge {} --all --archive a.jsonl", queue.dlq());
    moves(&rig.site, &purge, 3, 0);
    let run = rig.start("restore a.jsonl --yes --json");
    rig.site.cmd("HSET bull:orders:job-1 name newcomer");
    run.finish().exits(1).says("job-exists");
    assert_eq!(queue.dead(), 2);
}
