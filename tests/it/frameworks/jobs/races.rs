//! Each job moves once, whatever ties in the dead set and whatever happens to it meanwhile.

use super::support::{Framework, Queue, now_ms};
use crate::support::{Distant, Output, Rig, Server, moves, wait_until};

fn sorted(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers
}

each_framework!(
    pages_of_tied_scores_are_each_read_once:
    bullmq, bull, sidekiq, rq, dramatiq, asynq
);
fn pages_of_tied_scores_are_each_read_once(framework: Framework) {
    let server = Server::start();
    let (queue, at) = (Queue::new(&server, framework), now_ms() - 60_000);
    queue.add_dead(0..2500, |_| at);
    assert_eq!(sorted(queue.listed("")), Vec::from_iter(0..2500));

    // Half of each page leaves and half stays, so an offset into the tie would drift.
    queue.moves(
        &format!("--where '.payload | {} % 2 == 0'", queue.number_path()),
        1250,
        0,
    );
    assert_eq!(
        sorted(queue.waiting()),
        Vec::from_iter((0..2500).step_by(2))
    );
    moves(
        &server,
        &format!("purge {} --all --archive odd.jsonl", queue.dlq()),
        1250,
        0,
    );
    moves(&server, "restore odd.jsonl", 1250, 0);
    queue.moves("", 1250, 0);
    assert_eq!(sorted(queue.waiting()), Vec::from_iter(0..2500));
}

/// Asserts that a redrive of `count` jobs ends, having sent each once, while every one dies again.
#[track_caller]
fn assert_moved_once(queue: &Queue<'_>, count: usize) {
    let mut run = queue
        .server
        .redlq(&queue.line("--rate 1000 --yes --json"))
        .spawn();
    let mut taken = Vec::new();
    wait_until("the redrive to end", || {
        let ended = !run.is_running();
        let jobs = queue.take();
        taken.extend(&jobs);
        assert!(taken.len() <= count, "a job that died again was sent again");
        queue.add_dead(jobs, |_| now_ms());
        ended
    });
    assert_eq!(run.wait().exits(0).json()["moved"], count);
    assert_eq!(
        (sorted(taken), queue.dead()),
        (Vec::from_iter(0..count), count)
    );
}

each_framework!(jobs_that_die_again_during_the_run_are_moved_once);
fn jobs_that_die_again_during_the_run_are_moved_once(framework: Framework) {
    let server = Server::start();
    assert_moved_once(&Queue::new(&server, framework).with_dead(1100), 1100);
}

// RQ scores a job by its expiry, so a new death can land below the top score.
each_framework!(the_same_holds_beside_a_job_that_is_kept_longer: rq);
fn the_same_holds_beside_a_job_that_is_kept_longer(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1100);
    server.cmds("ZINCRBY rq:failed:orders 31536000 job-0; HSET rq:job:job-0 failure_ttl 63072000");
    assert_moved_once(&queue, 1100);
}

