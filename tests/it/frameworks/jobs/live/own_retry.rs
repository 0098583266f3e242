//! A redrive leaves the keys that the framework's own retry leaves, but for a fresh budget.

use super::worker::{JOBS, Worker};
use crate::frameworks::jobs::support::{Framework, ID, Keyspace, Queue};
use crate::support::{Server, field_values, words};

/// The parts that may differ. The tests of the captures check what redlq puts in them.
fn differences(framework: Framework) -> &'static str {
    match framework {
        Framework::BullMq => ID,
        Framework::Bull => "attemptsMade retriedOn",
        Framework::Sidekiq => {
            "enqueued_at retry_count failed_at retried_at error_class error_message \
             error_backtrace executions exception_executions"
        }
        Framework::Rq => "enqueued_at number_of_retries (expiry)",
        _ => panic!("{framework:?} has no retry that moves a job"),
    }
}

/// Has jobs die with `options`, and compares the two retries from the state that `prepare` leaves.
#[track_caller]
fn assert_alike(worker: &Worker, options: &str, prepare: impl Fn(&Server)) {
    let (theirs, ours) = (Server::start(), Server::start());
    let dead = worker.fail(&theirs, options).dead();
    prepare(&theirs);
    let mut copy = words(&format!(
        "MIGRATE 127.0.0.1 {} '' 0 60000 COPY KEYS",
        ours.port()
    ));
    theirs.send::<()>(copy.arg(theirs.keys()));

    worker.run(&theirs, "retry");
    assert_eq!(Queue::new(&theirs, worker.framework).dead(), 0);
    Queue::new(&ours, worker.framework).moves("", dead, 0);

    let [expected, found] = [&theirs, &ours].map(|server| {
        Keyspace::read(server)
            .unfolded()
            .without(differences(worker.framework))
    });
    found.assert_is(
        &expected,
        &format!("beside the own retry of jobs with {options:?}"),
    );
}

each_worker!(plain_jobs: bullmq_6, bullmq_5, bull, sidekiq, sidekiq_active_job, rq_3, rq_1);
fn plain_jobs(worker: &Worker) {
    assert_alike(worker, "", |_| {});
}

each_worker!(jobs_with_options: bullmq_6, bullmq_5, bull);
fn jobs_with_options(worker: &Worker) {
    let unique = if worker.framework == Framework::Bull {
        "debounce"
    } else {
        "deduplication"
    };
    for job in [
        r#"{"lifo": true}"#,
        r#"{"priority": 7}"#,
        &format!(r#"{{"{unique}": {{"id": "one"}}}}"#),
    ] {
        assert_alike(worker, &format!("--job '{job}'"), |_| {});
    }
}

each_worker!(a_paused_queue: bullmq_6, bullmq_5, bull);
fn a_paused_queue(worker: &Worker) {
    assert_alike(worker, "", |server| drop(worker.run(server, "pause")));
}

each_worker!(a_queue_at_its_concurrency_limit: bullmq_6, bullmq_5);
fn a_queue_at_its_concurrency_limit(worker: &Worker) {
    assert_alike(worker, "", |server| {
        server.cmds("HSET bull:orders:meta concurrency 1; LPUSH bull:orders:active other");
        server.cmd("DEL bull:orders:marker");
    });
}

each_worker!(children_of_a_flow: bullmq_6, bullmq_5);
fn children_of_a_flow(worker: &Worker) {
    for job in [
        "{}",
        r#"{"failParentOnFailure": true}"#,
        r#"{"ignoreDependencyOnFailure": true}"#,
    ] {
        assert_alike(worker, &format!("--flow --job '{job}'"), |_| {});
    }
}

// Symfony's own retry runs the handlers and moves nothing, so a new dispatch is the measure.
each_worker!(a_message_comes_back_as_it_was_first_sent: symfony, symfony_json);
fn a_message_comes_back_as_it_was_first_sent(worker: &Worker) {
    let (fresh, ours) = (Server::start(), Server::start());
    worker.run(&fresh, &format!("send {JOBS}"));
    worker.fail(&ours, "").moves("", JOBS, 0);

    // Retries that fall due together can die in any order.
    let [found, expected] = [&ours, &fresh].map(|server| {
        let mut messages = field_values(server, "messages", "message");
        messages.sort();
        messages
    });
    assert_eq!(found, expected);
}
