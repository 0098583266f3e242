//! A server that takes the connection but not the write is named with exit 3.

use crate::support::{
    APART, DEAD_LETTERS, EVERY_KIND, Job, PROBE, Server, connects, fails, replicated_pair,
    wait_until,
};

#[test]
fn a_write_sent_to_a_replica_is_named() {
    let (primary, replica) = replicated_pair();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, 3);
        job.stage(&primary);
        wait_until("the replica to catch up", || {
            primary.query::<usize>("WAIT 1 100") == 1
        });
        connects(replica.redlq(PROBE));
        fails(replica.redlq(&job.line()), "replica");
        assert_eq!(job.left(&primary), 3);
    }
}

#[test]
fn a_user_who_may_not_run_scripts_is_told_so() {
    let server = Server::start();
    let url = server.user("app", "~* +@all -@scripting");
    for kind in EVERY_KIND {
        let job = Job::new(kind, APART, 3);
        job.stage(&server);
        fails(server.redlq(&job.line()).env("REDLQ_URL", &url), "script");
        assert_eq!((job.left(&server), job.delivered(&server)), (3, 0));
    }
}
