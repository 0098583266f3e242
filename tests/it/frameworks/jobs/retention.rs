//! A policy's `ttl`, `max_len` and `archive` on a dead set.

use super::support::{Framework, Keyspace, Queue, now_ms};
use crate::support::{Server, archives, enforce, set_policy};

/// Five jobs, of which two have been dead for more than a day.
fn stage(server: &Server, framework: Framework) -> Queue<'_> {
    server.cmd("FLUSHALL");
    let queue = Queue::new(server, framework);
    queue.add_dead(0..5, |n| now_ms() - [72, 48, 3, 2, 1][n] * 3_600_000);
    queue
}

each_framework!(
    ttl_and_max_len_remove_the_oldest_with_their_data:
    bullmq, bull, sidekiq, rq, dramatiq, asynq
);
fn ttl_and_max_len_remove_the_oldest_with_their_data(framework: Framework) {
    let server = Server::start();
    for (limits, removed) in [
        ("max_len = 5", 0),
        ("ttl = '1d'", 2),
        ("ttl = '1d'\nmax_len = 1", 4),
    ] {
        let queue = stage(&server, framework);
        set_policy(
            &server,
            &format!("[dead_letters.{:?}]\n{limits}", queue.dlq()),
        );
        assert_eq!(enforce(&server, 0)["removed"], removed, "{limits}");
        assert_eq!(queue.listed(""), Vec::from_iter(removed..5), "{limits}");

        let mut names = server.keys();
        names.extend(server.query::<Vec<String>>(&format!("HKEYS {}.msgs", queue.dlq())));
        for n in 0..removed {
            assert!(
                !names.iter().any(|name| name.ends_with(&format!("job-{n}"))),
                "{names:?}"
            );
        }
    }
}

each_framework!(
    what_is_removed_goes_to_an_archive_that_restores_it:
    bullmq, bull, sidekiq, rq, dramatiq, asynq
);
fn what_is_removed_goes_to_an_archive_that_restores_it(framework: Framework) {
    let server = Server::start();
    let dlq = stage(&server, framework).dlq();
    let before = Keyspace::read(&server).restorable(&dlq);
    set_policy(
        &server,
        &format!("[dead_letters.{dlq:?}]\nmax_len = 2\narchive = 'kept'"),
    );
    assert_eq!(enforce(&server, 0)["removed"], 3);
    server
        .redlq("restore --yes")
        .args(archives(&server, "kept"))
        .run()
        .exits(0);
    Keyspace::read(&server)
        .restorable(&dlq)
        .assert_is(&before, "restored");
}
