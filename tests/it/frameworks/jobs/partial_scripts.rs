//! A script that could fail half-way is refused first. One that does fail is in doubt.

use super::support::{Framework, Keyspace, Queue, now_ms};
use crate::support::{Distant, Proxy, Server, read_file, scripts, write};

#[test]
fn permissions_are_checked_on_each_key_that_a_script_writes() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::BullMq).with_dead(3);
    server.cmd("RPUSH bull:orders:job-1:logs started");
    let before = Keyspace::read(&server);
    for (line, writable) in [
        ("purge bull:orders:failed --all", "~bull:orders:job-?"),
        ("redrive bull:orders:failed", "~bull:orders:wait"),
    ] {
        // Before selectors, a user has one set of keys for reading and writing.
        let readable = if server.version() < (7, 0) {
            ""
        } else {
            "%R~*"
        };
        let rules = format!("resetkeys {readable} ~bull:*:failed {writable} +@all");
        let url = server.user("narrow", &rules);
        let output = write(&server, &format!("{line} --url {url}")).says("permission denied");
        assert_ne!(output.code, 0);
        before.assert_unchanged(&server, line);
    }
    assert_eq!(queue.dead(), 3);
}

#[test]
fn a_right_that_is_withdrawn_before_a_script_never_shortens_the_archive() {
    let distant = Distant::start();
    let server = &distant.server;
    for step in 0.. {
        server.cmds("FLUSHALL; ACL SETUSER default +@all");
        let queue = Queue::new(server, Framework::BullMq).with_dead(3);
        let (mut seen, archive) = (0, format!("{step}.jsonl"));
        let line = format!("purge {} --all --yes --archive {archive}", queue.dlq());
        let output = distant.run(&line, |call, _| {
            if call.is(scripts) {
                if seen == step {
                    server.cmd("ACL SETUSER default -zrem");
                }
                seen += 1;
            }
        });
        if output.code == 0 {
            assert_ne!(step, 0);
            return;
        }
        let hashes: usize =
            server.query("EXISTS bull:orders:job-0 bull:orders:job-1 bull:orders:job-2");
        if hashes < 3 {
            output.says("part-way").never_says("is safe");
            assert_eq!(read_file(server, &archive).lines().count(), 3);
        }
    }
}

#[test]
fn a_job_that_dies_again_during_a_run_is_sent_only_once() {
    let distant = Distant::behind(Proxy::far());
    let server = &distant.server;
    let queue = Queue::new(server, Framework::Rq);
    // Jobs with a short `failure_ttl` are scored before those with a long one, whenever they die.
    let year = 365 * 86_400_000;
    queue.add_dead(0..300, |n| now_ms() - 60_000 + year * (n as i64 % 2));
    let mut sent = Vec::new();
    let output = distant.run(&queue.line("--yes"), |_, _| {
        let taken = queue.take();
        queue.add_dead(taken.clone(), |n| now_ms() + year * (n as i64 % 2));
        sent.extend(taken);
    });
    sent.extend(queue.take());
    sent.sort_unstable();
    assert_eq!(sent, Vec::from_iter(0..300), "{output}");
}