/// Calls `change` on job 1 of three just before each script that could be the one to move it.
fn assert_rechecked(framework: Framework, change: impl Fn(&Queue<'_>)) {
    let rig = Rig::single();
    for step in 0.. {
        rig.site.cmds("FLUSHALL; SCRIPT FLUSH");
        let queue = Queue::new(&rig.site, framework).with_dead(3);
        let mut run = rig.start(&queue.line("--yes --json"));
        for _ in 0..step {
            run.advance();
        }
        if run.is_over() || queue.dead() < 3 {
            run.finish().exits(0);
            return assert!(step > 0, "the jobs moved without a script");
        }
        change(&queue);
        let output = run.finish();
        assert!([0, 1].contains(&output.code), "{output}");
        assert_eq!(queue.waiting(), [0, 2], "changed before script {step}");
    }
}

each_framework!(a_job_that_another_client_takes_first_is_not_sent);
fn a_job_that_another_client_takes_first_is_not_sent(framework: Framework) {
    assert_rechecked(framework, |queue| {
        let (server, dlq) = (queue.server, queue.dlq());
        server.cmds(&match framework {
            Framework::Resque => format!("LSET {dlq} 1 ''; LREM {dlq} 1 ''"),
            Framework::Symfony => format!("XDEL {dlq} {}", server.stream(&dlq)[1].id),
            _ => format!("ZREMRANGEBYRANK {dlq} 1 1"),
        });
    });
}

each_framework!(
    a_job_that_becomes_unsafe_after_it_was_read_is_not_sent:
    bullmq, bull, rq, dramatiq, asynq
);
fn a_job_that_becomes_unsafe_after_it_was_read_is_not_sent(framework: Framework) {
    let changes: &[_] = match framework {
        Framework::BullMq | Framework::Bull => {
            &["SET bull:orders:job-1:lock token", "DEL bull:orders:job-1"]
        }
        Framework::Rq => &["HSET rq:job:job-1 status queued", "DEL rq:job:job-1"],
        Framework::Dramatiq => &["HDEL dramatiq:orders.XQ.msgs job-1"],
        _ => &["DEL asynq:{orders}:t:job-1"],
    };
    for change in changes {
        assert_rechecked(framework, |queue| queue.server.cmds(change));
    }
}

/// Runs `line` on six dead jobs, once for each of its commands that mentions `word`. `rival` runs
/// just before that command.
fn runs_beside(framework: Framework, line: &str, rival: &str, word: &str) -> Vec<Output> {
    let (site, mut outputs) = (Distant::start(), Vec::new());
    loop {
        site.server.cmd("FLUSHALL");
        let dlq = Queue::new(&site.server, framework).with_dead(6).dlq();
        // Without this key, only its jobs show that a dead set is BullMQ's.
        site.server.cmd("DEL bull:orders:meta");
        let mut mentions = 0;
        let output = site.run(&format!("{line} {dlq} --json"), |call, _| {
            mentions += usize::from(call.mentions(word));
            if call.mentions(word) && mentions == outputs.len() + 1 {
                let rival = format!("{rival} {dlq} --yes");
                site.server.redlq(&rival).run().exits(0);
            }
        });
        if mentions <= outputs.len() {
            assert!(!outputs.is_empty(), "{output}");
            return outputs;
        }
        outputs.push(output);
    }
}

each_framework!(
    a_job_that_leaves_while_it_is_read_is_not_reported_as_damaged:
    bullmq, bull, rq, dramatiq, asynq
);
fn a_job_that_leaves_while_it_is_read_is_not_reported_as_damaged(framework: Framework) {
    for rival in ["redrive --id job-5", "purge --id job-5 --no-archive"] {
        for output in runs_beside(framework, "redrive --yes", rival, "job-5") {
            assert_eq!(output.exits(0).json()["moved"], 5, "{rival}");
        }
        let first = runs_beside(framework, "triage", rival, "job-5").remove(0);
        assert_eq!(first.exits(0).json()["matched"], 5, "{rival}");
    }
}

each_framework!(a_scan_goes_on_after_a_page_whose_jobs_all_left: rq);
fn a_scan_goes_on_after_a_page_whose_jobs_all_left(framework: Framework) {
    for output in runs_beside(framework, "redrive --yes", "redrive --max 4", "job-0") {
        assert_eq!(output.exits(0).json()["moved"], 2);
    }
}

each_framework!(a_dead_set_that_is_emptied_at_any_moment_is_no_error: sidekiq, bullmq, rq);
fn a_dead_set_that_is_emptied_at_any_moment_is_no_error(framework: Framework) {
    let dlq = Queue::new(&Server::start(), framework).dlq();
    for output in runs_beside(framework, "redrive --yes", "redrive", &dlq) {
        output.exits(0);
    }
}

each_framework!(jobs_are_read_without_the_right_to_check_that_they_are_still_dead: bullmq, rq);
fn jobs_are_read_without_the_right_to_check_that_they_are_still_dead(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    let url = server.user("auditor", "~* +@all -zscore");
    assert_eq!(queue.listed(&format!("--url {url}")), [0, 1, 2]);
}

each_framework!(a_page_that_was_read_ahead_survives_a_rival_that_lowers_its_ranks: sidekiq);
fn a_page_that_was_read_ahead_survives_a_rival_that_lowers_its_ranks(framework: Framework) {
    let rig = Rig::single();
    let queue = Queue::new(&rig.site, framework).with_dead(2000);
    let mut late = rig.start(&queue.line("--yes --json"));
    while queue.dead() > 1900 {
        late.advance();
    }
    // The rival takes the two pages that are in hand. The one after them needs several batches.
    rig.run(&queue.line("--max 800 --yes")).exits(0);
    assert_eq!(late.finish().exits(0).json()["moved"], 1200);
    assert_eq!(sorted(queue.waiting()), Vec::from_iter(0..2000));
}
