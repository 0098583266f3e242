//! A purge of live jobs is cut short between archiving and taking, and a restore tells which it took.

use super::support::{Framework, Queue};
use crate::support::{Rig, Server, moves, words};

const PURGE: &str = "purge orders --state waiting --all --archive a.jsonl --yes --json";

fn waiting(server: &Server, framework: Framework) -> Queue<'_> {
    let queue = Queue::new(server, framework).with_dead(3);
    queue.moves("", 3, 0);
    queue
}

/// Runs the purge up to the script that takes the jobs, which is held back.
macro_rules! archived {
    ($rig:expr) => {{
        let mut run = $rig.start(PURGE);
        while !$rig.site.folder().join("a.jsonl").exists() {
            run.advance();
        }
        run
    }};
}

each_framework!(a_job_that_stayed_and_ran_is_not_restored: sidekiq, resque, dramatiq);
fn a_job_that_stayed_and_ran_is_not_restored(framework: Framework) {
    let rig = Rig::single();
    let queue = waiting(&rig.site, framework);
    archived!(rig).kill();
    assert_eq!(queue.take(), [0, 1, 2]);
    moves(&rig.site, "restore a.jsonl", 0, 0);
}

each_framework!(only_what_the_last_script_took_is_restored: sidekiq, bullmq, rq);
fn only_what_the_last_script_took_is_restored(framework: Framework) {
    let rig = Rig::single();
    let queue = waiting(&rig.site, framework);
    let mut run = archived!(rig);
    let pop = if framework == Framework::Rq {
        "LPOP"
    } else {
        "RPOP"
    };
    rig.site.send::<()>(words(pop).arg(queue.destination()));
    queue.add_dead([3], |_| super::support::now_ms());
    queue.moves("", 1, 0);
    // Redis 6.2 is asked about permissions first.
    while crate::support::text(&run.execute()).contains("probe") {
        run.advance();
    }
    run.kill();
    moves(&rig.site, "restore a.jsonl", 2, 0);
    assert_eq!(queue.waiting(), [3, 1, 2]);
}

#[test]
fn a_lost_reply_is_answered_from_the_receipt() {
    let rig = Rig::single();
    let queue = waiting(&rig.site, Framework::Resque);
    let mut run = archived!(rig);
    run.execute();
    // These have the very bytes of those that were taken.
    queue.add_dead(0..3, |_| 1_700_000_000_000);
    queue.moves("", 3, 0);
    run.cut();
    assert_eq!(run.finish().exits(0).json()["moved"], 3);
    assert_eq!(queue.waiting(), [0, 1, 2]);
    assert!(rig.site.keys().iter().all(|key| !key.contains(":redlq:")));
}

#[test]
fn without_a_receipt_the_jobs_in_doubt_are_named() {
    let rig = Rig::single();
    waiting(&rig.site, Framework::BullMq);
    archived!(rig).kill();
    rig.site.cmd("FLUSHALL");
    rig.site
        .redlq("restore a.jsonl --yes")
        .run()
        .exits(1)
        .prints("job-0 job-1 job-2")
        .prints("--again");
    moves(&rig.site, "restore a.jsonl --again", 3, 0);
    moves(&rig.site, "restore a.jsonl --again", 0, 0);
}

#[test]
fn a_full_server_lets_live_jobs_be_purged() {
    let server = Server::start();
    waiting(&server, Framework::Sidekiq);
    server.cmd("CONFIG SET maxmemory 1");
    moves(&server, "purge orders --state waiting --all", 3, 0);
}
